//! The two ways to store a system. Both hold the upper-triangular matrix U, with one more variable
//! that is always 1.

use alloc::{vec, vec::Vec};

use mq_arch::with_scratch;
use mq_field::{Error, Field, Matrix, View, ViewMut};
use zeroize::Zeroizing;

use super::{homogeneous, row_places};
use crate::{Coefficients, Shape, System};

const NO_BYTES: Error =
    Error::Unsupported("a field with a packing must give its elements as bytes");

#[derive(Clone)]
pub(super) enum Storage<F: Field> {
    /// For a field with a packing.
    Packed(Zeroizing<System>),
    /// For the others: bands of rows, each from its first diagonal entry on. The rows of a band share
    /// their sums and one reduction.
    Bands(Vec<Matrix<F>>),
}

impl<F: Field> Storage<F> {
    /// Taller bands store more zeros. Elements of four bytes have a kernel that takes four rows a step.
    const BAND: usize = if size_of::<F>() == 4 { 4 } else { 8 };

    pub(super) fn new(
        variables: usize,
        equations: usize,
        coefficients: &[F],
    ) -> Result<Self, Error> {
        let side = variables + 1;
        if let Some(packing) = F::PACKING {
            let (shape, bytes) =
                (Shape::new(packing, side, equations)?, F::as_bytes(coefficients).ok_or(NO_BYTES)?);
            let entry_len = shape.entry_len();
            let mut pack = |position: usize, out: &mut [u8]| {
                let entries = bytes[position / entry_len * equations..].chunks(equations);
                entries
                    .zip(out.chunks_mut(entry_len))
                    .for_each(|(entry, out)| packing.pack(entry, out));
            };
            return System::new(shape, Coefficients::generated(&mut pack, &[]))
                .map(Zeroizing::new)
                .map(Self::Packed);
        }
        let band = |first: usize| {
            let mut band = Matrix::zero(Self::BAND.min(side - first), (side - first) * equations)?;
            for i in 0..band.rows() {
                let places = row_places(variables, first + i);
                band.row_mut(i)[i * equations..].copy_from_slice(
                    &coefficients[places.start * equations..places.end * equations],
                );
            }
            Ok(band)
        };
        (0..side).step_by(Self::BAND).map(band).collect::<Result<_, _>>().map(Self::Bands)
    }

    pub(super) fn coefficients(
        &self,
        variables: usize,
        equations: usize,
    ) -> Result<Matrix<F>, Error> {
        let mut all = Matrix::zero(row_places(variables, variables).end, equations)?;
        match self {
            Self::Packed(system) => {
                let shape = system.shape();
                let mut packed = Zeroizing::new(vec![0; shape.byte_len()]);
                system.write_coefficients(&mut packed)?;
                unpack_rows(shape, &packed, all.elements_mut())?;
            }
            Self::Bands(bands) => {
                for i in 0..=variables {
                    let row =
                        &bands[i / Self::BAND].row(i % Self::BAND)[i % Self::BAND * equations..];
                    all.elements_mut()[row_places(variables, i).start * equations..][..row.len()]
                        .copy_from_slice(row);
                }
            }
        }
        Ok(all)
    }

    pub(super) fn evaluate(
        &self,
        points: View<'_, F>,
        equations: usize,
        values: &mut [F],
    ) -> Result<(), Error> {
        let (count, side) = (points.rows(), points.columns() + 1);
        match self {
            Self::Packed(system) => {
                let shape = system.shape();
                with_scratch(
                    [count * shape.point_len(), count * shape.entry_len()],
                    |[packed, results]| {
                        for (i, point) in packed.chunks_mut(shape.point_len()).enumerate() {
                            shape.packing.pack(F::as_bytes(points.row(i)).ok_or(NO_BYTES)?, point);
                            shape.packing.set(point, side - 1, [1]);
                        }
                        system.evaluate_batch(packed, results)?;
                        unpack_rows(shape, results, values)
                    },
                )
            }
            Self::Bands(bands) => {
                let (x, mut x_u) = (homogeneous(points)?, Matrix::zero(count, side * equations)?);
                for (band, first) in bands.iter().zip((0..).step_by(Self::BAND)) {
                    let factors = x.view().part(0..count, first..first + band.rows());
                    x_u.view_mut()
                        .part(0..count, first * equations..side * equations)
                        .add_product(factors, band.view())?;
                }
                values.fill(F::ZERO);
                values.chunks_mut(equations).enumerate().try_for_each(|(i, value)| {
                    ViewMut::of_row(value).add_product(
                        View::of_row(x.row(i)),
                        View::new(side, equations, x_u.row(i))?,
                    )
                })
            }
        }
    }
}

fn unpack_rows<F: Field>(shape: Shape, entries: &[u8], elements: &mut [F]) -> Result<(), Error> {
    let rows = F::as_bytes_mut(elements).ok_or(NO_BYTES)?.chunks_mut(shape.equations);
    entries
        .chunks(shape.entry_len())
        .zip(rows)
        .for_each(|(entry, row)| shape.packing.unpack(entry, row));
    Ok(())
}
