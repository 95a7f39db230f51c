//! The binary fields.

use core::fmt;
use core::ops::{Add, Mul, Neg, Sub};

use mq_arch::{ByteField, opaque};
use zeroize::DefaultIsZeroes;

use crate::{Field, PackedField};

/// GF(2)\[x\] modulo x⁴ + x + 1, as in UOV and MAYO.
pub type Gf16 = Gf2k<4, 0b11>;

/// GF(2)\[x\] modulo x⁸ + x⁴ + x³ + x + 1, as in AES and UOV.
pub type Gf256 = Gf2k<8, 0x1b>;

/// An element of GF(2)\[x\] modulo x^`K` + `MODULUS`, held in a `W`.
///
/// Bit i of an element or of `MODULUS` is the coefficient of xⁱ. Using a field whose polynomial is
/// reducible, or whose elements do not fit `W`, is a compile-time error:
///
/// ```compile_fail
/// let element = mq_field::Gf2k::<4, 0b101>::new(1); // x⁴ + x² + 1 = (x² + x + 1)²
/// ```
#[derive(Clone, Copy, Default, Eq, Hash, PartialEq)]
pub struct Gf2k<const K: u32, const MODULUS: u128, W: Word = u8>(W);

/// An unsigned integer that holds the elements of a [`Gf2k`].
pub trait Word: Copy + Default + Eq + Into<u128> + Send + Sync + 'static {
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
        assert!(is_irreducible(K, MODULUS), "the modulus is reducible");
        mask
    };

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

    #[inline]
    fn from_wide(bits: u128) -> Self {
        Self(W::truncate(bits & Self::MASK))
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Field for Gf2k<K, MODULUS, W> {
    const ZERO: Self = Self(W::ZERO_AND_ONE[0]);
    const ONE: Self = Self(W::ZERO_AND_ONE[1]);

    fn invert_or_zero(self) -> Self {
        // The exponent is q − 2. In GF(2) that would be 0, which does not keep 0 at 0.
        self.pow_vartime((Self::MASK - 1).max(1))
    }
}

impl<const K: u32, const MODULUS: u128> PackedField for Gf2k<K, MODULUS> {
    /// A compile-time error unless `K` is 1, 2, 4 or 8.
    const TABLES: &'static ByteField = &ByteField::new(K as usize, MODULUS as u8);
}

impl<const K: u32, const MODULUS: u128, W: Word> Add for Gf2k<K, MODULUS, W> {
    type Output = Self;

    #[inline]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "characteristic 2")]
    fn add(self, other: Self) -> Self {
        Self::from_wide(self.0.into() ^ other.0.into())
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Sub for Gf2k<K, MODULUS, W> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Neg for Gf2k<K, MODULUS, W> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Mul for Gf2k<K, MODULUS, W> {
    type Output = Self;

    /// Horner's rule on the bits of `other`. What is shifted past x^K is dropped at the end.
    #[inline]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.0.into(), other.0.into());
        Self::from_wide((0..K).rev().fold(0, |sum, bit| {
            sum << 1 ^ MODULUS & mask_of_low_bit(sum >> (K - 1)) ^ a & mask_of_low_bit(b >> bit)
        }))
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> DefaultIsZeroes for Gf2k<K, MODULUS, W> {}

impl<const K: u32, const MODULUS: u128, W: Word> fmt::Debug for Gf2k<K, MODULUS, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0.into())
    }
}

/// Ben-Or's test: f of degree k is irreducible if it is coprime to x^(2ⁱ) − x for each i ≤ k/2.
const fn is_irreducible(k: u32, modulus: u128) -> bool {
    const X: u128 = 0b10;
    let (mut power, mut i) = (X, 1);
    while i <= k / 2 {
        let (mut square, mut bit) = (0, k);
        while bit > 0 {
            bit -= 1;
            square = times_x(square, k, modulus) ^ (power * (power >> bit & 1));
        }
        power = square;
        if !is_coprime_to_modulus(power ^ X, k, modulus) {
            return false;
        }
        i += 1;
    }
    true
}

/// x·`a` modulo x^`k` + `modulus`.
const fn times_x(a: u128, k: u32, modulus: u128) -> u128 {
    let leading = a >> (k - 1);
    ((a ^ leading << (k - 1)) << 1) ^ (modulus * leading)
}

/// Euclid's algorithm on `a` and x^`k` + `modulus`, which may not fit a `u128`.
const fn is_coprime_to_modulus(mut a: u128, k: u32, modulus: u128) -> bool {
    if a == 0 {
        return false;
    }
    // The first step cancels the leading term, so it does not matter if that is shifted out.
    let mut b = (a ^ 1 << a.ilog2()).unbounded_shl(k - a.ilog2()) ^ modulus;
    while b != 0 {
        if a.ilog2() > b.ilog2() {
            (a, b) = (b, a);
        }
        b ^= a << (b.ilog2() - a.ilog2());
    }
    a == 1
}

#[cfg(test)]
mod tests {
    use super::is_irreducible;

    /// OEIS A001037.
    #[test]
    fn irreducible_polynomials_have_their_known_counts() {
        for (k, expected) in (1..).zip([2, 1, 2, 3, 6, 9, 18, 30, 56, 99, 186, 335]) {
            assert_eq!((0..1 << k).filter(|&low| is_irreducible(k, low)).count(), expected);
        }
        assert!(is_irreducible(128, 0x87));
        assert!(!is_irreducible(128, 0x85));
    }
}
