//! The counter stream on a CPU's own instructions, at eight AES rounds a block instead of ten.
//!
//! After one round, the low byte of the counter has reached only column 0 of the state, and its
//! other three bytes only the other columns. The second round substitutes each byte on its own and
//! is linear from there. So with R for the first two rounds,
//!
//! R(high ‖ low) = R(0 ‖ low) + R(0 ‖ 0) + R(high ‖ 0).
//!
//! The first two terms are a table, and the last changes only once in a *page* of 256 blocks.

#[cfg(has_neon)]
use super::arm::Aes128Bit;
#[cfg(target_arch = "x86_64")]
use super::x86::{Aes128Bit, Aes256Bit, Aes512Bit};
use crate::simd::{self, Proof};
use crate::{Backend, Simd};

/// AES rounds on each block of a vector. Each ends by adding its `key`.
pub(super) trait Rounds: Copy {
    type Blocks;

    fn splat_block(self, block: [u8; 16]) -> Self::Blocks;
    fn round(self, state: Self::Blocks, key: Self::Blocks) -> Self::Blocks;
    fn last_round(self, state: Self::Blocks, key: Self::Blocks) -> Self::Blocks;
}

const PAGE: usize = 256 * 16;

/// The counter blocks 0 to 255.
static FIRST_PAGE: [[u8; 16]; 256] = {
    let (mut blocks, mut low) = ([[0; 16]; 256], 0);
    while low < 256 {
        blocks[low][15] = low as u8;
        low += 1;
    }
    blocks
};

/// The round keys and the table. They are derived in place on first use, because an unoptimised
/// build would copy them through several stack frames on the way out of a constructor.
#[repr(C, align(64))]
pub(super) struct Engine {
    /// R(0 ‖ low) + R(0 ‖ 0) for each low byte.
    table: [u8; PAGE],
    round_keys: [[u8; 16]; 11],
    started: bool,
}

impl Engine {
    /// Whether the CPU has AES instructions, and the active back end may use them.
    #[inline]
    pub(super) fn is_usable() -> bool {
        Backend::active() != Backend::PORTABLE && Aes128Bit::detect().is_some()
    }

