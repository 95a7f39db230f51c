//! A product with a public vector, for the portable back end, where a multiplication costs sixteen additions.
//!
//! The rows are sorted into 16 *buckets* by each nibble of their scalars. Adding up the buckets then gives one sum
//! for each bit, and only those are multiplied.

use core::ops::Range;

use mq_arch::{SmallField, with_public_scratch};

use super::{Line, PANEL, Panels};
use crate::Error;

impl Panels<'_> {
    /// Writes `vector` times this to `product`, which has a line for each panel.
    pub(super) fn multiply_by_buckets(
        &self,
        vector: &[u8],
        product: &mut [u8],
    ) -> Result<(), Error> {
        let (layout, packing) = (self.layout, self.layout.packing);
        let SmallField::Binary(field) = packing.0 else {
            return Err(Error::Unsupported("the field must be binary"));
        };
        let (nibbles, rows) = (field.degree().div_ceil(4), layout.rows);
        with_public_scratch([rows, 2 * 2 * rows, 8 * PANEL], |[scalars, orders, by_bit]| {
            packing.unpack(vector, scalars);
            let (low, high) = bytemuck::cast_slice_mut(orders).split_at_mut(rows);
            let sorted = [
                Buckets::new(scalars, 0, low),
                Buckets::new(&scalars[..rows * (nibbles - 1)], 4, high),
            ];
            for (panel, product) in layout.panels.iter().zip(product.chunks_exact_mut(PANEL)) {
                let lines = &self.lines[panel.lines(panel.rows.clone())];
                let sums = by_bit.as_chunks_mut().0.as_chunks_mut().0;
                for (buckets, sums) in sorted[..nibbles].iter().zip(sums) {
                    buckets.write_sums(lines, panel.rows.clone(), sums);
                }
                let pieces: &[[[u8; 16]; PANEL / 16]] = by_bit.as_chunks().0.as_chunks().0;
                for (i, piece) in product.as_chunks_mut().0.iter_mut().enumerate() {
                    *piece = field.combine_bits(core::array::from_fn(|bit| pieces[bit][i]));
                }
            }
            Ok(())
        })
    }
}

/// The numbers of the rows, sorted by one nibble of their scalars.
struct Buckets<'a> {
    order: &'a [u16],
    /// Where those with each value start, and where the last end.
    starts: [usize; 17],
}

impl<'a> Buckets<'a> {
    fn new(scalars: &[u8], shift: u32, order: &'a mut [u16]) -> Self {
        let (values, mut starts) =
            (scalars.iter().map(|scalar| usize::from(scalar >> shift & 15)), [0; 17]);
        values.clone().for_each(|value| starts[value + 1] += 1);
        (1..17).for_each(|value| starts[value] += starts[value - 1]);
        let mut next = starts;
        for (row, value) in values.enumerate() {
            order[next[value]] = row as u16;
            next[value] += 1;
        }
        Self { order, starts }
    }

    /// For each bit, writes the sum of those `lines`, which have these `rows`, whose scalars have it.
    ///
    /// In the order of a Gray code, each bit is set in runs of buckets. The sum of a run is the difference of
    /// the running totals at its ends.
    fn write_sums(&self, lines: &[Line], rows: Range<usize>, sums: &mut [Line; 4]) {
        let mut total = [0; PANEL];
        *sums = [total; 4];
        for step in 1..16usize {
            let value = step ^ step >> 1;
            let bucket = self.order[self.starts[value]..self.starts[value + 1]]
                .iter()
                .map(|&row| usize::from(row));
            for row in bucket.take_while(|&row| row < rows.end) {
                if let Some(line) = lines.get(row.wrapping_sub(rows.start)) {
                    add(line, &mut total);
                }
            }
            add(&total, &mut sums[(step + 1).trailing_zeros().min(3) as usize]);
        }
    }
}

#[inline(always)]
fn add(line: &Line, sum: &mut Line) {
    sum.iter_mut().zip(line).for_each(|(sum, byte)| *sum ^= byte);
}
