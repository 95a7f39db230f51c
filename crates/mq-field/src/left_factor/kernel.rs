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
            let is_half = matches!(self.series, Series::Lists { .. }) && width - start <= lanes / 2;
            let (mut first, most) = (0, most_pairs::<A>(is_half));
            let mut tiles = if pairs <= most { 1 } else { pairs.div_ceil(most) };
            while first < pairs {
                // The tiles share evenly, as a small one wastes its loads.
                let size = if tiles == 1 { pairs - first } else { (pairs - first).div_ceil(tiles) };
                macro_rules! tiles {
                    ($($size:literal),*) => {$(
                        if const { $size <= most_pairs::<A>(true) } && is_half && size == $size {
                            Tile::<$size, true>::write_lists(a, &mut self, first, start);
                        } else if const { $size <= most_pairs::<A>(false) } && size == $size {
                            match self.series {
                                Series::Strips => Tile::<$size, false>::add_strips(a, &mut self, first),
                                _ => Tile::<$size, false>::write_lists(a, &mut self, first, start),
                            }
                        }
                    )*};
                }
                tiles!(1, 2, 3, 4, 5, 6);
                (first, tiles) = (first + size, tiles - 1);
            }
        }
    }
}

/// The pairs of rows whose sums fit the registers.
const fn most_pairs<A: Arithmetic>(is_half: bool) -> usize {
    match A::Simd::REGISTERS {
        // Then nothing is in registers, and a tile takes stack.
        _ if IS_UNOPTIMIZED => 1,
        32.. => 6,
        16.. if is_half => 6,
        16.. => 4,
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
                    let valid = first_lanes(simd, width - start);
                    Self::for_each_row::<A>(
                        vectors,
                        is_cut,
                        &mut out[start..],
                        out_stride,
                        #[inline(always)]
                        |vector, sum| add_truncated(a, simd.and(vector, valid), sum),
                    );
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
                    let out = &mut job.out[number * out_stride..]
                        [2 * first * width + start..height * width];
                    Self::for_each_row::<A>(
                        vectors,
                        is_cut,
                        out,
                        width,
                        #[inline(always)]
                        |vector, entry| {
                            if entry.len() >= A::Simd::LANES {
                                simd.store(vector, entry);
                            } else {
                                simd.store_partial(vector, entry);
                            }
                        },
                    );
                    position += step.unwrap_or(columns.len() * width);
                    columns.start += usize::from(step.is_none());
                }
            },
        );
    }

    /// Gives `put` each of `vectors`, but the last if that `is_cut`, with `out` from the vector's row on.
    #[inline(always)]
    fn for_each_row<A: Arithmetic>(
        vectors: [[Vector<A>; 2]; PAIRS],
        is_cut: bool,
        out: &mut [u8],
        stride: usize,
        put: impl Fn(Vector<A>, &mut [u8]),
    ) {
        let (stride, vectors) = (stride as u32 as usize, vectors.as_flattened());
        let (last, lanes) = (2 * PAIRS - 1, A::Simd::LANES);
        // With whole vectors `put` is so short that the loop is unrolled.
        if !IS_UNOPTIMIZED && out.len() >= (last - 1) * stride + lanes {
            for i in 0..last {
                put(vectors[i], &mut out[i * stride..][..lanes]);
            }
        } else {
            for i in 0..last {
                put(vectors[i], &mut out[i * stride..]);
            }
        }
        if !is_cut {
            put(vectors[last], &mut out[last * stride..]);
        }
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
        let quads = &quads[..PAIRS];
        let halves = if IS_HALF { 1 } else { 2 };
        if const { A::Simd::REGISTERS < 32 } {
            // The operands of all four rows would push the sums out of the registers.
            for k in 0..2 {
                let operands = Self::operands(a, [rows[2 * k], rows[2 * k + 1]]);
                for i in 0..PAIRS {
                    for half in 0..halves {
                        a.add_block_products(&mut sums[i][half], [(&operands[half], &quads[i][k])]);
                    }
                }
            }
            return;
        }
        let operands =
            [Self::operands(a, [rows[0], rows[1]]), Self::operands(a, [rows[2], rows[3]])];
        for (i, [first, second]) in quads.iter().enumerate() {
            for half in 0..halves {
                let terms = [(&operands[0][half], first), (&operands[1][half], second)];
                a.add_block_products(&mut sums[i][half], terms);
            }
        }
    }

    /// The transposed nibbles of two rows.
    #[inline(always)]
    fn operands<A: Arithmetic>(a: A, rows: [Vector<A>; 2]) -> [A::Operand; 2] {
        let simd = a.simd();
        if !IS_HALF {
            return a.transposed_operands(rows);
        }
        let first_half = first_lanes(simd, A::Simd::LANES / 2);
        let mut doubled = [simd.halves(rows[0])[0], simd.halves(rows[1])[0]];
        // An operand that holds each nibble apart needs no transposing.
        if const { size_of::<A::Operand>() > A::Simd::LANES } {
            for row in &mut doubled {
                *row = select(simd, first_half, *row, simd.shift_right(*row, 4));
            }
            return [a.transposed_operands(doubled)[0]; 2];
        }
        let [low, high] = simd.transpose_nibbles(doubled);
        [a.operand(select(simd, first_half, low, high)); 2]
    }
}

/// `chosen` where `mask` is set, and `other` elsewhere.
#[inline(always)]
fn select<S: Simd>(simd: S, mask: S::Vector, chosen: S::Vector, other: S::Vector) -> S::Vector {
    simd.xor(other, simd.and(simd.xor(other, chosen), mask))
}
