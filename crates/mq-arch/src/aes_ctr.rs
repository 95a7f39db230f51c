//! AES-128 in counter mode.

#[cfg(target_arch = "x86_64")]
mod x86;

use core::fmt;

use aes::cipher::{BlockCipherEncrypt, KeyInit};

use crate::MAX_LANES;

/// The stream is produced in whole units, which are whole vectors on every back end.
type Unit = [u8; MAX_LANES];

/// The AES-128 encryptions of the blocks 0, 1, 2, …, each a big-endian integer.
///
/// This expands *public* seeds: the key is not wiped. The counter has 32 bits, so the stream
/// repeats after 64 GiB.
pub struct AesCtr {
    key: [u8; 16],
    /// The number of bytes given out.
    position: u64,
    #[cfg(target_arch = "x86_64")]
    fast: x86::Engine,
}

impl AesCtr {
    /// Starts the stream of `key`.
    pub fn new(key: &[u8; 16]) -> Self {
        Self {
            key: *key,
            position: 0,
            #[cfg(target_arch = "x86_64")]
            fast: x86::Engine::UNSTARTED,
        }
    }

    /// Overwrites `out` with the next bytes. Multiples of 64 bytes are fastest.
    pub fn fill(&mut self, out: &mut [u8]) {
        let to_boundary = (self.position.wrapping_neg() % MAX_LANES as u64) as usize;
        let (head, rest) = out.split_at_mut(to_boundary.min(out.len()));
        let (units, tail) = rest.as_chunks_mut();
        self.fill_within_unit(head);
        self.generate(units);
        self.position += size_of_val(units) as u64;
        self.fill_within_unit(tail);
    }

    fn fill_within_unit(&mut self, out: &mut [u8]) {
        if !out.is_empty() {
            let mut unit = [[0; MAX_LANES]];
            self.generate(&mut unit);
            let start = (self.position % MAX_LANES as u64) as usize;
            out.copy_from_slice(&unit[0][start..][..out.len()]);
            self.position += out.len() as u64;
        }
    }

    /// Produces the stream from the start of the unit that holds `position`.
    fn generate(&mut self, units: &mut [Unit]) {
        let first_block = (self.position / MAX_LANES as u64 * (MAX_LANES / 16) as u64) as u32;
        #[cfg(target_arch = "x86_64")]
        if self.fast.generate(&self.key, first_block, units.as_flattened_mut()) {
            return;
        }
        generate_with_library(&self.key, first_block, units.as_flattened_mut());
    }
}

#[inline(never)]
fn generate_with_library(key: &[u8; 16], first_block: u32, out: &mut [u8]) {
    let (blocks, _) = aes::Block::slice_as_chunks_mut(out);
    for (i, block) in blocks.iter_mut().enumerate() {
        block.0 = u128::from(first_block.wrapping_add(i as u32)).to_be_bytes();
    }
    aes::Aes128Enc::new(key.into()).encrypt_blocks(blocks);
}

impl fmt::Debug for AesCtr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AesCtr").field("position", &self.position).finish_non_exhaustive()
    }
}
