//! GF(2³²) as four bytes over GF(256).

use core::array;

use crate::Field;

/// A field of 2³² elements, written over [`Gf256`](crate::Gf256) in the basis 1, y, y², y³.
///
/// A *word* is an element's encoding as a little-endian integer. A *tower word* has its coefficients
/// as its bytes, lowest first.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct ByteTower {
    /// The tower word of each bit of a word.
    pub enter: [u32; 32],
    /// The word of each bit of a tower word.
    pub leave: [u32; 32],
    /// The coefficients of y⁴.
    pub fourth_power: [u8; 4],
}

impl ByteTower {
    /// Finds such a basis, if `F` has 2³² elements and encodes each in four bytes.
    pub fn of<F: Field>() -> Option<Self> {
        if (F::CHARACTERISTIC, F::DEGREE, F::ENCODED_LEN) != (2, 32, 4) {
            return None;
        }
        let word = |element: F| {
            let mut bytes = [0; 4];
            element.encode(&mut bytes).map_or(0, |()| u32::from_le_bytes(bytes))
        };
        // Norms lie in the subfield, where 8 elements in 256 are roots of the AES polynomial.
        let mut candidates = (2..1 << 32).map(F::from_number);
        let is_root =
            |x: &F| [0, 1, 3, 4, 8].map(|k| x.pow_vartime(k)).into_iter().sum::<F>() == F::ZERO;
        let x = candidates.clone().map(|element| element.pow_vartime(0x0101_0101)).find(is_root)?;
        let y = candidates.find(|&y| y.frobenius(16) != y)?;

        let leave = array::from_fn(|bit| {
            word(x.pow_vartime(bit as u128 % 8) * y.pow_vartime(bit as u128 / 8))
        });
        let enter = inverse(leave);
        Some(Self {
            enter,
            leave,
            fourth_power: apply(&enter, word(y.pow_vartime(4))).to_le_bytes(),
        })
    }
}

/// The XOR of the `columns` that the bits of `word` select.
pub(crate) fn apply(columns: &[u32; 32], word: u32) -> u32 {
    let mask = |bit: usize| mq_arch::opaque(u64::from(word >> bit & 1).wrapping_neg()) as u32;
    columns.iter().enumerate().fold(0, |sum, (bit, column)| sum ^ column & mask(bit))
}

/// The inverse map, by elimination on each column beside the bit that selects it.
pub(crate) fn inverse(columns: [u32; 32]) -> [u32; 32] {
    let mut pairs: [u64; 32] = array::from_fn(|bit| u64::from(columns[bit]) | 1 << (32 + bit));
    for bit in 0..32 {
        let pivot = (bit..32).find(|&i| pairs[i] >> bit & 1 == 1).expect("the columns are a basis");
        pairs.swap(bit, pivot);
        for i in (0..32).filter(|&i| i != bit) {
            pairs[i] ^= pairs[bit] * (pairs[i] >> bit & 1);
        }
    }
    pairs.map(|pair| (pair >> 32) as u32)
}
