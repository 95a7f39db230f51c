//! A product in GF(2³²) from 135 products of bits, where the schoolbook takes 1,024.
//!
//! An element is a polynomial of degree 7 over GF(16), so the product of two follows from their values at 15
//! *nodes*. Karatsuba's method takes 9 products of bits at each. In all, a·b = Σ fᵣ(a)·fᵣ(b)·wᵣ, where the *form*
//! fᵣ is the parity of some bits and the *weight* wᵣ is an element. A long sum of products is therefore 135
//! sums over GF(2), which are weighed once.

use std::array;
use std::sync::LazyLock;

use mq_field::gf2e32::{Basis, Method, Subfield};
use mq_field::{Field, Gf2e32, Gf16};

const NODES: usize = 15;

/// The bits of a nibble whose parities are multiplied: the low half, the high half or their sum, and
/// the same within that.
pub(crate) const KARATSUBA: [u32; 9] =
    [0b0001, 0b0010, 0b0011, 0b0100, 0b1000, 0b1100, 0b0101, 0b1010, 0b1111];

pub(crate) const FORMS: usize = NODES * KARATSUBA.len();

pub(crate) struct Bilinear {
    /// For each node, and each bit of the value there, the bits of an element whose parity that is.
    pub(crate) node_bits: [[u32; 4]; NODES],
    /// For each form, the bits of an element whose parity it is.
    pub(crate) forms: [u32; FORMS],
    pub(crate) weights: [u32; FORMS],
}

pub(crate) static BILINEAR: LazyLock<Bilinear> = LazyLock::new(|| {
    let tower = Method::new(Subfield::Gf16, Basis::Polynomial);
    let value_at = |node: usize, element: u32| {
        let nibbles = tower.encode(Gf2e32::new(element));
        let coefficients = (0..8).map(|i| Gf16::new((nibbles >> (4 * i) & 15) as u8));
        coefficients.rfold(Gf16::ZERO, |sum, next| sum * Gf16::new(node as u8) + next).bits()
    };
    let node_bits: [[u32; 4]; NODES] = array::from_fn(|node| {
        array::from_fn(|bit| {
            (0..32).map(|b| u32::from(value_at(node, 1 << b) >> bit & 1) << b).sum()
        })
    });

    let (x, y, embedded) = (tower.decode(2), tower.decode(16), |node| tower.decode(node as u32));
    let lagrange = |node: usize| {
        let others = (0..NODES).filter(|&other| other != node).map(embedded);
        others.fold(Gf2e32::ONE, |product, other| {
            product * (y - other) * (embedded(node) - other).invert_or_zero()
        })
    };
    // With halves that are z apart, Karatsuba's three products have these weights.
    let karatsuba = |z: Gf2e32| [Gf2e32::ONE + z, z + z * z, z];
    Bilinear {
        node_bits,
        forms: array::from_fn(|r| {
            ones(KARATSUBA[r % 9]).fold(0, |form, bit| form ^ node_bits[r / 9][bit])
        }),
        weights: array::from_fn(|r| {
            (lagrange(r / 9) * karatsuba(x * x)[r / 3 % 3] * karatsuba(x)[r % 3]).bits()
        }),
    }
});

/// The places of the bits that are set.
pub(crate) fn ones(mask: u32) -> impl Iterator<Item = usize> {
    (0..32).filter(move |bit| mask >> bit & 1 == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both sides are bilinear, so this covers all pairs of elements.
    #[test]
    fn it_multiplies_every_pair_of_basis_elements() {
        for (i, j) in (0..32).flat_map(|i| (0..32).map(move |j| (i, j))) {
            let terms = BILINEAR.forms.iter().zip(BILINEAR.weights);
            let product =
                terms.fold(0, |sum, (form, weight)| sum ^ ((form >> i & form >> j & 1) * weight));
            assert_eq!(Gf2e32::new(product), Gf2e32::new(1 << i) * Gf2e32::new(1 << j));
        }
    }
}
