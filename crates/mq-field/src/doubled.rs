//! Binary towers that fit a byte.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use ctutils::Choice;
use mq_arch::{ByteField, SmallField};

use crate::field::derived_operators;
use crate::{Error, Field, Gf2, Gf256, Packing, ProductTerms};

/// An element of `B`\[z\] modulo z² + z + `NORM`, in one byte whose low half is the constant term.
///
/// `B` is GF(2), GF(4) or GF(16), and may be doubled itself. An [`Extension`](crate::Extension) can be
/// the same field, but only this form has a [`Packing`], and so the vector kernels.
///
/// ```
/// use mq_field::{Doubled, Gf4};
///
/// type Tower = Doubled<Doubled<Gf4, 2>, 8>;
/// assert_eq!(Tower::new(0x10) * Tower::new(0x10), Tower::new(0x18));
/// ```
///
/// Another base, or a reducible polynomial, is a compile-time error:
///
/// ```compile_fail
/// let element = mq_field::Doubled::<mq_field::Gf16, 1>::new(1);
/// ```
#[derive(Clone, Copy, Eq, Hash, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Doubled<B, const NORM: u8>(u8, PhantomData<B>);

impl<B: Field + Pod, const NORM: u8> Doubled<B, NORM> {
    const FIELD: &ByteField = &match B::PACKING {
        Some(Packing(SmallField::Binary(base))) => base.doubled(NORM),
        _ => panic!("the base must be a binary field that has a packing"),
    };

    /// The element of the low bits of `bits`.
    #[inline]
    pub const fn new(bits: u8) -> Self {
        Self(bits & const { u8::MAX >> (8 - Self::FIELD.bits()) }, PhantomData)
    }

    /// The coordinates over GF(2).
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// The same bits, for all that does not multiply.
    #[inline]
    fn byte(self) -> Gf256 {
        Gf256::new(self.0)
    }
}

impl<B: Field + Pod, const NORM: u8> Field for Doubled<B, NORM> {
    type Prime = Gf2;

    const ZERO: Self = Self::new(0);
    const ONE: Self = Self::new(1);
    const CHARACTERISTIC: u8 = 2;
    const DEGREE: usize = 2 * B::DEGREE;
    const ENCODED_LEN: usize = 1;
    const PACKING: Option<Packing> = Some(Packing(SmallField::Binary(Self::FIELD)));

    #[inline]
    fn from_coordinates(mut coordinate: impl FnMut(usize) -> Gf2) -> Self {
        Self::new((0..Self::DEGREE).fold(0, |bits, i| bits | coordinate(i).bits() << i))
    }

    #[inline]
    fn coordinate(self, index: usize) -> Gf2 {
        self.byte().coordinate(index)
    }

    #[inline]
    fn from_number(number: u128) -> Self {
        Self::new(number as u8)
    }

    #[inline]
    fn sample<E>(fill: &mut impl FnMut(&mut [u8]) -> Result<(), E>) -> Result<Self, E> {
        Gf256::sample(fill).map(|byte| Self::new(byte.bits()))
    }

    #[inline]
    fn encode(self, bytes: &mut [u8]) -> Result<(), Error> {
        self.byte().encode(bytes)
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let element = Self::new(Gf256::decode(bytes)?.bits());
        if bytes == [element.0] { Ok(element) } else { Err(Error::Encoding { what: "an element" }) }
    }

    #[inline]
    fn select(self, other: Self, choice: Choice) -> Self {
        Self::new(self.byte().select(other.byte(), choice).bits())
    }

    #[inline]
    fn is_zero(self) -> Choice {
        self.byte().is_zero()
    }

    #[inline]
    fn invert_or_zero(self) -> Self {
        crate::extension::product_of_conjugates(self)
    }

    fn add_product(terms: ProductTerms<'_, Self>) {
        terms.on_bytes(Packing::of::<Self>());
    }

    #[inline]
    fn as_bytes(elements: &[Self]) -> Option<&[u8]> {
        Some(bytemuck::cast_slice(elements))
    }

    #[inline]
    fn as_bytes_mut(elements: &mut [Self]) -> Option<&mut [u8]> {
        Some(bytemuck::cast_slice_mut(elements))
    }
}

impl<B: Field + Pod, const NORM: u8> Add for Doubled<B, NORM> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new((self.byte() + other.byte()).bits())
    }
}

impl<B: Field + Pod, const NORM: u8> Sub for Doubled<B, NORM> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new((self.byte() - other.byte()).bits())
    }
}

impl<B: Field + Pod, const NORM: u8> Mul for Doubled<B, NORM> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(Self::FIELD.scale(other.0, self.0))
    }
}

derived_operators!([B: Field + Pod, const NORM: u8] Doubled<B, NORM>);

impl<B, const NORM: u8> fmt::Debug for Doubled<B, NORM> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}
