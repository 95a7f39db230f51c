//! What all fields have in common.

use core::fmt::Debug;
use core::hash::Hash;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use ctutils::Choice;
use rand_core::TryRng;
use zeroize::DefaultIsZeroes;

use crate::{Error, Packing, ProductTerms, SquareRoots, View, ViewMut};

/// An element of a finite field. The arithmetic takes the same time for all elements.
///
/// `/` multiplies by [`invert_or_zero`](Self::invert_or_zero), so it never panics. `==` may stop
/// early: to compare secrets, use [`is_zero`](Self::is_zero) on their difference.
pub trait Field:
    DefaultIsZeroes
    + Debug
    + Eq
    + Hash
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + Sum
    + Product
{
    /// GF(p), for the characteristic p.
    type Prime: PrimeField;

    /// The identity of addition.
    const ZERO: Self;
    /// The identity of multiplication.
    const ONE: Self;
    /// The characteristic p.
    const CHARACTERISTIC: u8;
    /// The degree over GF(p), at most [`MAX_DEGREE`](crate::MAX_DEGREE). There are p^`DEGREE` elements.
    const DEGREE: usize;
    /// The bytes in the canonical encoding.
    const ENCODED_LEN: usize;
    /// The layout of packed vectors. The binary fields that are held in a `u8` have one, and so has
    /// GF(p) up to 127.
    const PACKING: Option<Packing> = None;

    /// The element whose coordinates over GF(p) are `coordinate(0)`, `coordinate(1)` and so on, which
    /// are asked for in that order.
    fn from_coordinates(coordinate: impl FnMut(usize) -> Self::Prime) -> Self;

    /// One of the `DEGREE` coordinates over GF(p), or 0 past them. Coordinate 0 is that of 1.
    fn coordinate(self, index: usize) -> Self::Prime;

    /// A uniform element, from uniform bytes. How many it takes says nothing about the result.
    ///
    /// # Errors
    ///
    /// Those of `fill`.
    fn sample<E>(fill: &mut impl FnMut(&mut [u8]) -> Result<(), E>) -> Result<Self, E>;

    /// Writes the canonical encoding. In characteristic 2, that of a sum is the XOR of its terms'.
    ///
    /// # Errors
    ///
    /// Unless `bytes` has [`ENCODED_LEN`](Self::ENCODED_LEN) of them.
    fn encode(self, bytes: &mut [u8]) -> Result<(), Error>;

    /// Reads the canonical encoding.
    ///
    /// # Errors
    ///
    /// For all bytes that [`encode`](Self::encode) does not write.
    fn decode(bytes: &[u8]) -> Result<Self, Error>;

    /// `other` if `choice` is true, and otherwise `self`.
    fn select(self, other: Self, choice: Choice) -> Self;

    /// Whether this is 0.
    fn is_zero(self) -> Choice;

    /// The inverse, and 0 for 0.
    fn invert_or_zero(self) -> Self;

    /// The inverse, unless this is 0.
    fn invert(self) -> Option<Self> {
        let inverse = self.invert_or_zero();
        (!self.is_zero().to_bool()).then_some(inverse)
    }

    /// The product with itself.
    #[inline]
    fn square(self) -> Self {
        self * self
    }

    /// A power, in the same time for every exponent.
    fn pow(self, exponent: u128) -> Self {
        (0..u128::BITS).rev().fold(Self::ONE, |power, bit| {
            power.square() * Self::ONE.select(self, Choice::from_u128_lsb(exponent >> bit))
        })
    }

    /// A power. The time depends on `exponent`, which must be public, and not on `self`.
    #[inline]
    fn pow_vartime(self, exponent: u128) -> Self {
        let Some(top) = exponent.checked_ilog2() else { return Self::ONE };
        (0..top).rev().fold(self, |power, bit| {
            if exponent >> bit & 1 == 1 { power.square() * self } else { power.square() }
        })
    }

    /// The Frobenius map, `times` over: the power p^`times`.
    #[inline]
    fn frobenius(self, times: usize) -> Self {
        (0..times % Self::DEGREE)
            .fold(self, |power, _| power.pow_vartime(Self::CHARACTERISTIC.into()))
    }

    /// A square root, if there is one. For many, [`SquareRoots`] does its set-up only once.
    fn sqrt(self) -> Option<Self> {
        SquareRoots::new().of(self)
    }

    /// A uniform element.
    ///
    /// # Errors
    ///
    /// If `rng` fails.
    fn random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::sample(&mut |bytes| rng.try_fill_bytes(bytes))
    }

    /// The element whose coordinates are the digits of the public `number` in base p, lowest first.
    #[inline]
    fn from_number(mut number: u128) -> Self {
        Self::from_coordinates(|_| {
            let digit = number % u128::from(Self::CHARACTERISTIC);
            number /= u128::from(Self::CHARACTERISTIC);
            Self::Prime::from_u8(digit as u8)
        })
    }

    /// Σ aᵢ·bᵢ, as far as both go.
    #[inline]
    fn dot(a: &[Self], b: &[Self]) -> Self {
        a.iter().zip(b).map(|(&a, &b)| a * b).sum()
    }

    /// Does the work of [`ViewMut::add_product`], on which all bulk arithmetic is built. A field
    /// with a faster way than the schoolbook's overrides this.
    fn add_product(terms: ProductTerms<'_, Self>) {
        terms.schoolbook();
    }

    /// The bytes that hold `elements`, one each, if the field has a [`PACKING`](Self::PACKING).
    fn as_bytes(_elements: &[Self]) -> Option<&[u8]> {
        None
    }

    /// The same, for writing. Only the bytes of elements may be written.
    fn as_bytes_mut(_elements: &mut [Self]) -> Option<&mut [u8]> {
        None
    }
}

