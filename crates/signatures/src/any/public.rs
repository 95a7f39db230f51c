//! A public key of any current scheme.

use alloc::borrow::Cow;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::hash::{Hash, Hasher};

use signature::Verifier;

use super::{AnySignature, require};
use crate::public_map::ROUND;
use crate::stream::{Message, VerifyStream};
use crate::uov::{ClassicVerifyingKey, UovScheme};
use crate::verifying_key::Verify;
use crate::{
    BatchError, CurrentScheme, Error, Fingerprint, Item, MessageStream, SchemeId, VerifyingKey,
};

type Pairs<'a> = &'a [(&'a [u8], &'a [u8])];

trait Erased: Any + Send + Sync {
    fn bytes(&self) -> Cow<'_, [u8]>;
    fn verify_message(&self, message: Message<'_>, signature: &[u8]) -> Result<(), Error>;
    fn verify_pairs(&self, pairs: Pairs<'_>) -> Result<(), BatchError>;
}

impl<S: CurrentScheme> Erased for VerifyingKey<S> {
    fn bytes(&self) -> Cow<'_, [u8]> {
        self.as_ref().into()
    }

    fn verify_message(&self, message: Message<'_>, signature: &[u8]) -> Result<(), Error> {
        self.verify_message(message, signature)
    }

    fn verify_pairs(&self, pairs: Pairs<'_>) -> Result<(), BatchError> {
        self.map().verify_batch(pairs.iter().copied())
    }
}

impl<S: UovScheme> Erased for ClassicVerifyingKey<S> {
    fn bytes(&self) -> Cow<'_, [u8]> {
        self.to_vec().into()
    }

    fn verify_message(&self, message: Message<'_>, signature: &[u8]) -> Result<(), Error> {
        self.0.verify_stream(message, signature)
    }

    fn verify_pairs(&self, pairs: Pairs<'_>) -> Result<(), BatchError> {
        self.0.verify_batch(pairs.iter().copied())
    }
}

/// A [`VerifyingKey`] or a [`ClassicVerifyingKey`] of any current scheme. Clones share their memory.
///
/// The two formats of one UOV key verify alike, but are not equal and have different fingerprints.
#[derive(Clone)]
pub struct AnyVerifyingKey {
    scheme: SchemeId,
    is_classic: bool,
    key: Arc<dyn Erased>,
}

impl AnyVerifyingKey {
    /// Loads a public key. For UOV, its length says whether it is compact or classic.
    ///
    /// # Errors
    ///
    /// If it has the wrong length.
    pub fn from_bytes(scheme: SchemeId, bytes: &[u8]) -> Result<Self, Error> {
        let classic = with_scheme!(scheme, S => ClassicVerifyingKey::<S>::try_from(bytes).ok().map(Self::from), None);
        classic.map_or_else(|| Self::from_compact(scheme, bytes), Ok)
    }

    /// It is prepared when it verifies a second time.
    pub(crate) fn from_compact(scheme: SchemeId, bytes: &[u8]) -> Result<Self, Error> {
        scheme.sizes().check(Item::PublicKey, scheme.public_key_len(), bytes)?;
        let bytes = Arc::new(bytes.to_vec());
        Ok(with_scheme!(scheme, S => VerifyingKey::<S>::unprepared(bytes).into()))
    }

    /// Its scheme.
    pub fn scheme(&self) -> SchemeId {
        self.scheme
    }

    /// Whether it is in UOV's classic format.
    pub fn is_classic(&self) -> bool {
        self.is_classic
    }

    /// The public key, in the format in which it came.
    pub fn to_vec(&self) -> Vec<u8> {
        self.key.bytes().into_owned()
    }

    /// Its fingerprint. Each call hashes the whole key.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::new(self.scheme.name(), &self.key.bytes())
    }

    /// The same as [`VerifyingKey::verify_stream`].
    ///
    /// # Errors
    ///
    /// [`Error::OtherScheme`] or [`Error::InvalidSignature`].
    pub fn verify_stream(
        &self,
        message: &MessageStream,
        signature: &AnySignature,
    ) -> Result<(), Error> {
        self.verify_message(Message::Streamed(message), signature)
    }

    fn verify_message(&self, message: Message<'_>, signature: &AnySignature) -> Result<(), Error> {
        require(Item::Signature, self.scheme, signature.scheme)?;
        self.key.verify_message(message, signature.as_ref())
    }

    /// The same as [`VerifyingKey::verify_batch`]. A signature of another scheme is invalid.
    ///
    /// # Errors
    ///
    /// If any signature is invalid. The error lists all that are.
    pub fn verify_batch<'a, M: AsRef<[u8]>>(
        &self,
        pairs: impl IntoIterator<Item = (M, &'a AnySignature)>,
    ) -> Result<(), BatchError> {
        let (mut pairs, mut failed, mut total) =
            (pairs.into_iter().enumerate().peekable(), Vec::new(), 0);
        while pairs.peek().is_some() {
            let (own, foreign): (Vec<_>, Vec<_>) =
                pairs.by_ref().take(ROUND).partition(|(_, pair)| pair.1.scheme == self.scheme);
            let bytes =
                Vec::from_iter(own.iter().map(|(_, pair)| (pair.0.as_ref(), pair.1.as_ref())));
            if let Err(error) = self.key.verify_pairs(&bytes) {
                failed.extend(error.failed().iter().map(|&place| own[place].0));
            }
            failed.extend(foreign.iter().map(|(index, _)| index));
            total += own.len() + foreign.len();
        }
        failed.sort_unstable();
        BatchError::unless_none(failed, total)
    }
}

impl<S: CurrentScheme> From<VerifyingKey<S>> for AnyVerifyingKey {
    fn from(key: VerifyingKey<S>) -> Self {
        Self { scheme: S::ID, is_classic: false, key: Arc::new(key) }
    }
}

impl<S: UovScheme> From<ClassicVerifyingKey<S>> for AnyVerifyingKey {
    fn from(key: ClassicVerifyingKey<S>) -> Self {
        Self { scheme: S::ID, is_classic: true, key: Arc::new(key) }
    }
}

impl<S: CurrentScheme> TryFrom<AnyVerifyingKey> for VerifyingKey<S> {
    type Error = Error;

    fn try_from(any: AnyVerifyingKey) -> Result<Self, Error> {
        require(Item::PublicKey, S::ID, any.scheme)?;
        (&*any.key as &dyn Any).downcast_ref().cloned().ok_or(Error::ClassicOnly(S::ID))
    }
}

/// A compact key is expanded.
impl<S: UovScheme> TryFrom<AnyVerifyingKey> for ClassicVerifyingKey<S> {
    type Error = Error;

    fn try_from(any: AnyVerifyingKey) -> Result<Self, Error> {
        match (&*any.key as &dyn Any).downcast_ref::<Self>() {
            Some(classic) => Ok(classic.clone()),
            None => Self::try_from(&VerifyingKey::<S>::try_from(any)?.to_classic()[..]),
        }
    }
}

impl Verifier<AnySignature> for AnyVerifyingKey {
    fn verify(&self, message: &[u8], signature: &AnySignature) -> signature::Result<()> {
        Ok(self.verify_message(Message::Whole(message), signature)?)
    }
}

impl PartialEq for AnyVerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        self.scheme == other.scheme && self.key.bytes() == other.key.bytes()
    }
}

impl Eq for AnyVerifyingKey {}

impl Hash for AnyVerifyingKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.scheme, self.key.bytes()).hash(state);
    }
}

impl fmt::Debug for AnyVerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyVerifyingKey({} {})", self.scheme, self.fingerprint())
    }
}
