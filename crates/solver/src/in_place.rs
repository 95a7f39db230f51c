//! Gauss-Jordan elimination in the least memory.

use mq_field::{Error, Field};

use crate::Outcome;

/// Finds the x for which Σ xₖ·(column k) is the target, one element at a time.
///
/// `system` is the columns and then the target, each as long as `x`, and is used up.
///
/// # Errors
///
/// If its length is not that.
pub fn solve_in_place_vartime<F: Field>(system: &mut [F], x: &mut [F]) -> Result<Outcome, Error> {
    let n = x.len();
    Error::check_dimension("the elements in the system", n.saturating_mul(n + 1), system.len())?;
    let mut later = system;
    for k in 0..n {
        let column;
        (column, later) = later.split_at_mut(n);
        let Some(pivot) = (k..n).find(|&row| column[row] != F::ZERO) else {
            return Ok(Outcome::Singular);
        };
        column.swap(k, pivot);
        let inverse = column[k].invert_or_zero();
        for other in later.chunks_exact_mut(n) {
            other.swap(k, pivot);
            let factor = inverse * other[k];
            other.iter_mut().zip(&*column).for_each(|(sum, &element)| *sum -= factor * element);
            other[k] = factor;
        }
    }
    x.copy_from_slice(later);
    Ok(Outcome::Solved)
}
