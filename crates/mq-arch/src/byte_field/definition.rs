//! The arithmetic from which the tables of a field are derived. It is not constant time.

use super::Embedding;

#[derive(Clone, Copy)]
pub(super) enum Definition {
    /// A subfield of the AES field.
    Embedded(Embedding),
    /// GF(2)\[x\] modulo x^`degree` + `modulus`, with one element a byte.
    Loose { degree: usize, modulus: u8 },
}

impl Definition {
    pub(super) const fn basis_and_degree(self) -> (Embedding, usize) {
        const BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
        match self {
            Self::Embedded(embedding) => (embedding, embedding.bits),
            Self::Loose { degree, .. } => {
                (Embedding { bits: 8, into_aes: BITS, from_aes: BITS }, degree)
            }
        }
    }

    /// Multiplies each element packed in `byte` by `scalar`. Bits that belong to no element count as 0.
    pub(super) const fn scale(self, byte: u8, scalar: u8) -> u8 {
        let (degree, modulus) = match self {
            Self::Embedded(embedding) => return embedding.scale(byte, scalar),
            Self::Loose { degree, modulus } => (degree, modulus),
        };
        let (mut multiple, mut product) = (byte % (1 << degree), 0);
        const_for!(j in degree => {
            product ^= multiple * (scalar >> j & 1);
            multiple = (multiple << 1) ^ ((1 << degree | modulus) * (multiple >> (degree - 1)));
        });
        product
    }

    /// a^(q − 2), as the product of a², a⁴, …, a^(q/2), and 0 for 0.
    pub(super) const fn invert(self, a: u8) -> u8 {
        let (mut square, mut inverse) = (a, (a != 0) as u8);
        const_for!(_step in self.basis_and_degree().1 - 1 => {
            square = self.scale(square, square);
            inverse = self.scale(inverse, square);
        });
        assert!(a == 0 || self.scale(inverse, a) == 1, "the modulus is reducible");
        inverse
    }

    /// The first element whose order divides neither 3 nor 5.
    pub(super) const fn generator_of_gf16(self) -> u8 {
        let mut candidate = 2;
        loop {
            let square = self.scale(candidate, candidate);
            let cube = self.scale(square, candidate);
            if cube != 1 && self.scale(cube, square) != 1 {
                return candidate;
            }
            candidate += 1;
        }
    }
}
