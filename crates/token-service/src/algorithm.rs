//! uov-Is as an algorithm of `jwt-compact`. This is all that a service must write to switch from Ed25519.

use std::borrow::Cow;

use jwt_compact::{Algorithm, AlgorithmSignature};
use mq_signatures::signature::{Signer, Verifier};
use mq_signatures::uov::UovIs;
use mq_signatures::{Signature, SigningKey, VerifyingKey};

/// The algorithm. No registry has a name for it, so its `alg` is our own: `UOV-Is`.
#[derive(Clone, Copy, Debug)]
pub struct Uov;

/// The last part of a token.
#[derive(Clone, Copy, Debug)]
pub struct UovSignature(Signature<UovIs>);

impl AlgorithmSignature for UovSignature {
    fn try_from_slice(bytes: &[u8]) -> anyhow::Result<Self> {
        Ok(Self(bytes.try_into()?))
    }

    fn as_bytes(&self) -> Cow<'_, [u8]> {
        self.0.as_ref().into()
    }
}

impl Algorithm for Uov {
    type SigningKey = SigningKey<UovIs>;
    type VerifyingKey = VerifyingKey<UovIs>;
    type Signature = UovSignature;

    fn name(&self) -> Cow<'static, str> {
        "UOV-Is".into()
    }

    fn sign(&self, key: &Self::SigningKey, message: &[u8]) -> UovSignature {
        UovSignature(key.sign(message))
    }

    fn verify_signature(
        &self,
        signature: &UovSignature,
        key: &Self::VerifyingKey,
        message: &[u8],
    ) -> bool {
        key.verify(message, &signature.0).is_ok()
    }
}
