//! The vector kernel of a product of plain matrices.
//!
//! It prepares the left factor a block at a time, in a few kilobytes of stack.

use core::array;

use mq_arch::{
    Arithmetic, Backend, Kernel, ProductKernel, Products, ScratchTooLarge, Simd, with_scratch,
};

use crate::Packing;
use crate::kernels::{add_mapped, add_truncated, combinations, dot};

/// The rows of the product that share each load.
const GROUP: usize = 4;

/// The most bytes of scalars, prepared and in the two copies that may come before that. With their
/// padding they fit a frame of 6 KiB.
const SCALARS_LEN: usize = 6 * 1024 - 192;

/// The most rows of a wide right factor that are read side by side, so that they stay in the cache.
const WIDE_DEPTH: usize = 32;

pub(super) struct Rows<B> {
    pub(super) bytes: B,
    pub(super) stride: usize,
}

/// How the elements of the left factor lie in its rows.
#[derive(Clone, Copy)]
pub(super) enum Scalars {
    Packed {
        bits: usize,
    },
    /// One a byte.
    Unpacked(Packing),
}

/// `sum` += `left`·`right`, none of them empty.
pub(super) struct Job<'a> {
    pub(super) height: usize,
    pub(super) inner: usize,
    /// The bytes in a row of `right` and of `sum`.
    pub(super) width: usize,
    pub(super) scalars: Scalars,
    pub(super) left: Rows<&'a [u8]>,
    pub(super) right: Rows<&'a [u8]>,
    pub(super) sum: Rows<&'a mut [u8]>,
}

impl Job<'_> {
    pub(super) fn on_bytes(self, packing: Packing) {
        let backend = Backend::active();
        self.with_room(backend.scalar_len(packing.0), |kernel| packing.run(backend, kernel));
    }

    /// Chooses the blocks, and lends `run` the kernel.
    #[inline]
    pub(super) fn with_room(mut self, scalar_len: usize, run: impl FnOnce(AddProduct<'_, '_>)) {
        let stored_bits = self.stored_bits();
        let room = SCALARS_LEN / (scalar_len + stored_bits.div_ceil(8) + 1) / 8 * 8;
        let deepest = if self.width > 256 { WIDE_DEPTH } else { usize::MAX };
        let depth = self.inner.min((room / GROUP / 8 * 8).min(deepest));
        let row_bytes = (depth * stored_bits).div_ceil(8);
        let pitch = row_bytes * 8 / stored_bits;
        let block_height = self.height.min(room / pitch / GROUP * GROUP);
        let count = (block_height * pitch).next_multiple_of(8);
        let lens = [count * scalar_len, block_height * row_bytes, count];
        let done = with_scratch(lens, |[prepared, copied, packed]| {
            run(AddProduct {
                job: &mut self,
                depth,
                row_bytes,
                pitch,
                block_height,
                prepared,
                copied,
                packed,
            });
            Ok::<_, ScratchTooLarge>(())
        });
        done.expect("a block fits the stack");
    }

    #[inline]
    fn stored_bits(&self) -> usize {
        match self.scalars {
            Scalars::Packed { bits } => bits,
            Scalars::Unpacked(_) => 8,
        }
    }
}

pub(super) struct AddProduct<'a, 'b> {
    job: &'a mut Job<'b>,
    /// The columns in a block of the left factor.
    depth: usize,
    /// The bytes that those take in one row.
    row_bytes: usize,
    /// The scalars that those bytes give, counting spare bits.
    pitch: usize,
    block_height: usize,
    prepared: &'a mut [u8],
    copied: &'a mut [u8],
    packed: &'a mut [u8],
}

impl Kernel for AddProduct<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        self.run_products(a);
    }
}

