//! AES rounds on Arm.

use core::arch::aarch64::*;

use super::engine::Rounds;
use crate::simd::{intrinsics, token};

token! {
    /// Proof of AES.
    Aes128Bit: "aes"
}

/// Arm adds a key before a round and not after it. The compiler moves each XOR into the next round.
#[inline]
#[target_feature(enable = "aes")]
fn round<const IS_LAST: bool>(state: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    let substituted = vaeseq_u8(state, vdupq_n_u8(0));
    veorq_u8(if IS_LAST { substituted } else { vaesmcq_u8(substituted) }, key)
}

impl Rounds for Aes128Bit {
    type Blocks = uint8x16_t;

    intrinsics! {
        fn splat_block(self, block: [u8; 16]) -> uint8x16_t { bytemuck::cast(block) }
        fn round(self, state: uint8x16_t, key: uint8x16_t) -> uint8x16_t { round::<false>(state, key) }
        fn last_round(self, state: uint8x16_t, key: uint8x16_t) -> uint8x16_t { round::<true>(state, key) }
    }
}
