//! The invertible cycle of three variables.

use alloc::collections::BTreeMap;
use alloc::{vec, vec::Vec};

use mq_field::{Error as InputError, Field, Matrix};

use super::conjugates::{Conjugates, Frobenius};
use super::field::{constant_of, with_vector};
use super::{
    BigField, CentralMap, Factor, Term, Visitor, check_image, expand, first_draw, root_randomness,
};
use crate::Error;

/// Broken by Fouque, Macario-Rat, Perret and Stern (2008) unless it has a prefix: 3IC, the map
/// (X₁, X₂, X₃) ↦ (X₁·X₂, X₂·X₃, X₃·X₁).
///
/// With r = ±1/√(Y₁·Y₂·Y₃), the preimages are r·(Y₃·Y₁, Y₁·Y₂, Y₂·Y₃). **If a Y is zero, none is
/// visited:** there are then none, or as many as the big field has elements.
pub struct InvertibleCycle<E: BigField> {
    coefficients: Matrix<E::Base>,
    roots: InverseRoots<E>,
}

super::debug_without_fields!([E: BigField] InvertibleCycle<E>);

impl<E: BigField> InvertibleCycle<E> {
    /// The map.
    ///
    /// # Errors
    ///
    /// If p is odd and p^d is above 2¹⁶, where d is the largest power of 2 that divides the degree.
    pub fn new() -> Result<Self, Error> {
        let term = |equation| Term {
            equation,
            coefficient: E::ONE,
            factors: [Factor::Power(equation, 0), Factor::Power((equation + 1) % 3, 0)],
        };
        Ok(Self { roots: InverseRoots::new()?, coefficients: expand(3, 3, (0..3).map(term))? })
    }
}

impl<E: BigField> CentralMap for InvertibleCycle<E> {
    type Field = E::Base;

    fn variables(&self) -> usize {
        3 * E::DIMENSION
    }

    fn coefficients(&self) -> &Matrix<E::Base> {
        &self.coefficients
    }

    fn for_each_preimage(&self, y: &[E::Base], visit: Visitor<'_, E::Base>) -> Result<(), Error> {
        check_image(self, y)?;
        let [y1, y2, y3] = [0, 1, 2].map(|i| E::from_vector(&y[i * E::DIMENSION..]));
        let y1_y2 = y1 * y2;
        let Some(r) = self.roots.of(y1_y2 * y3) else { return Ok(()) };
        let r_y3 = r * y3;
        let x = [r_y3 * y1, r * y1_y2, r_y3 * y2];
        with_vector(&x, &mut *visit)?;
        if E::CHARACTERISTIC == 2 { Ok(()) } else { with_vector(&x.map(|x| -x), visit) }
    }
}

/// a ↦ 1/√a. Both ways reduce that to the norm of a in a small subfield.
enum InverseRoots<E: BigField> {
    /// The other conjugates of a multiply up to its norm over a, and a root is a power of the Frobenius map.
    /// The norm goes down through each of the `halves`, and then a subfield of odd degree.
    Even {
        halves: Vec<Frobenius<E>>,
        odd: Option<(Conjugates<E>, Frobenius<E>)>,
        root: Frobenius<E>,
    },
    /// The subfield of Q = p^d elements has an odd index, so the norm is a^s for an odd s. With
    /// b = a^((s − 1)/2), the result is b/√(b²·a).
    Odd { half_power: HalfPower<E>, of_squares: BTreeMap<Vec<u8>, E> },
}

/// a ↦ a^((s − 1)/2). That exponent is (Q + 1)/2 times Q·(1 + Q² + Q⁴ + …), and the first factor is
/// 1 + (1 + p + … + p^(d − 1))·(p − 1)/2.
struct HalfPower<E: BigField> {
    first_conjugates: Conjugates<E>,
    every_other: Conjugates<E>,
    next: Frobenius<E>,
}

impl<E: BigField> HalfPower<E> {
    fn of(&self, a: E) -> E {
        let power =
            a * self.first_conjugates.product(a).pow_vartime((E::CHARACTERISTIC / 2).into());
        self.next.of(self.every_other.product(power))
    }
}

impl<E: BigField> InverseRoots<E> {
    fn new() -> Result<Self, Error> {
        let k = E::DIMENSION;
        if E::CHARACTERISTIC == 2 {
            let (halves, rest) = (
                (1..=k.trailing_zeros()).map(|i| Frobenius::over_base(k >> i)),
                k >> k.trailing_zeros(),
            );
            let odd =
                (rest > 1).then_some((Conjugates::new(1, rest - 1)?, Frobenius::over_base(1)?));
            return Ok(Self::Even {
                halves: halves.collect::<Result<_, _>>()?,
                odd,
                root: Frobenius::new(E::DEGREE - 1)?,
            });
        }
        let d = 1 << k.trailing_zeros();
        let order = usize::from(E::CHARACTERISTIC).saturating_pow(d as u32);
        InputError::check_range("the size of the table of square roots", 1, 1 << 16, order)?;
        let half_power = HalfPower {
            first_conjugates: Conjugates::new(1, d)?,
            every_other: Conjugates::new(2 * d, k / d / 2)?,
            next: Frobenius::over_base(d)?,
        };
        let random = &mut root_randomness();
        let powers: Vec<E> = first_draw(|| {
            let a: E = random.nonzero();
            let g = half_power.of(a).square() * a;
            let next = |&power: &E| Some(power * g).filter(|&next| next != E::ONE);
            let powers = Vec::from_iter(core::iter::successors(Some(E::ONE), next).take(order));
            Ok((powers.len() == order - 1).then_some(powers))
        })?;
        let entry = |i: usize| {
            let mut key = vec![0; k];
            powers[2 * i].write_vector(bytemuck::cast_slice_mut(&mut key));
            (key, powers[(powers.len() - i) % powers.len()])
        };
        Ok(Self::Odd { of_squares: (0..powers.len() / 2).map(entry).collect(), half_power })
    }

    /// `None` for 0 and for what is no square.
    fn of(&self, a: E) -> Option<E> {
        match self {
            Self::Even { halves, odd, root } => {
                let (mut norm, mut others) = (a, None);
                let mut take = |conjugates: &dyn Fn(E) -> E| {
                    let factor = conjugates(norm);
                    (norm, others) =
                        (norm * factor, Some(others.map_or(factor, |others| others * factor)));
                };
                halves.iter().for_each(|half| take(&|norm| half.of(norm)));
                odd.iter().for_each(|(chain, next)| take(&|norm| next.of(chain.product(norm))));
                let inverse = E::from_vector(&[constant_of(norm).invert()?]);
                Some(root.of(others.unwrap_or(E::ONE) * inverse))
            }
            Self::Odd { half_power, of_squares } => {
                let b = half_power.of(a);
                let root =
                    with_vector(&[b.square() * a], |key| of_squares.get(bytemuck::cast_slice(key)));
                Some(b * *root?)
            }
        }
    }
}
