//! The prepared secret key.

use alloc::sync::Arc;
use alloc::{vec, vec::Vec};
use core::fmt;

use crypto_common::Generate;
use ctutils::CtEq;
use rand_core::TryCryptoRng;
use signature::{Keypair, RandomizedSigner};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::scheme::Family;
use crate::{Error, Item, Scheme, Signature, VerifyingKey};

/// A family's form of the key pair. It keeps its secrets on the heap, so a move leaves no copy of them.
pub trait Prepared: Clone + Send + Sync {
    fn seed(&self) -> &[u8];

    /// The compact one.
    fn public_key(&self) -> &Arc<Vec<u8>>;

    fn sign(&self, message: &[u8], randomness: &[u8], signature: &mut [u8]) -> Result<(), Error>;
}

/// A secret key, prepared for many signatures. It lives on the heap and is wiped on drop.
///
/// Make one with [`Generate`], or with `try_from` from the bytes of [`seed`](Self::seed).
pub struct SigningKey<S: Scheme>(pub(crate) <S::Family as Family>::SecretKey);

impl<S: Scheme> SigningKey<S> {
    /// The compact secret key, from which all else follows. This is what to store.
    pub fn seed(&self) -> &[u8] {
        self.0.seed()
    }
}

impl<S: Scheme> Generate for SigningKey<S> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut seed = Zeroizing::new(vec![0; S::SEED_LEN]);
        S::FAMILY.draw_seed(rng, &mut seed)?;
        Ok(Self(S::FAMILY.prepare_secret(&seed).expect("a new key is well formed")))
    }
}

impl<S: Scheme> TryFrom<&[u8]> for SigningKey<S> {
    type Error = Error;

    /// Loads a compact secret key. **A seed belongs to one set.** Signatures made with it in two sets of MAYO
    /// can reveal both keys.
    fn try_from(seed: &[u8]) -> Result<Self, Error> {
        S::FAMILY.sizes().check(Item::Seed, S::SEED_LEN, seed)?;
        S::FAMILY.prepare_secret(seed).map(Self)
    }
}

impl<S: Scheme> Keypair for SigningKey<S> {
    type VerifyingKey = VerifyingKey<S>;

    /// Costs next to nothing: the key is prepared when it verifies a second time.
    fn verifying_key(&self) -> VerifyingKey<S> {
        VerifyingKey::unprepared(Arc::clone(self.0.public_key()))
    }
}

impl<S: Scheme> RandomizedSigner<Signature<S>> for SigningKey<S> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature<S>> {
        Ok(Signature::made_with(rng, |randomness, out| self.0.sign(message, randomness, out))?)
    }
}

/// Takes its randomness from the operating system.
#[cfg(feature = "getrandom")]
impl<S: Scheme> signature::Signer<Signature<S>> for SigningKey<S> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<S>> {
        self.try_sign_with_rng(&mut getrandom::SysRng, message)
    }
}

impl<S: Scheme> Clone for SigningKey<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Takes constant time.
impl<S: Scheme> PartialEq for SigningKey<S> {
    fn eq(&self, other: &Self) -> bool {
        self.seed().ct_eq(other.seed()).to_bool()
    }
}

impl<S: Scheme> Eq for SigningKey<S> {}

impl<S: Scheme> ZeroizeOnDrop for SigningKey<S> {}

impl<S: Scheme> fmt::Debug for SigningKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("scheme", &S::NAME).finish_non_exhaustive()
    }
}
