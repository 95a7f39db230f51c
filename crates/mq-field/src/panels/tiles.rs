//! The kernel of a matrix product, tiled in registers.

use mq_arch::{Arithmetic, Backend, Kernel, MAX_LANES, Simd};

use super::{Line, PANEL, Panels};
use crate::kernels::add_combination;

/// The vectors that share one pass over the matrix. From eight on, the multiplications take longer
/// than reading the matrix, even from the last-level cache.
pub(super) const GROUP: usize = 8;

/// How many bytes ahead of its loads a product asks for the matrix.
const PREFETCH_DISTANCE: usize = 2048;

/// The bytes of a matrix that is near enough without that. There the requests only delay the loads.
const NEAR: usize = 48 * 1024;

pub(super) struct Multiply<'a> {
    pub(super) matrix: Panels<'a>,
    /// End to end.
    pub(super) vectors: &'a [u8],
    /// Their number, at most [`GROUP`].
    pub(super) count: usize,
    /// For each vector, room for a prepared scalar for each row, padded to a multiple of eight.
    pub(super) scalars: &'a mut [u8],
    /// For a whole group over GF(16), room for half as many scalars.
    pub(super) blocks: &'a mut [u8],
    /// For each vector, a line for each panel.
    pub(super) products: &'a mut [u8],
    /// Empty, or for a square matrix an entry, to which the first product times its vector is added.
    pub(super) form: &'a mut [u8],
}

impl Kernel for Multiply<'_> {
    type Output = ();

    /// Picks the tiles whose sums and operands just fit the registers.
    #[inline(always)]
    fn run<A: Arithmetic>(mut self, a: A) {
        a.frame(
            #[inline(always)]
            || self.prepare(a),
        );
        let (mut first, in_blocks) = (0, a.has_blocks() && self.count == GROUP);
        if in_blocks {
            self.make_blocks(a);
        }
        while first < self.count {
            macro_rules! pass {
                ($($tile:literal),*) => {
                    pass!($($tile),*; true)
                };
                ($($tile:literal),*; $is_far:literal) => {
                    a.frame(#[inline(always)] || Tile::<$($tile),*>::pass::<A, $is_far>(a, &mut self, first))
                };
            }
            let left = self.count - first;
            first += if const { A::Simd::REGISTERS >= 16 && size_of::<A::Sum>() > A::Simd::LANES } {
                if left >= 4 { pass!(4, 1, 2, false) } else { pass!(1, 2, 2, false) }
            } else if const { A::Simd::REGISTERS >= 32 && A::Simd::LANES == 64 } {
                match left {
                    _ if in_blocks => pass!(8, 2, 4, true),
                    8.. => pass!(8, 2, 2, false),
                    4.. => pass!(4, 2, 2, false),
                    _ if self.matrix.layout.storage_len() <= NEAR => pass!(1, 2, 2, false; false),
                    _ => pass!(1, 2, 2, false),
                }
            } else if const { A::Simd::REGISTERS >= 32 } {
                match left {
                    _ if in_blocks => pass!(8, 2, 2, true),
                    4.. => pass!(4, 4, 1, false),
                    _ => pass!(1, 8, 1, false),
                }
            } else if const { A::Simd::REGISTERS >= 16 } {
                match left {
                    _ if in_blocks => pass!(8, 1, 2, true),
                    4.. => pass!(4, 2, 1, false),
                    _ => pass!(1, 4, 1, false),
                }
            } else {
                pass!(1, 1, 1, false)
            };
        }
        if !self.form.is_empty() {
            let scalars = &bytemuck::cast_slice(self.scalars)[..self.matrix.layout.rows];
            a.frame(
                #[inline(always)]
                || add_combination(a, scalars, self.products, self.form),
            );
        }
    }
}

impl Multiply<'_> {
    #[inline(never)]
    pub(super) fn on(self, backend: Backend) {
        self.matrix.layout.packing.run(backend, self);
    }

    #[inline(always)]
    fn prepare<A: Arithmetic>(&mut self, a: A) {
        let (len, groups) =
            (self.matrix.layout.packing.byte_len(self.matrix.layout.rows), self.stride() / 8);
        let scalars = bytemuck::cast_slice_mut(self.scalars);
        for i in 0..self.count {
            a.prepare(&self.vectors[i * len..][..len], &mut scalars[i * groups..][..groups]);
        }
    }

    /// The scalars of one vector.
    #[inline(always)]
    fn stride(&self) -> usize {
        self.matrix.layout.rows.next_multiple_of(8)
    }

    /// Makes a block of the scalars of each two vectors for each two rows, in both those rows' places.
    #[inline(always)]
    fn make_blocks<A: Arithmetic>(&mut self, a: A) {
        let pairs = self.stride() / 2;
        let scalars: &[[A::Scalar; 2]] = bytemuck::cast_slice(self.scalars).as_chunks().0;
        let blocks: &mut [[A::Scalar; 2]] = bytemuck::cast_slice_mut(self.blocks).as_chunks_mut().0;
        for (two_vectors, blocks) in
            scalars.chunks_exact(2 * pairs).zip(blocks.chunks_exact_mut(pairs))
        {
            let (top, bottom) = two_vectors.split_at(pairs);
            for ((top, bottom), block) in top.iter().zip(bottom).zip(blocks) {
                *block = [a.block([top, bottom]); 2];
            }
        }
    }
}

