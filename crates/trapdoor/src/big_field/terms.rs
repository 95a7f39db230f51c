//! From equations over a big field to equations over its base.

use alloc::{vec, vec::Vec};

use mq_eval::Monomial;
use mq_field::{Error, Field, Matrix, add_scaled};

use super::BigField;
use super::conjugates::conjugate_basis;

/// A factor of a [`Term`], which is affine over the base.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Factor {
    /// 1.
    One,
    /// X^(qⁱ), where the base has q elements: the number of the variable X, and i.
    Power(usize, usize),
}

/// A term of an equation over a big field.
#[derive(Clone, Copy, Debug)]
pub struct Term<E> {
    /// The number of the equation.
    pub equation: usize,
    /// The coefficient.
    pub coefficient: E,
    /// What that is multiplied by.
    pub factors: [Factor; 2],
}

/// The [coefficients](super::CentralMap::coefficients) of the sum of `terms`. The `variables` and the
/// `equations` are counted over the big field, and each becomes its coefficients in turn.
///
/// # Errors
///
/// If a term has a variable or an equation that there is not, or the result is too large.
pub fn expand<E: BigField>(
    variables: usize,
    equations: usize,
    terms: impl IntoIterator<Item = Term<E>>,
) -> Result<Matrix<E::Base>, Error> {
    let k = E::DIMENSION;
    Error::check_range("the number of variables", 1, mq_field::MAX_DIMENSION / k, variables)?;
    Error::check_range("the number of equations", 1, mq_field::MAX_DIMENSION / k, equations)?;
    let n = variables * k;
    let mut sums = Matrix::<E>::zero(equations, Monomial::position(n, n, n) + 1)?;
    let mut bases: Vec<Vec<E>> = vec![Vec::new(); k];
    let mut scaled = Matrix::zero(1, k)?;
    for Term { equation, coefficient, factors } in terms {
        Error::check_range("the equation of a term", 0, equations - 1, equation)?;
        for factor in factors {
            if let Factor::Power(variable, power) = factor {
                Error::check_range("the variable of a term", 0, variables - 1, variable)?;
                if bases[power % k].is_empty() {
                    bases[power % k] = conjugate_basis(power % k * E::Base::DEGREE);
                }
            }
        }
        // A factor is Σ xᵢ·uᵢ, from some i on. The variable after the last is 1.
        let one = [E::ONE];
        let mut forms = factors.map(|factor| match factor {
            Factor::One => (n, &one[..]),
            Factor::Power(variable, power) => (variable * k, &bases[power % k][..]),
        });
        forms.sort_by_key(|form| form.0);
        let [(first, u), (second, v)] = forms;
        let scaled = &mut scaled.elements_mut()[..u.len()];
        scaled.fill(E::ZERO);
        add_scaled(scaled, coefficient, u)?;

        let sums = sums.row_mut(equation);
        for (i, &factor) in scaled.iter().enumerate() {
            let skipped = if first == second { i } else { 0 };
            let row = &mut sums[Monomial::position(n, first + i, second + skipped)..]
                [..v.len() - skipped];
            match row {
                [sum] => *sum += factor * v[skipped],
                _ => add_scaled(row, factor, &v[skipped..])?,
            }
            if first == second {
                add_scaled(&mut row[1..], v[i], &scaled[i + 1..])?;
            }
        }
    }

    let mut coefficients = Matrix::zero(sums.columns(), equations * k)?;
    for equation in 0..equations {
        for (monomial, sum) in sums.row(equation).iter().enumerate() {
            sum.write_vector(&mut coefficients.row_mut(monomial)[equation * k..][..k]);
        }
    }
    Ok(coefficients)
}
