//! Gauss-Jordan elimination of a small packed system, in constant time.
//!
//! The matrix is held by columns, with one row in each lane. A secret choice of pivot is then a
//! secret *lane*, which a shuffle reads in constant time, and no rows are ever swapped or added
//! under a mask. With the pivot p in lane q of column c, one step replaces each later column d by
//!
//! d − d\[q\]·(c − e_q)/p,
//!
//! which divides row q by p and clears the rest of c. At the end, unknown c is in the right-hand
//! side, in the lane of column c's pivot. A column without one takes a step of zeros, and its unknown is 0.

use mq_arch::{
    Arithmetic, Backend, Kernel, MAX_LANES, Simd, Vector, declassify, opaque, with_scratch_in,
};
use mq_field::kernels::load_padded;
use mq_field::{Error, Packing};

/// The most unknowns that [`solve_packed`] takes.
pub const MAX_UNKNOWNS: usize = 160;

/// A bit for each lane of a column.
type Lanes = [u64; MAX_UNKNOWNS.div_ceil(64)];

/// Whether the equations were independent.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[must_use]
pub enum Outcome {
    /// They were, and a solution was written. A square system has no other.
    Solved,
    /// They were not, and nothing was written. There may be no solution, or many.
    Singular,
}

/// For each of `targets`, finds the x for which Σ xₖ·(column k) is that target.
///
/// There are as many equations as `unknowns`, and `columns` are that many packed vectors, end to
/// end. So are the one or more `targets`, and their `solutions`. The time reveals only the outcome,
/// and all working memory is wiped.
///
/// # Errors
///
/// If a length is wrong, or `unknowns` is not from 1 to [`MAX_UNKNOWNS`].
pub fn solve_packed(
    packing: Packing,
    unknowns: usize,
    columns: &[u8],
    targets: &[u8],
    solutions: &mut [u8],
) -> Result<Outcome, Error> {
    solve_packed_in(&mut [], packing, unknowns, columns, targets, solutions)
}

/// Finds an x for which Σ xₖ·(column k) is `target`, where there may be more unknowns than `equations`.
///
/// If a column depends on those before it, its unknown is 0. The time does not reveal which columns those are.
/// All else is as in [`solve_packed_in`].
///
/// # Errors
///
/// If a length is wrong, or the sizes are not in the order 1, `equations`, `unknowns`, [`MAX_UNKNOWNS`].
pub fn solve_underdetermined(
    spare: &mut [u8],
    packing: Packing,
    equations: usize,
    unknowns: usize,
    columns: &[u8],
    target: &[u8],
    solution: &mut [u8],
) -> Result<Outcome, Error> {
    packing.check("the target", equations, target)?;
    solve(spare, packing, [equations, unknowns], columns, target, solution)
}

/// The spare bytes with which [`solve_packed_in`] needs no others for that many `targets`.
#[inline]
pub fn spare_len(packing: Packing, unknowns: usize, targets: usize) -> usize {
    lanes_len(packing, unknowns, unknowns + targets)
}

#[inline]
fn lanes_len(packing: Packing, equations: usize, columns: usize) -> usize {
    let lanes = Backend::active().lanes();
    columns * height(packing, equations, lanes) * lanes + MAX_LANES
}

/// The vectors in a column that has one element a lane.
#[inline]
fn height(packing: Packing, equations: usize, lanes: usize) -> usize {
    let elements = (packing.byte_len(equations) * 8) >> packing.bits().trailing_zeros();
    match (elements + lanes - 1) >> lanes.trailing_zeros() {
        // Heights above 5 are rounded up to even, to compile fewer loops.
        vectors @ ..=5 => vectors,
        vectors => vectors.next_multiple_of(2),
    }
}

/// Does as [`solve_packed`], and uses `spare` as [`with_scratch_in`] does.
///
/// # Errors
///
/// The same.
pub fn solve_packed_in(
    spare: &mut [u8],
    packing: Packing,
    unknowns: usize,
    columns: &[u8],
    targets: &[u8],
    solutions: &mut [u8],
) -> Result<Outcome, Error> {
    solve(spare, packing, [unknowns; 2], columns, targets, solutions)
}

