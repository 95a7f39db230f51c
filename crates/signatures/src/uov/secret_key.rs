//! Key generation, and the prepared secret key.

use alloc::sync::Arc;
use alloc::{vec, vec::Vec};

use mq_arch::with_scratch;
use mq_eval::oil_vinegar::Trapdoor;
use zeroize::Zeroizing;

use super::SIZES_FIT;
use super::derive::expand_seed;
use super::parameters::{Parameters, Seed, sized};
use super::sign::Try;
use crate::expand::with_p1_and_p2;
use crate::signing_key::Prepared;
use crate::stream::{Message, SignStream};
use crate::{Error, Item};

/// All of the key pair.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "it is public only for a sealed trait")]
pub struct SecretKey {
    parameters: &'static Parameters,
    /// `sk_seed` ‖ O, as a classic secret key starts.
    seed_and_oil_space: Zeroizing<Vec<u8>>,
    trapdoor: Trapdoor,
    /// `pk_seed` ‖ P3.
    public_key: Arc<Vec<u8>>,
}

impl SecretKey {
    pub(crate) fn new(parameters: &'static Parameters, seed: &Seed) -> Self {
        let layer = parameters.layer;
        let mut seed_and_oil_space = Zeroizing::new(vec![0; seed.len() + layer.oil_space_len()]);
        let mut public_key = vec![0; parameters.len(Item::PublicKey)];
        let (stored_seed, oil_space) = seed_and_oil_space.split_at_mut(seed.len());
        let (public_seed, p3) = public_key.split_first_chunk_mut().expect(SIZES_FIT);

        let trapdoor = with_scratch([], |[]| {
            stored_seed.copy_from_slice(seed);
            *public_seed = expand_seed(seed, oil_space);
            with_p1_and_p2(public_seed, |stream| Trapdoor::new(layer, oil_space, stream, p3))
        })
        .expect(SIZES_FIT);
        Self { parameters, seed_and_oil_space, trapdoor, public_key: Arc::new(public_key) }
    }

    fn secrets(&self) -> (&Seed, &[u8]) {
        self.seed_and_oil_space.split_first_chunk().expect(SIZES_FIT)
    }

    pub(super) fn attempt(&self, current: &mut Try<'_>) -> Result<(), mq_eval::Error> {
        self.trapdoor
            .linearize(current.w, &mut |equations| current.finish(equations, self.secrets().1))
    }

    /// `sk_seed` ‖ O ‖ P1 ‖ S.
    pub(super) fn to_classic(&self) -> Zeroizing<Vec<u8>> {
        let mut classic = Zeroizing::new(vec![0; self.parameters.len(Item::ClassicSecretKey)]);
        let (start, matrices) = classic.split_at_mut(self.seed_and_oil_space.len());
        start.copy_from_slice(&self.seed_and_oil_space);
        self.trapdoor.write_matrices(matrices).expect(SIZES_FIT);
        classic
    }
}

impl Prepared for SecretKey {
    fn seed(&self) -> &[u8] {
        self.secrets().0
    }

    fn public_key(&self) -> &Arc<Vec<u8>> {
        &self.public_key
    }

    fn sign(&self, message: &[u8], salt: &[u8], signature: &mut [u8]) -> Result<(), Error> {
        self.sign_stream(Message::Whole(message), salt, signature)
    }
}

impl SignStream for SecretKey {
    fn sign_stream(
        &self,
        message: Message<'_>,
        salt: &[u8],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let attempt = &mut |current: &mut Try<'_>| self.attempt(current);
        self.parameters.sign_with(self.secrets().0, message, sized(salt), signature, attempt)
    }
}
