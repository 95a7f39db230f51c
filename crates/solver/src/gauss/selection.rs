//! Fetching rows whose places are secret, by reading every row under a mask.

use core::ops::Range;

use mq_arch::{Arithmetic, Backend, Kernel, MAX_LANES, Simd};
use mq_field::kernels::load_padded;
use mq_field::{Error, Field, Matrix, Packing};

/// The results, and the vectors of each, that are in registers at once.
const HEIGHT: usize = 4;
const WIDTH: usize = 2;

/// The rows of the source that are read side by side, so that they stay in the cache.
const DEPTH: usize = 32;

/// For each row of `units`, those `columns` of the row of `source` where it has a 1, or zeros if it has none.
/// The result may have more rows and columns than that, and they are unspecified.
pub(super) fn select_rows<F: Field>(
    units: &Matrix<F>,
    source: &Matrix<F>,
    columns: Range<usize>,
) -> Result<Matrix<F>, Error> {
    let (count, rows, width) = (units.rows(), source.rows(), columns.len());
    let (Some(packing), Some(flags), Some(bytes)) =
        (F::PACKING, F::as_bytes(units.elements()), F::as_bytes(source.elements()))
    else {
        let mut selected = Matrix::zero(count, width)?;
        let (left, right) =
            (units.view().part(0..count, 0..rows), source.view().part(0..rows, columns));
        return selected.view_mut().add_product(left, right).map(|()| selected);
    };
    let out_stride = width.next_multiple_of(WIDTH * MAX_LANES);
    let mut selected = Matrix::zero(count.next_multiple_of(HEIGHT), out_stride)?;
    if rows > 0 && width > 0 {
        let (source, stride) = (&bytes[columns.start..], source.columns());
        let out = F::as_bytes_mut(selected.elements_mut()).unwrap_or_default();
        Select {
            flags,
            flags_stride: units.columns(),
            rows,
            width,
            source,
            stride,
            out,
            out_stride,
        }
        .on(packing);
    }
    Ok(selected)
}

struct Select<'a> {
    flags: &'a [u8],
    flags_stride: usize,
    rows: usize,
    width: usize,
    source: &'a [u8],
    stride: usize,
    out: &'a mut [u8],
    out_stride: usize,
}

impl Select<'_> {
    #[inline(never)]
    fn on(self, packing: Packing) {
        packing.run(Backend::active(), self);
    }
}

impl Kernel for Select<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (Self { flags, flags_stride, rows, width, source, stride, out, out_stride }, simd) =
            (self, a.simd());
        let lanes = A::Simd::LANES;
        for first in (0..rows).step_by(DEPTH) {
            let depth = DEPTH.min(rows - first);
            for (flags, out) in
                flags.chunks(HEIGHT * flags_stride).zip(out.chunks_mut(HEIGHT * out_stride))
            {
                let mut masks = [[0; DEPTH]; HEIGHT];
                for (masks, flags) in masks.iter_mut().zip(flags.chunks(flags_stride)) {
                    masks
                        .iter_mut()
                        .zip(&flags[first..])
                        .for_each(|(mask, flag)| *mask = flag.wrapping_neg());
                }
                for start in (0..width).step_by(WIDTH * lanes) {
                    let mut sums = [[simd.splat(0); WIDTH]; HEIGHT];
                    for i in 0..depth {
                        let row = &source[(first + i) * stride + start..];
                        let vectors: [_; WIDTH] = match row.get(..WIDTH * lanes) {
                            Some(row) => [simd.load(row), simd.load(&row[lanes..])],
                            None => [
                                load_padded(simd, row),
                                load_padded(simd, row.get(lanes..).unwrap_or_default()),
                            ],
                        };
                        for k in 0..HEIGHT {
                            let mask = simd.splat(masks[k][i]);
                            for j in 0..WIDTH {
                                sums[k][j] = simd.xor(sums[k][j], simd.and(vectors[j], mask));
                            }
                        }
                    }
                    for k in 0..HEIGHT {
                        for j in 0..WIDTH {
                            let place = &mut out[k * out_stride + start + j * lanes..];
                            simd.store(simd.xor(sums[k][j], simd.load(place)), place);
                        }
                    }
                }
            }
        }
    }
}
