//! The public key.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use kem::{
    Ciphertext, Encapsulate, InvalidKey, Key, KeyExport, KeySizeUser, SharedKey, TryKeyInit,
};
use mq_arch::with_scratch;
use mq_eval::{Coefficients, QuadraticSystem, System};
use mq_field::packed;
use mq_trapdoor::{Element, Generator, Role, Seed};
use rand_core::{CryptoRng, TryCryptoRng};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::scheme::{Label, SIZES_FIT, Set, TAG_LEN, hash};
use crate::{Error, Scheme};

/// The stack that evaluating the public map takes in an optimised build. It wipes nothing itself.
const EVALUATION_FRAMES: usize = 12 * 1024;

/// A public key, prepared for many uses. Clones share their memory.
///
/// Store it with `as_ref`, and load it with `try_from`. The form of [`KeyExport`] and [`TryKeyInit`] is
/// those bytes and then zeros: see [`Scheme::PaddedKeySize`].
#[derive(Clone)]
pub struct EncapsulationKey<S: Scheme>(pub(crate) Arc<Prepared>, PhantomData<S>);

pub(crate) struct Prepared {
    bytes: Vec<u8>,
    /// SHA-256 of those, which binds the hashes of a plaintext to the key.
    pub(crate) digest: [u8; 32],
    system: System,
}

impl Prepared {
    fn encapsulate<F: Element>(
        &self,
        set: &Set<F>,
        randomness: &Seed,
        ciphertext: &mut [u8],
    ) -> [u8; 32] {
        let (encoded, tag) = ciphertext.split_last_chunk_mut::<TAG_LEN>().expect(SIZES_FIT);
        let lens = [set.variables, set.equations, packed::len::<F>(set.equations)];
        let encapsulate = |[plaintext, value, vector]: [&mut [u8]; 3]| {
            let [x, value] = [&mut *plaintext, value].map(bytemuck::cast_slice_mut::<u8, F>);
            Generator::new(randomness, Role::Target, 0).fill_elements(x);
            self.system.evaluate_affine_vartime(x, value)?;
            zeroize::zeroize_stack::<EVALUATION_FRAMES>();
            packed::pack(value, vector)?;
            set.value_format().encode(vector, encoded)?;
            tag.copy_from_slice(&hash(Label::Tag, &self.digest, plaintext)[..TAG_LEN]);
            Ok::<_, mq_field::Error>(hash(Label::Key, &self.digest, plaintext))
        };
        with_scratch(lens, encapsulate).expect(SIZES_FIT)
    }
}

impl<S: Scheme> EncapsulationKey<S> {
    /// `entries` are those of the map that `bytes` encode.
    pub(crate) fn with_entries(bytes: Vec<u8>, entries: &[u8]) -> Self {
        let system = System::new(S::SET.shape(), Coefficients::stored(entries)).expect(SIZES_FIT);
        Self(
            Arc::new(Prepared { digest: Sha256::digest(&bytes).into(), bytes, system }),
            PhantomData,
        )
    }

    /// The public key. `as_ref` gives the same bytes without a copy.
    pub fn to_vec(&self) -> Vec<u8> {
        self.0.bytes.clone()
    }

    /// A ciphertext, and the shared key that it carries. This makes one request, of 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`] if `rng` fails.
    pub fn try_encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Ciphertext<S>, SharedKey<S>), Error> {
        let (mut randomness, mut ciphertext) =
            (Zeroizing::new(Seed::default()), Ciphertext::<S>::default());
        rng.try_fill_bytes(&mut *randomness).map_err(|_| Error::Randomness)?;
        let key = self.0.encapsulate(S::SET, &randomness, &mut ciphertext);
        Ok((ciphertext, key.into()))
    }

    /// Raw encryption: writes the `value` of the public map at `plaintext`. It wipes nothing.
    ///
    /// # Errors
    ///
    /// Unless there is an element for each variable, and one for each equation.
    #[inline]
    pub fn evaluate_vartime(
        &self,
        plaintext: &[S::Field],
        value: &mut [S::Field],
    ) -> Result<(), mq_field::Error> {
        self.0.system.evaluate_affine_vartime(plaintext, value)
    }

    /// The public map P.
    pub fn public_map(&self) -> QuadraticSystem<S::Field> {
        let entries = S::SET.decode_key(self.as_ref()).expect("it is well formed");
        QuadraticSystem::from_packed(S::VARIABLES, S::EQUATIONS, &entries).expect(SIZES_FIT)
    }
}

impl<S: Scheme> TryFrom<&[u8]> for EncapsulationKey<S> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        S::SET.decode_key(bytes).map(|entries| Self::with_entries(bytes.to_vec(), &entries))
    }
}

impl<S: Scheme> AsRef<[u8]> for EncapsulationKey<S> {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl<S: Scheme> Encapsulate for EncapsulationKey<S> {
    type Kem = S;

    fn encapsulate_with_rng<R: CryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> (Ciphertext<S>, SharedKey<S>) {
        self.try_encapsulate_with_rng(rng).expect("the generator cannot fail")
    }
}

impl<S: Scheme> KeySizeUser for EncapsulationKey<S> {
    type KeySize = S::PaddedKeySize;
}

/// The result is on the stack, and for `hfe-2-103` takes 255 KiB.
impl<S: Scheme> KeyExport for EncapsulationKey<S> {
    fn to_bytes(&self) -> Key<Self> {
        let mut padded = Key::<Self>::default();
        padded[..S::PUBLIC_KEY_LEN].copy_from_slice(self.as_ref());
        padded
    }
}

impl<S: Scheme> TryKeyInit for EncapsulationKey<S> {
    fn new(padded: &Key<Self>) -> Result<Self, InvalidKey> {
        let (key, padding) = padded.as_slice().split_at(S::PUBLIC_KEY_LEN);
        Self::try_from(key).ok().filter(|_| padding.iter().all(|&byte| byte == 0)).ok_or(InvalidKey)
    }
}

impl<S: Scheme> PartialEq for EncapsulationKey<S> {
    fn eq(&self, other: &Self) -> bool {
        self.0.bytes == other.0.bytes
    }
}

impl<S: Scheme> Eq for EncapsulationKey<S> {}

impl<S: Scheme> fmt::Debug for EncapsulationKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EncapsulationKey")
            .field("scheme", &S::NAME)
            .field("starts", &format_args!("{:02x?}", &self.0.bytes[..8]))
            .finish_non_exhaustive()
    }
}
