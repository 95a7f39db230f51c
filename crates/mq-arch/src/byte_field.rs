//! The constants with which the back ends multiply in a small binary field.

use core::fmt;

/// GF(2), GF(4), GF(16) or GF(256) under any modulus: a field whose elements tile a byte.
///
/// Elements are packed from the least significant bit up. Multiplying such a byte by a scalar is a
/// GF(2)-linear map, and that map is in turn linear in the scalar. So each table below describes
/// the scalars 1, x, x², …, and the table of any other scalar is the XOR of those that its bits
/// select. No table is ever indexed by a field element.
pub struct ByteField {
    pub(crate) bits: usize,
    /// The modulus without its leading term, once for each element of a byte.
    pub(crate) packed_modulus: u8,
    /// The leading bit of each element of a byte.
    pub(crate) leading_bits: u8,
    /// For xᵇ: its products with the 16 low nibbles, then with the 16 high nibbles.
    pub(crate) nibble_products: [[u8; 32]; 8],
    /// For xᵇ: the matrix of multiplication, as `gf2p8affine` takes it.
    pub(crate) matrices: [u64; 8],
    /// For bit b: the place of that bit in each of eight packed elements.
    pub(crate) bit_places: [[u64; 8]; 8],
    /// The inverse of each element, and 0 for 0. Read whole, as tables for a byte shuffle.
    pub(crate) inverses: [u8; 256],
    /// The matrix that embeds one element in the AES field, where `gf2p8mul` works.
    pub(crate) into_aes: u64,
    /// A left inverse of `into_aes`.
    pub(crate) from_aes: u64,
}

/// `for` is not yet allowed in a `const fn`.
macro_rules! const_for {
    ($index:ident in $end:expr => $body:block) => {
        let mut $index = 0;
        while $index < $end {
            $body
            $index += 1;
        }
    };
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
        let embedding = field.embedding();
        let mut tables = Self {
            bits,
            packed_modulus: ones * modulus,
            leading_bits: ones << (bits - 1),
            nibble_products: [[0; 32]; 8],
            matrices: [0; 8],
            bit_places: [[0; 8]; 8],
            inverses: [0; 256],
            into_aes: matrix(embedding),
            from_aes: left_inverse(embedding, bits),
        };
        const_for!(b in bits => {
            const_for!(nibble in 16 => {
                tables.nibble_products[b][nibble] = field.scale(nibble as u8, 1 << b);
                tables.nibble_products[b][16 + nibble] = field.scale((nibble as u8) << 4, 1 << b);
            });
            let mut columns = [0; 8];
            const_for!(j in 8 => {
                columns[j] = field.scale(1 << j, 1 << b);
                tables.bit_places[b][j] = 1 << (j * bits + b);
            });
            tables.matrices[b] = matrix(columns);
        });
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

/// The map that sends bit j to `columns[j]`. `gf2p8affine` wants row i in byte 7 − i.
const fn matrix(columns: [u8; 8]) -> u64 {
    let mut rows = [0; 8];
    const_for!(i in 8 => {
        const_for!(j in 8 => {
            rows[i] |= (columns[j] >> i & 1) << j;
        });
    });
    u64::from_be_bytes(rows)
}

/// A matrix that sends `columns[j]` to bit j for each j below `rank`, found by trying every row.
const fn left_inverse(columns: [u8; 8], rank: usize) -> u64 {
    let mut rows = [0; 8];
    const_for!(row in 256 => {
        let mut parities = 0u32;
        const_for!(j in rank => {
            parities |= ((row as u8 & columns[j]).count_ones() & 1) << j;
        });
        if parities.is_power_of_two() {
            rows[parities.trailing_zeros() as usize] = row as u8;
        }
    });
    u64::from_be_bytes(rows)
}
