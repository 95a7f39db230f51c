//! Multiplication with the Galois-field instructions.
//!
//! `gf2p8affine` applies an 8 × 8 bit matrix to every byte. With the matrix of a scalar, it
//! multiplies the packed elements of any [`ByteField`] as they are stored. `gf2p8mul` needs no
//! matrix but knows only the AES field, so elimination embeds its lanes there. A loose field does
//! not embed, and has a matrix for every product.

use super::{Arithmetic, Products, Vector};
use crate::simd::Proof;
use crate::{ByteField, Kernel, Simd};

/// The matrix that changes nothing.
pub(crate) const IDENTITY: u64 = 0x0102_0408_1020_4080;

pub(super) type Register<G> = <<G as GfniInstructions>::Simd as Simd>::Vector;

/// What a back end adds to [`Simd`] to multiply this way. A *word* is eight lanes.
pub(crate) trait GfniInstructions: Proof {
    type Simd: Simd;

    fn simd(self) -> Self::Simd;

    fn splat_word(self, word: u64) -> Register<Self>;

    /// The 32 bytes, repeated to fill a vector.
    fn splat_words(self, words: &[u64; 4]) -> Register<Self>;

    /// For each group of four lanes in `indices`, the group of `a` that it names.
    fn permute_quads(self, a: Register<Self>, indices: Register<Self>) -> Register<Self>;

    /// For each index, the lane that it names among the 16 around it.
    fn shuffle(self, a: Register<Self>, indices: Register<Self>) -> Register<Self>;

    /// Applies to each lane of `a` the matrix in the same word of `matrices`.
    fn transform_each(self, a: Register<Self>, matrices: Register<Self>) -> Register<Self>;

    /// Applies `matrix` to each lane.
    #[inline(always)]
    fn transform(self, a: Register<Self>, matrix: u64) -> Register<Self> {
        self.transform_each(a, self.splat_word(matrix))
    }

    fn aes_mul(self, a: Register<Self>, b: Register<Self>) -> Register<Self>;

    fn aes_invert(self, a: Register<Self>) -> Register<Self>;
}

/// The arithmetic of the two GFNI back ends. It holds whether the field is loose, so that the compiler
/// can move that test out of a loop.
#[derive(Clone, Copy)]
pub(crate) struct Gfni<G>(G, &'static ByteField, bool);

impl<G: GfniInstructions> Gfni<G> {
    #[inline]
    pub(crate) fn integer_lanes(gfni: G) -> G::Simd {
        gfni.simd()
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(gfni: G, field: &'static ByteField, kernel: K) -> K::Output {
        super::run(Self(gfni, field, field.is_loose()), kernel)
    }

    #[inline]
    pub(crate) fn run_nibbles<K: Kernel>(
        gfni: G,
        field: &'static ByteField,
        kernel: K,
    ) -> K::Output {
        Self::run(gfni, field, kernel)
    }

    /// In a loose field, the matrix of the element that fills each word: the XOR of those of its bits.
    #[inline(always)]
    fn loose_matrices(self, elements: Register<G>) -> Register<G> {
        let (simd, mut matrices) = (self.simd(), self.simd().splat(0));
        for (b, &matrix) in self.1.bit_matrices[..7].iter().enumerate() {
            let has_bit = simd.equal(simd.and(elements, simd.splat(1 << b)), simd.splat(1 << b));
            matrices = simd.xor(matrices, simd.and(has_bit, self.0.splat_word(matrix)));
        }
        matrices
    }
}

impl<G: GfniInstructions> Products for Gfni<G> {
    type Simd = G::Simd;
    /// The matrix of multiplication.
    type Scalar = u64;
    type Operand = Vector<Self>;
    type Sum = Vector<Self>;

    #[inline(always)]
    fn simd(self) -> G::Simd {
        self.0.simd()
    }

    #[inline]
    fn frame<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.enter(work)
    }

    #[inline(always)]
    fn add(self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self> {
        self.simd().xor(a, b)
    }

    /// Column j of the matrix of s is ψ⁻¹(ψ(s)·ψ(bit j)), and a word has room for all eight.
    #[inline(always)]
    fn prepare(self, packed: &[u8], scalars: &mut [[u64; 8]]) {
        let (Self(gfni, field, is_loose), simd) = (self, self.simd());
        let (basis, from_aes) = (gfni.splat_word(field.aes_basis), field.from_aes);
        let (mut rest, bits) = (packed, field.bits);
        for matrices in scalars {
            let eight = gfni.splat_word(match rest.first_chunk() {
                Some(&word) => u64::from_le_bytes(word),
                None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            });
            rest = rest.get(bits..).unwrap_or_default();
            for start in (0..64).step_by(G::Simd::LANES) {
                let bytes =
                    gfni.shuffle(eight, simd.load(&field.element_bytes.as_flattened()[start..]));
                let rows = if is_loose {
                    self.loose_matrices(bytes)
                } else {
                    let into_aes = simd.load(&bytemuck::bytes_of(&field.element_into_aes)[start..]);
                    let columns = gfni.transform(
                        gfni.aes_mul(gfni.transform_each(bytes, into_aes), basis),
                        from_aes,
                    );
                    // Applied as a matrix to the identity, a word comes out transposed.
                    gfni.transform_each(gfni.splat_word(IDENTITY), columns)
                };
                simd.store(rows, &mut bytemuck::bytes_of_mut(matrices)[start..]);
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

    const HAS_BIT_MATRICES: bool = true;

    #[inline(always)]
    fn bit_matrix(self, rows: [u8; 8]) -> u64 {
        u64::from_be_bytes(rows)
    }

    #[inline(always)]
    fn has_blocks(self) -> bool {
        self.1.bits == 4
    }

    /// The matrix of a scalar has the same 4 × 4 bits twice: in the low nibbles of its high half,
    /// and in the high nibbles of its low half.
    #[inline(always)]
    fn block(self, [[a, b], [c, d]]: [&[u64; 2]; 2]) -> u64 {
        a >> 32 << 32 | b << 32 | c >> 32 | d << 32 >> 32
    }

    #[inline(always)]
    fn add_block_products<const N: usize>(
        self,
        sum: &mut Vector<Self>,
        terms: [(&Vector<Self>, &u64); N],
    ) {
        let (pairs, last) = terms.as_chunks();
        for &[(&a, &s), (&b, &t)] in pairs {
            *sum = self.simd().xor_two(*sum, self.0.transform(a, s), self.0.transform(b, t));
        }
        for (operand, block) in last {
            self.mul_add(sum, operand, block);
        }
    }
}

impl<G: GfniInstructions> Arithmetic for Gfni<G> {
    type Factor = Vector<Self>;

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
        if self.2 { self.loose_matrices(splat) } else { splat }
    }

    #[inline(always)]
    fn scale_lanes(self, operand: &Vector<Self>, factor: &Vector<Self>) -> Vector<Self> {
        if self.2 {
            self.0.transform_each(*operand, *factor)
        } else {
            self.0.aes_mul(*operand, *factor)
        }
    }

    #[inline(always)]
    fn invert_lanes(self, splat: Vector<Self>) -> Vector<Self> {
        if self.2 {
            super::look_up(self.simd(), &self.1.inverses, splat)
        } else {
            self.0.aes_invert(splat)
        }
    }
}
