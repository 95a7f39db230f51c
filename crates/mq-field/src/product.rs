//! The product of matrices that are stored as plain rows, and the choice of its kernel.

mod kernel;

use bytemuck::Pod;
use mq_arch::{Backend, WordField};

use crate::{Error, Field, MAX_DIMENSION, Packing, View, ViewMut};
use kernel::{Job, Rows, Scalars};

/// The three matrices of [`ViewMut::add_product`]. Their sizes fit together, and none is empty.
#[derive(Debug)]
#[non_exhaustive]
pub struct ProductTerms<'a, F: Copy> {
    /// What the product is added to.
    pub sum: ViewMut<'a, F>,
    /// The left factor.
    pub left: View<'a, F>,
    /// The right factor.
    pub right: View<'a, F>,
}

impl<'a, F: Field> ProductTerms<'a, F> {
    /// Adds the product one term at a time.
    pub fn schoolbook(mut self) {
        for i in 0..self.left.rows() {
            for (k, &scalar) in self.left.row(i).iter().enumerate() {
                for (sum, &element) in self.sum.row_mut(i).iter_mut().zip(self.right.row(k)) {
                    *sum += scalar * element;
                }
            }
        }
    }
}

impl<'a, F: Pod> ProductTerms<'a, F> {
    /// An element alone in its byte is a packed vector whose other elements are zero, so the packed
    /// kernels multiply it as it is.
    pub(crate) fn on_bytes(self, packing: Packing) {
        self.into_job(Scalars::Unpacked(packing)).on_bytes(packing);
    }

    pub(crate) fn on_words(self, field: &'static WordField) {
        let backend = Backend::active();
        self.into_job(Scalars::Packed { bits: 32 })
            .with_room(Backend::WORD_SCALAR_LEN, |kernel| backend.run_words(field, kernel));
    }

    fn into_job(self, scalars: Scalars) -> Job<'a> {
        let Self { sum, left, right } = self;
        let rows = |view: View<'a, F>| Rows {
            bytes: bytemuck::cast_slice(view.elements),
            stride: view.frame.stride * size_of::<F>(),
        };
        Job {
            height: left.rows(),
            inner: left.columns(),
            width: sum.columns() * size_of::<F>(),
            scalars,
            left: rows(left),
            right: rows(right),
            sum: Rows {
                stride: sum.frame.stride * size_of::<F>(),
                bytes: bytemuck::cast_slice_mut(sum.elements),
            },
        }
    }
}

/// Adds A·B to `sum`. All three are packed rows end to end, and A has `inner` columns.
///
/// This needs no heap and no preparation. To multiply by one B many times, a
/// [`Layout`](crate::Layout) is faster. Spare bits in B are multiplied like the others.
///
/// # Errors
///
/// If `inner` is not from 1 to [`MAX_DIMENSION`], or the lengths do not make three such matrices.
pub fn add_packed_product(
    packing: Packing,
    inner: usize,
    a: &[u8],
    b: &[u8],
    sum: &mut [u8],
) -> Result<(), Error> {
    Error::check_range("the inner dimension", 1, MAX_DIMENSION, inner)?;
    let height = Error::count_items("the left matrix", packing.byte_len(inner), a)?;
    let width = Error::count_items("the right matrix", inner, b)?;
    Error::check_length("the sum", height.saturating_mul(width), sum)?;
    if !sum.is_empty() {
        let (left, right) =
            (Rows { bytes: a, stride: packing.byte_len(inner) }, Rows { bytes: b, stride: width });
        let (scalars, sum) =
            (Scalars::Packed { bits: packing.bits() }, Rows { bytes: sum, stride: width });
        Job { height, inner, width, scalars, left, right, sum }.on_bytes(packing);
    }
    Ok(())
}
