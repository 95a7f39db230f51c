//! Signing and verifying straight from a compact key.

use rand_core::TryCryptoRng;

use crate::{Error, Scheme, Signature, uov};

/// Signs `message` with a compact secret key, using no heap and under 64 KiB of stack.
///
/// A debug build of uov-V takes some heap, if there is one, to keep within that stack.
///
/// For more than a few signatures with one key, a [`SigningKey`](crate::SigningKey) is faster.
///
/// # Errors
///
/// If `seed` has the wrong length, or `rng` fails.
pub fn sign<S: Scheme, R: TryCryptoRng + ?Sized>(
    seed: &[u8],
    message: &[u8],
    rng: &mut R,
) -> Result<Signature<S>, Error> {
    let seed = S::PARAMETERS.check_seed(seed)?;
    let salt = uov::draw_salt(rng)?;
    Signature::written_by(|signature| S::PARAMETERS.sign_from_seed(seed, message, &salt, signature))
}

/// Verifies `signature` with a compact public key, using no heap and under 64 KiB of stack.
///
/// A debug build of uov-V takes some heap, if there is one, to keep within that stack.
///
/// For more than two signatures under one key, a [`VerifyingKey`](crate::VerifyingKey) is faster.
///
/// # Errors
///
/// [`Error::Length`] for the key or the signature, and otherwise [`Error::InvalidSignature`].
pub fn verify<S: Scheme>(public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
    S::PARAMETERS.verify_compact(public_key, message, signature)
}
