//! Beside M4RIE, FLINT and gf-complete.

use std::ffi::c_void;
use std::hint::black_box;

use mq_field::{Field, Gf2e32, Gf31, Gf31Power, Gf256, add_scaled};
use mq_solver::Gauss;
use mq_testing::Stream;

use super::regular_system;
use crate::{Contender, Contest};

type Job = *mut c_void;

unsafe extern "C" {
    fn m4rie_solve_new(input: *const u8, n: usize) -> Job;
    fn m4rie_solve_run(job: Job);
    fn m4rie_solve_read(job: Job, index: usize) -> u8;
    fn flint_solve_new(input: *const u8, n: usize) -> Job;
    fn flint_solve_run(job: Job);
    fn flint_solve_read(job: Job, index: usize) -> u8;
    fn flint_pair_new(input: *const u8, n: usize) -> Job;
    fn flint_multiply_run(job: Job);
    fn flint_invert_run(job: Job);
    fn flint_pair_read(job: Job, index: usize) -> u8;
    fn region_new(input: *const u8, n: usize) -> Job;
    fn region_run(job: Job);
    fn region_read(job: Job, index: usize) -> u8;
}

/// A name, and the three functions of `peers.c` for one operation.
#[derive(Clone, Copy)]
struct Peer(
    &'static str,
    unsafe extern "C" fn(*const u8, usize) -> Job,
    unsafe extern "C" fn(Job),
    unsafe extern "C" fn(Job, usize) -> u8,
);

const M4RIE: Peer = Peer("M4RIE", m4rie_solve_new, m4rie_solve_run, m4rie_solve_read);
const FLINT: Peer = Peer("FLINT", flint_solve_new, flint_solve_run, flint_solve_read);
const FLINT_MULTIPLY: Peer = Peer("FLINT", flint_pair_new, flint_multiply_run, flint_pair_read);
const FLINT_INVERT: Peer = Peer("FLINT", flint_pair_new, flint_invert_run, flint_pair_read);
const GF_COMPLETE: Peer = Peer("gf-complete", region_new, region_run, region_read);

fn encoded<F: Field>(elements: &[F]) -> Vec<u8> {
    let mut bytes = vec![0; elements.len() * F::ENCODED_LEN];
    elements
        .iter()
        .zip(bytes.chunks_mut(F::ENCODED_LEN))
        .for_each(|(element, bytes)| element.encode(bytes).unwrap());
    bytes
}

impl Peer {
    /// The peer on `input`, of size `n`, once it has given the result that we give.
    fn checked<F: Field>(self, input: &[F], n: usize, ours: &[F]) -> Contender {
        let (Self(name, new, run, read), ours) = (self, encoded(ours));
        // SAFETY: each caller gives the input that `peers.c` describes for `n`, and a result of that size.
        unsafe {
            let job = new(encoded(input).as_ptr(), n);
            run(job);
            assert!((0..ours.len()).map(|index| read(job, index)).eq(ours), "{name} disagrees");
            Contender::new(name, move |_| run(job))
        }
    }
}

fn solver<F: Field>(name: &str, gauss: Gauss, n: usize) -> Contender {
    let (a, b) = regular_system::<F>(n);
    Contender::new(name, move |_| gauss.solve(&a, &b))
}

fn solving<F: Field>(field: &str, peer: Peer) -> Vec<Contest> {
    let beside_peer = |name: &str, gauss: Gauss, n: usize| {
        Contest::new(format!("{field}/{name}-{n}"), move || {
            let (a, b) = regular_system::<F>(n);
            let rows: Vec<F> = (0..n).flat_map(|i| [a.row(i), &b[i..=i]].concat()).collect();
            vec![
                solver::<F>("mq", gauss, n),
                peer.checked(&rows, n, &gauss.solve(&a, &b).unwrap().unwrap()),
            ]
        })
    };
    let scaling = |name: &str, gauss: Gauss| {
        Contest::new(format!("{field}/{name}-5000"), move || {
            // In millions of steps, of which there are n³/2.
            let per_step =
                |name, n: usize| solver::<F>(name, gauss, n).per_call(n.pow(3) / 2_000_000);
            vec![per_step("mq", 5000), per_step("512, per million products", 512)]
        })
    };
    let mut all =
        Vec::from([20, 45, 96, 200, 512].map(|n| beside_peer("solve", Gauss::ConstantTime, n)));
    all.extend([200, 512].map(|n| beside_peer("solve-vartime", Gauss::Vartime, n)));
    all.extend([scaling("solve", Gauss::ConstantTime), scaling("solve-vartime", Gauss::Vartime)]);
    all
}

pub(super) fn contests() -> Vec<Contest> {
    let pair = Stream::new(1).elements::<Gf31Power<18>>(2);
    let (a, b) = (pair[0], pair[1]);
    let mut all = solving::<Gf256>("gf256", M4RIE);
    all.extend(solving::<Gf31>("gf31", FLINT));
    all.push(Contest::new("gf31e18/multiply", move || {
        vec![
            Contender::new("mq", move |_| black_box(a) * black_box(b)),
            FLINT_MULTIPLY.checked(&[a, b], 18, &[a * b]),
        ]
    }));
    all.push(Contest::new("gf31e18/invert", move || {
        vec![
            Contender::new("mq", move |_| black_box(a).invert_or_zero()),
            FLINT_INVERT.checked(&[a, b], 18, &[a.invert_or_zero()]),
        ]
    }));
    all.push(Contest::new("gf31e18/sqrt", move || {
        let (roots, square) = (mq_field::SquareRoots::new(), a.square());
        vec![Contender::new("mq", move |_| roots.of(black_box(square)))]
    }));
    all.push(Contest::new("gf2e32/add-scaled-16k", || {
        let (input, mut sum) = (Stream::new(2).elements::<Gf2e32>(4097), vec![Gf2e32::ZERO; 4096]);
        let (scalar, vector) = (input[0], input[1..].to_vec());
        add_scaled(&mut sum, scalar, &vector).unwrap();
        let peer = GF_COMPLETE.checked(&input, 4096, &sum);
        vec![Contender::new("mq", move |_| add_scaled(&mut sum, scalar, &vector)), peer]
    }));
    all
}
