//! Vectors of bytes, and the tokens that prove a CPU can work on them.
//!
//! A token has no public constructor, and its private one checks the CPU. Holding a token is
//! therefore what makes its methods safe to call.

mod portable;
pub(crate) use portable::Portable;

/// Implements methods whose bodies are intrinsics that the token `self` vouches for.
#[cfg(any(target_arch = "x86_64", has_neon))]
macro_rules! intrinsics {
    ($(fn $name:ident $(<const $n:ident: usize>)? ($($arguments:tt)*) -> $output:ty $body:block)*) => {
        $(// Inlined without optimisation, these would double the stack frames of the kernels.
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name $(<const $n: usize>)? ($($arguments)*) -> $output {
            #[allow(unused_unsafe)]
            // SAFETY: `self` proves that the CPU has these instructions, and they touch no memory.
            unsafe { $body }
        })*
    };
}
#[cfg(any(target_arch = "x86_64", has_neon))]
pub(crate) use intrinsics;

/// Implements `IntegerLanes`, which is the same instructions at every width.
#[cfg(target_arch = "x86_64")]
macro_rules! integer_lanes {
    ($token:ty, $v:ty: $splat:ident, $add:ident, $sub:ident, $min:ident, $dot:ident, $add_pairs:ident, $low:ident, $feature:literal, $register:ident, $high:literal) => {
        /// The intrinsic is written as a widening product, which in a loop the compiler turns into
        /// seven instructions.
        #[inline]
        #[target_feature(enable = $feature)]
        fn high_products(mut a: $v, b: $v) -> $v {
            // SAFETY: the feature is enabled, and the instruction touches only these registers.
            unsafe {
                core::arch::asm!($high, inout($register) a, in($register) b, options(pure, nomem, nostack, preserves_flags));
            }
            a
        }

        impl $crate::arithmetic::prime::IntegerLanes for $token {
            intrinsics! {
                fn splat_quad(self, quad: u32) -> $v { $splat(quad as i32) }
                fn add_bytes(self, a: $v, b: $v) -> $v { $add(a, b) }
                fn sub_bytes(self, a: $v, b: $v) -> $v { $sub(a, b) }
                fn subtract_if_possible(self, a: $v, b: $v) -> $v { $min(a, $sub(a, b)) }
                fn wide_products(self, a: $v, factor: [$v; 2]) -> [$v; 2] { [$dot(a, factor[0]), $dot(a, factor[1])] }
                fn add_pairs(self, a: $v, b: $v) -> $v { $add_pairs(a, b) }
                fn low_products(self, a: $v, b: $v) -> $v { $low(a, b) }
                fn high_products(self, a: $v, b: $v) -> $v { high_products(a, b) }
            }
        }
    };
}

/// What every token can do.
pub(crate) trait Proof: Copy {
    /// The token, if this CPU has all its features.
    fn detect() -> Option<Self>;

    /// Calls `work` from a function that is compiled with the features enabled.
    fn enter<T>(self, work: impl FnOnce() -> T) -> T;
}

