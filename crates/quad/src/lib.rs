//! QUAD, the stream cipher of Berbain, Gilbert and Patarin, in constant time.
//!
//! Its state is a point x, and its two public quadratic systems are P and Q. Each *clock* gives Q(x)
//! as keystream and replaces x by P(x).
//!
//! ```
//! use mq_quad::cipher::{KeyIvInit, StreamCipher};
//! use mq_quad::{Cipher, Quad2_256};
//!
//! let (key, iv) = ([0x42; 32], [0x24; 16]);
//! let mut message = *b"attack at dawn";
//! Cipher::<Quad2_256>::new(&key.into(), &iv.into()).apply_keystream(&mut message);
//! assert_ne!(&message, b"attack at dawn");
//!
//! Cipher::<Quad2_256>::new(&key.into(), &iv.into()).apply_keystream(&mut message);
//! assert_eq!(&message, b"attack at dawn");
//! ```
//!
//! - A [`Cipher`] has the traits of RustCrypto's stream ciphers, except seeking.
//! - A [`Batch`] runs many streams at once, several times faster.
//! - A [`QuadRng`] is a random number generator.
//!
//! # Security
//!
//! - **There is no integrity.** Whoever flips a bit of the ciphertext flips that bit of the message.
//!   Authenticate the IV and the ciphertext with a MAC.
//! - **An IV must never repeat under one key.** Two such ciphertexts reveal the XOR of their messages.
//! - **No set here is proved secure.** Telling the keystream from random is proved as hard as solving a
//!   random quadratic system, but over GF(2) only, and with a loss that leaves no useful bound at the
//!   designers' size. The code is unaudited.
//! - A key and an IV give at most [`KEYSTREAM_LIMIT`] bytes.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[macro_use]
mod sets;

mod batch;
mod error;
#[cfg(feature = "insecure")]
pub mod insecure;
mod instance;
mod keystream;
mod rng;
mod single;

pub use batch::Batch;
pub use error::Error;
pub use instance::Instance;
pub use rng::QuadRng;
pub use sets::{ParameterSet, Quad2_160, Quad2_256, Quad2_320, Quad2e32_64};
pub use single::Cipher;
pub use {cipher, rand_core};

/// The most keystream from one key and IV: 2⁴⁰ bits, or 128 GiB.
pub const KEYSTREAM_LIMIT: u64 = 1 << 37;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/quad.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
