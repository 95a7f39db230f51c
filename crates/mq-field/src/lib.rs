//! Finite fields, and vectors and matrices over them.
//!
//! | Type | Field |
//! |---|---|
//! | [`Gf2k`] | GF(2ᵏ) for k from 1 to 128, under any modulus |
//! | [`Gfp`] | GF(p) for odd p up to 251 |
//! | [`Doubled`] | The binary towers that fit a byte |
//! | [`Extension`] | Any extension of any [`Field`], and so any tower |
//!
//! ```
//! use mq_field::{Field, Gf31, Gf256, Matrix};
//!
//! assert_eq!(Gf256::new(0x57) * Gf256::new(0x83), Gf256::new(0xc1));
//! assert_eq!(Gf31::new(2).sqrt().map(Field::square), Some(Gf31::new(2)));
//!
//! let a = Matrix::from_rows(&[[1, 2], [3, 4]].map(|row| row.map(Gf31::new)))?;
//! assert_eq!(a.product(&a)?[(1, 1)], Gf31::new(22));
//! # Ok::<(), mq_field::Error>(())
//! ```
//!
//! Below that typed layer is one of bytes, which the schemes use directly. There a vector is a byte
//! slice, and its [`Packing`] says how the elements lie in it. [`Multipliers`] is a vector readied to
//! multiply others, a [`Layout`] stores a matrix for that, and [`kernels`] has the inner loops.
//!
//! No branch and no address here depends on the value of a field element, except in functions
//! with `vartime` in their names. An `Option` or a `bool` reveals what it says and no more.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod base31;
mod byte_tower;
mod doubled;
mod error;
mod extension;
mod field;
#[cfg(feature = "alloc")]
pub mod gf2e32;
mod gf2k;
mod gfp;
pub mod kernels;
mod left_factor;
#[cfg(feature = "alloc")]
mod matrix;
mod multipliers;
pub mod packed;
mod packing;
#[cfg(feature = "alloc")]
mod panels;
mod product;
mod square_roots;
mod sweep;
mod view;

pub use byte_tower::ByteTower;
pub use ctutils::Choice;
pub use doubled::Doubled;
pub use error::Error;
pub use extension::{Binomial, Extension, Gf31Power, Modulus};
pub use field::{Field, PrimeField, add_scaled, invert_all};

pub use gf2k::{Gf2, Gf2e32, Gf2k, Gf4, Gf16, Gf128, Gf256, Word};
pub use gfp::{Gf31, Gfp};
pub use left_factor::LeftFactor;
#[cfg(feature = "alloc")]
pub use matrix::Matrix;
pub use multipliers::{MAX_SHORT, Multipliers, add_short_combination};
pub use packing::Packing;
#[cfg(feature = "alloc")]
pub use panels::{Layout, Panels, PanelsMut, Product, Support};
pub use product::{ProductTerms, add_packed_product};
pub use rand_core;
pub use square_roots::SquareRoots;
pub use sweep::Sweep;
pub use view::{View, ViewMut};

/// The most elements in a packed vector, and the most rows or columns in a [`Layout`].
pub const MAX_DIMENSION: usize = 1 << 14;

/// The highest degree of a field over its prime field.
pub const MAX_DEGREE: usize = 1024;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
