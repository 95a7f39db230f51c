//! Moving entries into and out of the panels.

use core::ops::Range;

use mq_arch::{Arithmetic, Backend, Kernel, Simd};

use super::{Layout, Line, PANEL, Panels, PanelsMut, Support};
use crate::Error;
use crate::kernels::{add_mapped, add_vector, first_lanes};

impl PanelsMut<'_> {
    /// Adds `entries` to those of `row`, from `first_column` on.
    ///
    /// # Errors
    ///
    /// If the last entry is cut short, or one falls outside the matrix or its support.
    pub fn add_to_row(
        &mut self,
        row: usize,
        first_column: usize,
        entries: &[u8],
    ) -> Result<(), Error> {
        let Self { layout, lines } = self;
        let offset = layout.check_row(row, first_column, entries)?;
        layout.packing.run(Backend::active(), AddToRow { layout, lines, row, offset, entries });
        Ok(())
    }

    /// Adds `entries` to those of `column`, from `first_row` on.
    ///
    /// # Errors
    ///
    /// If the last entry is cut short, or one falls outside the matrix or its support.
    pub fn add_to_column(
        &mut self,
        column: usize,
        first_row: usize,
        entries: &[u8],
    ) -> Result<(), Error> {
        let Self { layout, lines } = self;
        let rows = layout.check_column(column, first_row, entries)?;
        layout.packing.run(Backend::active(), AddToColumn { layout, lines, column, rows, entries });
        Ok(())
    }
}

impl Panels<'_> {
    /// Copies the entries of `row`, from `first_column` on, to fill `entries`.
    ///
    /// # Errors
    ///
    /// If the last entry is cut short, or one falls outside the matrix or its support.
    pub fn read_row(
        &self,
        row: usize,
        first_column: usize,
        entries: &mut [u8],
    ) -> Result<(), Error> {
        let offset = self.layout.check_row(row, first_column, entries)?;
        for (panel, within, part) in cuts(offset, entries.len()) {
            let line = &self.lines[self.layout.panels[panel].line(row)];
            entries[part.clone()].copy_from_slice(&line[within..][..part.len()]);
        }
        Ok(())
    }
}

impl Layout {
    /// The byte of the row at which `entries` start.
    #[inline]
    fn check_row(&self, row: usize, first_column: usize, entries: &[u8]) -> Result<usize, Error> {
        Error::check_range("the row", 0, self.rows - 1, row)?;
        let allowed = match self.support {
            Support::Full => 0..self.columns,
            Support::Upper => self.columns.min(row)..self.columns,
            Support::Lower => 0..self.columns.min(row + 1),
        };
        Ok(self.check_span("the first column", allowed, first_column, entries)?.start
            * self.entry_len)
    }

    /// The rows that `entries` go to.
    #[inline]
    fn check_column(
        &self,
        column: usize,
        first_row: usize,
        entries: &[u8],
    ) -> Result<Range<usize>, Error> {
        Error::check_range("the column", 0, self.columns - 1, column)?;
        let allowed = match self.support {
            Support::Full => 0..self.rows,
            Support::Upper => 0..self.rows.min(column + 1),
            Support::Lower => self.rows.min(column)..self.rows,
        };
        self.check_span("the first row", allowed, first_row, entries)
    }

    /// The positions of `entries` in a row or a column, which must lie inside `allowed`.
    #[inline]
    fn check_span(
        &self,
        what: &'static str,
        allowed: Range<usize>,
        first: usize,
        entries: &[u8],
    ) -> Result<Range<usize>, Error> {
        let count = Error::count_items("the entries", self.entry_len, entries)?;
        Error::check_range(what, allowed.start, allowed.end, first)?;
        Error::check_range("the number of entries", 0, allowed.end - first, count)?;
        Ok(first..first + count)
    }
}

/// Cuts `len` bytes of a row, from `offset` on, at the edges of the panels. Gives each panel's
/// number, where in it the part starts, and which of the `len` bytes it is.
#[inline(always)]
fn cuts(offset: usize, len: usize) -> impl Iterator<Item = (usize, usize, Range<usize>)> {
    let mut done = 0;
    core::iter::from_fn(
        #[inline(always)]
        move || {
            let (panel, within) = ((offset + done) / PANEL, (offset + done) % PANEL);
            let part = done..len.min(done + PANEL - within);
            done = part.end;
            (!part.is_empty()).then_some((panel, within, part))
        },
    )
}

struct AddToRow<'a> {
    layout: &'a Layout,
    lines: &'a mut [Line],
    row: usize,
    offset: usize,
    entries: &'a [u8],
}

impl Kernel for AddToRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let Self { layout, lines, row, offset, entries } = self;
        for (panel, within, part) in cuts(offset, entries.len()) {
            let line = &mut lines[layout.panels[panel].line(row)];
            a.simd().prefetch(line, PANEL);
            a.simd().prefetch(line, PANEL + 64);
            match <&Line>::try_from(&entries[part.clone()]) {
                // The same call, but this one is unrolled.
                Ok(whole) => add_mapped(a, [whole], line, 0, |&[vector]| vector),
                Err(_) => add_mapped(a, [&entries[part]], line, within, |&[vector]| vector),
            }
        }
    }
}

struct AddToColumn<'a> {
    layout: &'a Layout,
    lines: &'a mut [Line],
    column: usize,
    rows: Range<usize>,
    entries: &'a [u8],
}

impl Kernel for AddToColumn<'_> {
    type Output = ();

    /// The column crosses a few aligned vectors of each row. For one of those, every entry needs the
    /// same shift and the same mask, so it is a misaligned load and an AND.
    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let Self { layout, lines, column, rows, entries } = self;
        let (simd, lanes, entry_len) = (a.simd(), A::Simd::LANES, layout.entry_len);
        let room = (entries.len() + 1).saturating_sub(lanes);
        let mut done = 0;
        while done < entry_len && !rows.is_empty() {
            let offset = column * entry_len + done;
            let first_lane = offset % lanes;
            let len = (entry_len - done).min(lanes - first_lane);
            let mask = simd.xor(first_lanes(simd, first_lane), first_lanes(simd, first_lane + len));
            let within = offset % PANEL / lanes * lanes;
            let column = &mut lines[layout.panels[offset / PANEL].lines(rows.clone())];
            for (row, (line, entry)) in
                column.iter_mut().zip(entries.chunks_exact(entry_len)).enumerate()
            {
                // Only at the two ends of `entries` is there no room for a whole vector.
                let window = (row * entry_len + done).wrapping_sub(first_lane);
                let part = if A::Simd::MASKED_LOADS || window >= room {
                    simd.load_partial(&entry[done..][..len], first_lane)
                } else {
                    simd.and(simd.load(&entries[window..]), mask)
                };
                add_vector(a, part, &mut line[within..]);
            }
            done += len;
        }
    }
}
