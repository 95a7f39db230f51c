//! The trapdoors of historical multivariate schemes, without hashing. **All are broken or weak**, and
//! take variable time: they are here to be studied.
//!
//! A public map is P = T∘Q∘S. The *central map* Q is quadratic and easy to invert, and the secret
//! [`Bijection`]s S and T hide that. The *private map* finds a preimage of P by undoing each in turn.
//!
//! - [`layered`] has UOV, Rainbow, TTS, enTTS and amTTS.
//! - [`big_field`] has C*, 3IC and HFE, and the modifiers that make SFLASH, pFLASH and PMI+ of them.
//! - [`Generator`] expands seeds, and [`Drbg`] does so for the schemes of NIST's first call.
//! - [`encoding`] turns vectors and public maps into bytes.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

/// Implements `TryRng` for a generator that has an infallible `fill`.
macro_rules! infallible_rng {
    ($generator:ty) => {
        impl rand_core::TryRng for $generator {
            type Error = core::convert::Infallible;

            fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
                rand_core::utils::next_word_via_fill(self)
            }

            fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
                rand_core::utils::next_word_via_fill(self)
            }

            fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
                self.fill(bytes);
                Ok(())
            }
        }

        impl rand_core::TryCryptoRng for $generator {}

        impl core::fmt::Debug for $generator {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($generator)).finish_non_exhaustive()
            }
        }
    };
}

#[cfg(feature = "alloc")]
pub mod big_field;
#[cfg(feature = "alloc")]
mod bijection;
#[cfg(feature = "alloc")]
mod columns;
mod drbg;
pub mod encoding;
#[cfg(feature = "alloc")]
mod entries;
mod generator;
pub mod layered;

#[cfg(feature = "alloc")]
pub use bijection::Bijection;
pub use drbg::Drbg;
pub use generator::{Generator, Role, Seed};

use mq_field::{Doubled, Field, Gf16};

/// GF(256) as the papers' code has it: GF(16)\[z\] modulo z² + z + 9, with the low nibble the constant.
pub type Gf256Tower = Doubled<Gf16, 9>;

/// A field that has vector kernels. Using one without a [`Field::PACKING`] is a compile-time error.
pub trait Element: Field + bytemuck::Pod {}

impl<F: Field + bytemuck::Pod> Element for F {}

/// Why a trapdoor refused or failed.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A size or a length does not fit.
    #[error(transparent)]
    Input(#[from] mq_field::Error),
    /// Bytes are not the encoding of anything. This says what is wrong with them.
    #[error("{0}")]
    Malformed(&'static str),
    /// No try of a private map found a preimage, or no draw of a secret map could be inverted.
    #[error("every try failed")]
    TriesExhausted,
}

impl From<mq_arch::ScratchTooLarge> for Error {
    fn from(cause: mq_arch::ScratchTooLarge) -> Self {
        Self::Input(cause.into())
    }
}

/// The tries that a layered private map makes, and the most draws of any part of a key.
pub const TRIES: usize = 256;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
