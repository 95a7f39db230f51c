//! Crout's method, in which each row and each column of the factors is one product of a vector and a matrix.
//!
//! Over a wide field a long sum of products costs a fraction of as many separate ones.

use mq_field::{Error, Field, Matrix, View, ViewMut, add_scaled};

/// B·A⁻¹ for a square A, or `None` if that has no inverse. Working memory is wiped.
///
/// # Errors
///
/// Unless A is square and B has as many columns, or if together they are too large for a [`Matrix`].
pub fn divide_vartime<F: Field>(
    b: View<'_, F>,
    a: View<'_, F>,
) -> Result<Option<Matrix<F>>, Error> {
    let (n, end) = (a.rows(), a.rows() + b.rows());
    // (Aᵀ | Bᵀ) = L·U, where U has ones on its diagonal. Row k of `rest` becomes minus row k of U, and
    // row k of `lower` is column k of L.
    let mut rest = Matrix::zero(a.columns(), end)?;
    rest.view_mut().part(0..a.columns(), n..end).copy_transposed(b)?;
    Error::check_dimension("the columns of a square matrix", n, a.columns())?;
    rest.view_mut().part(0..n, 0..n).copy_transposed(a)?;
    let (mut lower, mut factors, mut row) =
        (Matrix::zero(n, n)?, Matrix::zero(1, n)?, Matrix::zero(1, end)?);

    for k in 0..n {
        let (factors, row) = (&mut factors.elements_mut()[..k], &mut row.elements_mut()[k + 1..]);
        let (earlier, column) = lower.elements_mut().split_at_mut(k * n);
        column[k..n].iter_mut().zip(k..).for_each(|(element, i)| *element = rest[(i, k)]);
        factors.iter_mut().enumerate().for_each(|(j, factor)| *factor = rest[(j, k)]);
        ViewMut::of_row(&mut column[k..n])
            .add_product(View::of_row(factors), View::new(k, n, earlier)?.part(0..k, k..n))?;

        let Some(pivot) = (k..n).find(|&i| lower[(k, i)] != F::ZERO) else { return Ok(None) };
        if pivot != k {
            (0..=k).for_each(|j| lower.row_mut(j).swap(k, pivot));
            (k..end).for_each(|j| rest.elements_mut().swap(k * end + j, pivot * end + j));
        }

        row.copy_from_slice(&rest.row(k)[k + 1..]);
        factors.iter_mut().enumerate().for_each(|(j, factor)| *factor = lower[(j, k)]);
        ViewMut::of_row(row)
            .add_product(View::of_row(factors), rest.view().part(0..k, k + 1..end))?;
        let upper = &mut rest.row_mut(k)[k + 1..];
        upper.fill(F::ZERO);
        add_scaled(upper, -lower[(k, k)].invert_or_zero(), row)?;
    }

    let mut x = Matrix::zero(n, b.rows())?;
    for k in (0..n).rev() {
        let (unknowns, later) = x.elements_mut()[k * b.rows()..].split_at_mut(b.rows());
        unknowns
            .iter_mut()
            .zip(&rest.row(k)[n..])
            .for_each(|(unknown, &negative)| *unknown = -negative);
        ViewMut::of_row(unknowns).add_product(
            View::of_row(&rest.row(k)[k + 1..n]),
            View::new(n - k - 1, b.rows(), later)?,
        )?;
    }
    Ok(Some(x.transposed()))
}
