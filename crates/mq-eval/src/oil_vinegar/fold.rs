//! The system of a square matrix of entries: what is below the diagonal is added above it.

use mq_arch::{Arithmetic, Backend, Kernel, Simd};
use mq_field::kernels::{add_truncated, first_lanes, load_padded};

use crate::Shape;

/// Folds row `index` into a `system` whose earlier rows are written.
pub(super) fn fold_row(shape: Shape, index: usize, entries: &[u8], system: &mut [u8]) {
    shape.packing.run(Backend::active(), FoldRow { shape, index, entries, system });
}

struct FoldRow<'a> {
    shape: Shape,
    index: usize,
    entries: &'a [u8],
    system: &'a mut [u8],
}

impl Kernel for FoldRow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (simd, entry_len) = (a.simd(), self.shape.entry_len());
        let mut start = self.index * entry_len;
        for j in 0..self.index {
            for lane in (0..entry_len).step_by(A::Simd::LANES) {
                let part = load_padded(simd, &self.entries[j * entry_len + lane..]);
                add_truncated(
                    a,
                    simd.and(part, first_lanes(simd, entry_len - lane)),
                    &mut self.system[start + lane..],
                );
            }
            // From (j, index) to (j + 1, index) is one entry less than the length of row j.
            start += (self.shape.variables - j - 1) * entry_len;
        }
        let from_diagonal = &self.entries[self.index * entry_len..];
        self.system[start..][..from_diagonal.len()].copy_from_slice(from_diagonal);
    }
}
