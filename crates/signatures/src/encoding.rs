//! Signatures as values.

use signature::SignatureEncoding;

use crate::{Error, Item, Scheme};

/// A signature of the scheme `S`. Every byte string of the right length is one, valid or not.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Signature<S: Scheme>(pub(crate) S::SignatureBytes);

impl<S: Scheme> Signature<S> {
    /// The signature whose bytes `write` fills in.
    pub(crate) fn written_by(
        write: impl FnOnce(&mut [u8]) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut bytes = S::zero_signature();
        write(bytes.as_mut()).map(|()| Self(bytes))
    }
}

impl<S: Scheme> TryFrom<&[u8]> for Signature<S> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        S::PARAMETERS.check(Item::Signature, bytes)?;
        let mut copy = S::zero_signature();
        copy.as_mut().copy_from_slice(bytes);
        Ok(Self(copy))
    }
}

impl<S: Scheme> AsRef<[u8]> for Signature<S> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl<S: Scheme> SignatureEncoding for Signature<S> {
    type Repr = S::SignatureBytes;
}
