//! The terms of a quadratic polynomial, and their order.

/// A term of a quadratic polynomial.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Monomial {
    /// xᵢ·xⱼ, with i ≤ j.
    Quadratic(usize, usize),
    /// xᵢ.
    Linear(usize),
    /// 1.
    Constant,
}

impl Monomial {
    /// All those in `variables`, in the order of a system's coefficients: for each i, xᵢ·xᵢ to
    /// xᵢ·xₙ₋₁ and then xᵢ; and last of all 1. That is the order of xᵢ·xⱼ with one more variable, xₙ = 1.
    pub fn all(variables: usize) -> impl Iterator<Item = Self> {
        let row =
            move |i| (i..variables).map(move |j| Self::Quadratic(i, j)).chain([Self::Linear(i)]);
        (0..variables).flat_map(row).chain([Self::Constant])
    }

    /// The position of xᵢ·xⱼ among those, for i ≤ j ≤ `variables`.
    pub const fn position(variables: usize, i: usize, j: usize) -> usize {
        i * (2 * variables + 1 - i) / 2 + j
    }
}
