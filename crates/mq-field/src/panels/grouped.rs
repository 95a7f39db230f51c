//! A product whose time depends on the vector.

use mq_arch::{Arithmetic, Backend, Kernel, MAX_LANES, Simd, with_public_scratch};

use super::{Line, PANEL, Panels, Product, tiles};
use crate::{Error, Multipliers};

/// Rows that have the same scalar, in order. Spare places hold [`NO_ROW`].
type Group = [u16; 4];

const NO_ROW: u16 = u16::MAX;

impl Panels<'_> {
    /// Whether adding up the rows that have equal scalars saves time.
    #[inline]
    pub(super) fn gains_from_groups(&self, backend: Backend) -> bool {
        if backend == Backend::PORTABLE {
            return self.layout.packing.characteristic() == 2;
        }
        self.layout.packing.bits() <= 4 && !backend.has_gfni()
    }

    /// Does as [`premultiply`](Self::premultiply) for a matrix and `vectors` that are public.
    ///
    /// Without GFNI a product costs seven instructions, and a sum costs one. In a small field many
    /// rows have the same scalar, so this adds them up four at a time and multiplies the sums.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn premultiply_vartime(
        &self,
        vectors: &[u8],
        receive: &mut dyn FnMut(Product<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (packing, backend) = (self.layout.packing, Backend::active());
        let vector_len = packing.byte_len(self.layout.rows);
        if !self.gains_from_groups(backend) {
            let count = if vectors.len() > vector_len { tiles::GROUP } else { 1 };
            return with_public_scratch([self.layout.spare_len(count)], |[spare]| {
                self.premultiply_in(spare, vectors, receive)
            });
        }
        let count = Error::count_items("the vectors", vector_len, vectors)?;
        // Sharing a pass saves still more, if there are the registers for it.
        let sharing = if backend == Backend::PORTABLE { 0 } else { count - count % tiles::GROUP };
        if sharing > 0 {
            self.premultiply(&vectors[..sharing * vector_len], receive)?;
        }
        let mut others = vectors.chunks(vector_len).enumerate().skip(sharing);
        others.try_for_each(|(index, vector)| self.premultiply_groups(index, vector, receive))
    }

    fn premultiply_groups(
        &self,
        index: usize,
        vector: &[u8],
        receive: &mut dyn FnMut(Product<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let layout = self.layout;
        let lens = [(layout.rows / 4 + 16) * size_of::<Group>(), layout.panels.len() * PANEL];
        Multipliers::with(layout.packing, layout.rows, vector, |multipliers| {
            with_public_scratch(lens, |[groups, product]| {
                if Backend::active() == Backend::PORTABLE {
                    self.multiply_by_buckets(vector, product)?;
                } else {
                    let elements =
                        (0..layout.rows).map_while(|row| layout.packing.get(vector, row));
                    let groups = group_rows(elements, bytemuck::cast_slice_mut(groups));
                    multipliers.run(MultiplyGroups {
                        matrix: *self,
                        multipliers: &multipliers,
                        groups,
                        product,
                    });
                }
                receive(Product {
                    index,
                    multipliers,
                    entries: &product[..layout.columns * layout.entry_len],
                })
            })
        })
    }
}

/// The groups, in the order of their first rows. The elements are below 16.
fn group_rows(elements: impl Iterator<Item = u8>, groups: &mut [Group]) -> &[Group] {
    groups.fill([NO_ROW; 4]);
    let (mut seen, mut open_group, mut count) = ([0; 16], [0; 16], 0);
    for (row, element) in elements.map(usize::from).enumerate() {
        let place = seen[element] % 4;
        open_group[element] =
            core::hint::select_unpredictable(place == 0, count, open_group[element]);
        groups[open_group[element]][place] = row as u16;
        count += usize::from(place == 0);
        seen[element] += 1;
    }
    &groups[..count]
}

struct MultiplyGroups<'a> {
    matrix: Panels<'a>,
    multipliers: &'a Multipliers<'a>,
    groups: &'a [Group],
    product: &'a mut [u8],
}

impl Kernel for MultiplyGroups<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (Panels { layout, lines }, scalars) = (self.matrix, self.multipliers.scalars::<A>());
        let (simd, lanes) = (a.simd(), A::Simd::LANES);
        let (width, count) = (if lanes == MAX_LANES { 2 } else { 4 }, layout.panels.len());
        // Most CPUs that come here have half the second-level cache.
        let backwards = layout.sweep.next_is_backwards(2 * layout.storage_len());
        for visit in 0..count {
            let number = if backwards { count - 1 - visit } else { visit };
            let (panel, product) =
                (&layout.panels[number], &mut self.product[number * PANEL..][..PANEL]);
            let started =
                self.groups.partition_point(|group| usize::from(group[0]) < panel.rows.end);
            let held = &lines[panel.lines(panel.rows.clone())];
            let next = if backwards { size_of_val(held).wrapping_neg() } else { size_of_val(held) };
            for start in (0..PANEL).step_by(width * lanes) {
                let mut sums = [a.empty_sum(); 4];
                for (number, group) in self.groups[..started].iter().enumerate() {
                    // The CPU cannot foresee this order, so the next panel is asked for in its own.
                    for step in (0..4 * width * lanes).step_by(64) {
                        let done = start * 4 * started + number * 4 * width * lanes;
                        simd.prefetch(held.as_flattened(), next.wrapping_add(done + step));
                    }
                    let mut totals = [simd.splat(0); 4];
                    for &row in group {
                        let index = usize::from(row).wrapping_sub(panel.rows.start);
                        let line: &Line = held.get(index).unwrap_or(&[0; PANEL]);
                        for (j, total) in totals[..width].iter_mut().enumerate() {
                            *total = a.add(*total, simd.load(&line[start + j * lanes..]));
                        }
                    }
                    for (sum, &total) in sums.iter_mut().zip(&totals[..width]) {
                        a.mul_add(sum, &a.operand(total), &scalars[usize::from(group[0])]);
                    }
                }
                for (j, sum) in sums[..width].iter().enumerate() {
                    simd.store(a.reduce(sum), &mut product[start + j * lanes..]);
                }
            }
        }
    }
}
