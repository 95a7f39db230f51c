//! The affine maps that hide a central one.

use alloc::vec::Vec;
use core::fmt;

use mq_arch::{AlignedBytes, scratch_len, with_scratch_in};
use mq_eval::AffineMap;
use mq_field::{Error, Matrix, Multipliers, Packing, packed};
use mq_solver::Gauss;
use zeroize::Zeroizing;

use crate::Element;

/// A row is padded to a multiple of this, so that no load of it is partial.
const ROW_UNIT: usize = 32;

/// An invertible map x ↦ A·x + b, prepared for undoing it. It is wiped on drop.
#[derive(Clone)]
pub struct Bijection<F: Element> {
    matrix: Matrix<F>,
    offset: Matrix<F>,
    /// Each column of A⁻¹ and then −A⁻¹·b, packed and padded.
    inverse: Zeroizing<AlignedBytes>,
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

        let (len, stride) = (packed::len::<F>(n), Self::stride(n));
        let mut storage = Zeroizing::new(AlignedBytes::zeroed((n + 1) * stride));
        let vectors = columns.elements().chunks(n).chain([&constant[..]]);
        for (vector, row) in vectors.zip(storage.chunks_mut(stride)) {
            packed::pack(vector, &mut row[..len])?;
        }
        Ok(Self { matrix, offset: Matrix::from_rows(&[offset])?, inverse: storage })
    }

    fn stride(dimension: usize) -> usize {
        packed::len::<F>(dimension).next_multiple_of(ROW_UNIT)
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

    /// The same map, to compose with a system.
    pub fn to_affine_map(&self) -> AffineMap<F> {
        AffineMap::new(&self.matrix, self.offset()).expect("the sizes have been checked")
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
        self.undo_in(&mut [], y, x)
    }

    /// For the packed y, the sum, and the multipliers.
    fn buffer_lens(&self) -> [usize; 3] {
        let n = self.dimension();
        [packed::len::<F>(n), Self::stride(n), Multipliers::spare_len(Packing::of::<F>(), n)]
    }

    pub(crate) fn spare_len(&self) -> usize {
        scratch_len(self.buffer_lens())
    }

    /// Uses `spare` as [`with_scratch_in`] does.
    pub(crate) fn undo_in(&self, spare: &mut [u8], y: &[F], x: &mut [F]) -> Result<(), Error> {
        let n = self.dimension();
        Error::check_dimension("the length of the image", n, y.len())?;
        Error::check_dimension("the length of the preimage", n, x.len())?;
        with_scratch_in(spare, self.buffer_lens(), |[vector, sum, spare]| {
            let (columns, constant) = self.inverse.split_at(n * sum.len());
            packed::pack(y, vector)?;
            sum.copy_from_slice(constant);
            Multipliers::with_in(spare, Packing::of::<F>(), n, vector, |y| {
                y.add_combination(columns, sum)
            })?;
            packed::unpack(&sum[..vector.len()], x)
        })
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
