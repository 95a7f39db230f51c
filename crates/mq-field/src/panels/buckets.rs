//! A product with a public vector, for the portable back end, where a multiplication costs sixteen additions.
//!
//! Each nibble of a scalar has 16 *buckets*, and a row is added to the one for its value. The buckets are then
//! folded into one sum for each bit, and only those are multiplied.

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
        let nibbles = field.degree().div_ceil(4);
        with_public_scratch(
            [layout.rows, nibbles * 16 * PANEL, 8 * PANEL],
            |[scalars, buckets, by_bit]| {
                packing.unpack(vector, scalars);
                let buckets: &mut [[Line; 16]] = buckets.as_chunks_mut().0.as_chunks_mut().0;
                for (panel, product) in layout.panels.iter().zip(product.chunks_exact_mut(PANEL)) {
                    let rows = self.lines[panel.lines(panel.rows.clone())]
                        .iter()
                        .zip(&scalars[panel.rows.start..]);
                    match buckets {
                        [low, high] => rows.for_each(|(&line, &scalar)| {
                            add(line, &mut low[usize::from(scalar & 15)]);
                            add(line, &mut high[usize::from(scalar >> 4)]);
                        }),
                        _ => rows.for_each(|(&line, &scalar)| {
                            add(line, &mut buckets[0][usize::from(scalar & 15)])
                        }),
                    }
                    for (buckets, by_bit) in
                        buckets.iter_mut().zip(by_bit.as_chunks_mut().0.as_chunks_mut().0)
                    {
                        fold(buckets, by_bit);
                    }
                    let pieces: &[[[u8; 16]; PANEL / 16]] = by_bit.as_chunks().0.as_chunks().0;
                    for (i, piece) in product.as_chunks_mut().0.iter_mut().enumerate() {
                        *piece = field.combine_bits(core::array::from_fn(|bit| pieces[bit][i]));
                    }
                }
                Ok(())
            },
        )
    }
}

#[inline(always)]
fn add(line: Line, sum: &mut Line) {
    sum.iter_mut().zip(line).for_each(|(sum, byte)| *sum ^= byte);
}

/// For each bit, writes the sum of the buckets whose numbers have it. Empties all but bucket 0, which counts for nothing.
fn fold(buckets: &mut [Line; 16], by_bit: &mut [Line; 4]) {
    for bit in (0..4).rev() {
        let (without, with) = buckets[..2 << bit].split_at_mut(1 << bit);
        by_bit[bit] = [0; PANEL];
        for (with, without) in with.iter_mut().zip(without) {
            let line = core::mem::replace(with, [0; PANEL]);
            add(line, &mut by_bit[bit]);
            add(line, without);
        }
    }
}
