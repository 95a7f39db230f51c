//! The long encodings of keys.

use alloc::sync::Arc;
use alloc::{vec, vec::Vec};
use core::fmt;
use core::marker::PhantomData;

use ctutils::CtEq;
use mq_eval::Coefficients;
use signature::Verifier;
use zeroize::Zeroizing;

use super::{SIZES_FIT, UovScheme};
use crate::expand::with_p1_and_p2;
use crate::public_map::PublicMap;
use crate::stream::{Message, VerifyStream};
use crate::verifying_key::Verify;
use crate::{BatchError, Error, Item, MessageStream, Signature, SigningKey, VerifyingKey};

impl<S: UovScheme> SigningKey<S> {
    /// The secret key of the formats classic and pkc.
    pub fn to_classic(&self) -> Zeroizing<Vec<u8>> {
        self.0.to_classic()
    }

    /// Loads the secret key of the formats classic and pkc.
    ///
    /// All of it follows from the seed at its start, and is checked against that: signatures from a
    /// damaged key are invalid, and can reveal the secret.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] or [`Error::DamagedSecretKey`].
    pub fn from_classic(bytes: &[u8]) -> Result<Self, Error> {
        S::FAMILY.check(Item::ClassicSecretKey, bytes)?;
        let key = Self::try_from(&bytes[..S::SEED_LEN])?;
        // Whether the key is whole becomes public: the caller acts on it.
        if key.to_classic().as_slice().ct_eq(bytes).to_bool() {
            Ok(key)
        } else {
            Err(Error::DamagedSecretKey { scheme: S::NAME })
        }
    }
}

impl<S: UovScheme> VerifyingKey<S> {
    /// The public key of the format classic, which loads as a [`ClassicVerifyingKey`].
    pub fn to_classic(&self) -> Vec<u8> {
        let (public_seed, p3) = self.as_ref().split_first_chunk().expect(SIZES_FIT);
        let mut classic = vec![0; S::FAMILY.len(Item::ClassicPublicKey)];
        let p3_start = classic.len() - p3.len();
        with_p1_and_p2(public_seed, |stream| stream(0, &mut classic[..p3_start]));
        classic[p3_start..].copy_from_slice(p3);
        classic
    }
}

/// A public key in the format classic, prepared for many verifications.
///
/// That format lacks the seed of the compact one, so this key cannot become a [`VerifyingKey`]. It
/// verifies as fast, and its clones too share their memory.
#[derive(Clone)]
pub struct ClassicVerifyingKey<S: UovScheme>(pub(crate) Arc<PublicMap>, PhantomData<S>);

impl<S: UovScheme> ClassicVerifyingKey<S> {
    /// The classic public key.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut classic = vec![0; S::FAMILY.len(Item::ClassicPublicKey)];
        self.0.system.write_coefficients(&mut classic).expect(SIZES_FIT);
        classic
    }

    /// The same as [`VerifyingKey::verify_stream`].
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSignature`].
    pub fn verify_stream(
        &self,
        message: &MessageStream,
        signature: &Signature<S>,
    ) -> Result<(), Error> {
        self.0.verify_stream(Message::Streamed(message), signature.as_ref())
    }

    /// The same as [`VerifyingKey::verify_batch`].
    ///
    /// # Errors
    ///
    /// If any signature is invalid. The error lists all that are.
    pub fn verify_batch<'a, M: AsRef<[u8]>>(
        &self,
        pairs: impl IntoIterator<Item = (M, &'a Signature<S>)>,
    ) -> Result<(), BatchError> {
        self.0.verify_batch(pairs)
    }
}

impl<S: UovScheme> TryFrom<&[u8]> for ClassicVerifyingKey<S> {
    type Error = Error;

    /// Prepares a classic public key.
    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        S::FAMILY.check(Item::ClassicPublicKey, bytes)?;
        Ok(Self(Arc::new(S::FAMILY.public_map(Coefficients::stored(bytes))), PhantomData))
    }
}

impl<S: UovScheme> Verifier<Signature<S>> for ClassicVerifyingKey<S> {
    fn verify(&self, message: &[u8], signature: &Signature<S>) -> signature::Result<()> {
        Ok(self.0.verify(message, signature.as_ref())?)
    }
}

impl<S: UovScheme> PartialEq for ClassicVerifyingKey<S> {
    fn eq(&self, other: &Self) -> bool {
        self.to_vec() == other.to_vec()
    }
}

impl<S: UovScheme> Eq for ClassicVerifyingKey<S> {}

impl<S: UovScheme> fmt::Debug for ClassicVerifyingKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClassicVerifyingKey").field("scheme", &S::NAME).finish_non_exhaustive()
    }
}
