//! New systems from old ones.

use alloc::{vec, vec::Vec};

use mq_field::{Error, Field, Matrix, View, ViewMut, add_scaled, packed};
use zeroize::Zeroizing;

use super::{QuadraticSystem, Storage, Tuned, row_places};
use crate::Monomial;

/// The map x ↦ A·x + b.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct AffineMap<F: Field> {
    /// Aᵀ, and b as one more row.
    rows: Matrix<F>,
}

impl<F: Field> AffineMap<F> {
    /// The map with the `matrix` A and the `offset` b.
    ///
    /// # Errors
    ///
    /// Unless the offset has an element for each row of the matrix.
    pub fn new(matrix: &Matrix<F>, offset: &[F]) -> Result<Self, Error> {
        Error::check_dimension("the length of the offset", matrix.rows(), offset.len())?;
        let element = |j, i: usize| matrix.row(i).get(j).copied().unwrap_or(offset[i]);
        Ok(Self { rows: Matrix::from_fn(matrix.columns() + 1, matrix.rows(), element)? })
    }

    /// The number of elements that it takes.
    pub fn inputs(&self) -> usize {
        self.rows.rows() - 1
    }

    /// The number of elements that it gives.
    pub fn outputs(&self) -> usize {
        self.rows.columns()
    }

    /// A·x + b.
    ///
    /// # Errors
    ///
    /// Unless `x` has an element for each input.
    pub fn apply(&self, x: &[F]) -> Result<Vec<F>, Error> {
        Error::check_dimension("the length of the vector", self.inputs(), x.len())?;
        let mut image = self.offset().to_vec();
        ViewMut::of_row(&mut image)
            .add_product(View::of_row(x), self.transposed_matrix())
            .map(|()| image)
    }

    fn transposed_matrix(&self) -> View<'_, F> {
        self.rows.view().part(0..self.inputs(), 0..self.outputs())
    }

    fn offset(&self) -> &[F] {
        self.rows.row(self.inputs())
    }
}

/// The place of xᵢ·xⱼ, in either order, where x with the index `variables` is 1.
fn place(variables: usize, i: usize, j: usize) -> usize {
    Monomial::position(variables, i.min(j), i.max(j))
}

fn add<F: Field>(sum: &mut [F], addend: &[F]) {
    sum.iter_mut().zip(addend).for_each(|(sum, &addend)| *sum += addend);
}

impl<F: Field> QuadraticSystem<F> {
    /// y ↦ P(`map`(y)).
    ///
    /// # Errors
    ///
    /// Unless the map has an output for each variable, or if the result is too large.
    pub fn compose_input(&self, map: &AffineMap<F>) -> Result<Self, Error> {
        let (n, m, k) = (self.variables, self.equations, map.inputs());
        Error::check_dimension("the outputs of the map", n, map.outputs())?;
        let monomials = Self::count_monomials(k, m)?;
        // (x, 1) = (y, 1)·H, so the new matrix is H·U·Hᵀ, folded on to its upper triangle.
        let h = Matrix::from_fn(k + 1, n + 1, |a, i| match map.rows.row(a).get(i) {
            Some(&element) => element,
            None => F::from_number((a == k).into()),
        })?;
        if let Storage::Tuned(Tuned::Panels(system)) = &self.storage {
            let mut rows = Zeroizing::new(vec![0; (k + 1) * packed::len::<F>(n + 1)]);
            packed::pack_rows(n + 1, h.elements(), &mut rows)?;
            let storage = Storage::Tuned(Tuned::Panels(system.compose_input(&rows)?.into()));
            return Ok(Self { variables: k, equations: m, storage });
        }
        let mut composed = Matrix::zero(monomials, m)?;
        let (coefficients, mut u) = (self.coefficients(), Matrix::zero(n + 1, (n + 1) * m)?);
        for i in 0..=n {
            let places = row_places(n, i);
            u.row_mut(i)[i * m..]
                .copy_from_slice(&coefficients.elements()[places.start * m..places.end * m]);
        }
        const BAND: usize = 8;
        for first in (0..=k).step_by(BAND) {
            let mut h_u = Matrix::zero(BAND.min(k + 1 - first), u.columns())?;
            let band = h.view().part(first..first + h_u.rows(), 0..n + 1);
            h_u.view_mut().add_product(band, u.view())?;
            for a in first..first + h_u.rows() {
                let mut entries = Matrix::zero(k + 1, m)?;
                entries
                    .view_mut()
                    .add_product(h.view(), View::new(n + 1, m, h_u.row(a - first))?)?;
                (0..=k).for_each(|b| add(composed.row_mut(place(k, a, b)), entries.row(b)));
            }
        }
        Self::from_coefficients(k, m, composed.elements())
    }

