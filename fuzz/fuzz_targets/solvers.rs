//! The generic solvers against the plain model, and root finding against a search.

#![no_main]

use mq_field::{Field, Gf2, Gf2e32, Gf16, Gf31, Gf256, Gfp, Matrix};
use mq_solver::Polynomial;
use mq_testing::Stream;
use mq_testing::differential::typed;

fn check<F: Field>([operation, a, b]: [usize; 3], bytes: &[u8]) {
    // Repeating a short input gives the zeros and the dependent rows that random bytes lack.
    let mut stream =
        bytes.iter().cycle().chain(std::iter::repeat(&0)).map(|&byte| F::from_number(byte.into()));
    let mut matrix =
        |rows, columns| Matrix::from_fn(rows, columns, |_, _| stream.next().unwrap()).unwrap();
    let rng = &mut Stream::new(b as u64);
    match operation % 3 {
        0 => typed::gauss(&matrix(a % 40, b % 40), matrix(1, a % 40).elements()),
        1 => typed::pivot_free_and_systolic(
            &matrix(1 + a % 10, 1 + a % 10),
            matrix(1, 1 + a % 10).elements(),
            rng,
        ),
        _ => {
            let f = Polynomial::new(matrix(1, a % 24).elements());
            let Ok(roots) = f.roots_vartime(rng) else { return assert_eq!(f.degree(), None) };
            assert!(roots.iter().all(|&root| f.evaluate(root) == F::ZERO));
            for x in (0..256).map(F::from_number) {
                assert_eq!(
                    roots.iter().filter(|&&root| root == x).count(),
                    usize::from(f.evaluate(x) == F::ZERO)
                );
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, [u8; 3], &[u8])| {
    let checks = [
        check::<Gf2>,
        check::<Gf16>,
        check::<Gf256>,
        check::<Gf2e32>,
        check::<Gf31>,
        check::<Gfp<127>>,
    ];
    checks[usize::from(input.0) % checks.len()](input.1.map(usize::from), input.2);
});
