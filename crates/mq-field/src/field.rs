//! What all fields have in common.

use core::fmt::Debug;
use core::ops::{Add, Mul, Neg, Sub};

use mq_arch::ByteField;

/// An element of a finite field. The arithmetic takes the same time for all elements.
pub trait Field:
    Copy
    + Debug
    + Eq
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
{
    /// The identity of addition.
    const ZERO: Self;
    /// The identity of multiplication.
    const ONE: Self;

    /// The inverse, and 0 for 0.
    fn invert_or_zero(self) -> Self;

    /// The product with itself.
    fn square(self) -> Self {
        self * self
    }

    /// A power. The time depends on `exponent`, which must be public.
    fn pow_vartime(self, exponent: u128) -> Self {
        (0..u128::BITS - exponent.leading_zeros()).rev().fold(Self::ONE, |power, bit| {
            if exponent >> bit & 1 == 1 { power.square() * self } else { power.square() }
        })
    }
}

/// A field whose vectors have a [`Packing`](crate::Packing), and so run on the vector back ends.
pub trait PackedField: Field {
    /// The constants from which the back ends multiply.
    const TABLES: &'static ByteField;
}
