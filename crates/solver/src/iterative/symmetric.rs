//! Two methods for symmetric matrices, applied to N = Aᵀ·D·A.
//!
//! In a finite field a vector can be orthogonal to itself, and then both divide by zero. A new random
//! diagonal D gives new odds. In a field of q elements a try fails with odds of about n/q, so these
//! suit fields that are larger than the system.

use alloc::{vec, vec::Vec};

use mq_field::rand_core::TryRng;
use mq_field::{Error, Field, Matrix};

use super::{Dense, Failure, Operator, TRIES, apply, is_zero, random_vector, residual};
use crate::polynomial::add_multiple;

/// Calls `attempt` with each D and the residual of a starting point, until it returns a correction
/// that solves the system. The first try is the plain one: D = I, from zero.
fn with_retries<F: Field, R: TryRng + ?Sized>(
    a: &impl Operator<F>,
    b: &[F],
    rng: &mut R,
    attempt: impl Fn(&[F], &[F]) -> Result<Option<Vec<F>>, Error>,
) -> Result<Vec<F>, Failure> {
    let (mut weights, mut x) = (vec![F::ONE; b.len()], vec![F::ZERO; b.len()]);
    for _ in 0..TRIES {
        if let Some(correction) = attempt(&weights, &residual(a, &x, b)?)? {
            add_multiple(&mut x, F::ONE, &correction);
            if is_zero(&residual(a, &x, b)?) {
                return Ok(x);
            }
        }
        weights = random_vector(b.len(), rng)?
            .into_iter()
            .map(|weight: F| weight.select(F::ONE, weight.is_zero()))
            .collect();
        x = random_vector(b.len(), rng)?;
    }
    Err(Failure::Breakdown)
}

fn weighted<F: Field>(weights: &[F], vector: &[F]) -> Vec<F> {
    weights.iter().zip(vector).map(|(&weight, &element)| weight * element).collect()
}

/// Solves A·x = b in about n products with A and n with its transpose.
///
/// # Errors
///
/// See [`Failure`]. In a field smaller than the system, a breakdown is likely.
pub fn lanczos_vartime<F: Field, R: TryRng + ?Sized>(
    a: &impl Operator<F>,
    transposed: &impl Operator<F>,
    b: &[F],
    rng: &mut R,
) -> Result<Vec<F>, Failure> {
    with_retries(a, b, rng, |weights, b| {
        let target = apply(transposed, &weighted(weights, b))?;
        let (mut x, mut w) = (vec![F::ZERO; b.len()], target.clone());
        // The direction before w, and 1 over its product with itself.
        let (mut previous, mut previous_inverse) = (x.clone(), F::ZERO);
        for _ in 0..b.len() {
            if is_zero(&w) {
                break;
            }
            let mut next = apply(transposed, &weighted(weights, &apply(a, &w)?))?;
            let norm = F::dot(&w, &next);
            let Some(inverse) = norm.invert() else { return Ok(None) };
            add_multiple(&mut x, F::dot(&w, &target) * inverse, &w);
            let along_w = F::dot(&next, &next) * inverse;
            add_multiple(&mut next, -along_w, &w);
            add_multiple(&mut next, -norm * previous_inverse, &previous);
            (previous, w, previous_inverse) = (w, next, inverse);
        }
        Ok(Some(x))
    })
}

/// Solves A·x = b by elimination without pivoting, on one triangle of N.
///
/// That takes half the memory of a matrix, which is why small devices use it.
///
/// # Errors
///
/// See [`Failure`]. In a field smaller than the system, a breakdown is likely.
pub fn symmetric_elimination_vartime<F: Field, R: TryRng + ?Sized>(
    a: &Matrix<F>,
    b: &[F],
    rng: &mut R,
) -> Result<Vec<F>, Failure> {
    let (operator, n) = (Dense::new(a)?, b.len());
    with_retries(&operator, b, rng, |weights, b| {
        // Row i of N from its diagonal on, and then its right-hand side.
        let row = |i: usize| {
            let column = weighted(weights, operator.0.row(i));
            Vec::from_iter(
                (i..n).map(|j| operator.0.row(j)).chain([b]).map(|other| F::dot(&column, other)),
            )
        };
        let mut rows: Vec<Vec<F>> = (0..n).map(row).collect();
        for k in 0..n {
            let (done, later) = rows.split_at_mut(k + 1);
            let Some(inverse) = done[k][0].invert() else { return Ok(None) };
            // By symmetry, the element below the pivot is the one beside it.
            for (row, offset) in later.iter_mut().zip(1..) {
                add_multiple(row, -done[k][offset] * inverse, &done[k][offset..]);
            }
        }
        let mut x = vec![F::ZERO; n];
        for (k, row) in rows.iter().enumerate().rev() {
            x[k] = (row[n - k] - F::dot(&row[1..], &x[k + 1..])) / row[0];
        }
        Ok(Some(x))
    })
}
