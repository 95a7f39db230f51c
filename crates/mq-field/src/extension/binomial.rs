//! Extensions of GF(p) by a root of a constant.

use core::array;

use mq_arch::{Arithmetic, Backend, Kernel, MAX_LANES, Simd};

use super::{Extension, Modulus};
use crate::{Gfp, Packing};

/// GF(31)\[t\] modulo t^`N` − 3. That is a field for `N` = 9, 10, 15, 18, 30 and 54, among others.
pub type Gf31Power<const N: usize> = Extension<Binomial<31, 3>, N>;

/// The modulus t^N − `A` over GF(`P`), for `P` up to 127 and N up to 64.
///
/// A product is one pass of the vector back end, and the Frobenius map only moves and scales the
/// coefficients. A reducible one is a compile-time error:
///
/// ```compile_fail
/// use mq_field::Field;
/// let square = mq_field::Gf31Power::<7>::ONE.square();
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Binomial<const P: u8, const A: u8>;

/// Lidl and Niederreiter, theorem 3.75: each prime factor r of n divides p − 1 and `a` is no r-th
/// power; and if 4 divides n, it divides p − 1.
const fn is_irreducible(p: usize, a: usize, n: usize) -> bool {
    let (mut rest, mut r) = (n, 2);
    while rest > 1 {
        if !rest.is_multiple_of(r) {
            r += 1;
        } else if (p - 1).is_multiple_of(r) && power(a, (p - 1) / r, p) > 1 {
            rest /= r;
        } else {
            return false;
        }
    }
    !n.is_multiple_of(4) || p % 4 == 1
}

const fn power(base: usize, exponent: usize, p: usize) -> usize {
    if exponent == 0 {
        1
    } else {
        power(base * base % p, exponent / 2, p) * (if exponent % 2 == 1 { base } else { 1 }) % p
    }
}

/// For each number of times: from which coefficient each one comes, and the factor that it gains.
const fn frobenius_maps<const N: usize>(p: usize, a: usize) -> [[(u8, u8); N]; N] {
    let mut maps = [[(0, 0); N]; N];
    let mut source = 0;
    while source < N {
        let (mut exponent, mut factor, mut times) = (source, 1, 0);
        while times < N {
            maps[times][exponent] = (source as u8, factor as u8);
            factor = factor * power(a, exponent * p / N, p) % p;
            exponent = exponent * p % N;
            times += 1;
        }
        source += 1;
    }
    maps
}

impl<const P: u8, const A: u8, const N: usize> Modulus<N> for Binomial<P, A> {
    type Base = Gfp<P>;

    const LOW_TERMS: &[(usize, u128)] = {
        assert!(P <= 127 && A < P && N <= MAX_LANES, "the binomial is out of range");
        assert!(is_irreducible(P as usize, A as usize, N), "the modulus is reducible");
        &[(0, (P - A) as u128)]
    };

    #[inline]
    fn multiply(a: &[Gfp<P>; N], b: &[Gfp<P>; N]) -> [Gfp<P>; N] {
        let kernel =
            Multiply::<N> { a: bytemuck::cast_ref(a), b: bytemuck::cast_ref(b), constant: A };
        let product = Packing::of::<Gfp<P>>().run(Backend::active(), kernel);
        array::from_fn(|i| Gfp(product[i]))
    }

    #[inline]
    fn frobenius(element: Extension<Self, N>, times: usize) -> Extension<Self, N> {
        let map = &const { &frobenius_maps::<N>(P as usize, A as usize) }[times % N];
        Extension::new(array::from_fn(|i| element.0[usize::from(map[i].0)] * Gfp(map[i].1)))
    }
}

struct Multiply<'a, const N: usize> {
    a: &'a [u8; N],
    b: &'a [u8; N],
    constant: u8,
}

impl<const N: usize> Kernel for Multiply<'_, N> {
    type Output = [u8; MAX_LANES];

    /// The coefficients of tⁱ·a are a window of A·a followed by a, so the product is the
    /// combination of those windows with the coefficients of b.
    #[inline(always)]
    fn run<T: Arithmetic>(self, t: T) -> [u8; MAX_LANES] {
        let (simd, lanes) = (t.simd(), T::Simd::LANES);
        let (mut windows, mut product) = ([0; 3 * MAX_LANES], [0; MAX_LANES]);
        let constant = t.factor(simd.splat(self.constant));
        for start in (0..N).step_by(lanes) {
            let part = t.operand(crate::kernels::load_padded(simd, &self.a[start..]));
            simd.store(t.scale_lanes(&part, &constant), &mut windows[start..]);
        }
        windows[N..2 * N].copy_from_slice(self.a);
        let mut scalars = [[bytemuck::Zeroable::zeroed(); 8]; 8];
        t.prepare(self.b, &mut scalars[..N.div_ceil(8)]);
        for start in (0..N).step_by(lanes) {
            let (mut sum, mut terms) = ([t.empty_sum()], 0);
            for (i, scalar) in scalars.as_flattened()[..N].iter().enumerate() {
                t.make_room(&mut sum, &mut terms, 1);
                t.mul_add(&mut sum[0], &t.operand(simd.load(&windows[N - i + start..])), scalar);
            }
            simd.store(t.reduce(&sum[0]), &mut product[start..]);
        }
        product
    }
}
