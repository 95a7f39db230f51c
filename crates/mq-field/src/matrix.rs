//! Dense matrices of field elements.

use alloc::{vec, vec::Vec};
use core::fmt;
use core::ops::{Index, IndexMut};

use rand_core::TryRng;
use zeroize::Zeroize;

use crate::view::Frame;
use crate::{Error, Field, View, ViewMut};

/// A dense matrix, stored row after row and wiped on drop. It is indexed by (row, column).
#[derive(Clone, Eq, PartialEq)]
pub struct Matrix<F: Field> {
    rows: usize,
    columns: usize,
    elements: Vec<F>,
}

impl<F: Field> Drop for Matrix<F> {
    /// A slice is wiped many elements at a time, and a `Vec` one by one.
    fn drop(&mut self) {
        self.elements[..].zeroize();
    }
}

impl<F: Field> Matrix<F> {
    /// The most elements in a matrix, and so the most rows or columns: those that fit in 1 GiB.
    pub const MAX_ELEMENTS: usize = (1 << 30) / size_of::<F>();

    /// The zero matrix.
    ///
    /// # Errors
    ///
    /// If it would have more than [`MAX_ELEMENTS`](Self::MAX_ELEMENTS), as does every other constructor.
    pub fn zero(rows: usize, columns: usize) -> Result<Self, Error> {
        Error::check_range(
            "the elements in a matrix",
            0,
            Self::MAX_ELEMENTS,
            rows.max(1).saturating_mul(columns.max(1)),
        )?;
        Ok(Self { rows, columns, elements: vec![F::ZERO; rows * columns] })
    }

    /// The identity.
    ///
    /// # Errors
    ///
    /// If it is too large.
    pub fn identity(side: usize) -> Result<Self, Error> {
        let mut identity = Self::zero(side, side)?;
        (0..side).for_each(|i| identity[(i, i)] = F::ONE);
        Ok(identity)
    }

    /// The matrix with `element(i, j)` in row i and column j, asked for row after row.
    ///
    /// # Errors
    ///
    /// If it is too large.
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut element: impl FnMut(usize, usize) -> F,
    ) -> Result<Self, Error> {
        let mut matrix = Self::zero(rows, columns)?;
        for i in 0..rows {
            matrix.row_mut(i).iter_mut().enumerate().for_each(|(j, place)| *place = element(i, j));
        }
        Ok(matrix)
    }

    /// The matrix with these rows.
    ///
    /// # Errors
    ///
    /// If their lengths differ, or it is too large.
    pub fn from_rows(rows: &[impl AsRef<[F]>]) -> Result<Self, Error> {
        let columns = rows.first().map_or(0, |row| row.as_ref().len());
        rows.iter().try_for_each(|row| {
            Error::check_dimension("the length of each row", columns, row.as_ref().len())
        })?;
        Self::from_fn(rows.len(), columns, |i, j| rows[i].as_ref()[j])
    }

    /// A copy of `view`.
    ///
    /// # Errors
    ///
    /// If it is too large.
    pub fn from_view(view: View<'_, F>) -> Result<Self, Error> {
        let mut matrix = Self::zero(view.rows(), view.columns())?;
        matrix.view_mut().copy_from(view).map(|()| matrix)
    }

    /// A uniform matrix.
    ///
    /// # Errors
    ///
    /// If it is too large, or `rng` fails.
    pub fn random<R: TryRng + ?Sized>(
        rows: usize,
        columns: usize,
        rng: &mut R,
    ) -> Result<Self, Error> {
        let mut matrix = Self::zero(rows, columns)?;
        for element in matrix.elements_mut() {
            *element = F::random(rng).map_err(|_| Error::Randomness)?;
        }
        Ok(matrix)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All elements, row after row.
    pub fn elements(&self) -> &[F] {
        &self.elements
    }

    /// The same, to change.
    pub fn elements_mut(&mut self) -> &mut [F] {
        &mut self.elements
    }

    /// Row `i`. Panics if there is none.
    #[inline]
    pub fn row(&self, i: usize) -> &[F] {
        &self.elements[i * self.columns..][..self.columns]
    }

    /// The same, to change.
    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [F] {
        &mut self.elements[i * self.columns..][..self.columns]
    }

    /// All of it, as a factor of a product or to take a part.
    #[inline]
    pub fn view(&self) -> View<'_, F> {
        View { frame: self.frame(), elements: &self.elements }
    }

    /// The same, to change.
    #[inline]
    pub fn view_mut(&mut self) -> ViewMut<'_, F> {
        ViewMut { frame: self.frame(), elements: &mut self.elements }
    }

    #[inline]
    fn frame(&self) -> Frame {
        Frame { rows: self.rows, columns: self.columns, stride: self.columns }
    }

    /// The transpose.
    pub fn transposed(&self) -> Self {
        let mut transposed =
            Self { rows: self.columns, columns: self.rows, elements: self.elements.clone() };
        transposed.view_mut().copy_transposed(self.view()).expect("the sizes are swapped");
        transposed
    }

    /// This matrix times `right`.
    ///
    /// # Errors
    ///
    /// If their sizes do not fit together, or the product is too large.
    pub fn product(&self, right: &Self) -> Result<Self, Error> {
        let mut product = Self::zero(self.rows, right.columns)?;
        product.view_mut().add_product(self.view(), right.view()).map(|()| product)
    }

    /// A·x.
    ///
    /// # Errors
    ///
    /// Unless `x` has an element for each column.
    pub fn apply(&self, x: &[F]) -> Result<Vec<F>, Error> {
        Error::check_dimension("the length of the vector", self.columns, x.len())?;
        Ok((0..self.rows).map(|i| F::dot(self.row(i), x)).collect())
    }

    /// Aᵀ·x. In a field with vector kernels this is the faster of the two.
    ///
    /// # Errors
    ///
    /// Unless `x` has an element for each row.
    pub fn apply_transposed(&self, x: &[F]) -> Result<Vec<F>, Error> {
        Error::check_dimension("the length of the vector", self.rows, x.len())?;
        let mut image = vec![F::ZERO; self.columns];
        ViewMut::of_row(&mut image).add_product(View::of_row(x), self.view()).map(|()| image)
    }
}

impl<F: Field> Index<(usize, usize)> for Matrix<F> {
    type Output = F;

    #[inline]
    fn index(&self, (i, j): (usize, usize)) -> &F {
        &self.row(i)[j]
    }
}

impl<F: Field> IndexMut<(usize, usize)> for Matrix<F> {
    #[inline]
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut F {
        &mut self.row_mut(i)[j]
    }
}

impl<F: Field> fmt::Debug for Matrix<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}