/// `WIDTH` registers of each of `HEIGHT` products. It takes `DEPTH` rows a step, so that a three-way
/// XOR can add two terms at once.
///
/// `IN_BLOCKS` halves the multiplications over GF(16). The nibbles of two rows are transposed, which
/// puts two elements of one column in each byte. A [block](mq_arch::Products::block) turns those into their
/// terms for two products, and transposing the sums separates the two again.
struct Tile<const HEIGHT: usize, const WIDTH: usize, const DEPTH: usize, const IN_BLOCKS: bool>;

#[expect(clippy::needless_range_loop, reason = "each index serves several arrays")]
impl<const HEIGHT: usize, const WIDTH: usize, const DEPTH: usize, const IN_BLOCKS: bool>
    Tile<HEIGHT, WIDTH, DEPTH, IN_BLOCKS>
{
    /// The rows, and the vectors, that one scalar or block serves.
    const SPAN: usize = if IN_BLOCKS { 2 } else { 1 };

    /// Multiplies `HEIGHT` vectors from number `first` on, and returns `HEIGHT`.
    #[inline(always)]
    fn pass<A: Arithmetic, const IS_FAR: bool>(
        a: A,
        job: &mut Multiply<'_>,
        first: usize,
    ) -> usize {
        let (Panels { layout, lines }, stride, panels) =
            (job.matrix, job.stride(), job.matrix.layout.panels.len());
        let scalars: &[A::Scalar] =
            bytemuck::cast_slice(if IN_BLOCKS { job.blocks } else { job.scalars });
        let products: &mut [Line] = &mut job.products.as_chunks_mut().0[first * panels..];

        let backwards = layout.sweep.next_is_backwards(layout.storage_len());
        for visit in 0..panels {
            let number = if backwards { panels - 1 - visit } else { visit };
            let panel = &layout.panels[number];
            let steps = lines[panel.lines(panel.rows.clone())].as_chunks::<DEPTH>().0;
            let mut factors: [&[[A::Scalar; DEPTH]]; HEIGHT] = [&[]; HEIGHT];
            for i in 0..HEIGHT {
                let start = (first + i) / Self::SPAN * stride + panel.rows.start;
                factors[i] = &scalars[start..].as_chunks().0[..steps.len()];
            }
            for tile in 0..PANEL / (WIDTH * A::Simd::LANES) {
                let start = tile * WIDTH * A::Simd::LANES;
                let mut sums = [[a.empty_sum(); WIDTH]; HEIGHT];
                let mut terms = 0;
                for step in 0..steps.len() {
                    a.make_room(sums.as_flattened_mut(), &mut terms, DEPTH);
                    let operands = Self::operands::<A, IS_FAR>(a, &steps[step], start);
                    for i in 0..HEIGHT {
                        for j in 0..WIDTH {
                            let (sum, factors) =
                                (&mut sums[i][j], &factors[i - i % Self::SPAN][step]);
                            let term = |k: usize| (&operands[k + i % Self::SPAN][j], &factors[k]);
                            if !IN_BLOCKS {
                                for k in 0..DEPTH {
                                    a.mul_add(sum, term(k).0, term(k).1);
                                }
                            } else if DEPTH == 4 {
                                a.add_block_products(sum, [term(0), term(2)]);
                            } else {
                                a.add_block_products(sum, [term(0)]);
                            }
                        }
                    }
                }
                for i in 0..HEIGHT {
                    for j in 0..WIDTH {
                        let mut product = a.reduce(&sums[i][j]);
                        if IN_BLOCKS {
                            let pair = [a.reduce(&sums[i & !1][j]), a.reduce(&sums[i | 1][j])];
                            product = a.simd().transpose_nibbles(pair)[i % 2];
                        }
                        a.simd().store(
                            product,
                            &mut products[i * panels + number][start + j * A::Simd::LANES..],
                        );
                    }
                }
            }
        }
        HEIGHT
    }

    /// Loads the bytes of `lines` from `start` on.
    #[inline(always)]
    fn operands<A: Arithmetic, const IS_FAR: bool>(
        a: A,
        lines: &[Line; DEPTH],
        start: usize,
    ) -> [[A::Operand; WIDTH]; DEPTH] {
        let simd = a.simd();
        let mut operands = [[a.operand(simd.splat(0)); WIDTH]; DEPTH];
        for k in 0..DEPTH {
            for j in 0..WIDTH {
                let offset = start + j * A::Simd::LANES;
                // With narrower vectors, several products are slow enough for the CPU's own prefetching.
                if IS_FAR
                    && offset.is_multiple_of(MAX_LANES)
                    && (HEIGHT == 1 || A::Simd::LANES == MAX_LANES)
                {
                    simd.prefetch(&lines[k], offset + PREFETCH_DISTANCE);
                }
                operands[k][j] = if IN_BLOCKS {
                    let pair =
                        [simd.load(&lines[k & !1][offset..]), simd.load(&lines[k | 1][offset..])];
                    a.transposed_operands(pair)[k % 2]
                } else {
                    a.operand(simd.load(&lines[k][offset..]))
                };
            }
        }
        operands
    }
}
