//! Batches over the threads of rayon's current pool.

use alloc::vec::Vec;

use rayon::prelude::*;
use signature::Signer;

use crate::{
    AnySignature, AnySigningKey, AnyVerifyingKey, BatchError, Scheme, Signature, SigningKey,
    VerifyingKey,
};

fn sign<T: Send>(
    key: &(impl Signer<T> + Sync),
    messages: &[impl AsRef<[u8]> + Sync],
) -> signature::Result<Vec<T>> {
    messages.par_iter().map(|message| key.try_sign(message.as_ref())).collect()
}

/// Gives `verify` shares of `pairs` that keep all threads busy, and are whole groups of eight.
fn verify<T: Sync>(
    pairs: &[T],
    verify: impl Fn(&[T]) -> Result<(), BatchError> + Sync,
) -> Result<(), BatchError> {
    let share = (pairs.len() / (4 * rayon::current_num_threads())).clamp(8, 128) / 8 * 8;
    let failures = |(number, pairs)| {
        let failed = verify(pairs).map_or_else(|error| error.failed().to_vec(), |()| Vec::new());
        failed.into_iter().map(move |index| number * share + index)
    };
    BatchError::unless_none(
        pairs.par_chunks(share).enumerate().flat_map_iter(failures).collect(),
        pairs.len(),
    )
}

macro_rules! parallel_batches {
    ([$($generics:tt)*] $secret:ty, $public:ty, $signature:ty) => {
        impl<$($generics)*> $secret {
            /// Signs each of `messages`, on all threads. The signatures are in the same order.
            ///
            /// # Errors
            ///
            /// If the operating system's randomness fails.
            pub fn par_sign_batch(&self, messages: &[impl AsRef<[u8]> + Sync]) -> signature::Result<Vec<$signature>> {
                sign(self, messages)
            }
        }

        impl<$($generics)*> $public {
            /// Does as [`verify_batch`](Self::verify_batch), on all threads.
            ///
            /// # Errors
            ///
            /// If any signature is invalid. The error lists all that are.
            pub fn par_verify_batch(&self, pairs: &[(impl AsRef<[u8]> + Sync, $signature)]) -> Result<(), BatchError> {
                verify(pairs, |pairs| self.verify_batch(pairs.iter().map(|pair| (&pair.0, &pair.1))))
            }
        }
    };
}

parallel_batches!([S: Scheme] SigningKey<S>, VerifyingKey<S>, Signature<S>);
parallel_batches!([] AnySigningKey, AnyVerifyingKey, AnySignature);
