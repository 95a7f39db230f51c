//! The constants with which the back ends multiply in a small binary field.

mod definition;
mod embedding;

use core::fmt;

use crate::opaque;
use definition::Definition;
use embedding::Embedding;

/// A binary field of up to 256 elements, under any modulus or as any tower.
///
/// Elements of 1, 2, 4 or 8 bits tile a byte, from the least significant bit up. The other fields are
/// *loose*: each element has a byte to itself. No table here is ever indexed in memory by a field
/// element: each is loaded whole into a register.
pub struct ByteField {
    /// The bits that an element takes, which in a loose field are more than its `degree`.
    pub(crate) bits: usize,
    pub(crate) degree: usize,
    /// Without its leading term, once for each element of a byte. A tower or a loose field has none.
    pub(crate) packed_modulus: Option<u8>,
    /// The leading bit of each element of a byte.
    pub(crate) leading_bits: u8,
    /// For bit b of a scalar: in byte j, lowest first, its product with bit j of a byte.
    pub(crate) bit_products: [u64; 8],
    /// The same, as `gf2p8affine` takes it.
    pub(crate) bit_matrices: [u64; 8],
    /// For bit b of a scalar: its products with the 16 low nibbles, then with the 16 high nibbles. Those of any
    /// other scalar are the XOR of the ones that its bits select.
    pub(crate) nibble_products: [[u8; 32]; 8],
    /// For bit b of a nibble, and for the low and the high nibble of a scalar: the products of its 16
    /// values with that bit in a low nibble, then in a high one.
    pub(crate) products_by_nibble: [[[u8; 32]; 2]; 4],
    /// For GF(16): the logarithm of each element, and 0xff for 0.
    pub(crate) logarithms: [u8; 16],
    /// For GF(16): the powers of the generator in the low nibble, then in the high nibble.
    pub(crate) powers: [u8; 32],
    /// The inverse of each element, and 0 for 0.
    pub(crate) inverses: [u8; 256],
    /// The AES field, where `gf2p8mul` works, is a vector space over this one. So is a byte of packed
    /// elements, and ψ is an isomorphism between the two. Byte 7 − j of this is ψ of bit j. A loose
    /// field is no subfield, and has the identity for ψ.
    pub(crate) aes_basis: u64,
    /// The matrix of ψ, as `gf2p8affine` takes it.
    pub(crate) into_aes: u64,
    /// The matrix of ψ⁻¹.
    pub(crate) from_aes: u64,
    /// For each of eight packed elements: the number of its byte, eight times.
    pub(crate) element_bytes: [[u8; 8]; 8],
    /// For each of eight packed elements: the matrix that sends its byte to ψ of it alone.
    pub(crate) element_into_aes: [u64; 8],
}

impl ByteField {
    /// Derives the constants of GF(2)\[x\] modulo x^`bits` + `modulus`.
    ///
    /// # Panics
    ///
    /// If `bits` is not from 1 to 8, or the polynomial is reducible. In a constant, that is a
    /// compile-time error.
    pub const fn new(bits: usize, modulus: u8) -> Self {
        assert!(matches!(bits, 1..=8), "the elements must fit a byte");
        assert!(modulus as usize >> bits == 0, "give the modulus without its leading term");
        if !bits.is_power_of_two() {
            return Self::derive(Definition::Loose { degree: bits, modulus }, None);
        }
        let ones = (255 / ((1 << bits) - 1)) as u8;
        Self::derive(
            Definition::Embedded(Embedding::of_modulus(bits, modulus)),
            Some(ones * modulus),
        )
    }

    /// Derives the constants of this field's polynomials modulo z² + z + `norm`. The low half of an
    /// element is its constant term.
    ///
    /// # Panics
    ///
    /// Likewise, if an element takes a whole byte or the polynomial is reducible.
    pub const fn doubled(&self, norm: u8) -> Self {
        assert!(self.bits < 8, "the elements must fit a byte");
        assert!(norm >> self.bits == 0, "the norm must be an element of the base");
        let base = Embedding::new(self.bits, self.aes_basis.to_be_bytes());
        Self::derive(Definition::Embedded(base.doubled(norm)), None)
    }

