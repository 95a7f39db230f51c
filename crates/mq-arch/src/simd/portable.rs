//! Vectors of two machine words, for any processor.

use super::{Proof, Sealed, Simd};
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
