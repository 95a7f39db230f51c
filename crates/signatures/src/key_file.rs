//! Keys as files: SPKI and PKCS#8, with the identifiers and the layout of oqs-provider.
//!
//! To write a key, and to read one that a program wrote, use the traits of [`pkcs8`]:
//!
//! ```
//! use mq_signatures::pkcs8::{DecodePrivateKey, EncodePrivateKey, LineEnding};
//! use mq_signatures::{Generate, SigningKey, mayo::Mayo1};
//!
//! let key = SigningKey::<Mayo1>::generate();
//! assert_eq!(SigningKey::from_pkcs8_pem(&key.to_pkcs8_pem(LineEnding::LF)?)?, key);
//! # Ok::<(), mq_signatures::pkcs8::Error>(())
//! ```
//!
//! To read one that a person supplies, use `KeyFile`, from the feature `pem`. It takes text that an editor has
//! saved or that was pasted from mail, and its errors name the cause.

mod error;
mod identifiers;
#[cfg(feature = "pem")]
mod reader;
mod structures;
mod traits;

pub use error::{KeyFileError, Kind};
#[cfg(feature = "pem")]
pub use reader::{EncryptedKey, KeyFile};
