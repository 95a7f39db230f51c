//! The ways to multiply in GF(2³²) that Tanaka, Yasuda and Sakurai compare.
//!
//! [`Gf2e32`] itself is faster than all of them, and takes constant time. These are for study. Each
//! sees the field as an extension of a subfield, in a polynomial or a normal basis. A table of all
//! products, or of logarithms, would not fit in memory, so it serves the subfield.
//!
//! ```
//! use mq_field::Gf2e32;
//! use mq_field::gf2e32::{Basis, Method, Subfield};
//!
//! let (a, b) = (Gf2e32::new(0x1234_5678), Gf2e32::new(0x9abc_def0));
//! let method = Method::new(Subfield::Gf65536, Basis::Normal);
//! assert_eq!(method.decode(method.mul_vartime(method.encode(a), method.encode(b))), a * b);
//! ```

mod subfields;

use alloc::vec::Vec;
use core::{array, fmt};

use crate::byte_tower::{apply, inverse};
use crate::{Field, Gf2e32};
use subfields::{Bits, Ground, Lookup};

/// The subfield, with generator X, and the polynomial in Y that extends it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Subfield {
    /// Y³² + Y²² + Y² + Y + 1. A product of bits is an AND.
    Gf2,
    /// X² + X + 1, and Y¹⁶ + Y³ + Y + X. A table of products.
    Gf4,
    /// X⁴ + X + 1, and Y⁸ + Y³ + Y + X. A table of products.
    Gf16,
    /// X⁸ + X⁴ + X³ + X² + 1, and Y⁴ + Y² + (X + 1)·Y + X³ + 1. A table of products.
    Gf256,
    /// X¹⁶ + X⁵ + X³ + X² + 1, and Y² + Y + X¹³. Tables of logarithms, which the paper calls Zech's.
    Gf65536,
}

/// The basis over the subfield GF(q).
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Basis {
    /// 1, Y, Y², …
    Polynomial,
    /// α, α^q, α^(q²), …, where α is x³¹ in [`Gf2e32`].
    Normal,
}

impl Subfield {
    /// All of them, smallest first.
    pub const ALL: [Self; 5] = [Self::Gf2, Self::Gf4, Self::Gf16, Self::Gf256, Self::Gf65536];

    /// The bits in an element.
    pub const fn bits(self) -> usize {
        1 << self as usize
    }

    /// The polynomial in X, and a root in [`Gf2e32`] of each of the two polynomials.
    const fn definition(self) -> (u32, u32, u32) {
        match self {
            Self::Gf2 => (0b11, 1, 2),
            Self::Gf4 => (0b111, 0x688f_b702, 0x06b5_d3ec),
            Self::Gf16 => (0x13, 0x3396_b32a, 0x06db_590c),
            Self::Gf256 => (0x11d, 0x08ea_3064, 0x63e1_8d4f),
            Self::Gf65536 => (0x1_002d, 0x18a4_ca1c, 0x37e2_6ffe),
        }
    }
}

/// In a polynomial basis, Yᴺ has `factor` times Y^`place`. In a normal one, α times its conjugate
/// number `distance` has `factor` times conjugate number `place`.
#[derive(Clone, Copy)]
struct Term {
    distance: usize,
    place: usize,
    factor: u16,
}

/// One encoding of GF(2³²) as 32 bits, with its way to multiply.
///
/// The bits are the coefficients over the subfield, lowest first.
#[derive(Clone)]
pub struct Method {
    subfield: Subfield,
    basis: Basis,
    lookup: Lookup,
    terms: Vec<Term>,
    /// What each bit of this encoding is in [`Gf2e32`], and the other way round.
    to_canonical: [u32; 32],
    from_canonical: [u32; 32],
}

impl Method {
    /// Builds the tables, which take at most 384 KiB.
    pub fn new(subfield: Subfield, basis: Basis) -> Self {
        let (bits, (polynomial, x, y)) = (subfield.bits(), subfield.definition());
        let (x, y, degree) = (Gf2e32::new(x), Gf2e32::new(y), 32 / bits);
        let vector = |i: usize| match basis {
            Basis::Polynomial => y.pow_vartime(i as u128),
            Basis::Normal => Gf2e32::new(1 << 31).frobenius(i * bits),
        };
        let to_canonical =
            array::from_fn(|bit| (vector(bit / bits) * x.pow_vartime((bit % bits) as u128)).bits());
        let from_canonical = inverse(to_canonical);

        let products: Vec<Gf2e32> = match basis {
            Basis::Polynomial => [vector(degree)].into(),
            Basis::Normal => (0..degree).map(|distance| vector(0) * vector(distance)).collect(),
        };
        let mut terms = Vec::new();
        for (distance, product) in products.into_iter().enumerate() {
            let word = apply(&from_canonical, product.bits());
            let all =
                (0..degree).map(|place| Term { distance, place, factor: digit(word, bits, place) });
            terms.extend(all.filter(|term| term.factor != 0));
        }
        Self {
            subfield,
            basis,
            lookup: Lookup::new(polynomial),
            terms,
            to_canonical,
            from_canonical,
        }
    }

