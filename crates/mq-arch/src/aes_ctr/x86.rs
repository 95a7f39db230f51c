//! AES rounds on x86.

use core::arch::x86_64::*;

use super::engine::Rounds;
use crate::simd::{intrinsics, token};

token! {
    /// Proof of AES on 128-bit vectors.
    Aes128Bit: "sse3", "ssse3", "aes"
}
token! {
    /// Proof of AES on 256-bit vectors.
    Aes256Bit: "avx2", "aes", "vaes"
}
token! {
    /// Proof of AES on 512-bit vectors.
    Aes512Bit: "avx512f", "avx512bw", "aes", "vaes"
}

macro_rules! rounds {
    ($token:ty, $vector:ty, $splat:path, $round:ident, $last:ident) => {
        impl Rounds for $token {
            type Blocks = $vector;

            intrinsics! {
                fn splat_block(self, block: [u8; 16]) -> $vector { $splat(bytemuck::cast(block)) }
                fn round(self, state: $vector, key: $vector) -> $vector { $round(state, key) }
                fn last_round(self, state: $vector, key: $vector) -> $vector { $last(state, key) }
            }
        }
    };
}
rounds!(Aes128Bit, __m128i, core::convert::identity, _mm_aesenc_si128, _mm_aesenclast_si128);
rounds!(
    Aes256Bit,
    __m256i,
    _mm256_broadcastsi128_si256,
    _mm256_aesenc_epi128,
    _mm256_aesenclast_epi128
);
rounds!(Aes512Bit, __m512i, _mm512_broadcast_i32x4, _mm512_aesenc_epi128, _mm512_aesenclast_epi128);
