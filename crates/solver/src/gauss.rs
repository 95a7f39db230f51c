//! Gauss-Jordan elimination over any field, and all that follows from it.

mod elimination;
mod selection;

use alloc::{vec, vec::Vec};

use mq_field::{Choice, Error, Field, Matrix, Packing, View, ViewMut, packed};
use zeroize::Zeroizing;

use crate::{MAX_UNKNOWNS, Outcome, solve_packed};
use elimination::{NONE, Reduced};

/// Gauss-Jordan elimination. Both kinds give the same results.
///
/// Every method returns [`Error::Dimension`] if the sizes of its arguments do not fit, and
/// [`Error::Range`] if a result or a working copy would be too large for a [`Matrix`].
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Gauss {
    /// The time reveals the sizes of the arguments and of the result, and whether a square matrix
    /// is singular. It does not reveal where the pivots are. Working memory is wiped.
    #[default]
    ConstantTime,
    /// For public matrices. Large ones take about half the time.
    Vartime,
}

/// P·A = L·D·U.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Ldu<F: Field> {
    /// P, which is the identity if A factors without it.
    pub permutation: Matrix<F>,
    /// L, lower triangular with ones on the diagonal.
    pub lower: Matrix<F>,
    /// D, diagonal.
    pub diagonal: Matrix<F>,
    /// U, upper triangular with ones on the diagonal.
    pub upper: Matrix<F>,
}

pub(crate) fn check_square<F: Field>(a: &Matrix<F>) -> Result<usize, Error> {
    Error::check_dimension("the columns of a square matrix", a.rows(), a.columns())
        .map(|()| a.rows())
}

impl Gauss {
    /// An x with A·x = b, if there is any. The unknowns that are free are 0.
    pub fn solve<F: Field>(self, a: &Matrix<F>, b: &[F]) -> Result<Option<Vec<F>>, Error> {
        Error::check_dimension("the length of the right-hand side", a.rows(), b.len())?;
        if let Some(x) = solve_in_registers(a, b)? {
            return Ok(Some(x));
        }
        Ok(self.solve_view(a, View::of_column(b))?.map(|x| x.elements().to_vec()))
    }

    /// An X with A·X = B, if there is any. The unknowns that are free are 0.
    pub fn solve_many<F: Field>(
        self,
        a: &Matrix<F>,
        b: &Matrix<F>,
    ) -> Result<Option<Matrix<F>>, Error> {
        Error::check_dimension("the rows of the right-hand side", a.rows(), b.rows())?;
        self.solve_view(a, b.view())
    }

    fn solve_view<F: Field>(
        self,
        a: &Matrix<F>,
        b: View<'_, F>,
    ) -> Result<Option<Matrix<F>>, Error> {
        let (rows, n) = (a.rows(), a.columns());
        let mut augmented = Matrix::zero(rows, n + b.columns())?;
        augmented.view_mut().part(0..rows, 0..n).copy_from(a.view())?;
        augmented.view_mut().part(0..rows, n..n + b.columns()).copy_from(b)?;
        let reduced = Reduced::new(self, augmented, n)?;

        // A row without a pivot says that 0 equals its right-hand side.
        let right = reduced.matrix.view().part(0..rows, n..n + b.columns());
        let is_true = |i: usize| {
            let is_zero =
                right.row(i).iter().fold(Choice::TRUE, |all, element| all & element.is_zero());
            is_zero | !Choice::from_u32_eq(reduced.pivot_columns[i], NONE)
        };
        if !(0..rows).fold(Choice::TRUE, |all, i| all & is_true(i)).to_bool() {
            return Ok(None);
        }
        self.gather(&reduced.pivot_columns, 0..n, right).map(Some)
    }

    /// The inverse of a square matrix, if it has one.
    pub fn invert<F: Field>(self, a: &Matrix<F>) -> Result<Option<Matrix<F>>, Error> {
        let identity = Matrix::identity(check_square(a)?)?;
        match F::PACKING.filter(|_| (1..=MAX_UNKNOWNS).contains(&a.rows())) {
            Some(packing) => invert_in_registers(packing, a, identity),
            None => self.solve_many(a, &identity),
        }
    }

    /// The number of independent rows.
    pub fn rank<F: Field>(self, a: &Matrix<F>) -> Result<usize, Error> {
        Ok(self.reduce(a)?.rank as usize)
    }

    /// The determinant of a square matrix.
    pub fn determinant<F: Field>(self, a: &Matrix<F>) -> Result<F, Error> {
        check_square(a)?;
        Ok(self.reduce(a)?.determinant)
    }

    /// The reduced row echelon form, of the same size as `a`.
    pub fn echelon_form<F: Field>(self, a: &Matrix<F>) -> Result<Matrix<F>, Error> {
        let (reduced, most) = (self.reduce(a)?, a.rows().min(a.columns()));
        let mut form = Matrix::zero(a.rows(), a.columns())?;
        let rows = self.gather(&reduced.pivot_numbers, 0..most, reduced.matrix.view())?;
        form.view_mut().part(0..most, 0..a.columns()).copy_from(rows.view())?;
        Ok(form)
    }

