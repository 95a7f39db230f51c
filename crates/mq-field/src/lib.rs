//! Finite fields, and the packed vectors and matrices over them.
//!
//! - [`Field`] is a single element. [`Gf2k`] is every binary field up to GF(2¹²⁸).
//! - A vector is a byte slice, and its [`Packing`] says how the elements lie in it.
//! - [`Multipliers`] is a vector readied to multiply others, and a [`Matrix`] is stored for that.
//! - [`kernels`] has the inner loops, for crates that write kernels of their own.
//!
//! No branch and no address here depends on the value of a field element, except in functions
//! with `vartime` in their names.
//!
//! ```
//! use mq_field::{Field, Gf16, Gf256, Multipliers, Packing};
//!
//! assert_eq!(Gf256::new(0x57) * Gf256::new(0x83), Gf256::new(0xc1));
//! assert_eq!(Gf16::new(2).invert_or_zero(), Gf16::new(9));
//!
//! // 2·(1, 8) + 1·(4, 4) over GF(16), with the first element of a pair in the low nibble.
//! let mut sum = [0];
//! Multipliers::with(Packing::of::<Gf16>(), 2, &[0x12], |factors| {
//!     factors.add_combination(&[0x81, 0x44], &mut sum)
//! })?;
//! assert_eq!(sum, [0x76]);
//! # Ok::<(), mq_field::Error>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod error;
mod field;
mod gf2k;
pub mod kernels;
#[cfg(feature = "alloc")]
mod matrix;
mod multipliers;
mod packing;
mod plain_product;

pub use error::Error;
pub use field::{Field, PackedField};
pub use gf2k::{Gf2k, Gf16, Gf256, Word};
#[cfg(feature = "alloc")]
pub use matrix::{Layout, Matrix, MatrixMut, Product, Support};
pub use multipliers::Multipliers;
pub use packing::Packing;
pub use plain_product::add_product;

/// The most elements in a vector, and the most rows or columns in a matrix.
pub const MAX_DIMENSION: usize = 1 << 14;
