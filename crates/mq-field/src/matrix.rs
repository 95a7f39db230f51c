//! Matrices stored for multiplication from the left.

mod product;
mod transfer;

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use mq_arch::AlignedBytes;
use zeroize::Zeroize;

use crate::{Error, MAX_DIMENSION, Packing};

pub use product::Product;

/// The width of a panel in bytes: two of the widest vectors.
const PANEL: usize = 128;

/// The part of one row that lies in one panel.
type Line = [u8; PANEL];

/// The positions (i, j) of a [`Matrix`] that may be other than zero. The rest take no memory.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Support {
    /// All.
    Full,
    /// Those with j ≥ i.
    Upper,
    /// Those with j ≤ i.
    Lower,
}

/// A matrix whose *entries* are packed vectors of one length.
///
/// With one entry element for each equation, that is all the matrices of a quadratic system at once.
/// Wrap a secret one in `Zeroizing`.
///
/// # Layout
///
/// A row is its entries end to end, with no padding. A scalar multiplies all of a row alike, so a
/// product can ignore where the entries begin, and every lane does useful work whatever their
/// length. The rows are cut into *panels* 128 bytes wide, stored one after the other. A product
/// keeps its sums in registers while it runs down a panel, and so reads memory once, in order, and
/// aligned. Each panel holds only the rows that the support gives it:
///
/// ```text
///  panel 0  panel 1  panel 2
/// ┌────────┬────────┬────────┐
/// │aaabbbcc│cdddeeef│ff······│  row 0: six entries, a to f
/// │···bbbcc│cdddeeef│ff······│  row 1
/// │······cc│cdddeeef│ff······│
/// └────────┤·dddeeef│ff······│  · is a stored zero
///          │····eeef│ff······│
///          │·······f│ff······│
///          └────────┴────────┘
/// ```
#[derive(Clone)]
pub struct Matrix {
    packing: Packing,
    support: Support,
    rows: usize,
    columns: usize,
    /// In bytes.
    entry_len: usize,
    panels: Vec<Panel>,
    lines: AlignedBytes,
}

#[derive(Clone)]
struct Panel {
    /// The rows held. Both ends are even, so that products can take rows in pairs.
    rows: Range<usize>,
    /// The number of lines in earlier panels.
    first_line: usize,
}

impl Panel {
    /// The numbers of the lines that hold `rows`.
    #[inline(always)]
    fn lines(&self, rows: Range<usize>) -> Range<usize> {
        let first = self.first_line + (rows.start - self.rows.start);
        first..first + rows.len()
    }
}

impl Matrix {
    /// The most bytes in the entries of a matrix, counting those outside the support.
    pub const MAX_BYTES: usize = 1 << 30;

    /// A zero matrix whose entries have `entry_elements` elements.
    ///
    /// # Errors
    ///
    /// If a size is not from 1 to [`MAX_DIMENSION`], or together they pass [`Self::MAX_BYTES`].
    pub fn zeroed(
        packing: Packing,
        support: Support,
        rows: usize,
        columns: usize,
        entry_elements: usize,
    ) -> Result<Self, Error> {
        Error::check_range("the number of rows", 1, MAX_DIMENSION, rows)?;
        Error::check_range("the number of columns", 1, MAX_DIMENSION, columns)?;
        Error::check_range("the elements in an entry", 1, MAX_DIMENSION, entry_elements)?;
        let entry_len = packing.byte_len(entry_elements);
        let row_len = columns * entry_len;
        Error::check_range(
            "the bytes in a matrix",
            1,
            Self::MAX_BYTES,
            rows.saturating_mul(row_len),
        )?;

        let mut line_count = 0;
        let panel = |start: usize| {
            let held = match support {
                Support::Full => 0..rows,
                Support::Upper => 0..rows.min((start + PANEL).div_ceil(entry_len)),
                Support::Lower => rows.min(start / entry_len)..rows,
            };
            let panel = Panel {
                rows: held.start & !1..held.end.next_multiple_of(2),
                first_line: line_count,
            };
            line_count += panel.rows.len();
            panel
        };
        let panels = (0..row_len).step_by(PANEL).map(panel).collect();
        let lines = AlignedBytes::zeroed(line_count * PANEL);
        Ok(Self { packing, support, rows, columns, entry_len, panels, lines })
    }
}

impl Zeroize for Matrix {
    fn zeroize(&mut self) {
        self.lines.zeroize();
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { packing, support, rows, columns, entry_len, .. } = self;
        write!(
            f,
            "Matrix({support:?}, {rows} × {columns} entries of {entry_len} bytes, {packing:?})"
        )
    }
}