    /// Never inlined, so that the table is on the stack only during `work`.
    #[inline(never)]
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        work(&mut const { Self { table: [0; PAGE], round_keys: [[0; 16]; 11], started: false } })
    }

    /// Fills `out` with whole vectors, or returns `false` if it [is not usable](Self::is_usable).
    pub(super) fn generate(
        &mut self,
        key_and_iv: [&[u8; 16]; 2],
        first_block: u32,
        out: &mut [u8],
    ) -> bool {
        let backend = Backend::active();
        let Some(narrow) = Aes128Bit::detect().filter(|_| backend != Backend::PORTABLE) else {
            return false;
        };
        macro_rules! widest {
            ($($aes:ident with $simd:ty),*) => {$(
                if backend.lanes() >= <$simd>::LANES
                    && let (Some(aes), Some(simd)) = ($aes::detect(), <$simd>::detect())
                {
                    if !self.started {
                        aes.enter(#[inline(always)] || self.start(narrow, aes, simd, key_and_iv));
                    }
                    aes.enter(#[inline(always)] || self.run(aes, simd, first_block, out));
                    return true;
                }
            )*};
        }
        #[cfg(target_arch = "x86_64")]
        widest!(Aes512Bit with simd::avx512::Avx512Gfni, Aes256Bit with simd::avx2::Avx2, Aes128Bit with simd::ssse3::Ssse3);
        #[cfg(has_neon)]
        widest!(Aes128Bit with simd::neon::Neon);
        false
    }

    #[inline(always)]
    fn start<S: Simd>(
        &mut self,
        narrow: Aes128Bit,
        aes: impl Rounds<Blocks = S::Vector>,
        simd: S,
        [key, iv]: [&[u8; 16]; 2],
    ) {
        self.expand_key(narrow, key);
        // The first round key is XORed into each block, just as the IV is.
        self.round_keys[0] = core::array::from_fn(|i| key[i] ^ iv[i]);
        let of_zero = self.two_rounds(aes, simd, simd.splat(0));
        for start in (0..PAGE).step_by(S::LANES) {
            let state = self.two_rounds(aes, simd, simd.load(&FIRST_PAGE.as_flattened()[start..]));
            simd.store(simd.xor(state, of_zero), &mut self.table[start..]);
        }
        self.started = true;
    }

    /// FIPS 197, section 5.2.
    #[inline(always)]
    fn expand_key(&mut self, aes: Aes128Bit, key: &[u8; 16]) {
        const ROUND_CONSTANTS: [u32; 10] = [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36];
        self.round_keys[0] = *key;
        let mut words: [u32; 4] = bytemuck::cast(*key);
        for (round_key, constant) in self.round_keys[1..].iter_mut().zip(ROUND_CONSTANTS) {
            // With four equal columns ShiftRows does nothing, so the last round is SubWord.
            let rotated = bytemuck::cast([words[3].rotate_right(8); 4]);
            let substituted = aes.last_round(rotated, bytemuck::cast([constant; 4]));
            let mut previous = bytemuck::cast::<_, [u32; 4]>(substituted)[0];
            for word in &mut words {
                *word ^= previous;
                previous = *word;
            }
            *round_key = bytemuck::cast(words);
        }
    }

    #[inline(always)]
    fn round_key<V>(&self, aes: impl Rounds<Blocks = V>, round: usize) -> V {
        aes.splat_block(self.round_keys[round])
    }

    /// R.
    #[inline(always)]
    fn two_rounds<S: Simd>(
        &self,
        aes: impl Rounds<Blocks = S::Vector>,
        simd: S,
        blocks: S::Vector,
    ) -> S::Vector {
        let whitened = simd.xor(blocks, self.round_key(aes, 0));
        aes.round(aes.round(whitened, self.round_key(aes, 1)), self.round_key(aes, 2))
    }

    #[inline(always)]
    fn run<S: Simd>(
        &self,
        aes: impl Rounds<Blocks = S::Vector>,
        simd: S,
        mut block: u32,
        mut out: &mut [u8],
    ) {
        let mut keys = [simd.splat(0); 8];
        for (round, key) in keys.iter_mut().enumerate() {
            *key = self.round_key(aes, 3 + round);
        }
        while !out.is_empty() {
            let table = &self.table[block as usize % 256 * 16..];
            let high = u128::from(block & !0xff).to_be_bytes();
            let of_high = self.two_rounds(aes, simd, aes.splat_block(high));
            let (page, rest) = out.split_at_mut(table.len().min(out.len()));
            // A round takes four cycles and two start in each, so eight vectors keep the CPU busy.
            let done = last_rounds::<S, 8>(aes, simd, &keys, of_high, table, page);
            last_rounds::<S, 1>(aes, simd, &keys, of_high, &table[done..], &mut page[done..]);
            block = block.wrapping_add((page.len() / 16) as u32);
            out = rest;
        }
    }
}

/// Encrypts as many groups of `N` vectors as fit in `out`, and returns their length.
#[inline(always)]
fn last_rounds<S: Simd, const N: usize>(
    aes: impl Rounds<Blocks = S::Vector>,
    simd: S,
    keys: &[S::Vector; 8],
    of_high: S::Vector,
    table: &[u8],
    out: &mut [u8],
) -> usize {
    let group = N * S::LANES;
    for (out, of_low) in out.chunks_exact_mut(group).zip(table.chunks_exact(group)) {
        let mut states = [of_high; N];
        for (i, state) in states.iter_mut().enumerate() {
            *state = simd.xor(*state, simd.load(&of_low[i * S::LANES..]));
        }
        for &key in &keys[..7] {
            for state in &mut states {
                *state = aes.round(*state, key);
            }
        }
        for (i, &state) in states.iter().enumerate() {
            simd.store(aes.last_round(state, keys[7]), &mut out[i * S::LANES..]);
        }
    }
    out.len() - out.len() % group
}
