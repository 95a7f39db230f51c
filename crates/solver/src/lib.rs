//! Linear systems and polynomial roots over finite fields.
//!
//! ```
//! use mq_field::{Gf31, Matrix};
//! use mq_solver::Gauss;
//!
//! let a = Matrix::from_rows(&[[1, 2], [3, 4]].map(|row| row.map(Gf31::new)))?;
//! let b = [5, 6].map(Gf31::new);
//! let x = Gauss::ConstantTime.solve(&a, &b)?.expect("a solution");
//! assert_eq!(a.apply(&x)?, b);
//! assert_eq!(Gauss::Vartime.determinant(&a)?, -Gf31::new(2));
//! # Ok::<(), mq_solver::Error>(())
//! ```
//!
//! - [`Gauss`] solves, inverts and factors matrices of any shape. Start there.
//! - [`divide_vartime`] is faster for a regular square matrix over a wide field.
//! - [`iterative`] has Wiedemann's and Lanczos's methods, and symmetric elimination.
//! - [`hardware`] models a systolic solver and its neighbours, cycle by cycle.
//! - [`Polynomial`] finds roots, and through them [`Isomorphism`] converts between two forms of a field.
//! - [`solve_packed`] is the kernel that the signature schemes use. It needs no heap.
//! - [`solve_in_place_vartime`] needs no memory at all but the system, for small devices.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod in_place;
mod packed;

pub use in_place::solve_in_place_vartime;
pub use mq_field::Error;
pub use packed::{
    MAX_UNKNOWNS, Outcome, solve_packed, solve_packed_in, solve_underdetermined, spare_len,
};

#[cfg(feature = "alloc")]
mod crout;
#[cfg(feature = "alloc")]
mod gauss;
#[cfg(feature = "alloc")]
pub mod hardware;
#[cfg(feature = "alloc")]
mod isomorphism;
#[cfg(feature = "alloc")]
pub mod iterative;
#[cfg(feature = "alloc")]
mod polynomial;
#[cfg(feature = "alloc")]
mod roots;

#[cfg(feature = "alloc")]
pub use {
    crout::divide_vartime,
    gauss::{Gauss, Ldu},
    isomorphism::Isomorphism,
    polynomial::Polynomial,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/toolbox.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
