//! The bound on the type parameter of keys and signatures, and what each family of schemes supplies.

use core::fmt::Debug;
use core::hash::Hash;

use rand_core::TryCryptoRng;

use crate::{Error, Item};

/// A signature scheme with all its parameters, such as [`UovIs`](crate::uov::UovIs).
///
/// Only this crate implements it.
pub trait Scheme: Sealed + Copy + Debug + Eq + Hash + Send + Sync + 'static {
    /// The name in lower case, such as `uov-is`.
    const NAME: &'static str;
    /// The bytes in a compact secret key.
    const SEED_LEN: usize;
    /// The bytes in a compact public key.
    const PUBLIC_KEY_LEN: usize;
    /// The bytes in a signature.
    const SIGNATURE_LEN: usize;

    /// `[u8; SIGNATURE_LEN]`.
    type SignatureBytes: Copy
        + Debug
        + Eq
        + Hash
        + Send
        + Sync
        + AsRef<[u8]>
        + AsMut<[u8]>
        + From<crate::Signature<Self>>;
}

/// The part of [`Scheme`] that is this crate's own business.
pub trait Sealed {
    type Family: Family;
    const FAMILY: &'static Self::Family;

    fn zero_signature() -> Self::SignatureBytes
    where
        Self: Scheme;
}

/// Implements [`Scheme`] for a type, given its row of a family's table.
macro_rules! implement_scheme {
    ($set:ty, $family:ty, $parameters:expr) => {
        impl $crate::scheme::Sealed for $set {
            type Family = $family;
            const FAMILY: &'static $family = &$parameters;

            fn zero_signature() -> <Self as $crate::Scheme>::SignatureBytes {
                [0; _]
            }
        }

        const _: () = {
            const SIZES: $crate::scheme::Sizes = <$set as $crate::scheme::Sealed>::FAMILY.sizes;

            impl $crate::Scheme for $set {
                const NAME: &'static str = SIZES.name;
                const SEED_LEN: usize = SIZES.seed;
                const PUBLIC_KEY_LEN: usize = SIZES.public_key;
                const SIGNATURE_LEN: usize = SIZES.signature;
                type SignatureBytes = [u8; SIZES.signature];
            }

            impl From<$crate::Signature<$set>> for [u8; SIZES.signature] {
                fn from(signature: $crate::Signature<$set>) -> Self {
                    signature.0
                }
            }
        };
    };
}
pub(crate) use implement_scheme;

/// Why the arithmetic crates cannot refuse what a family gives them.
pub(crate) const SIZES_FIT: &str = "every length follows from the parameters";

/// The name of a parameter set, and the bytes in its encodings.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub(crate) name: &'static str,
    pub(crate) seed: usize,
    pub(crate) public_key: usize,
    pub(crate) signature: usize,
    /// Those of the one random request that signing makes, or 0 if it makes none.
    pub(crate) randomness: usize,
}

impl Sizes {
    pub(crate) const MAX_RANDOMNESS: usize = 40;

    /// Requires `bytes`, which are meant to be `item`, to have the `expected` length.
    #[inline]
    pub(crate) fn check(&self, item: Item, expected: usize, bytes: &[u8]) -> Result<(), Error> {
        let found = bytes.len();
        if found == expected {
            Ok(())
        } else {
            Err(Error::Length { scheme: self.name, item, expected, found })
        }
    }
}

/// The algorithms of schemes that differ only in a table, of which a value is one row. So they are
/// compiled once for the family, and not for each set.
///
/// All lengths have been checked before a method is called.
pub trait Family: Sync + 'static {
    fn sizes(&self) -> &Sizes;

    /// Refuses bytes that are the encoding of no signature.
    fn check_signature(&self, _signature: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn sign_once(
        &self,
        seed: &[u8],
        message: &[u8],
        randomness: &[u8],
        signature: &mut [u8],
    ) -> Result<(), Error>;

    fn verify_once(&self, public_key: &[u8], message: &[u8], signature: &[u8])
    -> Result<(), Error>;

    #[cfg(feature = "alloc")]
    type SecretKey: crate::signing_key::Prepared;

    /// Fills `seed` with a new compact secret key.
    fn draw_seed<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        seed: &mut [u8],
    ) -> Result<(), R::Error> {
        rng.try_fill_bytes(seed)
    }

    #[cfg(feature = "alloc")]
    fn prepare_secret(&'static self, seed: &[u8]) -> Result<Self::SecretKey, Error>;

    #[cfg(feature = "alloc")]
    type PublicKey: crate::verifying_key::Verify;

    #[cfg(feature = "alloc")]
    fn prepare_public(&'static self, public_key: &[u8]) -> Result<Self::PublicKey, Error>;
}
