//! Linear systems over small finite fields.
//!
//! ```
//! use mq_field::{Gf256, Packing};
//! use mq_solver::{Outcome, solve};
//!
//! // x₀·(1, 0) + x₁·(2, 1) = (5, 3)
//! let mut x = [0; 2];
//! let outcome = solve(Packing::of::<Gf256>(), 2, &[1, 0, 2, 1], &[5, 3], &mut x)?;
//! assert_eq!((outcome, x), (Outcome::Solved, [3, 3]));
//! # Ok::<(), mq_solver::Error>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

mod gauss_jordan;

pub use gauss_jordan::{MAX_UNKNOWNS, Outcome, solve, solve_in};
pub use mq_field::Error;
