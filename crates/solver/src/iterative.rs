//! Solvers that need no pivots: Wiedemann's, Lanczos's, and symmetric elimination.
//!
//! The first two see the matrix only as an [`Operator`], and need memory for a few vectors. All can
//! break down by chance, and then start again with new randomness. Each checks its answer, so the
//! result is a solution or a [`Failure`], and never wrong. All take variable time.
//!
//! ```
//! use mq_field::{Gf31, Matrix};
//! use mq_solver::iterative::{Dense, wiedemann_vartime};
//! # let rng = &mut mq_testing::Drbg::new(&[0; 48]);
//!
//! let a = Matrix::from_rows(&[[1, 2], [3, 4]].map(|row| row.map(Gf31::new)))?;
//! let b = [5, 6].map(Gf31::new);
//! let x = wiedemann_vartime(&Dense::new(&a)?, &b, rng)?;
//! assert_eq!(a.apply(&x)?, b);
//! # Ok::<(), mq_solver::iterative::Failure>(())
//! ```

mod symmetric;
mod wiedemann;

use alloc::{vec, vec::Vec};

use mq_field::rand_core::TryRng;
use mq_field::{Error, Field, Matrix, View, ViewMut};

pub use symmetric::{lanczos_vartime, symmetric_elimination_vartime};
pub use wiedemann::{berlekamp_massey_vartime, wiedemann_vartime};

/// The tries that a solver makes before it reports a breakdown.
pub const TRIES: usize = 64;

/// Why a solver gave no solution.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The matrix has no inverse. There may be solutions, which [`Gauss`](crate::Gauss) would find.
    #[error("the matrix is singular")]
    Singular,
    /// Every try failed. The matrix may be singular, or the field too small for the method.
    #[error("the solver broke down in each of {TRIES} tries")]
    Breakdown,
    /// The arguments do not fit, or the random number generator failed.
    #[error(transparent)]
    Input(#[from] Error),
}

/// A square matrix A, known only by its products. Any `Fn(x, image)` is one.
pub trait Operator<F: Field> {
    /// Writes A·x to `image`, which comes filled with zeros and is as long as `x`.
    ///
    /// # Errors
    ///
    /// If that is not the size of A.
    fn apply(&self, x: &[F], image: &mut [F]) -> Result<(), Error>;
}

impl<F: Field, Product: Fn(&[F], &mut [F])> Operator<F> for Product {
    fn apply(&self, x: &[F], image: &mut [F]) -> Result<(), Error> {
        self(x, image);
        Ok(())
    }
}

/// A stored matrix as an [`Operator`]. It is held by columns, for which the vector kernels are fastest.
#[derive(Clone, Debug)]
pub struct Dense<F: Field>(Matrix<F>);

impl<F: Field> Dense<F> {
    /// The operator of `matrix`.
    ///
    /// # Errors
    ///
    /// Unless that is square.
    pub fn new(matrix: &Matrix<F>) -> Result<Self, Error> {
        crate::gauss::check_square(matrix).map(|_| Self(matrix.transposed()))
    }

    /// The operator of its transpose.
    pub fn transposed(&self) -> Self {
        Self(self.0.transposed())
    }
}

impl<F: Field> Operator<F> for Dense<F> {
    fn apply(&self, x: &[F], image: &mut [F]) -> Result<(), Error> {
        Error::check_dimension("the length of the vector", self.0.rows(), x.len())?;
        ViewMut::of_row(image).add_product(View::of_row(x), self.0.view())
    }
}

fn apply<F: Field>(a: &impl Operator<F>, x: &[F]) -> Result<Vec<F>, Error> {
    let mut image = vec![F::ZERO; x.len()];
    a.apply(x, &mut image).map(|()| image)
}

/// b − A·x.
fn residual<F: Field>(a: &impl Operator<F>, x: &[F], b: &[F]) -> Result<Vec<F>, Error> {
    Ok(b.iter().zip(apply(a, x)?).map(|(&b, image)| b - image).collect())
}

fn is_zero<F: Field>(vector: &[F]) -> bool {
    vector.iter().all(|&element| element == F::ZERO)
}

fn random_vector<F: Field, R: TryRng + ?Sized>(len: usize, rng: &mut R) -> Result<Vec<F>, Error> {
    (0..len).map(|_| F::random(rng).map_err(|_| Error::Randomness)).collect()
}
