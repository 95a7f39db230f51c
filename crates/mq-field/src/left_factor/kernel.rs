//! The kernels of a [`LeftFactor`](super::LeftFactor).
//!
//! Transposing the nibbles of two rows of B puts two elements of one column in each byte. A block turns those
//! into their terms for two rows of the product, and transposing the sums separates the two again.

use core::ops::Range;

use mq_arch::{Arithmetic, IS_UNOPTIMIZED, Kernel, Products, Simd, Vector};

use super::OCTET;
use crate::kernels::{add_truncated, first_lanes, load_padded};

/// The blocks of two rows and four columns.
type Quad<A> = [<A as Products>::Scalar; 2];

pub(super) struct Prepare<'a> {
    /// From the first column of the window on.
    pub(super) rows: &'a [u8],
    pub(super) row_len: usize,
    pub(super) columns: usize,
    pub(super) blocks: &'a mut [u8],
    pub(super) pitch: usize,
}

impl Kernel for Prepare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(mut self, a: A) {
        let paired = self.columns.div_ceil(OCTET) / 2 * (2 * OCTET);
        self.prepare::<A, 2>(a, 0..paired);
        self.prepare::<A, 1>(a, paired..self.columns);
    }
}

impl Prepare<'_> {
    /// Takes `columns` in steps of so many `OCTETS`.
    #[inline(always)]
    fn prepare<A: Arithmetic, const OCTETS: usize>(&mut self, a: A, columns: Range<usize>) {
        let quads: &mut [Quad<A>] = bytemuck::cast_slice_mut(self.blocks).as_chunks_mut().0;
        let mut scalars: [[[A::Scalar; OCTET]; OCTETS]; 2] = bytemuck::Zeroable::zeroed();
        for column in columns.step_by(OCTETS * OCTET) {
            for pair in 0..self.pitch {
                for (i, scalars) in scalars.iter_mut().enumerate() {
                    let start = (2 * pair + i) * self.row_len + column / 2;
                    a.prepare(self.rows.get(start..).unwrap_or_default(), scalars);
                }
                let [top, bottom] = [0, 1].map(|i| scalars[i].as_flattened().as_chunks().0);
                let mut made: [[Quad<A>; 2]; OCTETS] = bytemuck::Zeroable::zeroed();
                for (j, block) in made.as_flattened_mut().as_flattened_mut().iter_mut().enumerate()
                {
                    *block = a.block([&top[j], &bottom[j]]);
                }
                for (j, &quad) in made.as_flattened().iter().enumerate() {
                    quads[(column / 4 + j) * self.pitch + pair] = quad;
                }
            }
        }
    }
}

/// What a tile is run on, one after the other.
#[derive(Clone, Copy)]
pub(super) enum Series {
    /// Each strip of one B that is a vector wide. The product is added to `out`.
    Strips,
    /// One strip of each of several B, which start `step` apart or else are the rows of a triangle. Each
    /// product is written to a row of `out`.
    Lists { count: usize, step: Option<usize> },
}

pub(super) struct Multiply<'a> {
    pub(super) series: Series,
    pub(super) blocks: &'a [u8],
    /// The pairs of rows that they have.
    pub(super) pitch: usize,
    pub(super) height: usize,
    pub(super) columns: Range<usize>,
    /// The bytes in a row of B.
    pub(super) width: usize,
    pub(super) right: &'a [u8],
    pub(super) right_stride: usize,
    pub(super) out: &'a mut [u8],
    pub(super) out_stride: usize,
}

impl Kernel for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(mut self, a: A) {
        let (pairs, lanes, width) = (self.height.div_ceil(2), A::Simd::LANES, self.width);
        let strips = if let Series::Strips = self.series { 1 } else { self.width.div_ceil(lanes) };
        // A store runs over into the next entry, and so the strip that is not whole comes first.
        for start in (0..strips).rev().map(|strip| strip * lanes) {
            let mut first = 0;
            while first < pairs {
                let left = pairs - first;
                // The last two tiles share evenly, as a small one wastes its loads.
                let most = most_pairs::<A>();
                let size = if left <= most { left } else { left.div_ceil(2).min(most) };
                macro_rules! tiles {
                    ($($size:literal),*) => {$(
                        if const { $size <= most_pairs::<A>() } && size == $size {
                            match self.series {
                                Series::Strips => Tile::<$size, false>::add_strips(a, &mut self, first),
                                _ if width - start <= lanes / 2 => Tile::<$size, true>::write_lists(a, &mut self, first, start),
                                _ => Tile::<$size, false>::write_lists(a, &mut self, first, start),
                            }
                        }
                    )*};
                }
                tiles!(1, 2, 3, 4, 5, 6);
                first += size;
            }
        }
    }
}

/// The pairs of rows whose sums fit the registers.
const fn most_pairs<A: Arithmetic>() -> usize {
    match A::Simd::REGISTERS {
        // Then nothing is in registers, and a tile takes stack.
        _ if IS_UNOPTIMIZED => 1,
        32.. => 6,
        16.. => 3,
        _ => 1,
    }
}

/// One vector of each of twice `PAIRS` rows of a product.
///
/// If `IS_HALF`, only the first half of the lanes counts. Then one vector has room for both that a
/// transposition gives, and half the multiplications are saved.
struct Tile<const PAIRS: usize, const IS_HALF: bool>;

