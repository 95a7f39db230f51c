//! Hashing and encodings for the sets of the papers.

use mq_arch::with_public_scratch;
use mq_eval::{Coefficients, Shape, evaluate_streamed};
use mq_field::{Packing, packed};
use mq_trapdoor::encoding::Format;
use mq_trapdoor::{Element, Error as TrapdoorError, Generator, Role, Seed};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::RawScheme;
use crate::scheme::{Family, SIZES_FIT, Sizes};
use crate::{Error, Item, Signature};

/// A set of the papers, or a [`Custom`](super::Custom) one. A signature is a preimage of [`target`].
pub trait PaperScheme: RawScheme<Family = Paper<<Self as PaperScheme>::Construction>> {
    #[doc(hidden)]
    type Construction: Construction<Field = <Self as RawScheme>::Field>;

    /// The number of variables in the public map.
    const VARIABLES: usize = Self::FAMILY.variables;
    /// The number of its equations.
    const EQUATIONS: usize = Self::FAMILY.equations;
}

/// What a kind of trapdoor adds to the encodings.
pub trait Construction: Sized + Sync + 'static {
    type Field: Element;

    /// Writes the value that the public map has at a signature of `message`.
    #[inline]
    fn target(&self, message: &[u8], value: &mut [Self::Field]) {
        hash_message(message, &mut Seed::default(), value);
    }

    /// Writes the `key` that follows from a random `seed`.
    fn write_key(&self, seed: &Seed, key: &mut [u8]) {
        key.copy_from_slice(seed);
    }

    /// Takes a key, a message and a salt.
    fn sign_once(set: &Paper<Self>, inputs: [&[u8]; 3], signature: &mut [u8]) -> Result<(), Error>;

    #[cfg(feature = "alloc")]
    type Trapdoor: Clone + Send + Sync;

    /// The trapdoor of `key`, and its public key.
    #[cfg(feature = "alloc")]
    fn expand(
        set: &Paper<Self>,
        key: &[u8],
    ) -> Result<(Self::Trapdoor, alloc::vec::Vec<u8>), Error>;

    #[cfg(feature = "alloc")]
    fn sign(
        set: &Paper<Self>,
        trapdoor: &Self::Trapdoor,
        inputs: [&[u8]; 3],
        signature: &mut [u8],
    ) -> Result<(), Error>;
}

/// Writes the `value` that the public map of `S` has at a signature of `message`.
///
/// Except in SFLASH, that is the first elements of the [`Generator`] of SHA-256(`message`),
/// [`Role::Target`] and 0.
///
/// # Errors
///
/// Unless it has an element for each equation.
pub fn target<S: PaperScheme>(
    message: &[u8],
    value: &mut [S::Field],
) -> Result<(), mq_field::Error> {
    mq_field::Error::check_dimension("the length of the value", S::EQUATIONS, value.len())?;
    S::FAMILY.construction.target(message, value);
    Ok(())
}

/// Writes the `digest` of `message`, and its target.
#[inline(never)]
pub(super) fn hash_message<F: Element>(message: &[u8], digest: &mut Seed, target: &mut [F]) {
    hash(&[message], digest);
    Generator::new(digest, Role::Target, 0).fill_elements(target);
}

#[inline(never)]
fn hash(parts: &[&[u8]], digest: &mut Seed) {
    let mut hash = Sha256::new();
    parts.iter().for_each(|part| hash.update(part));
    hash.finalize_into(digest.into());
}

/// The stack that [`hash`] takes in an optimised build.
const HASH_FRAMES: usize = 1024;

/// No set has more variables, or more equations.
pub(super) const MAX_VARIABLES: usize = mq_trapdoor::layered::Design::MAX_VARIABLES;

/// One set.
#[derive(Debug)]
pub struct Paper<C> {
    pub(crate) sizes: Sizes,
    pub(super) variables: usize,
    pub(super) equations: usize,
    /// Whether the public key has a constant term.
    pub(super) has_constant: bool,
    pub(super) key_format: Format,
    signature_format: Format,
    pub(super) construction: C,
}

