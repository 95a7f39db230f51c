//! A random number generator.

use alloc::vec::Vec;
use core::convert::Infallible;
use core::fmt;

use cipher::{Iv, Key, KeyIvInit, StreamCipher};
use rand_core::{SeedableRng, TryCryptoRng, TryRng, utils};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::{Cipher, ParameterSet};

/// A random number generator whose seed is a key. It is wiped on drop.
///
/// Its bytes are the keystream for the IV of zeros, and its integers are little-endian. At the
/// [`KEYSTREAM_LIMIT`](crate::KEYSTREAM_LIMIT) it adds 1 to the IV, as a little-endian number, and goes
/// on. So do not encrypt under the same key.
///
/// ```
/// use mq_quad::rand_core::{Rng, SeedableRng};
/// use mq_quad::{Quad2_256, QuadRng};
///
/// let [mut first, mut second] = [[7; 32].into(); 2].map(QuadRng::<Quad2_256>::from_seed);
/// assert_eq!(first.next_u64(), second.next_u64());
/// ```
pub struct QuadRng<S: ParameterSet> {
    key: Zeroizing<Vec<u8>>,
    iv: Iv<Cipher<S>>,
    cipher: Cipher<S>,
}

impl<S: ParameterSet> SeedableRng for QuadRng<S> {
    type Seed = Key<Cipher<S>>;

    fn from_seed(seed: Self::Seed) -> Self {
        let (seed, iv) = (Zeroizing::new(seed), Iv::<Cipher<S>>::default());
        Self { key: seed.to_vec().into(), cipher: Cipher::new(&seed, &iv), iv }
    }
}

impl<S: ParameterSet> QuadRng<S> {
    fn take_next_iv(&mut self) {
        for byte in &mut self.iv {
            *byte = byte.wrapping_add(1);
            if *byte != 0 {
                break;
            }
        }
        self.cipher =
            Cipher::try_new(&self.key, &self.iv).expect("these lengths have worked before");
    }
}

impl<S: ParameterSet> TryRng for QuadRng<S> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, mut bytes: &mut [u8]) -> Result<(), Infallible> {
        while self.cipher.try_write_keystream(bytes).is_err() {
            let last;
            (last, bytes) = bytes.split_at_mut(self.cipher.remaining() as usize);
            self.cipher.write_keystream(last);
            self.take_next_iv();
        }
        Ok(())
    }
}

impl<S: ParameterSet> TryCryptoRng for QuadRng<S> {}

impl<S: ParameterSet> ZeroizeOnDrop for QuadRng<S> {}

impl<S: ParameterSet> fmt::Debug for QuadRng<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QuadRng").field("set", &S::NAME).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use rand_core::Rng;

    use super::*;
    use crate::{KEYSTREAM_LIMIT, Quad2_160};

    #[test]
    fn the_next_iv_follows_the_limit() {
        let (mut rng, mut bytes, mut expected) =
            (QuadRng::<Quad2_160>::from_seed([1; 20].into()), [0; 30], [0; 30]);
        (rng.cipher.0.position, rng.iv[0]) = (KEYSTREAM_LIMIT - 7, 0xff);
        rng.fill_bytes(&mut bytes);

        let cipher = |iv: [u8; 10]| Cipher::<Quad2_160>::new(&[1; 20].into(), &iv.into());
        cipher([0; 10]).write_keystream(&mut expected[..7]);
        cipher([0, 1, 0, 0, 0, 0, 0, 0, 0, 0]).write_keystream(&mut expected[7..]);
        assert_eq!(bytes, expected);
    }
}
