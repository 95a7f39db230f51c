//! The inner loops over packed bytes, for use inside a [`Kernel`](mq_arch::Kernel).
//!
//! These are building blocks. Like slice indexing, they panic on lengths that do not fit: the
//! operation that runs the kernel checks its arguments first.

use mq_arch::{MAX_LANES, Products, Simd, Vector};

/// The first vector of `bytes`, with zeros in the lanes past their end.
#[inline(always)]
pub fn load_padded<S: Simd>(simd: S, bytes: &[u8]) -> S::Vector {
    if bytes.len() >= S::LANES { simd.load(bytes) } else { simd.load_partial(bytes, 0) }
}

/// 0xff in the first `len` lanes, or in all, and 0 in the others.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, len: usize) -> S::Vector {
    const EDGE: &[[u8; MAX_LANES]; 2] = &[[0xff; MAX_LANES], [0; MAX_LANES]];
    simd.load(&EDGE.as_flattened()[MAX_LANES.saturating_sub(len)..])
}

/// Adds `vector` to the first vector of `sum`.
#[inline(always)]
pub fn add_vector<A: Products>(a: A, vector: Vector<A>, sum: &mut [u8]) {
    a.simd().store(a.add(a.simd().load(sum), vector), sum);
}

/// Adds the lanes of `vector` to those of `sum`, which may be shorter.
#[inline(always)]
pub fn add_truncated<A: Products>(a: A, vector: Vector<A>, sum: &mut [u8]) {
    if sum.len() >= A::Simd::LANES {
        add_vector(a, vector, sum);
    } else {
        a.simd().store_partial(a.add(a.simd().load_partial(sum, 0), vector), sum);
    }
}

/// The sum of each of at most four `vectors` times its scalar.
#[inline(always)]
pub fn dot<A: Products, const N: usize>(
    a: A,
    vectors: &[Vector<A>; N],
    scalars: &[A::Scalar; N],
) -> Vector<A> {
    let mut sum = a.empty_sum();
    for i in 0..N {
        a.mul_add(&mut sum, &a.operand(vectors[i]), &scalars[i]);
    }
    a.reduce(&sum)
}

/// Adds `map` of each `N` vectors of `rows` to `sum`, from byte `offset` on. The rows are equally
/// long, and `map` must keep 0 at 0.
///
/// A misaligned store costs more than a misaligned load, so this goes by the vectors of `sum`,
/// whose length must reach the end of the last one touched.
#[inline(always)]
pub fn add_mapped<A: Products, const N: usize>(
    a: A,
    mut rows: [&[u8]; N],
    sum: &mut [u8],
    offset: usize,
    map: impl Fn(&[Vector<A>; N]) -> Vector<A>,
) {
    let (simd, lanes) = (a.simd(), A::Simd::LANES);
    let first_lane = offset % lanes;
    let (mut sum, mut vectors) = (&mut sum[offset - first_lane..], [simd.splat(0); N]);
    if first_lane != 0 {
        for i in 0..N {
            vectors[i] = simd.load_partial(rows[i], first_lane);
            rows[i] = rows[i].get(lanes - first_lane..).unwrap_or_default();
        }
        add_vector(a, map(&vectors), sum);
        sum = &mut sum[lanes..];
    }
    let whole = rows[0].len() - rows[0].len() % lanes;
    let (whole_sum, tail_sum) = sum.split_at_mut(whole);
    let mut whole_rows = rows;
    for row in &mut whole_rows {
        *row = &row[..whole];
    }
    for step in 0..whole / lanes {
        for i in 0..N {
            vectors[i] = simd.load(&whole_rows[i][step * lanes..][..lanes]);
        }
        add_vector(a, map(&vectors), &mut whole_sum[step * lanes..][..lanes]);
    }
    if whole < rows[0].len() {
        for i in 0..N {
            vectors[i] = simd.load_partial(&rows[i][whole..], 0);
        }
        add_vector(a, map(&vectors), tail_sum);
    }
}

/// For each list of `scalars`, which are equally long, the sum over k of its scalar k times the
/// vector at byte k·`stride` of `rows`.
///
/// If `stride` is less than a vector, the lanes past it hold the combination of later rows.
#[inline(always)]
pub fn combinations<A: Products, const N: usize>(
    a: A,
    mut scalars: [&[A::Scalar]; N],
    mut rows: &[u8],
    stride: usize,
) -> [Vector<A>; N] {
    let simd = a.simd();
    // An addition takes longer than starting the next product, so a lone list gets two sums.
    let mut sums = [[a.empty_sum(); 2]; N];
    let mut terms = 0;
    while scalars[0].len() >= 4 && rows.len() >= 4 * stride + A::Simd::LANES {
        a.make_room(sums.as_flattened_mut(), &mut terms, 4);
        for k in 0..4 {
            let operand = a.operand(simd.load(&rows[k * stride..]));
            for i in 0..N {
                a.mul_add(
                    &mut sums[i][if N == 1 { k / 2 } else { 0 }],
                    &operand,
                    &scalars[i][..4][k],
                );
            }
        }
        rows = &rows[4 * stride..];
        for list in &mut scalars {
            *list = &list[4..];
        }
    }
    for k in 0..scalars[0].len() {
        a.make_room(sums.as_flattened_mut(), &mut terms, 1);
        let operand = a.operand(load_padded(simd, &rows[k * stride..]));
        for i in 0..N {
            a.mul_add(&mut sums[i][0], &operand, &scalars[i][k]);
        }
    }
    let mut totals = [simd.splat(0); N];
    for (total, [sum, other]) in totals.iter_mut().zip(&sums) {
        *total = a.add(a.reduce(sum), a.reduce(other));
    }
    totals
}

/// Adds to `sum` the product of scalar k and vector k, for each k. The vectors are as long as `sum`.
#[inline(always)]
pub fn add_combination<A: Products>(a: A, scalars: &[A::Scalar], vectors: &[u8], sum: &mut [u8]) {
    for start in (0..sum.len()).step_by(A::Simd::LANES) {
        let [part] =
            combinations(a, [scalars], vectors.get(start..).unwrap_or_default(), sum.len());
        add_truncated(a, part, &mut sum[start..]);
    }
}