    const fn derive(field: Definition, packed_modulus: Option<u8>) -> Self {
        let (Embedding { bits, into_aes: basis, from_aes }, degree) = field.basis_and_degree();
        let mut tables = Self {
            bits,
            degree,
            bit_matrices: [0; 8],
            packed_modulus,
            leading_bits: ((255 / ((1 << bits) - 1)) as u8) << (bits - 1),
            bit_products: [0; 8],
            nibble_products: [[0; 32]; 8],
            products_by_nibble: [[[0; 32]; 2]; 4],
            logarithms: [0xff; 16],
            powers: [0; 32],
            inverses: [0; 256],
            aes_basis: u64::from_be_bytes(basis),
            into_aes: matrix(basis),
            from_aes: matrix(from_aes),
            element_bytes: [[0; 8]; 8],
            element_into_aes: [0; 8],
        };
        const_for!(b in bits => {
            const_for!(j in 8 => {
                tables.bit_products[b] |= (field.scale(1 << j, 1 << b) as u64) << (8 * j);
            });
            tables.bit_matrices[b] = matrix(tables.bit_products[b].to_le_bytes());
            const_for!(nibble in 16 => {
                tables.nibble_products[b][nibble] = field.scale(nibble as u8, 1 << b);
                tables.nibble_products[b][16 + nibble] = field.scale((nibble as u8) << 4, 1 << b);
            });
        });
        const_for!(b in 8 => {
            const_for!(nibble in (if bits < 4 { 1 << bits } else { 16 }) => {
                const_for!(half in bits.div_ceil(4) => {
                    tables.products_by_nibble[b % 4][half][b / 4 * 16 + nibble] =
                        field.scale(1 << b, (nibble as u8) << (4 * half));
                });
            });
        });
        const_for!(element in 8 => {
            let mut columns = [0; 8];
            const_for!(b in bits => {
                columns[element * bits % 8 + b] = basis[b];
            });
            tables.element_bytes[element] = [(element * bits / 8) as u8; 8];
            tables.element_into_aes[element] = matrix(columns);
        });
        if bits == 4 {
            let (generator, mut power) = (field.generator_of_gf16(), 1);
            const_for!(exponent in 15 => {
                tables.logarithms[power as usize] = exponent as u8;
                (tables.powers[exponent], tables.powers[16 + exponent]) = (power, power << 4);
                power = field.scale(power, generator);
            });
        }
        const_for!(a in 1 << degree => {
            tables.inverses[a] = field.invert(a as u8);
        });
        tables
    }

    /// The number of bits that an element takes in a vector.
    #[inline(always)]
    pub const fn bits(&self) -> usize {
        self.bits
    }

    /// The degree over GF(2).
    #[inline(always)]
    pub const fn degree(&self) -> usize {
        self.degree
    }

    #[inline(always)]
    pub(crate) fn is_loose(&self) -> bool {
        self.degree < self.bits
    }

    /// `scalar` times each element that is packed in `byte`, in constant time.
    ///
    /// Two thirds of the work depend only on `scalar`, and so can move out of a loop.
    #[inline(always)]
    pub fn scale(&self, byte: u8, scalar: u8) -> u8 {
        const ONES: u64 = u64::from_ne_bytes([1; 8]);
        let by_bits =
            self.bit_products[..self.degree].iter().enumerate().fold(0, |sum, (b, products)| {
                sum ^ products & opaque(u64::from(scalar >> b & 1).wrapping_neg())
            });
        // Byte j keeps bit j, and adding 0x7f carries that to the top.
        let bits = ((((u64::from(byte) * ONES) & 0x8040_2010_0804_0201) + 0x7f * ONES) >> 7) & ONES;
        let terms = by_bits & (opaque(bits) * 0xff);
        [32, 16, 8].into_iter().fold(terms, |sum, half| sum ^ sum >> half) as u8
    }

    /// Splits the next eight elements off a packed vector, a byte each and 0 past its end.
    #[inline(always)]
    pub(crate) fn take_eight(&self, packed: &mut &[u8]) -> u64 {
        let mut word = match packed.first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None => packed.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        *packed = packed.get(self.bits..).unwrap_or_default();
        if self.bits < 8 {
            // Each step moves the upper half of every group of elements to its place.
            word &= (1 << (8 * self.bits)) - 1;
            for (half, starts) in [(4, 1), (2, 0x1_0000_0001), (1, 0x1_0001_0001_0001u64)] {
                let lower = word & (starts * ((1 << (half * self.bits)) - 1));
                word = lower | (word ^ lower) << (half * (8 - self.bits));
            }
        }
        word
    }

    /// Element `index` of a packed vector, or 0 past its end.
    #[inline(always)]
    pub(crate) fn element(&self, packed: &[u8], index: usize) -> u8 {
        let place = index * self.bits;
        let byte = packed.get(place / 8).copied().unwrap_or(0);
        (byte >> (place % 8)) & (u8::MAX >> (8 - self.bits))
    }
}

impl PartialEq for ByteField {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bit_products == other.bit_products
    }
}

impl Eq for ByteField {}

impl fmt::Debug for ByteField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GF(2^{})", self.degree)
    }
}

/// Moves bit j of byte i to bit i of byte j, by exchanging the corners of ever larger squares.
#[inline(always)]
pub const fn transpose_bits(rows: [u8; 8]) -> [u8; 8] {
    #[inline(always)]
    const fn exchange(word: u64, corners: u64, distance: u32) -> u64 {
        let difference = (word ^ word >> distance) & corners;
        word ^ difference ^ difference << distance
    }
    let word = exchange(u64::from_le_bytes(rows), 0x00aa_00aa_00aa_00aa, 7);
    exchange(exchange(word, 0x0000_cccc_0000_cccc, 14), 0xf0f0_f0f0, 28).to_le_bytes()
}

/// The map that sends bit j to `columns[j]`. `gf2p8affine` wants row i in byte 7 − i.
pub(crate) const fn matrix(columns: [u8; 8]) -> u64 {
    u64::from_be_bytes(transpose_bits(columns))
}
