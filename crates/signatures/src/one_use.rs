//! Signing and verifying straight from a compact key.

use rand_core::TryCryptoRng;

use crate::scheme::Family;
use crate::{Error, Item, Scheme, Signature};

/// Signs `message` with a compact secret key, using no heap and under 64 KiB of stack.
///
/// A debug build of uov-V, or an unoptimised one of MAYO, takes some heap if there is one, to keep within
/// that stack. NIST's Rainbow and the big-field sets always take heap.
///
/// **A seed belongs to one set.** Signatures made with it in two sets of MAYO can reveal both keys.
///
/// For more than a few signatures with one key, a [`SigningKey`](crate::SigningKey) is faster.
///
/// # Errors
///
/// If `seed` has the wrong length or is malformed, or `rng` fails.
pub fn sign<S: Scheme, R: TryCryptoRng + ?Sized>(
    seed: &[u8],
    message: &[u8],
    rng: &mut R,
) -> Result<Signature<S>, Error> {
    S::FAMILY.sizes().check(Item::Seed, S::SEED_LEN, seed)?;
    Signature::made_with(rng, |randomness, out| S::FAMILY.sign_once(seed, message, randomness, out))
}

/// Verifies `signature` with a compact public key, using no heap and under 64 KiB of stack.
///
/// A debug build of uov-V, or an unoptimised one of MAYO, takes some heap if there is one, to keep within
/// that stack. NIST's Rainbow always takes heap.
///
/// For more than two signatures under one key, a [`VerifyingKey`](crate::VerifyingKey) is faster.
///
/// # Errors
///
/// [`Error::Length`] or [`Error::Malformed`] for the key or the signature, and otherwise
/// [`Error::InvalidSignature`].
pub fn verify<S: Scheme>(public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
    S::FAMILY.sizes().check(Item::PublicKey, S::PUBLIC_KEY_LEN, public_key)?;
    S::FAMILY.sizes().check(Item::Signature, S::SIGNATURE_LEN, signature)?;
    S::FAMILY.verify_once(public_key, message, signature)
}
