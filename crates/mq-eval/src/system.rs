//! A system that is stored for many evaluations.

use mq_arch::{AlignedBytes, with_public_scratch};
use mq_field::{Error, Field, Layout, Panels, PanelsMut, Product, Support, packed};
use zeroize::{Zeroize, Zeroizing};

use crate::shape::Cursor;
use crate::streamed::finish;
use crate::{Coefficients, Shape};

/// A quadratic system in the form that evaluates fastest. Wrap a secret one in `Zeroizing`.
#[derive(Clone, Debug)]
pub struct System {
    shape: Shape,
    layout: Layout,
    /// U.
    storage: AlignedBytes,
}

impl System {
    /// Stores `coefficients`.
    ///
    /// # Errors
    ///
    /// If their length does not match `shape`.
    pub fn new(shape: Shape, coefficients: Coefficients<'_>) -> Result<Self, Error> {
        let mut system = Self::zero(shape)?;
        shape.add_coefficients(&mut system.matrix_mut()?, coefficients).map(|()| system)
    }

    /// The system that is zero everywhere.
    ///
    /// # Errors
    ///
    /// If it is too large for a [`Layout`].
    pub fn zero(shape: Shape) -> Result<Self, Error> {
        let layout = shape.layout(Support::Upper)?;
        Ok(Self { shape, storage: AlignedBytes::zeroed(layout.storage_len()), layout })
    }

    #[inline]
    pub(crate) fn matrix(&self) -> Result<Panels<'_>, Error> {
        self.layout.matrix(&self.storage)
    }

    fn matrix_mut(&mut self) -> Result<PanelsMut<'_>, Error> {
        self.layout.matrix_mut(&mut self.storage)
    }

    /// Adds `entries` to those of xᵢ·xⱼ, xᵢ·xⱼ₊₁ and so on.
    ///
    /// # Errors
    ///
    /// If j is below i, or the entries are not whole or pass the last variable.
    pub fn add_to_row(&mut self, i: usize, j: usize, entries: &[u8]) -> Result<(), Error> {
        self.matrix_mut()?.add_to_row(i, j, entries)
    }

    /// y ↦ P(y·H), whose matrix is H·U·Hᵀ folded on to its upper triangle. The rows of `h` are points,
    /// end to end.
    ///
    /// # Errors
    ///
    /// If there is no row, the last is cut short, or the result is too large.
    pub fn compose_input(&self, h: &[u8]) -> Result<Self, Error> {
        let Shape { packing, variables, equations, .. } = self.shape;
        let new_variables = Error::count_items("the rows of the map", self.shape.point_len(), h)?;
        let mut composed = Self::zero(Shape::new(packing, new_variables, equations)?)?;

        // A matrix is multiplied from the left, so H·U is stored transposed.
        let layout = Layout::new(packing, Support::Full, variables, new_variables, equations)?;
        let mut storage = Zeroizing::new(AlignedBytes::zeroed(layout.storage_len()));
        let (mut half_way, mut u) = (layout.matrix_mut(&mut storage)?, composed.matrix_mut()?);
        self.matrix()?
            .premultiply(h, &mut |row| half_way.add_to_column(row.index, 0, row.entries))?;
        half_way.as_matrix().premultiply(h, &mut |Product { index, entries, .. }| {
            let (below, rest) = entries.split_at(index * self.shape.entry_len());
            u.add_to_column(index, 0, below)?;
            u.add_to_row(index, index, rest)
        })?;
        Ok(composed)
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
        self.shape.write_coefficients(self.matrix()?, coefficients)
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
        self.evaluate_batch_in(&mut [], points, values)
    }

    #[inline]
    pub(crate) fn spare_len(&self, count: usize) -> usize {
        self.layout.spare_len(count)
    }

    pub(crate) fn evaluate_batch_in(
        &self,
        spare: &mut [u8],
        points: &[u8],
        values: &mut [u8],
    ) -> Result<(), Error> {
        let mut finish = self.shape.finisher(points, values)?;
        self.matrix()?.premultiply_in(spare, points, &mut finish)
    }

    /// Does as [`evaluate_batch`](Self::evaluate_batch) for a public system and public `points`. That
    /// is faster, as nothing is wiped and some back ends sort the rows.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn evaluate_batch_vartime(&self, points: &[u8], values: &mut [u8]) -> Result<(), Error> {
        if points.len() == self.shape.point_len() {
            return with_public_scratch([self.spare_len(1)], |[spare]| {
                self.evaluate_vartime_in(spare, points, values)
            });
        }
        let mut finish = self.shape.finisher(points, values)?;
        self.matrix()?.premultiply_vartime(points, &mut finish)
    }

    #[inline]
    pub(crate) fn evaluate_vartime_in(
        &self,
        spare: &mut [u8],
        point: &[u8],
        value: &mut [u8],
    ) -> Result<(), Error> {
        self.matrix()?.form_vartime_in(spare, point, value)?;
        self.shape.packing.clear_spare_bits(self.shape.equations, value);
        Ok(())
    }

    /// Does the same for one `point` of elements, with a 1 after it as the last variable.
    ///
    /// # Errors
    ///
    /// Unless `F` is its field, there is an element for each other variable, and one for each equation.
    #[inline]
    pub fn evaluate_affine_vartime<F: Field>(
        &self,
        point: &[F],
        value: &mut [F],
    ) -> Result<(), Error> {
        let (shape, len) = (self.shape, packed::len::<F>(point.len()));
        Error::check_dimension("the length of the point", shape.variables - 1, point.len())?;
        Error::check_dimension("the length of the value", shape.equations, value.len())?;
        let Some(value) = F::as_bytes_mut(value).filter(|_| F::PACKING == Some(shape.packing))
        else {
            return Err(Error::Unsupported("the elements are of another field"));
        };
        with_public_scratch(
            [shape.point_len(), shape.entry_len(), self.spare_len(1)],
            |[x, result, spare]| {
                packed::pack(point, &mut x[..len])?;
                shape.packing.set(x, point.len(), [1]);
                self.evaluate_vartime_in(spare, x, result)?;
                shape.packing.unpack(result, value);
                Ok(())
            },
        )
    }
}

