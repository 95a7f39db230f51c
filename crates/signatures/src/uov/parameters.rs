//! A parameter set, and the sizes that follow from it.

use mq_eval::oil_vinegar::Layer;
use mq_field::Packing;

use super::SIZES_FIT;
use crate::expand::PublicSeed;
use crate::scheme::{Family, Sizes};
use crate::storage::CompactKeys;
use crate::stream::Message;
use crate::{Error, Item};

/// The specification's `sk_seed`.
pub(crate) type Seed = [u8; 32];
pub(crate) type Salt = [u8; 16];

/// One row of the specification's table. The algorithms are its methods, and are compiled once.
#[derive(Debug)]
pub struct Parameters {
    pub(crate) sizes: Sizes,
    pub(crate) layer: Layer,
}

impl Parameters {
    /// The set with `n` variables and `m` equations, of which `m` are oil variables.
    pub(crate) const fn new(name: &'static str, field: Packing, n: usize, m: usize) -> Self {
        // A spare bit would give a signature a second encoding.
        assert!((n * field.bits()).is_multiple_of(8) && (m * field.bits()).is_multiple_of(8));
        assert!(m <= mq_solver::MAX_UNKNOWNS);
        let Ok(layer) = Layer::new(field, n - m, m, m) else {
            panic!("the sizes are out of range")
        };
        let sizes = Sizes {
            name,
            seed: size_of::<Seed>(),
            public_key: size_of::<PublicSeed>() + layer.oil().byte_len(),
            signature: layer.shape().point_len() + size_of::<Salt>(),
            randomness: size_of::<Salt>(),
        };
        Self { sizes, layer }
    }

    /// The bytes in `item`.
    pub(crate) const fn len(&self, item: Item) -> usize {
        let layer = self.layer;
        match item {
            Item::Seed => self.sizes.seed,
            Item::PublicKey => self.sizes.public_key,
            Item::ClassicSecretKey => {
                size_of::<Seed>() + layer.oil_space_len() + layer.generated_len()
            }
            Item::ClassicPublicKey => layer.shape().byte_len(),
            Item::Signature => self.sizes.signature,
        }
    }

    /// Requires `bytes` to have the length of `item`.
    #[cfg(feature = "alloc")]
    pub(crate) fn check(&self, item: Item, bytes: &[u8]) -> Result<(), Error> {
        self.sizes.check(item, self.len(item), bytes)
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
        salt: &[u8],
        out: &mut [u8],
    ) -> Result<(), Error> {
        self.sign_from_seed(sized(seed), Message::Whole(message), sized(salt), out)
    }

    fn verify_once(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        self.verify_compact(public_key, Message::Whole(message), signature)
    }

    #[cfg(feature = "alloc")]
    type SecretKey = super::secret_key::SecretKey;

    #[cfg(feature = "alloc")]
    fn prepare_secret(&'static self, seed: &[u8]) -> Result<Self::SecretKey, Error> {
        Ok(Self::SecretKey::new(self, sized(seed)))
    }

    #[cfg(feature = "alloc")]
    type PublicKey = crate::public_map::PublicMap;

    #[cfg(feature = "alloc")]
    fn prepare_public(&'static self, key: &[u8]) -> Result<Self::PublicKey, Error> {
        Ok(super::verify::with_coefficients(key, |p| self.public_map(p)))
    }
}

/// `bytes`, whose length has been checked, as an array.
pub(super) fn sized<const N: usize>(bytes: &[u8]) -> &[u8; N] {
    bytes.try_into().expect(SIZES_FIT)
}
