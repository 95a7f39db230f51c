//! A map over a doubled field, in twice the variables over its base.

use mq_eval::Monomial;
use mq_field::{Doubled, Field, Matrix, add_scaled};

use super::{CentralMap, MAX_DIMENSION, Visitor, check_image};
use crate::{Element, Error};

/// Reads each variable and each equation of a map over GF(16)\[z\] as its two coefficients, the constant
/// one first. So pFLASH is C* over GF(256), with affine maps over GF(16).
pub struct Halved<C, B: Element> {
    inner: C,
    coefficients: Matrix<B>,
}

super::debug_without_fields!([C, B: Element] Halved<C, B>);

fn split<B: Element, const NORM: u8>(wholes: &[Doubled<B, NORM>], halves: &mut [B]) {
    for (whole, pair) in wholes.iter().zip(halves.as_chunks_mut().0) {
        *pair = [whole.bits(), whole.bits() >> B::DEGREE].map(|bits| B::from_number(bits.into()));
    }
}

impl<C: CentralMap<Field = Doubled<B, NORM>>, B: Element, const NORM: u8> Halved<C, B> {
    /// That form of `inner`.
    ///
    /// # Errors
    ///
    /// If it has more than [`MAX_DIMENSION`] variables or equations.
    pub fn new(inner: C) -> Result<Self, Error> {
        let (n, m) = (inner.variables(), inner.equations());
        mq_field::Error::check_range(
            "the variables and the equations",
            1,
            MAX_DIMENSION,
            n.max(m),
        )?;
        super::frame::check_shape(&inner)?;
        let mut sums = Matrix::zero(Monomial::position(2 * n, 2 * n, 2 * n) + 1, m)?;
        // Variable i is x₂ᵢ + z·x₂ᵢ₊₁, and the one after the last is 1.
        let basis = [Field::ONE, Doubled::new(1 << B::DEGREE)];
        let halves = |i: usize| (2 * i..=2 * n).zip(basis);
        for (row, (i, j)) in (0..=n).flat_map(|i| (i..=n).map(move |j| (i, j))).enumerate() {
            for ((a, u), (b, v)) in halves(i).flat_map(|a| halves(j).map(move |b| (a, b))) {
                let sum = sums.row_mut(Monomial::position(2 * n, a.min(b), a.max(b)));
                add_scaled(sum, u * v, inner.coefficients().row(row))?;
            }
        }
        let mut coefficients = Matrix::zero(sums.rows(), 2 * m)?;
        split(sums.elements(), coefficients.elements_mut());
        Ok(Self { inner, coefficients })
    }
}

impl<C: CentralMap<Field = Doubled<B, NORM>>, B: Element, const NORM: u8> CentralMap
    for Halved<C, B>
{
    type Field = B;

    fn variables(&self) -> usize {
        2 * self.inner.variables()
    }

    fn coefficients(&self) -> &Matrix<B> {
        &self.coefficients
    }

    fn for_each_preimage(&self, y: &[B], visit: Visitor<'_, B>) -> Result<(), Error> {
        check_image(self, y)?;
        let (mut wholes, mut x) = ([Doubled::ZERO; MAX_DIMENSION], [B::ZERO; 2 * MAX_DIMENSION]);
        for (whole, [low, high]) in
            wholes.iter_mut().zip(bytemuck::cast_slice::<B, u8>(y).as_chunks().0)
        {
            *whole = Doubled::new(low | high << B::DEGREE);
        }
        self.inner.for_each_preimage(&wholes[..y.len() / 2], &mut |wholes| {
            split(wholes, &mut x);
            visit(&x[..self.variables()])
        })
    }
}
