//! Systems of homogeneous quadratic polynomials over a small field.
//!
//! A system of m equations in n variables is an upper-triangular n × n matrix U whose entries are
//! vectors of m coefficients, one for each equation. Its value at x is x·U·xᵀ.
//!
//! - A [`System`] stores U for fast evaluation, at one point or at many.
//! - [`evaluate_streamed`] uses each coefficient as it arrives, and stores none.
//! - [`oil_vinegar`] builds and uses the trapdoor of the oil-and-vinegar schemes.
//!
//! No branch and no address depends on a coefficient or a point, except in functions with
//! `vartime` in their names.
//!
//! ```
//! use mq_eval::{Coefficients, Shape, System};
//! use mq_field::{Gf256, Packing};
//!
//! // The one equation x₀² + 2·x₀·x₁ + 3·x₁², at (4, 1).
//! let shape = Shape::new(Packing::of::<Gf256>(), 2, 1)?;
//! let system = System::new(shape, Coefficients::stored(&[1, 2, 3]))?;
//! let mut value = [0];
//! system.evaluate(&[4, 1], &mut value)?;
//! assert_eq!(value, [16 ^ 8 ^ 3]);
//! # Ok::<(), mq_eval::Error>(())
//! ```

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

mod coefficients;
pub mod oil_vinegar;
mod shape;
mod streamed;
#[cfg(feature = "alloc")]
mod system;

pub use coefficients::{Coefficients, Generator};
pub use mq_field::Error;
pub use shape::Shape;
pub use streamed::evaluate_streamed;
#[cfg(feature = "alloc")]
pub use system::System;
