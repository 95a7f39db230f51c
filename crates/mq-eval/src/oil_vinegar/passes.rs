//! Products of a few points with coefficients that are generated, used while in the cache, and forgotten.

use core::ops::Range;

use mq_arch::{MAX_LANES, Secrecy, scratch_len};
use mq_field::{Error, LeftFactor, View, ViewMut};

use super::Layer;
use crate::Generator;

/// Generators are fastest on whole vectors. This is room to round both ends, and for loads that run over.
const SLACK: usize = 3 * MAX_LANES;

/// The rows of P1 whose products are gathered before they are used. Each use reads and writes the whole sum.
pub(super) const GATHERED: Range<usize> = 4..20;

/// In each method, X is as many rows of `left` as `sum` has.
pub(super) struct Passes<'a> {
    layer: Layer,
    generator: Generator<'a>,
    /// That of the points. The coefficients are public.
    secrecy: Secrecy,
    buffer: &'a mut [u8],
    /// For the intermediate products of one method at a time.
    spare: &'a mut [u8],
}

impl<'a> Passes<'a> {
    /// The bytes in a buffer that holds the longest row, and `wanted` if that is more.
    pub(super) fn buffer_len(layer: Layer, wanted: usize) -> usize {
        let longest_row =
            layer.vinegar().variables.max(layer.oil().variables) * layer.0.entry_len();
        scratch_len([wanted.max(longest_row + SLACK)])
    }

    /// The passes over the P1 and P2 of `generator`. What does not fit `memory` is borrowed on top of it.
    pub(super) fn new(
        layer: Layer,
        generator: Generator<'a>,
        secrecy: Secrecy,
        memory: &'a mut [u8],
        buffer_len: usize,
    ) -> Self {
        let (buffer, spare) = memory.split_at_mut(buffer_len);
        Self { layer, generator, secrecy, buffer, spare }
    }

    /// The stream of `generator` is a linear form. Adds its value at each row of `points` to `column`. If
    /// they are vinegar values, the last rows get an oil variable each. The caller wipes the stack.
    pub(super) fn add_linear_form(
        layer: Layer,
        generator: Generator<'_>,
        points: &mut LeftFactor<'_>,
        mut column: ViewMut<'_, u8>,
        spare: &mut [u8],
    ) -> Result<(), Error> {
        let (len, height) = (layer.0.entry_len(), column.rows());
        let (given, oil) = (points.columns(), layer.0.variables - points.columns());
        Secrecy::Public.with_nested_scratch(
            spare,
            [layer.0.variables * len + MAX_LANES],
            |[form]| {
                generator(0, &mut form[..layer.0.variables * len]);
                for (row, entry) in (height - oil..height).zip(form[given * len..].chunks(len)) {
                    column.row_mut(row).iter_mut().zip(entry).for_each(|(sum, byte)| *sum ^= byte);
                }
                points.add_product(0, View::at_start(given, len, form)?, column)
            },
        )
    }

