//! Arm's 128-bit vectors.

use core::arch::aarch64::*;

use super::{Proof, Sealed, Simd};
use crate::arithmetic::prime::IntegerLanes;
use crate::arithmetic::shuffle::ByteShuffle;

/// Proof of NEON, which this module is compiled only with.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Neon;

impl Proof for Neon {
    #[inline]
    fn detect() -> Option<Self> {
        Some(Self)
    }

    /// Never inlined, so that callers do not pay for its stack frame.
    #[inline(never)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl Sealed for Neon {}

impl Simd for Neon {
    type Vector = uint8x16_t;
    const REGISTERS: usize = 32;

    intrinsics! {
        fn splat(self, byte: u8) -> uint8x16_t { vdupq_n_u8(byte) }
        fn xor(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { veorq_u8(a, b) }
        fn and(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vandq_u8(a, b) }
        fn equal(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vceqq_u8(a, b) }
        fn shift_left(self, a: uint8x16_t, bits: u32) -> uint8x16_t { vshlq_u8(a, vdupq_n_s8(bits as i8)) }
        fn shift_right(self, a: uint8x16_t, bits: u32) -> uint8x16_t { vshlq_u8(a, vdupq_n_s8(-(bits as i8))) }
        fn halves(self, a: uint8x16_t) -> [uint8x16_t; 2] {
            let words = vreinterpretq_u64_u8(a);
            [vreinterpretq_u8_u64(vdupq_laneq_u64::<0>(words)), vreinterpretq_u8_u64(vdupq_laneq_u64::<1>(words))]
        }

        fn transpose_nibbles(self, pair: [uint8x16_t; 2]) -> [uint8x16_t; 2] {
            [vsliq_n_u8::<4>(pair[0], pair[1]), vsriq_n_u8::<4>(pair[1], pair[0])]
        }

        fn nonzero_lanes(self, a: uint8x16_t) -> u64 {
            // Each lane that counts becomes its bit, and each half is added up.
            let bits = vandq_u8(vtstq_u8(a, a), vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201)));
            vaddvq_u16(vreinterpretq_u16_u8(vzip1q_u8(bits, vextq_u8::<8>(bits, bits)))).into()
        }

        fn broadcast_lane<const N: usize>(self, vectors: &[uint8x16_t; N], index: uint8x16_t) -> uint8x16_t {
            // A lookup past its table leaves the lane as it was.
            let (pairs, last) = vectors.as_chunks();
            let (mut found, mut index) = (self.splat(0), index);
            for &[low, high] in pairs {
                (found, index) = (vqtbx2q_u8(found, uint8x16x2_t(low, high), index), vsubq_u8(index, self.splat(32)));
            }
            last.first().map_or(found, |&last| vqtbx1q_u8(found, last, index))
        }
    }
}

impl ByteShuffle for Neon {
    intrinsics! {
        fn load_table(self, table: &[u8]) -> uint8x16_t { self.load(table) }
        fn split_tables(self, tables: [uint8x16_t; 2]) -> [uint8x16_t; 2] { tables }
        fn shuffle(self, table: uint8x16_t, indices: uint8x16_t) -> uint8x16_t { vqtbl1q_u8(table, indices) }
        fn lookup(self, table: uint8x16_t, indices: uint8x16_t) -> uint8x16_t { vqtbl1q_u8(table, indices) }
        fn saturating_add(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vqaddq_u8(a, b) }
        fn keep_if(self, a: uint8x16_t, flags: uint8x16_t) -> uint8x16_t { vandq_u8(a, vtstq_u8(flags, flags)) }
    }
}

/// Applies an operation on 16-bit lanes to vectors of bytes.
macro_rules! on_pairs {
    ($operation:ident($($vector:expr),*)) => {
        vreinterpretq_u8_u16($operation($(vreinterpretq_u16_u8($vector)),*))
    };
}

/// A product here widens as it accumulates. So the halves of a sum are the first eight lanes and the last.
impl IntegerLanes for Neon {
    intrinsics! {
        fn splat_quad(self, quad: u32) -> uint8x16_t { vreinterpretq_u8_u32(vdupq_n_u32(quad)) }
        fn add_bytes(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vaddq_u8(a, b) }
        fn sub_bytes(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vsubq_u8(a, b) }
        fn subtract_if_possible(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vminq_u8(a, vsubq_u8(a, b)) }
        fn add_pairs(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { on_pairs!(vaddq_u16(a, b)) }
        fn low_products(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { on_pairs!(vmulq_u16(a, b)) }

        fn high_products(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
            let (a, b) = (vreinterpretq_u16_u8(a), vreinterpretq_u16_u8(b));
            let (first, last) = (vmull_u16(vget_low_u16(a), vget_low_u16(b)), vmull_high_u16(a, b));
            vreinterpretq_u8_u16(vuzp2q_u16(vreinterpretq_u16_u32(first), vreinterpretq_u16_u32(last)))
        }

        fn wide_products(self, a: uint8x16_t, factor: [uint8x16_t; 2]) -> [uint8x16_t; 2] {
            let (first, last) = (vmull_u8(vget_low_u8(a), vget_low_u8(factor[0])), vmull_high_u8(a, factor[1]));
            [vreinterpretq_u8_u16(first), vreinterpretq_u8_u16(last)]
        }

        fn factor_of_splat(self, splat: uint8x16_t) -> [uint8x16_t; 2] { [splat; 2] }
        fn factor_of_scalar(self, scalar: &[u32; 2]) -> [uint8x16_t; 2] { [self.splat(scalar[0] as u8); 2] }
        fn narrow(self, halves: [uint8x16_t; 2]) -> uint8x16_t { vuzp1q_u8(halves[0], halves[1]) }
    }
}
