//! The optimisation barrier for secret words.

/// Returns `word`, hiding from the compiler all that it knew about the value.
///
/// A compiler that can tell that a mask is all zeros or all ones may replace the masking by a
/// branch. Pass such a mask through this function before using it.
#[inline(always)]
pub fn opaque(word: u64) -> u64 {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    {
        let mut word = word;
        // SAFETY: the assembly is a comment.
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags));
        }
        word
    }
    #[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri))))]
    core::hint::black_box(word)
}
