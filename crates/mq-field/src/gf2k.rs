//! The binary fields.

mod irreducible;
mod planes;
mod wide;

use core::fmt;
use core::hash::Hash;
use core::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use ctutils::Choice;
use mq_arch::{Backend, ByteField, SmallField, WordField, opaque, run_carryless};

use crate::field::derived_operators;
use crate::{Error, Field, Packing, PrimeField, ProductTerms};

/// The integers modulo 2.
pub type Gf2 = Gf2k<1, 1>;

/// GF(2)\[x\] modulo x² + x + 1.
pub type Gf4 = Gf2k<2, 0b11>;

/// GF(2)\[x\] modulo x⁴ + x + 1, as in UOV and MAYO.
pub type Gf16 = Gf2k<4, 0b11>;

/// GF(2)\[x\] modulo x⁷ + x + 1, as in SFLASH.
pub type Gf128 = Gf2k<7, 0b11>;

/// GF(2)\[x\] modulo x⁸ + x⁴ + x³ + x + 1, as in AES and UOV.
pub type Gf256 = Gf2k<8, 0x1b>;

/// GF(2)\[x\] modulo x³² + x²² + x² + x + 1, as in Tanaka, Yasuda and Sakurai's QUAD.
pub type Gf2e32 = Gf2k<32, 0x40_0007, u32>;

/// An element of GF(2)\[x\] modulo x^`K` + `MODULUS`, held in a `W`.
///
/// Bit i of an element or of `MODULUS` is the coefficient of xⁱ, and the encoding is those bits in
/// little-endian bytes. Using a field whose polynomial is reducible, or whose elements do not fit `W`,
/// is a compile-time error:
///
/// ```compile_fail
/// let element = mq_field::Gf2k::<4, 0b101>::new(1); // x⁴ + x² + 1 = (x² + x + 1)²
/// ```
///
/// Bulk arithmetic is fastest in a `u8`, and next in a `u32`.
#[derive(Clone, Copy, Eq, Hash, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Gf2k<const K: u32, const MODULUS: u128, W = u8>(W);

/// An unsigned integer that holds the elements of a [`Gf2k`].
pub trait Word: Pod + Eq + Hash + Into<u128> + Send + Sync {
    /// The integers 0 and 1.
    const ZERO_AND_ONE: [Self; 2];

    /// The low bits of `wide`.
    fn truncate(wide: u128) -> Self;
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const ZERO_AND_ONE: [Self; 2] = [0, 1];

            #[inline]
            fn truncate(wide: u128) -> Self {
                wide as Self
            }
        }
    )*};
}
words!(u8, u16, u32, u64, u128);

/// All ones if the lowest bit of `bits` is set, and otherwise 0.
#[inline]
fn mask_of_low_bit(bits: u128) -> u128 {
    i128::from(opaque((bits as u64 & 1).wrapping_neg()) as i64) as u128
}

impl<const K: u32, const MODULUS: u128, W: Word> Gf2k<K, MODULUS, W> {
    /// The bits of an element. Every operation uses this, and so checks the field's definition.
    const MASK: u128 = {
        assert!(K >= 1 && K as usize <= 8 * size_of::<W>(), "the elements do not fit the word");
        let mask = u128::MAX >> (128 - K);
        assert!(MODULUS <= mask, "give the modulus without its leading term");
        assert!(irreducible::is_irreducible(K, MODULUS), "the modulus is reducible");
        mask
    };

    const BYTE_FIELD: &Option<ByteField> =
        &if size_of::<W>() == 1 { Some(ByteField::new(K as usize, MODULUS as u8)) } else { None };

    const WORD_FIELD: &Option<WordField> =
        &if size_of::<W>() == 4 { Some(WordField::new(K, MODULUS as u32)) } else { None };

    /// The element whose coefficients are the low `K` of `bits`.
    #[inline]
    pub fn new(bits: W) -> Self {
        Self::from_wide(bits.into())
    }

    /// The coefficients.
    #[inline]
    pub fn bits(self) -> W {
        self.0
    }

    #[inline(always)]
    fn from_wide(bits: u128) -> Self {
        Self(W::truncate(bits & Self::MASK))
    }

    #[inline(always)]
    fn wide(self) -> u128 {
        self.0.into()
    }

