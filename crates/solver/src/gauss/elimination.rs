//! Blocked elimination that never moves a row.
//!
//! Each column takes as its pivot the first row that has none yet and is not zero there. With e for
//! that row's unit vector, c for the column and p for the pivot, the step subtracts
//! (c − e)·(eᵀ·A)/p from A. A *strip* of columns does that on its own, beside columns W that collect
//! what the steps do to their pivot rows. The rest B of the matrix then takes all those steps at once,
//! as B + W·(the pivot rows of B): a matrix product, which is nearly all the work.
//!
//! The two kinds of [`Gauss`] differ only in how they find a row and fetch it.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mq_field::{Choice, Error, Field, Matrix, View, add_scaled};
use zeroize::{Zeroize, Zeroizing};

use super::Gauss;

/// Marks a row that has given no pivot.
pub(super) const NONE: u32 = u32::MAX;

/// The columns in a strip. With W, a row of bytes is then one of the widest vectors.
const STRIP: usize = 32;

/// A matrix in reduced echelon form, but for the order of its rows.
pub(super) struct Reduced<F: Field> {
    pub(super) matrix: Matrix<F>,
    /// For each row, the column of its pivot.
    pub(super) pivot_columns: Zeroizing<Vec<u32>>,
    /// For each row, how many pivots came before its own.
    pub(super) pivot_numbers: Zeroizing<Vec<u32>>,
    pub(super) rank: u32,
    pub(super) determinant: F,
}

impl<F: Field> Drop for Reduced<F> {
    fn drop(&mut self) {
        self.determinant.zeroize();
    }
}

impl<F: Field> Reduced<F> {
    /// Reduces `matrix`, with pivots in its first `unknowns` columns.
    pub(super) fn new(gauss: Gauss, matrix: Matrix<F>, unknowns: usize) -> Result<Self, Error> {
        let (rows, columns) = (matrix.rows(), matrix.columns());
        let none = || Zeroizing::new(vec![NONE; rows]);
        let mut reduced = Self {
            matrix,
            pivot_columns: none(),
            pivot_numbers: none(),
            rank: 0,
            determinant: F::ONE,
        };
        for first in (0..unknowns).step_by(STRIP) {
            let (width, later) =
                (STRIP.min(unknowns - first), unknowns.min(first + STRIP)..columns);
            let mut strip = Matrix::zero(rows, 2 * width)?;
            strip
                .view_mut()
                .part(0..rows, 0..width)
                .copy_from(reduced.matrix.view().part(0..rows, first..later.start))?;
            reduced.eliminate_strip(gauss, &mut strip, first)?;

            let matrix = &mut reduced.matrix;
            matrix
                .view_mut()
                .part(0..rows, first..later.start)
                .copy_from(strip.view().part(0..rows, 0..width))?;
            let pivot_rows = gauss.gather(
                &reduced.pivot_columns,
                first..later.start,
                matrix.view().part(0..rows, later.clone()),
            )?;
            matrix
                .view_mut()
                .part(0..rows, later)
                .add_product(strip.view().part(0..rows, width..2 * width), pivot_rows.view())?;
        }
        Ok(reduced)
    }

    fn eliminate_strip(
        &mut self,
        gauss: Gauss,
        strip: &mut Matrix<F>,
        first: usize,
    ) -> Result<(), Error> {
        let (rows, width) = (strip.rows(), strip.columns() / 2);
        let (mut column, mut step) = (Matrix::zero(rows, 1)?, Matrix::zero(1, 2 * width)?);
        for c in 0..width {
            let elements = strip.elements().chunks_exact(2 * width).map(|row| row[c]);
            column.elements_mut().iter_mut().zip(elements).for_each(|(to, from)| *to = from);
            let is_odd = self.take_pivot(gauss, column.elements_mut(), (first + c) as u32);

            // Without a pivot this row is zero, as is the inverse, and so the step does nothing.
            let mut pivot_row =
                gauss.gather(&self.pivot_columns, first + c..first + c + 1, strip.view())?;
            let pivot = pivot_row[(0, c)];
            self.determinant *= pivot.select(-pivot, is_odd);
            pivot_row[(0, width + c)] = F::ONE;
            step.elements_mut().fill(F::ZERO);
            add_scaled(step.elements_mut(), -pivot.invert_or_zero(), pivot_row.elements())?;
            strip.view_mut().add_product(column.view(), step.view())?;
        }
        Ok(())
    }

    /// Records the pivot of `column`, if it has one, and subtracts e. Returns whether an odd number of
    /// rows without a pivot lie above it, which flips the sign of the determinant.
    fn take_pivot(&mut self, gauss: Gauss, column: &mut [F], number: u32) -> Choice {
        let (mut searching, mut is_odd) = (Choice::TRUE, Choice::FALSE);
        let rows =
            column.iter_mut().zip(self.pivot_columns.iter_mut()).zip(self.pivot_numbers.iter_mut());
        for ((element, pivot_column), pivot_number) in rows {
            if gauss == Gauss::Vartime && *pivot_column != NONE {
                continue;
            }
            let is_candidate = searching & Choice::from_u32_eq(*pivot_column, NONE);
            let is_pivot = is_candidate & !element.is_zero();
            *pivot_column = is_pivot.select_u32(*pivot_column, number);
            *pivot_number = is_pivot.select_u32(*pivot_number, self.rank);
            *element -= F::ZERO.select(F::ONE, is_pivot);
            is_odd ^= is_candidate & !is_pivot;
            searching &= !is_pivot;
            if gauss == Gauss::Vartime && !searching.to_bool() {
                break;
            }
        }
        self.rank += u32::from((!searching).to_u8());
        is_odd
    }
}

impl Gauss {
    /// For each of the `wanted` keys, the row of `source` that has it, or zeros if none has.
    pub(super) fn gather<F: Field>(
        self,
        keys: &[u32],
        wanted: Range<usize>,
        source: View<'_, F>,
    ) -> Result<Matrix<F>, Error> {
        let mut gathered = Matrix::zero(wanted.len(), source.columns())?;
        if self == Self::Vartime {
            let (start, len) = (wanted.start as u32, wanted.len() as u32);
            for (i, key) in keys.iter().enumerate().filter(|(_, key)| key.wrapping_sub(start) < len)
            {
                gathered.row_mut((key - start) as usize).copy_from_slice(source.row(i));
            }
            return Ok(gathered);
        }
        // A product with a matrix of zeros and ones reads every row alike.
        for first in (0..wanted.len()).step_by(STRIP) {
            let part = first..wanted.len().min(first + STRIP);
            let indicator = |k, i: usize| {
                F::ZERO
                    .select(F::ONE, Choice::from_u32_eq(keys[i], (wanted.start + first + k) as u32))
            };
            let selection = Matrix::from_fn(part.len(), keys.len(), indicator)?;
            gathered
                .view_mut()
                .part(part, 0..source.columns())
                .add_product(selection.view(), source)?;
        }
        Ok(gathered)
    }
}
