//! UOV post-quantum signatures: 96 bytes long, and microseconds to make and to check.
//!
//! UOV is a round-3 *candidate* in NIST's call for additional signatures, not a standard, and this
//! code has not been audited. If in doubt choose [`uov::UovIs`].
//!
//! ```
//! use mq_signatures::signature::{Keypair, SignatureEncoding, Signer, Verifier};
//! use mq_signatures::uov::UovIs;
//! use mq_signatures::{Generate, Signature, SigningKey, VerifyingKey};
//!
//! let key = SigningKey::<UovIs>::generate();
//! let signature: Vec<u8> = key.sign(b"hello").to_vec();
//! let public: Vec<u8> = key.verifying_key().to_vec();
//!
//! let public = VerifyingKey::<UovIs>::try_from(&public[..])?;
//! public.verify(b"hello", &Signature::try_from(&signature[..])?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`SigningKey`] and [`VerifyingKey`] hold keys in a prepared form, which is large and fast. For
//! one use of a key, or without a heap, call [`sign`] and [`verify`].
//!
//! # Features
//!
//! All but `insecure` are on by default.
//!
//! | Feature | Gives |
//! |---|---|
//! | `alloc` | The prepared keys |
//! | `std` | `alloc`, and the `MQ_BACKEND` environment variable: see [`Backend::active`] |
//! | `getrandom` | `generate` and `Signer`, which use the operating system's randomness |
//! | `ssse3`, `avx2`, `avx2-gfni`, `avx512-gfni` | That back end, if the CPU has it at run time |
//! | `insecure` | The module of that name: Rainbow, SFLASH and other broken schemes, for study |

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alloc")]
mod batch;
mod encoding;
mod error;
mod expand;
#[cfg(feature = "insecure")]
pub mod insecure;
pub mod mayo;
mod one_use;
#[cfg(feature = "alloc")]
mod public_map;
mod scheme;
#[cfg(feature = "alloc")]
mod signing_key;
pub mod uov;
#[cfg(feature = "alloc")]
mod verifying_key;

#[cfg(feature = "alloc")]
pub use batch::BatchError;
pub use crypto_common::Generate;
pub use encoding::Signature;
pub use error::{Error, Item};
#[cfg(feature = "getrandom")]
pub use getrandom::SysRng;
pub use mq_arch::Backend;
pub use one_use::{sign, verify};
pub use scheme::Scheme;
#[cfg(feature = "alloc")]
pub use signing_key::SigningKey;
#[cfg(feature = "alloc")]
pub use verifying_key::VerifyingKey;
pub use {rand_core, signature};

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/uov.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/layered.md")]
struct LayeredManual;
