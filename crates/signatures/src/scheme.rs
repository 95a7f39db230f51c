//! The bound on the type parameter of keys and signatures.

use core::fmt::Debug;
use core::hash::Hash;

use crate::uov::Parameters;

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
    const PARAMETERS: &'static Parameters;

    fn zero_signature() -> Self::SignatureBytes
    where
        Self: Scheme;
}