    /// x ↦ `map`(P(x)).
    ///
    /// # Errors
    ///
    /// Unless the map has an input for each equation, or if the result is too large.
    pub fn compose_output(&self, map: &AffineMap<F>) -> Result<Self, Error> {
        Error::check_dimension("the inputs of the map", self.equations, map.inputs())?;
        let monomials = Self::count_monomials(self.variables, map.outputs())?;
        let mut composed = Matrix::zero(monomials, map.outputs())?;
        composed.row_mut(monomials - 1).copy_from_slice(map.offset());
        composed.view_mut().add_product(self.coefficients().view(), map.transposed_matrix())?;
        Self::from_coefficients(self.variables, map.outputs(), composed.elements())
    }

    /// Gives some variables their `values`, each an index and an element. The others keep their
    /// order. Which variables are fixed is public.
    ///
    /// # Errors
    ///
    /// If an index is out of range or comes twice.
    pub fn fix_variables(&self, values: &[(usize, F)]) -> Result<Self, Error> {
        let (n, m) = (self.variables, self.equations);
        let mut fixed: Vec<Option<&F>> = vec![None; n];
        for (index, value) in values {
            let Some(slot) = fixed.get_mut(*index) else {
                return Err(Error::Range {
                    what: "the index of a variable",
                    least: 0,
                    most: n.saturating_sub(1),
                    found: *index,
                });
            };
            if slot.replace(value).is_some() {
                return Err(Error::Unsupported("a variable is fixed twice"));
            }
        }
        fixed.push(None);
        // A fixed variable becomes its value times the variable that is always 1.
        let (k, mut free) = (n - values.len(), 0..);
        let renamed: Vec<usize> = fixed
            .iter()
            .map(|value| value.map_or_else(|| free.next().unwrap_or(k), |_| k))
            .collect();

        let (coefficients, mut result) =
            (self.coefficients(), Matrix::zero(Self::count_monomials(k, m)?, m)?);
        for (i, j) in (0..=n).flat_map(|i| (i..=n).map(move |j| (i, j))) {
            let (entry, sum) = (
                coefficients.row(place(n, i, j)),
                result.row_mut(place(k, renamed[i], renamed[j])),
            );
            match [fixed[i], fixed[j]].into_iter().flatten().copied().reduce(|a, b| a * b) {
                Some(factor) => add_scaled(sum, factor, entry)?,
                None => add(sum, entry),
            }
        }
        Self::from_coefficients(k, m, result.elements())
    }

    /// The matrix of the linear map x ↦ P(x + a) − P(x) − P(a) + P(0), with a row for each equation.
    ///
    /// # Errors
    ///
    /// Unless `a` has an element for each variable.
    pub fn differential(&self, a: &[F]) -> Result<Matrix<F>, Error> {
        let (n, m) = (self.variables, self.equations);
        Error::check_dimension("the length of the point", n, a.len())?;
        let (coefficients, mut columns) = (self.coefficients(), Matrix::zero(n, m)?);
        for i in 0..n {
            let quadratic = &coefficients.elements()[row_places(n, i).start * m..][..(n - i) * m];
            add_scaled(&mut columns.elements_mut()[i * m..], a[i], quadratic)?;
            ViewMut::of_row(columns.row_mut(i))
                .add_product(View::of_row(&a[i..]), View::new(n - i, m, quadratic)?)?;
        }
        Ok(columns.transposed())
    }
}
