//! Multiplication with the Galois-field instructions.
//!
//! `gf2p8affine` applies an 8 × 8 bit matrix to every byte. With the matrix of a scalar, it
//! multiplies the packed elements of any [`ByteField`] as they are stored. `gf2p8mul` needs no
//! matrix but knows only the AES field, so elimination embeds its lanes there.

use super::{Arithmetic, Vector};
use crate::simd::Proof;
use crate::{ByteField, Simd};

/// The matrix that changes nothing.
pub(crate) const IDENTITY: u64 = 0x0102_0408_1020_4080;

type Register<G> = <<G as GfniInstructions>::Simd as Simd>::Vector;

/// What a back end adds to [`Simd`] to multiply this way. A *word* is eight lanes.
pub(crate) trait GfniInstructions: Proof {
    type Simd: Simd;

    fn simd(self) -> Self::Simd;

    fn splat_word(self, word: u64) -> Register<Self>;

    /// All ones in each of `words` that has the one bit set in the same word of `bit`.
    fn has_bit(self, words: Register<Self>, bit: Register<Self>) -> Register<Self>;

    /// Applies `matrix` to each lane.
    fn transform(self, a: Register<Self>, matrix: u64) -> Register<Self>;

    fn aes_mul(self, a: Register<Self>, b: Register<Self>) -> Register<Self>;

    fn aes_invert(self, a: Register<Self>) -> Register<Self>;
}

/// The arithmetic of the two GFNI back ends.
#[derive(Clone, Copy)]
pub(crate) struct Gfni<G>(pub(crate) G, pub(crate) &'static ByteField);

impl<G: GfniInstructions> Arithmetic for Gfni<G> {
    type Simd = G::Simd;
    /// The matrix of multiplication.
    type Scalar = u64;
    type Operand = Vector<Self>;
    type Sum = Vector<Self>;
    type Factor = Vector<Self>;

    #[inline(always)]
    fn simd(self) -> G::Simd {
        self.0.simd()
    }

    #[inline(always)]
    fn frame<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.enter(work)
    }

    #[inline(always)]
    fn add(self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self> {
        self.simd().xor(a, b)
    }

    #[inline(always)]
    fn prepare(self, packed: &[u8], scalars: &mut [[u64; 8]]) {
        let (Self(gfni, field), simd) = (self, self.simd());
        for (group, matrices) in scalars.iter_mut().enumerate() {
            // Eight elements take `bits` bytes. Every word gets all eight and picks its own.
            let rest = packed.get(group * field.bits..).unwrap_or_default();
            let elements = gfni.splat_word(match rest.first_chunk() {
                Some(&word) => u64::from_le_bytes(word),
                None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            });
            for part in 0..64 / G::Simd::LANES {
                let start = part * G::Simd::LANES;
                let mut sum = simd.splat(0);
                for b in 0..8 {
                    if b == 4 && field.bits <= 4 {
                        break;
                    }
                    let places = simd.load(&bytemuck::bytes_of(&field.bit_places[b])[start..]);
                    let of_power = gfni.splat_word(field.matrices[b]);
                    sum = simd.xor(sum, simd.and(of_power, gfni.has_bit(elements, places)));
                }
                simd.store(sum, &mut bytemuck::bytes_of_mut(matrices)[start..]);
            }
        }
    }

    #[inline(always)]
    fn operand(self, vector: Vector<Self>) -> Vector<Self> {
        vector
    }

    #[inline(always)]
    fn empty_sum(self) -> Vector<Self> {
        self.simd().splat(0)
    }

    #[inline(always)]
    fn mul_add(self, sum: &mut Vector<Self>, operand: &Vector<Self>, scalar: &u64) {
        *sum = self.add(*sum, self.0.transform(*operand, *scalar));
    }

    #[inline(always)]
    fn reduce(self, sum: &Vector<Self>) -> Vector<Self> {
        *sum
    }

    #[inline(always)]
    fn enter_lanes(self, elements: Vector<Self>) -> Vector<Self> {
        self.0.transform(elements, self.1.into_aes)
    }

    #[inline(always)]
    fn leave_lanes(self, lanes: Vector<Self>) -> Vector<Self> {
        self.0.transform(lanes, self.1.from_aes)
    }

    #[inline(always)]
    fn factor(self, splat: Vector<Self>) -> Vector<Self> {
        splat
    }

    #[inline(always)]
    fn scale_lanes(self, operand: &Vector<Self>, factor: &Vector<Self>) -> Vector<Self> {
        self.0.aes_mul(*operand, *factor)
    }

    #[inline(always)]
    fn invert_lanes(self, splat: Vector<Self>) -> Vector<Self> {
        self.0.aes_invert(splat)
    }
}
