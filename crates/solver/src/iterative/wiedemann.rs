//! Wiedemann's method.

use alloc::{vec, vec::Vec};

use mq_field::Field;
use mq_field::rand_core::TryRng;

use super::{Failure, Operator, TRIES, apply, is_zero, random_vector, residual};
use crate::Polynomial;
use crate::polynomial::add_multiple;

/// The monic f of least degree with Σ fᵢ·s(k + i) = 0 for every k that `sequence` reaches.
///
/// Twice its degree in terms determine it.
pub fn berlekamp_massey_vartime<F: Field>(sequence: &[F]) -> Polynomial<F> {
    // `earlier` is what f was before its degree last grew, and `end` the term at which it then failed.
    let (mut f, mut earlier, mut earlier_inverse, mut end) =
        (vec![F::ONE], vec![F::ONE], F::ONE, 0);
    for known in 1..=sequence.len() {
        let error = F::dot(&f, &sequence[known - f.len()..]);
        if error == F::ZERO {
            continue;
        }
        // Line `earlier` up so that its own error falls on this term, and cancel the two.
        let reach = earlier.len() + known - end;
        let factor = -error * earlier_inverse;
        if let Some(shift) = f.len().checked_sub(reach) {
            add_multiple(&mut f[shift..], factor, &earlier);
        } else {
            let mut longer = [&vec![F::ZERO; reach - f.len()], &f[..]].concat();
            add_multiple(&mut longer, factor, &earlier);
            (earlier, f, earlier_inverse, end) = (f, longer, error.invert_or_zero(), known);
        }
    }
    Polynomial::new(f)
}

/// Solves A·x = b in about 3n products with A.
///
/// The sequence z·Aⁱ·b, for a random z, gives a polynomial f with f(A)·b = 0, and so b as A times
/// something. An unlucky z gives only a factor of f. That still makes the residual simpler, so the
/// next try goes on from there, and small fields need only a few.
///
/// # Errors
///
/// See [`Failure`].
pub fn wiedemann_vartime<F: Field, R: TryRng + ?Sized>(
    a: &impl Operator<F>,
    b: &[F],
    rng: &mut R,
) -> Result<Vec<F>, Failure> {
    let (mut x, mut degree_left) = (vec![F::ZERO; b.len()], b.len());
    for _ in 0..TRIES {
        let rest = residual(a, &x, b)?;
        if is_zero(&rest) {
            return Ok(x);
        }
        let (z, mut power) = (random_vector(b.len(), rng)?, rest.clone());
        let mut sequence = Vec::with_capacity(2 * degree_left);
        for _ in 0..2 * degree_left {
            sequence.push(F::dot(&z, &power));
            power = apply(a, &power)?;
        }
        let f = berlekamp_massey_vartime(&sequence);
        let scale = -f.coefficients()[0].invert().ok_or(Failure::Singular)?;
        let mut correction = vec![F::ZERO; b.len()];
        for &coefficient in f.coefficients()[1..].iter().rev() {
            correction = apply(a, &correction)?;
            add_multiple(&mut correction, coefficient, &rest);
        }
        add_multiple(&mut x, scale, &correction);
        degree_left = degree_left.saturating_sub(f.coefficients().len() - 1);
    }
    Err(Failure::Breakdown)
}
