//! A quadratic system over any field.

mod bands;
mod bits;
mod bytes;
mod planes;
mod transform;
mod tuned;

use alloc::{vec, vec::Vec};
use core::convert::Infallible;
use core::fmt;
use core::ops::Range;

use mq_arch::with_scratch;
use mq_field::rand_core::TryRng;
use mq_field::{Error, Field, MAX_DIMENSION, Matrix, View, ViewMut, add_scaled, packed};
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use zeroize::Zeroizing;

use crate::Monomial;
use bands::Bands;
pub use transform::AffineMap;
use tuned::{Form, Tuned};

/// The most points that are evaluated together, which bounds the working memory.
const ROUND: usize = 64;

/// The places of the monomials xᵢ·xᵢ to xᵢ·xₙ in that order.
pub(crate) fn row_places(variables: usize, i: usize) -> Range<usize> {
    let start = Monomial::position(variables, i, i);
    start..start + variables + 1 - i
}

/// Polynomials of degree at most two, stored for fast evaluation and wiped on drop.
///
/// There may be up to 16,383 variables and 16,384 equations, in up to 512 MiB at one element for
/// each coefficient. Unless its name says otherwise, an operation takes the same time for all
/// coefficients and points.
#[derive(Clone)]
pub struct QuadraticSystem<F: Field> {
    variables: usize,
    equations: usize,
    storage: Storage<F>,
}

/// The upper-triangular matrix U of the system with one more variable, which is always 1.
#[derive(Clone)]
enum Storage<F: Field> {
    Tuned(Tuned),
    Bands(Bands<F>),
}

impl<F: Field> QuadraticSystem<F> {
    /// Checks the sizes, and returns the number of monomials.
    fn count_monomials(variables: usize, equations: usize) -> Result<usize, Error> {
        Error::check_range("the number of variables", 0, MAX_DIMENSION - 1, variables)?;
        Error::check_range("the number of equations", 1, MAX_DIMENSION, equations)?;
        let monomials = row_places(variables, variables).end;
        let most = Matrix::<F>::MAX_ELEMENTS / 2;
        Error::check_range(
            "the number of coefficients",
            1,
            most,
            monomials.saturating_mul(equations),
        )?;
        Ok(monomials)
    }

    /// Takes, for each of [`Monomial::all`], its coefficient in each equation.
    ///
    /// # Errors
    ///
    /// If there are not that many, or a size is past its limit.
    pub fn from_coefficients(
        variables: usize,
        equations: usize,
        coefficients: &[F],
    ) -> Result<Self, Error> {
        let expected = Self::count_monomials(variables, equations)? * equations;
        Error::check_dimension("the number of coefficients", expected, coefficients.len())?;
        let storage = match Form::of::<F>(variables) {
            Some(form) => {
                let mut entries = Zeroizing::new(vec![0; Self::packed_len(variables, equations)?]);
                packed::pack_rows(equations, coefficients, &mut entries)?;
                Storage::Tuned(Tuned::new(form, variables, equations, &entries)?)
            }
            None => Storage::Bands(Bands::new(variables, equations, coefficients)?),
        };
        Ok(Self { variables, equations, storage })
    }

    /// Asks `coefficient(equation, monomial)` for each, in the same order.
    ///
    /// # Errors
    ///
    /// If a size is past its limit.
    pub fn from_fn(
        variables: usize,
        equations: usize,
        mut coefficient: impl FnMut(usize, Monomial) -> F,
    ) -> Result<Self, Error> {
        let mut all = Matrix::zero(Self::count_monomials(variables, equations)?, equations)?;
        for (entry, monomial) in
            all.elements_mut().chunks_mut(equations).zip(Monomial::all(variables))
        {
            entry
                .iter_mut()
                .enumerate()
                .for_each(|(equation, place)| *place = coefficient(equation, monomial));
        }
        Self::from_coefficients(variables, equations, all.elements())
    }

    /// [Samples](Field::sample) each coefficient, in the same order, from SHAKE128(`seed`).
    ///
    /// # Errors
    ///
    /// If a size is past its limit.
    pub fn from_seed(variables: usize, equations: usize, seed: &[u8]) -> Result<Self, Error> {
        let mut stream = Shake128::default().chain(seed).finalize_xof();
        Self::from_fn(variables, equations, |_, _| {
            let Ok(coefficient) = F::sample(&mut |bytes| {
                stream.read(bytes);
                Ok::<_, Infallible>(())
            });
            coefficient
        })
    }

