//! Extensions of GF(p) by a root of a constant.

mod product;

use core::array;

use super::{Extension, Modulus, schoolbook};
use crate::{Gfp, ProductTerms};

const MAX_N: usize = 64;

/// GF(31)\[t\] modulo t^`N` − 3. That is a field for `N` = 9, 10, 15, 18, 30 and 54, among others.
pub type Gf31Power<const N: usize> = Extension<Binomial<31, 3>, N>;

/// The modulus t^N − `A` over GF(`P`), for N up to 64.
///
/// A product reduces each coefficient only at the end, and the Frobenius map only moves and scales the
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
        assert!(A < P && N <= MAX_N, "the binomial is out of range");
        assert!(is_irreducible(P as usize, A as usize, N), "the modulus is reducible");
        &[(0, (P - A) as u128)]
    };

    #[inline]
    fn multiply(a: &[Gfp<P>; N], b: &[Gfp<P>; N]) -> [Gfp<P>; N] {
        if const { (N + 1) * (P as usize - 1).pow(2) < 1 << 16 } {
            bytemuck::cast(multiply_in_words::<P, N>(
                bytemuck::cast_ref(a),
                bytemuck::cast_ref(b),
                A,
            ))
        } else {
            schoolbook::<Self, N>(a, b)
        }
    }

    fn add_product(terms: ProductTerms<'_, Extension<Self, N>>) {
        product::add_product(terms);
    }

    #[inline]
    fn frobenius(element: Extension<Self, N>, times: usize) -> Extension<Self, N> {
        let map = &const { &frobenius_maps::<N>(P as usize, A as usize) }[times % N];
        Extension::new(array::from_fn(|i| element.0[usize::from(map[i].0)] * Gfp(map[i].1)))
    }
}

/// Coefficients are 16 bits apart, four to a word. An integer product then multiplies two polynomials
/// of four coefficients, and as long as no sum reaches 2¹⁶, nothing carries from one to the next.
#[inline(always)]
fn multiply_in_words<const P: u8, const N: usize>(
    a: &[u8; N],
    b: &[u8; N],
    constant: u8,
) -> [u8; N] {
    let words = N.div_ceil(4);
    let spread = |bytes: &[u8; N], word: usize| {
        let four = (0..4).fold(0, |four, i| {
            four | u64::from(bytes.get(4 * word + i).copied().unwrap_or(0)) << (8 * i)
        });
        let halves = (four | four << 16) & 0xffff_0000_ffff;
        (halves | halves << 8) & 0x00ff_00ff_00ff_00ff
    };
    let (mut left, mut right) = ([0; MAX_N / 4], [0; MAX_N / 4]);
    for word in 0..words {
        (left[word], right[word]) = (spread(a, word), spread(b, word));
    }
    let mut product = [0u64; MAX_N / 2 + 1];
    for i in 0..words {
        for j in 0..words {
            let part = u128::from(left[i]).wrapping_mul(right[j].into());
            product[i + j] = product[i + j].wrapping_add(part as u64);
            product[i + j + 1] = product[i + j + 1].wrapping_add((part >> 64) as u64);
        }
    }
    let mut result = [0; MAX_N];
    for pair in 0..N.div_ceil(8) {
        // Eight coefficients from number `first` on, which the compiler keeps in one vector.
        let eight = |first: usize| -> [u16; 8] {
            let word = |k: usize| {
                ((u128::from(product[k + 1]) << 64 | u128::from(product[k])) >> (first % 4 * 16))
                    as u64
            };
            bytemuck::cast([word(first / 4).to_le(), word(first / 4 + 1).to_le()])
        };
        let (low, high) = (eight(8 * pair), eight(N + 8 * pair));
        for i in 0..8 {
            let folded = reduce::<P>(u16::from_le(high[i])).wrapping_mul(constant.into());
            result[8 * pair + i] = reduce::<P>(u16::from_le(low[i]).wrapping_add(folded)) as u8;
        }
    }
    array::from_fn(|i| result[i])
}

/// Barrett reduction, and then once more `P` off if that leaves the top bit clear.
#[inline(always)]
fn reduce<const P: u8>(value: u16) -> u16 {
    let quotient = ((u32::from(value) * (65_536 / u32::from(P))) >> 16) as u16;
    let less = value.wrapping_sub(quotient.wrapping_mul(P.into())).wrapping_sub(P.into());
    less.wrapping_add(u16::from(P) & (less as i16 >> 15) as u16)
}
