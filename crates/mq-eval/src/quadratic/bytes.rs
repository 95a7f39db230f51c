//! Coefficients, points and values as [packed vectors](packed).

use mq_arch::with_scratch;
use mq_field::{Error, Field, Matrix, packed};

use super::tuned::{Form, Tuned};
use super::{QuadraticSystem, ROUND, Storage};

impl<F: Field> QuadraticSystem<F> {
    /// Whether any bytes stand for elements, if the field has a tuned form.
    const IS_DENSE: bool = F::CHARACTERISTIC == 2 && F::DEGREE.is_power_of_two();

    /// The bytes that [`from_packed`](Self::from_packed) takes.
    ///
    /// # Errors
    ///
    /// If a size is past its limit.
    pub fn packed_len(variables: usize, equations: usize) -> Result<usize, Error> {
        Ok(Self::count_monomials(variables, equations)? * packed::len::<F>(equations))
    }

    /// Takes, for each of [`Monomial::all`](super::Monomial::all), the [packed vector](packed) of its
    /// coefficients in all equations.
    ///
    /// # Errors
    ///
    /// If `entries` is not that, or a size is past its limit.
    pub fn from_packed(variables: usize, equations: usize, entries: &[u8]) -> Result<Self, Error> {
        Error::check_length("the coefficients", Self::packed_len(variables, equations)?, entries)?;
        // Only then do all bytes stand for elements.
        let is_whole = Self::IS_DENSE && (equations * F::DEGREE).is_multiple_of(8);
        if let Some(form) = Form::of::<F>(variables).filter(|_| is_whole) {
            let storage = Storage::Tuned(Tuned::new(form, variables, equations, entries)?);
            return Ok(Self { variables, equations, storage });
        }
        let mut all = Matrix::zero(Self::count_monomials(variables, equations)?, equations)?;
        packed::unpack_rows(equations, entries, all.elements_mut())?;
        Self::from_coefficients(variables, equations, all.elements())
    }

    /// Does as [`evaluate_batch`](Self::evaluate_batch), where each point and each value is a
    /// [packed vector](packed).
    ///
    /// # Errors
    ///
    /// Unless there are as many whole points as values, and their bytes stand for elements.
    pub fn evaluate_packed(&self, points: &[u8], values: &mut [u8]) -> Result<(), Error> {
        let count = Error::count_items("the values", packed::len::<F>(self.equations), values)?;
        Error::check_length(
            "the points",
            count.saturating_mul(packed::len::<F>(self.variables)),
            points,
        )?;
        with_scratch([self.spare_len(count)], |[spare]| {
            self.evaluate_packed_in(spare, points, values)
        })
    }

    /// Follows `count` orbits of a system with as many equations as variables.
    ///
    /// `states` is layers of `count` [packed vectors](packed). The first layer is given, and this
    /// fills each of the others with the values at the one before it.
    ///
    /// # Errors
    ///
    /// If the system is not square, `count` is 0, the last layer is cut short, or the bytes of the first
    /// stand for no elements.
    pub fn iterate_packed(&self, count: usize, states: &mut [u8]) -> Result<(), Error> {
        Error::check_dimension(
            "the equations of an iterated system",
            self.variables,
            self.equations,
        )?;
        let state_len = packed::len::<F>(self.variables);
        Error::check_range("the number of orbits", 1, usize::MAX / state_len, count)?;
        Error::count_items("the states", count * state_len, states)?;
        let mut layers = states.chunks_mut(count * state_len);
        let Some(first) = layers.next() else { return Ok(()) };
        with_scratch([self.spare_len(count)], |[spare]| {
            layers
                .try_fold(first, |points, values| {
                    self.evaluate_packed_in(spare, points, values).map(|()| values)
                })
                .map(drop)
        })
    }

    fn spare_len(&self, count: usize) -> usize {
        match &self.storage {
            Storage::Tuned(tuned) => tuned.spare_len(count.min(ROUND)),
            Storage::Bands(_) => 0,
        }
    }

    fn evaluate_packed_in(
        &self,
        spare: &mut [u8],
        mut points: &[u8],
        values: &mut [u8],
    ) -> Result<(), Error> {
        let (n, m) = (self.variables, self.equations);
        for values in values.chunks_mut(ROUND * packed::len::<F>(m)) {
            let (count, round) = (values.len() / packed::len::<F>(m), points);
            let round = &round[..count * packed::len::<F>(n)];
            points = &points[round.len()..];
            match &self.storage {
                Storage::Tuned(tuned) if Self::IS_DENSE => {
                    tuned.evaluate(spare, count, round, values)?
                }
                _ => {
                    let (mut x, mut results) =
                        (Matrix::<F>::zero(count, n)?, Matrix::zero(count, m)?);
                    packed::unpack_rows(n, round, x.elements_mut())?;
                    self.evaluate_batch(x.elements(), results.elements_mut())?;
                    packed::pack_rows(m, results.elements(), values)?;
                }
            }
        }
        Ok(())
    }
}
