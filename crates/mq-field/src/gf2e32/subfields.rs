//! The ways to multiply in a subfield.

use alloc::{vec, vec::Vec};
use core::marker::PhantomData;
use core::ops::{BitAnd, BitXorAssign};

pub(super) trait Ground {
    type Element: Copy + Default + BitXorAssign;

    fn mul(&self, a: Self::Element, b: Self::Element) -> Self::Element;

    /// The product with a constant that is not zero.
    fn scale(&self, a: Self::Element, factor: u16) -> Self::Element;
}

/// GF(2), in each bit of a `W`.
pub(super) struct Bits<W>(PhantomData<W>);

impl<W> Bits<W> {
    pub(super) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<W: Copy + Default + BitXorAssign + BitAnd<Output = W>> Ground for Bits<W> {
    type Element = W;

    #[inline]
    fn mul(&self, a: W, b: W) -> W {
        a & b
    }

    #[inline]
    fn scale(&self, a: W, _one: u16) -> W {
        a
    }
}

/// Logarithms to the base X, and for a small field all products too.
#[derive(Clone)]
pub(super) struct Lookup {
    logarithms: Vec<u16>,
    /// Twice round the group, so that a sum of logarithms needs no reduction.
    powers: Vec<u16>,
    products: Vec<u8>,
}

impl Lookup {
    pub(super) fn new(polynomial: u32) -> Self {
        let order = 1 << polynomial.ilog2();
        let times_x =
            |&power: &u32| Some(power << 1 ^ if power << 1 >= order { polynomial } else { 0 });
        let powers: Vec<u16> = core::iter::successors(Some(1), times_x)
            .take(2 * (order as usize - 1))
            .map(|power| power as u16)
            .collect();
        let mut logarithms = vec![0; order as usize];
        powers[..order as usize - 1]
            .iter()
            .zip(0..=u16::MAX)
            .for_each(|(&power, exponent)| logarithms[usize::from(power)] = exponent);
        let mut lookup = Self { logarithms, powers, products: Vec::new() };
        if order <= 256 {
            lookup.products = (0..order * order)
                .map(|pair| lookup.mul((pair / order) as u16, (pair % order) as u16) as u8)
                .collect();
        }
        lookup
    }

    pub(super) fn products<const BITS: usize>(&self) -> Products<'_, BITS> {
        Products(&self.products)
    }
}

impl Ground for Lookup {
    type Element = u16;

    #[inline]
    fn mul(&self, a: u16, b: u16) -> u16 {
        let logarithm = |element: u16| usize::from(self.logarithms[usize::from(element)]);
        if a == 0 || b == 0 { 0 } else { self.powers[logarithm(a) + logarithm(b)] }
    }

    #[inline]
    fn scale(&self, a: u16, factor: u16) -> u16 {
        if factor == 1 { a } else { self.mul(a, factor) }
    }
}

pub(super) struct Products<'a, const BITS: usize>(&'a [u8]);

impl<const BITS: usize> Ground for Products<'_, BITS> {
    type Element = u16;

    #[inline]
    fn mul(&self, a: u16, b: u16) -> u16 {
        self.0[usize::from(a) << BITS | usize::from(b)].into()
    }

    #[inline]
    fn scale(&self, a: u16, factor: u16) -> u16 {
        self.mul(factor, a)
    }
}
