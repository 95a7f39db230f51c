//! Working memory whose size is known only at run time.

use core::mem::MaybeUninit;

use zeroize::Zeroize;

use crate::MAX_LANES;

/// Whether every temporary has a stack slot of its own, which makes frames several times larger.
pub const IS_UNOPTIMIZED: bool = cfg!(unoptimized);

/// The most that one call of [`with_scratch`] takes from the stack, in bytes.
///
/// The frames of a debug build take some 30 KiB of their own, so if it has a heap it uses that sooner.
pub const STACK_SCRATCH_LIMIT: usize =
    if cfg!(all(debug_assertions, feature = "alloc")) { 14 * 1024 } else { 28 * 1024 };

/// The stack that is wiped below a borrower's caller. In an optimised build that covers the frame of a
/// kernel, which has up to 4 KiB, and those of the calls that lead to it.
const SPILL_DEPTH: usize = 6 * 1024;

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
#[inline]
pub fn with_scratch<const N: usize, T, E: From<ScratchTooLarge>>(
    lens: [usize; N],
    work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
) -> Result<T, E> {
    Secrecy::Secret.with_scratch(lens, work)
}

/// Does as [`with_scratch`] for work that handles no secret, and so wipes nothing.
///
/// # Errors
///
/// The same.
#[inline]
pub fn with_public_scratch<const N: usize, T, E: From<ScratchTooLarge>>(
    lens: [usize; N],
    work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
) -> Result<T, E> {
    Secrecy::Public.with_scratch(lens, work)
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
#[inline]
pub fn with_scratch_in<const N: usize, T, E: From<ScratchTooLarge>>(
    spare: &mut [u8],
    lens: [usize; N],
    work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
) -> Result<T, E> {
    if can_serve(spare, lens) { work(split(spare, lens)) } else { with_scratch(lens, work) }
}

#[inline]
fn can_serve<const N: usize>(spare: &[u8], lens: [usize; N]) -> bool {
    spare.len() >= scratch_len(lens).max(1) && spare.as_ptr().addr().is_multiple_of(MAX_LANES)
}

#[inline(always)]
fn split<const N: usize>(mut rest: &mut [u8], lens: [usize; N]) -> [&mut [u8]; N] {
    let mut buffers = [(); N].map(|()| Default::default());
    for (buffer, len) in buffers.iter_mut().zip(lens) {
        let padded;
        (padded, rest) = rest.split_at_mut(len.next_multiple_of(MAX_LANES));
        *buffer = &mut padded[..len];
    }
    buffers
}

/// What working memory will hold, for code that serves both kinds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Secrecy {
    /// Nothing that must be wiped.
    Public,
    /// Something that must.
    Secret,
}

impl Secrecy {
    /// Does as [`with_public_scratch`] or [`with_scratch`].
    ///
    /// # Errors
    ///
    /// The same.
    #[inline]
    pub fn with_scratch<const N: usize, T, E: From<ScratchTooLarge>>(
        self,
        lens: [usize; N],
        work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
    ) -> Result<T, E> {
        self.lend_parts(STACK_SCRATCH_LIMIT, lens, work)
    }

    /// Does the same, for one of many loans that are nested. An unoptimised build needs the stack for
    /// their frames, so it uses the heap if there is one.
    ///
    /// If `spare` is such a buffer, of at least [`scratch_len`] bytes, this zeroes and lends parts of that.
    /// Wiping is then left to its own loan.
    ///
    /// # Errors
    ///
    /// The same.
    #[inline]
    pub fn with_nested_scratch<const N: usize, T, E: From<ScratchTooLarge>>(
        self,
        spare: &mut [u8],
        lens: [usize; N],
        work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
    ) -> Result<T, E> {
        if can_serve(spare, lens) {
            spare[..scratch_len(lens)].fill(0);
            return work(split(spare, lens));
        }
        self.with_scratch_below(STACK_SCRATCH_LIMIT, lens, work)
    }

    /// Does the same without a spare, and uses the heap for more than `stack_limit` bytes, or than 41 KiB.
    ///
    /// # Errors
    ///
    /// The same.
    #[inline(always)]
    pub fn with_scratch_below<const N: usize, T, E: From<ScratchTooLarge>>(
        self,
        stack_limit: usize,
        lens: [usize; N],
        work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
    ) -> Result<T, E> {
        let spares_stack = IS_UNOPTIMIZED && cfg!(feature = "alloc");
        self.lend_parts(if spares_stack { 0 } else { stack_limit }, lens, work)
    }

    #[inline(always)]
    fn lend_parts<const N: usize, T, E: From<ScratchTooLarge>>(
        self,
        stack_limit: usize,
        lens: [usize; N],
        work: impl FnOnce([&mut [u8]; N]) -> Result<T, E>,
    ) -> Result<T, E> {
        let (needed, mut work, mut result) = (scratch_len(lens), Some(work), None);
        lend(self, needed, stack_limit, &mut |bytes| {
            result = work.take().map(|work| work(split(bytes, lens)));
        });
        result.unwrap_or_else(|| Err(ScratchTooLarge { needed }.into()))
    }
}

type Borrower<'a> = &'a mut dyn FnMut(&mut [u8]);

/// Calls `borrower` with `len` bytes, or not at all if there is nowhere to put them.
fn lend(secrecy: Secrecy, len: usize, stack_limit: usize, borrower: Borrower<'_>) {
    // Rust has no frames of variable size, so there is one function for each of these sizes.
    macro_rules! smallest_frame {
        ($($size:expr),*) => {
            $(if len <= $size {
                return lend_from_stack::<{ $size }>(secrecy, len, borrower);
            })*
        };
    }
    const K: usize = 1024;
    if len <= stack_limit {
        smallest_frame!(K / 4, K / 2, K, 2 * K, 3 * K, 4 * K, 6 * K, 8 * K, 9 * K, 10 * K);
        smallest_frame!(12 * K, 14 * K, 16 * K, 19 * K, 22 * K, 25 * K, 28 * K);
        smallest_frame!(39 * K, 40 * K, 41 * K);
    }

    #[cfg(feature = "alloc")]
    lend_and_wipe(secrecy, &mut crate::AlignedBytes::zeroed(len), borrower);
}

#[inline(never)]
fn lend_from_stack<const SIZE: usize>(secrecy: Secrecy, len: usize, borrower: Borrower<'_>) {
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
    lend_and_wipe(secrecy, bytes, borrower);
}

fn lend_and_wipe(secrecy: Secrecy, bytes: &mut [u8], borrower: Borrower<'_>) {
    /// Wipes during unwinding too.
    struct Wiped<'a>(&'a mut [u8]);
    impl Drop for Wiped<'_> {
        #[inline(always)]
        fn drop(&mut self) {
            self.0.zeroize();
            zeroize::zeroize_stack::<SPILL_DEPTH>();
        }
    }
    if secrecy == Secrecy::Secret { borrower(Wiped(bytes).0) } else { borrower(bytes) }
}
