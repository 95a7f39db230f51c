//! The public coefficients that UOV and MAYO expand from a seed.

use mq_arch::AesCtr;
use mq_eval::Generator;

/// The start of a compact public key.
pub(crate) type PublicSeed = [u8; 16];

/// Lends `work` a stream of AES-128 in counter mode.
///
/// Never inlined, so that the stream's table leaves the stack when `work` is done.
#[inline(never)]
pub(crate) fn with_stream<T>(
    key: &[u8; 16],
    iv: &[u8; 16],
    work: impl FnOnce(Generator<'_>) -> T,
) -> T {
    let mut stream = AesCtr::new(key, iv);
    work(&mut |position, bytes| stream.fill(position as u64, bytes))
}

/// Lends `work` the stream of P1 and then P2.
#[inline]
pub(crate) fn with_p1_and_p2<T>(seed: &PublicSeed, work: impl FnOnce(Generator<'_>) -> T) -> T {
    with_stream(seed, &[0; 16], work)
}
