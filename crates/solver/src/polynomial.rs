//! Polynomials in one variable.

use alloc::{vec, vec::Vec};
use core::ops::{Add, Mul, Sub};

use mq_field::{Field, add_scaled};
use zeroize::Zeroize;

/// A polynomial over `F`, wiped on drop.
///
/// Its degree is public: every operation may reveal the degrees of its arguments and its result.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Polynomial<F: Field>(Vec<F>);

impl<F: Field> Drop for Polynomial<F> {
    /// A slice is wiped many elements at a time, and a `Vec` one by one. What was cut off is zero.
    fn drop(&mut self) {
        self.0[..].zeroize();
    }
}

/// Adds `factor` times `vector` to the start of `sum`.
pub(crate) fn add_multiple<F: Field>(sum: &mut [F], factor: F, vector: &[F]) {
    // A vector kernel takes as long to start as a few products.
    if vector.len() < if size_of::<F>() > 8 { 4 } else { 12 } {
        sum.iter_mut().zip(vector).for_each(|(sum, &element)| *sum += factor * element);
    } else {
        add_scaled(&mut sum[..vector.len()], factor, vector).expect("the lengths are equal");
    }
}

impl<F: Field> Polynomial<F> {
    /// The polynomial with these coefficients, from the constant one up.
    pub fn new(coefficients: impl Into<Vec<F>>) -> Self {
        let mut polynomial = Self(coefficients.into());
        polynomial.trim();
        polynomial
    }

    fn trim(&mut self) {
        while self.0.pop_if(|leading| *leading == F::ZERO).is_some() {}
    }

    /// The coefficients, from the constant one up. The last is not zero.
    pub fn coefficients(&self) -> &[F] {
        &self.0
    }

    /// The degree, or `None` for the zero polynomial.
    pub fn degree(&self) -> Option<usize> {
        self.0.len().checked_sub(1)
    }

    /// The value at `x`.
    pub fn evaluate(&self, x: F) -> F {
        self.0.iter().rfold(F::ZERO, |sum, &coefficient| sum * x + coefficient)
    }

    /// The multiple whose leading coefficient is 1, or zero for zero.
    pub fn monic(&self) -> Self {
        let mut multiple = Self(vec![F::ZERO; self.0.len()]);
        add_multiple(
            &mut multiple.0,
            self.0.last().map_or(F::ZERO, |leading| leading.invert_or_zero()),
            &self.0,
        );
        multiple
    }

    /// The quotient and the remainder, unless `divisor` is zero.
    pub fn div_rem(&self, divisor: &Self) -> Option<(Self, Self)> {
        let (degree, mut rest) = (divisor.degree()?, self.clone());
        rest.divide_in_place(divisor, divisor.0[degree].invert_or_zero());
        let (remainder, quotient) = rest.0.split_at(degree.min(rest.0.len()));
        Some((Self::new(quotient), Self::new(remainder)))
    }

    /// Each coefficient of the quotient takes the place of the term that it cancels. `divisor` is not
    /// zero, and `inverse` is that of its leading coefficient.
    fn divide_in_place(&mut self, divisor: &Self, inverse: F) {
        let lower = &divisor.0[..divisor.0.len() - 1];
        for top in (lower.len()..self.0.len()).rev() {
            let factor = self.0[top] * inverse;
            self.0[top] = factor;
            add_multiple(&mut self.0[top - lower.len()..], -factor, lower);
        }
    }

    /// The remainder, given the same.
    pub(crate) fn remainder(mut self, divisor: &Self, inverse: F) -> Self {
        self.divide_in_place(divisor, inverse);
        self.0.iter_mut().skip(divisor.0.len() - 1).for_each(Zeroize::zeroize);
        self.trim();
        self
    }

    /// The monic greatest common divisor, or zero if both are zero.
    pub fn gcd_vartime(&self, other: &Self) -> Self {
        let (mut a, mut b) = (self.clone(), other.clone());
        while let Some(leading) = b.0.last() {
            let remainder = a.remainder(&b, leading.invert_or_zero());
            (a, b) = (b, remainder);
        }
        a.monic()
    }

    fn plus_multiple(&self, factor: F, other: &Self) -> Self {
        let mut sum = vec![F::ZERO; self.0.len().max(other.0.len())];
        sum[..self.0.len()].copy_from_slice(&self.0);
        add_multiple(&mut sum, factor, &other.0);
        Self::new(sum)
    }
}

impl<F: Field> Add for &Polynomial<F> {
    type Output = Polynomial<F>;

    fn add(self, other: Self) -> Polynomial<F> {
        self.plus_multiple(F::ONE, other)
    }
}

impl<F: Field> Sub for &Polynomial<F> {
    type Output = Polynomial<F>;

    fn sub(self, other: Self) -> Polynomial<F> {
        self.plus_multiple(-F::ONE, other)
    }
}

impl<F: Field> Mul for &Polynomial<F> {
    type Output = Polynomial<F>;

    fn mul(self, other: Self) -> Polynomial<F> {
        let (short, long) =
            if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        let mut product = vec![F::ZERO; short.0.len() + long.0.len()];
        short
            .0
            .iter()
            .enumerate()
            .for_each(|(i, &factor)| add_multiple(&mut product[i..], factor, &long.0));
        Polynomial::new(product)
    }
}
