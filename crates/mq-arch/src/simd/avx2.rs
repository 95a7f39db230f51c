//! 256-bit vectors, with a byte shuffle or with GFNI.

use core::arch::x86_64::*;

use super::{Sealed, Simd};
use crate::arithmetic::gfni::{GfniInstructions, IDENTITY};
use crate::arithmetic::shuffle::ByteShuffle;

token! {
    /// Proof of AVX2.
    Avx2: "avx2", "popcnt"
}

token! {
    /// Proof of AVX2 and GFNI.
    Avx2Gfni: "avx2", "popcnt", "gfni"
}

impl Sealed for Avx2 {}

impl Simd for Avx2 {
    type Vector = __m256i;
    const REGISTERS: usize = 16;

    intrinsics! {
        fn splat(self, byte: u8) -> __m256i { _mm256_set1_epi8(byte as i8) }
        fn xor(self, a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn and(self, a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn equal(self, a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi8(a, b) }

        fn shift_left(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_sll_epi16(a, _mm_cvtsi32_si128(bits as i32))
        }

        fn shift_right(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_srl_epi16(a, _mm_cvtsi32_si128(bits as i32))
        }

        fn nonzero_lanes(self, a: __m256i) -> u64 {
            u64::from(!_mm256_movemask_epi8(self.equal(a, self.splat(0))) as u32)
        }

        fn halves(self, a: __m256i) -> [__m256i; 2] {
            [_mm256_permute4x64_epi64::<0x44>(a), _mm256_permute4x64_epi64::<0xee>(a)]
        }
    }

    #[inline(always)]
    fn broadcast_lane<const N: usize>(self, vectors: &[__m256i; N], index: __m256i) -> __m256i {
        // A shuffle stays within each 16-byte half, so the lane turns up in one half only.
        let mut found = self.splat(0);
        for (i, &vector) in vectors.iter().enumerate() {
            let half_starts = self.and(self.lane_numbers(32 * i), self.splat(0xf0));
            found = self.xor(found, self.lookup(vector, self.xor(index, half_starts)));
        }
        // SAFETY: `self` proves AVX2.
        self.xor(found, unsafe { _mm256_permute2x128_si256::<0x01>(found, found) })
    }
}

impl ByteShuffle for Avx2 {
    intrinsics! {
        fn shuffle(self, table: __m256i, indices: __m256i) -> __m256i {
            _mm256_shuffle_epi8(table, indices)
        }

        fn saturating_add(self, a: __m256i, b: __m256i) -> __m256i { _mm256_adds_epu8(a, b) }

        fn keep_if(self, a: __m256i, flags: __m256i) -> __m256i { _mm256_sign_epi8(a, flags) }

        fn split_tables(self, tables: [__m256i; 2]) -> [__m256i; 2] { self.halves(tables[0]) }
    }

    #[inline(always)]
    fn load_table(self, table: &[u8]) -> __m256i {
        assert!(table.len() >= 16);
        // SAFETY: `self` proves AVX2, and the 16 bytes are in bounds.
        unsafe { _mm256_broadcastsi128_si256(table.as_ptr().cast::<__m128i>().read_unaligned()) }
    }
}

impl GfniInstructions for Avx2Gfni {
    type Simd = Avx2;

    #[inline(always)]
    fn simd(self) -> Avx2 {
        Avx2(())
    }

    intrinsics! {
        fn splat_word(self, word: u64) -> __m256i { _mm256_set1_epi64x(word as i64) }
        fn splat_words(self, words: &[u64; 4]) -> __m256i { bytemuck::cast(*words) }
        fn permute_quads(self, a: __m256i, indices: __m256i) -> __m256i { _mm256_permutevar8x32_epi32(a, indices) }
        fn aes_mul(self, a: __m256i, b: __m256i) -> __m256i { _mm256_gf2p8mul_epi8(a, b) }

        fn shuffle(self, a: __m256i, indices: __m256i) -> __m256i { _mm256_shuffle_epi8(a, indices) }

        fn transform_each(self, a: __m256i, matrices: __m256i) -> __m256i {
            _mm256_gf2p8affine_epi64_epi8::<0>(a, matrices)
        }

        fn aes_invert(self, a: __m256i) -> __m256i {
            _mm256_gf2p8affineinv_epi64_epi8::<0>(a, self.splat_word(IDENTITY))
        }
    }
}

integer_lanes! {
    Avx2, __m256i:
    _mm256_set1_epi32, _mm256_add_epi8, _mm256_sub_epi8, _mm256_min_epu8,
    _mm256_maddubs_epi16, _mm256_add_epi16, _mm256_mullo_epi16,
    "avx2", ymm_reg, "vpmulhuw {0}, {0}, {1}"
}
