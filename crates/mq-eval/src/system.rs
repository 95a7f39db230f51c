//! A system that is stored for many evaluations.

use mq_field::{Error, Matrix, Support};
use zeroize::Zeroize;

use crate::shape::Cursor;
use crate::streamed::finish;
use crate::{Coefficients, Shape};

/// A quadratic system in the form that evaluates fastest. Wrap a secret one in `Zeroizing`.
#[derive(Clone, Debug)]
pub struct System {
    shape: Shape,
    /// U.
    pub(crate) matrix: Matrix,
}

impl System {
    /// Stores `coefficients`.
    ///
    /// # Errors
    ///
    /// If their length does not match `shape`.
    pub fn new(shape: Shape, coefficients: Coefficients<'_>) -> Result<Self, Error> {
        let mut system = Self::zero(shape)?;
        let mut cursor = Cursor::new(shape);
        coefficients.for_each_chunk(shape.byte_len(), shape.entry_len(), &mut |mut entries| {
            while let Some((run, bytes)) = cursor.take(&mut entries) {
                system.matrix.add_to_row(run.row, run.column, bytes)?;
            }
            Ok(())
        })?;
        Ok(system)
    }

    pub(crate) fn zero(shape: Shape) -> Result<Self, Error> {
        let Shape { packing, variables, equations, .. } = shape;
        let matrix = Matrix::zeroed(packing, Support::Upper, variables, variables, equations)?;
        Ok(Self { shape, matrix })
    }

    /// The field, the sizes and the order of the coefficients.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Writes the coefficients out again.
    ///
    /// # Errors
    ///
    /// Unless `coefficients` has [`Shape::byte_len`] bytes.
    pub fn write_coefficients(&self, coefficients: &mut [u8]) -> Result<(), Error> {
        Error::check_length("the coefficients", self.shape.byte_len(), coefficients)?;
        let (mut cursor, mut rest) = (Cursor::new(self.shape), &mut *coefficients);
        while !rest.is_empty() {
            let run = cursor.advance(rest.len());
            let entries;
            (entries, rest) = rest.split_at_mut(run.count * self.shape.entry_len());
            self.matrix.read_row(run.row, run.column, entries)?;
        }
        self.shape.packing.clear_spare_bits(self.shape.equations, coefficients);
        Ok(())
    }

    /// Evaluates the system at `point`.
    ///
    /// # Errors
    ///
    /// If a length does not match the shape.
    pub fn evaluate(&self, point: &[u8], value: &mut [u8]) -> Result<(), Error> {
        Error::check_length("the point", self.shape.point_len(), point)?;
        self.evaluate_batch(point, value)
    }

    /// Evaluates the system at each of `points`, which lie end to end, as do their `values`.
    ///
    /// Several points share each pass over the coefficients.
    ///
    /// # Errors
    ///
    /// If the last point is cut short, or `values` has not room for exactly as many values.
    pub fn evaluate_batch(&self, points: &[u8], values: &mut [u8]) -> Result<(), Error> {
        let value_len = self.shape.entry_len();
        let count = Error::count_items("the points", self.shape.point_len(), points)?;
        Error::check_length("the values", count.saturating_mul(value_len), values)?;
        self.matrix.premultiply(points, &mut |product| {
            let value = &mut values[product.index * value_len..][..value_len];
            finish(self.shape, &product.multipliers, product.entries, value)
        })
    }
}

impl Zeroize for System {
    fn zeroize(&mut self) {
        self.matrix.zeroize();
    }
}
