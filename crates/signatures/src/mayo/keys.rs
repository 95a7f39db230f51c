//! Key generation, and the prepared keys.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::{vec, vec::Vec};

use mq_arch::{Secrecy, with_scratch};
use mq_eval::oil_vinegar::{Gram, Public, Secret, Trapdoor};
use mq_eval::{Coefficients, System};
use once_cell::race::OnceBox;
use zeroize::Zeroizing;

use super::memory::Memory;
use super::{Parameters, SIZES_FIT};
use crate::Error;
use crate::expand::with_p1_and_p2;
use crate::signing_key::Prepared;
use crate::stream::{Message, SignStream, VerifyStream};
use crate::verifying_key::Verify;

/// All of the key pair.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "it is public only for a sealed trait")]
pub struct SecretKey {
    parameters: &'static Parameters,
    /// `seed_sk`, and then the columns of O.
    secrets: Zeroizing<Vec<u8>>,
    /// `seed_pk` ‖ P3.
    public_key: Arc<Vec<u8>>,
    /// P1 and L. They take longer than the public key, and so wait for the first signature.
    trapdoor: OnceBox<Trapdoor>,
}

impl SecretKey {
    pub(super) fn new(parameters: &'static Parameters, seed: &[u8]) -> Self {
        let layer = parameters.layer;
        let mut secrets = Zeroizing::new(vec![0; seed.len() + layer.oil_space_len()]);
        let mut public_key = vec![0; parameters.sizes.public_key];
        let (stored_seed, oil_space) = secrets.split_at_mut(seed.len());
        let (public_seed, p3) = public_key.split_first_chunk_mut().expect(SIZES_FIT);
        stored_seed.copy_from_slice(seed);
        *public_seed = parameters.expand_seed(seed, oil_space);
        Memory::SECRET.lend([Memory::SECRET.len], |[memory]| {
            with_p1_and_p2(public_seed, |stream| layer.write_p3(oil_space, stream, p3, memory))
        });
        Self { parameters, secrets, public_key: Arc::new(public_key), trapdoor: OnceBox::new() }
    }

    fn oil_space(&self) -> &[u8] {
        &self.secrets[self.parameters.sizes.seed..]
    }

    fn trapdoor(&self) -> &Trapdoor {
        self.trapdoor.get_or_init(|| {
            let (public_seed, p3) = self.public_key.split_first_chunk().expect(SIZES_FIT);
            let trapdoor = with_scratch([p3.len()], |[p3]| {
                with_p1_and_p2(public_seed, |stream| {
                    Trapdoor::new(self.parameters.layer, self.oil_space(), stream, p3)
                })
            });
            Box::new(trapdoor.expect(SIZES_FIT))
        })
    }
}

impl Prepared for SecretKey {
    fn seed(&self) -> &[u8] {
        &self.secrets[..self.parameters.sizes.seed]
    }

    fn public_key(&self) -> &Arc<Vec<u8>> {
        &self.public_key
    }

    fn sign(&self, message: &[u8], randomizer: &[u8], signature: &mut [u8]) -> Result<(), Error> {
        self.sign_stream(Message::Whole(message), randomizer, signature)
    }
}

impl SignStream for SecretKey {
    fn sign_stream(
        &self,
        message: Message<'_>,
        randomizer: &[u8],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let (set, trapdoor) = (self.parameters, self.trapdoor());
        set.sign_with(
            message,
            [self.seed(), randomizer],
            signature,
            &mut |oil_space| oil_space.copy_from_slice(self.oil_space()),
            Memory::stored(set, Secrecy::Secret),
            &mut |points, memory| {
                Gram::of_vinegar(set.layer, Secret::Stored(trapdoor), points, memory)
            },
        )
    }
}

/// P, stored.
#[expect(missing_debug_implementations, reason = "it is public only for a sealed trait")]
pub struct PublicKey {
    parameters: &'static Parameters,
    system: System,
}

impl PublicKey {
    pub(super) fn new(parameters: &'static Parameters, compact: &[u8]) -> Self {
        let (public_seed, p3) = compact.split_first_chunk().expect(SIZES_FIT);
        let system = with_p1_and_p2(public_seed, |stream| {
            System::new(parameters.layer.shape(), Coefficients::generated(stream, p3))
        });
        Self { parameters, system: system.expect(SIZES_FIT) }
    }
}

impl Verify for PublicKey {
    fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify_stream(Message::Whole(message), signature)
    }
}

impl VerifyStream for PublicKey {
    fn verify_stream(&self, message: Message<'_>, signature: &[u8]) -> Result<(), Error> {
        let (set, system) = (self.parameters, Public::Stored(&self.system));
        let memory = Memory::stored(set, Secrecy::Public);
        memory.lend([memory.len], |[memory]| {
            let gram = Gram::of_points(set.layer, system, set.points(signature), memory)?;
            set.verify_with(gram, message, signature)
        })
    }
}
