//! UOV and MAYO post-quantum signatures: from 96 bytes long, and microseconds to make and to check.
//!
//! Both are round-3 *candidates* in NIST's call for additional signatures, not standards, and this code
//! has not been audited. If in doubt choose [`uov::UovIs`], or for a small public key [`mayo::Mayo1`].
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
//! [`AnySigningKey`] and [`AnyVerifyingKey`] have a scheme that is chosen at run time, and a
//! [`MessageStream`] takes a message piece by piece.
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `alloc` | yes | The prepared keys |
//! | `std` | yes | `alloc`, `io::Write`, and the `MQ_BACKEND` environment variable: see [`Backend::active`] |
//! | `getrandom` | yes | `generate` and `Signer`, which use the operating system's randomness |
//! | `ssse3`, `avx2`, `avx2-gfni`, `avx512-gfni`, `neon` | yes | That back end, if the CPU has it at run time |
//! | `pkcs8` | | Keys in DER, through the traits of that crate |
//! | `pem` | | Those in PEM too, and the module `key_file`, which reads any key file |
//! | `encryption` | | Private keys under a passphrase |
//! | `serde` | | `Serialize` and `Deserialize` for public keys and signatures |
//! | `rayon` | | Batches over threads |
//! | `insecure` | | The module of that name: Rainbow, SFLASH and other broken schemes, for study |

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod current;

#[cfg(feature = "alloc")]
mod any;
#[cfg(feature = "alloc")]
mod batch;
mod encoding;
mod error;
mod expand;
#[cfg(feature = "alloc")]
mod fingerprint;
#[cfg(feature = "insecure")]
pub mod insecure;
#[cfg(feature = "pkcs8")]
pub mod key_file;
pub mod mayo;
mod one_use;
#[cfg(feature = "rayon")]
mod parallel;
#[cfg(feature = "alloc")]
mod public_map;
mod scheme;
#[cfg(feature = "serde")]
mod serialization;
#[cfg(feature = "alloc")]
mod signing_key;
mod storage;
mod stream;
pub mod uov;
#[cfg(feature = "alloc")]
mod verifying_key;

#[cfg(feature = "alloc")]
pub use batch::BatchError;
pub use crypto_common::Generate;
pub use current::{CurrentScheme, SchemeId, UnknownScheme};
pub use encoding::Signature;
pub use error::{Error, Item};
#[cfg(feature = "getrandom")]
pub use getrandom::SysRng;
pub use mq_arch::Backend;
pub use one_use::{sign, verify};
#[cfg(feature = "pkcs8")]
pub use pkcs8;
pub use scheme::Scheme;
#[cfg(feature = "alloc")]
pub use signing_key::SigningKey;
pub use storage::{StorageError, verify_from_storage};
pub use stream::MessageStream;
#[cfg(feature = "alloc")]
pub use verifying_key::VerifyingKey;
#[cfg(feature = "alloc")]
pub use {
    any::{AnySignature, AnySigningKey, AnyVerifyingKey},
    fingerprint::Fingerprint,
};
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

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mayo.md")]
struct MayoManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/service.md")]
struct ServiceManual;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct CrateReadme;
