//! Where a secret word is hidden from the compiler, and where it stops being secret.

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

/// Returns `word`, which was derived from secrets and may now be branched on. Say why that does no harm.
///
/// In a build with `--cfg mq_taint`, this tells the program's `mq_declassify` of it.
#[inline(always)]
pub fn declassify(word: u64) -> u64 {
    #[cfg(mq_taint)]
    {
        unsafe extern "Rust" {
            safe fn mq_declassify(word: u64) -> u64;
        }
        mq_declassify(word)
    }
    #[cfg(not(mq_taint))]
    opaque(word)
}