/// In each method, the tile starts with the pair of rows number `first`.
#[expect(clippy::needless_range_loop, reason = "constant bounds keep the vectors in registers")]
impl<const PAIRS: usize, const IS_HALF: bool> Tile<PAIRS, IS_HALF> {
    #[inline(never)]
    fn add_strips<A: Arithmetic>(a: A, job: &mut Multiply<'_>, first: usize) {
        a.frame(
            #[inline(always)]
            move || {
                let Multiply { width, right, right_stride, out_stride, .. } = *job;
                let (simd, blocks, is_cut) =
                    (a.simd(), Self::blocks::<A>(job, first), job.height < 2 * (first + PAIRS));
                let (columns, out) = (job.columns.clone(), &mut job.out[2 * first * out_stride..]);
                for start in (0..width).step_by(A::Simd::LANES) {
                    let vectors =
                        Self::product(a, blocks, columns.clone(), &right[start..], right_stride);
                    let (valid, mut rest) = (first_lanes(simd, width - start), &mut out[start..]);
                    for i in 0..2 * PAIRS {
                        if i + 1 < 2 * PAIRS || !is_cut {
                            rest = &mut rest[if i == 0 { 0 } else { out_stride }..];
                            add_truncated(a, simd.and(vectors[i / 2][i % 2], valid), rest);
                        }
                    }
                }
            },
        );
    }

    /// Writes one vector of each entry, from its byte `start` on.
    #[inline(never)]
    fn write_lists<A: Arithmetic>(a: A, job: &mut Multiply<'_>, first: usize, start: usize) {
        a.frame(
            #[inline(always)]
            move || {
                let Multiply {
                    series: Series::Lists { count, step },
                    height,
                    width,
                    right,
                    out_stride,
                    ..
                } = *job
                else {
                    return;
                };
                let (simd, blocks, is_cut) =
                    (a.simd(), Self::blocks::<A>(job, first), height < 2 * (first + PAIRS));
                let (mut position, mut columns) = (start, job.columns.clone());
                for number in 0..count {
                    let vectors =
                        Self::product(a, blocks, columns.clone(), &right[position..], width);
                    let mut rest = &mut job.out[number * out_stride..]
                        [2 * first * width + start..height * width];
                    for i in 0..2 * PAIRS {
                        if i + 1 < 2 * PAIRS || !is_cut {
                            rest = &mut rest[if i == 0 { 0 } else { width }..];
                            if rest.len() >= A::Simd::LANES {
                                simd.store(vectors[i / 2][i % 2], rest);
                            } else {
                                simd.store_partial(vectors[i / 2][i % 2], rest);
                            }
                        }
                    }
                    position += step.unwrap_or(columns.len() * width);
                    columns.start += usize::from(step.is_none());
                }
            },
        );
    }

    /// The blocks from those of the tile on, and the step from four columns to the next.
    #[inline(always)]
    fn blocks<'a, A: Arithmetic>(job: &Multiply<'a>, first: usize) -> (&'a [Quad<A>], usize) {
        (&bytemuck::cast_slice(job.blocks).as_chunks().0[first..], job.pitch)
    }

    /// The product with one strip of a B, which starts `right` and meets `columns`.
    #[inline(always)]
    fn product<A: Arithmetic>(
        a: A,
        (blocks, pitch): (&[Quad<A>], usize),
        columns: Range<usize>,
        right: &[u8],
        stride: usize,
    ) -> [[Vector<A>; 2]; PAIRS] {
        let (simd, zero, mut sums) = (a.simd(), a.simd().splat(0), [[a.empty_sum(); 2]; PAIRS]);
        // The cast tells the compiler that nothing overflows, and so it checks few bounds.
        let (stride, reach) =
            (stride as u32 as usize, 4 * (stride as u32 as usize) + A::Simd::LANES);
        let mut column = columns.start & !3;
        while column < columns.end {
            let (mut rest, mut quads) = (right, &blocks[column / 4 * pitch..]);
            if column >= columns.start {
                rest = &right[(column - columns.start) * stride..];
                while column + 4 <= columns.end
                    && rest.len() >= reach
                    && quads.len() >= pitch.max(PAIRS)
                {
                    let mut rows = [zero; 4];
                    for k in 0..4 {
                        rows[k] = simd.load(&rest[..reach][k * stride..]);
                    }
                    Self::step(a, &mut sums, rows, quads);
                    (rest, quads, column) = (&rest[4 * stride..], &quads[pitch..], column + 4);
                }
                if column == columns.end {
                    break;
                }
            }
            // Four columns at either end, of which some may not meet B.
            let mut rows = [zero; 4];
            for k in 0..4 {
                if columns.contains(&(column + k)) {
                    rows[k] = load_padded(simd, rest);
                    rest = rest.get(stride..).unwrap_or_default();
                }
            }
            Self::step(a, &mut sums, rows, quads);
            column += 4;
        }
        let mut vectors = [[zero; 2]; PAIRS];
        for i in 0..PAIRS {
            let sum = a.reduce(&sums[i][0]);
            let both = if IS_HALF { simd.halves(sum) } else { [sum, a.reduce(&sums[i][1])] };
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
            operands[k] = if IS_HALF {
                let doubled = [simd.halves(rows[2 * k])[0], simd.halves(rows[2 * k + 1])[0]];
                let [low, high] = simd.transpose_nibbles(doubled);
                let first_half = first_lanes(simd, A::Simd::LANES / 2);
                [a.operand(simd.xor(high, simd.and(simd.xor(high, low), first_half))); 2]
            } else {
                a.transposed_operands([rows[2 * k], rows[2 * k + 1]])
            };
        }
        for (i, [first, second]) in quads[..PAIRS].iter().enumerate() {
            for half in 0..if IS_HALF { 1 } else { 2 } {
                let terms = [(&operands[0][half], first), (&operands[1][half], second)];
                a.add_block_products(&mut sums[i][half], terms);
            }
        }
    }
}
