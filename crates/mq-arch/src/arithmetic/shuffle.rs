//! Multiplication by two 16-entry tables held in registers.
//!
//! The product of a scalar and a byte is the XOR of its products with the two nibbles, and a byte
//! shuffle looks up a whole vector of nibbles at once. A shuffle reads no memory, so the nibbles
//! may be secret.

use super::Arithmetic;
use crate::simd::Proof;
use crate::{ByteField, Simd};

/// What a back end adds to [`Simd`] to multiply this way. A *table* is 16 bytes, repeated to fill
/// a vector.
pub(crate) trait ByteShuffle: Simd + Proof {
    /// The first 16 of `table`, as a table.
    fn load_table(self, table: &[u8]) -> Self::Vector;

    /// Makes two tables of the first 32 bytes of `tables`.
    fn split_tables(self, tables: [Self::Vector; 2]) -> [Self::Vector; 2];

    /// For each index, 0 if its top bit is set and otherwise the entry that its low nibble names.
    fn shuffle(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;

    /// The sum of each pair of lanes, or 255 if that is less.
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// a − b in the lanes where that is not negative, and a in the others.
    fn subtract_if_possible(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The vector form of [`opaque`](crate::opaque).
    fn opaque(self, a: Self::Vector) -> Self::Vector;

    /// For each index, its entry if it is below 16 and otherwise 0.
    #[inline(always)]
    fn lookup(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector {
        self.shuffle(table, self.saturating_add(indices, self.splat(0x70)))
    }
}

/// The arithmetic of the SSSE3 and AVX2 back ends.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle<S>(pub(crate) S, pub(crate) &'static ByteField);

impl<S: ByteShuffle> Shuffle<S> {
    /// The 32 nibble products of the element that fills `splat`, in as many vectors as they need.
    #[inline(always)]
    fn nibble_products(self, splat: S::Vector) -> [S::Vector; 2] {
        let Self(simd, field) = self;
        let mut products = [simd.splat(0); 2];
        if field.bits == 4 {
            // The logarithm of 0 keeps its top bit through all this, and so looks up 0.
            let logarithms = simd.load_table(&field.logarithms);
            let sums = simd.saturating_add(logarithms, simd.shuffle(logarithms, splat));
            let exponents = simd.subtract_if_possible(sums, simd.splat(15));
            for (i, part) in products[..32 / S::LANES].iter_mut().enumerate() {
                *part = simd.shuffle(simd.load(&field.powers[i * S::LANES..]), exponents);
            }
            return products;
        }
        for b in 0..8 {
            let bit = simd.splat(1 << b);
            let mask = simd.equal(simd.and(splat, bit), bit);
            for (i, part) in products[..32 / S::LANES].iter_mut().enumerate() {
                let of_power = simd.load(&field.nibble_products[b][i * S::LANES..]);
                *part = simd.xor(*part, simd.and(of_power, mask));
            }
        }
        products
    }

    #[inline(always)]
    fn product(self, nibbles: &[S::Vector; 2], tables: &[S::Vector; 2]) -> S::Vector {
        self.0.xor(self.0.shuffle(tables[0], nibbles[0]), self.0.shuffle(tables[1], nibbles[1]))
    }
}

impl<S: ByteShuffle> Arithmetic for Shuffle<S> {
    type Simd = S;
    /// The products with the low nibbles, then with the high ones.
    type Scalar = [u8; 32];
    /// The low nibbles and the high nibbles.
    type Operand = [S::Vector; 2];
    type Sum = S::Vector;
    type Factor = [S::Vector; 2];

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn frame<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.enter(work)
    }

    #[inline(always)]
    fn add(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.xor(a, b)
    }

    #[inline(always)]
    fn prepare(self, packed: &[u8], scalars: &mut [[[u8; 32]; 8]]) {
        let Self(simd, field) = self;
        for (index, scalar) in scalars.as_flattened_mut().iter_mut().enumerate() {
            // A compiler that sees a splat may test the one byte instead, with a branch.
            let splat = simd.opaque(simd.splat(field.element(packed, index)));
            let products = self.nibble_products(splat);
            for i in 0..32 / S::LANES {
                simd.store(products[i], &mut scalar[i * S::LANES..]);
            }
        }
    }

    #[inline(always)]
    fn operand(self, vector: S::Vector) -> [S::Vector; 2] {
        let (simd, nibble) = (self.0, self.0.splat(0x0f));
        [simd.and(vector, nibble), simd.and(simd.shift_right(vector, 4), nibble)]
    }

    #[inline(always)]
    fn empty_sum(self) -> S::Vector {
        self.0.splat(0)
    }

    #[inline(always)]
    fn mul_add(self, sum: &mut S::Vector, operand: &[S::Vector; 2], scalar: &[u8; 32]) {
        let tables = [self.0.load_table(scalar), self.0.load_table(&scalar[16..])];
        *sum = self.add(*sum, self.product(operand, &tables));
    }

    #[inline(always)]
    fn reduce(self, sum: &S::Vector) -> S::Vector {
        *sum
    }

    #[inline(always)]
    fn factor(self, splat: S::Vector) -> [S::Vector; 2] {
        self.0.split_tables(self.nibble_products(splat))
    }

    #[inline(always)]
    fn scale_lanes(self, operand: &[S::Vector; 2], factor: &[S::Vector; 2]) -> S::Vector {
        if self.1.bits <= 4 {
            self.0.shuffle(factor[0], operand[0])
        } else {
            self.product(operand, factor)
        }
    }

    #[inline(always)]
    fn invert_lanes(self, splat: S::Vector) -> S::Vector {
        let Self(simd, field) = self;
        let mut inverse = simd.splat(0);
        for start in (0..1 << field.bits).step_by(16) {
            let table = simd.load_table(&field.inverses[start..]);
            inverse =
                simd.xor(inverse, simd.lookup(table, simd.xor(splat, simd.splat(start as u8))));
        }
        inverse
    }
}