/// Declares a token, with the one list of CPU features that it both checks and enables.
#[cfg(any(target_arch = "x86_64", has_neon))]
macro_rules! token {
    ($(#[$doc:meta])* $name:ident: $($feature:tt),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Eq, PartialEq)]
        pub(crate) struct $name(());

        impl $crate::simd::Proof for $name {
            #[inline]
            fn detect() -> Option<Self> {
                cpufeatures::new!(features, $($feature),+);
                features::get().then_some(Self(()))
            }

            #[inline]
            fn enter<T>(self, work: impl FnOnce() -> T) -> T {
                $(#[target_feature(enable = $feature)])+
                fn vector_kernel<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: `self` exists, so `detect` found each of the features.
                unsafe { vector_kernel(work) }
            }
        }
    };
}
#[cfg(any(target_arch = "x86_64", has_neon))]
pub(crate) use token;

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
#[cfg(has_neon)]
pub(crate) mod neon;
#[cfg(target_arch = "x86_64")]
pub(crate) mod ssse3;

/// The bytes in the widest vector of any back end, which is also the best alignment for all.
pub const MAX_LANES: usize = 64;

/// Keeps [`Simd`] to this crate, whose vector types are all plain bytes.
pub trait Sealed {}

/// Operations on a vector of bytes, or *lanes*. Each takes the same time for all lane values.
pub trait Simd: Copy + Sealed {
    /// A register's worth of bytes.
    type Vector: Copy;
    /// The bytes in a vector: a power of two from 16 to [`MAX_LANES`].
    const LANES: usize = size_of::<Self::Vector>();
    /// How many vectors fit in registers at once.
    const REGISTERS: usize;
    /// Whether [`load_partial`](Self::load_partial) is one instruction, and not a copy.
    const MASKED_LOADS: bool = false;

    /// `byte` in every lane.
    fn splat(self, byte: u8) -> Self::Vector;

    /// The bitwise XOR.
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The XOR of three, for a `sum` that a loop keeps in its register.
    #[inline(always)]
    fn xor_two(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.xor(self.xor(sum, a), b)
    }

    /// The bitwise AND.
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Shifts each lane right by `bits`, below 8. The bits that enter are unspecified.
    fn shift_right(self, a: Self::Vector, bits: u32) -> Self::Vector;

    /// Shifts each lane left by `bits`, below 8. The bits that enter are unspecified.
    fn shift_left(self, a: Self::Vector, bits: u32) -> Self::Vector;

    /// Transposes the 2 × 2 nibbles in each lane: the first result gets the low nibbles of `a` and
    /// `b`, and the second their high nibbles.
    #[inline(always)]
    fn transpose_nibbles(self, [a, b]: [Self::Vector; 2]) -> [Self::Vector; 2] {
        let (b_raised, a_lowered) = (self.shift_left(b, 4), self.shift_right(a, 4));
        let low = self.splat(0x0f);
        [
            self.xor(b_raised, self.and(self.xor(b_raised, a), low)),
            self.xor(b, self.and(self.xor(b, a_lowered), low)),
        ]
    }

    /// The first half of the lanes, twice; and the second half, twice.
    fn halves(self, a: Self::Vector) -> [Self::Vector; 2];

    /// 0xff in the lanes where `a` equals `b`, and 0 in the others.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// A word whose bit i says whether lane i is not zero.
    fn nonzero_lanes(self, a: Self::Vector) -> u64;

    /// Copies one of the at most 192 lanes of `vectors` to every lane. Its number, which may be
    /// secret, fills `index`.
    fn broadcast_lane<const N: usize>(
        self,
        vectors: &[Self::Vector; N],
        index: Self::Vector,
    ) -> Self::Vector;

    /// Each lane's own number, plus `first`.
    #[inline(always)]
    fn lane_numbers(self, first: usize) -> Self::Vector {
        const NUMBERS: [u8; 256] = {
            let (mut numbers, mut i) = ([0; 256], 0);
            while i < 256 {
                numbers[i] = i as u8;
                i += 1;
            }
            numbers
        };
        self.load(&const { &NUMBERS }[first..])
    }

    /// The first [`LANES`](Self::LANES) of `bytes`, at any alignment. Panics if there are fewer.
    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Vector {
        assert!(bytes.len() >= Self::LANES);
        // SAFETY: the bytes are in bounds, and any bytes are a valid vector.
        unsafe { bytes.as_ptr().cast::<Self::Vector>().read_unaligned() }
    }

    /// Overwrites the first [`LANES`](Self::LANES) of `bytes`. Panics if there are fewer.
    #[inline(always)]
    fn store(self, vector: Self::Vector, bytes: &mut [u8]) {
        assert!(bytes.len() >= Self::LANES);
        // SAFETY: the bytes are in bounds, and a vector has no padding.
        unsafe { bytes.as_mut_ptr().cast::<Self::Vector>().write_unaligned(vector) }
    }

    /// Hints that the byte `ahead` of the start of `bytes`, which may be past their end, is needed soon.
    #[inline(always)]
    fn prefetch(self, bytes: &[u8], ahead: usize) {
        let _address = bytes.as_ptr().wrapping_add(ahead);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction, and it faults on no address.
        unsafe {
            core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(
                _address.cast(),
            );
        }
    }

    /// As many of `bytes` as fit, from lane `first` on, with zeros around them.
    #[inline(always)]
    fn load_partial(self, bytes: &[u8], first: usize) -> Self::Vector {
        let len = bytes.len().min(Self::LANES - first);
        let mut lanes = [0; MAX_LANES];
        copy_short(&bytes[..len], &mut lanes[first..first + len]);
        self.load(&lanes)
    }

    /// Stores as many lanes as fit in `bytes`.
    #[inline(always)]
    fn store_partial(self, vector: Self::Vector, bytes: &mut [u8]) {
        let len = bytes.len().min(Self::LANES);
        let mut lanes = [0; MAX_LANES];
        self.store(vector, &mut lanes);
        copy_short(&lanes[..len], &mut bytes[..len]);
    }
}

/// Copies up to 32 bytes as two pieces that may overlap. A call of `memcpy` would make a kernel save
/// all its registers.
#[cfg_attr(not(debug_assertions), inline(always))]
fn copy_short(from: &[u8], to: &mut [u8]) {
    #[inline(always)]
    fn ends<const N: usize>(from: &[u8], to: &mut [u8]) {
        let last = from.len() - N;
        to[..N].copy_from_slice(&from[..N]);
        to[last..][..N].copy_from_slice(&from[last..]);
    }
    match from.len() {
        16.. => ends::<16>(from, to),
        8.. => ends::<8>(from, to),
        4.. => ends::<4>(from, to),
        2.. => ends::<2>(from, to),
        1 => to[0] = from[0],
        0 => {}
    }
}
