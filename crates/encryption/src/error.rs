//! What can go wrong.

use core::fmt;

/// Why a key, a ciphertext or an operation was refused.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Bytes have the wrong length. If that is the length of another set's public key, the message says so.
    #[error("a {scheme} {item} has {expected} bytes, but found {found}{}", Resemblance(*found))]
    Length {
        /// The name of the scheme that was asked for.
        scheme: &'static str,
        /// What the bytes were meant to be.
        item: Item,
        /// The length of that.
        expected: usize,
        /// The length of the bytes.
        found: usize,
    },
    /// Bytes of the right length encode nothing.
    #[error("the {scheme} {item} is malformed: {cause}")]
    Malformed {
        /// The name of the scheme.
        scheme: &'static str,
        /// What the bytes were meant to be.
        item: Item,
        /// What is wrong with them.
        cause: &'static str,
    },
    /// No plaintext has the ciphertext's value and its tag.
    #[error("the ciphertext has been altered, or was made for another key")]
    InvalidCiphertext,
    /// The random number generator reported a failure.
    #[error("the random number generator failed")]
    Randomness,
}

/// A kind of byte string.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Item {
    /// The secret key.
    Seed,
    /// The public key.
    PublicKey,
    /// A ciphertext.
    Ciphertext,
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Seed => "secret seed",
            Self::PublicKey => "public key",
            Self::Ciphertext => "ciphertext",
        })
    }
}

/// Names the set whose public keys have this length, if any.
struct Resemblance(usize);

impl fmt::Display for Resemblance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "insecure")]
        let sets = crate::insecure::PUBLIC_KEY_LENS;
        #[cfg(not(feature = "insecure"))]
        let sets: &[(&str, usize)] = &[];
        match sets.iter().find(|set| set.1 == self.0) {
            Some((name, _)) => write!(f, ", the length of a {name} public key"),
            None => Ok(()),
        }
    }
}