fn solve(
    spare: &mut [u8],
    packing: Packing,
    [equations, unknowns]: [usize; 2],
    columns: &[u8],
    targets: &[u8],
    solutions: &mut [u8],
) -> Result<Outcome, Error> {
    Error::check_range("the number of unknowns", 1, MAX_UNKNOWNS, unknowns)?;
    Error::check_range("the number of equations", 1, unknowns, equations)?;
    let len = packing.byte_len(equations);
    Error::check_length("the columns", unknowns * len, columns)?;
    let count = if targets.len() > len { targets.len() / len } else { 1 };
    Error::check_length("the targets", count * len, targets)?;
    Error::check_length("the solutions", count * packing.byte_len(unknowns), solutions)?;

    with_scratch_in(spare, [lanes_len(packing, equations, unknowns + count)], |[lanes]| {
        let job = Solve { packing, equations, unknowns, count, columns, targets, solutions, lanes };
        Ok(packing.run(Backend::active(), job))
    })
}

/// The lanes in which [`spread`] puts a row. The others hold junk.
#[inline]
fn row_lanes(packing: Packing, rows: usize) -> Lanes {
    let (shift, bytes) = (3 - packing.bits().trailing_zeros(), packing.byte_len(rows));
    let below = |end: usize| !u64::MAX.unbounded_shl(end as u32);
    core::array::from_fn(|word| {
        (0..rows.min(1 << shift)).fold(0, |mask, plane| {
            let run = [plane * bytes, plane * bytes + ((rows - plane - 1) >> shift) + 1];
            let [start, end] = run.map(|lane| below(lane.saturating_sub(64 * word)));
            mask | end & !start
        })
    })
}

struct Solve<'a> {
    packing: Packing,
    equations: usize,
    unknowns: usize,
    /// The number of targets.
    count: usize,
    columns: &'a [u8],
    targets: &'a [u8],
    solutions: &'a mut [u8],
    lanes: &'a mut [u8],
}

impl Kernel for Solve<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) -> Outcome {
        let height = height(self.packing, self.equations, A::Simd::LANES);
        let (len, stride) = (self.packing.byte_len(self.equations), height * A::Simd::LANES);
        for (vectors, first) in [(self.columns, 0), (self.targets, self.unknowns)] {
            a.frame(
                #[inline(always)]
                || spread(a, self.packing, len, vectors, stride, &mut self.lanes[first * stride..]),
            );
        }
        macro_rules! with_constant_height {
            ($($height:literal),*) => {$(
                if const { $height * A::Simd::LANES < MAX_UNKNOWNS + A::Simd::LANES } && height == $height {
                    return a.frame(#[inline(always)] || self.eliminate::<A, $height>(a));
                }
            )*};
        }
        with_constant_height!(1, 2, 3, 4, 5, 6, 8, 10);
        unreachable!("a column has at most {MAX_UNKNOWNS} lanes")
    }
}

/// Unpacks `vectors` of `len` bytes to one element a lane, `stride` apart.
///
/// The order of the rows does not matter, so nothing is interleaved: first comes the lowest
/// element of every byte, then the next. Each store runs over, and the next one covers the excess.
#[inline(always)]
fn spread<A: Arithmetic>(
    a: A,
    packing: Packing,
    len: usize,
    mut vectors: &[u8],
    stride: usize,
    mut lanes: &mut [u8],
) {
    let (simd, bits) = (a.simd(), packing.bits() as u32);
    let element_mask = simd.splat(u8::MAX >> (8 - bits));
    while !vectors.is_empty() {
        let (mut shift, mut plane) = (0, 0);
        while shift < 8 {
            for start in (0..len).step_by(A::Simd::LANES) {
                let bytes = load_padded(simd, &vectors[start..]);
                let elements = simd.and(simd.shift_right(bytes, shift), element_mask);
                simd.store(a.enter_lanes(elements), &mut lanes[plane + start..]);
            }
            (shift, plane) = (shift + bits, plane + len);
        }
        (vectors, lanes) = (&vectors[len..], &mut lanes[stride..]);
    }
}

