//! 512-bit vectors with GFNI.

use core::arch::x86_64::*;

use super::{Sealed, Simd};
use crate::arithmetic::gfni::{GfniInstructions, IDENTITY};

token! {
    /// Proof of AVX-512 with byte permutations, and of GFNI.
    Avx512Gfni: "avx512f", "avx512bw", "avx512vl", "avx512vbmi", "gfni", "bmi2", "popcnt"
}

/// A mask of the first `len` lanes, or of all 64.
#[inline(always)]
fn first_lanes(len: usize) -> u64 {
    if len >= 64 { u64::MAX } else { (1 << len) - 1 }
}

/// Left to itself, the compiler overwrites `a` and then moves it to the register of `sum`.
#[inline]
#[target_feature(enable = "avx512f")]
fn xor_in_place(mut sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
    // SAFETY: the feature is enabled, and the instruction touches only these registers.
    unsafe {
        core::arch::asm!(
            "vpternlogd {}, {}, {}, 0x96",
            inout(zmm_reg) sum, in(zmm_reg) a, in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sum
}

impl Sealed for Avx512Gfni {}

impl Simd for Avx512Gfni {
    type Vector = __m512i;
    const REGISTERS: usize = 32;
    const MASKED_LOADS: bool = true;

    intrinsics! {
        fn splat(self, byte: u8) -> __m512i { _mm512_set1_epi8(byte as i8) }
        fn xor(self, a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn xor_two(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i { xor_in_place(sum, a, b) }
        fn and(self, a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn nonzero_lanes(self, a: __m512i) -> u64 { _mm512_test_epi8_mask(a, a) }

        fn halves(self, a: __m512i) -> [__m512i; 2] {
            [_mm512_shuffle_i64x2::<0x44>(a, a), _mm512_shuffle_i64x2::<0xee>(a, a)]
        }

        fn equal(self, a: __m512i, b: __m512i) -> __m512i {
            _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b))
        }

        fn shift_left(self, a: __m512i, bits: u32) -> __m512i {
            _mm512_sll_epi16(a, _mm_cvtsi32_si128(bits as i32))
        }

        fn shift_right(self, a: __m512i, bits: u32) -> __m512i {
            _mm512_srl_epi16(a, _mm_cvtsi32_si128(bits as i32))
        }

        fn broadcast_lane<const N: usize>(self, vectors: &[__m512i; N], index: __m512i) -> __m512i {
            match vectors[..] {
                [only] => _mm512_permutexvar_epi8(index, only),
                [low, high] => _mm512_permutex2var_epi8(low, index, high),
                [low, high, last] => _mm512_mask_permutexvar_epi8(
                    _mm512_permutex2var_epi8(low, index, high),
                    _mm512_movepi8_mask(index),
                    index,
                    last,
                ),
                _ => panic!("more than 192 lanes"),
            }
        }
    }

    #[inline(always)]
    fn load_partial(self, bytes: &[u8], first: usize) -> __m512i {
        assert!(first < 64);
        let lane_zero = bytes.as_ptr().wrapping_sub(first);
        // SAFETY: `self` proves AVX-512BW. The mask selects only lanes that lie inside `bytes`, and
        // the instruction neither reads nor faults on the others.
        unsafe { _mm512_maskz_loadu_epi8(first_lanes(bytes.len()) << first, lane_zero.cast()) }
    }

    #[inline(always)]
    fn store_partial(self, vector: __m512i, bytes: &mut [u8]) {
        // SAFETY: as in `load_partial`.
        unsafe {
            _mm512_mask_storeu_epi8(bytes.as_mut_ptr().cast(), first_lanes(bytes.len()), vector)
        }
    }
}

impl GfniInstructions for Avx512Gfni {
    type Simd = Self;

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    intrinsics! {
        fn splat_word(self, word: u64) -> __m512i { _mm512_set1_epi64(word as i64) }
        fn splat_words(self, words: &[u64; 4]) -> __m512i { _mm512_broadcast_i64x4(bytemuck::cast(*words)) }
        fn permute_quads(self, a: __m512i, indices: __m512i) -> __m512i { _mm512_permutexvar_epi32(indices, a) }
        fn aes_mul(self, a: __m512i, b: __m512i) -> __m512i { _mm512_gf2p8mul_epi8(a, b) }

        fn shuffle(self, a: __m512i, indices: __m512i) -> __m512i { _mm512_shuffle_epi8(a, indices) }

        fn transform_each(self, a: __m512i, matrices: __m512i) -> __m512i {
            _mm512_gf2p8affine_epi64_epi8::<0>(a, matrices)
        }

        fn aes_invert(self, a: __m512i) -> __m512i {
            _mm512_gf2p8affineinv_epi64_epi8::<0>(a, self.splat_word(IDENTITY))
        }
    }
}

integer_lanes! {
    Avx512Gfni, __m512i:
    _mm512_set1_epi32, _mm512_add_epi8, _mm512_sub_epi8, _mm512_min_epu8,
    _mm512_maddubs_epi16, _mm512_add_epi16, _mm512_mullo_epi16,
    "avx512bw", zmm_reg, "vpmulhuw {0}, {0}, {1}"
}
