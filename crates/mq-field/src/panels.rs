//! Matrices stored for multiplication from the left.

mod buckets;
mod form;
mod grouped;
mod product;
mod tiles;
mod transfer;

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use crate::{Error, MAX_DIMENSION, Packing, Sweep};

pub use product::Product;

/// The width of a panel in bytes: two of the widest vectors.
const PANEL: usize = 128;

/// The part of one row that lies in one panel.
type Line = [u8; PANEL];

/// The positions (i, j) of a matrix that may be other than zero. The rest take no memory.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Support {
    /// All.
    Full,
    /// Those with j ≥ i.
    Upper,
    /// Those with j ≤ i.
    Lower,
}

/// The sizes and the place in memory of a matrix whose *entries* are packed vectors of one length.
///
/// With one entry element for each equation, that is all the matrices of a quadratic system at once.
/// The memory is the caller's, so that a key can keep several matrices in one allocation. Zero bytes
/// are the zero matrix, and [`AlignedBytes`](mq_arch::AlignedBytes) are the fastest.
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
pub struct Layout {
    packing: Packing,
    support: Support,
    rows: usize,
    columns: usize,
    /// In bytes.
    entry_len: usize,
    panels: Vec<Panel>,
    line_count: usize,
    sweep: Sweep,
}

#[derive(Clone)]
struct Panel {
    /// The rows held. Both ends are multiples of the most rows that a product takes in one step.
    rows: Range<usize>,
    /// The number of lines in earlier panels.
    first_line: usize,
}

impl Panel {
    /// The number of the line that holds `row`.
    #[inline(always)]
    fn line(&self, row: usize) -> usize {
        self.first_line + (row - self.rows.start)
    }

    /// The numbers of the lines that hold `rows`.
    #[inline(always)]
    fn lines(&self, rows: Range<usize>) -> Range<usize> {
        self.line(rows.start)..self.line(rows.end)
    }
}

impl Layout {
    /// The most bytes in the entries of a matrix, counting those outside the support.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Lays out a matrix whose entries have `entry_elements` elements.
    ///
    /// # Errors
    ///
    /// If a size is not from 1 to [`MAX_DIMENSION`], or together they pass [`Self::MAX_BYTES`].
    pub fn new(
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

        let step = if packing.bits() == 4 { 4 } else { 2 };
        let mut line_count = 0;
        let panel = |start: usize| {
            let held = match support {
                Support::Full => 0..rows,
                Support::Upper => 0..rows.min((start + PANEL).div_ceil(entry_len)),
                Support::Lower => rows.min(start / entry_len)..rows,
            };
            let panel = Panel {
                rows: held.start / step * step..held.end.next_multiple_of(step),
                first_line: line_count,
            };
            line_count += panel.rows.len();
            panel
        };
        let panels = (0..row_len).step_by(PANEL).map(panel).collect();
        Ok(Self {
            packing,
            support,
            rows,
            columns,
            entry_len,
            panels,
            line_count,
            sweep: Sweep::default(),
        })
    }

    /// The bytes that the matrix takes: a multiple of 128.
    pub fn storage_len(&self) -> usize {
        self.line_count * PANEL
    }

    /// Whether the next product reads the matrix backwards, as every other one of a large matrix does
    /// to find more of it in the cache. Several matrices gain from that if their order turns too.
    #[inline]
    pub fn has_turned(&self) -> bool {
        self.sweep.has_turned()
    }

    /// The matrix that `storage` holds.
    ///
    /// # Errors
    ///
    /// Unless it has [`storage_len`](Self::storage_len) bytes.
    #[inline]
    pub fn matrix<'a>(&'a self, storage: &'a [u8]) -> Result<Panels<'a>, Error> {
        Error::check_length("the matrix", self.storage_len(), storage)?;
        Ok(Panels { layout: self, lines: storage.as_chunks().0 })
    }

    /// The matrix that `storage` holds, for changing it.
    ///
    /// # Errors
    ///
    /// Unless it has [`storage_len`](Self::storage_len) bytes.
    #[inline]
    pub fn matrix_mut<'a>(&'a self, storage: &'a mut [u8]) -> Result<PanelsMut<'a>, Error> {
        Error::check_length("the matrix", self.storage_len(), storage)?;
        Ok(PanelsMut { layout: self, lines: storage.as_chunks_mut().0 })
    }
}

/// A matrix to read or to multiply. See [`Layout`].
#[derive(Clone, Copy)]
pub struct Panels<'a> {
    layout: &'a Layout,
    lines: &'a [Line],
}

/// A matrix to add to. See [`Layout`].
pub struct PanelsMut<'a> {
    layout: &'a Layout,
    lines: &'a mut [Line],
}

impl PanelsMut<'_> {
    /// The same matrix, to read or to multiply.
    pub fn as_matrix(&self) -> Panels<'_> {
        Panels { layout: self.layout, lines: self.lines }
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { packing, support, rows, columns, entry_len, .. } = self;
        write!(f, "{support:?} {rows} × {columns}, entries of {entry_len} bytes in {packing:?}")
    }
}

impl fmt::Debug for Panels<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Panels").field(self.layout).finish()
    }
}

impl fmt::Debug for PanelsMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_matrix().fmt(f)
    }
}