    /// The system of a seed of 32 bytes from `rng`.
    ///
    /// # Errors
    ///
    /// If a size is past its limit, or `rng` fails.
    pub fn random<R: TryRng + ?Sized>(
        variables: usize,
        equations: usize,
        rng: &mut R,
    ) -> Result<Self, Error> {
        let mut seed = Zeroizing::new([0; 32]);
        rng.try_fill_bytes(&mut *seed).map_err(|_| Error::Randomness)?;
        Self::from_seed(variables, equations, &*seed)
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The number of equations.
    pub fn equations(&self) -> usize {
        self.equations
    }

    /// A copy of the coefficients, with a row for each of [`Monomial::all`] and a column for each equation.
    pub fn coefficients(&self) -> Matrix<F> {
        self.try_coefficients().expect("the sizes have been checked")
    }

    fn try_coefficients(&self) -> Result<Matrix<F>, Error> {
        let (n, m) = (self.variables, self.equations);
        let mut all = Matrix::zero(Self::count_monomials(n, m)?, m)?;
        match &self.storage {
            Storage::Tuned(tuned) => {
                let mut entries = Zeroizing::new(vec![0; Self::packed_len(n, m)?]);
                tuned.write_entries(&mut entries)?;
                packed::unpack_rows(m, &entries, all.elements_mut())?;
            }
            Storage::Bands(bands) => bands.write_coefficients(n, &mut all),
        }
        Ok(all)
    }

    /// The value of each equation at `point`.
    ///
    /// # Errors
    ///
    /// Unless that has an element for each variable.
    pub fn evaluate(&self, point: &[F]) -> Result<Vec<F>, Error> {
        let mut value = vec![F::ZERO; self.equations];
        self.evaluate_batch(point, &mut value).map(|()| value)
    }

    /// Evaluates at each of `points`, which lie end to end, as do their `values`. Where that is faster,
    /// several points share each pass over the coefficients.
    ///
    /// # Errors
    ///
    /// Unless there are as many whole points as values.
    pub fn evaluate_batch(&self, points: &[F], values: &mut [F]) -> Result<(), Error> {
        let count = values.len().div_ceil(self.equations);
        Error::check_dimension("the elements in the values", count * self.equations, values.len())?;
        Error::check_dimension(
            "the elements in the points",
            count.saturating_mul(self.variables),
            points.len(),
        )?;
        let (n, m) = (self.variables, self.equations);
        for (round, values) in values.chunks_mut(ROUND * m).enumerate() {
            let count = values.len() / m;
            let points = &points[round * ROUND * n..][..count * n];
            match &self.storage {
                Storage::Tuned(tuned) => {
                    let lens = [
                        count * packed::len::<F>(n),
                        count * packed::len::<F>(m),
                        tuned.spare_len(count),
                    ];
                    with_scratch(lens, |[x, results, spare]| {
                        packed::pack_rows(n, points, x)?;
                        tuned.evaluate(spare, count, x, results)?;
                        packed::unpack_rows(m, results, values)
                    })?;
                }
                Storage::Bands(bands) => bands.evaluate(View::new(count, n, points)?, m, values)?,
            }
        }
        Ok(())
    }

    /// Writes the `value` at `point`, where that and the system are public. Nothing is wiped, which for
    /// a small system is a large part of the time.
    ///
    /// # Errors
    ///
    /// Unless there is an element for each variable, and one for each equation.
    pub fn evaluate_vartime(&self, point: &[F], value: &mut [F]) -> Result<(), Error> {
        Error::check_dimension("the length of the point", self.variables, point.len())?;
        Error::check_dimension("the length of the value", self.equations, value.len())?;
        match &self.storage {
            Storage::Tuned(Tuned::Panels(system)) => system.evaluate_affine_vartime(point, value),
            _ => self.evaluate_batch(point, value),
        }
    }

    /// Evaluates a system that is never stored. Each call of `read` must fill its argument with the
    /// next coefficients, in the order of [`from_coefficients`](Self::from_coefficients).
    ///
    /// The working memory is one row of them, and so there is no limit on their total.
    ///
    /// # Errors
    ///
    /// Those of `read`, and if there are too many variables or equations.
    pub fn evaluate_streamed<E: From<Error>>(
        equations: usize,
        point: &[F],
        mut read: impl FnMut(&mut [F]) -> Result<(), E>,
    ) -> Result<Vec<F>, E> {
        Error::check_range("the number of equations", 1, MAX_DIMENSION, equations)?;
        let mut sums = Matrix::zero(point.len() + 1, equations)?;
        let mut row = sums.clone();
        let x = homogeneous(View::of_row(point))?;
        for (i, &factor) in x.elements().iter().enumerate() {
            let entries = &mut row.elements_mut()[i * equations..];
            read(entries)?;
            add_scaled(&mut sums.elements_mut()[i * equations..], factor, entries)?;
        }
        let mut value = vec![F::ZERO; equations];
        ViewMut::of_row(&mut value).add_product(x.view(), sums.view())?;
        Ok(value)
    }
}

/// The `points` with a column of ones after them.
fn homogeneous<F: Field>(points: View<'_, F>) -> Result<Matrix<F>, Error> {
    Matrix::from_fn(points.rows(), points.columns() + 1, |i, j| {
        points.row(i).get(j).copied().unwrap_or(F::ONE)
    })
}

impl<F: Field> fmt::Debug for QuadraticSystem<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QuadraticSystem")
            .field("variables", &self.variables)
            .field("equations", &self.equations)
            .finish_non_exhaustive()
    }
}
