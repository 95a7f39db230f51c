//! The affine maps that hide a central one.

use alloc::vec::Vec;
use core::fmt;

use mq_arch::with_scratch;
use mq_field::{Error, Matrix};
use mq_solver::Gauss;
use zeroize::Zeroizing;

use crate::Element;
use crate::columns::Columns;

/// An invertible map x ↦ A·x + b, prepared for undoing it. It is wiped on drop.
#[derive(Clone)]
pub struct Bijection<F: Element> {
    matrix: Matrix<F>,
    offset: Matrix<F>,
    inverse: Columns,
}

impl<F: Element> Bijection<F> {
    /// The map with the `matrix` A and the `offset` b.
    ///
    /// # Errors
    ///
    /// Unless A is square, has an inverse, and has a row for each element of b.
    pub fn new(matrix: Matrix<F>, offset: &[F]) -> Result<Self, Error> {
        let inverse = invert(&matrix)?;
        Self::with_inverse(matrix, &inverse, offset)
    }

    /// Does the same, and takes the caller's word for the `inverse` of A.
    ///
    /// # Errors
    ///
    /// If the sizes do not fit together.
    pub fn with_inverse(
        matrix: Matrix<F>,
        inverse: &Matrix<F>,
        offset: &[F],
    ) -> Result<Self, Error> {
        let n = matrix.rows();
        Error::check_range("the dimension", 1, mq_field::MAX_DIMENSION, n)?;
        for side in [matrix.columns(), inverse.rows(), inverse.columns()] {
            Error::check_dimension("each side of a matrix and its inverse", n, side)?;
        }
        Error::check_dimension("the length of the offset", n, offset.len())?;
        let columns = inverse.transposed();
        let mut constant = Zeroizing::new(columns.apply_transposed(offset)?);
        constant.iter_mut().for_each(|element| *element = -*element);
        let inverse = Columns::new(&columns, &constant);
        Ok(Self { matrix, offset: Matrix::from_rows(&[offset])?, inverse })
    }

    /// The number of elements that it takes, and that it gives.
    pub fn dimension(&self) -> usize {
        self.matrix.rows()
    }

    /// A.
    pub fn matrix(&self) -> &Matrix<F> {
        &self.matrix
    }

    /// b.
    pub fn offset(&self) -> &[F] {
        self.offset.elements()
    }

    /// A·x + b.
    ///
    /// # Errors
    ///
    /// Unless `x` has the [`dimension`](Self::dimension).
    pub fn apply(&self, x: &[F]) -> Result<Vec<F>, Error> {
        let mut image = self.matrix.apply(x)?;
        image.iter_mut().zip(self.offset()).for_each(|(sum, &element)| *sum += element);
        Ok(image)
    }

    /// Writes the `x` that it sends to `y`.
    ///
    /// # Errors
    ///
    /// Unless both have the [`dimension`](Self::dimension).
    pub fn undo(&self, y: &[F], x: &mut [F]) -> Result<(), Error> {
        Error::check_dimension("the length of the image", self.dimension(), y.len())?;
        Error::check_dimension("the length of the preimage", self.dimension(), x.len())?;
        with_scratch([], |[]| {
            self.undo_unwiped(y, x);
            Ok(())
        })
    }

    /// The lengths must fit, and the caller must wipe the stack.
    #[inline]
    pub(crate) fn undo_unwiped(&self, y: &[F], x: &mut [F]) {
        self.inverse.apply(y, x);
    }
}

pub(crate) fn invert<F: Element>(matrix: &Matrix<F>) -> Result<Matrix<F>, Error> {
    Gauss::ConstantTime.invert(matrix)?.ok_or(Error::Unsupported("the matrix has no inverse"))
}

impl<F: Element> fmt::Debug for Bijection<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bijection").field("dimension", &self.dimension()).finish_non_exhaustive()
    }
}
