//! Row vectors times a matrix, tiled in registers.

use core::fmt;

use mq_arch::{Arithmetic, Kernel, Simd, with_scratch};

use super::{Line, Matrix, PANEL};
use crate::multipliers::Preparer;
use crate::{Error, Multipliers};

/// The vectors that share one pass over the matrix. From eight on, the multiplications take longer
/// than reading the matrix, even from the last-level cache.
const GROUP: usize = 8;

const PREFETCH: usize = 2048;

/// One result of [`Matrix::premultiply`].
pub struct Product<'a> {
    /// Which of the vectors was multiplied.
    pub index: usize,
    /// That vector, for further products.
    pub multipliers: Multipliers<'a>,
    /// The vector times the matrix: one entry for each column.
    pub entries: &'a [u8],
}

impl fmt::Debug for Product<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Product").field("index", &self.index).finish_non_exhaustive()
    }
}

impl Matrix<'_> {
    /// Multiplies each of `vectors` by the matrix, lends the result to `receive`, and wipes it.
    ///
    /// The vectors lie end to end, and each has one element for each row. Spare bits in the entries
    /// are multiplied like the others.
    ///
    /// # Errors
    ///
    /// Those of `receive`, and [`Error::Length`] if the last vector is cut short.
    pub fn premultiply(
        &self,
        vectors: &[u8],
        receive: &mut dyn FnMut(Product<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let layout = self.layout;
        let vector_len = layout.packing.byte_len(layout.rows);
        let at_once = Error::count_items("the vectors", vector_len, vectors)?.min(GROUP);
        let preparer = Preparer::new(layout.packing, layout.rows);
        let (scalars_len, product_len) = (preparer.buffer_len(), layout.panels.len() * PANEL);

        with_scratch([at_once * scalars_len, at_once * product_len], |[scalars, products]| {
            for (group, vectors) in vectors.chunks(GROUP * vector_len).enumerate() {
                let mut count = 0;
                for (vector, buffer) in
                    vectors.chunks(vector_len).zip(scalars.chunks_mut(scalars_len))
                {
                    preparer.prepare(vector, buffer);
                    count += 1;
                }
                layout
                    .packing
                    .run(preparer.backend, Multiply { matrix: *self, count, scalars, products });
                for i in 0..count {
                    receive(Product {
                        index: group * GROUP + i,
                        multipliers: preparer.prepared(&scalars[i * scalars_len..][..scalars_len]),
                        entries: &products[i * product_len..][..layout.columns * layout.entry_len],
                    })?;
                }
            }
            Ok(())
        })
    }
}

struct Multiply<'a> {
    matrix: Matrix<'a>,
    /// The number of vectors.
    count: usize,
    /// For each vector, a prepared scalar for each row, padded to a multiple of eight.
    scalars: &'a [u8],
    /// For each vector, a line for each panel.
    products: &'a mut [u8],
}

impl Kernel for Multiply<'_> {
    type Output = ();

    /// Picks the tiles whose sums and operands just fit the registers.
    #[inline(always)]
    fn run<A: Arithmetic>(mut self, a: A) {
        let mut first = 0;
        while first < self.count {
            macro_rules! pass {
                ($height:literal, $width:literal, $depth:literal) => {
                    a.frame(
                        #[inline(always)]
                        || self.pass::<A, $height, $width, $depth>(a, first),
                    )
                };
            }
            let left = self.count - first;
            first += if const { A::Simd::REGISTERS >= 32 && A::Simd::LANES == 64 } {
                match left {
                    8.. => pass!(8, 2, 2),
                    4.. => pass!(4, 2, 2),
                    _ => pass!(1, 2, 2),
                }
            } else if const { A::Simd::REGISTERS >= 16 } {
                if left >= 4 { pass!(4, 2, 1) } else { pass!(1, 4, 1) }
            } else {
                pass!(1, 1, 1)
            };
        }
    }
}

impl Multiply<'_> {
    /// Multiplies `HEIGHT` vectors from number `first` on, and returns `HEIGHT`.
    ///
    /// A tile is `WIDTH` registers of each product. It takes `DEPTH` rows a step: with two, a
    /// three-way XOR adds both products at once.
    #[inline(always)]
    fn pass<A: Arithmetic, const HEIGHT: usize, const WIDTH: usize, const DEPTH: usize>(
        &mut self,
        a: A,
        first: usize,
    ) -> usize {
        let (Matrix { layout, lines }, simd, lanes) = (self.matrix, a.simd(), A::Simd::LANES);
        let stride = layout.rows.next_multiple_of(8);
        let scalars: &[A::Scalar] = &bytemuck::cast_slice(self.scalars)[first * stride..];
        let products: &mut [Line] =
            &mut self.products.as_chunks_mut().0[first * layout.panels.len()..];

        for (number, panel) in layout.panels.iter().enumerate() {
            let steps = lines[panel.lines(panel.rows.clone())].as_chunks::<DEPTH>().0;
            let mut factors: [&[[A::Scalar; DEPTH]]; HEIGHT] = [&[]; HEIGHT];
            for (i, factors) in factors.iter_mut().enumerate() {
                *factors = &scalars[i * stride + panel.rows.start..].as_chunks().0[..steps.len()];
            }
            for tile in 0..PANEL / (WIDTH * lanes) {
                let start = tile * WIDTH * lanes;
                let sums = sum_tile::<A, HEIGHT, WIDTH, DEPTH>(a, &factors, steps, start);
                for (i, sums) in sums.iter().enumerate() {
                    let product = &mut products[i * layout.panels.len() + number];
                    for (j, sum) in sums.iter().enumerate() {
                        simd.store(a.reduce(sum), &mut product[start + j * lanes..]);
                    }
                }
            }
        }
        HEIGHT
    }
}

/// Runs down one panel, over the bytes of each line from `start` on.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "each index serves two arrays")]
fn sum_tile<A: Arithmetic, const HEIGHT: usize, const WIDTH: usize, const DEPTH: usize>(
    a: A,
    factors: &[&[[A::Scalar; DEPTH]]; HEIGHT],
    steps: &[[Line; DEPTH]],
    start: usize,
) -> [[A::Sum; WIDTH]; HEIGHT] {
    let simd = a.simd();
    let mut sums = [[a.empty_sum(); WIDTH]; HEIGHT];
    let mut operands = [[a.operand(simd.splat(0)); WIDTH]; DEPTH];
    for step in 0..steps.len() {
        for k in 0..DEPTH {
            if A::Simd::LANES == 64 {
                simd.prefetch(&steps[step][k], PREFETCH);
                simd.prefetch(&steps[step][k], PREFETCH + 64);
            }
            for j in 0..WIDTH {
                operands[k][j] =
                    a.operand(simd.load(&steps[step][k][start + j * A::Simd::LANES..]));
            }
        }
        for i in 0..HEIGHT {
            for j in 0..WIDTH {
                for k in 0..DEPTH {
                    a.mul_add(&mut sums[i][j], &operands[k][j], &factors[i][step][k]);
                }
            }
        }
    }
    sums
}
