//! A secret key of any current scheme.

use alloc::sync::Arc;
use core::any::Any;
use core::fmt;

use crypto_common::Generate;
use ctutils::CtEq;
use rand_core::TryCryptoRng;
use signature::{Keypair, RandomizedSigner};
use zeroize::ZeroizeOnDrop;

use super::{AnySignature, AnyVerifyingKey, require};
use crate::encoding::with_randomness;
use crate::stream::{Message, SignStream};
use crate::{CurrentScheme, Error, Item, MessageStream, SchemeId, SigningKey};

trait Erased: Any + Send + Sync {
    fn seed(&self) -> &[u8];
    fn public(&self) -> AnyVerifyingKey;
    fn signer(&self) -> &dyn SignStream;
}

impl<S: CurrentScheme> Erased for SigningKey<S> {
    fn seed(&self) -> &[u8] {
        self.seed()
    }

    fn public(&self) -> AnyVerifyingKey {
        self.verifying_key().into()
    }

    fn signer(&self) -> &dyn SignStream {
        &self.0
    }
}

/// A [`SigningKey`] of any current scheme. Clones share their memory, which is wiped with the last.
///
/// ```
/// use mq_signatures::AnySigningKey;
/// use mq_signatures::signature::{Keypair, Signer, Verifier};
///
/// let key = AnySigningKey::generate("mayo-1".parse()?)?;
/// key.verifying_key().verify(b"hello", &key.sign(b"hello"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct AnySigningKey {
    scheme: SchemeId,
    key: Arc<dyn Erased>,
}

impl AnySigningKey {
    /// A new key, from the operating system's randomness.
    ///
    /// # Errors
    ///
    /// If that fails.
    #[cfg(feature = "getrandom")]
    pub fn generate(scheme: SchemeId) -> Result<Self, Error> {
        Self::generate_from_rng(scheme, &mut getrandom::SysRng)
    }

    /// A new key.
    ///
    /// # Errors
    ///
    /// If `rng` fails.
    pub fn generate_from_rng<R: TryCryptoRng + ?Sized>(
        scheme: SchemeId,
        rng: &mut R,
    ) -> Result<Self, Error> {
        with_scheme!(scheme, S => SigningKey::<S>::try_generate_from_rng(rng).map(Self::from))
            .map_err(|_| Error::Randomness)
    }

    /// Loads a compact secret key. **A seed belongs to one set.** Signatures made with it in two sets of MAYO
    /// can reveal both keys.
    ///
    /// # Errors
    ///
    /// If it has the wrong length.
    pub fn from_seed(scheme: SchemeId, seed: &[u8]) -> Result<Self, Error> {
        with_scheme!(scheme, S => SigningKey::<S>::try_from(seed).map(Self::from))
    }

    /// Its scheme.
    pub fn scheme(&self) -> SchemeId {
        self.scheme
    }

    /// The compact secret key.
    pub fn seed(&self) -> &[u8] {
        self.key.seed()
    }

    /// The same as [`SigningKey::sign_stream`].
    ///
    /// # Errors
    ///
    /// If the operating system's randomness fails.
    #[cfg(feature = "getrandom")]
    pub fn sign_stream(&self, message: &MessageStream) -> Result<AnySignature, Error> {
        self.sign_stream_with_rng(&mut getrandom::SysRng, message)
    }

    /// The same as [`SigningKey::sign_stream_with_rng`].
    ///
    /// # Errors
    ///
    /// If `rng` fails.
    pub fn sign_stream_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &MessageStream,
    ) -> Result<AnySignature, Error> {
        self.sign_message(rng, Message::Streamed(message))
    }

    fn sign_message<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: Message<'_>,
    ) -> Result<AnySignature, Error> {
        let mut bytes = alloc::vec![0; self.scheme.signature_len()].into_boxed_slice();
        let sign =
            |randomness: &[u8]| self.key.signer().sign_stream(message, randomness, &mut bytes);
        with_randomness(self.scheme.sizes(), rng, sign)
            .map(|()| AnySignature { scheme: self.scheme, bytes })
    }
}

impl<S: CurrentScheme> From<SigningKey<S>> for AnySigningKey {
    fn from(key: SigningKey<S>) -> Self {
        Self { scheme: S::ID, key: Arc::new(key) }
    }
}

impl<S: CurrentScheme> TryFrom<AnySigningKey> for SigningKey<S> {
    type Error = Error;

    fn try_from(any: AnySigningKey) -> Result<Self, Error> {
        require(Item::Seed, S::ID, any.scheme)?;
        let key: Arc<dyn Any + Send + Sync> = any.key;
        Ok(Arc::unwrap_or_clone(key.downcast().expect("it is of that scheme")))
    }
}

impl Keypair for AnySigningKey {
    type VerifyingKey = AnyVerifyingKey;

    fn verifying_key(&self) -> AnyVerifyingKey {
        self.key.public()
    }
}

impl RandomizedSigner<AnySignature> for AnySigningKey {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<AnySignature> {
        Ok(self.sign_message(rng, Message::Whole(message))?)
    }
}

/// Takes its randomness from the operating system.
#[cfg(feature = "getrandom")]
impl signature::Signer<AnySignature> for AnySigningKey {
    fn try_sign(&self, message: &[u8]) -> signature::Result<AnySignature> {
        self.try_sign_with_rng(&mut getrandom::SysRng, message)
    }
}

/// Takes constant time.
impl PartialEq for AnySigningKey {
    fn eq(&self, other: &Self) -> bool {
        self.scheme == other.scheme && self.seed().ct_eq(other.seed()).to_bool()
    }
}

impl Eq for AnySigningKey {}

impl ZeroizeOnDrop for AnySigningKey {}

impl fmt::Debug for AnySigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnySigningKey").field("scheme", &self.scheme.name()).finish_non_exhaustive()
    }
}
