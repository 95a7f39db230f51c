//! JWTs signed with uov-Is, and a server for them. An example to copy from.

#![forbid(unsafe_code)]

mod algorithm;
#[cfg(feature = "server")]
mod server;
mod tokens;

pub use algorithm::{Uov, UovSignature};
#[cfg(feature = "server")]
pub use server::routes;
pub use tokens::{Refusal, Subject, Tokens};
