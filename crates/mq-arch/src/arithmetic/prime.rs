//! Small prime fields, with lazy reduction.
//!
//! An element is a byte below p ≤ 127. A sum has 16 bits for each, in two vectors: its *halves*, which
//! on most back ends are the even lanes and the odd. The bounds are:
//!
//! | Value | At most |
//! |---|---|
//! | A product | (p − 1)² |
//! | A sum after `fold`, from any 16 bits | 2p − 1 |
//! | A folded sum and `capacity` products | 65,535 |
//!
//! So GF(31) folds once in 72 products, and GF(127) once in four.

use core::fmt;

use super::{Arithmetic, Products};
use crate::Simd;
use crate::simd::Proof;

/// The constants with which the back ends multiply modulo an odd prime of at most 127.
#[derive(Eq, PartialEq)]
pub struct PrimeField {
    p: u8,
    /// ⌊2¹⁶/p⌋.
    reciprocal: u16,
    capacity: usize,
    /// The inverse of each element, and 0 for 0. Read whole.
    inverses: [u8; 128],
}

impl PrimeField {
    /// Derives the constants, or returns `None` unless `p` is an odd prime of at most 127.
    pub const fn new(p: u8) -> Option<Self> {
        if p < 3 || p > 127 {
            return None;
        }
        let (modulus, mut inverses) = (p as usize, [0; 128]);
        inverses[1] = 1;
        let mut a = 2;
        while a < modulus {
            if modulus % a == 0 {
                return None;
            }
            // From p = ⌊p/a⌋·a + p mod a.
            inverses[a] =
                ((modulus - modulus / a) * inverses[modulus % a] as usize % modulus) as u8;
            a += 1;
        }
        let capacity = (65_535 - (2 * modulus - 1)) / (modulus - 1).pow(2);
        Some(Self { p, reciprocal: (65_536 / modulus) as u16, capacity, inverses })
    }

    /// The prime.
    pub const fn order(&self) -> u8 {
        self.p
    }
}

impl fmt::Debug for PrimeField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GF({})", self.p)
    }
}

/// Wrapping integer arithmetic on lanes, and on *pairs* of them as little-endian integers.
pub(crate) trait IntegerLanes: Simd + Proof {
    /// The four bytes of `quad`, lowest first, repeated.
    fn splat_quad(self, quad: u32) -> Self::Vector;

