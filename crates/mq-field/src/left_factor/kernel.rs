//! The kernels of a [`LeftFactor`](super::LeftFactor).

use core::ops::Range;

use mq_arch::{Arithmetic, IS_UNOPTIMIZED, Kernel, Simd, Vector};

use super::OCTET;
use super::blocks::Quad;
use super::tables::SHORT;
use crate::kernels::{add_truncated, first_lanes};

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
        if const { A::HAS_TABLES } {
            for column in (0..self.columns).step_by(OCTET) {
                for pair in 0..self.pitch {
                    let rows = [self.row(2 * pair, column), self.row(2 * pair + 1, column)];
                    self.place(&a.tables(rows), column, pair);
                }
            }
            return;
        }
        let paired = self.columns.div_ceil(OCTET) / 2 * (2 * OCTET);
        self.prepare::<A, 2>(a, 0..paired);
        self.prepare::<A, 1>(a, paired..self.columns);
    }
}

impl<'a> Prepare<'a> {
    /// That row from `column` on. After the last, it is empty.
    #[inline(always)]
    fn row(&self, row: usize, column: usize) -> &'a [u8] {
        self.rows.get(row * self.row_len + column / 2..).unwrap_or_default()
    }

    /// Takes `columns` in steps of so many `OCTETS`.
    #[inline(always)]
    fn prepare<A: Arithmetic, const OCTETS: usize>(&mut self, a: A, columns: Range<usize>) {
        let mut scalars: [[[A::Scalar; OCTET]; OCTETS]; 2] = bytemuck::Zeroable::zeroed();
        for column in columns.step_by(OCTETS * OCTET) {
            for pair in 0..self.pitch {
                for (i, scalars) in scalars.iter_mut().enumerate() {
                    a.prepare(self.row(2 * pair + i, column), scalars);
                }
                let [top, bottom] = [0, 1].map(|i| scalars[i].as_flattened().as_chunks().0);
                let mut made: [[Quad<A>; 2]; OCTETS] = bytemuck::Zeroable::zeroed();
                for (j, block) in made.as_flattened_mut().as_flattened_mut().iter_mut().enumerate()
                {
                    *block = a.block([&top[j], &bottom[j]]);
                }
                self.place(made.as_flattened(), column / 4, pair);
            }
        }
    }

    /// Stores those of one `pair` of rows, from number `first` on.
    #[inline(always)]
    fn place<T: bytemuck::Pod>(&mut self, made: &[T], first: usize, pair: usize) {
        let places: &mut [T] = bytemuck::cast_slice_mut(self.blocks);
        for (j, &item) in made.iter().enumerate() {
            places[(first + j) * self.pitch + pair] = item;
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
        let short = if A::HAS_TABLES { SHORT } else { lanes / 2 };
        // A store runs over into the next entry, and so the strip that is not whole comes first.
        for start in (0..strips).rev().map(|strip| strip * lanes) {
            let is_short = matches!(self.series, Series::Lists { .. }) && width - start <= short;
            let (mut first, most) = (0, most_pairs::<A>());
            let mut tiles = if pairs <= most { 1 } else { pairs.div_ceil(most) };
            while first < pairs {
                // The tiles share evenly, as a small one wastes its loads.
                let size = if tiles == 1 { pairs - first } else { (pairs - first).div_ceil(tiles) };
                macro_rules! tiles {
                    ($($size:literal),*) => {$(
                        if const { $size <= most_pairs::<A>() } && size == $size {
                            match self.series {
                                Series::Strips => Tile::<$size, false>::add_strips(a, &mut self, first),
                                _ if is_short => Tile::<$size, true>::write_lists(a, &mut self, first, start),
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
const fn most_pairs<A: Arithmetic>() -> usize {
    match A::Simd::REGISTERS {
        // Then nothing is in registers, and a tile takes stack.
        _ if IS_UNOPTIMIZED => 1,
        32.. => 6,
        16.. if A::HAS_TABLES => 6,
        16.. => 3,
        _ => 1,
    }
}

/// One vector of each of twice `PAIRS` rows of a product.
///
/// If `IS_SHORT`, so few lanes count that one vector has room for the nibbles of two, which saves at least half
/// the multiplications.
pub(super) struct Tile<const PAIRS: usize, const IS_SHORT: bool>;

/// The prepared blocks, which have `pitch` pairs of rows; and the pair with which a tile starts.
#[derive(Clone, Copy)]
pub(super) struct Blocks<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) pitch: usize,
    pub(super) first: usize,
}

/// In each method, the tile starts with the pair of rows number `first`.
impl<const PAIRS: usize, const IS_SHORT: bool> Tile<PAIRS, IS_SHORT> {
    #[inline(never)]
    fn add_strips<A: Arithmetic>(a: A, job: &mut Multiply<'_>, first: usize) {
        a.frame(
            #[inline(always)]
            move || {
                let Multiply { width, right, right_stride, out_stride, .. } = *job;
                let (simd, blocks, is_cut) = (
                    a.simd(),
                    Blocks { bytes: job.blocks, pitch: job.pitch, first },
                    job.height < 2 * (first + PAIRS),
                );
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
                let (simd, blocks, is_cut) = (
                    a.simd(),
                    Blocks { bytes: job.blocks, pitch: job.pitch, first },
                    height < 2 * (first + PAIRS),
                );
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

    /// The product with one strip of a B, which starts `right` and meets `columns`.
    #[inline(always)]
    fn product<A: Arithmetic>(
        a: A,
        blocks: Blocks<'_>,
        columns: Range<usize>,
        right: &[u8],
        stride: usize,
    ) -> [[Vector<A>; 2]; PAIRS] {
        if const { A::HAS_TABLES } {
            Self::by_tables(a, blocks, columns, right, stride)
        } else {
            Self::by_blocks(a, blocks, columns, right, stride)
        }
    }
}
