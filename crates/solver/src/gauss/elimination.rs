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

use mq_arch::{MAX_LANES, opaque};
use mq_field::{Choice, Error, Field, Matrix, View, add_scaled};
use zeroize::{Zeroize, Zeroizing};

use super::Gauss;
use super::selection::select_rows;

/// Marks a row that has given no pivot.
pub(super) const NONE: u32 = u32::MAX;

/// The columns in a strip. Steps within one cost more than their share of the product, and the more so
/// the wider the elements.
const fn strip_width<F>() -> usize {
    if size_of::<F>() > 8 { 8 } else { 32 }
}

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
        // With zeros after the last row, a column of the strip is whole vectors.
        let padded = if F::PACKING.is_some() { rows.next_multiple_of(MAX_LANES) } else { rows };
        for first in (0..unknowns).step_by(strip_width::<F>()) {
            let (width, later) = (
                strip_width::<F>().min(unknowns - first),
                unknowns.min(first + strip_width::<F>())..columns,
            );
            let (mut strip, mut units) =
                (Matrix::zero(2 * width, padded)?, Matrix::zero(width, padded)?);
            strip
                .view_mut()
                .part(0..width, 0..rows)
                .copy_transposed(reduced.matrix.view().part(0..rows, first..later.start))?;
            reduced.eliminate_strip(gauss, &mut strip, &mut units, first)?;

            let (matrix, mut w) = (&mut reduced.matrix, Matrix::zero(rows, width)?);
            matrix
                .view_mut()
                .part(0..rows, first..later.start)
                .copy_transposed(strip.view().part(0..width, 0..rows))?;
            w.view_mut().copy_transposed(strip.view().part(width..2 * width, 0..rows))?;
            let rest = matrix.view().part(0..rows, later.clone());
            let pivot_rows = match gauss {
                Gauss::Vartime => gauss.gather(&reduced.pivot_columns, first..later.start, rest)?,
                Gauss::ConstantTime => select_rows(&units, matrix, later.clone())?,
            };
            let pivot_rows = pivot_rows.view().part(0..width, 0..later.len());
            matrix.view_mut().part(0..rows, later).add_product(w.view(), pivot_rows)?;
        }
        Ok(reduced)
    }

    /// The rows of `strip` are its columns and then those of W. Those of `units` get each e.
    fn eliminate_strip(
        &mut self,
        gauss: Gauss,
        strip: &mut Matrix<F>,
        units: &mut Matrix<F>,
        first: usize,
    ) -> Result<(), Error> {
        let (width, rows) = (units.rows(), units.columns());
        let [mut step, mut pivot_row] = [Matrix::zero(1, rows)?, Matrix::zero(1, width + 1)?];
        for c in 0..width {
            let place = self.find_pivot(gauss, strip.row(c));
            let unit = &mut units.row_mut(c)[..self.matrix.rows()];
            let is_odd = self.record_pivot(gauss, place, (first + c) as u32, unit);
            // The step changes this column, the later ones, and those of W up to its own.
            let active = c..width + c + 1;
            for (element, column) in pivot_row.elements_mut().iter_mut().zip(active.clone()) {
                *element = match gauss {
                    Gauss::Vartime => {
                        strip.row(column).get(place as usize).copied().unwrap_or(F::ZERO)
                    }
                    Gauss::ConstantTime => pick(strip.row(column), units.row(c)),
                };
            }
            let pivot = pivot_row[(0, 0)];
            self.determinant *= pivot.select(-pivot, is_odd);
            pivot_row[(0, width)] = F::ONE;

            // Without a pivot the inverse is 0, and so the step does nothing.
            let inverse = pivot.invert_or_zero();
            step.elements_mut().fill(F::ZERO);
            add_scaled(step.elements_mut(), inverse, units.row(c))?;
            add_scaled(step.elements_mut(), -inverse, strip.row(c))?;
            strip
                .view_mut()
                .part(active, 0..rows)
                .add_product(View::of_column(pivot_row.elements()), step.view())?;
        }
        Ok(())
    }

    /// The first row without a pivot in which `column` is not zero, or [`NONE`].
    fn find_pivot(&self, gauss: Gauss, column: &[F]) -> u32 {
        let rows = column.iter().zip(self.pivot_columns.iter()).zip(0..column.len() as u32);
        match gauss {
            Gauss::Vartime => rows
                .into_iter()
                .find(|&((&element, &key), _)| key == NONE && element != F::ZERO)
                .map_or(NONE, |row| row.1),
            Gauss::ConstantTime => {
                let (masks, keys) = (Masks::new(), &self.pivot_columns[..]);
                let (mut place, mut none_yet) = (0, 1);
                for (elements, keys) in column.chunks(32).zip(keys.chunks(32)) {
                    let mut flags = [0; 32];
                    match F::as_bytes(elements) {
                        Some(bytes) => flags[..bytes.len()].copy_from_slice(bytes),
                        None => flags
                            .iter_mut()
                            .zip(elements)
                            .for_each(|(flag, element)| *flag = (!element.is_zero()).to_u8()),
                    }
                    let candidates =
                        flags.iter().zip(keys).zip(&BITS).fold(0, |word, ((&flag, &key), bit)| {
                            word | bit & masks.nonzero(flag.into()) & !masks.nonzero(!key)
                        });
                    // The bits below the first candidate, counted out of the compiler's sight.
                    let below =
                        opaque((candidates.wrapping_sub(none_yet) & !candidates).into()) as u32;
                    (place, none_yet) = (place + below.count_ones(), below >> 31);
                }
                place | masks.nonzero(none_yet)
            }
        }
    }

    /// Writes e to `unit`. Returns whether an odd number of rows without a pivot lie above `place`,
    /// which flips the sign of the determinant.
    fn record_pivot(&mut self, gauss: Gauss, place: u32, column: u32, unit: &mut [F]) -> Choice {
        let (masks, rank) = (Masks::new(), self.rank);
        let keys = self.pivot_columns.iter().zip(0..unit.len() as u32);
        // Without a pivot the determinant is 0, whatever its sign.
        let above =
            keys.fold(0, |parity, (&key, i)| parity ^ !masks.nonzero(!key) & i.wrapping_sub(place));
        let visited = match gauss {
            Gauss::Vartime => {
                unit.len().min(place as usize)..unit.len().min((place as usize).saturating_add(1))
            }
            Gauss::ConstantTime => 0..unit.len(),
        };
        let is_other = (visited.start as u32..visited.end as u32).map(|i| masks.nonzero(i ^ place));
        for (keys, key) in [(&mut self.pivot_columns, column), (&mut self.pivot_numbers, rank)] {
            keys[visited.clone()]
                .iter_mut()
                .zip(is_other.clone())
                .for_each(|(old, mask)| *old &= key | mask);
        }
        let unit = &mut unit[visited];
        match F::as_bytes_mut(unit) {
            Some(bytes) => {
                bytes.iter_mut().zip(is_other).for_each(|(byte, mask)| *byte = !mask as u8 & 1)
            }
            None => unit.iter_mut().zip(is_other).for_each(|(element, mask)| {
                *element = F::ONE.select(F::ZERO, Choice::from_u32_lsb(mask));
            }),
        }
        self.rank += masks.nonzero(!place) & 1;
        Choice::from_u32_lsb(above >> 31)
    }
}

