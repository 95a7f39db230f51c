//! Patarin's hidden field equation.

use alloc::vec::Vec;

use mq_field::{Error as InputError, Matrix, Packing};
use mq_solver::Polynomial;
use zeroize::Zeroizing;

use super::field::with_vector;
use super::{BigField, CentralMap, Factor, Term, Visitor, check_image, expand, root_randomness};
use crate::{Error, Generator};

/// Broken by Faugère and Joux's Gröbner bases (2003): HFE, a polynomial of low degree whose exponents are
/// qⁱ and qⁱ + qʲ. It is wiped on drop.
pub struct Hfe<E: BigField> {
    polynomial: Polynomial<E>,
    coefficients: Matrix<E::Base>,
}

super::debug_without_fields!([E: BigField] Hfe<E>);

impl<E: BigField> Hfe<E> {
    /// Draws a coefficient other than zero for each such exponent up to `degree`, from the lowest up.
    ///
    /// # Errors
    ///
    /// Unless `degree` is from 2 to [`Polynomial::MAX_ROOTS_DEGREE`].
    pub fn new(degree: usize, random: &mut Generator<'_>) -> Result<Self, Error> {
        InputError::check_range("the degree", 2, Polynomial::<E>::MAX_ROOTS_DEGREE, degree)?;
        let q = Packing::of::<E::Base>().order();
        let powers = (0..=degree.ilog(q)).map(|i| (q.pow(i), Factor::Power(0, i as usize)));
        let factors: Vec<_> = [(0, Factor::One)].into_iter().chain(powers).collect();
        let pairs =
            factors.iter().flat_map(|a| factors.iter().map(move |b| (a.0 + b.0, [a.1, b.1])));
        // Over GF(2), 2ⁱ + 2ⁱ is a power too, and either form of it will do.
        let mut exponents: Vec<_> = pairs.filter(|pair| (1..=degree).contains(&pair.0)).collect();
        exponents.sort_by_key(|pair| pair.0);
        exponents.dedup_by_key(|pair| pair.0);

        let mut all = Matrix::zero(1, degree + 1)?;
        exponents.iter().for_each(|&(exponent, _)| all[(0, exponent)] = random.nonzero());
        let term =
            |&(exponent, factors)| Term { equation: 0, coefficient: all[(0, exponent)], factors };
        Ok(Self {
            coefficients: expand(1, 1, exponents.iter().map(term))?,
            polynomial: Polynomial::new(all.elements()),
        })
    }

    /// The polynomial.
    pub fn polynomial(&self) -> &Polynomial<E> {
        &self.polynomial
    }
}

impl<E: BigField> CentralMap for Hfe<E> {
    type Field = E::Base;

    fn variables(&self) -> usize {
        E::DIMENSION
    }

    fn coefficients(&self) -> &Matrix<E::Base> {
        &self.coefficients
    }

    fn for_each_preimage(&self, y: &[E::Base], visit: Visitor<'_, E::Base>) -> Result<(), Error> {
        check_image(self, y)?;
        let equation = &self.polynomial - &Polynomial::new([E::from_vector(y)]);
        let roots = Zeroizing::new(equation.roots_vartime(&mut root_randomness())?);
        roots.iter().try_for_each(|&x| with_vector(&[x], &mut *visit))
    }
}
