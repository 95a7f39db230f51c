//! Multiplication by two 16-entry tables held in registers.
//!
//! The product of a scalar and a byte is the XOR of its products with the two nibbles, and a byte
//! shuffle looks up a whole vector of nibbles at once. A shuffle reads no memory, so the nibbles
//! may be secret.

use super::prime::IntegerLanes;
use super::{Arithmetic, Products};
use crate::{ByteField, Kernel, transpose_bits};

/// What a back end adds to [`Simd`] to multiply this way. A *table* is 16 bytes, repeated to fill
/// a vector.
pub(crate) trait ByteShuffle: IntegerLanes {
    /// The first 16 of `table`, as a table.
    fn load_table(self, table: &[u8]) -> Self::Vector;

    /// Makes two tables of the first 32 bytes of `tables`.
    fn split_tables(self, tables: [Self::Vector; 2]) -> [Self::Vector; 2];

    /// For each index, its entry if it is below 16, and 0 if its top bit is set. Others are unspecified.
    fn shuffle(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;

    /// The sum of each pair of lanes, or 255 if that is less.
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `a` in the lanes where `flags` is from 1 to 127, and 0 where it is 0.
    fn keep_if(self, a: Self::Vector, flags: Self::Vector) -> Self::Vector;

    /// For each index, its entry if it is below 16 and otherwise 0.
    #[inline(always)]
    fn lookup(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector {
        self.shuffle(table, self.saturating_add(indices, self.splat(0x70)))
    }
}

/// For each of eight lanes and each bit of a nibble: the shuffle that copies that lane to the entries
/// whose numbers have that bit.
const DEALS: &[[[u8; 32]; 4]; 8] = &{
    let mut deals = [[[0x80; 32]; 4]; 8];
    const_for!(deal in 32 => {
        const_for!(entry in 32 => {
            if entry >> (deal % 4) & 1 == 1 {
                deals[deal / 4][deal % 4][entry] = (deal / 4) as u8;
            }
        });
    });
    deals
};

/// The same by bits, with 16 entries for each lane.
const NARROW_DEALS: &[[u8; 8 * 16]; 4] = &{
    let mut deals = [[0; 8 * 16]; 4];
    const_for!(bit in 4 => {
        const_for!(entry in 8 * 16 => {
            deals[bit][entry] = DEALS[entry / 16][bit][entry % 16];
        });
    });
    deals
};

/// The arithmetic of the SSSE3, AVX2 and NEON back ends. GF(16) has shortcuts, in loops too tight to test
/// for it, so it is a type of its own.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle<S, const GF16: bool = false>(S, &'static ByteField);

impl<S: ByteShuffle> Shuffle<S> {
    #[inline]
    pub(crate) fn integer_lanes(simd: S) -> S {
        simd
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(simd: S, field: &'static ByteField, kernel: K) -> K::Output {
        if field.bits == 4 {
            Self::run_nibbles(simd, field, kernel)
        } else {
            super::run(Self(simd, field), kernel)
        }
    }

    #[inline]
    pub(crate) fn run_nibbles<K: Kernel>(
        simd: S,
        field: &'static ByteField,
        kernel: K,
    ) -> K::Output {
        super::run(Shuffle::<S, true>(simd, field), kernel)
    }
}

impl<S: ByteShuffle, const GF16: bool> Shuffle<S, GF16> {
    /// In GF(16), the logarithms of the 16 products with the element that fills `splat`. That of 0
    /// keeps its top bit through all this, and so looks up 0.
    #[inline(always)]
    fn product_logarithms(self, splat: S::Vector) -> S::Vector {
        let (simd, logarithms) = (self.0, self.0.load_table(&self.1.logarithms));
        let sums = simd.saturating_add(logarithms, simd.shuffle(logarithms, splat));
        simd.subtract_if_possible(sums, simd.splat(15))
    }

    /// The 32 nibble products of the element that fills `splat`, in as many vectors as they need.
    #[inline(always)]
    fn nibble_products(self, splat: S::Vector) -> [S::Vector; 2] {
        let Self(simd, field) = self;
        let mut products = [simd.splat(0); 2];
        for (i, part) in products[..32 / S::LANES].iter_mut().enumerate() {
            for b in 0..8 {
                // Bit 7 would read as a minus sign.
                let (bits, place) =
                    if b < 7 { (splat, b) } else { (simd.shift_right(splat, 1), 6) };
                let of_power = simd.load(&field.nibble_products[b][i * S::LANES..]);
                *part =
                    simd.xor(*part, simd.keep_if(of_power, simd.and(bits, simd.splat(1 << place))));
            }
        }
        products
    }

    #[inline(always)]
    fn product(self, nibbles: &[S::Vector; 2], tables: &[S::Vector; 2]) -> S::Vector {
        self.0.xor(self.0.shuffle(tables[0], nibbles[0]), self.0.shuffle(tables[1], nibbles[1]))
    }
}

impl<S: ByteShuffle, const GF16: bool> Products for Shuffle<S, GF16> {
    type Simd = S;
    /// The products with the low nibbles, then with the high ones.
    type Scalar = [u8; 32];
    /// The low nibbles and the high nibbles.
    type Operand = [S::Vector; 2];
    type Sum = S::Vector;

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline]
    fn frame<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.enter(work)
    }

    #[inline(always)]
    fn add(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.xor(a, b)
    }

    /// An entry of a table is the XOR of the scalar's products with the bits of its number. Those are
    /// found for eight scalars at once, and a shuffle deals one to the entries that need it.
    #[inline(always)]
    fn prepare(self, mut packed: &[u8], scalars: &mut [[[u8; 32]; 8]]) {
        let Self(simd, field) = self;
        for tables in scalars {
            let eight = u128::from(field.take_eight(&mut packed)).to_le_bytes();
            let nibbles = self.operand(simd.load_table(&eight));
            for part in 0..32 / S::LANES {
                let (start, mut by_bit) = (part * S::LANES, [simd.splat(0); 4]);
                for (products, [low, high]) in by_bit.iter_mut().zip(&field.products_by_nibble) {
                    let tables = [simd.load(&low[start..]), simd.load(&high[start..])];
                    *products = self.product(&nibbles, &tables);
                }
                for (table, deals) in tables.iter_mut().zip(DEALS) {
                    let mut entries = simd.splat(0);
                    for (&products, deal) in by_bit.iter().zip(deals) {
                        entries = simd.xor(entries, simd.shuffle(products, simd.load(deal)));
                    }
                    simd.store(entries, &mut table[start..]);
                }
            }
        }
    }

    #[inline(always)]
    fn operand(self, vector: S::Vector) -> [S::Vector; 2] {
        let (simd, nibble) = (self.0, self.0.splat(0x0f));
        [simd.and(vector, nibble), simd.and(simd.shift_right(vector, 4), nibble)]
    }

    #[inline(always)]
    fn empty_sum(self) -> S::Vector {
        self.0.splat(0)
    }

    #[inline(always)]
    fn mul_add(self, sum: &mut S::Vector, operand: &[S::Vector; 2], scalar: &[u8; 32]) {
        let tables = [self.0.load_table(scalar), self.0.load_table(&scalar[16..])];
        *sum = self.add(*sum, self.product(operand, &tables));
    }

    #[inline(always)]
    fn reduce(self, sum: &S::Vector) -> S::Vector {
        *sum
    }

    const HAS_BIT_MATRICES: bool = true;

    #[inline(always)]
    fn bit_matrix(self, rows: [u8; 8]) -> [u8; 32] {
        /// For each bit of a nibble: a 1 in each of the first 16 bytes whose number has that bit.
        const ENTRIES: [u128; 4] = [
            0x0100_0100_0100_0100_0100_0100_0100_0100,
            0x0101_0000_0101_0000_0101_0000_0101_0000,
            0x0101_0101_0000_0000_0101_0101_0000_0000,
            0x0101_0101_0101_0101_0000_0000_0000_0000,
        ];
        let mut tables = [0; 2];
        for (bit, column) in transpose_bits(rows).into_iter().enumerate() {
            tables[bit / 4] ^= ENTRIES[bit % 4].wrapping_mul(column.into());
        }
        bytemuck::cast(tables.map(u128::to_le))
    }

    #[inline(always)]
    fn has_blocks(self) -> bool {
        GF16
    }

    #[inline(always)]
    fn block(self, [top, bottom]: [&[[u8; 32]; 2]; 2]) -> [u8; 32] {
        let mut tables = [0; 32];
        for (k, table) in tables.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            for (i, entry) in table.iter_mut().enumerate() {
                *entry = top[k][i] | bottom[k][16 + i];
            }
        }
        tables
    }

