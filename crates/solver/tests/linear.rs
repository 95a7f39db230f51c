//! The generic solvers against the model.

use mq_field::{Field, Gf31, Gf256, Matrix};
use mq_solver::hardware::{Datapath, Systolic};
use mq_solver::iterative::*;
use mq_solver::{Error, Gauss};
use mq_testing::differential::typed;
use mq_testing::model::linear;
use mq_testing::{FailingRng, Replay, Stream, test_fields};

test_fields!(rectangular(rows in 0..70usize, columns in 0..70usize, rank in 0..80usize), 8);
test_fields!(square(n in prop_oneof![0..12usize, 31..35usize, 63..67usize], defect in 0..2usize), 8);
test_fields!(other_solvers(n in 1..14usize, defect in 0..2usize), 24);
test_fields!(shortest_recurrences(len in 0..14usize), 24);

/// A matrix of at most this rank, with some zeros to move its pivots; and a right-hand side that
/// half the time is sure to be reached.
fn system<F: Field>(
    rng: &mut Stream,
    rows: usize,
    columns: usize,
    rank: usize,
) -> (Matrix<F>, Vec<F>) {
    let mut sparse = |rows, columns| {
        let coins = rng.matrix::<Gf256>(rows, columns);
        Matrix::from_fn(rows, columns, |i, j| {
            if coins[(i, j)].bits() < 100 { F::ZERO } else { rng.elements(1)[0] }
        })
        .unwrap()
    };
    let a = if rank < rows.min(columns) {
        linear::product(&sparse(rows, rank), &sparse(rank, columns))
    } else {
        sparse(rows, columns)
    };
    let b = if rng.elements::<Gf256>(1)[0].bits() < 128 {
        rng.elements(rows)
    } else {
        linear::apply(&a, &rng.elements(columns))
    };
    (a, b)
}

fn rectangular<F: Field>(rng: &mut Stream, rows: usize, columns: usize, rank: usize) {
    let (a, b) = system::<F>(rng, rows, columns, rank);
    typed::gauss(&a, &b);
}

fn square<F: Field>(rng: &mut Stream, n: usize, defect: usize) {
    rectangular::<F>(rng, n, n, n.saturating_sub(defect));
}

fn other_solvers<F: Field>(rng: &mut Stream, n: usize, defect: usize) {
    let (a, b) = system::<F>(rng, n, n, n - defect);
    typed::pivot_free_and_systolic(&a, &b, rng);
}

/// A recurrence of some degree exists if a linear system has a solution.
fn shortest_recurrences<F: Field>(rng: &mut Stream, len: usize) {
    let sequence = system::<F>(rng, 1, len, 1).0.row(0).to_vec();
    let f = berlekamp_massey_vartime(&sequence);
    let has_recurrence = |degree: &usize| {
        let windows = Matrix::from_fn(len - degree, *degree, |i, j| sequence[i + j]).unwrap();
        linear::solve(&windows, &sequence[*degree..]).is_some()
    };
    assert_eq!(f.degree(), (0..=len).find(has_recurrence));
    assert!(
        sequence
            .windows(f.coefficients().len())
            .all(|window| F::dot(window, f.coefficients()) == F::ZERO)
    );
}

#[test]
fn systems_on_both_sides_of_the_packed_solver() {
    let rng = &mut Stream::new(1);
    for n in [127, 128, 129, 300] {
        let (a, b) = system::<Gf31>(rng, n, n, n);
        let expected = linear::solve(&a, &b);
        assert!(expected.is_some());
        assert_eq!(
            [Gauss::ConstantTime, Gauss::Vartime].map(|gauss| gauss.solve(&a, &b).unwrap()),
            [expected.clone(), expected]
        );
    }
}

#[test]
fn a_sparse_operator_needs_no_matrix() {
    let (n, rng) = (1000, &mut Stream::new(2));
    let weights = rng.elements::<Gf256>(n);
    // Triangular, with ones on the diagonal.
    let a = |x: &[Gf256], image: &mut [Gf256]| {
        (0..n)
            .for_each(|i| image[i] = x[i] + if i > 0 { weights[i] * x[i / 2] } else { Gf256::ZERO })
    };
    let (x, mut b) = (rng.elements(n), vec![Gf256::ZERO; n]);
    a(&x, &mut b);
    assert_eq!(wiedemann_vartime(&a, &b, rng), Ok(x));
}

