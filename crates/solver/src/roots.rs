//! The roots of a polynomial, by Cantor and Zassenhaus.

use alloc::{vec, vec::Vec};

use mq_field::rand_core::TryRng;
use mq_field::{Error, Field, Matrix};

use crate::Polynomial;

/// The most draws in a row that may fail to split a polynomial. Each fails with odds below 3/5.
const DRAWS: usize = 200;

impl<F: Field> Polynomial<F> {
    /// The highest degree of which roots are found. The memory is that many elements, squared.
    pub const MAX_ROOTS_DEGREE: usize = 4096;

    /// Every root in `F`, once, in no particular order.
    ///
    /// # Errors
    ///
    /// For the zero polynomial or too high a degree; or if `rng` fails or is far from random.
    pub fn roots_vartime<R: TryRng + ?Sized>(&self, rng: &mut R) -> Result<Vec<F>, Error> {
        let degree = self
            .degree()
            .ok_or(Error::Unsupported("every element is a root of the zero polynomial"))?;
        Error::check_range("the degree", 0, Self::MAX_ROOTS_DEGREE, degree)?;
        // X^q − X is the product of X − a over all a.
        let (ring, x) = (Quotient::new(self.monic())?, Self::new([F::ZERO, F::ONE]));
        let x_to_the_q =
            (0..F::DEGREE).try_fold(ring.reduce(&x), |power, _| ring.frobenius(&power))?;
        let (mut roots, mut pending) = (Vec::new(), vec![self.gcd_vartime(&(&x_to_the_q - &x))]);
        while let Some(factor) = pending.pop() {
            match factor.coefficients() {
                [_] => {}
                &[constant, _] => roots.push(-constant),
                _ => pending.extend(Quotient::new(factor)?.split(rng)?),
            }
        }
        Ok(roots)
    }
}

/// The polynomials modulo a monic one.
struct Quotient<F: Field> {
    modulus: Polynomial<F>,
    /// Row i is X^(p·i), which makes a p-th power one matrix product.
    powers: Matrix<F>,
}

impl<F: Field> Quotient<F> {
    fn new(modulus: Polynomial<F>) -> Result<Self, Error> {
        let degree = modulus.degree().unwrap_or(0);
        let mut ring = Self { modulus, powers: Matrix::zero(degree, degree)? };
        let x_to_the_p = ring.pow(&Polynomial::new([F::ZERO, F::ONE]), F::CHARACTERISTIC);
        let mut power = Polynomial::new([F::ONE]);
        for i in 0..degree {
            ring.powers.row_mut(i)[..power.coefficients().len()]
                .copy_from_slice(power.coefficients());
            power = ring.mul(&power, &x_to_the_p);
        }
        Ok(ring)
    }

    fn reduce(&self, a: &Polynomial<F>) -> Polynomial<F> {
        a.div_rem(&self.modulus).expect("the modulus is monic").1
    }

    fn mul(&self, a: &Polynomial<F>, b: &Polynomial<F>) -> Polynomial<F> {
        self.reduce(&(a * b))
    }

    /// The exponent is not 0.
    fn pow(&self, a: &Polynomial<F>, exponent: u8) -> Polynomial<F> {
        (0..exponent.ilog2()).rev().fold(self.reduce(a), |power, bit| {
            let square = self.mul(&power, &power);
            if exponent >> bit & 1 == 1 { self.mul(&square, a) } else { square }
        })
    }

    /// The p-th power of a reduced polynomial.
    fn frobenius(&self, a: &Polynomial<F>) -> Result<Polynomial<F>, Error> {
        let conjugate = |_, i| {
            a.coefficients().get(i).map_or(F::ZERO, |coefficient: &F| coefficient.frobenius(1))
        };
        let conjugates = Matrix::from_fn(1, self.powers.rows(), conjugate)?;
        self.powers.apply_transposed(conjugates.elements()).map(Polynomial::new)
    }

    /// Two proper factors of a modulus that is a product of distinct linear ones.
    ///
    /// The trace of a·X + b lies in GF(p) at each root, and is random. In characteristic 2 the roots
    /// where it is 0 make one factor, and otherwise those where it is a square. That takes additions
    /// where the power (q − 1)/2 would take products.
    fn split<R: TryRng + ?Sized>(&self, rng: &mut R) -> Result<[Polynomial<F>; 2], Error> {
        for _ in 0..DRAWS {
            let mut draw = || F::random(rng).map_err(|_| Error::Randomness);
            let mut conjugate = Polynomial::new([draw()?, draw()?]);
            let mut test = conjugate.clone();
            for _ in 1..F::DEGREE {
                conjugate = self.frobenius(&conjugate)?;
                test = &test + &conjugate;
            }
            if F::CHARACTERISTIC != 2 {
                test = &self.pow(&test, F::CHARACTERISTIC / 2) - &Polynomial::new([F::ONE]);
            }
            let factor = self.modulus.gcd_vartime(&test);
            let (cofactor, _) = self.modulus.div_rem(&factor).expect("a divisor is not zero");
            if factor.degree() > Some(0) && cofactor.degree() > Some(0) {
                return Ok([factor, cofactor]);
            }
        }
        Err(Error::Randomness)
    }
}
