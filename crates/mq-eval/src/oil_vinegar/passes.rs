//! Products of a few points with coefficients that are generated, used while in the cache, and forgotten.

use core::ops::Range;

use mq_arch::{MAX_LANES, Secrecy, scratch_len, with_scratch_in};
use mq_field::{Error, LeftFactor, View, ViewMut};

use super::Layer;
use crate::Generator;

/// Generators are fastest on whole vectors. This is room to round both ends, and for loads that run over.
const SLACK: usize = 3 * MAX_LANES;

/// The rows of P1 whose products are gathered before they are used. Each use reads and writes the whole sum.
pub(super) const GATHERED: Range<usize> = 4..20;

/// A [`LeftFactor`] prepares columns in steps of this many.
const OCTET: usize = 8;

/// In each method, X is as many rows of `left` as `sum` has. The caller wipes the memory and the stack.
pub(super) struct Passes<'a, 'b> {
    pub(super) layer: Layer,
    /// That of P1 and P2.
    pub(super) generator: &'a mut Generator<'b>,
    /// For one method at a time. What does not fit is borrowed on top of it.
    pub(super) memory: &'a mut [u8],
    /// The part of that in which coefficients are best generated.
    pub(super) buffer_len: usize,
}

/// A generator, and the buffer that it fills.
struct Source<'a, 'b> {
    layer: Layer,
    generator: &'a mut Generator<'b>,
    buffer: &'a mut [u8],
}

impl Passes<'_, '_> {
    /// The bytes in a buffer that holds so many `columns` of a row of P1, or a row of P2.
    pub(super) fn buffer_len(layer: Layer, columns: usize) -> usize {
        let entries = columns.min(layer.vinegar().variables).max(layer.oil().variables);
        scratch_len([entries * layer.0.entry_len() + SLACK])
    }

    /// The stream of `generator` is a linear form. Adds its value at each row of `points` to `column`. If
    /// they are vinegar values, the last rows get an oil variable each.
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

    /// Adds X·P1·Yᵀ to `sum`, where Y is the rows `right` of `left`. If Y ends with the columns of O, only the first
    /// `meeting_oil` rows of `sum` get entries for those, and X·P2 is added to them. Otherwise that is 0.
    ///
    /// A row of P1 times Yᵀ is only an entry for each row of Y, and X times a few of those is added to the
    /// sum. If the blocks of all columns of Y do not fit the memory, this takes a *band* of columns at a time.
    pub(super) fn add_p1_terms(
        &mut self,
        left: &mut LeftFactor<'_>,
        right: Range<usize>,
        meeting_oil: usize,
        mut sum: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        let (layer, p1, width) = (self.layer, self.layer.vinegar(), sum.columns());
        let (is_shared, stride) = (left.is_whole() && right.start == 0, scratch_len([width]));
        let (band, lens) = self.divide(if is_shared { 0 } else { right.len() }, stride);
        let oil_len = if meeting_oil > 0 { layer.oil().variables * p1.entry_len() } else { 0 };
        let parts = [(sum.rows(), 0..width - oil_len), (meeting_oil, width - oil_len..width)];
        let point_len = p1.packing.byte_len(left.columns());
        let y = &left.rows()[right.start * point_len..right.end * point_len];

        with_scratch_in(self.memory, lens, |[buffer, room, products]| {
            let mut source = Source { layer, generator: self.generator, buffer };
            let mut products = ViewMut::new(products.len() / stride, stride, products)?;
            let y = (!is_shared).then(|| LeftFactor::new(p1.packing, left.columns(), y, room));
            let mut y = y.transpose()?;
            // Only the last band reaches all rows, so it is the one that should be whole.
            for end in (1..=p1.variables.next_multiple_of(OCTET)).rev().step_by(band) {
                let columns = end.saturating_sub(band)..end.min(p1.variables);
                for first in (0..columns.end).step_by(products.rows()) {
                    let count = products.rows().min(columns.end - first);
                    let mut products = products.reborrow().part(0..count, 0..width);
                    match &mut y {
                        Some(y) => source.write_p1_products(y, first, &columns, &mut products)?,
                        None => source.write_p1_products(left, first, &columns, &mut products)?,
                    }
                    if meeting_oil > 0 && columns.end == p1.variables {
                        source.add_p2(first, &mut products)?;
                    }
                    for (height, entries) in parts.clone() {
                        let right = products.as_view().part(0..count, entries.clone());
                        left.add_product(first, right, sum.reborrow().part(0..height, entries))?;
                    }
                }
            }
            Ok(())
        })
    }

