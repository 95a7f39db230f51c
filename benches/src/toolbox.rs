//! Fields, evaluators and solvers: beside other libraries, beside the machine's limits, and as the
//! papers compare them.

mod evaluation;
mod papers;
mod peers;

use mq_field::{Field, Matrix};
use mq_solver::Gauss;
use mq_testing::Stream;

use crate::Contest;

pub(crate) fn contests() -> impl Iterator<Item = Contest> {
    [peers::contests(), evaluation::contests(), papers::contests()].into_iter().flatten()
}

/// A random system with exactly one solution.
fn regular_system<F: Field>(n: usize) -> (Matrix<F>, Vec<F>) {
    let mut rng = Stream::new(n as u64);
    loop {
        let a = rng.matrix(n, n);
        if Gauss::Vartime.rank(&a) == Ok(n) {
            return (a, rng.elements(n));
        }
    }
}