    const HAS_TABLES: bool = GF16;

    /// As in [`prepare`](Self::prepare), with two elements in each lane.
    #[inline(always)]
    fn tables(self, [mut top, mut bottom]: [&[u8]; 2]) -> [[u8; 16]; 8] {
        let (Self(simd, field), mut tables) = (self, [[0; 16]; 8]);
        let (mut nibbles, mut by_bit) = ([simd.splat(0); 2], [simd.splat(0); 4]);
        for (nibbles, row) in nibbles.iter_mut().zip([&mut top, &mut bottom]) {
            *nibbles = simd.load_table(&u128::from(field.take_eight(row)).to_le_bytes());
        }
        for (products, [both, _]) in by_bit.iter_mut().zip(&field.products_by_nibble) {
            *products =
                self.product(&nibbles, &[simd.load_table(both), simd.load_table(&both[16..])]);
        }
        for start in (0..8 * 16).step_by(S::LANES) {
            let mut entries = simd.splat(0);
            for (&products, deals) in by_bit.iter().zip(NARROW_DEALS) {
                entries = simd.xor(entries, simd.shuffle(products, simd.load(&deals[start..])));
            }
            simd.store(entries, &mut tables.as_flattened_mut()[start..]);
        }
        tables
    }

    #[inline(always)]
    fn repeat_table(self, table: &[u8; 16]) -> S::Vector {
        self.0.load_table(table)
    }

