//! Square roots, by Tonelli and Shanks.

use crate::{Field, MAX_DEGREE};

/// What taking square roots in `F` needs, found once.
///
/// With q − 1 = 2ˢ·t for odd t, a^((t + 1)/2) is a root of a up to a root of unity of order 2ˢ,
/// which is then removed a bit at a time. In characteristic 2 a root is a power of the Frobenius map.
#[derive(Clone, Debug)]
pub struct SquareRoots<F> {
    /// s.
    two_adicity: u32,
    /// (t − 1)/2 in base p, highest digit first.
    half_t: [u8; MAX_DEGREE],
    /// An element of order 2ˢ.
    root_of_unity: F,
}

impl<F: Field> SquareRoots<F> {
    /// Does the set-up, which takes about as long as two roots.
    pub fn new() -> Self {
        let p = F::CHARACTERISTIC;
        let mut roots =
            Self { two_adicity: 0, half_t: [p - 1; MAX_DEGREE], root_of_unity: -F::ONE };
        if p == 2 {
            return roots;
        }
        while halve(&mut roots.half_t[..F::DEGREE], p) == 0 {
            roots.two_adicity += 1;
        }
        if roots.two_adicity > 1 {
            // Half of all elements are not squares, but in a tower a whole subfield may be. So the
            // candidates have all their coordinates set. Only under a reducible modulus do all fail.
            let candidate = |i: u128| {
                F::from_coordinates(|_| Field::ONE) * F::from_number(i / 2) + F::from_number(i)
            };
            let mut powers = (1..1 << 12).map(candidate).map(|z| z * roots.power(z).square());
            let has_full_order =
                |g: &F| (1..roots.two_adicity).fold(*g, |power, _| power.square()) == -F::ONE;
            roots.root_of_unity = powers.find(has_full_order).unwrap_or(F::ONE);
        }
        roots
    }

    /// A square root of `a`, if there is one.
    pub fn of(&self, a: F) -> Option<F> {
        if F::CHARACTERISTIC == 2 {
            return Some(a.frobenius(F::DEGREE - 1));
        }
        // root² = a·error throughout, and the order of the error halves in each round.
        let power = self.power(a);
        let (mut root, mut error, mut unity) = (a * power, a * power.square(), self.root_of_unity);
        for order_bits in (1..self.two_adicity).rev() {
            let is_done =
                ((1..order_bits).fold(error, |power, _| power.square()) - F::ONE).is_zero();
            root = (root * unity).select(root, is_done);
            unity = unity.square();
            error = (error * unity).select(error, is_done);
        }
        (root.square() - a).is_zero().to_bool().then_some(root)
    }

    /// a^((t − 1)/2), by Horner's rule with the Frobenius map.
    fn power(&self, a: F) -> F {
        self.half_t[..F::DEGREE]
            .iter()
            .fold(F::ONE, |power, &digit| power.frobenius(1) * a.pow_vartime(digit.into()))
    }
}

impl<F: Field> Default for SquareRoots<F> {
    fn default() -> Self {
        Self::new()
    }
}

/// Halves the number with these `digits` in base `p`, and returns the remainder.
fn halve(digits: &mut [u8], p: u8) -> u16 {
    digits.iter_mut().fold(0, |remainder, digit| {
        let value = remainder * u16::from(p) + u16::from(*digit);
        *digit = (value / 2) as u8;
        value % 2
    })
}
