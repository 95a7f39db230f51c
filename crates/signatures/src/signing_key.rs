//! The prepared secret key.

use core::fmt;
use core::marker::PhantomData;

use crypto_common::Generate;
use rand_core::TryCryptoRng;
use signature::{Keypair, RandomizedSigner};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::uov::{self, SecretKey};
use crate::{Error, Scheme, Signature, VerifyingKey};

/// A secret key, prepared for many signatures. It lives on the heap and is wiped on drop.
///
/// Make one with [`Generate`], or with `try_from` from the bytes of [`seed`](Self::seed).
#[derive(Clone)]
pub struct SigningKey<S: Scheme>(pub(crate) SecretKey, pub(crate) PhantomData<S>);

impl<S: Scheme> SigningKey<S> {
    /// The compact secret key, from which all else follows. This is what to store.
    pub fn seed(&self) -> &[u8] {
        self.0.seed()
    }
}

impl<S: Scheme> Generate for SigningKey<S> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut seed = Zeroizing::new(uov::Seed::default());
        rng.try_fill_bytes(&mut *seed)?;
        Ok(Self(SecretKey::new(S::PARAMETERS, &seed), PhantomData))
    }
}

impl<S: Scheme> TryFrom<&[u8]> for SigningKey<S> {
    type Error = Error;

    /// Prepares a compact secret key.
    fn try_from(seed: &[u8]) -> Result<Self, Error> {
        Ok(Self(SecretKey::new(S::PARAMETERS, S::PARAMETERS.check_seed(seed)?), PhantomData))
    }
}

impl<S: Scheme> Keypair for SigningKey<S> {
    type VerifyingKey = VerifyingKey<S>;

    /// Costs next to nothing: the key is prepared when it first verifies.
    fn verifying_key(&self) -> VerifyingKey<S> {
        VerifyingKey::unprepared(self.0.public_key())
    }
}

impl<S: Scheme> RandomizedSigner<Signature<S>> for SigningKey<S> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature<S>> {
        let salt = uov::draw_salt(rng)?;
        Ok(Signature::written_by(|signature| self.0.sign(message, &salt, signature))?)
    }
}

/// Takes its randomness from the operating system.
#[cfg(feature = "getrandom")]
impl<S: Scheme> signature::Signer<Signature<S>> for SigningKey<S> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<S>> {
        self.try_sign_with_rng(&mut getrandom::SysRng, message)
    }
}

impl<S: Scheme> ZeroizeOnDrop for SigningKey<S> {}

impl<S: Scheme> fmt::Debug for SigningKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("scheme", &S::NAME).finish_non_exhaustive()
    }
}