/// GF(p).
pub trait PrimeField: Field<Prime = Self> {
    /// `value` modulo p.
    fn from_u8(value: u8) -> Self;

    /// The integer below p.
    fn to_u8(self) -> u8;
}

/// Adds `scalar` times `vector` to `sum`.
///
/// # Errors
///
/// If their lengths differ.
pub fn add_scaled<F: Field>(sum: &mut [F], scalar: F, vector: &[F]) -> Result<(), Error> {
    ViewMut::of_row(sum).add_product(View::of_row(&[scalar]), View::of_row(vector))
}

/// Inverts each of `elements`, and leaves zeros as they are.
///
/// By Montgomery's trick that takes one inversion for each 64, and three products for each.
pub fn invert_all<F: Field>(elements: &mut [F]) {
    let nonzero = |element: F| element.select(F::ONE, element.is_zero());
    let mut before = zeroize::Zeroizing::new([F::ONE; 64]);
    for chunk in elements.chunks_mut(64) {
        let mut product = F::ONE;
        for (before, &element) in before.iter_mut().zip(&*chunk) {
            (*before, product) = (product, product * nonzero(element));
        }
        let mut inverse = product.invert_or_zero();
        for (element, &before) in chunk.iter_mut().zip(&*before).rev() {
            let result = (inverse * before).select(F::ZERO, element.is_zero());
            (inverse, *element) = (inverse * nonzero(*element), result);
        }
    }
}

/// Implements the operators that follow from `+`, `−` and `·`, and wiping.
macro_rules! derived_operators {
    ([$($generics:tt)*] $field:ty) => {
        derived_operators!(@assign [$($generics)*] $field, AddAssign add_assign +);
        derived_operators!(@assign [$($generics)*] $field, SubAssign sub_assign -);
        derived_operators!(@assign [$($generics)*] $field, MulAssign mul_assign *);

        impl<$($generics)*> core::ops::Neg for $field {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self::ZERO - self
            }
        }

        impl<$($generics)*> core::ops::Div for $field {
            type Output = Self;

            #[inline]
            #[allow(clippy::suspicious_arithmetic_impl)]
            fn div(self, divisor: Self) -> Self {
                self * divisor.invert_or_zero()
            }
        }

        impl<$($generics)*> core::iter::Sum for $field {
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                terms.fold(Self::ZERO, |sum, term| sum + term)
            }
        }

        impl<$($generics)*> core::iter::Product for $field {
            fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
                factors.fold(Self::ONE, |product, factor| product * factor)
            }
        }

        impl<$($generics)*> Default for $field {
            fn default() -> Self {
                Self::ZERO
            }
        }

        impl<$($generics)*> zeroize::DefaultIsZeroes for $field {}
    };
    (@assign [$($generics:tt)*] $field:ty, $trait:ident $method:ident $operator:tt) => {
        impl<$($generics)*> core::ops::$trait for $field {
            #[inline]
            fn $method(&mut self, other: Self) {
                *self = *self $operator other;
            }
        }
    };
}
pub(crate) use derived_operators;