    /// Converts to this encoding.
    pub fn encode(&self, element: Gf2e32) -> u32 {
        apply(&self.from_canonical, element.bits())
    }

    /// Converts from this encoding.
    pub fn decode(&self, word: u32) -> Gf2e32 {
        Gf2e32::new(apply(&self.to_canonical, word))
    }

    /// The number of non-zero terms in the modulus, less one, or in the multiplication table of a
    /// normal basis. Each costs a product in the subfield for each coefficient.
    pub fn weight(&self) -> usize {
        self.terms.len()
    }

    /// The product. It indexes tables with the operands.
    pub fn mul_vartime(&self, a: u32, b: u32) -> u32 {
        match self.subfield {
            Subfield::Gf2 => self.mul_words::<32>(&Bits::<u16>::new(), a, b),
            Subfield::Gf4 => self.mul_words::<16>(&self.lookup.products::<2>(), a, b),
            Subfield::Gf16 => self.mul_words::<8>(&self.lookup.products::<4>(), a, b),
            Subfield::Gf256 => self.mul_words::<4>(&self.lookup.products::<8>(), a, b),
            Subfield::Gf65536 => self.mul_words::<2>(&self.lookup, a, b),
        }
    }

    #[inline]
    fn mul_words<const N: usize>(
        &self,
        ground: &impl Ground<Element = u16>,
        a: u32,
        b: u32,
    ) -> u32 {
        let digits = |word| array::from_fn::<_, N, _>(|i| digit(word, 32 / N, i));
        let product = self.mul_over(ground, &digits(a), &digits(b));
        product.iter().rfold(0, |word, &digit| word << (32 / N) | u32::from(digit))
    }

    #[inline]
    fn mul_over<G: Ground, const N: usize>(
        &self,
        ground: &G,
        a: &[G::Element; N],
        b: &[G::Element; N],
    ) -> [G::Element; N] {
        let mut both = [[G::Element::default(); N]; 2];
        let sums = both.as_flattened_mut();
        match self.basis {
            Basis::Polynomial => {
                for (i, &a) in a.iter().enumerate() {
                    sums[i..].iter_mut().zip(b).for_each(|(sum, &b)| *sum ^= ground.mul(a, b));
                }
                for excess in (N..2 * N - 1).rev() {
                    for term in &self.terms {
                        sums[excess - N + term.place] ^= ground.scale(sums[excess], term.factor);
                    }
                }
            }
            // Conjugation rotates the coefficients, so one row of the table serves every i.
            Basis::Normal => {
                for row in self.terms.chunk_by(|a, b| a.distance == b.distance) {
                    let products: [_; N] =
                        array::from_fn(|i| ground.mul(a[i], b[(i + row[0].distance) % N]));
                    for term in row {
                        let places = sums[term.place..].iter_mut().zip(products);
                        places
                            .for_each(|(sum, product)| *sum ^= ground.scale(product, term.factor));
                    }
                }
                (0..N).for_each(|i| sums[i] ^= sums[N + i]);
            }
        }
        both[0]
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} basis over {:?}", self.basis, self.subfield)
    }
}

/// The methods over GF(2), on 64 elements at once: word i holds bit i of each.
#[derive(Clone, Debug)]
pub struct Bitsliced(Method);

impl Bitsliced {
    /// Builds the tables.
    pub fn new(basis: Basis) -> Self {
        Self(Method::new(Subfield::Gf2, basis))
    }

    /// Converts to this encoding.
    pub fn encode(&self, elements: &[Gf2e32; 64]) -> [u64; 32] {
        let words = elements.map(|element| self.0.encode(element));
        array::from_fn(|bit| {
            words.iter().rfold(0, |slice, word| slice << 1 | u64::from(word >> bit & 1))
        })
    }

    /// Converts from this encoding.
    pub fn decode(&self, slices: &[u64; 32]) -> [Gf2e32; 64] {
        array::from_fn(|i| {
            self.0.decode(slices.iter().rfold(0, |word, slice| word << 1 | (slice >> i & 1) as u32))
        })
    }

    /// The 64 products, in constant time.
    pub fn mul(&self, a: &[u64; 32], b: &[u64; 32]) -> [u64; 32] {
        self.0.mul_over(&Bits::new(), a, b)
    }
}

#[inline]
fn digit(word: u32, bits: usize, index: usize) -> u16 {
    (word >> (index * bits) & !(u32::MAX << bits)) as u16
}
