//! What can go wrong.

use core::fmt;

use crate::{SchemeId, mayo, uov};

/// Why a key, a signature or an operation was refused.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Bytes have the wrong length. If that is the length of something else, the message says what.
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
    /// Bytes of the right length encode nothing. That happens only in the `insecure` sets.
    #[error("the {scheme} {item} is malformed: {cause}")]
    Malformed {
        /// The name of the scheme.
        scheme: &'static str,
        /// What the bytes were meant to be.
        item: Item,
        /// What is wrong with them.
        cause: &'static str,
    },
    /// A classic secret key does not follow from the seed at its start.
    #[error("the {scheme} classic secret key is damaged: it does not match its own seed")]
    DamagedSecretKey {
        /// The name of the scheme.
        scheme: &'static str,
    },
    /// A key or a signature is of another scheme than the one that was asked for.
    #[error("expected a {expected} {item}, but found one of {found}")]
    OtherScheme {
        /// What it is.
        item: Item,
        /// The scheme that was asked for.
        expected: SchemeId,
        /// Its own.
        found: SchemeId,
    },
    /// Bytes have the length of no signature of a current scheme.
    #[error("no current scheme has signatures of {0} bytes{resemblance}", resemblance = Resemblance(*.0))]
    UnknownSignature(usize),
    /// A public key is in UOV's classic format, and a compact one was asked for.
    #[error("the {0} public key is in the classic format, which cannot become the compact one")]
    ClassicOnly(SchemeId),
    /// The signature was not made for this message with this key.
    #[error("the signature does not match the message and the key")]
    InvalidSignature,
    /// The random number generator reported a failure.
    #[error("the random number generator failed")]
    Randomness,
    /// Every try gave a system that could not be solved. In the default sets, the odds of that are below 2⁻¹⁰⁰⁰.
    #[error("signing found no solvable system in all its tries")]
    TriesExhausted,
}

/// A kind of byte string.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Item {
    /// The compact secret key.
    Seed,
    /// The compact public key.
    PublicKey,
    /// UOV's secret key of the formats classic and pkc, or Rainbow's long one.
    ClassicSecretKey,
    /// The public key of the format classic.
    ClassicPublicKey,
    /// A signature.
    Signature,
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Seed => "secret seed",
            Self::PublicKey => "compact public key",
            Self::ClassicSecretKey => "classic secret key",
            Self::ClassicPublicKey => "classic public key",
            Self::Signature => "signature",
        })
    }
}

/// Names what else has this length, if anything.
struct Resemblance(usize);

impl fmt::Display for Resemblance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = uov::identify_by_length(self.0).or_else(|| mayo::identify_by_length(self.0));
        #[cfg(feature = "insecure")]
        let found = found.or_else(|| crate::insecure::identify_by_length(self.0));
        match found {
            Some((scheme, item)) => write!(f, ", the length of a {scheme} {item}"),
            None => Ok(()),
        }
    }
}

/// With `alloc`, the cause is the result's `source`.
impl From<Error> for signature::Error {
    #[cfg(feature = "alloc")]
    fn from(cause: Error) -> Self {
        Self::from_source(cause)
    }

    #[cfg(not(feature = "alloc"))]
    fn from(_: Error) -> Self {
        Self::new()
    }
}
