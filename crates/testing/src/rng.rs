//! Random number generators whose output a test controls.

use std::convert::Infallible;

use mq_field::{Field, Matrix};
use rand_core::{TryCryptoRng, TryRng, utils};
use shake::{ExtendableOutput, Shake128, Shake128Reader, Update, XofReader};

/// Implements the generator traits from a body for `try_fill_bytes`.
macro_rules! generator {
    ($type:ty, $error:ty, |$this:ident, $output:ident| $fill:block) => {
        impl TryRng for $type {
            type Error = $error;

            fn try_next_u32(&mut self) -> Result<u32, $error> {
                utils::next_word_via_fill(self)
            }

            fn try_next_u64(&mut self) -> Result<u64, $error> {
                utils::next_word_via_fill(self)
            }

            fn try_fill_bytes(&mut $this, $output: &mut [u8]) -> Result<(), $error> $fill
        }

        impl TryCryptoRng for $type {}
    };
}

/// Answers every request with the same bytes, which must have its length. Uses no heap.
#[derive(Clone, Copy, Debug)]
pub struct Replay<'a>(pub &'a [u8]);

generator!(Replay<'_>, Infallible, |self, output| {
    output.copy_from_slice(self.0);
    Ok(())
});

/// Answers each request with the next of these bytes. Uses no heap, and keeps no copy of them.
#[derive(Clone, Copy, Debug)]
pub struct Script<'a>(pub &'a [u8]);

generator!(Script<'_>, Infallible, |self, output| {
    output.copy_from_slice(self.0.split_off(..output.len()).unwrap());
    Ok(())
});

/// Writes this many bytes of a request, and then fails.
#[derive(Clone, Copy, Debug)]
pub struct FailingRng(pub usize);

/// The error of a [`FailingRng`].
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[error("out of randomness")]
pub struct RngFailure;

generator!(FailingRng, RngFailure, |self, output| {
    output.iter_mut().take(self.0).for_each(|byte| *byte = 0xa5);
    Err(RngFailure)
});

/// A quick generator whose output depends only on its seed.
#[derive(Clone, Debug)]
pub struct Stream(Shake128Reader);

impl Stream {
    /// The generator of `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Shake128::default().chain(seed.to_le_bytes()).finalize_xof())
    }

    /// `len` uniform elements.
    pub fn elements<F: Field>(&mut self, len: usize) -> Vec<F> {
        (0..len).map(|_| F::random(self).unwrap()).collect()
    }

    /// A uniform matrix.
    pub fn matrix<F: Field>(&mut self, rows: usize, columns: usize) -> Matrix<F> {
        Matrix::random(rows, columns, self).unwrap()
    }
}

generator!(Stream, Infallible, |self, output| {
    self.0.read(output);
    Ok(())
});
