//! Polynomials in one variable.

use alloc::{vec, vec::Vec};
use core::ops::{Add, Mul, Sub};

use mq_field::{Field, add_scaled};
use zeroize::Zeroizing;

/// A polynomial over `F`, wiped on drop.
///
/// Its degree is public: every operation may reveal the degrees of its arguments and its result.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Polynomial<F: Field>(Zeroizing<Vec<F>>);

/// Adds `factor` times `vector` to the start of `sum`.
pub(crate) fn add_multiple<F: Field>(sum: &mut [F], factor: F, vector: &[F]) {
    // A vector kernel takes as long to start as a few products.
    if vector.len() < 12 {
        sum.iter_mut().zip(vector).for_each(|(sum, &element)| *sum += factor * element);
    } else {
        add_scaled(&mut sum[..vector.len()], factor, vector).expect("the lengths are equal");
    }
}

impl<F: Field> Polynomial<F> {
    /// The polynomial with these coefficients, from the constant one up.
    pub fn new(coefficients: impl Into<Vec<F>>) -> Self {
        let mut coefficients = coefficients.into();
        while coefficients.pop_if(|leading| *leading == F::ZERO).is_some() {}
        Self(Zeroizing::new(coefficients))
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
        self * &Self::new([self.0.last().map_or(F::ZERO, |leading| leading.invert_or_zero())])
    }

    /// The quotient and the remainder, unless `divisor` is zero.
    pub fn div_rem(&self, divisor: &Self) -> Option<(Self, Self)> {
        let (&leading, lower) = divisor.0.split_last()?;
        let (inverse, mut rest) = (leading.invert_or_zero(), self.0.clone());
        // Each coefficient of the quotient takes the place of the term that it cancels.
        for top in (lower.len()..rest.len()).rev() {
            let factor = rest[top] * inverse;
            rest[top] = factor;
            add_multiple(&mut rest[top - lower.len()..], -factor, lower);
        }
        let (remainder, quotient) = rest.split_at(lower.len().min(rest.len()));
        Some((Self::new(quotient), Self::new(remainder)))
    }

    /// The monic greatest common divisor, or zero if both are zero.
    pub fn gcd_vartime(&self, other: &Self) -> Self {
        let (mut a, mut b) = (self.clone(), other.clone());
        while let Some((_, remainder)) = a.div_rem(&b) {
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