    /// A basis of the x with A·x = 0, as rows: one for each free unknown, which is 1 in it and 0 in
    /// the others.
    pub fn kernel<F: Field>(self, a: &Matrix<F>) -> Result<Matrix<F>, Error> {
        let (reduced, n) = (self.reduce(a)?, a.columns());
        // With each pivot row put at the number of its column, I − R is zero but for the free columns.
        let spread = self.gather(&reduced.pivot_columns, 0..n, reduced.matrix.view())?;
        let (mut free_numbers, mut count) = (Zeroizing::new(vec![NONE; n]), 0);
        for (j, number) in free_numbers.iter_mut().enumerate() {
            let is_free = spread[(j, j)].is_zero();
            *number = is_free.select_u32(NONE, count);
            count += u32::from(is_free.to_u8());
        }
        let columns =
            Matrix::from_fn(n, n, |j, i| if i == j { F::ONE } else { F::ZERO } - spread[(i, j)])?;
        self.gather(&free_numbers, 0..count as usize, columns.view())
    }

    /// The factors of a square matrix, if it has an inverse.
    pub fn ldu<F: Field>(self, a: &Matrix<F>) -> Result<Option<Ldu<F>>, Error> {
        let (n, reduced) = (check_square(a)?, self.reduce(a)?);
        if reduced.rank as usize != n {
            return Ok(None);
        }
        // In the order in which the rows gave pivots, they need no more exchanges.
        let permutation = self.gather(&reduced.pivot_numbers, 0..n, Matrix::identity(n)?.view())?;
        let mut rest = self.gather(&reduced.pivot_numbers, 0..n, a.view())?;
        let (mut lower, mut diagonal, mut upper) =
            (Matrix::identity(n)?, Matrix::zero(n, n)?, Matrix::identity(n)?);
        for k in 0..n {
            diagonal[(k, k)] = rest[(k, k)];
            let (inverse, later) = (rest[(k, k)].invert_or_zero(), k + 1..n);
            for i in later.clone() {
                (lower[(i, k)], upper[(k, i)]) = (rest[(i, k)] * inverse, rest[(k, i)] * inverse);
            }
            let column = Matrix::from_fn(later.len(), 1, |i, _| -rest[(k + 1 + i, k)])?;
            rest.view_mut()
                .part(later.clone(), later.clone())
                .add_product(column.view(), upper.view().part(k..k + 1, later))?;
        }
        Ok(Some(Ldu { permutation, lower, diagonal, upper }))
    }

    fn reduce<F: Field>(self, a: &Matrix<F>) -> Result<Reduced<F>, Error> {
        Reduced::new(self, a.clone(), a.columns())
    }
}

/// The solution, if the system suits the packed kernel and has exactly one.
fn solve_in_registers<F: Field>(a: &Matrix<F>, b: &[F]) -> Result<Option<Vec<F>>, Error> {
    let n = b.len();
    let (Some(packing), Some(rows), Some(b)) =
        (F::PACKING, F::as_bytes(a.elements()), F::as_bytes(b))
    else {
        return Ok(None);
    };
    if a.columns() != n || !(1..=MAX_UNKNOWNS).contains(&n) {
        return Ok(None);
    }
    let len = packing.byte_len(n);
    let lens = [n * n, if len < n { n * len } else { 0 }, len, len];
    mq_arch::Secrecy::Secret.with_nested_scratch(
        &mut [],
        lens,
        |[transposed, packed, target, packed_x]| {
            ViewMut::new(n, n, transposed)?.copy_transposed(View::new(n, n, rows)?)?;
            transposed
                .chunks(n)
                .zip(packed.chunks_mut(len))
                .for_each(|(column, packed)| packing.pack(column, packed));
            let columns = if len < n { packed } else { transposed };
            packing.pack(b, target);
            Ok((solve_packed(packing, n, columns, target, packed_x)? == Outcome::Solved).then(
                || {
                    let mut x = vec![F::ZERO; n];
                    packing.unpack(packed_x, F::as_bytes_mut(&mut x).unwrap_or_default());
                    x
                },
            ))
        },
    )
}

/// With the rows of A as columns, the solutions for the unit vectors are the rows of its inverse.
fn invert_in_registers<F: Field>(
    packing: Packing,
    a: &Matrix<F>,
    mut identity: Matrix<F>,
) -> Result<Option<Matrix<F>>, Error> {
    let n = a.rows();
    mq_arch::Secrecy::Secret.with_nested_scratch(
        &mut [],
        [n * packing.byte_len(n); 3],
        |[rows, units, solutions]| {
            packed::pack_rows(n, a.elements(), rows)?;
            packed::pack_rows(n, identity.elements(), units)?;
            if solve_packed(packing, n, rows, units, solutions)? == Outcome::Singular {
                return Ok(None);
            }
            packed::unpack_rows(n, solutions, identity.elements_mut()).map(|()| Some(identity))
        },
    )
}
