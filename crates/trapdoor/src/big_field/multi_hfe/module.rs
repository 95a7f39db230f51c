//! The polynomials in X, written in the equations Q.
//!
//! Unless h quadratics in h variables are degenerate, each polynomial is in one way a sum of terms
//! c·Q^μ·b, where Q^μ is a product of equations and b is one of 2ʰ monomials, the *basis*. Degrees add up, so
//! the coefficients follow from one square linear system for each degree, from the highest down. Where
//! Q(X) = Y, each Q^μ is a number.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use mq_eval::Monomial;
use mq_field::{Error, Field, Matrix, View, ViewMut};
use mq_solver::divide_vartime;

/// A monomial, with its exponents as digits. So their sum is its degree, and a product is a sum.
type Code = usize;

pub(super) struct Module {
    /// The code of each variable.
    variables: Vec<Code>,
    /// Those up to the degree h + 1, by degree.
    monomials: Vec<Code>,
    /// Where each degree starts among them, and where they end.
    starts: Vec<usize>,
    /// For each code, its position there.
    positions: Vec<u16>,
    /// Each after 1 is an earlier one times a variable: their numbers.
    parents: Vec<(usize, usize)>,
    /// The basis with its degrees: 1, Z, …, Zʰ for the last variable Z; the other variables; and the rest.
    /// It is the products of distinct variables, with the last of each degree replaced by the power of Z.
    basis: Vec<(Code, usize)>,
}

impl Module {
    pub(super) fn new(h: usize) -> Self {
        let variables: Vec<Code> = (0..h).map(|i| (h + 2).pow(i as u32)).collect();
        let (mut monomials, mut starts, mut parents) = (vec![0], vec![0, 1], Vec::new());
        let mut positions = vec![0; (h + 2).pow(h as u32)];
        for degree in 0..=h {
            for parent in starts[degree]..starts[degree + 1] {
                for (i, variable) in variables.iter().enumerate() {
                    let code = monomials[parent] + variable;
                    if positions[code] == 0 {
                        positions[code] = monomials.len() as u16;
                        monomials.push(code);
                        parents.push((parent, i));
                    }
                }
            }
            starts.push(monomials.len());
        }

        let is_last = |set: usize| set + (1 << (h - set.count_ones() as usize)) == 1 << h;
        let mut sets: Vec<usize> = (0..1 << h).filter(|&set| !is_last(set)).collect();
        sets.sort_by_key(|set| set.count_ones());
        let product = |set: usize| {
            ((0..h).map(|i| (set >> i & 1) * variables[i]).sum(), set.count_ones() as usize)
        };
        let powers = (0..=h).map(|degree| (degree * variables[h - 1], degree));
        let basis = powers.chain(sets.into_iter().map(product)).collect();
        Self { variables, monomials, starts, positions, parents, basis }
    }

    /// 2ʰ.
    pub(super) fn rank(&self) -> usize {
        self.basis.len()
    }

    fn position(&self, code: Code) -> usize {
        self.positions[code].into()
    }

    fn of_degree(&self, degree: usize) -> Range<usize> {
        self.starts[degree]..self.starts[degree + 1]
    }

    /// Writes `polynomial` times a `monomial` over zeros.
    fn write_multiple<E: Field>(&self, polynomial: &[E], monomial: Code, multiple: &mut [E]) {
        for (&coefficient, code) in polynomial.iter().zip(&self.monomials) {
            multiple[self.position(code + monomial)] = coefficient;
        }
    }

    /// Each Q^μ of degree at most h + 1, in the order of the monomials μ.
    fn products<E: Field>(&self, system: &Matrix<E>) -> Result<Matrix<E>, Error> {
        let h = self.variables.len();
        let most = h.div_ceil(2);
        let mut products = Matrix::zero(self.starts[most + 1], self.starts[2 * most + 1])?;
        products[(0, 0)] = E::ONE;
        for (row, monomial) in Monomial::all(h).enumerate() {
            let position = self.position(match monomial {
                Monomial::Quadratic(i, j) => self.variables[i] + self.variables[j],
                Monomial::Linear(i) => self.variables[i],
                Monomial::Constant => 0,
            });
            (0..h).for_each(|i| products[(1 + i, position)] = system[(row, i)]);
        }
        let (terms, width) = (self.starts[3], products.columns());
        for degree in 2..=most {
            for mu in self.of_degree(degree) {
                let ((parent, i), mut multiples) =
                    (self.parents[mu - 1], Matrix::zero(terms, width)?);
                for (row, &monomial) in self.monomials[..terms].iter().enumerate() {
                    let factor = &products.row(parent)[..self.starts[2 * degree - 1]];
                    self.write_multiple(factor, monomial, multiples.row_mut(row));
                }
                let (earlier, product) = products.elements_mut().split_at_mut(mu * width);
                let equation = View::of_row(&earlier[(1 + i) * width..][..terms]);
                ViewMut::of_row(&mut product[..width]).add_product(equation, multiples.view())?;
            }
        }
        Ok(products)
    }

