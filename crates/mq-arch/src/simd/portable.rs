//! Vectors of two machine words, for any processor.

use super::{Proof, Sealed, Simd};
use crate::arithmetic::prime::IntegerLanes;
use crate::opaque;

/// The token of the portable back end, which needs no proof.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Portable;

const LOW_BITS: u64 = u64::from_ne_bytes([0x01; 8]);
const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; 8]);

/// 0x80 in each byte of `word` that is not zero.
#[inline(always)]
fn nonzero_bytes(word: u64) -> u64 {
    opaque((((word & !HIGH_BITS) + !HIGH_BITS) | word) & HIGH_BITS)
}

impl Proof for Portable {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    /// Never inlined, so that callers on other back ends do not pay for its stack frame.
    #[inline(never)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl Sealed for Portable {}

impl Simd for Portable {
    /// The words are in native byte order, which only `nonzero_lanes` has to mind.
    type Vector = [u64; 2];
    const REGISTERS: usize = 2;

    #[inline(always)]
    fn splat(self, byte: u8) -> [u64; 2] {
        [u64::from_ne_bytes([byte; 8]); 2]
    }

    #[inline(always)]
    fn xor(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0] ^ b[0], a[1] ^ b[1]]
    }

    #[inline(always)]
    fn and(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0] & b[0], a[1] & b[1]]
    }

    #[inline(always)]
    fn shift_left(self, a: [u64; 2], bits: u32) -> [u64; 2] {
        [a[0] << bits, a[1] << bits]
    }

    #[inline(always)]
    fn shift_right(self, a: [u64; 2], bits: u32) -> [u64; 2] {
        [a[0] >> bits, a[1] >> bits]
    }

    #[inline]
    fn equal(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        let widen = |high: u64| high | high.wrapping_sub(high >> 7);
        [!widen(nonzero_bytes(a[0] ^ b[0])), !widen(nonzero_bytes(a[1] ^ b[1]))]
    }

    #[inline]
    fn nonzero_lanes(self, a: [u64; 2]) -> u64 {
        let gather = |word: u64| {
            let mut bits = nonzero_bytes(word.to_le()) >> 7 & LOW_BITS;
            for shift in [7, 14, 28] {
                bits |= bits >> shift;
            }
            bits & 0xff
        };
        gather(a[0]) | gather(a[1]) << 8
    }

    #[inline(always)]
    fn halves(self, a: [u64; 2]) -> [[u64; 2]; 2] {
        [[a[0]; 2], [a[1]; 2]]
    }

    #[inline(always)]
    fn broadcast_lane<const N: usize>(self, vectors: &[[u64; 2]; N], index: [u64; 2]) -> [u64; 2] {
        let mut word = 0;
        for (i, &vector) in vectors.iter().enumerate() {
            let chosen = self.and(vector, self.equal(index, self.lane_numbers(i * Self::LANES)));
            word |= chosen[0] | chosen[1];
        }
        word |= word.rotate_left(8);
        word |= word.rotate_left(16);
        word |= word.rotate_left(32);
        [word; 2]
    }
}

/// Applies `operation` to each pair of lanes, as a little-endian integer.
#[inline(always)]
fn zip_pairs(a: [u64; 2], b: [u64; 2], operation: impl Fn(u16, u16) -> u16) -> [u64; 2] {
    let (mut a, b): ([u16; 8], [u16; 8]) = (bytemuck::cast(a), bytemuck::cast(b));
    for (a, b) in a.iter_mut().zip(b) {
        *a = operation(u16::from_le(*a), u16::from_le(b)).to_le();
    }
    bytemuck::cast(a)
}

#[inline(always)]
fn zip_bytes(a: [u64; 2], b: [u64; 2], operation: impl Fn(u8, u8) -> u8) -> [u64; 2] {
    let (a, b): ([u8; 16], [u8; 16]) = (bytemuck::cast(a), bytemuck::cast(b));
    bytemuck::cast(core::array::from_fn::<u8, 16, _>(|i| operation(a[i], b[i])))
}

impl IntegerLanes for Portable {
    #[inline]
    fn splat_quad(self, quad: u32) -> [u64; 2] {
        bytemuck::cast([quad.to_le(); 4])
    }

    #[inline]
    fn add_bytes(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        zip_bytes(a, b, u8::wrapping_add)
    }

    #[inline]
    fn sub_bytes(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        zip_bytes(a, b, u8::wrapping_sub)
    }

    #[inline]
    fn subtract_if_possible(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        let difference = self.sub_bytes(a, b);
        let negative = difference.map(|word| (opaque(word & HIGH_BITS) >> 7).wrapping_mul(0xff));
        self.add_bytes(difference, self.and(b, negative))
    }

    #[inline]
    fn wide_products(self, a: [u64; 2], [even, odd]: [[u64; 2]; 2]) -> [[u64; 2]; 2] {
        [
            zip_pairs(a, even, |a, b| (a & 0xff) * (b & 0xff)),
            zip_pairs(a, odd, |a, b| (a >> 8) * (b >> 8)),
        ]
    }

    #[inline]
    fn add_pairs(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        zip_pairs(a, b, u16::wrapping_add)
    }

    #[inline]
    fn low_products(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        zip_pairs(a, b, u16::wrapping_mul)
    }

    #[inline]
    fn high_products(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        zip_pairs(a, b, |a, b| ((u32::from(a) * u32::from(b)) >> 16) as u16)
    }
}