/// Over GF(256), (1, 1) is orthogonal to itself, so the first try divides by zero.
#[test]
fn a_breakdown_is_retried_or_reported() {
    let a = Matrix::from_rows(&[[1, 0], [1, 1]].map(|row| row.map(Gf256::new))).unwrap();
    let (dense, b, x) =
        (Dense::new(&a).unwrap(), [1, 1].map(Gf256::new), [1, 0].map(Gf256::new).to_vec());
    assert_eq!(symmetric_elimination_vartime(&a, &b, &mut Stream::new(3)), Ok(x.clone()));
    assert_eq!(lanczos_vartime(&dense, &dense.transposed(), &b, &mut Stream::new(3)), Ok(x));

    assert_eq!(symmetric_elimination_vartime(&a, &b, &mut Replay(&[0])), Err(Failure::Breakdown));
    assert_eq!(wiedemann_vartime(&dense, &b, &mut Replay(&[0])), Err(Failure::Breakdown));
    assert_eq!(
        wiedemann_vartime(&dense, &b, &mut FailingRng(0)),
        Err(Failure::Input(Error::Randomness))
    );
}

#[test]
fn the_datapath_computes_in_the_cycles_of_its_model() {
    check_datapath::<Gf256>();
    check_datapath::<Gf31>();
}

fn check_datapath<F: Field>() {
    let rng = &mut Stream::new(4);
    for (t, v, o) in [(1, 3, 2), (4, 10, 5), (20, 40, 20), (9, 5, 1)] {
        let (lower, mixed, vinegar) = (rng.matrix::<F>(v, v), rng.matrix(o, v), rng.elements(v));
        let (mut datapath, target) = (Datapath::new(t, &vinegar).unwrap(), F::from_number(7));
        let run = datapath.apply(&mixed).unwrap();
        assert_eq!(
            (&run.result, run.cycles),
            (&linear::apply(&mixed, &vinegar), o * v.div_ceil(t))
        );

        let terms = (0..v).flat_map(|j| (0..=j).map(move |i| (j, i)));
        let constant =
            terms.map(|(j, i)| lower[(j, i)] * vinegar[i] * vinegar[j]).sum::<F>() - target;
        let equation = datapath.linearize(&lower, &mixed, target).unwrap();
        assert_eq!(equation.result, [run.result, vec![constant]].concat());
        assert_eq!(equation.cycles, run.cycles + (1..=v).map(|j| j.div_ceil(t)).sum::<usize>());
    }
}

/// Bogdanov et al. give UOV(60, 20) 2,180 cycles and 80 for its solver, and UOV(30, 10) 590 and 40.
#[test]
fn the_uov_cores_take_the_cycles_of_the_paper() {
    let rng = &mut Stream::new(5);
    for (n, m, expected) in [(60, 20, (2180, 80)), (30, 10, (590, 40))] {
        let mut datapath = Datapath::new(m, &rng.elements::<Gf256>(n - m)).unwrap();
        let equation = datapath
            .linearize(&rng.matrix(n - m, n - m), &rng.matrix(m, n - m), Gf256::ONE)
            .unwrap();
        let affine_map =
            Datapath::new(m, &rng.elements::<Gf256>(n)).unwrap().apply(&rng.matrix(n, n)).unwrap();
        let solver =
            Systolic::Array.solve_vartime(&rng.matrix::<Gf256>(m, m), &rng.elements(m)).unwrap();
        assert_eq!((m * equation.cycles + affine_map.cycles, solver.cycles), expected);
    }
}

#[test]
fn wrong_sizes_are_named() {
    let (wide, square) =
        (Matrix::<Gf31>::zero(2, 3).unwrap(), Matrix::<Gf31>::identity(2).unwrap());
    let (b, rng) = ([Gf31::ONE; 3], &mut Stream::new(6));
    assert_eq!(
        Gauss::Vartime.solve(&wide, &b).unwrap_err().to_string(),
        "the length of the right-hand side must be 2, found 3"
    );
    assert_eq!(
        Dense::new(&wide).unwrap_err().to_string(),
        "the columns of a square matrix must be 2, found 3"
    );
    let failure = wiedemann_vartime(&Dense::new(&square).unwrap(), &b, rng).unwrap_err();
    assert_eq!(failure.to_string(), "the length of the vector must be 2, found 3");
    assert!(symmetric_elimination_vartime(&square, &b, rng).is_err());
    assert!(Systolic::Array.solve_vartime(&square, &b).is_err() && Datapath::new(0, &b).is_err());
}
