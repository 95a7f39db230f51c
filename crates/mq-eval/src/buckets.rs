//! Evaluation at a public point with additions alone, in a few kilobytes.
//!
//! Each entry is added to the *bucket* for the value of its monomial, and only the buckets are multiplied.
//! Over GF(256) each nibble of that value has 16 buckets, so that 32 do for all.

use mq_arch::{Backend, Secrecy, with_public_scratch};
use mq_field::{Error, add_short_combination};

use crate::shape::Cursor;
use crate::{Coefficients, Shape, evaluate_streamed};

const CHUNK: usize = 1024;

/// Does as [`evaluate_streamed`] for a system and a point that are public. On the portable back end, over GF(16)
/// and GF(256), that is faster and needs little more memory than 32 entries and a kilobyte.
///
/// # Errors
///
/// The same.
pub fn evaluate_streamed_vartime(
    shape: Shape,
    coefficients: Coefficients<'_>,
    point: &[u8],
    value: &mut [u8],
) -> Result<(), Error> {
    if Backend::active() == Backend::PORTABLE && matches!(shape.packing.order(), 16 | 256) {
        by_buckets(shape, coefficients, point, value)
    } else {
        evaluate_streamed(shape, coefficients, point, value)
    }
}

fn by_buckets(
    shape: Shape,
    coefficients: Coefficients<'_>,
    point: &[u8],
    value: &mut [u8],
) -> Result<(), Error> {
    let (packing, len) = (shape.packing, shape.entry_len());
    packing.check("the point", shape.variables, point)?;
    packing.check("the value", shape.equations, value)?;
    let (is_wide, count) = (packing.bits() == 8, 4 * packing.bits());
    // The value for which each bucket stands.
    let labels: [u8; 32] = core::array::from_fn(|i| if i < 16 { i as u8 } else { (i as u8) << 4 });

    with_public_scratch([shape.variables, count * len], |[x, buckets]| {
        packing.unpack(point, x);
        let mut cursor = Cursor::new(shape);
        coefficients.for_each_chunk_of(
            CHUNK,
            Secrecy::Public,
            shape.byte_len(),
            len,
            &mut |mut entries| {
                while let Some((run, entries)) = cursor.take(&mut entries) {
                    let mut products = labels;
                    packing.scale_vartime(x[run.row], &mut products[..count]);
                    for (&factor, entry) in x[run.column..].iter().zip(entries.chunks_exact(len)) {
                        let (low, high) = (usize::from(factor & 15), usize::from(factor >> 4));
                        let monomial = usize::from(products[low] ^ products[16 + high]);
                        add(entry, &mut buckets[(monomial & 15) * len..]);
                        if is_wide {
                            add(entry, &mut buckets[(16 + (monomial >> 4)) * len..]);
                        }
                    }
                }
                Ok(())
            },
        )?;
        value.fill(0);
        add_short_combination(packing, &labels[..count], buckets, value)?;
        packing.clear_spare_bits(shape.equations, value);
        Ok(())
    })
}

/// Adds `entry` to the start of `sum`, 16 bytes at a time.
#[inline(always)]
fn add(entry: &[u8], sum: &mut [u8]) {
    let (sum, (words, rest)) = (&mut sum[..entry.len()], entry.as_chunks::<16>());
    let (sum_words, sum_rest) = sum.as_chunks_mut::<16>();
    for (sum, word) in sum_words.iter_mut().zip(words) {
        *sum = core::array::from_fn(|i| sum[i] ^ word[i]);
    }
    sum_rest.iter_mut().zip(rest).for_each(|(sum, byte)| *sum ^= byte);
}
