//! A tile's product, four rows of B at a time.
//!
//! Transposing the nibbles of two rows puts two elements of one column in each byte. A block turns those into
//! their terms for two rows of the product, and transposing the sums separates the two again. A short strip has
//! room in one vector for both results of a transposition.

use core::ops::Range;

use mq_arch::{Arithmetic, IS_UNOPTIMIZED, Products, Simd, Vector};

use super::kernel::{Blocks, Tile};
use crate::kernels::{first_lanes, load_padded};

/// The blocks of two rows and four columns. They lie by columns, and then by rows.
pub(super) type Quad<A> = [<A as Products>::Scalar; 2];

#[expect(clippy::needless_range_loop, reason = "constant bounds keep the vectors in registers")]
impl<const PAIRS: usize, const IS_SHORT: bool> Tile<PAIRS, IS_SHORT> {
    /// The product with one strip of a B, which starts `right` and meets `columns`.
    #[inline(always)]
    pub(super) fn by_blocks<A: Arithmetic>(
        a: A,
        Blocks { bytes, pitch, first }: Blocks<'_>,
        columns: Range<usize>,
        right: &[u8],
        stride: usize,
    ) -> [[Vector<A>; 2]; PAIRS] {
        let (simd, zero, mut sums) = (a.simd(), a.simd().splat(0), [[a.empty_sum(); 2]; PAIRS]);
        let blocks: &[Quad<A>] = &bytemuck::cast_slice(bytes).as_chunks().0[first..];
        // The cast tells the compiler that nothing overflows, and so it checks few bounds.
        let stride = stride as u32 as usize;
        let reach = 3 * stride + A::Simd::LANES;
        let mut column = columns.start & !3;
        let (mut position, mut quad) = (0, column / 4 * pitch);
        while column < columns.end {
            if column >= columns.start {
                while column + 4 <= columns.end
                    && let Some(four) = right.get(position..).and_then(|rest| rest.get(..reach))
                {
                    let mut rows = [zero; 4];
                    for k in 0..4 {
                        rows[k] = simd.load(&four[k * stride..]);
                    }
                    Self::step(a, &mut sums, rows, &blocks[quad..]);
                    (position, quad, column) = (position + 4 * stride, quad + pitch, column + 4);
                }
                if column == columns.end {
                    break;
                }
            }
            // Four columns at either end, of which some may not meet B.
            let mut rows = [zero; 4];
            for k in 0..4 {
                if columns.contains(&(column + k)) {
                    rows[k] = load_padded(simd, &right[position..]);
                    position += stride;
                }
            }
            Self::step(a, &mut sums, rows, &blocks[quad..]);
            (quad, column) = (quad + pitch, column + 4);
        }
        let mut vectors = [[zero; 2]; PAIRS];
        for i in 0..PAIRS {
            let sum = a.reduce(&sums[i][0]);
            let both = if IS_SHORT { simd.halves(sum) } else { [sum, a.reduce(&sums[i][1])] };
            vectors[i] = simd.transpose_nibbles(both);
        }
        vectors
    }

    /// Adds the terms of four rows of B, so that a three-way XOR can add two products at once.
    #[inline(always)]
    fn step<A: Arithmetic>(
        a: A,
        sums: &mut [[A::Sum; 2]; PAIRS],
        rows: [Vector<A>; 4],
        quads: &[Quad<A>],
    ) {
        if const { IS_UNOPTIMIZED } {
            a.frame(
                #[inline(always)]
                || Self::step_in_line(a, sums, rows, quads),
            );
        } else {
            Self::step_in_line(a, sums, rows, quads);
        }
    }

    #[inline(always)]
    fn step_in_line<A: Arithmetic>(
        a: A,
        sums: &mut [[A::Sum; 2]; PAIRS],
        rows: [Vector<A>; 4],
        quads: &[Quad<A>],
    ) {
        let (simd, mut operands) = (a.simd(), [[a.operand(rows[0]); 2]; 2]);
        for k in 0..2 {
            operands[k] = if IS_SHORT {
                let doubled = [simd.halves(rows[2 * k])[0], simd.halves(rows[2 * k + 1])[0]];
                let [low, high] = simd.transpose_nibbles(doubled);
                let first_half = first_lanes(simd, A::Simd::LANES / 2);
                [a.operand(simd.xor(high, simd.and(simd.xor(high, low), first_half))); 2]
            } else {
                a.transposed_operands([rows[2 * k], rows[2 * k + 1]])
            };
        }
        for (i, [first, second]) in quads[..PAIRS].iter().enumerate() {
            for half in 0..if IS_SHORT { 1 } else { 2 } {
                let terms = [(&operands[0][half], first), (&operands[1][half], second)];
                a.add_block_products(&mut sums[i][half], terms);
            }
        }
    }
}
