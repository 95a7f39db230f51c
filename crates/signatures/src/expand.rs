//! The public coefficients that UOV and MAYO expand from a seed.

use mq_arch::AesCtr;
use mq_eval::Generator;

/// The start of a compact public key.
pub(crate) type PublicSeed = [u8; 16];

/// Lends `work` a stream of AES-128 in counter mode.
#[inline]
pub(crate) fn with_stream<T>(
    key: &[u8; 16],
    iv: &[u8; 16],
    work: impl FnOnce(Generator<'_>) -> T,
) -> T {
    AesCtr::with(key, iv, |mut stream| {
        work(&mut |position, bytes| stream.fill(position as u64, bytes))
    })
}

/// Lends `work` the stream of P1 and then P2.
#[inline]
pub(crate) fn with_p1_and_p2<T>(seed: &PublicSeed, work: impl FnOnce(Generator<'_>) -> T) -> T {
    with_stream(seed, &[0; 16], work)
}