    /// For elements in a `u32`. A scalar takes as long to prepare for the planes as 250 carry-less
    /// products take, and a sum of those takes as long to reduce as eight more.
    fn add_word_product(ProductTerms { mut sum, left, right }: ProductTerms<'_, Self>) {
        let (height, inner, width) = (left.rows(), left.columns(), sum.columns());
        let whole = width - width % planes::UNIT;
        let long = if whole.saturating_mul(1 + 16 / inner) >= 512 { whole } else { 0 };
        for i in (0..height).filter(|_| long > 0) {
            let sum = bytemuck::cast_slice_mut(&mut sum.row_mut(i)[..long]);
            for (k, &scalar) in left.row(i).iter().enumerate() {
                let mut next = scalar;
                let multiple = &mut || {
                    let bits = next.wide();
                    next = Self::from_wide(bits << 1 ^ MODULUS & mask_of_low_bit(bits >> (K - 1)));
                    bits as u32
                };
                planes::add_scaled(sum, multiple, bytemuck::cast_slice(&right.row(k)[..long]));
            }
        }
        let (sum, right) = (sum.part(0..height, long..width), right.part(0..inner, long..width));
        run_carryless(wide::AddProduct(ProductTerms { sum, left, right }));
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Field for Gf2k<K, MODULUS, W> {
    type Prime = Gf2;

    const ZERO: Self = Self(W::ZERO_AND_ONE[0]);
    const ONE: Self = Self(W::ZERO_AND_ONE[1]);
    const CHARACTERISTIC: u8 = 2;
    const DEGREE: usize = K as usize;
    const ENCODED_LEN: usize = Self::DEGREE.div_ceil(8);
    const PACKING: Option<Packing> = match Self::BYTE_FIELD {
        Some(field) => Some(Packing(SmallField::Binary(field))),
        None => None,
    };

    #[inline]
    fn from_coordinates(mut coordinate: impl FnMut(usize) -> Gf2) -> Self {
        Self::from_wide((0..Self::DEGREE).fold(0, |bits, i| bits | coordinate(i).wide() << i))
    }

    #[inline]
    fn coordinate(self, index: usize) -> Gf2 {
        Gf2::from_wide(if index < Self::DEGREE { self.wide() >> index } else { 0 })
    }

    #[inline]
    fn from_number(number: u128) -> Self {
        Self::from_wide(number)
    }

    #[inline]
    fn sample<E>(fill: &mut impl FnMut(&mut [u8]) -> Result<(), E>) -> Result<Self, E> {
        let mut bytes = [0; 16];
        fill(&mut bytes[..Self::ENCODED_LEN])?;
        Ok(Self::from_wide(u128::from_le_bytes(bytes)))
    }

    #[inline]
    fn encode(self, bytes: &mut [u8]) -> Result<(), Error> {
        Error::check_length("an element", Self::ENCODED_LEN, bytes)?;
        bytes.copy_from_slice(&self.wide().to_le_bytes()[..Self::ENCODED_LEN]);
        Ok(())
    }

    #[inline]
    fn decode(bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length("an element", Self::ENCODED_LEN, bytes)?;
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        if bits & !Self::MASK == 0 {
            Ok(Self::from_wide(bits))
        } else {
            Err(Error::Encoding { what: "an element" })
        }
    }

    #[inline]
    fn select(self, other: Self, choice: Choice) -> Self {
        Self::from_wide(
            self.wide() ^ (self + other).wide() & mask_of_low_bit(choice.to_u8().into()),
        )
    }

    #[inline]
    fn is_zero(self) -> Choice {
        !Choice::from_u64_nz(opaque((self.wide() | self.wide() >> 64) as u64))
    }

    #[inline]
    fn invert_or_zero(self) -> Self {
        // a^(q − 2) is the product of a², a⁴, …, a^(q/2). In GF(2) that would not keep 0 at 0.
        if K == 1 { self } else { crate::extension::product_of_conjugates(self) }
    }

    #[inline]
    fn dot(a: &[Self], b: &[Self]) -> Self {
        run_carryless(wide::Dot(a, b))
    }

    fn add_product(terms: ProductTerms<'_, Self>) {
        match (Self::PACKING, Self::WORD_FIELD) {
            (Some(packing), _) => terms.on_bytes(packing),
            (_, Some(field)) if Backend::active().has_gfni() => terms.on_words(field),
            (_, Some(_)) if Backend::active() != Backend::PORTABLE => Self::add_word_product(terms),
            _ => run_carryless(wide::AddProduct(terms)),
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

impl PrimeField for Gf2 {
    #[inline]
    fn from_u8(value: u8) -> Self {
        Self::new(value)
    }

    #[inline]
    fn to_u8(self) -> u8 {
        self.0
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Add for Gf2k<K, MODULUS, W> {
    type Output = Self;

    #[inline(always)]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "characteristic 2")]
    fn add(self, other: Self) -> Self {
        Self::from_wide(self.wide() ^ other.wide())
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Sub for Gf2k<K, MODULUS, W> {
    type Output = Self;

    #[inline]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "characteristic 2")]
    fn sub(self, other: Self) -> Self {
        self + other
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Mul for Gf2k<K, MODULUS, W> {
    type Output = Self;

    #[inline]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "polynomials as bits")]
    fn mul(self, other: Self) -> Self {
        if K > 8 {
            return run_carryless(wide::Multiply(self, other));
        }
        if let Some(field) = Self::BYTE_FIELD.as_ref().filter(|_| K > 2) {
            return Self::from_wide(field.scale(other.wide() as u8, self.wide() as u8).into());
        }
        // Horner's rule on the bits of `other`. What is shifted past x^K is dropped at the end.
        Self::from_wide((0..K).rev().fold(0, |sum, bit| {
            sum << 1
                ^ MODULUS & mask_of_low_bit(sum >> (K - 1))
                ^ self.wide() & mask_of_low_bit(other.wide() >> bit)
        }))
    }
}

derived_operators!([const K: u32, const MODULUS: u128, W: Word] Gf2k<K, MODULUS, W>);

impl<const K: u32, const MODULUS: u128, W: Word> fmt::Debug for Gf2k<K, MODULUS, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.wide())
    }
}
