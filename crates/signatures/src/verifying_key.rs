//! The prepared public key.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::sync::atomic::{AtomicBool, Ordering};

use once_cell::race::OnceBox;
use signature::Verifier;

use crate::scheme::{Family, Sealed};
use crate::{BatchError, Error, Item, Scheme, Signature};

/// A family's form of the public key. The signatures that it is given are well formed.
pub trait Verify: Send + Sync {
    fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error>;

    fn verify_batch(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>,
    ) -> Result<(), BatchError> {
        let (mut failed, mut total) = (Vec::new(), 0);
        for (message, signature) in pairs {
            failed.extend(
                self.verify(message.as_ref(), signature.as_ref()).is_err().then_some(total),
            );
            total += 1;
        }
        BatchError::unless_none(failed, total)
    }
}

type PublicKey<S> = <<S as Sealed>::Family as Family>::PublicKey;

/// A public key, prepared for many verifications. Clones share their memory.
#[derive(Clone)]
pub struct VerifyingKey<S: Scheme> {
    compact: Arc<Vec<u8>>,
    lazy: Arc<Lazy<PublicKey<S>>>,
}

struct Lazy<T> {
    map: OnceBox<T>,
    has_verified: AtomicBool,
}

impl<S: Scheme> VerifyingKey<S> {
    /// `compact` must be well formed.
    pub(crate) fn unprepared(compact: Arc<Vec<u8>>) -> Self {
        Self { compact, lazy: Arc::new(Lazy { map: OnceBox::new(), has_verified: false.into() }) }
    }

    pub(crate) fn map(&self) -> &PublicKey<S> {
        let prepare = || S::FAMILY.prepare_public(&self.compact).expect("it is well formed");
        self.lazy.map.get_or_init(|| Box::new(prepare()))
    }

    /// Preparing a key takes longer than using it once as it is, and many keys are used only once.
    #[inline]
    pub(crate) fn map_unless_first_use(&self) -> Option<&PublicKey<S>> {
        let Lazy { map, has_verified } = &*self.lazy;
        map.get().or_else(|| has_verified.swap(true, Ordering::Relaxed).then(|| self.map()))
    }

    /// The compact public key. `as_ref` gives the same bytes without a copy.
    pub fn to_vec(&self) -> Vec<u8> {
        self.compact.to_vec()
    }

    /// Verifies each pair of a message and its signature. That accepts exactly what verifying them
    /// one by one does. For UOV on the vector back ends, it is faster from eight pairs on.
    ///
    /// # Errors
    ///
    /// If any signature is invalid. The error lists all that are.
    pub fn verify_batch<'a, M: AsRef<[u8]>>(
        &self,
        pairs: impl IntoIterator<Item = (M, &'a Signature<S>)>,
    ) -> Result<(), BatchError> {
        self.map().verify_batch(pairs)
    }
}

impl<S: Scheme> TryFrom<&[u8]> for VerifyingKey<S> {
    type Error = Error;

    /// Prepares a compact public key.
    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        S::FAMILY.sizes().check(Item::PublicKey, S::PUBLIC_KEY_LEN, bytes)?;
        let map = OnceBox::with_value(Box::new(S::FAMILY.prepare_public(bytes)?));
        Ok(Self {
            compact: Arc::new(bytes.to_vec()),
            lazy: Arc::new(Lazy { map, has_verified: false.into() }),
        })
    }
}

impl<S: Scheme> Verifier<Signature<S>> for VerifyingKey<S> {
    fn verify(&self, message: &[u8], signature: &Signature<S>) -> signature::Result<()> {
        Ok(match self.map_unless_first_use() {
            Some(map) => map.verify(message, signature.as_ref()),
            None => S::FAMILY.verify_once(&self.compact, message, signature.as_ref()),
        }?)
    }
}

impl<S: Scheme> AsRef<[u8]> for VerifyingKey<S> {
    fn as_ref(&self) -> &[u8] {
        &self.compact
    }
}

impl<S: Scheme> PartialEq for VerifyingKey<S> {
    fn eq(&self, other: &Self) -> bool {
        self.compact == other.compact
    }
}

impl<S: Scheme> Eq for VerifyingKey<S> {}

impl<S: Scheme> Hash for VerifyingKey<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.compact.hash(state);
    }
}

impl<S: Scheme> fmt::Debug for VerifyingKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VerifyingKey")
            .field("scheme", &S::NAME)
            .field("starts", &format_args!("{:02x?}", &self.compact[..8.min(S::PUBLIC_KEY_LEN)]))
            .finish_non_exhaustive()
    }
}
