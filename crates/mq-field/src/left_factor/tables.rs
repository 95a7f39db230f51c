//! A tile's product by [tables](mq_arch::Products::tables), one row of B at a time.
//!
//! Looking up the row's low nibbles, and then its high ones, gives their terms for two rows of the product. So
//! the operands take two registers, and twelve are left for sums. Transposing those separates the two rows.

use core::ops::Range;

use mq_arch::{Arithmetic, MAX_LANES, Simd, Vector};

use super::kernel::{Blocks, Tile};
use crate::kernels::load_padded;

/// That of two rows and one column. They lie by columns, and then by rows.
type Table = [u8; 16];

/// The most bytes in a short strip. Its nibbles fill the lanes of one table, so a wider vector serves several.
pub(super) const SHORT: usize = 8;

/// One for each nibble.
#[repr(align(64))]
struct Masks([[u8; MAX_LANES]; 2]);

const MASKS: &Masks = &Masks([[0x0f; MAX_LANES]; 2]);

/// The low nibbles of every other short strip in a vector.
const ALTERNATE: &[[u8; SHORT]] = [[[0x0f; SHORT], [0; SHORT]]; MAX_LANES / 16 + 1].as_flattened();

/// The lookup that exchanges the two short strips in the lanes of a table.
const SWAP: Table = [8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7];

impl<const PAIRS: usize, const IS_SHORT: bool> Tile<PAIRS, IS_SHORT> {
    /// The product with one strip of a B, which starts `right` and meets `columns`.
    #[inline(always)]
    pub(super) fn by_tables<A: Arithmetic>(
        a: A,
        Blocks { bytes, pitch, first }: Blocks<'_>,
        columns: Range<usize>,
        right: &[u8],
        stride: usize,
    ) -> [[Vector<A>; 2]; PAIRS] {
        // A mask that the compiler knows takes a register, and the largest tile has none to spare.
        let is_tight = const { 2 * PAIRS + 4 == A::Simd::REGISTERS };
        let masks = if is_tight { core::hint::black_box(MASKS) } else { MASKS };
        let (simd, lanes) = (a.simd(), A::Simd::LANES);
        let tables: &[Table] = &bytes.as_chunks().0[columns.start * pitch + first..];
        let (mut sums, mut count) = ([[simd.splat(0); 2]; PAIRS], columns.len());
        // The last rows may be too near the end for a whole vector.
        while count > 0 && (count - 1) * stride + lanes > right.len() {
            rarely();
            count -= 1;
            let mut row = [0; MAX_LANES];
            simd.store(load_padded(simd, &right[count * stride..]), &mut row);
            Self::add_row(
                a,
                &mut sums,
                Self::nibbles(simd, masks, &row),
                &tables[count * pitch..][..PAIRS],
            );
        }
        // The casts tell the compiler that nothing overflows, and so it checks few bounds.
        let [count, pitch, stride] = [count, pitch, stride].map(|number| number as u32 as usize);
        // With little work in a row, two share the cost of the loop.
        let step = if IS_SHORT || PAIRS <= 3 { 2 } else { 1 };
        for i in (0..count / step).map(|turn| turn * step) {
            let rows = &right[i * stride..(i + step - 1) * stride + lanes];
            let tables = &tables[i * pitch..(i + step - 1) * pitch + PAIRS];
            for k in 0..step {
                let nibbles = Self::nibbles(simd, masks, &rows[k * stride..][..lanes]);
                Self::add_row(a, &mut sums, nibbles, &tables[k * pitch..][..PAIRS]);
            }
        }
        if count % step == 1 {
            let nibbles = Self::nibbles(simd, masks, &right[(count - 1) * stride..][..lanes]);
            Self::add_row(a, &mut sums, nibbles, &tables[(count - 1) * pitch..][..PAIRS]);
        }

        let (mut vectors, sharing) = (sums, A::Simd::LANES / size_of::<Table>());
        for i in 0..PAIRS {
            vectors[i] = if IS_SHORT {
                let both = sums[i / sharing][0];
                let own = if i % sharing == 0 { both } else { simd.halves(both)[1] };
                simd.transpose_nibbles([own, a.look_up(own, a.repeat_table(&SWAP))])
            } else {
                simd.transpose_nibbles(sums[i])
            };
        }
        vectors
    }

    /// The low nibbles of `row` and its high ones. Those of a short strip are side by side, in the first vector.
    #[inline(always)]
    fn nibbles<S: Simd>(simd: S, masks: &Masks, row: &[u8]) -> [S::Vector; 2] {
        if !IS_SHORT {
            let bytes = simd.load(row);
            let [low, high] = [simd.load(&masks.0[0]), simd.load(&masks.0[1])];
            return [simd.and(bytes, low), simd.and(simd.shift_right(bytes, 4), high)];
        }
        let word = u64::from_ne_bytes(row.as_chunks::<SHORT>().0[0]);
        let repeated = simd.load(bytemuck::bytes_of(&[word; MAX_LANES / SHORT]));
        let (even, odd) = (ALTERNATE.as_flattened(), ALTERNATE[1..].as_flattened());
        let first = simd.and(repeated, simd.load(even));
        let second = simd.and(simd.shift_right(repeated, 4), simd.load(odd));
        [simd.xor(first, second); 2]
    }

    #[inline(always)]
    fn add_row<A: Arithmetic>(
        a: A,
        sums: &mut [[Vector<A>; 2]; PAIRS],
        nibbles: [Vector<A>; 2],
        tables: &[Table],
    ) {
        let simd = a.simd();
        let sharing = if IS_SHORT { A::Simd::LANES / size_of::<Table>() } else { 1 };
        for i in 0..PAIRS.div_ceil(sharing) {
            let table = if sharing > 1 && (i + 1) * sharing <= PAIRS {
                simd.load(tables[i * sharing..].as_flattened())
            } else {
                a.repeat_table(&tables[i * sharing])
            };
            for half in 0..if IS_SHORT { 1 } else { 2 } {
                sums[i][half] = simd.xor(sums[i][half], a.look_up(table, nibbles[half]));
            }
        }
    }
}

/// Tells the compiler to keep its registers for the other path.
#[cold]
#[inline]
fn rarely() {}
