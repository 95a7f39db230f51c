//! The prepared keys of the sets of the papers.

use alloc::sync::Arc;
use alloc::{vec, vec::Vec};

use mq_eval::QuadraticSystem;
use mq_field::Field;
use mq_trapdoor::Element;
use mq_trapdoor::layered::{Solver, Trapdoor};
use rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use super::paper::{Paper, PaperScheme};
use crate::public_map::ClaimReader;
use crate::scheme::SIZES_FIT;
use crate::signing_key::Prepared;
use crate::{Error, Item, Signature, SigningKey, VerifyingKey};

/// All of the key pair.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "it is public only for a sealed trait")]
pub struct SecretKey<F: Element> {
    set: &'static Paper<F>,
    seed: Zeroizing<Vec<u8>>,
    pub(super) trapdoor: Trapdoor<F>,
    public_key: Arc<Vec<u8>>,
}

impl<F: Element> SecretKey<F> {
    pub(super) fn new(set: &'static Paper<F>, seed: &[u8]) -> Result<Self, Error> {
        let trapdoor = Trapdoor::new(set.key(seed)?).expect(SIZES_FIT);
        let public_key = Arc::new(trapdoor.public_key().expect(SIZES_FIT));
        Ok(Self { set, seed: seed.to_vec().into(), trapdoor, public_key })
    }

    fn sign_by(
        &self,
        solver: Solver,
        message: &[u8],
        salt: &[u8],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let private_map =
            |y: &_, randomness: &_, x: &mut _| self.trapdoor.private_map(solver, y, randomness, x);
        self.set.sign_by(private_map, [&self.seed, message, salt], signature)
    }
}

impl<F: Element> Prepared for SecretKey<F> {
    fn seed(&self) -> &[u8] {
        &self.seed
    }

    fn public_key(&self) -> &Arc<Vec<u8>> {
        &self.public_key
    }

    fn sign(&self, message: &[u8], salt: &[u8], signature: &mut [u8]) -> Result<(), Error> {
        self.sign_by(Solver::default(), message, salt, signature)
    }
}

impl<F: Element> ClaimReader for Paper<F> {
    fn read_claim(&self, message: &[u8], signature: &[u8], point: &mut [u8], value: &mut [u8]) {
        self.decode_claim(message, signature, point, value).expect("a `Signature` is well formed");
    }
}

impl<S: PaperScheme> SigningKey<S> {
    /// Signs with another `solver` than the fastest.
    ///
    /// # Errors
    ///
    /// If `rng` fails, and [`Error::TriesExhausted`].
    pub fn sign_with_solver<R: TryCryptoRng + ?Sized>(
        &self,
        solver: Solver,
        rng: &mut R,
        message: &[u8],
    ) -> Result<Signature<S>, Error> {
        Signature::made_with(rng, |salt, signature| {
            self.0.sign_by(solver, message, salt, signature)
        })
    }
}

/// Does as [`sign`](crate::sign) by Lanczos's method, and stores no matrix. See
/// [`Key::private_map_matrix_free`](mq_trapdoor::layered::Key::private_map_matrix_free).
///
/// # Errors
///
/// The same, and [`Error::TriesExhausted`].
pub fn sign_matrix_free<S: PaperScheme, R: TryCryptoRng + ?Sized>(
    seed: &[u8],
    message: &[u8],
    rng: &mut R,
) -> Result<Signature<S>, Error> {
    S::FAMILY.sizes.check(Item::Seed, S::SEED_LEN, seed)?;
    let key = S::FAMILY.key(seed)?;
    let private_map =
        |y: &_, randomness: &_, x: &mut _| key.private_map_matrix_free(y, randomness, x);
    Signature::made_with(rng, |salt, signature| {
        S::FAMILY.sign_by(private_map, [seed, message, salt], signature)
    })
}

impl<S: PaperScheme> VerifyingKey<S> {
    /// The public map P.
    pub fn public_map(&self) -> QuadraticSystem<S::Field> {
        let (format, design) = (S::FAMILY.key_format, S::DESIGN);
        let mut entries = vec![0; S::FAMILY.shape().byte_len()];
        format
            .decode(self.as_ref(), &mut entries[..format.packed_len()])
            .expect("it is well formed");
        QuadraticSystem::from_packed(design.variables(), design.equations(), &entries)
            .expect(SIZES_FIT)
    }
}

impl<S: PaperScheme> Signature<S> {
    /// The point that it is.
    pub fn preimage(&self) -> Vec<S::Field> {
        let mut preimage = vec![S::Field::ZERO; S::DESIGN.variables()];
        S::FAMILY.decode_signature(self.as_ref(), &mut preimage).expect("it is well formed");
        preimage
    }
}
