//! A parameter set, and the sizes that follow from it.

use mq_eval::oil_vinegar::Layer;
use mq_field::Packing;

use super::SIZES_FIT;
use crate::{Error, Item};

/// The specification's `sk_seed`.
pub(crate) type Seed = [u8; 32];
/// The specification's `pk_seed`.
pub(crate) type PublicSeed = [u8; 16];
pub(crate) type Salt = [u8; 16];

/// One row of the specification's table. The algorithms are its methods, and are compiled once.
#[derive(Debug)]
pub struct Parameters {
    pub(crate) name: &'static str,
    pub(crate) layer: Layer,
}

impl Parameters {
    /// The set with `n` variables and `m` equations, of which `m` are oil variables.
    pub(crate) const fn new(name: &'static str, field: Packing, n: usize, m: usize) -> Self {
        // A spare bit would give a signature a second encoding.
        assert!((n * field.bits()).is_multiple_of(8) && (m * field.bits()).is_multiple_of(8));
        assert!(m <= mq_solver::MAX_UNKNOWNS);
        match Layer::new(field, n - m, m, m) {
            Ok(layer) => Self { name, layer },
            Err(_) => panic!("the sizes are out of range"),
        }
    }

    /// The bytes in `item`.
    pub(crate) const fn len(&self, item: Item) -> usize {
        let layer = self.layer;
        match item {
            Item::Seed => size_of::<Seed>(),
            Item::PublicKey => size_of::<PublicSeed>() + layer.oil().byte_len(),
            Item::ClassicSecretKey => {
                size_of::<Seed>() + layer.oil_space_len() + layer.generated_len()
            }
            Item::ClassicPublicKey => layer.shape().byte_len(),
            Item::Signature => layer.shape().point_len() + size_of::<Salt>(),
        }
    }

    /// Requires `bytes` to have the length of `item`.
    pub(crate) fn check(&self, item: Item, bytes: &[u8]) -> Result<(), Error> {
        let (expected, found) = (self.len(item), bytes.len());
        if found == expected {
            Ok(())
        } else {
            Err(Error::Length { scheme: self.name, item, expected, found })
        }
    }

    pub(crate) fn check_seed<'a>(&self, bytes: &'a [u8]) -> Result<&'a Seed, Error> {
        self.check(Item::Seed, bytes).map(|()| bytes.try_into().expect(SIZES_FIT))
    }
}
