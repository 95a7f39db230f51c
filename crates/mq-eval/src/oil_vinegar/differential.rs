//! The linear equations for one w, with S left implicit.

use core::fmt;

use mq_arch::{Arithmetic, Kernel, MAX_LANES, Simd, with_scratch};
use mq_field::kernels::{add_vector, combinations, dot, first_lanes};
use mq_field::{Error, Multipliers, add_packed_product};

use super::{Layer, Linearized};
use crate::shape::Cursor;
use crate::streamed::add_scaled_rows;
use crate::{Coefficients, Generator, Shape};

/// The value and the differential of an oil-and-vinegar system at (w, 0).
///
/// The differential is (w·(P1 + P1ᵀ), w·P2), and restricted to the oil space it is w·S. Finding it
/// takes about as long as one evaluation, and building S takes o times that.
///
/// [`compute`](Self::compute) needs the generator and [`restrict`](Self::restrict) needs O. They are
/// two steps so that a small stack never has to hold both.
pub struct Differential<'a> {
    layer: Layer,
    /// One entry for each variable, and a vector of padding.
    sums: &'a mut [u8],
    /// One entry, padded to whole vectors.
    value: &'a mut [u8],
}

impl<'a> Differential<'a> {
    /// Lends `work` the zero differential, and wipes it afterwards.
    ///
    /// # Errors
    ///
    /// Those of `work`, and [`Error::Scratch`] if a row needs a heap that this build lacks.
    pub fn with<T>(
        layer: Layer,
        work: impl FnOnce(Differential<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let entry_len = layer.shape().entry_len();
        let lens = [
            layer.shape().variables * entry_len + MAX_LANES,
            entry_len.next_multiple_of(MAX_LANES),
        ];
        with_scratch(lens, |[sums, value]| work(Differential { layer, sums, value }))
    }

    /// Adds the differential at (`w`, 0) of the P1 and P2 that `generator` gives.
    ///
    /// # Errors
    ///
    /// If `w` does not match the layer.
    pub fn compute(&mut self, w: &[u8], generator: Generator<'_>) -> Result<(), Error> {
        let (layer, shape) = (self.layer, self.layer.shape());
        Multipliers::with(shape.packing, shape.split, w, |w| {
            let mut cursor = Cursor::new(shape);
            let len = layer.generated_len();
            Coefficients::generated(generator, &[]).for_each_chunk(
                len,
                shape.entry_len(),
                &mut |entries| {
                    let Self { sums, value, .. } = self;
                    w.run(AddTransposed { w: &w, shape, cursor, entries, sums, value });
                    add_scaled_rows(&w, &mut cursor, entries, sums);
                    Ok(())
                },
            )
        })
    }

    /// Restricts the differential to `oil_space`.
    ///
    /// # Errors
    ///
    /// If that does not match the layer.
    pub fn restrict(self, oil_space: &[u8]) -> Result<Linearized<'a>, Error> {
        Error::check_length("the oil space", self.layer.oil_space_len(), oil_space)?;
        let Shape { packing, variables, equations, split } = self.layer.shape();
        let entry_len = self.layer.shape().entry_len();
        let (by_vinegar, columns) =
            self.sums[..variables * entry_len].split_at_mut(split * entry_len);
        add_packed_product(packing, split, oil_space, by_vinegar, columns)?;
        let constant = &mut self.value[..entry_len];
        packing.clear_spare_bits(equations, constant);
        Ok(Linearized { columns, constant, spare: by_vinegar })
    }
}

impl fmt::Debug for Differential<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Differential").field("layer", &self.layer).finish_non_exhaustive()
    }
}

/// Adds what the next entries give to P1·wᵀ, and through that to the value.
struct AddTransposed<'a> {
    w: &'a Multipliers<'a>,
    shape: Shape,
    cursor: Cursor,
    entries: &'a [u8],
    sums: &'a mut [u8],
    value: &'a mut [u8],
}

impl Kernel for AddTransposed<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(mut self, a: A) {
        let (simd, w, entry_len) = (a.simd(), self.w.scalars::<A>(), self.shape.entry_len());
        // A run is read from `rest`, which goes on past it, so that its last loads are whole.
        let mut rest = self.entries;
        while let Some((run, _)) = self.cursor.take(&mut self.entries)
            && run.column < self.shape.split
        {
            for start in (0..entry_len).step_by(A::Simd::LANES) {
                let [part] =
                    combinations(a, [&w[run.column..][..run.count]], &rest[start..], entry_len);
                let part = simd.and(part, first_lanes(simd, entry_len - start));
                add_vector(a, part, &mut self.sums[run.row * entry_len + start..]);
                add_vector(a, dot(a, &[part], &[w[run.row]]), &mut self.value[start..]);
            }
            rest = self.entries;
        }
    }
}
