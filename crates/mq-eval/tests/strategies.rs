//! Every table-driven strategy against the model.

use mq_eval::strategies::{Monomials, TableEvaluator};
use mq_eval::{Error, QuadraticSystem};
use mq_field::{Field, Gf2, Gf4, Gf16, Gf31, Gf256};
use mq_testing::Stream;
use mq_testing::model::linear;
use proptest::prelude::*;

fn check<F: Field>(rng: &mut Stream, n: usize, m: usize) {
    let system = QuadraticSystem::<F>::random(n, m, rng).unwrap();
    let points = [rng.elements(n), rng.elements(n), vec![F::ZERO; n], vec![F::ONE; n]];
    let expected = points.each_ref().map(|point| linear::evaluate(&system.coefficients(), point));
    for (monomials, tables) in
        Monomials::ALL.into_iter().flat_map(|monomials| [1, 2, 4].map(|tables| (monomials, tables)))
    {
        let evaluator = TableEvaluator::new(&system, monomials, tables);
        if tables > F::DEGREE || (monomials == Monomials::Differential && F::DEGREE > 1) {
            assert!(matches!(evaluator, Err(Error::Unsupported(_))));
            continue;
        }
        let evaluator = evaluator.unwrap();
        assert_eq!(
            points.each_ref().map(|point| evaluator.evaluate_vartime(point).unwrap()),
            expected,
            "{evaluator:?}"
        );
    }
}

proptest! {
    #![proptest_config(mq_testing::seeded(24))]

    #[test]
    fn all_agree(n in prop_oneof![0..20usize, 61..67usize], m in 1..70usize, seed: u64) {
        let rng = &mut Stream::new(seed);
        check::<Gf2>(rng, 2 * n + m % 2, m);
        check::<Gf4>(rng, n, m);
        check::<Gf16>(rng, n, m);
        check::<Gf256>(rng, n % 20, m);
    }
}

/// The paper gives 492 and 197 kB, for the 820 quadratic monomials alone.
#[test]
fn the_tables_have_the_sizes_of_the_paper() {
    let system = QuadraticSystem::<Gf16>::from_seed(39, 80, b"").unwrap();
    let size =
        |tables| TableEvaluator::new(&system, Monomials::Naive, tables).unwrap().table_bytes();
    assert_eq!([size(1), size(2)], [492_000, 196_800]);
    let odd = QuadraticSystem::<Gf31>::from_seed(2, 2, b"").unwrap();
    assert!(matches!(TableEvaluator::new(&odd, Monomials::Naive, 1), Err(Error::Unsupported(_))));
}
