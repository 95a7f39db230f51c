//! Central maps over a big field: C*, 3IC and HFE, with their modifiers.
//!
//! A [`BigField`] of degree k over GF(q) is a space of k variables. In those, X ↦ X^q is linear, and so
//! a product of two such powers is quadratic. A [`CentralMap`] is a sum of these [`Term`]s that is easy
//! to invert in the big field, and a [`Trapdoor`] hides it between two affine maps.
//!
//! | Modifier | What it does | Where |
//! |---|---|---|
//! | Minus | Drops public equations. A signer fills in their values. | [`Modifiers`] |
//! | Prefix | Fixes inputs of S to 0. Only preimages that have those zeros count. | [`Modifiers`] |
//! | Plus | Adds random equations, which a preimage must satisfy too | [`Plus`] |
//! | Perturbation | Adds a random system in a few linear forms, whose values are guessed | [`Perturbed`] |
//!
//! Any of them goes with any central map. This is a small PMI+:
//!
//! ```
//! use mq_field::{Field, Gf2, Gf2k};
//! use mq_trapdoor::big_field::{CStar, Modifiers, Perturbed, Plus, Trapdoor};
//! use mq_trapdoor::{Generator, Role};
//!
//! let random = &mut Generator::new(&[7; 32], Role::Central, 0);
//! let central = CStar::<Gf2k<21, 0b101, u32>>::new(4)?;
//! let central = Perturbed::new(Plus::new(central, 10, random)?, 3, random)?;
//! let trapdoor = Trapdoor::new(central, Modifiers::NONE, &[8; 32])?;
//!
//! let plaintext = [Gf2::ONE; 21];
//! let ciphertext = trapdoor.public_map().evaluate(&plaintext)?;
//! assert_eq!(trapdoor.preimages(&ciphertext, &[])?.elements(), plaintext);
//! # Ok::<(), mq_trapdoor::Error>(())
//! ```
//!
//! The example `own_central_map` defines a new one.

mod c_star;
mod conjugates;
mod cycle;
mod field;
mod frame;
mod halved;
mod hfe;
mod modifiers;
mod multi_hfe;
mod terms;

use alloc::sync::Arc;

use mq_field::Matrix;

use crate::{Element, Error};
pub use c_star::CStar;
pub use cycle::InvertibleCycle;
pub use field::*;
pub use frame::{Modifiers, Trapdoor};
pub use halved::Halved;
pub use hfe::Hfe;
pub use modifiers::{Perturbed, Plus};
pub use multi_hfe::MultiHfe;
pub use terms::{Factor, Term, expand};

/// Is given each preimage in turn.
pub type Visitor<'a, F> = &'a mut dyn FnMut(&[F]) -> Result<(), Error>;

/// A quadratic map whose preimages can be found.
pub trait CentralMap: Send + Sync + 'static {
    /// The field of its variables.
    type Field: Element;

    /// The number of variables.
    fn variables(&self) -> usize;

    /// A row for each of [`Monomial::all`](mq_eval::Monomial::all), and a column for each equation.
    /// [`expand`] finds them from terms over a big field.
    fn coefficients(&self) -> &Matrix<Self::Field>;

    /// Visits each x that it sends to `y`, once and in any order.
    ///
    /// # Errors
    ///
    /// Those of `visit`, and unless `y` has an element for each equation.
    fn for_each_preimage(
        &self,
        y: &[Self::Field],
        visit: Visitor<'_, Self::Field>,
    ) -> Result<(), Error>;

    /// The number of equations.
    fn equations(&self) -> usize {
        self.coefficients().columns()
    }
}

/// Keys can share a map that has no secret.
impl<C: CentralMap + ?Sized> CentralMap for Arc<C> {
    type Field = C::Field;

    fn variables(&self) -> usize {
        C::variables(self)
    }

    fn coefficients(&self) -> &Matrix<C::Field> {
        C::coefficients(self)
    }

    fn for_each_preimage(&self, y: &[C::Field], visit: Visitor<'_, C::Field>) -> Result<(), Error> {
        C::for_each_preimage(self, y, visit)
    }
}

fn check_image<C: CentralMap>(map: &C, y: &[C::Field]) -> Result<(), mq_field::Error> {
    mq_field::Error::check_dimension("the length of the image", map.equations(), y.len())
}

/// The first of [`TRIES`](crate::TRIES) draws that is not `None`.
fn first_draw<T>(mut draw: impl FnMut() -> Result<Option<T>, Error>) -> Result<T, Error> {
    (0..crate::TRIES).find_map(|_| draw().transpose()).unwrap_or(Err(Error::TriesExhausted))
}

/// The randomness for finding roots, which changes only the order in which they are found.
fn root_randomness() -> crate::Generator<'static> {
    crate::Generator::new(&[0; 32], crate::Role::Solver, 0)
}

/// Implements `Debug` for a map, whose fields may be secret.
macro_rules! debug_without_fields {
    ([$($generics:tt)*] $map:ident<$($parameters:tt),*>) => {
        impl<$($generics)*> core::fmt::Debug for $map<$($parameters),*> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($map)).finish_non_exhaustive()
            }
        }
    };
}
use debug_without_fields;
