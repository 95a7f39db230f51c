//! A parameter set, and the sizes that follow from it.

use mq_eval::oil_vinegar::Layer;

use super::GF16;
use super::derive::MAX_DIGEST_LEN;
use super::whip::Whipping;
use crate::Error;
use crate::expand::PublicSeed;
use crate::scheme::{Family, Sizes};
use crate::storage::CompactKeys;
use crate::stream::Message;

/// One row of the specification's table. The algorithms are its methods, and are compiled once.
#[derive(Debug)]
pub struct Parameters {
    pub(crate) sizes: Sizes,
    pub(super) layer: Layer,
    /// The points in a signature.
    pub(super) k: usize,
    pub(super) digest_len: usize,
    pub(super) whipping: Whipping,
}

impl Parameters {
    /// The set with `n` variables, `m` equations and `o` oil variables. The salt and the randomizer are as
    /// long as the seed.
    pub(super) const fn new<const K: usize>(
        name: &'static str,
        [n, m, o]: [usize; 3],
        [seed, digest_len]: [usize; 2],
        tail: [u8; 4],
        exponents: &[[u8; K]; K],
    ) -> Self {
        // So each point and each entry is whole bytes.
        assert!(n.is_multiple_of(2) && m.is_multiple_of(2));
        assert!(m <= K * o && K * o <= mq_solver::MAX_UNKNOWNS);
        assert!(seed <= Sizes::MAX_RANDOMNESS && digest_len <= MAX_DIGEST_LEN);
        let Ok(layer) = Layer::new(GF16, n - o, o, m) else { panic!("the sizes are out of range") };
        let sizes = Sizes {
            name,
            seed,
            public_key: size_of::<PublicSeed>() + layer.oil().byte_len(),
            signature: K * layer.shape().point_len() + seed,
            randomness: seed,
        };
        Self { sizes, layer, k: K, digest_len, whipping: Whipping::new(m, tail, exponents) }
    }
}

impl Family for Parameters {
    fn sizes(&self) -> &Sizes {
        &self.sizes
    }

    fn sign_once(
        &self,
        seed: &[u8],
        message: &[u8],
        randomizer: &[u8],
        out: &mut [u8],
    ) -> Result<(), Error> {
        self.sign_from_seed(seed, Message::Whole(message), randomizer, out)
    }

    fn verify_once(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify_compact(key, Message::Whole(message), signature)
    }

    #[cfg(feature = "alloc")]
    type SecretKey = super::keys::SecretKey;

    #[cfg(feature = "alloc")]
    fn prepare_secret(&'static self, seed: &[u8]) -> Result<Self::SecretKey, Error> {
        Ok(Self::SecretKey::new(self, seed))
    }

    #[cfg(feature = "alloc")]
    type PublicKey = super::keys::PublicKey;

    #[cfg(feature = "alloc")]
    fn prepare_public(&'static self, key: &[u8]) -> Result<Self::PublicKey, Error> {
        Ok(Self::PublicKey::new(self, key))
    }
}
