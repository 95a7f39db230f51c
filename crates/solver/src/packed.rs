//! Gauss-Jordan elimination of a small packed system, in constant time.
//!
//! The matrix is held by columns, with one row in each lane. A secret choice of pivot is then a
//! secret *lane*, which a shuffle reads in constant time, and no rows are ever swapped or added
//! under a mask. With the pivot p in lane q of column c, one step replaces each later column d by
//!
//! d − d\[q\]·(c − e_q)/p,
//!
//! which divides row q by p and clears the rest of c. At the end, unknown c is in the right-hand
//! side, in the lane of column c's pivot.

use mq_arch::{Arithmetic, Backend, Kernel, MAX_LANES, Simd, Vector, opaque, with_scratch};
use mq_field::kernels::load_padded;
use mq_field::{Error, Packing};

/// The most unknowns that [`solve_packed`] takes.
pub const MAX_UNKNOWNS: usize = 128;

/// Whether a square system had exactly one solution.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[must_use]
pub enum Outcome {
    /// It had, and that was written.
    Solved,
    /// The matrix has no inverse, and nothing was written. There may be no solution, or many.
    Singular,
}

/// Finds the x for which Σ xₖ·(column k) is `target`.
///
/// There are as many equations as `unknowns`, and `columns` are that many packed vectors, end to
/// end. The time reveals only the outcome, and all working memory is wiped.
///
/// # Errors
///
/// If a length is wrong, or `unknowns` is not from 1 to [`MAX_UNKNOWNS`].
pub fn solve_packed(
    packing: Packing,
    unknowns: usize,
    columns: &[u8],
    target: &[u8],
    x: &mut [u8],
) -> Result<Outcome, Error> {
    solve_packed_in(&mut [], packing, unknowns, columns, target, x)
}

/// Does as [`solve_packed`], but to save stack works in `spare` if that is large enough, as 128 bytes for
/// each unknown and 192 more always are. Wiping `spare` is then up to the caller.
///
/// # Errors
///
/// The same.
pub fn solve_packed_in(
    spare: &mut [u8],
    packing: Packing,
    unknowns: usize,
    columns: &[u8],
    target: &[u8],
    x: &mut [u8],
) -> Result<Outcome, Error> {
    Error::check_range("the number of unknowns", 1, MAX_UNKNOWNS, unknowns)?;
    packing.check("the target", unknowns, target)?;
    packing.check("the solution", unknowns, x)?;
    Error::check_length("the columns", unknowns * target.len(), columns)?;

    let backend = Backend::active();
    let height = match (target.len() * 8 / packing.bits()).div_ceil(backend.lanes()) {
        // Heights above 4 are rounded up to even, to compile fewer loops.
        vectors @ ..=4 => vectors,
        vectors => vectors.next_multiple_of(2),
    };
    let lanes_len = (unknowns + 1) * height * backend.lanes() + MAX_LANES;
    let borrowed = spare.get_mut(..lanes_len);
    with_scratch([if borrowed.is_some() { 0 } else { lanes_len }, unknowns], |[own, elements]| {
        let lanes = borrowed.unwrap_or(own);
        packing.run(backend, Spread { bits: packing.bits(), height, columns, target, lanes });
        let rows = row_lanes(packing, unknowns);
        // Whether the matrix is singular becomes public: the caller acts on it.
        if !packing.run(backend, Eliminate { unknowns, height, rows, lanes, elements }) {
            return Ok(Outcome::Singular);
        }
        x.fill(0);
        packing.set(x, 0, elements[..unknowns].iter().copied());
        Ok(Outcome::Solved)
    })
}

/// The lanes in which [`Spread`] puts a row, as a bit mask. The others hold junk.
fn row_lanes(packing: Packing, rows: usize) -> u128 {
    let (per_byte, bytes) = (8 / packing.bits(), packing.byte_len(rows));
    (0..per_byte.min(rows)).fold(0, |mask, plane| {
        mask | u128::MAX >> (128 - (rows - plane).div_ceil(per_byte)) << (plane * bytes)
    })
}

/// Unpacks the columns, and then the target, to one element a lane.
///
/// The order of the rows does not matter, so nothing is interleaved: first comes the lowest
/// element of every byte, then the next. Each store runs over, and the next one covers the excess.
struct Spread<'a> {
    bits: usize,
    /// The vectors in an unpacked column.
    height: usize,
    columns: &'a [u8],
    target: &'a [u8],
    lanes: &'a mut [u8],
}

impl Kernel for Spread<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (simd, len) = (a.simd(), self.target.len());
        let element_mask = simd.splat(u8::MAX >> (8 - self.bits));
        let planes = 8 / self.bits;
        for index in 0..=self.columns.len() / len {
            let rest = &self.columns[index * len..];
            let packed = if rest.is_empty() { self.target } else { rest };
            let column = &mut self.lanes[index * self.height * A::Simd::LANES..];
            for plane in 0..planes {
                for start in (0..len).step_by(A::Simd::LANES) {
                    let bytes = load_padded(simd, &packed[start..]);
                    let elements =
                        simd.and(simd.shift_right(bytes, (plane * self.bits) as u32), element_mask);
                    simd.store(a.enter_lanes(elements), &mut column[plane * len + start..]);
                }
            }
        }
    }
}

