//! The explicit keys of LPSQR, in which each affine map is D_L·P_σ·C·P_ρ·D_R.
//!
//! The Ds are diagonal, the Ps are permutations, and C is a fixed circulant of zeros and ones whose
//! inverse has three ones a row. A key holds what the signer needs, in this order:
//!
//! | Bytes | Contents |
//! |---|---|
//! | ⌈coefficients/2⌉ | The central coefficients, a nibble each |
//! | n | The offset c of S |
//! | m | Q(c), by which T's offset makes P(0) zero |
//! | 2n, then 2m | The inverses of D_L and D_R, of S and then of T |
//! | ⌈10(n + m)/8⌉ | σ and ρ, of S and then of T, in five bits an entry |

use mq_field::Field;

use super::Design;
use crate::{Error, Generator, Role, Seed};

const INDEX_BITS: usize = 5;
/// The most rows, and so the indices that five bits give.
const MAX_SIDE: usize = 1 << INDEX_BITS;

/// The lengths of the parts of a key.
const fn part_lens(design: &Design) -> [usize; 5] {
    let (n, m) = (design.variables(), design.equations());
    let coefficients = design.entts_coefficients_before(3);
    [coefficients.div_ceil(2), n, m, 2 * (n + m), (2 * (n + m) * INDEX_BITS).div_ceil(8)]
}

pub(super) const fn key_len(design: &Design) -> usize {
    let [a, b, c, d, e] = part_lens(design);
    a + b + c + d + e
}

/// Number `index` in a list of numbers of `bits` each, from the lowest bit up.
fn number(list: &[u8], bits: usize, index: usize) -> u8 {
    let byte = |place: usize| list.get(place).copied().unwrap_or(0);
    let pair = u16::from_le_bytes([byte(index * bits / 8), byte(index * bits / 8 + 1)]);
    (pair >> (index * bits % 8)) as u8 & ((1 << bits) - 1)
}

/// Writes such a number over zeros.
fn set_number(list: &mut [u8], bits: usize, index: usize, value: u8) {
    let pair = (u16::from(value) << (index * bits % 8)).to_le_bytes();
    list[index * bits / 8..].iter_mut().zip(pair).for_each(|(byte, bits)| *byte |= bits);
}

/// A key of the right length.
#[derive(Clone, Copy)]
pub(super) struct Explicit<'a> {
    pub(super) design: &'a Design,
    pub(super) bytes: &'a [u8],
}

impl<'a> Explicit<'a> {
    fn part(self, index: usize) -> &'a [u8] {
        let lens = part_lens(self.design);
        &self.bytes[lens[..index].iter().sum()..][..lens[index]]
    }

    /// Gives the coefficients from the first of `layer` on.
    pub(super) fn coefficients(self, layer: usize) -> impl FnMut() -> u8 {
        let (nibbles, mut index) = (self.part(0), self.design.entts_coefficients_before(layer));
        move || {
            index += 1;
            number(nibbles, 4, index - 1)
        }
    }

    pub(super) fn offset(self) -> &'a [u8] {
        self.part(1)
    }

    pub(super) fn value_at_offset(self) -> &'a [u8] {
        self.part(2)
    }

    /// Visits the three elements in each row of the inverse matrix of S or T, with their rows and columns.
    pub(super) fn for_each_inverse_element<F: Field>(
        self,
        role: Role,
        mut visit: impl FnMut(usize, usize, F),
    ) {
        let (n, m) = (self.design.variables(), self.design.equations());
        let (side, start) = if role == Role::Input { (n, 0) } else { (m, 2 * n) };
        let (diagonals, indices) = (self.part(3), self.part(4));
        let diagonal = |i: usize| F::from_number(diagonals[start + i].into());
        let index = |i: usize| usize::from(number(indices, INDEX_BITS, start + i));
        // Where the ones of C⁻¹ are, as column minus row.
        let offsets = match side {
            16 => [0, 6, 11],
            20 => [1, 7, 14],
            22 => [0, 8, 15],
            24 => [0, 1, 9],
            28 => [0, 10, 19],
            _ => [1, 11, 22],
        };
        for row in 0..side {
            for offset in offsets {
                let column = index((index(side + row) + offset) % side);
                visit(row, column, diagonal(side + row) * diagonal(column));
            }
        }
    }

    /// Checks all but the value at the offset.
    pub(super) fn check(self) -> Result<(), Error> {
        let (n, m) = (self.design.variables(), self.design.equations());
        let (coefficients, indices) = (self.design.entts_coefficients_before(3), self.part(4));
        let is_permutation = |(start, side): (usize, usize)| {
            let seen = (start..start + side).map(|i| 1u64 << number(indices, INDEX_BITS, i));
            seen.fold(0, |all, bit| all | bit) == (1 << side) - 1
        };
        if (0..coefficients).any(|i| number(self.part(0), 4, i) == 0) {
            Err(Error::Malformed("a central coefficient is zero"))
        } else if number(self.part(0), 4, coefficients) | number(indices, INDEX_BITS, 2 * (n + m))
            != 0
        {
            Err(Error::Malformed("spare bits are set"))
        } else if self.part(3).contains(&0) {
            Err(Error::Malformed("a diagonal element is zero"))
        } else if ![(0, n), (n, n), (2 * n, m), (2 * n + m, m)].into_iter().all(is_permutation) {
            Err(Error::Malformed("a permutation has an entry twice, or one out of range"))
        } else {
            Ok(())
        }
    }
}

/// Draws a key from `seed`, and returns the place that is left for the value at the offset.
pub(super) fn draw(design: &Design, seed: &Seed, key: &mut [u8]) -> core::ops::Range<usize> {
    use mq_field::{Gf16, Gf256};

    let (lens, mut rest) = (part_lens(design), key);
    rest.fill(0);
    let [nibbles, offset, _, diagonals, indices] =
        lens.map(|len| rest.split_off_mut(..len).unwrap_or_default());
    let central = &mut Generator::new(seed, Role::Central, 0);
    for i in 0..design.entts_coefficients_before(3) {
        set_number(nibbles, 4, i, central.nonzero::<Gf16>().bits());
    }
    let (n, m) = (design.variables(), design.equations());
    for (role, side, start) in [(Role::Input, n, 0), (Role::Output, m, 2 * n)] {
        let generator = &mut Generator::new(seed, role, 0);
        if role == Role::Input {
            generator.fill_elements::<Gf256>(bytemuck::cast_slice_mut(offset));
        }
        diagonals[start..][..2 * side].fill_with(|| generator.nonzero::<Gf256>().bits());
        for first in [start, start + side] {
            let order = &mut core::array::from_fn::<_, MAX_SIDE, _>(|i| i as u8)[..side];
            generator.shuffle(order);
            (first..).zip(order).for_each(|(i, index)| set_number(indices, INDEX_BITS, i, *index));
        }
    }
    lens[0] + n..lens[0] + n + m
}
