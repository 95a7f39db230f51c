//! Evaluation beside its limits, on sizes that no scheme uses.

use std::hint::black_box;

use mq_arch::{
    AlignedBytes, Arithmetic, Backend, Carryless, CarrylessKernel, Kernel, Simd, run_carryless,
};
use mq_eval::QuadraticSystem;
use mq_field::{Field, Gf2, Gf2e32, Gf2k, Gf16, Gf31, Gf256, Packing};
use mq_testing::Stream;

use crate::{Contender, Contest, INPUTS};

/// Reads the bytes once, and multiplies each vector of them `REPEATS` times over GF(256).
struct Pass<'a, const REPEATS: usize>(&'a [u8]);

impl<const REPEATS: usize> Kernel for Pass<'_, REPEATS> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (lanes, mut sums) = (A::Simd::LANES, [a.empty_sum(); 8]);
        let mut scalars = [[bytemuck::Zeroable::zeroed(); 8]];
        a.prepare(black_box(&[1, 2, 3, 4, 5, 6, 7, 8]), &mut scalars);
        for bytes in self.0.chunks_exact(8 * lanes) {
            for (i, sum) in sums.iter_mut().enumerate() {
                let operand = a.operand(a.simd().load(&bytes[i * lanes..]));
                for scalar in &scalars[0][..REPEATS] {
                    a.mul_add(sum, &operand, scalar);
                }
            }
        }
        black_box(sums);
    }
}

fn pass<const REPEATS: usize>(name: &str, len: usize) -> Contender {
    let bytes = AlignedBytes::zeroed(len);
    Contender::new(name, move |_| {
        Packing::of::<Gf256>().run(Backend::active(), Pass::<REPEATS>(&bytes))
    })
}

/// One carry-less product for each word.
struct Products<'a>(&'a [u64]);

impl CarrylessKernel for Products<'_> {
    type Output = u128;

    #[inline(always)]
    fn run<C: Carryless>(self, c: C) -> u128 {
        let (mut sum, factor) = (c.empty_sum(), black_box(3));
        for &word in self.0 {
            c.mul_add(&mut sum, word, factor);
        }
        c.total(sum)
    }
}

/// `limit` gets the number of coefficients.
fn contest<F: Field>(
    field: &str,
    (n, m): (usize, usize),
    limit: fn(usize) -> Contender,
) -> Contest {
    Contest::new(format!("{field}/evaluate-{n}x{m}"), move || {
        let system = QuadraticSystem::<F>::from_seed(n, m, b"").unwrap();
        let (points, mut value) = (Stream::new(1).matrix(INPUTS, n), vec![F::ZERO; m]);
        let ours = move |i| system.evaluate_batch(points.row(i), &mut value);
        vec![Contender::new("mq", ours), limit((n + 1) * (n + 2) / 2 * m)]
    })
}

pub(super) fn contests() -> Vec<Contest> {
    fn one_pass<F: Field>(coefficients: usize) -> Contender {
        let len = coefficients * Packing::of::<F>().bits() / 8;
        pass::<1>(&format!("one pass over {} KiB", len / 1024), len)
    }
    fn narrow<F: Field>(field: &str, sizes: [(usize, usize); 4]) -> [Contest; 4] {
        sizes.map(|size| contest::<F>(field, size, one_pass::<F>))
    }
    let bytes = [(43, 37), (61, 53), (101, 83), (211, 173)];
    let mut all = Vec::from(narrow::<Gf2>("gf2", [(83, 87), (127, 101), (211, 149), (419, 353)]));
    all.extend(narrow::<Gf16>("gf16", [(53, 51), (79, 67), (127, 107), (269, 211)]));
    all.extend(narrow::<Gf31>("gf31", bytes));
    all.extend(narrow::<Gf256>("gf256", bytes));
    for size in [(43, 37), (61, 53), (101, 83)] {
        all.push(contest::<Gf2e32>("gf2e32", size, |count| {
            pass::<4>("16 byte products a coefficient", 4 * count)
        }));
    }
    all.push(contest::<Gf2k<64, 0x1b, u64>>("gf2e64", (61, 53), |count| {
        let words = vec![1; count];
        Contender::new("a carry-less product each", move |_| run_carryless(Products(&words)))
    }));
    all
}