    fn with_spare<const N: usize>(
        &mut self,
        lens: [usize; N],
        work: impl FnOnce(&mut Self, [&mut [u8]; N]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let spare = core::mem::take(&mut self.spare);
        let result = self.secrecy.with_nested_scratch(spare, lens, |parts| work(self, parts));
        self.spare = spare;
        result
    }

    /// Generates the bytes `range`, and returns the buffer from the first of them on.
    fn fetch(&mut self, range: Range<usize>) -> &[u8] {
        let start = range.start - range.start % MAX_LANES;
        let end = range.end.next_multiple_of(MAX_LANES).min(self.layer.generated_len());
        (self.generator)(start, &mut self.buffer[..end - start]);
        &self.buffer[range.start - start..]
    }

    /// Adds X·P1·Yᵀ to `sum`, where Y is the rows `right` of `left`.
    ///
    /// A row of P1 times Yᵀ is only an entry for each row of Y, and X times a few of those is added to the
    /// sum. If the blocks of all of Y do not fit the spare, that takes more than one pass.
    pub(super) fn add_p1_terms(
        &mut self,
        left: &mut LeftFactor<'_>,
        right: Range<usize>,
        mut sum: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        let (p1, height, count) = (self.layer.vinegar(), sum.rows(), right.len());
        let (packing, len) = (p1.packing, p1.entry_len());
        let budget = self.spare.len();
        let can_share = left.is_whole() && right.start == 0;
        let needs = |group| {
            let is_shared = can_share && group == count;
            let room = if is_shared { 0 } else { LeftFactor::room(packing, group, p1.variables) };
            [room, scratch_len([group * len])]
        };
        let fits = |&group: &usize| needs(group)[0] + GATHERED.start * needs(group)[1] <= budget;
        let group =
            (1..count).map(|passes| count.div_ceil(passes)).find(fits).unwrap_or(count.min(2));
        let [room, stride] = needs(group);
        let gathered =
            (budget.saturating_sub(room) / stride).clamp(GATHERED.start, GATHERED.end) & !3;

        self.with_spare([room, gathered * stride], |passes, [room, products]| {
            let mut products = ViewMut::new(gathered, stride, products)?;
            if room.is_empty() {
                return passes.pass(left, None, products, sum);
            }
            let (point_len, rows) = (packing.byte_len(left.columns()), left.rows());
            let rows = &rows[right.start * point_len..right.end * point_len];
            for (number, rows) in rows.chunks(group * point_len).enumerate() {
                let mut right = LeftFactor::new(packing, left.columns(), rows, room)?;
                let first = number * group * len;
                let sum = sum.reborrow().part(0..height, first..first + right.height() * len);
                passes.pass(left, Some(&mut right), products.reborrow(), sum)?;
            }
            Ok(())
        })
    }

    /// Without a `right`, Y is the first rows of `left`.
    fn pass(
        &mut self,
        left: &mut LeftFactor<'_>,
        mut right: Option<&mut LeftFactor<'_>>,
        mut products: ViewMut<'_, u8>,
        mut sum: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        let (v, len) = (self.layer.vinegar().variables, self.layer.0.entry_len());
        let (width, mut position) = (sum.columns(), 0);
        for first in (0..v).step_by(products.rows()) {
            let (mut row, end) = (first, v.min(first + products.rows()));
            while row < end {
                let (start, top) = (position, row);
                while row < end && position + (v - row) * len + SLACK <= start + self.buffer.len() {
                    (position, row) = (position + (v - row) * len, row + 1);
                }
                let rows = self.fetch(start..position);
                let place = products.reborrow().part(top - first..row - first, 0..width);
                match &mut right {
                    Some(right) => right.write_triangle_products(top..v, len, rows, place)?,
                    None => left.write_triangle_products(top..v, len, rows, place)?,
                }
            }
            left.add_product(
                first,
                products.as_view().part(0..end - first, 0..width),
                sum.reborrow(),
            )?;
        }
        Ok(())
    }

    /// Adds X·P2 to `sum`.
    pub(super) fn add_p2_terms(
        &mut self,
        left: &mut LeftFactor<'_>,
        mut sum: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        let (p1, width) = (self.layer.vinegar(), sum.columns());
        let fitting = (self.buffer.len() - SLACK) / width;
        let at_once = if fitting > 4 { fitting & !3 } else { fitting };
        for first in (0..p1.variables).step_by(at_once) {
            let (start, count) = (p1.byte_len() + first * width, at_once.min(p1.variables - first));
            let rows = View::at_start(count, width, self.fetch(start..start + count * width))?;
            left.add_product(first, rows, sum.reborrow())?;
        }
        Ok(())
    }

    /// For whole points, whose vinegar and oil parts are X and Z, writes (X·P2)·Zᵀ + Z·P3·Zᵀ to `form`.
    pub(super) fn write_oil_terms(
        &mut self,
        points: &mut LeftFactor<'_>,
        p3: &[u8],
        mut form: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        Error::check_length("P3", self.layer.oil().byte_len(), p3)?;
        let (shape, k, o) = (self.layer.0, form.rows(), self.layer.oil().variables);
        let (v, len) = (shape.split, shape.entry_len());
        let (side, stride) = (k.max(o), scratch_len([k.max(o) * len]));
        self.with_spare([side * stride], |passes, [half_way]| {
            let mut half_way = ViewMut::new(side, stride, half_way)?;
            passes.add_p2_terms(points, half_way.reborrow().part(0..k, 0..o * len))?;
            points.write_products(
                v,
                len,
                half_way.as_view().part(0..k, 0..o * len),
                form.reborrow(),
            )?;
            let mut half_way = half_way.part(0..o, 0..k * len);
            points.write_triangle_products(v..v + o, len, p3, half_way.reborrow())?;
            points.add_product(v, half_way.as_view(), form)
        })
    }
}
