//! AES-128 in counter mode.

#[cfg(has_neon)]
mod arm;
#[cfg(any(target_arch = "x86_64", has_neon))]
mod engine;
#[cfg(target_arch = "x86_64")]
mod x86;

use core::fmt;

use aes::cipher::{BlockCipherEncrypt, KeyInit};

use crate::MAX_LANES;

/// The stream is produced in whole units, which are whole vectors on every back end.
type Unit = [u8; MAX_LANES];

/// The AES-128 encryptions of the blocks 0, 1, 2, …, each a big-endian integer, XORed with an IV.
///
/// This expands *public* seeds: the key is not wiped. The counter has 32 bits, so the stream
/// repeats after 64 GiB.
pub struct AesCtr<'a> {
    key: &'a [u8; 16],
    iv: &'a [u8; 16],
    #[cfg(any(target_arch = "x86_64", has_neon))]
    fast: Option<&'a mut engine::Engine>,
}

impl AesCtr<'_> {
    /// Lends `work` the stream of `key`. With an `iv` of zeros it is the usual counter mode.
    ///
    /// Meanwhile about 5 KiB of stack go to a table, or else to the frames of the `aes` crate.
    #[inline]
    pub fn with<T>(key: &[u8; 16], iv: &[u8; 16], work: impl FnOnce(AesCtr<'_>) -> T) -> T {
        #[cfg(any(target_arch = "x86_64", has_neon))]
        if engine::Engine::is_usable() {
            return engine::Engine::with(|fast| work(AesCtr { key, iv, fast: Some(fast) }));
        }
        work(AesCtr {
            key,
            iv,
            #[cfg(any(target_arch = "x86_64", has_neon))]
            fast: None,
        })
    }

    /// Overwrites `out` with the bytes from `position` on. Multiples of 64 are fastest, for both.
    pub fn fill(&mut self, position: u64, out: &mut [u8]) {
        let to_boundary = (position.wrapping_neg() % MAX_LANES as u64) as usize;
        let (head, rest) = out.split_at_mut(to_boundary.min(out.len()));
        let (units, tail) = rest.as_chunks_mut();
        let boundary = position.wrapping_add(to_boundary as u64);
        self.fill_within_unit(position, head);
        self.generate(boundary, units);
        self.fill_within_unit(boundary.wrapping_add(size_of_val(units) as u64), tail);
    }

    fn fill_within_unit(&mut self, position: u64, out: &mut [u8]) {
        if !out.is_empty() {
            let mut unit = [[0; MAX_LANES]];
            self.generate(position, &mut unit);
            out.copy_from_slice(&unit[0][position as usize % MAX_LANES..][..out.len()]);
        }
    }

    /// Produces the stream from the start of the unit that holds `position`.
    fn generate(&mut self, position: u64, units: &mut [Unit]) {
        let first_block = (position / MAX_LANES as u64 * (MAX_LANES / 16) as u64) as u32;
        #[cfg(any(target_arch = "x86_64", has_neon))]
        if let Some(fast) = &mut self.fast
            && fast.generate([self.key, self.iv], first_block, units.as_flattened_mut())
        {
            return;
        }
        generate_with_library([self.key, self.iv], first_block, units.as_flattened_mut());
    }
}

#[inline(never)]
fn generate_with_library([key, iv]: [&[u8; 16]; 2], first_block: u32, out: &mut [u8]) {
    let (blocks, _) = aes::Block::slice_as_chunks_mut(out);
    for (i, block) in blocks.iter_mut().enumerate() {
        block.0 = (u128::from(first_block.wrapping_add(i as u32)) ^ u128::from_be_bytes(*iv))
            .to_be_bytes();
    }
    // Unoptimised, the library's widest loops take 15 KiB of stack. Short slices never enter them.
    let at_once = if cfg!(debug_assertions) { 8 } else { usize::MAX };
    let cipher = aes::Aes128Enc::new(key.into());
    blocks.chunks_mut(at_once).for_each(|blocks| cipher.encrypt_blocks(blocks));
}

impl fmt::Debug for AesCtr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AesCtr").finish_non_exhaustive()
    }
}