/// Leaves the unknowns in `elements`, one a byte, and says whether the matrix has an inverse.
struct Eliminate<'a> {
    unknowns: usize,
    height: usize,
    /// The lanes whose rows have not yet given a pivot.
    rows: u128,
    lanes: &'a mut [u8],
    elements: &'a mut [u8],
}

impl Kernel for Eliminate<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) -> bool {
        macro_rules! with_constant_height {
            ($($height:literal),*) => {$(
                if const { $height * A::Simd::LANES <= MAX_UNKNOWNS } && self.height == $height {
                    return a.frame(#[inline(always)] || self.eliminate::<A, $height>(a));
                }
            )*};
        }
        with_constant_height!(1, 2, 3, 4, 6, 8);
        unreachable!("a column has at most {MAX_UNKNOWNS} lanes")
    }
}

impl Eliminate<'_> {
    #[inline(always)]
    fn eliminate<A: Arithmetic, const HEIGHT: usize>(self, a: A) -> bool {
        let Self { unknowns, mut rows, lanes, elements, .. } = self;
        let (simd, stride) = (a.simd(), HEIGHT * A::Simd::LANES);
        let mut later = &mut lanes[..(unknowns + 1) * stride];
        for pivot_lane in &mut elements[..unknowns] {
            let column;
            (column, later) = later.split_at_mut(stride);
            let (lane, step) = a.frame(
                #[inline(always)]
                || {
                    let column = load_column::<A::Simd, HEIGHT>(simd, column);
                    *pivot_lane = take_pivot(simd, &column, &mut rows);
                    let lane = simd.splat(*pivot_lane);
                    (lane, step_vector(a, &column, lane))
                },
            );
            a.frame(
                #[inline(always)]
                || apply_step(a, &step, lane, later),
            );
        }
        a.frame(
            #[inline(always)]
            || read_unknowns::<A, HEIGHT>(a, later, elements),
        );
        // A column without a pivot leaves a row unused.
        rows == 0
    }
}

#[inline(always)]
fn load_column<S: Simd, const HEIGHT: usize>(simd: S, bytes: &[u8]) -> [S::Vector; HEIGHT] {
    let mut column = [simd.splat(0); HEIGHT];
    for (i, vector) in column.iter_mut().enumerate() {
        *vector = simd.load(&bytes[i * S::LANES..]);
    }
    column
}

/// Removes from `rows` the first in which `column` is not zero, and returns its lane. If there is
/// none, the lane is junk.
#[inline(always)]
fn take_pivot<S: Simd, const HEIGHT: usize>(
    simd: S,
    column: &[S::Vector; HEIGHT],
    rows: &mut u128,
) -> u8 {
    let mut candidates = 0;
    for (i, &vector) in column.iter().enumerate() {
        candidates |= u128::from(simd.nonzero_lanes(vector)) << (i * S::LANES);
    }
    candidates &= *rows;
    *rows ^= candidates & candidates.wrapping_neg();
    // Counting the bits below the first, out of the compiler's sight: as a count of trailing
    // zeros it would get a branch for 0.
    let below = candidates.wrapping_sub(1) & !candidates;
    let mut lane = opaque(below as u64).count_ones();
    if const { HEIGHT * S::LANES > 64 } {
        lane += opaque((below >> 64) as u64).count_ones();
    }
    lane as u8
}

/// (c − e_q)/p.
#[inline(always)]
fn step_vector<A: Arithmetic, const HEIGHT: usize>(
    a: A,
    column: &[Vector<A>; HEIGHT],
    lane: Vector<A>,
) -> [A::Operand; HEIGHT] {
    let simd = a.simd();
    let inverse = a.factor(a.invert_lanes(simd.broadcast_lane(column, lane)));
    let mut step = [a.operand(lane); HEIGHT];
    for i in 0..HEIGHT {
        let unit = simd.and(simd.equal(simd.lane_numbers(i * A::Simd::LANES), lane), simd.splat(1));
        step[i] = a.operand(a.scale_lanes(&a.operand(a.sub_lanes(column[i], unit)), &inverse));
    }
    step
}

/// Replaces each of `columns`, d, by d − d\[q\]·`step`.
#[inline(always)]
fn apply_step<A: Arithmetic, const HEIGHT: usize>(
    a: A,
    step: &[A::Operand; HEIGHT],
    lane: Vector<A>,
    columns: &mut [u8],
) {
    let simd = a.simd();
    for bytes in columns.chunks_exact_mut(HEIGHT * A::Simd::LANES) {
        let column = load_column::<A::Simd, HEIGHT>(simd, bytes);
        let factor = a.factor(simd.broadcast_lane(&column, lane));
        for i in 0..HEIGHT {
            let reduced = a.sub_lanes(column[i], a.scale_lanes(&step[i], &factor));
            simd.store(reduced, &mut bytes[i * A::Simd::LANES..]);
        }
    }
}

/// Replaces each of `pivot_lanes` by the element of `column` in that lane.
#[inline(always)]
fn read_unknowns<A: Arithmetic, const HEIGHT: usize>(a: A, column: &[u8], pivot_lanes: &mut [u8]) {
    let simd = a.simd();
    let column = load_column::<A::Simd, HEIGHT>(simd, column);
    let mut spilled = [0; MAX_LANES];
    for byte in pivot_lanes {
        simd.store(a.leave_lanes(simd.broadcast_lane(&column, simd.splat(*byte))), &mut spilled);
        *byte = spilled[0];
    }
}
