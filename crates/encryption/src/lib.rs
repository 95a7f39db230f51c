//! HFE and PMI+, as key encapsulation. **Every set is broken or weak**, and so is behind the cargo feature
//! `insecure`. They take variable time: they are here to be studied.
//!
//! ```
//! use mq_encryption::insecure::Hfe3_31_9;
//! use mq_encryption::kem::{Decapsulate, Encapsulate, Kem};
//!
//! let (secret, public) = Hfe3_31_9::generate_keypair();
//! let (ciphertext, sent) = public.encapsulate();
//! assert_eq!(secret.decapsulate(&ciphertext), sent);
//! ```
//!
//! The public maps are not injective, so a value of one may have several plaintexts. A ciphertext is
//! therefore the value at a random plaintext and a hash of that, by which the receiver picks it out. The
//! shared key is another hash of it.
//!
//! # Features
//!
//! All but `insecure` are on by default. The crate always needs a heap.
//!
//! | Feature | Gives |
//! |---|---|
//! | `insecure` | The module of that name, which has all the sets |
//! | `std` | The `MQ_BACKEND` environment variable |
//! | `getrandom` | `generate_keypair` and `encapsulate`, which use the operating system's randomness |
//! | `ssse3`, `avx2`, `avx2-gfni`, `avx512-gfni`, `neon` | That back end, if the CPU has it at run time |

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "insecure"), allow(dead_code))]

extern crate alloc;

mod decapsulation;
mod encapsulation;
mod error;
#[cfg(feature = "insecure")]
pub mod insecure;
mod scheme;

pub use decapsulation::DecapsulationKey;
pub use encapsulation::EncapsulationKey;
pub use error::{Error, Item};
pub use scheme::Scheme;
pub use {kem, mq_eval, mq_field, mq_trapdoor as trapdoor, rand_core};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/big-field.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
