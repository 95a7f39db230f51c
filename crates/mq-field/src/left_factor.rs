//! A few rows over GF(16), readied to multiply many matrices.

mod blocks;
mod kernel;
mod tables;

use core::fmt;
use core::ops::Range;

use mq_arch::{Backend, ByteField};

use crate::{Error, MAX_DIMENSION, Packing, View, ViewMut};
use kernel::{Multiply, Prepare, Series};

/// The columns that are prepared at once.
const OCTET: usize = 8;

/// A matrix A over GF(16), as 2 × 2 [blocks](mq_arch::Products::block): the left factor of products A·B.
///
/// B and the product are views of bytes, whose rows are packed vectors. B may meet any run of A's columns.
/// The blocks are kept in the caller's *room*. If that holds only some columns, the others are prepared
/// again whenever they are needed.
pub struct LeftFactor<'a> {
    field: &'static ByteField,
    backend: Backend,
    /// Packed, end to end.
    rows: &'a [u8],
    height: usize,
    columns: usize,
    /// Those of `window`, in the order that the back end's kernel wants.
    blocks: &'a mut [u8],
    /// The columns that are prepared. It starts at a multiple of eight.
    window: Range<usize>,
    /// The most that it can have.
    capacity: usize,
}

impl<'a> LeftFactor<'a> {
    /// The bytes of room that hold so many rows and columns.
    #[inline]
    pub fn room(packing: Packing, height: usize, columns: usize) -> usize {
        let blocks = height.div_ceil(2).saturating_mul(columns.div_ceil(OCTET) * (OCTET / 2));
        blocks.saturating_mul(Backend::active().scalar_len(packing.0))
    }

    /// The matrix with those `rows`, end to end. `room` is from [`with_scratch`](mq_arch::with_scratch).
    ///
    /// # Errors
    ///
    /// If the field has not 16 elements, there is no row or the last is cut short, or `room` is misaligned or
    /// does not hold one column.
    pub fn new(
        packing: Packing,
        columns: usize,
        rows: &'a [u8],
        room: &'a mut [u8],
    ) -> Result<Self, Error> {
        let field = packing.nibbles()?;
        Error::check_range("the number of columns", 1, MAX_DIMENSION, columns)?;
        let height = Error::count_items("the rows", packing.byte_len(columns), rows)?;
        Error::check_range("the number of rows", 1, MAX_DIMENSION, height)?;
        let octet_len = Self::room(packing, height, OCTET);
        let capacity = room.len() / octet_len * OCTET;
        if capacity == 0 || !room.as_ptr().addr().is_multiple_of(8) {
            return Err(Error::Unsupported("the room for the blocks is too small or misaligned"));
        }
        let (backend, blocks) = (Backend::active(), &mut room[..capacity / OCTET * octet_len]);
        Ok(Self { field, backend, rows, height, columns, blocks, window: 0..0, capacity })
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The rows, end to end.
    #[inline]
    pub fn rows(&self) -> &'a [u8] {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Whether the room holds all columns, so that each is prepared only once.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.capacity >= self.columns
    }

    /// Adds A·`right` to `sum`, for as many rows of A as `sum` has, and its columns from `first` on.
    ///
    /// # Errors
    ///
    /// If A has not that many rows or columns, or `right` and `sum` differ in width.
    pub fn add_product(
        &mut self,
        first: usize,
        right: View<'_, u8>,
        sum: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        let (width, stride) = (right.columns(), right.frame.stride);
        let mut columns = first..first.saturating_add(right.rows());
        self.check(sum.rows(), &columns)?;
        Error::check_dimension("the width of the sum", width, sum.columns())?;
        while !columns.is_empty() && width > 0 {
            if !self.window.contains(&columns.start) {
                self.move_window(columns.start);
            }
            let end = columns.end.min(self.window.end);
            self.multiply(Multiply {
                series: Series::Strips,
                blocks: &[],
                pitch: 0,
                height: sum.rows(),
                columns: columns.start..end,
                width,
                right: &right.elements[(columns.start - first) * stride..],
                right_stride: stride,
                out: sum.elements,
                out_stride: sum.frame.stride,
            });
            columns.start = end;
        }
        Ok(())
    }

