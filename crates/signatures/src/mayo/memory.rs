//! Working memory, which for a compact key must leave room in 64 KiB of stack.
//!
//! Around it come the AES table, of 4.5 KiB; the frames of the kernels, which are wiped to a depth of 6 KiB; and
//! those of the caller and the thread.

use mq_arch::Secrecy;
use mq_eval::Error;

/// What [a table](mq_eval::oil_vinegar::Gram) is given.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub(super) len: usize,
    secrecy: Secrecy,
    stack_limit: usize,
}

impl Memory {
    /// With less, MAYO5 would expand P1 more often. This also holds its linear system, on any back end.
    pub(super) const SECRET: Self = Self::on_stack(38 * 1024 + 512, Secrecy::Secret);

    /// With less, MAYO5 would expand P1 twice, except with GFNI.
    pub(super) const PUBLIC: Self = Self::on_stack(40 * 1024, Secrecy::Public);

    const fn on_stack(len: usize, secrecy: Secrecy) -> Self {
        Self { len, secrecy, stack_limit: usize::MAX }
    }

    /// For a prepared key. It leaves the stack to the loans of the later steps.
    #[cfg(feature = "alloc")]
    pub(super) fn stored(set: &super::Parameters, secrecy: Secrecy) -> Self {
        let len = mq_eval::oil_vinegar::Gram::stored_len(set.layer, set.k, secrecy);
        Self { len, secrecy, stack_limit: 22 * 1024 }
    }

    /// Lends `work` the buffers of `lens`, of which this memory is to be one.
    #[inline]
    pub(super) fn lend<const N: usize, T>(
        self,
        lens: [usize; N],
        work: impl FnOnce([&mut [u8]; N]) -> Result<T, Error>,
    ) -> T {
        self.secrecy.with_scratch_below(self.stack_limit, lens, work).expect(super::SIZES_FIT)
    }
}
