//! Matsumoto and Imai's map.

use mq_field::{Error as InputError, Field, Matrix};

use super::conjugates::{Conjugates, Frobenius};
use super::field::{constant_of, with_vector};
use super::{BigField, CentralMap, Factor, Term, Visitor, check_image, expand};
use crate::Error;

/// Broken by Patarin's linearisation (1995) unless it is modified: C*, the map X ↦ X·σ(X), where σ(X) is
/// X^(q^θ).
///
/// It is inverted without the long exponent. If σ has the order 2k + 1, the conjugates of Y = X·σ(X)
/// multiply up as
///
/// A = Y·σ²(Y)···σ²ᵏ(Y) = X·N and B = σ(Y)·σ³(Y)···σ²ᵏ⁻¹(Y) = N/X,
///
/// where N is the norm of X in the small field that σ fixes. So X = A/√(A·B).
pub struct CStar<E: BigField> {
    coefficients: Matrix<E::Base>,
    sigma: Frobenius<E>,
    /// Y·σ²(Y)···σ²ᵏ⁻²(Y).
    every_other: Conjugates<E>,
    /// The degree of the fixed field over the base.
    fixed_dimension: usize,
}

super::debug_without_fields!([E: BigField] CStar<E>);

impl<E: BigField> CStar<E> {
    /// The map of `theta`.
    ///
    /// # Errors
    ///
    /// Unless it is a bijection: the characteristic must be 2, and σ must have an odd order.
    pub fn new(theta: usize) -> Result<Self, Error> {
        let (n, theta) = (E::DIMENSION, theta % E::DIMENSION);
        let order = (1..n).find(|order| (order * theta).is_multiple_of(n)).unwrap_or(n);
        if E::CHARACTERISTIC != 2 || order.is_multiple_of(2) {
            return Err(
                InputError::Unsupported("C* is no bijection for this field and exponent").into()
            );
        }
        let factors = [Factor::Power(0, 0), Factor::Power(0, theta)];
        Ok(Self {
            coefficients: expand(1, 1, [Term { equation: 0, coefficient: E::ONE, factors }])?,
            sigma: Frobenius::over_base(theta)?,
            every_other: Conjugates::new(2 * theta, order / 2)?,
            fixed_dimension: n / order,
        })
    }

    /// The X that it sends to `y`.
    pub fn invert(&self, y: E) -> E {
        let b = self.sigma.of(self.every_other.product(y));
        let a = y * self.sigma.of(b);
        a * match self.fixed_dimension {
            1 => E::from_vector(&[inverse_root(constant_of(a * b), E::Base::DEGREE)]),
            dimension => inverse_root(a * b, dimension * E::Base::DEGREE),
        }
    }
}

/// 1/√a in the subfield of 2^`bits` elements, which is a^(2^(`bits` − 1) − 1).
fn inverse_root<F: Field>(a: F, bits: usize) -> F {
    (2..bits).fold(a, |power, _| power.square() * a)
}

impl<E: BigField> CentralMap for CStar<E> {
    type Field = E::Base;

    fn variables(&self) -> usize {
        E::DIMENSION
    }

    fn coefficients(&self) -> &Matrix<E::Base> {
        &self.coefficients
    }

    fn for_each_preimage(&self, y: &[E::Base], visit: Visitor<'_, E::Base>) -> Result<(), Error> {
        check_image(self, y)?;
        with_vector(&[self.invert(E::from_vector(y))], visit)
    }
}
