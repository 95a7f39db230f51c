//! Rectangles of elements in memory that someone else owns.

use core::fmt;
use core::ops::Range;

use crate::{Error, Field, ProductTerms};

/// Where the rows of a view lie in its slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// From the start of one row to that of the next.
    pub(crate) stride: usize,
}

impl Frame {
    #[inline]
    fn new(rows: usize, columns: usize, len: usize) -> Result<Self, Error> {
        Error::check_dimension("the number of elements", rows.saturating_mul(columns), len)?;
        Ok(Self { rows, columns, stride: columns })
    }

    #[inline(always)]
    fn row(self, i: usize) -> Range<usize> {
        assert!(i < self.rows, "row {i} is outside the matrix");
        if self.columns == 0 { 0..0 } else { i * self.stride..i * self.stride + self.columns }
    }

    /// The frame of a part, and where in a slice of `len` it starts.
    #[inline]
    fn part(self, rows: Range<usize>, columns: Range<usize>, len: usize) -> (Self, usize) {
        assert!(
            rows.end <= self.rows && columns.end <= self.columns,
            "the part is outside the matrix"
        );
        let start = len.min(rows.start * self.stride + columns.start);
        (Self { rows: rows.len(), columns: columns.len(), ..self }, start)
    }
}

/// A matrix, or a rectangle of one, to read. Like a slice, it panics on an index outside it.
#[derive(Clone, Copy)]
pub struct View<'a, F> {
    pub(crate) frame: Frame,
    pub(crate) elements: &'a [F],
}

/// A matrix, or a rectangle of one, to change. Like a slice, it panics on an index outside it.
pub struct ViewMut<'a, F> {
    pub(crate) frame: Frame,
    pub(crate) elements: &'a mut [F],
}

impl<'a, F: Copy> View<'a, F> {
    /// The matrix whose rows lie end to end in `elements`.
    ///
    /// # Errors
    ///
    /// Unless there are `rows` times `columns` of them.
    #[inline]
    pub fn new(rows: usize, columns: usize, elements: &'a [F]) -> Result<Self, Error> {
        Ok(Self { frame: Frame::new(rows, columns, elements.len())?, elements })
    }

    /// The same, where `elements` may go on. A kernel is faster if its last load can run over.
    ///
    /// # Errors
    ///
    /// If there are too few.
    #[inline]
    pub fn at_start(rows: usize, columns: usize, elements: &'a [F]) -> Result<Self, Error> {
        let len = rows.saturating_mul(columns).min(elements.len());
        Ok(Self { frame: Frame::new(rows, columns, len)?, elements })
    }

    /// A matrix of one row.
    #[inline]
    pub fn of_row(elements: &'a [F]) -> Self {
        Self { frame: Frame { rows: 1, columns: elements.len(), stride: elements.len() }, elements }
    }

    /// A matrix of one column.
    #[inline]
    pub fn of_column(elements: &'a [F]) -> Self {
        Self { frame: Frame { rows: elements.len(), columns: 1, stride: 1 }, elements }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.frame.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.frame.columns
    }

    /// Row `i`.
    #[inline(always)]
    pub fn row(self, i: usize) -> &'a [F] {
        &self.elements[self.frame.row(i)]
    }

    /// The rectangle where these rows and columns meet.
    #[inline]
    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let (frame, start) = self.frame.part(rows, columns, self.elements.len());
        Self { frame, elements: &self.elements[start..] }
    }
}

impl<'a, F: Copy> ViewMut<'a, F> {
    /// The matrix whose rows lie end to end in `elements`.
    ///
    /// # Errors
    ///
    /// Unless there are `rows` times `columns` of them.
    #[inline]
    pub fn new(rows: usize, columns: usize, elements: &'a mut [F]) -> Result<Self, Error> {
        Ok(Self { frame: Frame::new(rows, columns, elements.len())?, elements })
    }

    /// A matrix of one row.
    #[inline]
    pub fn of_row(elements: &'a mut [F]) -> Self {
        Self { frame: View::of_row(elements).frame, elements }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.frame.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.frame.columns
    }

    /// Row `i`.
    #[inline(always)]
    pub fn row_mut(&mut self, i: usize) -> &mut [F] {
        &mut self.elements[self.frame.row(i)]
    }

    /// The rectangle where these rows and columns meet.
    #[inline]
    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let (frame, start) = self.frame.part(rows, columns, self.elements.len());
        Self { frame, elements: &mut self.elements[start..] }
    }

    /// The same rectangle, borrowed for a shorter time.
    #[inline]
    pub fn reborrow(&mut self) -> ViewMut<'_, F> {
        ViewMut { frame: self.frame, elements: self.elements }
    }

    /// The same rectangle, to read.
    #[inline]
    pub fn as_view(&self) -> View<'_, F> {
        View { frame: self.frame, elements: self.elements }
    }

    /// Overwrites this with `source`.
    ///
    /// # Errors
    ///
    /// If their sizes differ.
    pub fn copy_from(&mut self, source: View<'_, F>) -> Result<(), Error> {
        Error::check_dimension("the number of rows", self.rows(), source.rows())?;
        Error::check_dimension("the number of columns", self.columns(), source.columns())?;
        (0..self.rows()).for_each(|i| self.row_mut(i).copy_from_slice(source.row(i)));
        Ok(())
    }

    /// Overwrites this with the transpose of `source`.
    ///
    /// # Errors
    ///
    /// If their sizes do not fit together.
    pub fn copy_transposed(&mut self, source: View<'_, F>) -> Result<(), Error> {
        Error::check_dimension("the number of rows", self.rows(), source.columns())?;
        Error::check_dimension("the number of columns", self.columns(), source.rows())?;
        // Eight rows at a time, so that each row of this is visited an eighth as often.
        let whole = source.rows() - source.rows() % 8;
        for first in (0..whole).step_by(8) {
            let rows: [_; 8] = core::array::from_fn(|i| &source.row(first + i)[..self.rows()]);
            for j in 0..self.rows() {
                self.row_mut(j)[first..first + 8]
                    .iter_mut()
                    .zip(&rows)
                    .for_each(|(to, row)| *to = row[j]);
            }
        }
        for i in whole..source.rows() {
            source.row(i).iter().enumerate().for_each(|(j, &element)| self.row_mut(j)[i] = element);
        }
        Ok(())
    }
}

impl<F: Field> ViewMut<'_, F> {
    /// Adds the product of `left` and `right`, with the fastest kernel that the field has.
    ///
    /// # Errors
    ///
    /// If the sizes do not fit together.
    #[inline]
    pub fn add_product(&mut self, left: View<'_, F>, right: View<'_, F>) -> Result<(), Error> {
        Error::check_dimension("the rows of the right factor", left.columns(), right.rows())?;
        Error::check_dimension("the rows of the sum", left.rows(), self.rows())?;
        Error::check_dimension("the columns of the sum", right.columns(), self.columns())?;
        if self.rows() > 0 && self.columns() > 0 && left.columns() > 0 {
            F::add_product(ProductTerms { sum: self.reborrow(), left, right });
        }
        Ok(())
    }
}

impl<F: Copy + fmt::Debug> fmt::Debug for View<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..self.rows()).map(|i| self.row(i))).finish()
    }
}

impl<F: Copy + fmt::Debug> fmt::Debug for ViewMut<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_view().fmt(f)
    }
}