impl Zeroize for System {
    fn zeroize(&mut self) {
        self.storage.zeroize();
    }
}

/// The same operations on a U that is stored anywhere.
impl Shape {
    pub(crate) fn layout(self, support: Support) -> Result<Layout, Error> {
        Layout::new(self.packing, support, self.variables, self.variables, self.equations)
    }

    pub(crate) fn add_coefficients(
        self,
        u: &mut PanelsMut<'_>,
        coefficients: Coefficients<'_>,
    ) -> Result<(), Error> {
        coefficients.for_each_run(self, self.byte_len(), |run, entries| {
            u.add_to_row(run.row, run.column, entries)
        })
    }

    pub(crate) fn write_coefficients(
        self,
        u: Panels<'_>,
        coefficients: &mut [u8],
    ) -> Result<(), Error> {
        Error::check_length("the coefficients", self.byte_len(), coefficients)?;
        let (mut cursor, mut rest) = (Cursor::new(self), &mut *coefficients);
        while !rest.is_empty() {
            let run = cursor.advance(rest.len());
            let entries;
            (entries, rest) = rest.split_at_mut(run.count * self.entry_len());
            u.read_row(run.row, run.column, entries)?;
        }
        self.packing.clear_spare_bits(self.equations, coefficients);
        Ok(())
    }

    pub(crate) fn evaluate_batch(
        self,
        u: Panels<'_>,
        points: &[u8],
        values: &mut [u8],
    ) -> Result<(), Error> {
        u.premultiply(points, &mut self.finisher(points, values)?)
    }

    /// Checks the lengths, and returns what turns each x·U into its value.
    fn finisher(
        self,
        points: &[u8],
        values: &mut [u8],
    ) -> Result<impl FnMut(Product<'_>) -> Result<(), Error>, Error> {
        let value_len = self.entry_len();
        let count = Error::count_items("the points", self.point_len(), points)?;
        Error::check_length("the values", count.saturating_mul(value_len), values)?;
        Ok(move |product: Product<'_>| {
            let value = &mut values[product.index * value_len..][..value_len];
            finish(self, &product.multipliers, product.entries, value)
        })
    }
}
