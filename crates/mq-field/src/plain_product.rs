//! The product of two matrices that are stored as plain rows.

use mq_arch::{Arithmetic, Backend, Kernel, Simd, with_scratch};

use crate::kernels::{add_truncated, combinations};
use crate::{Error, MAX_DIMENSION, Packing};

/// The rows of the product that share each load.
const HEIGHT: usize = 4;

/// The bytes of prepared scalars. Longer rows are prepared in pieces.
const SCALARS_LEN: usize = 6 * 1024;

/// Adds A·B to `sum`. All three are rows end to end, and A has `inner` columns.
///
/// This needs no heap and no preparation. To multiply by one B many times, a
/// [`Matrix`](crate::Matrix) is faster. Spare bits in B are multiplied like the others.
///
/// # Errors
///
/// If `inner` is not from 1 to [`MAX_DIMENSION`], or the lengths do not make three such matrices.
pub fn add_product(
    packing: Packing,
    inner: usize,
    a: &[u8],
    b: &[u8],
    sum: &mut [u8],
) -> Result<(), Error> {
    Error::check_range("the inner dimension", 1, MAX_DIMENSION, inner)?;
    let rows = Error::count_items("the left matrix", packing.byte_len(inner), a)?;
    let width = Error::count_items("the right matrix", inner, b)?;
    Error::check_length("the sum", rows.saturating_mul(width), sum)?;
    let backend = Backend::active();
    let scalars_len = SCALARS_LEN.min(HEIGHT * inner.next_multiple_of(8) * backend.scalar_len());
    with_scratch([scalars_len], |[scalars]| {
        if width > 0 {
            packing.run(
                backend,
                AddProduct { packing, inner, width, left: a, right: b, sum, scalars },
            );
        }
        Ok(())
    })
}

struct AddProduct<'a> {
    packing: Packing,
    inner: usize,
    /// The bytes in a row of `right` and of `sum`.
    width: usize,
    left: &'a [u8],
    right: &'a [u8],
    sum: &'a mut [u8],
    scalars: &'a mut [u8],
}

impl Kernel for AddProduct<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let Self { packing, inner, width, left, right, sum, scalars } = self;
        let scalars: &mut [[A::Scalar; 8]] = bytemuck::cast_slice_mut(scalars).as_chunks_mut().0;
        let (row_len, piece) = (packing.byte_len(inner), 8 * scalars.len() / HEIGHT);
        for (rows, sum) in left.chunks(HEIGHT * row_len).zip(sum.chunks_mut(HEIGHT * width)) {
            for first in (0..inner).step_by(piece) {
                // After a last, short group of rows the scalars are stale, and their sums are dropped.
                for (row, scalars) in rows.chunks(row_len).zip(scalars.chunks_mut(piece / 8)) {
                    a.frame(
                        #[inline(always)]
                        || a.prepare(&row[packing.byte_len(first)..], scalars),
                    );
                }
                let (scalars, count) = (scalars.as_flattened(), piece.min(inner - first));
                let lists: [_; HEIGHT] = core::array::from_fn(|i| &scalars[i * piece..][..count]);
                for start in (0..width).step_by(A::Simd::LANES) {
                    let parts = a.frame(
                        #[inline(always)]
                        || combinations(a, lists, &right[first * width + start..], width),
                    );
                    for (&part, sum) in parts.iter().zip(sum.chunks_mut(width)) {
                        add_truncated(a, part, &mut sum[start..]);
                    }
                }
            }
        }
    }
}
