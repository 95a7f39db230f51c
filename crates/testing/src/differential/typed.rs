//! The solvers that are generic over the field, against the model.

use mq_field::{Field, Matrix};
use mq_solver::hardware::Systolic;
use mq_solver::iterative::{
    Dense, Failure, lanczos_vartime, symmetric_elimination_vartime, wiedemann_vartime,
};
use mq_solver::{Gauss, Ldu, Outcome, divide_vartime, solve_in_place_vartime};

use crate::model::linear::{self, Echelon};
use crate::{Stream, on_every_backend};

/// Checks all that [`Gauss`] finds for `a` and the right-hand side `b`.
pub fn gauss<F: Field>(a: &Matrix<F>, b: &[F]) {
    let (Echelon { form, pivots, determinant }, n) = (linear::echelon(a), a.columns());
    let solution = linear::solve(a, b);
    let free: Vec<usize> = (0..n).filter(|j| !pivots.contains(j)).collect();
    let kernel_element = |k: usize, j: usize| match pivots.iter().position(|&c| c == j) {
        Some(row) => -form[(row, free[k])],
        None => F::from_number((j == free[k]).into()),
    };
    let kernel = Matrix::from_fn(free.len(), n, kernel_element).unwrap();
    let row_sums = linear::apply(a, &vec![F::ONE; n]);
    let targets = Matrix::from_rows(&[b, &row_sums]).unwrap().transposed();
    let solutions = solution.clone().zip(linear::solve(a, &row_sums));
    let solutions = solutions.map(|(x, y)| Matrix::from_rows(&[x, y]).unwrap().transposed());

    for gauss in [Gauss::ConstantTime, Gauss::Vartime] {
        on_every_backend(|| {
            assert_eq!(gauss.solve(a, b).unwrap(), solution);
            assert_eq!(gauss.echelon_form(a).unwrap(), form);
        });
        assert_eq!(gauss.solve_many(a, &targets).unwrap(), solutions);
        assert_eq!(gauss.rank(a), Ok(pivots.len()));
        assert_eq!(gauss.kernel(a).unwrap(), kernel);
        if a.rows() != n {
            assert!(
                gauss.determinant(a).is_err() && gauss.invert(a).is_err() && gauss.ldu(a).is_err()
            );
            continue;
        }
        assert_eq!(gauss.determinant(a), Ok(determinant));
        let identity = free.is_empty().then(|| Matrix::identity(n).unwrap());
        assert_eq!(gauss.invert(a).unwrap().map(|inverse| linear::product(a, &inverse)), identity);
        let factors = gauss.ldu(a).unwrap();
        assert_eq!(factors.is_some(), free.is_empty());
        factors.inspect(|factors| check_factors(a, factors));
    }
}

fn check_factors<F: Field>(a: &Matrix<F>, Ldu { permutation, lower, diagonal, upper }: &Ldu<F>) {
    assert_eq!(
        linear::product(permutation, a),
        linear::product(&linear::product(lower, diagonal), upper)
    );
    for i in 0..a.rows() {
        assert_eq!(
            Vec::from_iter(permutation.row(i).iter().filter(|&&element| element != F::ZERO)),
            [&F::ONE]
        );
        assert_eq!([lower[(i, i)], upper[(i, i)]], [F::ONE; 2]);
        for j in 0..i {
            assert_eq!(
                [lower[(j, i)], upper[(i, j)], diagonal[(i, j)], diagonal[(j, i)]],
                [F::ZERO; 4]
            );
        }
    }
}

/// Checks the other solvers on a square system that is not empty.
pub fn pivot_free_and_systolic<F: Field>(a: &Matrix<F>, b: &[F], rng: &mut Stream) {
    let (n, dense) = (b.len(), Dense::new(a).unwrap());
    let unique = linear::solve(a, b).filter(|_| linear::echelon(a).pivots.len() == n);
    let order = f64::from(F::CHARACTERISTIC).powi(F::DEGREE as i32);
    let black_box = |x: &[F], image: &mut [F]| image.copy_from_slice(&linear::apply(a, x));
    for (result, may_break_down) in [
        (wiedemann_vartime(&dense, b, rng), false),
        (wiedemann_vartime(&black_box, b, rng), false),
        (lanczos_vartime(&dense, &dense.transposed(), b, rng), order < 2.0 * n as f64 + 8.0),
        (symmetric_elimination_vartime(a, b, rng), order < 2.0 * n as f64 + 8.0),
    ] {
        match result {
            Ok(x) => assert_eq!(linear::apply(a, &x), b),
            Err(Failure::Breakdown) => assert!(may_break_down || unique.is_none()),
            Err(failure) => assert_eq!((failure, &unique), (Failure::Singular, &None)),
        }
    }
    let rows = rng.matrix(3, n);
    let quotient = divide_vartime(rows.view(), a.view()).unwrap();
    assert_eq!(quotient.map(|x| linear::product(&x, a)), unique.is_some().then_some(rows));
    let (mut system, mut x) = ([a.transposed().elements(), b].concat(), b.to_vec());
    let outcome = solve_in_place_vartime(&mut system, &mut x).unwrap();
    assert_eq!((outcome == Outcome::Solved).then_some(x), unique);
    for (circuit, cycles) in
        [(Systolic::Array, 4 * n), (Systolic::Lines, 3 * n), (Systolic::Network, 2 * n)]
    {
        let run = circuit.solve_vartime(a, b).unwrap();
        assert_eq!(run.result, unique);
        // A singular system shows m cycles before a solution would be out.
        assert!(if unique.is_some() { run.cycles == cycles } else { run.cycles <= cycles - n });
    }
}