impl<F: Element, C: Construction<Field = F>> Paper<C> {
    const PACKING: Packing = Packing::of::<F>();

    /// `sizes` is the variables, the equations, and the bytes in a secret key and in a salt.
    pub(super) const fn new(
        name: &'static str,
        sizes: [usize; 4],
        has_constant: bool,
        construction: C,
    ) -> Self {
        let [variables, equations, seed, randomness] = sizes;
        let key_format = Format::of_public_map(Self::PACKING, variables, equations);
        let key_format = if has_constant { key_format.and_one_more() } else { key_format };
        let signature_format = Format::new(Self::PACKING, 1, variables);
        let (public_key, signature) = (key_format.encoded_len(), signature_format.encoded_len());
        let sizes = Sizes { name, seed, public_key, signature, randomness };
        Self {
            sizes,
            variables,
            equations,
            has_constant,
            key_format,
            signature_format,
            construction,
        }
    }

    /// Lends `work` zeros for a point and for a value. For all but the largest sets, that takes little stack.
    #[inline]
    pub(super) fn with_vectors<T>(&self, work: impl FnOnce(&mut [F], &mut [F]) -> T) -> T {
        #[inline(never)]
        fn with_room<F: Element, T, const ROOM: usize>(
            n: usize,
            m: usize,
            work: impl FnOnce(&mut [F], &mut [F]) -> T,
        ) -> T {
            let mut room = [F::ZERO; ROOM];
            let (point, rest) = room.split_at_mut(n);
            work(point, &mut rest[..m])
        }
        if self.variables + self.equations <= 64 {
            with_room::<F, T, 64>(self.variables, self.equations, work)
        } else {
            with_room::<F, T, { 2 * MAX_VARIABLES }>(self.variables, self.equations, work)
        }
    }

    /// The private map's randomness is SHA-256(key ‖ `salt` ‖ SHA-256(`message`)). So it stays secret,
    /// and differs between messages, even if the salt is neither.
    #[inline(always)]
    pub(super) fn sign_by(
        &self,
        private_map: impl FnOnce(&[F], &Seed, &mut [F]) -> Result<(), TrapdoorError>,
        [seed, message, salt]: [&[u8]; 3],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let signed = self.with_vectors(
            #[inline(always)]
            |preimage, value| {
                let (mut digest, mut randomness) =
                    (Seed::default(), Zeroizing::new(Seed::default()));
                hash_message(message, &mut digest, value);
                hash(&[seed, salt, &digest], &mut randomness);
                zeroize::zeroize_stack::<HASH_FRAMES>();
                private_map(value, &randomness, preimage)
                    .map(|()| self.encode_signature(preimage, signature))
                    .is_ok()
            },
        );
        // All lengths fit, so a private map fails in only one way.
        if signed { Ok(()) } else { Err(Error::TriesExhausted) }
    }

    #[inline(never)]
    pub(super) fn encode_signature(&self, preimage: &[F], signature: &mut [u8]) {
        let done = match Self::PACKING.is_dense() {
            true => packed::pack(preimage, signature),
            false => self.signature_format.encode(bytemuck::cast_slice(preimage), signature),
        };
        done.expect(SIZES_FIT);
    }

    /// Writes the packed preimage.
    #[inline]
    fn decode_packed(&self, signature: &[u8], packed: &mut [u8]) -> Result<(), Error> {
        let decoded = self.signature_format.decode(signature, packed);
        decoded.map_err(|error| self.sizes.refusal(Item::Signature, error))
    }