    /// The columns in the widest band that fits; and the bytes for the buffer, for so many rows of Y as blocks,
    /// and for gathered products that are `stride` apart.
    fn divide(&self, height: usize, stride: usize) -> (usize, [usize; 3]) {
        let (p1, budget) = (self.layer.vinegar(), self.memory.len() / MAX_LANES * MAX_LANES);
        let (whole, least) =
            (p1.variables.next_multiple_of(OCTET), |band| Self::buffer_len(self.layer, band));
        let room = |band| LeftFactor::room(p1.packing, height, band);
        let spare =
            |band| budget.saturating_sub(scratch_len([room(band), GATHERED.start * stride]));
        let mut bands = (OCTET..=whole).rev().step_by(OCTET);
        let band = bands.find(|&band| least(band) <= spare(band)).unwrap_or(OCTET);
        // The rows of a band do not lie end to end, and so gain nothing from a larger buffer.
        let wanted = if band == whole { self.buffer_len.min(spare(band)) } else { 0 };
        let buffer_len = least(band).max(wanted);
        let gathered = GATHERED.start + spare(band).saturating_sub(buffer_len) / stride;
        (band, [buffer_len, room(band), (gathered.min(GATHERED.end) & !3) * stride])
    }

    /// For whole points, whose vinegar and oil parts are X and Z, writes (X·P2)·Zᵀ + Z·P3·Zᵀ to `form`.
    pub(super) fn write_oil_terms(
        &mut self,
        points: &mut LeftFactor<'_>,
        p3: &[u8],
        mut form: ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        Error::check_length("P3", self.layer.oil().byte_len(), p3)?;
        let (layer, k, o) = (self.layer, form.rows(), self.layer.oil().variables);
        let (v, len) = (layer.0.split, layer.0.entry_len());
        let (side, stride) = (k.max(o), scratch_len([k.max(o) * len]));
        with_scratch_in(self.memory, [self.buffer_len, side * stride], |[buffer, half_way]| {
            half_way[..k * stride].fill(0);
            let mut half_way = ViewMut::new(side, stride, half_way)?;
            let mut x_p2 = half_way.reborrow().part(0..k, 0..o * len);
            Source { layer, generator: self.generator, buffer }
                .for_p2(0..v, |first, rows| points.add_product(first, rows, x_p2.reborrow()))?;
            points.write_products(v, len, x_p2.as_view(), form.reborrow())?;
            let mut half_way = half_way.part(0..o, 0..k * len);
            points.write_triangle_products(v..v + o, len, p3, half_way.reborrow())?;
            points.add_product(v, half_way.as_view(), form)
        })
    }
}

impl Source<'_, '_> {
    /// Generates the bytes `range`, and returns the buffer from the first of them on.
    fn fetch(&mut self, range: Range<usize>) -> &[u8] {
        let start = range.start - range.start % MAX_LANES;
        let end = range.end.next_multiple_of(MAX_LANES).min(self.layer.generated_len());
        (self.generator)(start, &mut self.buffer[..end - start]);
        &self.buffer[range.start - start..]
    }

    /// Fills `products` with the rows of P1 from number `from` on: the part of each in `columns`, times Yᵀ.
    fn write_p1_products(
        &mut self,
        y: &mut LeftFactor<'_>,
        from: usize,
        columns: &Range<usize>,
        products: &mut ViewMut<'_, u8>,
    ) -> Result<(), Error> {
        let (v, len) = (self.layer.vinegar().variables, self.layer.0.entry_len());
        let position = |row: usize, column: usize| (row * (2 * v - row - 1) / 2 + column) * len;
        let (rows, mut top) = (from..from + products.rows(), from);
        while top < rows.end {
            let (first, mut last) = (top.max(columns.start), top);
            let start = position(top, first);
            // Whole rows lie end to end.
            while first == top
                && columns.end == v
                && last + 1 < rows.end
                && position(last + 1, v) + SLACK <= start + self.buffer.len()
            {
                last += 1;
            }
            let (entries, width) =
                (self.fetch(start..position(last, columns.end)), products.columns());
            let place = products.reborrow().part(top - rows.start..last + 1 - rows.start, 0..width);
            y.write_triangle_products(first..columns.end, len, entries, place)?;
            top = last + 1;
        }
        Ok(())
    }

    /// Adds the rows of P2 from number `first` on to the ends of those of `products`.
    fn add_p2(&mut self, first: usize, products: &mut ViewMut<'_, u8>) -> Result<(), Error> {
        self.for_p2(first..first + products.rows(), |top, rows| {
            for i in 0..rows.rows() {
                let sums = products.row_mut(top - first + i);
                let start = sums.len() - rows.columns();
                sums[start..].iter_mut().zip(rows.row(i)).for_each(|(sum, byte)| *sum ^= byte);
            }
            Ok(())
        })
    }

    /// Gives `visit` those `rows` of P2, a few at a time and with the number of the first.
    fn for_p2(
        &mut self,
        rows: Range<usize>,
        mut visit: impl FnMut(usize, View<'_, u8>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (p1, width) =
            (self.layer.vinegar(), self.layer.oil().variables * self.layer.0.entry_len());
        let fitting = (self.buffer.len() - SLACK) / width;
        let at_once = if fitting > 4 { fitting & !3 } else { fitting };
        for first in rows.clone().step_by(at_once) {
            let (start, count) = (p1.byte_len() + first * width, at_once.min(rows.end - first));
            visit(first, View::at_start(count, width, self.fetch(start..start + count * width))?)?;
        }
        Ok(())
    }
}
