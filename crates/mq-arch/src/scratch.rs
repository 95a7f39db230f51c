//! Working memory whose size is known only at run time.

use core::mem::{self, MaybeUninit};

use zeroize::Zeroize;

use crate::MAX_LANES;

/// The most that one call of [`with_scratch`] takes from the stack, in bytes.
///
/// The frames of a debug build take some 30 KiB of their own, so if it has a heap it uses that sooner.
pub const STACK_SCRATCH_LIMIT: usize =
    if cfg!(all(debug_assertions, feature = "alloc")) { 14 * 1024 } else { 25 * 1024 };

/// The stack that is wiped below a borrower's caller. In an optimised build that covers the
/// registers that its kernels have spilled and the copies that its hash functions have made.
const SPILL_DEPTH: usize = 3 * 1024;

/// An operation needs more working memory than a build without `alloc` can give it.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[error(
    "{needed} bytes of working memory are needed, and the limit without a heap is {STACK_SCRATCH_LIMIT}"
)]
pub struct ScratchTooLarge {
    /// The bytes that were asked for.
    pub needed: usize,
}

/// Lends `work` one zeroed, vector-aligned buffer for each of `lens`, and wipes them afterwards.
///
/// The buffers are on the stack if together they fit [`STACK_SCRATCH_LIMIT`], and otherwise on the
/// heap. The stack frames of `work` are wiped too, as far as an optimised build uses them.
///
/// # Errors
///
/// Those of `work`, and [`ScratchTooLarge`] if the heap is needed and the `alloc` feature is off.
pub fn with_scratch<const N: usize, T, E: From<ScratchTooLarge>>(
    lens: [usize; N],
    work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
) -> Result<T, E> {
    with_scratch_in(&mut [], lens, work)
}

/// The bytes that buffers of `lens` take together.
#[inline]
pub fn scratch_len<const N: usize>(lens: [usize; N]) -> usize {
    lens.iter().map(|len| len.next_multiple_of(MAX_LANES)).sum()
}

/// Does as [`with_scratch`], unless `spare` is such a buffer, of at least [`scratch_len`] bytes. Then
/// this lends parts of that, and neither zeroes nor wipes them: a loop can pay for both once.
///
/// # Errors
///
/// The same.
pub fn with_scratch_in<const N: usize, T, E: From<ScratchTooLarge>>(
    spare: &mut [u8],
    lens: [usize; N],
    work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
) -> Result<T, E> {
    let needed = scratch_len(lens);
    let mut work = Some(work);
    let mut result = None;
    let borrower: Borrower<'_> = &mut |mut rest| {
        let buffers = lens.map(|len| {
            let (buffer, tail) = mem::take(&mut rest).split_at_mut(len.next_multiple_of(MAX_LANES));
            rest = tail;
            &mut buffer[..len]
        });
        result = work.take().map(|work| work(buffers));
    };
    if spare.len() >= needed.max(1) && spare.as_ptr().addr().is_multiple_of(MAX_LANES) {
        borrower(spare);
    } else {
        lend(needed, borrower);
    }
    result.unwrap_or_else(|| Err(ScratchTooLarge { needed }.into()))
}

type Borrower<'a> = &'a mut dyn FnMut(&mut [u8]);

/// Calls `borrower` with `len` bytes, or not at all if there is nowhere to put them.
fn lend(len: usize, borrower: Borrower<'_>) {
    // Rust has no frames of variable size, so there is one function for each of these sizes.
    macro_rules! smallest_frame {
        ($($size:expr),*) => {
            $(if len <= $size {
                return lend_from_stack::<{ $size }>(len, borrower);
            })*
        };
    }
    const K: usize = 1024;
    if len <= STACK_SCRATCH_LIMIT {
        smallest_frame!(K / 4, K / 2, K, 2 * K, 3 * K, 4 * K, 6 * K, 8 * K, 9 * K, 10 * K);
        smallest_frame!(12 * K, 14 * K, 16 * K, 19 * K, 22 * K, 25 * K);
    }

    #[cfg(feature = "alloc")]
    lend_and_wipe(&mut crate::AlignedBytes::zeroed(len), borrower);
}

#[inline(never)]
fn lend_from_stack<const SIZE: usize>(len: usize, borrower: Borrower<'_>) {
    #[repr(align(64))]
    struct Frame<const SIZE: usize>([u8; SIZE]);

    assert!(len <= SIZE);
    let mut frame = MaybeUninit::<Frame<SIZE>>::uninit();
    let start = frame.as_mut_ptr().cast::<u8>();
    // SAFETY: the first `len` bytes lie inside `frame`, which outlives the slice, and are
    // initialised before the slice is made.
    let bytes = unsafe {
        start.write_bytes(0, len);
        core::slice::from_raw_parts_mut(start, len)
    };
    lend_and_wipe(bytes, borrower);
}

fn lend_and_wipe(bytes: &mut [u8], borrower: Borrower<'_>) {
    /// Wipes during unwinding too.
    struct Wiped<'a>(&'a mut [u8]);
    impl Drop for Wiped<'_> {
        #[inline(always)]
        fn drop(&mut self) {
            self.0.zeroize();
            zeroize::zeroize_stack::<SPILL_DEPTH>();
        }
    }
    borrower(Wiped(bytes).0);
}
