//! The memory that the schemes take, and what they leave in it.

#[path = "../common/mod.rs"]
mod common;
mod heap;
mod stack;
