//! The processor-specific layer of mq, and the only one with `unsafe` code.
//!
//! - [`Backend`] detects the CPU and runs a [`Kernel`] on it.
//! - [`Simd`] moves bytes through vector registers, and [`Products`] and [`Arithmetic`] multiply
//!   the field elements in them. A kernel is safe code, written once against these traits.
//! - [`Carryless`] does the same for the polynomial products of wide binary fields.
//! - [`AesCtr`] is the stream from which public keys are expanded.
//! - [`with_scratch`] lends aligned working memory and wipes it.
//!
//! # The inlining rule
//!
//! Vector instructions are available only inside the function that [`Backend::run`] enters. So
//! everything between it and a [`Simd`] or [`Arithmetic`] method, closures included, must be
//! `#[inline(always)]`. A helper that is not still gives the right answer, but turns each
//! instruction into a call and runs tens of times slower.

#![no_std]
// Shared pieces go unused when back ends are switched off or belong to another processor.
#![cfg_attr(
    not(all(
        target_arch = "x86_64",
        feature = "ssse3",
        feature = "avx2",
        feature = "avx2-gfni",
        feature = "avx512-gfni"
    )),
    allow(dead_code)
)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

/// `for` is not yet allowed in a `const fn`.
macro_rules! const_for {
    ($index:ident in $end:expr => $body:block) => {
        let mut $index = 0;
        while $index < $end {
            $body
            $index += 1;
        }
    };
}

mod aes_ctr;
#[cfg(feature = "alloc")]
mod aligned;
mod arithmetic;
mod backend;
mod barrier;
mod byte_field;
mod carryless;
mod scratch;
mod selection;
mod simd;

pub use aes_ctr::AesCtr;
#[cfg(feature = "alloc")]
pub use aligned::AlignedBytes;
pub use arithmetic::prime::PrimeField;
pub use arithmetic::words::WordField;
pub use arithmetic::{Arithmetic, Kernel, ProductKernel, Products, Vector};
pub use backend::{Backend, SmallField};
pub use barrier::{declassify, opaque};
pub use byte_field::{ByteField, transpose_bits};
pub use carryless::{Carryless, CarrylessKernel, run_carryless};
pub use scratch::{
    IS_UNOPTIMIZED, STACK_SCRATCH_LIMIT, ScratchTooLarge, Secrecy, scratch_len,
    with_public_scratch, with_scratch, with_scratch_in,
};
pub use selection::UnknownBackend;
pub use simd::{MAX_LANES, Simd};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
