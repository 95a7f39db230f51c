//! Products of polynomials over GF(2), 64 coefficients at a time.

/// A way to multiply such polynomials, in the same time for all.
pub trait Carryless: Copy {
    /// A sum of products.
    type Sum: Copy;

    /// The sum of no products.
    fn empty_sum(self) -> Self::Sum;

    /// Adds the product of `a` and `b` to `sum`.
    fn mul_add(self, sum: &mut Self::Sum, a: u64, b: u64);

    /// The coefficients of `sum`.
    fn total(self, sum: Self::Sum) -> u128;
}

/// An operation written once for every [`Carryless`].
pub trait CarrylessKernel {
    /// What the operation returns.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`: see [the inlining rule](crate#the-inlining-rule).
    fn run<C: Carryless>(self, carryless: C) -> Self::Output;
}

/// Runs `kernel` with the CPU's instruction, unless it has none or the portable back end is active.
#[inline]
pub fn run_carryless<K: CarrylessKernel>(kernel: K) -> K::Output {
    #[cfg(any(target_arch = "x86_64", has_neon))]
    {
        use crate::{Backend, simd::Proof};
        if let Some(token) =
            hardware::Multiplier::detect().filter(|_| Backend::active() != Backend::PORTABLE)
        {
            return token.enter(
                #[inline(always)]
                || kernel.run(token),
            );
        }
    }
    kernel.run(IntegerProducts)
}

/// Integer products of every fifth bit. At most 13 terms meet in a place, so the carries stay in
/// the four bits between.
#[derive(Clone, Copy)]
struct IntegerProducts;

impl Carryless for IntegerProducts {
    type Sum = u128;

    #[inline]
    fn empty_sum(self) -> u128 {
        0
    }

    fn mul_add(self, sum: &mut u128, a: u64, b: u64) {
        const FIFTHS: u128 = 0x2108_4210_8421_0842_1084_2108_4210_8421;
        let part = |word: u64, i: usize| u128::from(word & (FIFTHS << i) as u64);
        for place in 0..5 {
            let terms = (0..5)
                .fold(0, |terms, i| terms ^ part(a, i).wrapping_mul(part(b, (place + 5 - i) % 5)));
            *sum ^= terms & FIFTHS << place;
        }
    }

    #[inline]
    fn total(self, sum: u128) -> u128 {
        sum
    }
}

#[cfg(target_arch = "x86_64")]
mod hardware {
    use core::arch::x86_64::*;

    use crate::simd::{intrinsics, token};

    token! {
        /// Proof of carry-less multiplication.
        Multiplier: "pclmulqdq", "sse4.1"
    }

    impl super::Carryless for Multiplier {
        type Sum = __m128i;

        intrinsics! {
            fn empty_sum(self) -> __m128i { _mm_setzero_si128() }
            fn total(self, sum: __m128i) -> u128 { bytemuck::cast(sum) }

            fn mul_add(self, sum: &mut __m128i, a: u64, b: u64) -> () {
                let (a, b) = (_mm_cvtsi64_si128(a as i64), _mm_cvtsi64_si128(b as i64));
                *sum = _mm_xor_si128(*sum, _mm_clmulepi64_si128::<0>(a, b));
            }
        }
    }
}

#[cfg(has_neon)]
mod hardware {
    use core::arch::aarch64::*;

    use crate::simd::{intrinsics, token};

    token! {
        /// Proof of carry-less multiplication, which Rust counts as part of AES.
        Multiplier: "aes"
    }

    #[inline]
    #[target_feature(enable = "aes")]
    fn product(a: u64, b: u64) -> uint8x16_t {
        vreinterpretq_u8_p128(vmull_p64(a, b))
    }

    impl super::Carryless for Multiplier {
        type Sum = uint8x16_t;

        intrinsics! {
            fn empty_sum(self) -> uint8x16_t { vdupq_n_u8(0) }
            fn total(self, sum: uint8x16_t) -> u128 { bytemuck::cast(sum) }

            fn mul_add(self, sum: &mut uint8x16_t, a: u64, b: u64) -> () {
                *sum = veorq_u8(*sum, product(a, b));
            }
        }
    }
}