    fn add_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn sub_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// a − b in the lanes where that is not negative, and a in the others. They differ by less than 128.
    fn subtract_if_possible(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The halves of the products of `a` with a factor, which is below 128.
    fn wide_products(self, a: Self::Vector, factor: [Self::Vector; 2]) -> [Self::Vector; 2];

    /// The value that fills `splat`, as a factor: alone in the even lanes, and alone in the odd ones.
    #[inline(always)]
    fn factor_of_splat(self, splat: Self::Vector) -> [Self::Vector; 2] {
        [
            self.and(splat, self.splat_quad(0x007f_007f)),
            self.and(splat, self.splat_quad(0x7f00_7f00)),
        ]
    }

    /// The same of a prepared scalar.
    #[inline(always)]
    fn factor_of_scalar(self, &[even, odd]: &[u32; 2]) -> [Self::Vector; 2] {
        [self.splat_quad(even), self.splat_quad(odd)]
    }

    /// The lanes of two halves whose numbers are below 256.
    #[inline(always)]
    fn narrow(self, [even, odd]: [Self::Vector; 2]) -> Self::Vector {
        self.xor(even, self.low_products(odd, self.splat_quad(0x0100_0100)))
    }

    fn add_pairs(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The low 16 bits of the product of each two pairs.
    fn low_products(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The high 16 bits.
    fn high_products(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
}

/// The arithmetic of every back end in a prime field. It holds the constants of its inner loops
/// itself, so that they can stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct Prime<S> {
    simd: S,
    p: u8,
    reciprocal: u16,
    field: &'static PrimeField,
}

impl<S: IntegerLanes> Prime<S> {
    #[inline]
    pub(crate) fn new(simd: S, field: &'static PrimeField) -> Self {
        Self { simd, p: field.p, reciprocal: field.reciprocal, field }
    }

    #[inline(always)]
    fn splat_pair(self, pair: u16) -> S::Vector {
        self.simd.splat_quad(u32::from(pair) * 0x1_0001)
    }

    /// Barrett reduction. The quotient is at most one too small.
    #[inline(always)]
    fn fold(self, pairs: S::Vector) -> S::Vector {
        let quotients = self.simd.high_products(pairs, self.splat_pair(self.reciprocal));
        let minus_p = self.splat_pair(u16::from(self.p).wrapping_neg());
        self.simd.add_pairs(pairs, self.simd.low_products(quotients, minus_p))
    }

    /// From below 2p to below p.
    #[inline(always)]
    fn canonical(self, lanes: S::Vector) -> S::Vector {
        self.simd.subtract_if_possible(lanes, self.simd.splat(self.p))
    }
}

impl<S: IntegerLanes> Products for Prime<S> {
    type Simd = S;
    /// The element in the even lanes of four, then in the odd ones.
    type Scalar = [u32; 2];
    type Operand = S::Vector;
    type Sum = [S::Vector; 2];

    #[inline(always)]
    fn simd(self) -> S {
        self.simd
    }

    #[inline]
    fn frame<T>(self, work: impl FnOnce() -> T) -> T {
        self.simd.enter(work)
    }

    #[inline(always)]
    fn add(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.canonical(self.simd.add_bytes(a, b))
    }

    #[inline(always)]
    fn prepare(self, packed: &[u8], scalars: &mut [[[u32; 2]; 8]]) {
        for (scalar, &element) in scalars.as_flattened_mut().iter_mut().zip(packed) {
            *scalar = [u32::from(element) * 0x0001_0001, u32::from(element) * 0x0100_0100];
        }
    }

    #[inline(always)]
    fn operand(self, vector: S::Vector) -> S::Vector {
        vector
    }

    #[inline(always)]
    fn empty_sum(self) -> [S::Vector; 2] {
        [self.simd.splat(0); 2]
    }

    #[inline(always)]
    fn mul_add(self, sum: &mut [S::Vector; 2], operand: &S::Vector, scalar: &[u32; 2]) {
        let simd = self.simd;
        let products = simd.wide_products(*operand, simd.factor_of_scalar(scalar));
        *sum = [simd.add_pairs(sum[0], products[0]), simd.add_pairs(sum[1], products[1])];
    }

    #[inline(always)]
    fn make_room(self, sums: &mut [[S::Vector; 2]], terms: &mut usize, more: usize) {
        *terms += more;
        if *terms > self.field.capacity {
            for half in sums.as_flattened_mut() {
                *half = self.fold(*half);
            }
            *terms = more;
        }
    }

    #[inline(always)]
    fn reduce(self, sum: &[S::Vector; 2]) -> S::Vector {
        self.canonical(self.simd.narrow([self.fold(sum[0]), self.fold(sum[1])]))
    }
}

impl<S: IntegerLanes> Arithmetic for Prime<S> {
    type Factor = [S::Vector; 2];

    #[inline(always)]
    fn sub_lanes(self, a: S::Vector, b: S::Vector) -> S::Vector {
        let simd = self.simd;
        self.canonical(simd.sub_bytes(simd.add_bytes(a, simd.splat(self.p)), b))
    }

    #[inline(always)]
    fn factor(self, splat: S::Vector) -> [S::Vector; 2] {
        self.simd.factor_of_splat(splat)
    }

    #[inline(always)]
    fn scale_lanes(self, &operand: &S::Vector, &factor: &[S::Vector; 2]) -> S::Vector {
        self.reduce(&self.simd.wide_products(operand, factor))
    }

    #[inline(always)]
    fn invert_lanes(self, splat: S::Vector) -> S::Vector {
        super::look_up(self.simd, &self.field.inverses, splat)
    }
}
