//! Textbook linear algebra and evaluation over any field.
//!
//! This uses the operators of single elements, which the field tests check against [`Tower`](super::tower::Tower).

use mq_eval::Monomial;
use mq_field::{Field, Matrix};

/// A·B.
pub fn product<F: Field>(a: &Matrix<F>, b: &Matrix<F>) -> Matrix<F> {
    Matrix::from_fn(a.rows(), b.columns(), |i, j| {
        (0..a.columns()).map(|k| a[(i, k)] * b[(k, j)]).sum()
    })
    .unwrap()
}

/// A·x.
pub fn apply<F: Field>(a: &Matrix<F>, x: &[F]) -> Vec<F> {
    (0..a.rows()).map(|i| (0..a.columns()).map(|j| a[(i, j)] * x[j]).sum()).collect()
}

/// What elimination with row exchanges gives.
#[derive(Clone, Debug)]
pub struct Echelon<F: Field> {
    /// The reduced row echelon form.
    pub form: Matrix<F>,
    /// The column of each row's pivot.
    pub pivots: Vec<usize>,
    /// For a square matrix, the determinant.
    pub determinant: F,
}

/// Gauss-Jordan elimination.
pub fn echelon<F: Field>(a: &Matrix<F>) -> Echelon<F> {
    let mut rows: Vec<Vec<F>> = (0..a.rows()).map(|i| a.row(i).to_vec()).collect();
    let (mut pivots, mut determinant) = (Vec::new(), F::ONE);
    for c in 0..a.columns() {
        let top = pivots.len();
        let Some(found) = (top..a.rows()).find(|&r| rows[r][c] != F::ZERO) else {
            determinant = F::ZERO;
            continue;
        };
        rows.swap(top, found);
        determinant *= if found == top { rows[top][c] } else { -rows[top][c] };
        let inverse = rows[top][c].invert().unwrap();
        rows[top].iter_mut().for_each(|element| *element *= inverse);
        for r in (0..a.rows()).filter(|&r| r != top) {
            rows[r] = (0..a.columns()).map(|j| rows[r][j] - rows[r][c] * rows[top][j]).collect();
        }
        pivots.push(c);
    }
    Echelon {
        form: Matrix::from_fn(a.rows(), a.columns(), |i, j| rows[i][j]).unwrap(),
        pivots,
        determinant,
    }
}

/// The solution of A·x = b whose free unknowns are 0, if there is one.
pub fn solve<F: Field>(a: &Matrix<F>, b: &[F]) -> Option<Vec<F>> {
    let n = a.columns();
    let Echelon { form, pivots, .. } = echelon(
        &Matrix::from_fn(a.rows(), n + 1, |i, j| if j < n { a[(i, j)] } else { b[i] }).unwrap(),
    );
    let unknown = |j| pivots.iter().position(|&c| c == j).map_or(F::ZERO, |row| form[(row, n)]);
    (!pivots.contains(&n)).then(|| (0..n).map(unknown).collect())
}

/// The value at `x` of the system with a row of `coefficients` for each monomial.
pub fn evaluate<F: Field>(coefficients: &Matrix<F>, x: &[F]) -> Vec<F> {
    let value = |monomial| match monomial {
        Monomial::Quadratic(i, j) => x[i] * x[j],
        Monomial::Linear(i) => x[i],
        Monomial::Constant => F::ONE,
    };
    let values: Vec<F> = Monomial::all(x.len()).map(value).collect();
    assert_eq!(values.len(), coefficients.rows());
    (0..coefficients.columns())
        .map(|k| {
            values.iter().enumerate().map(|(row, &value)| value * coefficients[(row, k)]).sum()
        })
        .collect()
}