    #[inline(always)]
    fn look_up(self, tables: S::Vector, nibbles: S::Vector) -> S::Vector {
        self.0.shuffle(tables, nibbles)
    }

    #[inline(always)]
    fn transposed_operands(self, [a, b]: [S::Vector; 2]) -> [[S::Vector; 2]; 2] {
        let (a, b) = (self.operand(a), self.operand(b));
        [[a[0], b[0]], [a[1], b[1]]]
    }
}

impl<S: ByteShuffle, const GF16: bool> Arithmetic for Shuffle<S, GF16> {
    type Factor = [S::Vector; 2];

    #[inline(always)]
    fn factor(self, splat: S::Vector) -> [S::Vector; 2] {
        if GF16 {
            [self.0.shuffle(self.0.load_table(&self.1.powers), self.product_logarithms(splat)); 2]
        } else {
            self.0.split_tables(self.nibble_products(splat))
        }
    }

    #[inline(always)]
    fn scale_lanes(self, operand: &[S::Vector; 2], factor: &[S::Vector; 2]) -> S::Vector {
        if GF16 { self.0.shuffle(factor[0], operand[0]) } else { self.product(operand, factor) }
    }

    #[inline(always)]
    fn invert_lanes(self, splat: S::Vector) -> S::Vector {
        let Self(simd, field) = self;
        if GF16 {
            return simd.shuffle(simd.load_table(&field.inverses), splat);
        }
        let mut inverse = simd.splat(0);
        for start in (0..1 << field.degree).step_by(16) {
            let table = simd.load_table(&field.inverses[start..]);
            inverse =
                simd.xor(inverse, simd.lookup(table, simd.xor(splat, simd.splat(start as u8))));
        }
        inverse
    }
}
