//! 128-bit vectors with a byte shuffle.

use core::arch::x86_64::*;

use super::{Sealed, Simd};
use crate::arithmetic::shuffle::ByteShuffle;

token! {
    /// Proof of SSSE3.
    Ssse3: "sse3", "ssse3"
}

impl Sealed for Ssse3 {}

impl Simd for Ssse3 {
    type Vector = __m128i;
    const REGISTERS: usize = 16;

    intrinsics! {
        fn splat(self, byte: u8) -> __m128i { _mm_set1_epi8(byte as i8) }
        fn xor(self, a: __m128i, b: __m128i) -> __m128i { _mm_xor_si128(a, b) }
        fn and(self, a: __m128i, b: __m128i) -> __m128i { _mm_and_si128(a, b) }
        fn equal(self, a: __m128i, b: __m128i) -> __m128i { _mm_cmpeq_epi8(a, b) }

        fn shift_left(self, a: __m128i, bits: u32) -> __m128i {
            _mm_sll_epi16(a, _mm_cvtsi32_si128(bits as i32))
        }

        fn shift_right(self, a: __m128i, bits: u32) -> __m128i {
            _mm_srl_epi16(a, _mm_cvtsi32_si128(bits as i32))
        }

        fn nonzero_lanes(self, a: __m128i) -> u64 {
            u64::from(!_mm_movemask_epi8(self.equal(a, self.splat(0))) as u16)
        }

        fn halves(self, a: __m128i) -> [__m128i; 2] {
            [_mm_unpacklo_epi64(a, a), _mm_unpackhi_epi64(a, a)]
        }

        fn broadcast_lane<const N: usize>(self, vectors: &[__m128i; N], index: __m128i) -> __m128i {
            let mut found = self.splat(0);
            for (i, &vector) in vectors.iter().enumerate() {
                let within = self.xor(index, self.splat(16 * i as u8));
                found = self.xor(found, self.lookup(vector, within));
            }
            found
        }
    }
}

impl ByteShuffle for Ssse3 {
    intrinsics! {
        fn shuffle(self, table: __m128i, indices: __m128i) -> __m128i {
            _mm_shuffle_epi8(table, indices)
        }

        fn saturating_add(self, a: __m128i, b: __m128i) -> __m128i { _mm_adds_epu8(a, b) }

        fn keep_if(self, a: __m128i, flags: __m128i) -> __m128i { _mm_sign_epi8(a, flags) }

    }

    #[inline(always)]
    fn load_table(self, table: &[u8]) -> __m128i {
        self.load(table)
    }

    #[inline(always)]
    fn split_tables(self, tables: [__m128i; 2]) -> [__m128i; 2] {
        tables
    }
}

integer_lanes! {
    Ssse3, __m128i:
    _mm_set1_epi32, _mm_add_epi8, _mm_sub_epi8, _mm_min_epu8,
    _mm_maddubs_epi16, _mm_add_epi16, _mm_mullo_epi16,
    "ssse3", xmm_reg, "pmulhuw {0}, {1}"
}