    #[inline(never)]
    pub(super) fn decode_signature(
        &self,
        signature: &[u8],
        preimage: &mut [F],
    ) -> Result<(), Error> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(preimage);
        self.decode_packed(signature, &mut bytes[..self.signature_format.packed_len()])?;
        if Self::PACKING.bits() < 8 {
            Self::PACKING.unpack(signature, bytes);
        }
        Ok(())
    }

    /// P, with one more variable that is always 1.
    pub(super) fn shape(&self) -> Shape {
        Shape::new(Self::PACKING, self.variables + 1, self.equations).expect(SIZES_FIT)
    }

    /// Lends `work` the coefficients of that, as they are decoded from `public_key`.
    pub(super) fn with_coefficients<T>(
        &self,
        public_key: &[u8],
        work: impl FnOnce(Coefficients<'_>) -> Result<T, mq_eval::Error>,
    ) -> Result<T, Error> {
        let (mut decode, mut decoded) =
            (self.key_format.decoder_of(public_key).expect(SIZES_FIT), Ok(()));
        let constant =
            &[0; MAX_VARIABLES][..if self.has_constant { 0 } else { self.shape().entry_len() }];
        let generator =
            &mut |_, entries: &mut [u8]| decoded = decoded.and_then(|()| decode(entries));
        let result = work(Coefficients::generated(generator, constant)).expect(SIZES_FIT);
        decoded.map(|()| result).map_err(|error| self.sizes.refusal(Item::PublicKey, error))
    }

    /// Writes the packed point (s, 1) and the packed value that `signature` claims for it.
    pub(super) fn decode_claim(
        &self,
        message: &[u8],
        signature: &[u8],
        point: &mut [u8],
        value: &mut [u8],
    ) -> Result<(), Error> {
        self.decode_packed(signature, &mut point[..self.signature_format.packed_len()])?;
        Self::PACKING.set(point, self.variables, [1]);
        self.with_vectors(|_, elements| {
            self.construction.target(message, elements);
            packed::pack(elements, value).expect(SIZES_FIT);
        });
        Ok(())
    }
}

impl<C: Construction> Family for Paper<C> {
    fn sizes(&self) -> &Sizes {
        &self.sizes
    }

    fn check_signature(&self, signature: &[u8]) -> Result<(), Error> {
        self.with_vectors(|preimage, _| self.decode_signature(signature, preimage))
    }

    fn sign_once(
        &self,
        seed: &[u8],
        message: &[u8],
        salt: &[u8],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        C::sign_once(self, [seed, message, salt], signature)
    }

    fn verify_once(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        let shape = self.shape();
        let lens = [shape.point_len(), shape.entry_len(), shape.entry_len()];
        let verify = |[point, claimed, value]: [&mut [u8]; 3]| {
            self.decode_claim(message, signature, point, claimed)?;
            self.with_coefficients(public_key, |p| evaluate_streamed(shape, p, point, value))?;
            if value == claimed { Ok(()) } else { Err(Error::InvalidSignature) }
        };
        with_public_scratch(lens, |buffers| Ok::<_, mq_eval::Error>(verify(buffers)))
            .expect(SIZES_FIT)
    }

    #[cfg(feature = "alloc")]
    type SecretKey = super::paper_keys::SecretKey<C>;

    fn draw_seed<R: rand_core::TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        key: &mut [u8],
    ) -> Result<(), R::Error> {
        let mut seed = Zeroizing::new(Seed::default());
        rng.try_fill_bytes(&mut *seed)?;
        self.construction.write_key(&seed, key);
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn prepare_secret(&'static self, seed: &[u8]) -> Result<Self::SecretKey, Error> {
        super::paper_keys::SecretKey::new(self, seed)
    }

    #[cfg(feature = "alloc")]
    type PublicKey = crate::public_map::PublicMap;

    #[cfg(feature = "alloc")]
    fn prepare_public(&'static self, key: &[u8]) -> Result<Self::PublicKey, Error> {
        let system = self.with_coefficients(key, |p| mq_eval::System::new(self.shape(), p))?;
        Ok(crate::public_map::PublicMap { reader: self, system })
    }
}

impl<S: PaperScheme> Signature<S> {
    /// The signature that is this point, which a forgery may have found.
    ///
    /// # Errors
    ///
    /// Unless it has an element for each variable.
    pub fn from_preimage(preimage: &[S::Field]) -> Result<Self, mq_field::Error> {
        mq_field::Error::check_dimension(
            "the length of the preimage",
            S::VARIABLES,
            preimage.len(),
        )?;
        let mut bytes = S::zero_signature();
        S::FAMILY.encode_signature(preimage, bytes.as_mut());
        Ok(Self(bytes))
    }
}
