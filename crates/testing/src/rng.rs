//! Random number generators whose output a test controls.

use std::convert::Infallible;

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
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

/// The generator of NIST's known-answer tests: SP 800-90A's CTR_DRBG with AES-256 and no
/// derivation function. Each request ends in an update, so the sizes of the requests matter.
#[derive(Clone, Debug)]
pub struct Drbg {
    key: [u8; 32],
    counter: u128,
}

impl Drbg {
    /// Instantiates the generator.
    pub fn new(seed: &[u8; 48]) -> Self {
        let mut drbg = Self { key: [0; 32], counter: 0 };
        drbg.update(seed);
        drbg
    }

    /// Makes one request.
    pub fn request(&mut self, len: usize) -> Vec<u8> {
        let output = self.blocks(len);
        self.update(&[0; 48]);
        output
    }

    fn blocks(&mut self, len: usize) -> Vec<u8> {
        let cipher = Aes256::new(&self.key.into());
        let next_block = || {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            block
        };
        std::iter::repeat_with(next_block).flatten().take(len).collect()
    }

    fn update(&mut self, data: &[u8; 48]) {
        let state: Vec<u8> = self.blocks(48).iter().zip(data).map(|(a, b)| a ^ b).collect();
        self.key = state[..32].try_into().unwrap();
        self.counter = u128::from_be_bytes(state[32..].try_into().unwrap());
    }
}

generator!(Drbg, Infallible, |self, output| {
    output.copy_from_slice(&self.request(output.len()));
    Ok(())
});

/// Answers every request with the same bytes, which must have its length. Uses no heap.
#[derive(Clone, Copy, Debug)]
pub struct Replay<'a>(pub &'a [u8]);

generator!(Replay<'_>, Infallible, |self, output| {
    output.copy_from_slice(self.0);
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
