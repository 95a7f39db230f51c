//! Evaluation from coefficients that are seen only once.

use mq_arch::{Arithmetic, Kernel, MAX_LANES, with_scratch};
use mq_field::kernels::{add_mapped, dot};
use mq_field::{Error, Multipliers};

use crate::shape::{Cursor, Run};
use crate::{Coefficients, Shape};

/// Evaluates a system at `point` without storing it. The working memory is about one row.
///
/// # Errors
///
/// If a length does not match `shape`, or a row needs a heap that this build lacks.
pub fn evaluate_streamed(
    shape: Shape,
    coefficients: Coefficients<'_>,
    point: &[u8],
    value: &mut [u8],
) -> Result<(), Error> {
    shape.packing.check("the point", shape.variables, point)?;
    shape.packing.check("the value", shape.equations, value)?;
    let row_len = shape.variables * shape.entry_len();
    Multipliers::with(shape.packing, shape.variables, point, |x| {
        with_scratch([row_len.next_multiple_of(MAX_LANES)], |[sums]| {
            let cursor = &mut Cursor::new(shape);
            coefficients.for_each_chunk(shape.byte_len(), shape.entry_len(), &mut |entries| {
                add_scaled_rows(&x, cursor, entries, sums);
                Ok(())
            })?;
            finish(shape, &x, &sums[..row_len], value)
        })
    })
}

/// Writes x·U·xᵀ to `value`, given x·U.
pub(crate) fn finish(
    shape: Shape,
    x: &Multipliers<'_>,
    x_u: &[u8],
    value: &mut [u8],
) -> Result<(), Error> {
    value.fill(0);
    x.add_combination(x_u, value)?;
    shape.packing.clear_spare_bits(shape.equations, value);
    Ok(())
}

/// Adds to `sums` what the next `entries` of U give to x·U. `sums` is padded to whole vectors.
pub(crate) fn add_scaled_rows(
    x: &Multipliers<'_>,
    cursor: &mut Cursor,
    entries: &[u8],
    sums: &mut [u8],
) {
    x.run(AddScaledRows { x, cursor, entries, sums });
}

struct AddScaledRows<'a> {
    x: &'a Multipliers<'a>,
    cursor: &'a mut Cursor,
    entries: &'a [u8],
    sums: &'a mut [u8],
}

impl Kernel for AddScaledRows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let Self { x, cursor, mut entries, sums } = self;
        let x = x.scalars::<A>();
        loop {
            // Rows that share their sums save loads and stores.
            if let Some((run, rows)) = cursor.take_mixed_rows::<4>(&mut entries) {
                add_rows(a, x, run, cursor.entry_len, rows, sums);
            } else if let Some((run, row)) = cursor.take(&mut entries) {
                add_rows(a, x, run, cursor.entry_len, [row], sums);
            } else {
                return;
            }
        }
    }
}

#[inline(always)]
fn add_rows<A: Arithmetic, const N: usize>(
    a: A,
    x: &[A::Scalar],
    first: Run,
    entry_len: usize,
    rows: [&[u8]; N],
    sums: &mut [u8],
) {
    let factors: [_; N] = core::array::from_fn(|i| x[first.row + i]);
    a.frame(
        #[inline(always)]
        || {
            add_mapped(
                a,
                rows,
                sums,
                first.column * entry_len,
                #[inline(always)]
                |vectors| dot(a, vectors, &factors),
            )
        },
    );
}
