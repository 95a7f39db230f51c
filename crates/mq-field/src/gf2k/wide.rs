//! Carry-less products, summed before they are reduced.

use mq_arch::{Carryless, CarrylessKernel};

use super::irreducible::times_x;
use super::{Gf2k, Word};
use crate::ProductTerms;

/// A sum of products of polynomials of degree below `K`: the coefficients of 1, x⁶⁴ and x¹²⁸.
#[derive(Clone, Copy)]
struct Unreduced<C: Carryless, const K: u32>(C, [C::Sum; 3]);

impl<C: Carryless, const K: u32> Unreduced<C, K> {
    #[inline(always)]
    fn zero(c: C) -> Self {
        Self(c, [c.empty_sum(); 3])
    }

    #[inline(always)]
    fn plus(self, a: u128, b: u128) -> Self {
        let Self(c, [mut low, mut middle, mut high]) = self;
        c.mul_add(&mut low, a as u64, b as u64);
        if K > 64 {
            c.mul_add(&mut middle, a as u64, (b >> 64) as u64);
            c.mul_add(&mut middle, (a >> 64) as u64, b as u64);
            c.mul_add(&mut high, (a >> 64) as u64, (b >> 64) as u64);
        }
        Self(c, [low, middle, high])
    }

    /// The terms below x^K, with junk above them, and the quotient by x^K.
    #[inline(always)]
    fn split(self) -> (u128, u128) {
        let Self(c, [low, middle, high]) = self;
        let (low, high) =
            (c.total(low) ^ c.total(middle) << 64, c.total(high) ^ c.total(middle) >> 64);
        (low, low.unbounded_shr(K) | high << (128 - K))
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> Gf2k<K, MODULUS, W> {
    /// The quotient of x^2K by the modulus, without its leading term.
    const RECIPROCAL: u128 = {
        let (mut remainder, mut quotient, mut step) = (MODULUS, 0, 0);
        while step < K {
            quotient = quotient << 1 | remainder >> (K - 1);
            remainder = times_x(remainder, K, MODULUS);
            step += 1;
        }
        quotient
    };

    /// Barrett reduction, which for polynomials is exact.
    #[inline(always)]
    fn reduce<C: Carryless>(sum: Unreduced<C, K>) -> Self {
        let ((low, high), zero) = (sum.split(), Unreduced::<C, K>::zero(sum.0));
        let quotient = high ^ zero.plus(high, Self::RECIPROCAL).split().1;
        Self::from_wide(low ^ zero.plus(quotient, MODULUS).split().0)
    }
}

pub(super) struct Multiply<F>(pub(super) F, pub(super) F);

impl<const K: u32, const MODULUS: u128, W: Word> CarrylessKernel for Multiply<Gf2k<K, MODULUS, W>> {
    type Output = Gf2k<K, MODULUS, W>;

    #[inline(always)]
    fn run<C: Carryless>(self, c: C) -> Self::Output {
        Gf2k::reduce(Unreduced::zero(c).plus(self.0.wide(), self.1.wide()))
    }
}

pub(super) struct Dot<'a, F>(pub(super) &'a [F], pub(super) &'a [F]);

impl<const K: u32, const MODULUS: u128, W: Word> CarrylessKernel for Dot<'_, Gf2k<K, MODULUS, W>> {
    type Output = Gf2k<K, MODULUS, W>;

    #[inline(always)]
    fn run<C: Carryless>(self, c: C) -> Self::Output {
        let mut sum = Unreduced::zero(c);
        for (a, b) in self.0.iter().zip(self.1) {
            sum = sum.plus(a.wide(), b.wide());
        }
        Gf2k::reduce(sum)
    }
}

pub(super) struct AddProduct<'a, F: Copy>(pub(super) ProductTerms<'a, F>);

/// The columns whose sums are open at once.
const STRIP: usize = 64;

impl<const K: u32, const MODULUS: u128, W: Word> CarrylessKernel
    for AddProduct<'_, Gf2k<K, MODULUS, W>>
{
    type Output = ();

    #[inline(always)]
    fn run<C: Carryless>(self, c: C) {
        let ProductTerms { mut sum, left, right } = self.0;
        for start in (0..sum.columns()).step_by(STRIP) {
            let width = STRIP.min(sum.columns() - start);
            let open = &mut [Unreduced::zero(c); STRIP][..width];
            for i in 0..sum.rows() {
                for (k, scalar) in left.row(i).iter().enumerate() {
                    for (open, element) in open.iter_mut().zip(&right.row(k)[start..]) {
                        *open = open.plus(scalar.wide(), element.wide());
                    }
                }
                for (total, open) in sum.row_mut(i)[start..].iter_mut().zip(&mut *open) {
                    *total += Gf2k::reduce(core::mem::replace(open, Unreduced::zero(c)));
                }
            }
        }
    }
}