/// Each bit of a word, alone.
const BITS: [u32; 32] = {
    let (mut bits, mut i) = ([0; 32], 0);
    while i < 32 {
        (bits[i], i) = (1 << i, i + 1);
    }
    bits
};

/// Makes masks by a shift whose length the compiler cannot see. So it cannot turn them into branches, and
/// can still make vectors of a loop.
#[derive(Clone, Copy)]
struct Masks(u32);

impl Masks {
    #[inline]
    fn new() -> Self {
        Self(opaque(31) as u32)
    }

    /// All ones, unless `word` is 0.
    #[inline]
    fn nonzero(self, word: u32) -> u32 {
        ((word | word.wrapping_neg()) as i32).wrapping_shr(self.0) as u32
    }
}

/// The element of `vector` where `unit` is 1, or 0 if it is 0 throughout.
#[inline]
fn pick<F: Field>(vector: &[F], unit: &[F]) -> F {
    let mut picked = [F::ZERO];
    match (F::as_bytes(vector), F::as_bytes(unit), F::as_bytes_mut(&mut picked)) {
        (Some(vector), Some(unit), Some([byte])) => {
            *byte = vector
                .iter()
                .zip(unit)
                .fold(0, |all, (element, flag)| all | element & flag.wrapping_neg());
            picked[0]
        }
        _ => F::dot(vector, unit),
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
        for first in (0..wanted.len()).step_by(strip_width::<F>()) {
            let part = first..wanted.len().min(first + strip_width::<F>());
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
