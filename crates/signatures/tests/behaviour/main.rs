//! What the schemes compute. These are one program, so that the generic code is compiled once.

mod bad_input;
#[path = "../common/mod.rs"]
mod common;
mod interface;
mod key_files;
mod known_answers;
mod mayo;
mod nist_rainbow;
mod papers;
mod placement;
mod service;
