//! Binary fields of up to 32 bits, with the Galois-field instructions.
//!
//! Multiplying by a scalar is a 32 × 32 bit matrix: 4 × 4 of the 8 × 8 ones that `gf2p8affine`
//! applies. That instruction has a matrix for each eight lanes, so an operand is sorted into *planes*:
//! byte 0 of eight elements, then byte 1, and so on. Sum r gets what each plane i gives to plane
//! i + r, and the reduction rotates the sums into place. A product of 16 elements is four instructions.

use core::fmt;

use super::Products;
use super::gfni::{GfniInstructions, Register};
use crate::byte_field::matrix;
use crate::{Simd, opaque};

/// For each r and each plane i, the matrix from that plane to plane i + r modulo 4.
type Diagonals = [[u64; 4]; 4];

/// The constants with which the GFNI back ends multiply elements that are held in a `u32`.
pub struct WordField {
    /// For each xᵇ. Those of any other scalar are the XOR of the ones that its bits select.
    of_power: [Diagonals; 32],
}

impl WordField {
    /// Derives the constants of GF(2)\[x\] modulo x^`bits` + `modulus`.
    ///
    /// # Panics
    ///
    /// Unless `bits` is from 1 to 32.
    pub const fn new(bits: u32, modulus: u32) -> Self {
        assert!(bits >= 1 && bits <= 32, "the elements must fit a word");
        let (mut powers, mut power) = ([0u32; 64], 1u64);
        const_for!(t in 64 => {
            powers[t] = power as u32;
            power <<= 1;
            power ^= (power >> bits) * (1 << bits | modulus as u64);
        });
        let mut of_power = [[[0; 4]; 4]; 32];
        const_for!(b in 32 => {
            const_for!(block in 16 => {
                let (r, i, mut columns) = (block / 4, block % 4, [0; 8]);
                const_for!(j in 8 => {
                    columns[j] = powers[b + 8 * i + j].to_le_bytes()[(i + r) % 4];
                });
                of_power[b][r][i] = matrix(columns);
            });
        });
        Self { of_power }
    }
}

impl fmt::Debug for WordField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WordField").finish_non_exhaustive()
    }
}

/// Transposes the 4 × 4 bytes of each four elements.
const TRANSPOSE: [[u8; 16]; 4] = [[0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]; 4];

/// Joins the half-planes of each two such groups.
const JOIN: [u32; 16] = [0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15];

/// For each r: rotates the planes by r, and undoes [`JOIN`].
const PART: [[u32; 16]; 4] = {
    let mut indices = [[0; 16]; 4];
    const_for!(r in 4 => {
        const_for!(quad in 16 => {
            indices[r][quad] = (quad / 8 * 8 + (quad + 4 - r) % 4 * 2 + quad / 4 % 2) as u32;
        });
    });
    indices
};

#[derive(Clone, Copy)]
pub(crate) struct Words<G>(pub(crate) G, pub(crate) &'static WordField);

impl<G: GfniInstructions> Products for Words<G> {
    type Simd = G::Simd;
    type Scalar = Diagonals;
    type Operand = Register<G>;
    type Sum = [Register<G>; 4];

    #[inline(always)]
    fn simd(self) -> G::Simd {
        self.0.simd()
    }

    #[inline]
    fn frame<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.enter(work)
    }

    #[inline(always)]
    fn add(self, a: Register<G>, b: Register<G>) -> Register<G> {
        self.simd().xor(a, b)
    }

    #[inline(always)]
    fn prepare(self, packed: &[u8], scalars: &mut [[Diagonals; 8]]) {
        let (simd, lanes) = (self.simd(), G::Simd::LANES);
        for (scalar, &element) in scalars.as_flattened_mut().iter_mut().zip(packed.as_chunks().0) {
            let (element, mut sums) = (u64::from(u32::from_le_bytes(element)), [simd.splat(0); 4]);
            for (b, of_power) in self.1.of_power.iter().enumerate() {
                let mask = self.0.splat_word(opaque((element >> b & 1).wrapping_neg()));
                for (i, sum) in sums[..128 / lanes].iter_mut().enumerate() {
                    *sum = simd.xor(
                        *sum,
                        simd.and(mask, simd.load(&bytemuck::bytes_of(of_power)[i * lanes..])),
                    );
                }
            }
            for (i, &sum) in sums[..128 / lanes].iter().enumerate() {
                simd.store(sum, &mut bytemuck::bytes_of_mut(scalar)[i * lanes..]);
            }
        }
    }

    #[inline(always)]
    fn operand(self, vector: Register<G>) -> Register<G> {
        let halves = self.0.shuffle(vector, self.simd().load(TRANSPOSE.as_flattened()));
        self.0.permute_quads(halves, self.simd().load(bytemuck::bytes_of(&JOIN)))
    }

    #[inline(always)]
    fn empty_sum(self) -> Self::Sum {
        [self.simd().splat(0); 4]
    }

    #[inline(always)]
    fn mul_add(self, sum: &mut Self::Sum, operand: &Register<G>, scalar: &Diagonals) {
        for (sum, matrices) in sum.iter_mut().zip(scalar) {
            *sum = self.add(*sum, self.0.transform_each(*operand, self.0.splat_words(matrices)));
        }
    }

    #[inline(always)]
    fn reduce(self, sum: &Self::Sum) -> Register<G> {
        let simd = self.simd();
        let mut halves = simd.splat(0);
        for (&sum, indices) in sum.iter().zip(&PART) {
            halves =
                simd.xor(halves, self.0.permute_quads(sum, simd.load(bytemuck::bytes_of(indices))));
        }
        self.0.shuffle(halves, simd.load(TRANSPOSE.as_flattened()))
    }
}
