//! The cost of solving a random quadratic system with the XL algorithm, as Tanaka, Yasuda and
//! Sakurai estimate it.
//!
//! XL multiplies the equations up to a degree D at which the linear system in all monomials has a
//! unique solution, and solves that with Wiedemann's algorithm. The estimate holds when the field
//! has more than D elements.
//!
//! ```
//! let estimate = mq_eval::xl::Estimate::for_quad(32)?;
//! assert_eq!((estimate.degree, estimate.log2_multiplications.round()), (13, 83.0));
//! # Ok::<(), mq_eval::Error>(())
//! ```

use alloc::vec;

use mq_field::Error;
use num_bigint::{BigInt, Sign};

/// The most variables.
pub const MAX_VARIABLES: usize = 1024;

/// What XL needs for one system.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// D: the first degree at which (1 − t)^(−n − 1) · Π (1 − t^(degree of an equation)) has no
    /// positive coefficient.
    pub degree: usize,
    /// log₂ of 3·λ·T², for the T = C(n + D, D) monomials and the λ = C(n + 2, 2) terms of an equation.
    pub log2_multiplications: f64,
}

impl Estimate {
    /// For `quadratics` equations of degree two and `quartics` of degree four.
    ///
    /// # Errors
    ///
    /// Unless there are from 1 to [`MAX_VARIABLES`] variables, and more equations than that but at most 2²⁰.
    pub fn new(variables: usize, quadratics: usize, quartics: usize) -> Result<Self, Error> {
        Error::check_range("the number of variables", 1, MAX_VARIABLES, variables)?;
        Error::check_range(
            "the number of equations",
            variables + 1,
            1 << 20,
            quadratics.saturating_add(quartics),
        )?;
        let degree = operating_degree(variables, quadratics, quartics);
        let log2_binomial =
            |k: usize| (1..=k).map(|i| libm::log2((variables + i) as f64 / i as f64)).sum::<f64>();
        Ok(Self {
            degree,
            log2_multiplications: libm::log2(3.0) + log2_binomial(2) + 2.0 * log2_binomial(degree),
        })
    }

    /// For finding the state of QUAD(q, n, n) from two blocks of its keystream. The second block is
    /// of degree four in the state.
    ///
    /// # Errors
    ///
    /// Unless `n` is from 1 to [`MAX_VARIABLES`].
    pub fn for_quad(n: usize) -> Result<Self, Error> {
        Self::new(n, n, n)
    }
}

/// The series f has integer coefficients of thousands of bits, whose signs floating point would
/// lose. It satisfies f′ = f·g with g = (n + 1)/(1 − t) − 2a·t/(1 − t²) − 4b·t³/(1 − t⁴), and so
/// (1 − t⁴)·f′ is f times a cubic: a recurrence in four terms.
fn operating_degree(n: usize, a: usize, b: usize) -> usize {
    let [n, a, b] = [n, a, b].map(|count| count as i64);
    let cubic = [n + 1, n + 1 - 2 * a, n + 1, n + 1 - 2 * a - 4 * b];
    let mut f = vec![BigInt::ZERO, BigInt::ZERO, BigInt::ZERO, BigInt::from(1)];
    let mut degree = 0;
    while f[3].sign() == Sign::Plus {
        let product: BigInt =
            f.iter().rev().zip(cubic).map(|(coefficient, factor)| coefficient * factor).sum();
        let next = (product + f.remove(0) * (degree - 3)) / (degree + 1);
        f.push(next);
        degree += 1;
    }
    degree as usize
}
