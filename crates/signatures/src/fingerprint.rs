//! Short names for public keys.

use core::fmt;

use shake::{ExtendableOutput, Shake256, Update};

use crate::{Scheme, VerifyingKey};

/// Identifies a public key: the first 16 bytes of SHAKE256(name of the scheme ‖ 0 ‖ key).
///
/// It prints as 32 hexadecimal digits. Nobody can make a key with the fingerprint of another's, but at a
/// cost of 2⁶⁴ someone can make two keys that share one.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Fingerprint(pub [u8; 16]);

impl Fingerprint {
    pub(crate) fn new(scheme: &str, key: &[u8]) -> Self {
        let mut digest = [0; 16];
        Shake256::default().chain(scheme).chain([0]).chain(key).finalize_xof_into(&mut digest);
        Self(digest)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl<S: Scheme> VerifyingKey<S> {
    /// Its fingerprint. Each call hashes the whole key.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::new(S::NAME, self.as_ref())
    }
}