    /// For each μ, the coefficients of Q^μ in the products of `variable` and the basis, as a matrix in one
    /// row. `None` if `system`, which has a row for each of [`Monomial::all`], is degenerate.
    pub(super) fn table<E: Field>(
        &self,
        system: &Matrix<E>,
        variable: usize,
    ) -> Result<Option<Matrix<E>>, Error> {
        let (products, size) = (self.products(system)?, self.rank());
        let mut table = Matrix::zero(products.rows(), size * size)?;
        // What is still to be written so, with the highest degrees first.
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by_key(|&b| core::cmp::Reverse(self.basis[b].1));
        let mut rest = Matrix::zero(size, self.monomials.len())?;
        for (row, &b) in order.iter().enumerate() {
            rest[(row, self.position(self.basis[b].0 + self.variables[variable]))] = E::ONE;
        }

        for degree in (0..=self.variables.len() + 1).rev() {
            let (top, rows) =
                (self.of_degree(degree), order.partition_point(|&b| self.basis[b].1 + 1 >= degree));
            let (mut terms, mut polynomials) = (Vec::new(), Matrix::zero(top.len(), top.end)?);
            for (b, &(monomial, own)) in self.basis.iter().enumerate() {
                let Some(left) = degree.checked_sub(own).filter(|left| left % 2 == 0) else {
                    continue;
                };
                for mu in self.of_degree(left / 2) {
                    let product = &products.row(mu)[..self.starts[left + 1]];
                    self.write_multiple(product, monomial, polynomials.row_mut(terms.len()));
                    terms.push((mu, b));
                }
            }
            let leading = polynomials.view().part(0..top.len(), top.clone());
            let Some(mut factors) =
                divide_vartime(rest.view().part(0..rows, top.clone()), leading)?
            else {
                return Ok(None);
            };
            for (row, &from) in order[..rows].iter().enumerate() {
                for (factor, &(mu, to)) in factors.row_mut(row).iter_mut().zip(&terms) {
                    (table[(mu, from * size + to)], *factor) = (*factor, -*factor);
                }
            }
            let lower = polynomials.view().part(0..top.len(), 0..top.start);
            rest.view_mut().part(0..rows, 0..top.start).add_product(factors.view(), lower)?;
        }
        Ok(Some(table))
    }

    /// Row i is the variable of `table` times monomial i of the basis, where Q(X) = `y`.
    pub(super) fn matrix_at<E: Field>(
        &self,
        table: &Matrix<E>,
        y: &[E],
    ) -> Result<Matrix<E>, Error> {
        let (mut values, mut matrix) =
            (Matrix::zero(1, table.rows())?, Matrix::zero(self.rank(), self.rank())?);
        for mu in 1..table.rows() {
            let (parent, i) = self.parents[mu - 1];
            values[(0, mu)] = if parent == 0 { y[i] } else { values[(0, parent)] * y[i] };
        }
        matrix.elements_mut().copy_from_slice(table.row(0));
        // Products of equations reach only the rows of a high enough degree.
        for degree in 1..=self.variables.len().div_ceil(2) {
            let rows =
                self.basis.iter().rposition(|b| b.1 + 1 >= 2 * degree).map_or(0, |last| last + 1);
            let (mus, places) = (self.of_degree(degree), self.rank()..rows * self.rank());
            ViewMut::of_row(&mut matrix.elements_mut()[places.clone()]).add_product(
                values.view().part(0..1, mus.clone()),
                table.view().part(mus, places),
            )?;
        }
        Ok(matrix)
    }
}
