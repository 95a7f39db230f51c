//! Row vectors times a matrix.

use core::fmt;

use mq_arch::{scratch_len, with_scratch_in};

use super::tiles::{GROUP, Multiply};
use super::{Layout, PANEL, Panels};
use crate::multipliers::Preparer;
use crate::{Error, LeftFactor, Multipliers, View, ViewMut};

/// One result of [`Panels::premultiply`].
pub struct Product<'a> {
    /// Which of the vectors was multiplied.
    pub index: usize,
    /// That vector, for further products.
    pub multipliers: Multipliers<'a>,
    /// The vector times the matrix: one entry for each column.
    pub entries: &'a [u8],
}

impl fmt::Debug for Product<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Product").field("index", &self.index).finish_non_exhaustive()
    }
}

impl Layout {
    /// The spare bytes with which [`Panels::premultiply_in`] needs no others for `count` vectors.
    #[inline]
    pub fn spare_len(&self, count: usize) -> usize {
        scratch_len(self.buffer_lens(Preparer::new(self.packing, self.rows), count))
    }

    /// For the scalars, the blocks and the products.
    #[inline]
    pub(super) fn buffer_lens(&self, preparer: Preparer, count: usize) -> [usize; 3] {
        let at_once = count.min(GROUP);
        let blocks = if at_once == GROUP && self.packing.bits() == 4 { GROUP / 2 } else { 0 };
        let scalars_len = preparer.buffer_len();
        [at_once * scalars_len, blocks * scalars_len, at_once * self.panels.len() * PANEL]
    }
}

impl Panels<'_> {
    /// Adds A times this matrix to `sum`, where A is as many rows of `left` as `sum` has.
    ///
    /// # Errors
    ///
    /// If `left` has too few rows or columns, or a row of `sum` has not an entry for each column.
    pub fn add_product(
        &self,
        left: &mut LeftFactor<'_>,
        mut sum: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        let (layout, height, row_len) = (self.layout, sum.rows(), sum.columns());
        Error::check_dimension("the bytes in a row", layout.columns * layout.entry_len, row_len)?;
        let backwards = layout.sweep.next_is_backwards(layout.storage_len());
        (0..layout.panels.len()).try_for_each(|visit| {
            let number = if backwards { layout.panels.len() - 1 - visit } else { visit };
            let (panel, start) = (&layout.panels[number], number * PANEL);
            let rows = panel.rows.start..panel.rows.end.min(layout.rows);
            let (lines, width) =
                (&self.lines[panel.line(rows.start)..], PANEL.min(row_len - start));
            let right = View::new(lines.len(), PANEL, lines.as_flattened())?;
            let sum = sum.reborrow().part(0..height, start..start + width);
            left.add_product(rows.start, right.part(0..rows.len(), 0..width), sum)
        })
    }

    /// Multiplies each of `vectors` by the matrix, lends the result to `receive`, and wipes it.
    ///
    /// The vectors lie end to end, and each has one element for each row. Spare bits in the entries
    /// are multiplied like the others.
    ///
    /// # Errors
    ///
    /// Those of `receive`, and [`Error::Length`] if the last vector is cut short.
    pub fn premultiply(
        &self,
        vectors: &[u8],
        receive: &mut dyn FnMut(Product<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.premultiply_in(&mut [], vectors, receive)
    }

    /// Does as [`premultiply`](Self::premultiply), and uses `spare` as [`with_scratch_in`] does.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn premultiply_in(
        &self,
        spare: &mut [u8],
        vectors: &[u8],
        receive: &mut dyn FnMut(Product<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let layout = self.layout;
        let vector_len = layout.packing.byte_len(layout.rows);
        let count = Error::count_items("the vectors", vector_len, vectors)?;
        let preparer = Preparer::new(layout.packing, layout.rows);
        let (scalars_len, product_len) = (preparer.buffer_len(), layout.panels.len() * PANEL);
        with_scratch_in(
            spare,
            layout.buffer_lens(preparer, count),
            |[scalars, blocks, products]| {
                for (group, vectors) in vectors.chunks(GROUP * vector_len).enumerate() {
                    let count = GROUP.min(count - group * GROUP);
                    let job = Multiply {
                        matrix: *self,
                        vectors,
                        count,
                        scalars,
                        blocks,
                        products,
                        form: &mut [],
                    };
                    job.on(preparer.backend);
                    for i in 0..count {
                        receive(Product {
                            index: group * GROUP + i,
                            multipliers: preparer
                                .prepared(&scalars[i * scalars_len..][..scalars_len]),
                            entries: &products[i * product_len..]
                                [..layout.columns * layout.entry_len],
                        })?;
                    }
                }
                Ok(())
            },
        )
    }
}