impl Solve<'_> {
    #[inline(always)]
    fn eliminate<A: Arithmetic, const HEIGHT: usize>(self, a: A) -> Outcome {
        let Self { packing, equations, unknowns, count, mut solutions, lanes, .. } = self;
        let (simd, stride) = (a.simd(), HEIGHT * A::Simd::LANES);
        // Those that have not yet given a pivot.
        let mut rows = row_lanes(packing, equations);
        let pivot_lanes = &mut [0; MAX_UNKNOWNS][..unknowns];
        let mut later = &mut lanes[..(unknowns + count) * stride];
        for pivot_lane in &mut *pivot_lanes {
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
        // The caller acts on whether a row is left, and so that becomes public.
        if declassify(u64::from(rows.iter().fold(0, |any, word| any | word) != 0)) == 1 {
            return Outcome::Singular;
        }
        let x = &mut [0; MAX_UNKNOWNS][..unknowns];
        for column in later.chunks_exact(stride) {
            a.frame(
                #[inline(always)]
                || read_unknowns::<A, HEIGHT>(a, pivot_lanes, column, x),
            );
            packing
                .pack(x, solutions.split_off_mut(..packing.byte_len(unknowns)).unwrap_or_default());
        }
        Outcome::Solved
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

/// The words of [`Lanes`] that a column needs.
const fn words<S: Simd>(height: usize) -> usize {
    (height * S::LANES).div_ceil(64)
}

/// Removes from `rows` the first in which `column` is not zero, and returns its lane. If there is
/// none, that is the lane after the last word.
#[inline(always)]
fn take_pivot<S: Simd, const HEIGHT: usize>(
    simd: S,
    column: &[S::Vector; HEIGHT],
    rows: &mut Lanes,
) -> u8 {
    let mut nonzero = Lanes::default();
    for (i, &vector) in column.iter().enumerate() {
        nonzero[i * S::LANES / 64] |= simd.nonzero_lanes(vector) << (i * S::LANES % 64);
    }
    let (mut lane, mut none_yet) = (0, 1);
    for i in 0..words::<S>(HEIGHT) {
        let candidates = nonzero[i] & rows[i];
        let less = candidates.wrapping_sub(none_yet);
        rows[i] ^= candidates & !less;
        // Counting the bits below the first, out of the compiler's sight: as a count of trailing
        // zeros it would get a branch for 0.
        let below = opaque(less & !candidates);
        (lane, none_yet) = (lane + below.count_ones(), below >> 63);
    }
    lane as u8
}

/// `vector`, or zeros if `lane` is filled with that of a column without a pivot.
#[inline(always)]
fn if_pivot<S: Simd, const HEIGHT: usize>(
    simd: S,
    lane: S::Vector,
    vector: S::Vector,
) -> S::Vector {
    let has_none = simd.equal(lane, simd.splat((64 * words::<S>(HEIGHT)) as u8));
    simd.xor(vector, simd.and(vector, has_none))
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
        let difference = if_pivot::<_, HEIGHT>(simd, lane, a.sub_lanes(column[i], unit));
        step[i] = a.operand(a.scale_lanes(&a.operand(difference), &inverse));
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

/// Fills `x` with the element of `column` in each of `pivot_lanes`.
#[inline(always)]
fn read_unknowns<A: Arithmetic, const HEIGHT: usize>(
    a: A,
    pivot_lanes: &[u8],
    column: &[u8],
    x: &mut [u8],
) {
    let simd = a.simd();
    let column = load_column::<A::Simd, HEIGHT>(simd, column);
    let mut spilled = [0; MAX_LANES];
    for (element, &lane) in x.iter_mut().zip(pivot_lanes) {
        let lane = simd.splat(lane);
        let found = if_pivot::<_, HEIGHT>(simd, lane, simd.broadcast_lane(&column, lane));
        simd.store(a.leave_lanes(found), &mut spilled);
        *element = spilled[0];
    }
}