impl ProductKernel for AddProduct<'_, '_> {
    #[inline(always)]
    fn run_products<A: Products>(mut self, a: A) {
        let (height, inner, width) = (self.job.height, self.job.inner, self.job.width);
        for first_column in (0..inner).step_by(self.depth) {
            let depth = self.depth.min(inner - first_column);
            for first_row in (0..height).step_by(self.block_height) {
                let rows = self.block_height.min(height - first_row);
                a.frame(
                    #[inline(always)]
                    || self.prepare_block(a, first_row, rows, first_column),
                );
                let scalars: &[A::Scalar] = bytemuck::cast_slice(self.prepared);
                let list = |row: usize| &scalars[row * self.pitch..][..depth];
                let Job { right, sum, .. } = &mut *self.job;
                let right = Rows {
                    bytes: &right.bytes[first_column * right.stride..],
                    stride: right.stride,
                };
                let mut row = 0;
                while row < rows {
                    let sums = Rows {
                        bytes: &mut sum.bytes[(first_row + row) * sum.stride..],
                        stride: sum.stride,
                    };
                    // Under four terms, sharing loads does not repay visiting four rows of the sum.
                    if rows - row >= GROUP && (depth >= 4 || width < 4 * A::Simd::LANES) {
                        let lists: [_; GROUP] = array::from_fn(|i| list(row + i));
                        a.frame(
                            #[inline(always)]
                            || add_by_strips(a, lists, &right, sums, 0..width),
                        );
                        row += GROUP;
                    } else {
                        add_one_row(a, list(row), &right, &mut sums.bytes[..width]);
                        row += 1;
                    }
                }
            }
        }
    }
}

impl AddProduct<'_, '_> {
    /// Prepares a block as one long vector.
    #[inline(always)]
    fn prepare_block<A: Products>(
        &mut self,
        a: A,
        first_row: usize,
        rows: usize,
        first_column: usize,
    ) {
        let Rows { bytes, stride } = self.job.left;
        let start = first_row * stride + first_column * self.job.stored_bits() / 8;
        let mut block = &bytes[start..];
        if rows > 1 && stride != self.row_bytes {
            for (copy, row) in
                self.copied.chunks_exact_mut(self.row_bytes).zip(block.chunks(stride))
            {
                let len = row.len().min(copy.len());
                copy[..len].copy_from_slice(&row[..len]);
            }
            block = self.copied;
        }
        block = &block[..block.len().min(rows * self.row_bytes)];
        if let Scalars::Unpacked(packing) = self.job.scalars
            && packing.bits() < 8
        {
            packing.pack(block, self.packed);
            block = self.packed;
        }
        let prepared = bytemuck::cast_slice_mut(self.prepared).as_chunks_mut().0;
        a.prepare(block, &mut prepared[..(rows * self.pitch).div_ceil(8)]);
    }
}

/// Adds `N` rows of the product, one vector of `columns` at a time.
#[inline(always)]
fn add_by_strips<A: Products, const N: usize>(
    a: A,
    lists: [&[A::Scalar]; N],
    right: &Rows<&[u8]>,
    sums: Rows<&mut [u8]>,
    columns: core::ops::Range<usize>,
) {
    for start in columns.clone().step_by(A::Simd::LANES) {
        let parts = combinations(a, lists, &right.bytes[start..], right.stride);
        for (i, &part) in parts.iter().enumerate() {
            add_truncated(a, part, &mut sums.bytes[i * sums.stride..][start..columns.end]);
        }
    }
}

/// One row shares no loads, so if `right` is wide it is read in the order in which it is stored.
#[inline(always)]
fn add_one_row<A: Products>(a: A, scalars: &[A::Scalar], right: &Rows<&[u8]>, sum: &mut [u8]) {
    let (width, lanes) = (sum.len(), A::Simd::LANES);
    let whole = if width >= 4 * lanes { width - width % lanes } else { 0 };
    if whole > 0 {
        let (fours, ones) = scalars.as_chunks::<4>();
        a.frame(
            #[inline(always)]
            || add_in_order(a, fours, right, 0, &mut sum[..whole]),
        );
        a.frame(
            #[inline(always)]
            || add_in_order(a, ones.as_chunks::<1>().0, right, 4 * fours.len(), &mut sum[..whole]),
        );
    }
    a.frame(
        #[inline(always)]
        || add_by_strips(a, [scalars], right, Rows { bytes: sum, stride: 0 }, whole..width),
    );
}

#[inline(always)]
fn add_in_order<A: Products, const N: usize>(
    a: A,
    groups: &[[A::Scalar; N]],
    right: &Rows<&[u8]>,
    first_row: usize,
    sum: &mut [u8],
) {
    for (group, &factors) in groups.iter().enumerate() {
        let rows = array::from_fn(|i| {
            &right.bytes[(first_row + group * N + i) * right.stride..][..sum.len()]
        });
        add_mapped(
            a,
            rows,
            sum,
            0,
            #[inline(always)]
            |vectors| dot(a, vectors, &factors),
        );
    }
}
