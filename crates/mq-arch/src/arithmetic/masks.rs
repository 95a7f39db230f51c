//! Multiplication with nothing but word operations.
//!
//! Σ sᵢ·vᵢ = Σ_b xᵇ · (Σ of the vᵢ whose sᵢ has bit b). The inner sums need only a mask and an
//! XOR for each bit, and the powers of x wait until the reduction.

use super::{Arithmetic, Products};
use crate::simd::{Portable, Proof};
use crate::{ByteField, Kernel, Simd, opaque};

type Words = [u64; 2];

const LOW_BITS: u64 = u64::from_ne_bytes([1; 8]);
const LOW_NIBBLES: u64 = u64::from_ne_bytes([0x0f; 8]);

/// The arithmetic of the portable back end, for elements of at most `BITS`. With four, the sums fit the registers.
#[derive(Clone, Copy)]
pub(crate) struct Masks<const BITS: usize = 8>(&'static ByteField);

impl Masks {
    #[inline]
    pub(crate) fn run<K: Kernel>(field: &'static ByteField, kernel: K) -> K::Output {
        if field.bits <= 4 {
            Self::run_nibbles(field, kernel)
        } else {
            super::run(Self(field), kernel)
        }
    }

    #[inline]
    pub(crate) fn run_nibbles<K: Kernel>(field: &'static ByteField, kernel: K) -> K::Output {
        super::run(Masks::<4>(field), kernel)
    }
}

impl ByteField {
    /// Multiplies each of `by_bit`, a packed vector, by the element that has only that bit, and returns the sum.
    /// Those past the field's degree are ignored.
    #[inline]
    pub fn combine_bits(&'static self, by_bit: [[u8; 16]; 8]) -> [u8; 16] {
        let words: [Words; 8] = bytemuck::cast(by_bit);
        bytemuck::cast(match words.first_chunk() {
            Some(four) if self.bits <= 4 => Masks::<4>(self).reduce(four),
            _ => Masks::<8>(self).reduce(&words),
        })
    }
}

impl<const BITS: usize> Masks<BITS> {
    /// Multiplies each packed element by x.
    #[inline(always)]
    fn times_x(self, word: u64, packed_modulus: u8) -> u64 {
        let leading = word & u64::from_ne_bytes([self.0.leading_bits; 8]);
        let overflowing = (leading << 1).wrapping_sub(leading >> (self.0.bits - 1));
        (word ^ leading) << 1 ^ overflowing & u64::from_ne_bytes([packed_modulus; 8])
    }

    /// Without a packed modulus there is no cheap product with x, so each sum is multiplied on its own.
    #[inline(never)]
    fn reduce_bit_by_bit(self, sum: [Words; BITS]) -> Words {
        let mut total = [0; 2];
        for (words, products) in sum.iter().zip(&self.0.bit_products[..self.0.degree]) {
            for (j, product) in products.to_le_bytes().into_iter().enumerate() {
                let terms = words.map(|word| (word >> j & LOW_BITS) * u64::from(product));
                total = self.add(total, terms);
            }
        }
        total
    }

    /// For each bit of `element`, −1 if it is set and 0 if not. With four bits each is there twice, as a whole word.
    #[inline]
    fn masks(element: u8) -> [i32; 8] {
        let of_bit: [_; BITS] =
            core::array::from_fn(|b| opaque(u64::from(element >> b & 1).wrapping_neg()));
        core::array::from_fn(|i| of_bit[i * BITS / 8] as i32)
    }
}

impl<const BITS: usize> Products for Masks<BITS> {
    type Simd = Portable;
    type Scalar = [i32; 8];
    type Operand = Words;
    /// One sum for each bit of the scalars.
    type Sum = [Words; BITS];

    #[inline(always)]
    fn simd(self) -> Portable {
        Portable
    }

    #[inline]
    fn frame<T>(self, work: impl FnOnce() -> T) -> T {
        Portable.enter(work)
    }

    #[inline(always)]
    fn add(self, a: Words, b: Words) -> Words {
        Portable.xor(a, b)
    }

    #[inline]
    fn prepare(self, packed: &[u8], scalars: &mut [[[i32; 8]; 8]]) {
        for (index, scalar) in scalars.as_flattened_mut().iter_mut().enumerate() {
            *scalar = Self::masks(self.0.element(packed, index));
        }
    }

    #[inline(always)]
    fn operand(self, vector: Words) -> Words {
        vector
    }

    #[inline(always)]
    fn empty_sum(self) -> [Words; BITS] {
        [[0; 2]; BITS]
    }

    #[inline(always)]
    fn mul_add(self, sum: &mut [Words; BITS], operand: &Words, scalar: &[i32; 8]) {
        for b in 0..BITS {
            let mask = if BITS == 4 {
                bytemuck::cast([scalar[2 * b], scalar[2 * b + 1]])
            } else {
                i64::from(scalar[b])
            };
            sum[b] = self.add(sum[b], Portable.and(*operand, [mask as u64; 2]));
        }
    }

    #[inline(always)]
    fn reduce(self, sum: &[Words; BITS]) -> Words {
        let Some(modulus) = self.0.packed_modulus else { return self.reduce_bit_by_bit(*sum) };
        let mut total = [0; 2];
        for b in (0..BITS).rev() {
            if b < self.0.bits {
                total = self.add(
                    [self.times_x(total[0], modulus), self.times_x(total[1], modulus)],
                    sum[b],
                );
            }
        }
        total
    }

    /// The masks of the diagonal, a nibble for each row, and then those of the other two.
    #[inline]
    fn block(self, [[a, b], [c, d]]: [&[[i32; 8]; 2]; 2]) -> [i32; 8] {
        core::array::from_fn(|i| {
            let (low, high) = if i < 4 { (a, d) } else { (b, c) };
            low[i % 4 * 8 / BITS] & 0x0f0f_0f0f | high[i % 4 * 8 / BITS] & !0x0f0f_0f0f
        })
    }

    #[inline(always)]
    fn add_block_products<const N: usize>(
        self,
        sum: &mut [Words; BITS],
        terms: [(&Words, &[i32; 8]); N],
    ) {
        for (operand, block) in terms {
            let swapped = operand.map(|word| (word & LOW_NIBBLES) << 4 | word >> 4 & LOW_NIBBLES);
            for i in 0..8 {
                let mask = bytemuck::cast([block[i]; 4]);
                let term = Portable.and(if i < 4 { *operand } else { swapped }, mask);
                sum[i % 4] = self.add(sum[i % 4], term);
            }
        }
    }
}

impl<const BITS: usize> Arithmetic for Masks<BITS> {
    /// Its product with each bit of an element, in every lane.
    type Factor = [u64; BITS];

    #[inline(always)]
    fn factor(self, splat: Words) -> [u64; BITS] {
        let mut products = 0;
        for b in 0..BITS {
            products ^= opaque((splat[0] >> b & 1).wrapping_neg()) & self.0.bit_products[b];
        }
        core::array::from_fn(|b| (products >> (8 * b) & 0xff) * LOW_BITS)
    }

    /// The masks are those of the operand here, as elimination scales one operand by many factors.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn scale_lanes(self, operand: &Words, factor: &[u64; BITS]) -> Words {
        let mut sum = [0; 2];
        for (b, product) in factor.iter().enumerate() {
            for (sum, word) in sum.iter_mut().zip(operand) {
                *sum ^= ((word >> b & LOW_BITS) * 0xff) & product;
            }
        }
        sum
    }

    /// a^(q − 2), as the product of a², a⁴, …, a^(q/2).
    #[inline]
    fn invert_lanes(self, splat: Words) -> Words {
        let (mut square, mut inverse) = (splat, Portable.splat(1));
        for _ in 1..self.0.degree {
            square = self.scale_lanes(&square, &self.factor(square));
            inverse = self.scale_lanes(&inverse, &self.factor(square));
        }
        inverse
    }
}
