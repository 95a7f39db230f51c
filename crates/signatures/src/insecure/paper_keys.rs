//! The prepared keys of the sets of the papers.

use alloc::sync::Arc;
use alloc::{vec, vec::Vec};

use mq_eval::QuadraticSystem;
use mq_field::Field;
use zeroize::Zeroizing;

use super::paper::{Construction, Paper, PaperScheme};
use crate::public_map::ClaimReader;
use crate::scheme::SIZES_FIT;
use crate::signing_key::Prepared;
use crate::{Error, Signature, VerifyingKey};

/// All of the key pair.
#[expect(missing_debug_implementations, reason = "it is public only for a sealed trait")]
pub struct SecretKey<C: Construction> {
    set: &'static Paper<C>,
    seed: Zeroizing<Vec<u8>>,
    pub(super) trapdoor: C::Trapdoor,
    public_key: Arc<Vec<u8>>,
}

impl<C: Construction> SecretKey<C> {
    pub(super) fn new(set: &'static Paper<C>, seed: &[u8]) -> Result<Self, Error> {
        let (trapdoor, public_key) = C::expand(set, seed)?;
        Ok(Self { set, seed: seed.to_vec().into(), trapdoor, public_key: public_key.into() })
    }
}

// Deriving this would ask the same of `C`.
impl<C: Construction> Clone for SecretKey<C> {
    fn clone(&self) -> Self {
        let (seed, public_key) = (self.seed.clone(), Arc::clone(&self.public_key));
        Self { set: self.set, seed, trapdoor: self.trapdoor.clone(), public_key }
    }
}

impl<C: Construction> Prepared for SecretKey<C> {
    fn seed(&self) -> &[u8] {
        &self.seed
    }

    fn public_key(&self) -> &Arc<Vec<u8>> {
        &self.public_key
    }

    fn sign(&self, message: &[u8], salt: &[u8], signature: &mut [u8]) -> Result<(), Error> {
        C::sign(self.set, &self.trapdoor, [&self.seed, message, salt], signature)
    }
}

impl<C: Construction> ClaimReader for Paper<C> {
    fn read_claim(&self, message: &[u8], signature: &[u8], point: &mut [u8], value: &mut [u8]) {
        self.decode_claim(message, signature, point, value).expect("a `Signature` is well formed");
    }
}

impl<S: PaperScheme> VerifyingKey<S> {
    /// The public map P.
    pub fn public_map(&self) -> QuadraticSystem<S::Field> {
        let format = S::FAMILY.key_format;
        let mut entries = vec![0; S::FAMILY.shape().byte_len()];
        format
            .decode(self.as_ref(), &mut entries[..format.packed_len()])
            .expect("it is well formed");
        QuadraticSystem::from_packed(S::VARIABLES, S::EQUATIONS, &entries).expect(SIZES_FIT)
    }
}

impl<S: PaperScheme> Signature<S> {
    /// The point that it is.
    pub fn preimage(&self) -> Vec<S::Field> {
        let mut preimage = vec![S::Field::ZERO; S::VARIABLES];
        S::FAMILY.decode_signature(self.as_ref(), &mut preimage).expect("it is well formed");
        preimage
    }
}
