//! Signatures as values.

use rand_core::TryCryptoRng;
use signature::SignatureEncoding;
use zeroize::Zeroizing;

use crate::scheme::{Family, Sizes};
use crate::{Error, Item, Scheme};

/// A signature of the scheme `S`. It is well formed, and may be valid or not.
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

    /// The same, where `write` is first given the bytes of the scheme's random request.
    pub(crate) fn made_with<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        write: impl FnOnce(&[u8], &mut [u8]) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let write = |randomness: &[u8]| Self::written_by(|signature| write(randomness, signature));
        with_randomness(S::FAMILY.sizes(), rng, write)
    }
}

/// Lends `work` the bytes of the one random request that signing makes, and wipes them.
#[inline(always)]
pub(crate) fn with_randomness<R: TryCryptoRng + ?Sized, T>(
    sizes: &Sizes,
    rng: &mut R,
    work: impl FnOnce(&[u8]) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut room = Zeroizing::new([0; Sizes::MAX_RANDOMNESS]);
    let randomness = &mut room[..sizes.randomness];
    if !randomness.is_empty() {
        rng.try_fill_bytes(randomness).map_err(|_| Error::Randomness)?;
    }
    work(randomness)
}

impl<S: Scheme> TryFrom<&[u8]> for Signature<S> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        S::FAMILY.sizes().check(Item::Signature, S::SIGNATURE_LEN, bytes)?;
        S::FAMILY.check_signature(bytes)?;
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
