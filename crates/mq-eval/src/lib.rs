//! Systems of quadratic polynomials over a finite field.
//!
//! ```
//! use mq_eval::{Monomial, QuadraticSystem};
//! use mq_field::Gf31;
//!
//! // The one equation 2·x₀·x₁ + x₁ + 5.
//! let system = QuadraticSystem::from_fn(2, 1, |_, monomial| match monomial {
//!     Monomial::Quadratic(0, 1) => Gf31::new(2),
//!     Monomial::Linear(1) => Gf31::new(1),
//!     Monomial::Constant => Gf31::new(5),
//!     _ => Gf31::new(0),
//! })?;
//! assert_eq!(system.evaluate(&[Gf31::new(3), Gf31::new(4)])?, [Gf31::new(2)]);
//! # Ok::<(), mq_eval::Error>(())
//! ```
//!
//! - A [`QuadraticSystem`] works over any field, and picks its kernel itself.
//! - [`strategies`] has the table-driven ways of Berbain, Billet and Gilbert, for comparison.
//! - [`xl`] estimates the cost of solving a system.
//!
//! Below those is a layer of packed bytes, which the schemes use directly. There a system of m
//! homogeneous equations in n variables is an upper-triangular n × n matrix U whose entries are vectors
//! of m coefficients, and its value at x is x·U·xᵀ. A [`System`] stores U, [`evaluate_streamed`] uses
//! each coefficient as it arrives, and [`oil_vinegar`] builds and uses a trapdoor.
//!
//! No branch and no address depends on a coefficient or a point, except in functions with
//! `vartime` in their names.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

/// `?` is not yet allowed in a `const fn`.
macro_rules! const_try {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

mod buckets;
mod coefficients;
mod monomial;
pub mod oil_vinegar;
#[cfg(feature = "alloc")]
mod quadratic;
mod shape;
#[cfg(feature = "alloc")]
pub mod strategies;
mod streamed;
#[cfg(feature = "alloc")]
mod system;
#[cfg(feature = "alloc")]
pub mod xl;

pub use buckets::evaluate_streamed_vartime;
pub use coefficients::{Coefficients, Generator};
pub use monomial::Monomial;
pub use mq_field::Error;
#[cfg(feature = "alloc")]
pub use quadratic::{AffineMap, QuadraticSystem};
pub use shape::Shape;
pub use streamed::evaluate_streamed;
#[cfg(feature = "alloc")]
pub use system::System;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
