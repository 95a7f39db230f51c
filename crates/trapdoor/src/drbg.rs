//! The generator of NIST's known-answer tests, with which Rainbow expands its seeds too.

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes256Enc, Block};
use zeroize::Zeroizing;

/// SP 800-90A's CTR_DRBG with AES-256 and no derivation function. It is wiped on drop.
///
/// Each request ends in an update of the key, so two requests differ from one of their joint length.
#[derive(Clone)]
pub struct Drbg {
    /// The key, and the big-endian counter.
    state: Zeroizing<[[u8; 16]; 3]>,
}

impl Drbg {
    /// Instantiates the generator.
    pub fn new(seed: &[u8; 48]) -> Self {
        let mut drbg = Self { state: Zeroizing::default() };
        drbg.fill(&mut []);
        drbg.state.as_flattened_mut().iter_mut().zip(seed).for_each(|(byte, other)| *byte ^= other);
        drbg
    }

    /// Makes one request.
    #[inline(never)]
    pub fn fill(&mut self, output: &mut [u8]) {
        let (key, counter) = self.state.as_flattened().split_first_chunk::<32>().expect("48 bytes");
        let cipher = Aes256Enc::new(key.into());
        let mut counter = u128::from_be_bytes(counter.try_into().expect("16 bytes"));
        let mut generate = |blocks: &mut [Block]| {
            // The library's loops for more blocks take kilobytes of stack, and leave the key there.
            for blocks in blocks.chunks_mut(8) {
                for block in &mut *blocks {
                    counter = counter.wrapping_add(1);
                    block.0 = counter.to_be_bytes();
                }
                cipher.encrypt_blocks(blocks);
            }
        };
        let (whole, rest) = Block::slice_as_chunks_mut(output);
        generate(whole);
        // The last part of the output, if there is one, and then the next state.
        let mut last = Zeroizing::new([[0; 16]; 4]);
        generate(Block::cast_slice_from_core_mut(&mut last[usize::from(rest.is_empty())..]));
        rest.copy_from_slice(&last[0][..rest.len()]);
        self.state.copy_from_slice(&last[1..]);
    }
}

infallible_rng!(Drbg);
