//! x·U·xᵀ for one public x, in one kernel. For a small U, starting three would take half the time.

use mq_arch::{Arithmetic, Backend, Kernel, Simd, with_scratch_in};

use super::tiles::Multiply;
use super::{PANEL, Panels, Support};
use crate::kernels::{add_truncated, load_padded};
use crate::multipliers::Preparer;
use crate::{Error, Gf2, Packing};

impl Panels<'_> {
    /// Writes the `value` x·U·xᵀ, where this is U. Both must be public. `spare` is as for
    /// [`premultiply_in`](Self::premultiply_in).
    ///
    /// # Errors
    ///
    /// Unless U is square and upper triangular, `x` has an element for each row, and `value` is an entry.
    #[inline]
    pub fn form_vartime_in(
        &self,
        spare: &mut [u8],
        x: &[u8],
        value: &mut [u8],
    ) -> Result<(), Error> {
        let layout = self.layout;
        if layout.support != Support::Upper || layout.rows != layout.columns {
            return Err(Error::Unsupported("a form needs a square, upper-triangular matrix"));
        }
        layout.packing.check("the point", layout.rows, x)?;
        Error::check_length("the value", layout.entry_len, value)?;
        value.fill(0);
        let preparer = Preparer::new(layout.packing, layout.rows);
        if layout.packing.bits() > 1 && self.gains_from_groups(preparer.backend) {
            return self.premultiply_vartime(x, &mut |product| {
                product.multipliers.add_combination(product.entries, value)
            });
        }
        with_scratch_in(spare, layout.buffer_lens(preparer, 1), |[scalars, blocks, products]| {
            if layout.packing.bits() == 1 {
                SumOnes {
                    matrix: *self,
                    x,
                    ones: bytemuck::cast_slice_mut(scalars),
                    products,
                    value,
                }
                .on(preparer.backend);
            } else {
                Multiply {
                    matrix: *self,
                    vectors: x,
                    count: 1,
                    scalars,
                    blocks,
                    products,
                    form: value,
                }
                .on(preparer.backend);
            }
            Ok(())
        })
    }
}

/// Over GF(2), adds up the rows where x is 1, and then those entries of the sum. The others are never read.
struct SumOnes<'a> {
    matrix: Panels<'a>,
    x: &'a [u8],
    /// Room for the number of each row.
    ones: &'a mut [u16],
    products: &'a mut [u8],
    value: &'a mut [u8],
}

impl SumOnes<'_> {
    #[inline(never)]
    fn on(self, backend: Backend) {
        Packing::of::<Gf2>().run(backend, self);
    }
}

/// For each byte, the places of its ones, in 16 bits each.
const PLACES: &[u128; 256] = &{
    let (mut places, mut byte) = ([0; 256], 1usize);
    while byte < 256 {
        places[byte] = places[byte & (byte - 1)] << 16 | byte.trailing_zeros() as u128;
        byte += 1;
    }
    places
};

impl Kernel for SumOnes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (Panels { layout, lines }, simd, lanes) = (self.matrix, a.simd(), A::Simd::LANES);
        let mut count = 0;
        for (i, &byte) in self.x.iter().enumerate() {
            let byte = byte & u8::MAX >> (8 * i + 8).saturating_sub(layout.rows);
            let places: [[u8; 2]; 8] = bytemuck::cast(PLACES[usize::from(byte)].to_le_bytes());
            self.ones[count..][..8]
                .copy_from_slice(&places.map(|place| u16::from_le_bytes(place) + 8 * i as u16));
            count += byte.count_ones() as usize;
        }
        let ones = &self.ones[..count];

        for (panel, product) in layout.panels.iter().zip(self.products.as_chunks_mut::<PANEL>().0) {
            let (held, mut sums) =
                (&lines[panel.lines(panel.rows.clone())], [simd.splat(0); PANEL / 16]);
            for &row in ones {
                let Some(line) = held.get(usize::from(row)) else { break };
                for (j, sum) in sums[..PANEL / lanes].iter_mut().enumerate() {
                    *sum = simd.xor(*sum, simd.load(&line[j * lanes..]));
                }
            }
            for (j, &sum) in sums[..PANEL / lanes].iter().enumerate() {
                simd.store(sum, &mut product[j * lanes..]);
            }
        }
        for start in (0..layout.entry_len).step_by(lanes) {
            let mut sum = simd.splat(0);
            for &column in ones {
                sum = simd.xor(
                    sum,
                    load_padded(
                        simd,
                        &self.products[usize::from(column) * layout.entry_len + start..],
                    ),
                );
            }
            add_truncated(a, sum, &mut self.value[start..]);
        }
    }
}