    /// Each row of `lists` is a matrix B with rows of `entry_len` bytes, one for each column of A from
    /// `first` on. This writes each A·B to a row of `products`, for as many rows of A as that has entries.
    ///
    /// # Errors
    ///
    /// If the sizes do not fit together, or the room does not hold those columns.
    pub fn write_products(
        &mut self,
        first: usize,
        entry_len: usize,
        lists: View<'_, u8>,
        products: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        Error::check_dimension("the number of products", lists.rows(), products.rows())?;
        let end = first.saturating_add(count_entries(entry_len, lists.columns())?);
        let step = Some(lists.frame.stride);
        self.write(first..end, entry_len, lists.elements, step, products)
    }

    /// Does the same for the rows of an upper triangle, which lie end to end. The first B meets `columns`,
    /// and each later one starts a column further on. `triangle` may go on after the last.
    ///
    /// # Errors
    ///
    /// The same.
    #[inline]
    pub fn write_triangle_products(
        &mut self,
        columns: Range<usize>,
        entry_len: usize,
        triangle: &[u8],
        products: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        self.check(0, &columns)?;
        let (count, longest) = (products.rows(), columns.len());
        Error::check_range("the number of products", 0, longest, count)?;
        let len = (count * (2 * longest + 1 - count) / 2).saturating_mul(entry_len);
        Error::check_range("the bytes of the triangle", len, usize::MAX, triangle.len())?;
        self.write(columns, entry_len, triangle, None, products)
    }

    fn write(
        &mut self,
        columns: Range<usize>,
        entry_len: usize,
        lists: &[u8],
        step: Option<usize>,
        products: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        let (count, height) = (products.rows(), count_entries(entry_len, products.columns())?);
        self.check(height, &columns)?;
        if count == 0 || columns.is_empty() {
            return Error::check_dimension("the number of empty products", 0, count);
        }
        if columns.start < self.window.start || columns.end > self.window.end {
            self.move_window(columns.start);
            Error::check_range("the columns that have room", 0, self.window.end, columns.end)?;
        }
        self.multiply(Multiply {
            series: Series::Lists { count, step },
            blocks: &[],
            pitch: 0,
            height,
            columns,
            width: entry_len,
            right: lists,
            right_stride: entry_len,
            out: products.elements,
            out_stride: products.frame.stride,
        });
        Ok(())
    }

    #[inline]
    fn check(&self, height: usize, columns: &Range<usize>) -> Result<(), Error> {
        Error::check_range("the rows of the left factor", 0, self.height, height)?;
        Error::check_range(
            "the columns of the left factor",
            columns.start,
            self.columns,
            columns.end,
        )
    }

    /// Prepares as many columns as fit, and `column` among them.
    #[inline(never)]
    fn move_window(&mut self, column: usize) {
        let start = if self.is_whole() { 0 } else { column / OCTET * OCTET };
        self.window = start..self.columns.min(start + self.capacity);
        let job = Prepare {
            rows: &self.rows[start / 2..],
            row_len: self.columns.div_ceil(2),
            columns: self.window.len(),
            blocks: self.blocks,
            pitch: self.height.div_ceil(2),
        };
        self.backend.run_nibbles(self.field, job);
    }

    /// Runs `job`, once it has the blocks and its columns count from the first of those.
    #[inline]
    fn multiply(&self, job: Multiply<'_>) {
        let columns = job.columns.start - self.window.start..job.columns.end - self.window.start;
        let job = Multiply { blocks: self.blocks, pitch: self.height.div_ceil(2), columns, ..job };
        self.run(job);
    }

    #[inline(never)]
    fn run(&self, job: Multiply<'_>) {
        self.backend.run_nibbles(self.field, job);
    }
}

#[inline]
fn count_entries(entry_len: usize, row_len: usize) -> Result<usize, Error> {
    Error::check_range("the bytes in an entry", 1, MAX_DIMENSION, entry_len)?;
    let count = row_len / entry_len;
    Error::check_dimension("the bytes in a row of entries", count * entry_len, row_len)
        .map(|()| count)
}

impl fmt::Debug for LeftFactor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LeftFactor({} × {} for {})", self.height, self.columns, self.backend)
    }
}
