//! Keys and signatures whose scheme is known only at run time.

mod public;
mod secret;

use alloc::boxed::Box;

use signature::SignatureEncoding;

use crate::{CurrentScheme, Error, Item, SchemeId, Signature};

pub use public::AnyVerifyingKey;
pub use secret::AnySigningKey;

/// A signature of any current scheme. Each has a length of its own, by which `try_from` knows it.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct AnySignature {
    scheme: SchemeId,
    bytes: Box<[u8]>,
}

impl AnySignature {
    /// Its scheme.
    pub fn scheme(&self) -> SchemeId {
        self.scheme
    }
}

impl TryFrom<&[u8]> for AnySignature {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        match SchemeId::ALL.iter().find(|id| id.signature_len() == bytes.len()) {
            Some(&scheme) => Ok(Self { scheme, bytes: bytes.into() }),
            None => Err(Error::UnknownSignature(bytes.len())),
        }
    }
}

impl<S: CurrentScheme> From<Signature<S>> for AnySignature {
    fn from(signature: Signature<S>) -> Self {
        Self { scheme: S::ID, bytes: signature.as_ref().into() }
    }
}

impl<S: CurrentScheme> TryFrom<&AnySignature> for Signature<S> {
    type Error = Error;

    fn try_from(signature: &AnySignature) -> Result<Self, Error> {
        require(Item::Signature, S::ID, signature.scheme)?;
        Self::try_from(signature.as_ref())
    }
}

impl AsRef<[u8]> for AnySignature {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl From<AnySignature> for Box<[u8]> {
    fn from(signature: AnySignature) -> Self {
        signature.bytes
    }
}

impl SignatureEncoding for AnySignature {
    type Repr = Box<[u8]>;
}

fn require(item: Item, expected: SchemeId, found: SchemeId) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::OtherScheme { item, expected, found }) }
}
