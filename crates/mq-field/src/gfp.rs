//! The small fields of odd prime order.

use core::fmt;
use core::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use ctutils::Choice;
use mq_arch::{SmallField, opaque};

use crate::field::derived_operators;
use crate::{Error, Field, Packing, PrimeField, ProductTerms};

/// The integers modulo 31.
pub type Gf31 = Gfp<31>;

/// An integer modulo the odd prime `P`. It is held and encoded as a byte below `P`.
///
/// Up to 127, bulk arithmetic runs on the vector back ends. Using any other `P` than an odd prime is
/// a compile-time error:
///
/// ```compile_fail
/// let element = mq_field::Gfp::<33>::new(1);
/// ```
#[derive(Clone, Copy, Eq, Hash, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Gfp<const P: u8>(pub(crate) u8);

impl<const P: u8> Gfp<P> {
    /// Every operation uses this, and so checks the field's definition.
    const ORDER: u32 = {
        assert!(P >= 3, "the order must be an odd prime: for 2 there is `Gf2`");
        let mut divisor = 2;
        while divisor < P {
            assert!(!P.is_multiple_of(divisor), "the order must be an odd prime");
            divisor += 1;
        }
        P as u32
    };

    pub(crate) const VECTOR_FIELD: &Option<mq_arch::PrimeField> = &mq_arch::PrimeField::new(P);

    /// `value` modulo `P`.
    #[inline]
    pub const fn new(value: u8) -> Self {
        Self::reduce(value as u32)
    }

    /// The integer below `P`.
    #[inline]
    pub const fn value(self) -> u8 {
        self.0
    }

    /// `value`, below 2²⁴, modulo `P`. This is a multiplication, where `%` could be a division,
    /// whose time depends on its operands.
    #[inline]
    pub(crate) const fn reduce(value: u32) -> Self {
        let reciprocal = const { (1u64 << 32).div_ceil(Self::ORDER as u64) };
        Self((value - ((value as u64 * reciprocal) >> 32) as u32 * Self::ORDER) as u8)
    }
}

impl<const P: u8> Field for Gfp<P> {
    type Prime = Self;

    const ZERO: Self = Self::new(0);
    const ONE: Self = Self::new(1);
    const CHARACTERISTIC: u8 = P;
    const DEGREE: usize = 1;
    const ENCODED_LEN: usize = 1;
    const PACKING: Option<Packing> = match Self::VECTOR_FIELD {
        Some(field) => Some(Packing(SmallField::Prime(field))),
        None => None,
    };

    #[inline]
    fn from_coordinates(mut coordinate: impl FnMut(usize) -> Self) -> Self {
        coordinate(0)
    }

    #[inline]
    fn coordinate(self, index: usize) -> Self {
        if index == 0 { self } else { Self::ZERO }
    }

    /// Takes the first byte that is below the largest multiple of `P`.
    #[inline]
    fn sample<E>(fill: &mut impl FnMut(&mut [u8]) -> Result<(), E>) -> Result<Self, E> {
        let mut byte = [u8::MAX];
        while byte[0] >= const { u8::MAX - u8::MAX % P } {
            fill(&mut byte)?;
        }
        Ok(Self::new(byte[0]))
    }

    #[inline]
    fn encode(self, bytes: &mut [u8]) -> Result<(), Error> {
        Error::check_length("an element", 1, bytes).map(|()| bytes[0] = self.0)
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length("an element", 1, bytes)?;
        if bytes[0] < P {
            Ok(Self::new(bytes[0]))
        } else {
            Err(Error::Encoding { what: "an element" })
        }
    }

    #[inline]
    fn select(self, other: Self, choice: Choice) -> Self {
        Self(self.0 ^ (self.0 ^ other.0) & opaque(u64::from(choice.to_u8()).wrapping_neg()) as u8)
    }

    #[inline]
    fn is_zero(self) -> Choice {
        !Choice::from_u64_nz(opaque(self.0.into()))
    }

    #[inline]
    fn invert_or_zero(self) -> Self {
        self.pow_vartime((P - 2).into())
    }

    /// Reduces once in 256 products, whose sum is below 2²⁴.
    #[inline]
    fn dot(a: &[Self], b: &[Self]) -> Self {
        let integer_dot = |(a, b): (&[Self], &[Self])| {
            Self::reduce(
                a.iter()
                    .zip(b)
                    .fold(0, |sum: u32, (a, b)| sum.wrapping_add(u32::from(a.0) * u32::from(b.0))),
            )
        };
        a.chunks(256).zip(b.chunks(256)).map(integer_dot).sum()
    }

    fn add_product(terms: ProductTerms<'_, Self>) {
        match Self::PACKING {
            Some(packing) => terms.on_bytes(packing),
            None => terms.schoolbook(),
        }
    }

    #[inline]
    fn as_bytes(elements: &[Self]) -> Option<&[u8]> {
        Self::PACKING.map(|_| bytemuck::cast_slice(elements))
    }

    #[inline]
    fn as_bytes_mut(elements: &mut [Self]) -> Option<&mut [u8]> {
        Self::PACKING.map(|_| bytemuck::cast_slice_mut(elements))
    }
}

impl<const P: u8> PrimeField for Gfp<P> {
    #[inline]
    fn from_u8(value: u8) -> Self {
        Self::new(value)
    }

    #[inline]
    fn to_u8(self) -> u8 {
        self.0
    }
}

impl<const P: u8> Add for Gfp<P> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::reduce(u32::from(self.0) + u32::from(other.0))
    }
}

impl<const P: u8> Sub for Gfp<P> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::reduce(u32::from(self.0) + Self::ORDER - u32::from(other.0))
    }
}

impl<const P: u8> Mul for Gfp<P> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::reduce(u32::from(self.0) * u32::from(other.0))
    }
}

derived_operators!([const P: u8] Gfp<P>);

impl<const P: u8> fmt::Debug for Gfp<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
