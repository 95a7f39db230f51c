//! The constants with which the back ends multiply in a small binary field.

use core::fmt;

/// GF(2), GF(4), GF(16) or GF(256) under any modulus: a field whose elements tile a byte.
///
/// Elements are packed from the least significant bit up. No table here is ever indexed in memory
/// by a field element: each is loaded whole into a register.
pub struct ByteField {
    pub(crate) bits: usize,
    /// The modulus without its leading term, once for each element of a byte.
    pub(crate) packed_modulus: u8,
    /// The leading bit of each element of a byte.
    pub(crate) leading_bits: u8,
    /// For xᵇ: its products with the 16 low nibbles, then with the 16 high nibbles. Those of any
    /// other scalar are the XOR of the ones that its bits select.
    pub(crate) nibble_products: [[u8; 32]; 8],
    /// For GF(16): the logarithm of each element, and 0xff for 0.
    pub(crate) logarithms: [u8; 16],
    /// For GF(16): the powers of the generator in the low nibble, then in the high nibble.
    pub(crate) powers: [u8; 32],
    /// The inverse of each element, and 0 for 0.
    pub(crate) inverses: [u8; 256],
    /// The AES field, where `gf2p8mul` works, is a vector space over this one. So is a byte of packed
    /// elements, and ψ is an isomorphism between the two. Byte 7 − j of this is ψ of bit j.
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

/// GF(2)\[x\] modulo x^`bits` + `modulus`, for deriving constants. Not constant time.
#[derive(Clone, Copy)]
struct Definition {
    bits: usize,
    modulus: u8,
}

const AES_FIELD: Definition = Definition { bits: 8, modulus: 0x1b };

impl ByteField {
    /// Derives the constants of GF(2)\[x\] modulo x^`bits` + `modulus`.
    ///
    /// # Panics
    ///
    /// If `bits` is not 1, 2, 4 or 8, or the polynomial is reducible. In a constant, that is a
    /// compile-time error.
    pub const fn new(bits: usize, modulus: u8) -> Self {
        assert!(matches!(bits, 1 | 2 | 4 | 8), "the elements must tile a byte");
        assert!(modulus as usize >> bits == 0, "give the modulus without its leading term");
        let field = Definition { bits, modulus };
        let ones = (255 / ((1 << bits) - 1)) as u8;
        let basis = field.aes_basis();
        let mut tables = Self {
            bits,
            packed_modulus: ones * modulus,
            leading_bits: ones << (bits - 1),
            nibble_products: [[0; 32]; 8],
            logarithms: [0xff; 16],
            powers: [0; 32],
            inverses: [0; 256],
            aes_basis: u64::from_be_bytes(basis),
            into_aes: matrix(basis),
            from_aes: inverse_matrix(basis),
            element_bytes: [[0; 8]; 8],
            element_into_aes: [0; 8],
        };
        const_for!(b in bits => {
            const_for!(nibble in 16 => {
                tables.nibble_products[b][nibble] = field.scale(nibble as u8, 1 << b);
                tables.nibble_products[b][16 + nibble] = field.scale((nibble as u8) << 4, 1 << b);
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
            // x has order 5 under x⁴ + x³ + x² + x + 1, and there x + 1 generates the group.
            let (generator, mut power) = (if modulus == 0b1111 { 0b11 } else { 0b10 }, 1);
            const_for!(exponent in 15 => {
                tables.logarithms[power as usize] = exponent as u8;
                (tables.powers[exponent], tables.powers[16 + exponent]) = (power, power << 4);
                power = field.mul(power, generator);
            });
        }
        const_for!(a in 1 << bits => {
            tables.inverses[a] = field.invert(a as u8);
        });
        tables
    }

    /// The number of bits in an element.
    #[inline(always)]
    pub const fn bits(&self) -> usize {
        self.bits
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
        (self.bits, self.packed_modulus) == (other.bits, other.packed_modulus)
    }
}

impl Eq for ByteField {}

impl fmt::Debug for ByteField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GF(2^{})", self.bits)
    }
}

impl Definition {
    const fn mul(self, a: u8, b: u8) -> u8 {
        let (mut shifted, mut product) = (a as u16, 0);
        const_for!(i in self.bits => {
            product ^= shifted * (b as u16 >> i & 1);
            shifted <<= 1;
            shifted ^= (shifted >> self.bits) * (1 << self.bits | self.modulus as u16);
        });
        product as u8
    }

    /// a^(q − 2), as the product of a², a⁴, …, a^(q/2). In GF(2) that is `a` itself.
    const fn invert(self, a: u8) -> u8 {
        let (mut square, mut inverse) = (a, (a != 0) as u8);
        const_for!(_step in self.bits - 1 => {
            square = self.mul(square, square);
            inverse = self.mul(inverse, square);
        });
        assert!(a == 0 || self.mul(a, inverse) == 1, "the modulus is reducible");
        inverse
    }

    /// Multiplies each element packed in `byte` by `scalar`.
    const fn scale(self, byte: u8, scalar: u8) -> u8 {
        let mut product = 0;
        const_for!(i in 8 / self.bits => {
            let element = (byte >> (i * self.bits)) & (u8::MAX >> (8 - self.bits));
            product |= self.mul(element, scalar) << (i * self.bits);
        });
        product
    }

    /// ψ of each bit. Element i is embedded and multiplied by the i-th power of the AES field's x,
    /// and those powers are a basis over any subfield.
    const fn aes_basis(self) -> [u8; 8] {
        let (embedding, mut basis) = (self.embedding(), [0; 8]);
        const_for!(j in 8 => {
            basis[j] = AES_FIELD.mul(embedding[j % self.bits], 1 << (j / self.bits));
        });
        basis
    }

    /// The images of 1, x, x², … in the AES field: the powers of a root of the modulus.
    const fn embedding(self) -> [u8; 8] {
        const_for!(root in 256 => {
            let (mut powers, mut power, mut low_terms) = ([0; 8], 1, 0);
            const_for!(j in self.bits => {
                powers[j] = power;
                low_terms ^= power * (self.modulus >> j & 1);
                power = AES_FIELD.mul(power, root as u8);
            });
            if power == low_terms {
                return powers;
            }
        });
        panic!("the modulus is reducible")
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

/// The map that sends `columns[j]` to bit j, found by trying every row.
const fn inverse_matrix(columns: [u8; 8]) -> u64 {
    let mut rows = [0; 8];
    const_for!(row in 256 => {
        let mut parities = 0u32;
        const_for!(j in 8 => {
            parities |= ((row as u8 & columns[j]).count_ones() & 1) << j;
        });
        if parities.is_power_of_two() {
            rows[parities.trailing_zeros() as usize] = row as u8;
        }
    });
    u64::from_be_bytes(rows)
}
