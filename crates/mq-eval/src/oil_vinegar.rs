//! The oil-and-vinegar trapdoor: a system that vanishes on a secret subspace.
//!
//! The variables are v *vinegar* ones and then o *oil* ones, and the matrix of the system has the
//! blocks
//!
//! ```text
//! ┌ P1  P2 ┐
//! └  0  P3 ┘
//! ```
//!
//! The secret is a v × o matrix O, passed around as its columns, end to end. P1 and P2 are
//! arbitrary, and P3 is chosen so that the system is zero at every (O·x, x). Then for fixed w its
//! value at (w + O·x, x) is *linear* in x:
//!
//! w·P1·wᵀ + (w·S)·xᵀ, where S = (P1 + P1ᵀ)·O + P2.
//!
//! A [`Trapdoor`] stores P1 and S. A [`Differential`] gets w·S from one pass over P1 and P2. A [`Gram`]
//! table does both for several w at once, over GF(16).

mod differential;
mod fold;
mod gram;
mod passes;
#[cfg(feature = "alloc")]
mod trapdoor;

use mq_field::{Error, Multipliers, Packing};

use crate::Shape;

pub use differential::Differential;
pub use gram::{Gram, Public, Secret};
#[cfg(feature = "alloc")]
pub use trapdoor::Trapdoor;

/// The field and the sizes of an oil-and-vinegar system.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Layer(Shape);

impl Layer {
    /// Describes a system.
    ///
    /// # Errors
    ///
    /// If the field is not binary, there are no variables of one kind,
    /// or [`Shape::new`] refuses the sizes.
    pub const fn new(
        packing: Packing,
        vinegar: usize,
        oil: usize,
        equations: usize,
    ) -> Result<Self, Error> {
        const_try!(Error::check_range(
            "the number of oil variables",
            1,
            mq_field::MAX_DIMENSION,
            oil
        ));
        const_try!(Error::check_range(
            "the characteristic",
            2,
            2,
            packing.characteristic() as usize
        ));
        let whole = const_try!(Shape::new(packing, vinegar.saturating_add(oil), equations));
        Ok(Self(const_try!(whole.split_at(vinegar))))
    }

    /// The whole system, serialised as P1, P2, P3.
    pub const fn shape(self) -> Shape {
        self.0
    }

    /// P1, as a system in the vinegar variables.
    pub const fn vinegar(self) -> Shape {
        Shape { variables: self.0.split, ..self.0 }
    }

    /// P3, as a system in the oil variables.
    pub const fn oil(self) -> Shape {
        let variables = self.0.variables - self.0.split;
        Shape { variables, split: variables, ..self.0 }
    }

    /// The bytes in P1 and P2, which are also those in P1 and S.
    pub const fn generated_len(self) -> usize {
        self.0.byte_len() - self.oil().byte_len()
    }

    /// The bytes in O.
    pub const fn oil_space_len(self) -> usize {
        self.oil().variables * self.vinegar().point_len()
    }

    /// Writes (w + O·x, x) to `point`.
    ///
    /// # Errors
    ///
    /// If a length does not match the layer.
    pub fn lift(self, oil_space: &[u8], w: &[u8], x: &[u8], point: &mut [u8]) -> Result<(), Error> {
        let Shape { packing, variables, split, .. } = self.0;
        Error::check_length("the oil space", self.oil_space_len(), oil_space)?;
        packing.check("the vinegar values", split, w)?;
        packing.check("the point", variables, point)?;
        Multipliers::with(packing, variables - split, x, |x| {
            point[..w.len()].copy_from_slice(w);
            x.add_combination(oil_space, &mut point[..w.len()])
        })?;
        packing.splice(point, split, x);
        packing.clear_spare_bits(variables, point);
        Ok(())
    }
}

/// The equations in x that remain once w is fixed: `constant` + Σ xₖ·(column k).
pub struct Linearized<'a> {
    /// w·S: one entry for each oil variable. Their spare bits are unspecified.
    pub columns: &'a [u8],
    /// w·P1·wᵀ.
    pub constant: &'a mut [u8],
    /// Working memory that is no longer needed, and will be wiped. It may be empty.
    pub spare: &'a mut [u8],
}

impl Linearized<'_> {
    /// Replaces the constant by `target` minus it: what the columns must add up to for that value.
    ///
    /// # Errors
    ///
    /// If their lengths differ.
    pub fn equal_to(self, target: &[u8]) -> Result<Self, Error> {
        Error::check_length("the target", self.constant.len(), target)?;
        self.constant.iter_mut().zip(target).for_each(|(byte, other)| *byte ^= other);
        Ok(self)
    }
}

impl core::fmt::Debug for Linearized<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Linearized").finish_non_exhaustive()
    }
}
