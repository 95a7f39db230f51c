//! Systems over the fields that have no kernel of their own.

use alloc::vec::Vec;

use mq_field::{Error, Field, Matrix, View, ViewMut};

use super::{homogeneous, row_places};

/// Bands of rows of U, each from its first diagonal entry on. The rows of a band share their sums and
/// one reduction.
#[derive(Clone)]
pub(super) struct Bands<F: Field>(Vec<Matrix<F>>);

impl<F: Field> Bands<F> {
    /// Taller bands store more zeros. Elements of four bytes have a kernel that takes four rows a step.
    const HEIGHT: usize = if size_of::<F>() == 4 { 4 } else { 8 };

    pub(super) fn new(
        variables: usize,
        equations: usize,
        coefficients: &[F],
    ) -> Result<Self, Error> {
        let side = variables + 1;
        let band = |first: usize| {
            let mut band =
                Matrix::zero(Self::HEIGHT.min(side - first), (side - first) * equations)?;
            for i in 0..band.rows() {
                let places = row_places(variables, first + i);
                band.row_mut(i)[i * equations..].copy_from_slice(
                    &coefficients[places.start * equations..places.end * equations],
                );
            }
            Ok(band)
        };
        (0..side).step_by(Self::HEIGHT).map(band).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn write_coefficients(&self, variables: usize, all: &mut Matrix<F>) {
        let equations = all.columns();
        for i in 0..=variables {
            let row =
                &self.0[i / Self::HEIGHT].row(i % Self::HEIGHT)[i % Self::HEIGHT * equations..];
            all.elements_mut()[row_places(variables, i).start * equations..][..row.len()]
                .copy_from_slice(row);
        }
    }

    pub(super) fn evaluate(
        &self,
        points: View<'_, F>,
        equations: usize,
        values: &mut [F],
    ) -> Result<(), Error> {
        let (count, side) = (points.rows(), points.columns() + 1);
        let (x, mut x_u) = (homogeneous(points)?, Matrix::zero(count, side * equations)?);
        for (band, first) in self.0.iter().zip((0..).step_by(Self::HEIGHT)) {
            let factors = x.view().part(0..count, first..first + band.rows());
            x_u.view_mut()
                .part(0..count, first * equations..side * equations)
                .add_product(factors, band.view())?;
        }
        values.fill(F::ZERO);
        values.chunks_mut(equations).enumerate().try_for_each(|(i, value)| {
            ViewMut::of_row(value)
                .add_product(View::of_row(x.row(i)), View::new(side, equations, x_u.row(i))?)
        })
    }
}
