//! The secret key.

use alloc::vec::Vec;
use core::fmt;

use kem::consts::U32;
use kem::{
    Ciphertext, Decapsulate, Decapsulator, Generate, Key, KeyExport, KeyInit, KeySizeUser,
    SharedKey,
};
use mq_arch::with_scratch;
use mq_field::packed;
use mq_trapdoor::big_field::Trapdoor;
use mq_trapdoor::{Element, Error as TrapdoorError, Seed};
use rand_core::TryCryptoRng;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::scheme::{Label, SIZES_FIT, Set, TAG_LEN, hash};
use crate::{EncapsulationKey, Error, Item, Scheme};

/// A secret key, prepared for many uses. It lives on the heap and is wiped on drop.
///
/// Make one with [`Generate`], or with `try_from` from the bytes of [`seed`](Self::seed).
#[derive(Clone)]
pub struct DecapsulationKey<S: Scheme> {
    seed: Zeroizing<Vec<u8>>,
    trapdoor: Trapdoor<S::Field>,
    public: EncapsulationKey<S>,
}

/// The shared key of the plaintext that has the value and the tag of `ciphertext`, if one has.
fn open<F: Element>(
    set: &Set<F>,
    trapdoor: &Trapdoor<F>,
    digest: &[u8; 32],
    ciphertext: &[u8],
) -> Result<Option<[u8; 32]>, TrapdoorError> {
    let (encoded, tag) = ciphertext.split_last_chunk::<TAG_LEN>().expect(SIZES_FIT);
    with_scratch([packed::len::<F>(set.equations), set.equations], |[vector, value]| {
        let value = bytemuck::cast_slice_mut(value);
        set.value_format().decode(encoded, vector)?;
        packed::unpack(vector, value)?;
        let candidates = trapdoor.preimages(value, &[])?;
        let mut plaintexts =
            bytemuck::cast_slice::<F, u8>(candidates.elements()).chunks(set.variables);
        let plaintext =
            plaintexts.find(|plaintext| hash(Label::Tag, digest, plaintext).starts_with(tag));
        Ok(plaintext.map(|plaintext| hash(Label::Key, digest, plaintext)))
    })
}

impl<S: Scheme> DecapsulationKey<S> {
    fn from_seed(seed: &Seed) -> Self {
        let expand = |[]: [&mut [u8]; 0]| (S::SET.trapdoor)(seed);
        let trapdoor = with_scratch([], expand).expect("some draw of each map can be inverted");
        let public = trapdoor.with_public_entries(|entries| {
            EncapsulationKey::with_entries(S::SET.encode_key(entries), entries)
        });
        Self { seed: seed.to_vec().into(), trapdoor, public }
    }

    /// The 32 bytes from which all else follows. This is what to store. A seed belongs to one set.
    pub fn seed(&self) -> &[u8] {
        &self.seed
    }

    /// The raw trapdoor, whose [`preimages`](Trapdoor::preimages) are all the plaintexts of a value.
    pub fn trapdoor(&self) -> &Trapdoor<S::Field> {
        &self.trapdoor
    }

    /// The shared key that `ciphertext` carries. Where this gives an error,
    /// [`decapsulate`](Decapsulate::decapsulate) gives a key that no sender has.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::Malformed`] or [`Error::InvalidCiphertext`].
    pub fn decapsulate_checked(&self, ciphertext: &[u8]) -> Result<SharedKey<S>, Error> {
        S::SET.check(Item::Ciphertext, S::CIPHERTEXT_LEN, ciphertext)?;
        match open(S::SET, &self.trapdoor, &self.public.0.digest, ciphertext) {
            Ok(Some(key)) => Ok(key.into()),
            Err(error @ TrapdoorError::Malformed(_)) => {
                Err(S::SET.refusal(Item::Ciphertext, error))
            }
            _ => Err(Error::InvalidCiphertext),
        }
    }
}

impl<S: Scheme> Decapsulator for DecapsulationKey<S> {
    type Kem = S;

    fn encapsulation_key(&self) -> &EncapsulationKey<S> {
        &self.public
    }
}

/// A ciphertext that no sender made for this key gives a hash of itself and the seed.
impl<S: Scheme> Decapsulate for DecapsulationKey<S> {
    fn decapsulate(&self, ciphertext: &Ciphertext<S>) -> SharedKey<S> {
        self.decapsulate_checked(ciphertext).unwrap_or_else(|_| {
            let seed = self.seed().try_into().expect(SIZES_FIT);
            let reject = |[]: [&mut [u8]; 0]| {
                Ok::<_, TrapdoorError>(hash(Label::Rejection, seed, ciphertext))
            };
            with_scratch([], reject).expect(SIZES_FIT).into()
        })
    }
}

impl<S: Scheme> Generate for DecapsulationKey<S> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut seed = Zeroizing::new(Seed::default());
        rng.try_fill_bytes(&mut *seed).map(|()| Self::from_seed(&seed))
    }
}

impl<S: Scheme> TryFrom<&[u8]> for DecapsulationKey<S> {
    type Error = Error;

    /// Prepares a seed.
    fn try_from(seed: &[u8]) -> Result<Self, Error> {
        S::SET.check(Item::Seed, S::SEED_LEN, seed)?;
        Ok(Self::from_seed(seed.try_into().expect(SIZES_FIT)))
    }
}

impl<S: Scheme> KeySizeUser for DecapsulationKey<S> {
    type KeySize = U32;
}

impl<S: Scheme> KeyInit for DecapsulationKey<S> {
    fn new(seed: &Key<Self>) -> Self {
        Self::from_seed(&seed.0)
    }
}

impl<S: Scheme> KeyExport for DecapsulationKey<S> {
    fn to_bytes(&self) -> Key<Self> {
        self.seed().try_into().expect(SIZES_FIT)
    }
}

impl<S: Scheme> ZeroizeOnDrop for DecapsulationKey<S> {}

impl<S: Scheme> fmt::Debug for DecapsulationKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DecapsulationKey").field("scheme", &S::NAME).finish_non_exhaustive()
    }
}
