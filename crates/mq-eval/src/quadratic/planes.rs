//! Systems over GF(2³²), as four planes of bytes.
//!
//! In a [`ByteTower`] an element is a polynomial of degree 3 over GF(256), and Karatsuba's method
//! multiplies two of those with 9 byte products and not 16. It adds coefficients of the same element,
//! so each coefficient has a *plane* of its own, and a vector holds the same one of many elements. The
//! nine sums run down a whole column of U before they are combined and reduced.
//!
//! The variable that is always 1 comes first here. The entries of a row of U lie end to end, after as
//! many zeros as make whole *panels* of 128 elements. A panel has a line for each row down to the diagonal.

use alloc::boxed::Box;

use mq_arch::{
    AlignedBytes, Arithmetic, Backend, Kernel, MAX_LANES, Simd, Vector, scratch_len,
    with_scratch_in,
};
use mq_field::{ByteTower, Error, Gf256, Packing};
use zeroize::Zeroizing;

use super::row_places;

/// The elements in a line.
const PANEL: usize = 128;

type Line = [[u8; PANEL]; 4];

/// The prepared scalars of eight rows: for each of the nine products, those of each row.
const BLOCK: usize = 9 * 8;

/// No back end has a larger prepared scalar.
const SCALAR_LEN: usize = 32;

#[derive(Clone)]
pub(super) struct Planes {
    tower: Box<ByteTower>,
    sizes: Sizes,
    lines: Zeroizing<AlignedBytes>,
}

#[derive(Clone, Copy)]
struct Sizes {
    /// The rows of U, and its columns.
    side: usize,
    equations: usize,
    panels: usize,
    /// The zeros at the start of a row. There they are in the shallowest panel.
    padding: usize,
}

impl Sizes {
    /// The lines in a panel.
    #[inline(always)]
    fn depth(self, panel: usize) -> usize {
        ((panel + 1) * PANEL - self.padding).div_ceil(self.equations)
    }

    /// For each stretch of an entry that lies in one panel: its line, its first lane, and where its
    /// elements are among the packed entries.
    fn for_each_stretch(self, mut visit: impl FnMut(usize, usize, core::ops::Range<usize>)) {
        let (Self { side, equations, padding, .. }, mut first_line) = (self, 0);
        let variable = |row: usize| row.checked_sub(1).unwrap_or(side - 1);
        for panel in 0..self.panels {
            let mut position = padding.max(panel * PANEL);
            while position < (panel + 1) * PANEL {
                let (column, equation) =
                    ((position - padding) / equations, (position - padding) % equations);
                let len = (equations - equation).min(PANEL - position % PANEL);
                for row in 0..=column {
                    let (i, j) = (variable(row), variable(column));
                    let start = (row_places(side - 1, i.min(j)).start + i.abs_diff(j)) * equations
                        + equation;
                    visit(first_line + row, position % PANEL, 4 * start..4 * (start + len));
                }
                position += len;
            }
            first_line += self.depth(panel);
        }
    }

    /// The bytes in a plane of x·U, with room to load a whole vector from its last element.
    fn plane_len(self) -> usize {
        self.panels * PANEL + MAX_LANES
    }
}

impl Planes {
    pub(super) fn new(
        tower: Box<ByteTower>,
        variables: usize,
        equations: usize,
        entries: &[u8],
    ) -> Self {
        let (side, panels) = (variables + 1, ((variables + 1) * equations).div_ceil(PANEL));
        let sizes = Sizes { side, equations, panels, padding: panels * PANEL - side * equations };
        let line_count: usize = (0..panels).map(|panel| sizes.depth(panel)).sum();
        let mut storage = Zeroizing::new(AlignedBytes::zeroed(line_count * size_of::<Line>()));
        let lines: &mut [Line] = bytemuck::cast_slice_mut(&mut storage);
        sizes.for_each_stretch(|line, lane, words| {
            split_words(&entries[words], &mut lines[line], lane)
        });
        Packing::of::<Gf256>().run(Backend::active(), ChangeBasis(&tower.enter, lines));
        Self { tower, sizes, lines: storage }
    }

    pub(super) fn write_entries(&self, entries: &mut [u8]) {
        let mut storage = self.lines.clone();
        let lines: &mut [Line] = bytemuck::cast_slice_mut(&mut storage);
        Packing::of::<Gf256>().run(Backend::active(), ChangeBasis(&self.tower.leave, lines));
        self.sizes.for_each_stretch(|line, lane, words| {
            join_words(&lines[line], lane, &mut entries[words])
        });
    }

    /// For a line, the scalars of x, and x·U.
    fn buffer_lens(&self) -> [usize; 3] {
        let scalar_len = if Backend::active().has_gfni() { 8 } else { SCALAR_LEN };
        [
            size_of::<Line>(),
            self.sizes.side.div_ceil(8) * BLOCK * scalar_len,
            4 * self.sizes.plane_len(),
        ]
    }

    pub(super) fn spare_len(&self) -> usize {
        scratch_len(self.buffer_lens())
    }

    /// The lengths must fit. The products take as long as reading the lines from the second-level cache,
    /// so each point has a pass of its own.
    pub(super) fn evaluate(
        &self,
        spare: &mut [u8],
        points: &[u8],
        values: &mut [u8],
    ) -> Result<(), Error> {
        with_scratch_in(spare, self.buffer_lens(), |[line, scalars, x_u]| {
            let (line, point_len) = (bytemuck::from_bytes_mut(line), 4 * (self.sizes.side - 1));
            for (i, value) in values.chunks_mut(4 * self.sizes.equations).enumerate() {
                let point = &points[i * point_len..][..point_len];
                Packing::of::<Gf256>().run(
                    Backend::active(),
                    Evaluate { system: self, point, value, line, scalars, x_u },
                );
            }
            Ok(())
        })
    }
}

/// Deals the bytes of `words` to the planes of `line`, from `lane` on.
#[inline(always)]
fn split_words(words: &[u8], line: &mut Line, lane: usize) {
    for (plane, bytes) in line.iter_mut().enumerate() {
        for (byte, &word) in bytes[lane..].iter_mut().zip(words.as_chunks().0) {
            *byte = (u32::from_le_bytes(word) >> (8 * plane)) as u8;
        }
    }
}

/// Undoes [`split_words`].
#[inline(always)]
fn join_words([a, b, c, d]: &Line, lane: usize, words: &mut [u8]) {
    for (word, i) in words.as_chunks_mut().0.iter_mut().zip(lane..PANEL) {
        *word = [a[i], b[i], c[i], d[i]];
    }
}

/// Replaces each of the first `len` elements of `line` by the XOR of the `columns` that its bits select.
#[inline(always)]
fn change_basis<S: Simd>(simd: S, columns: &[u32; 32], line: &mut Line, len: usize) {
    for start in (0..len.min(PANEL)).step_by(S::LANES) {
        let mut sums = [simd.splat(0); 4];
        for (plane, columns) in line.iter().zip(columns.as_chunks::<8>().0) {
            let bytes = simd.load(&plane[start..]);
            for (bit, column) in columns.iter().enumerate() {
                let is_set =
                    simd.equal(simd.and(bytes, simd.splat(1 << bit)), simd.splat(1 << bit));
                for (sum, byte) in sums.iter_mut().zip(column.to_le_bytes()) {
                    *sum = simd.xor(*sum, simd.and(is_set, simd.splat(byte)));
                }
            }
        }
        for (plane, sum) in line.iter_mut().zip(sums) {
            simd.store(sum, &mut plane[start..]);
        }
    }
}

struct ChangeBasis<'a>(&'a [u32; 32], &'a mut [Line]);

impl Kernel for ChangeBasis<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        for line in self.1 {
            change_basis(a.simd(), self.0, line, PANEL);
        }
    }
}

/// The nine sums of coefficients that Karatsuba's method multiplies: three for the low half, three for
/// the high half, and three for the sum of the halves.
#[inline(always)]
fn karatsuba_terms<T: Copy>([a, b, c, d]: [T; 4], add: impl Fn(T, T) -> T) -> [T; 9] {
    let (even, odd) = (add(a, c), add(b, d));
    [a, b, add(a, b), c, d, add(c, d), even, odd, add(even, odd)]
}

/// The four coefficients of the product whose nine parts are `sums`.
#[inline(always)]
fn combine<A: Arithmetic>(a: A, sums: &[A::Sum; 9], fourth_power: &[A::Scalar]) -> [Vector<A>; 4] {
    // With L, H and M the products of the halves: L + (L + H + M)·y² + H·y⁴, and each of those alike.
    let mut halves = [[a.simd().splat(0); 3]; 3];
    for (half, [low, high, both]) in halves.iter_mut().zip(sums.as_chunks().0) {
        let (low, high) = (a.reduce(low), a.reduce(high));
        *half = [low, a.add(a.add(low, high), a.reduce(both)), high];
    }
    let [l, h, mut m] = halves;
    for i in 0..3 {
        m[i] = a.add(m[i], a.add(l[i], h[i]));
    }
    let mut product = [l[0], l[1], a.add(l[2], m[0]), m[1], a.add(m[2], h[0]), h[1], h[2]];
    reduce_term::<A, 6>(a, &mut product, fourth_power);
    reduce_term::<A, 5>(a, &mut product, fourth_power);
    reduce_term::<A, 4>(a, &mut product, fourth_power);
    [product[0], product[1], product[2], product[3]]
}

/// Adds the term in y^`POWER` to the four below it. As a constant, the power keeps them in registers.
#[inline(always)]
fn reduce_term<A: Arithmetic, const POWER: usize>(
    a: A,
    product: &mut [Vector<A>; 7],
    fourth_power: &[A::Scalar],
) {
    let operand = a.operand(product[POWER]);
    for (term, scalar) in product[POWER - 4..POWER].iter_mut().zip(&fourth_power[..4]) {
        let mut sum = a.empty_sum();
        a.mul_add(&mut sum, &operand, scalar);
        *term = a.add(*term, a.reduce(&sum));
    }
}

/// Σ xᵢ·rowᵢ over the first `depth` rows, for one or two vectors. `row(i)` gives their bytes in each plane.
#[inline(always)]
fn combination<'a, A: Arithmetic, const WIDTH: usize>(
    a: A,
    (x, fourth_power): (&[A::Scalar], &[A::Scalar]),
    depth: usize,
    row: impl Fn(usize) -> [&'a [u8]; 4],
) -> [[Vector<A>; 4]; WIDTH] {
    let (simd, mut sums) = (a.simd(), [[a.empty_sum(); 9]; WIDTH]);
    for i in 0..depth {
        let (scalars, planes) = (&x[i / 8 * BLOCK + i % 8..][..BLOCK - 7], row(i));
        for (j, sums) in sums.iter_mut().enumerate() {
            let mut vectors = [simd.splat(0); 4];
            for (vector, plane) in vectors.iter_mut().zip(planes) {
                *vector = simd.load(&plane[j * A::Simd::LANES..]);
            }
            let terms = karatsuba_terms(
                vectors,
                #[inline(always)]
                |x, y| a.add(x, y),
            );
            for part in 0..9 {
                a.mul_add(&mut sums[part], &a.operand(terms[part]), &scalars[8 * part]);
            }
        }
    }
    // A loop here would be too long to unroll, and would move the sums to memory.
    let mut results = [combine(a, &sums[0], fourth_power); WIDTH];
    if const { WIDTH == 2 } {
        results[WIDTH - 1] = combine(a, &sums[WIDTH - 1], fourth_power);
    }
    results
}

struct Evaluate<'a> {
    system: &'a Planes,
    point: &'a [u8],
    value: &'a mut [u8],
    /// For a part of the point, and later of the value.
    line: &'a mut Line,
    scalars: &'a mut [u8],
    x_u: &'a mut [u8],
}

impl Kernel for Evaluate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(mut self, a: A) {
        let mut fourth_power = [[bytemuck::Zeroable::zeroed(); 8]];
        a.prepare(&self.system.tower.fourth_power, &mut fourth_power);
        a.frame(
            #[inline(always)]
            || self.prepare_point(a),
        );
        // Two vectors share each load of a scalar, if there are the registers for 18 sums.
        if const { A::Simd::REGISTERS >= 32 } {
            a.frame(
                #[inline(always)]
                || self.multiply_panels::<A, 2>(a, &fourth_power[0]),
            );
        } else {
            a.frame(
                #[inline(always)]
                || self.multiply_panels::<A, 1>(a, &fourth_power[0]),
            );
        }
        a.frame(
            #[inline(always)]
            || self.finish(a, &fourth_power[0]),
        );
    }
}

impl Evaluate<'_> {
    #[inline(always)]
    fn prepare_point<A: Arithmetic>(&mut self, a: A) {
        let Planes { tower, sizes, .. } = self.system;
        let blocks: &mut [[[A::Scalar; 8]; 9]] = bytemuck::cast_slice_mut(self.scalars);
        for (index, blocks) in blocks.chunks_mut(PANEL / 8).enumerate() {
            let first_lane = usize::from(index == 0);
            split_words(&tower.leave[0].to_le_bytes(), self.line, 0);
            split_words(&self.point[4 * (index * PANEL + first_lane - 1)..], self.line, first_lane);
            change_basis(a.simd(), &tower.enter, self.line, sizes.side - index * PANEL);
            for (number, block) in blocks.iter_mut().enumerate() {
                let eight = core::array::from_fn(|plane| {
                    u64::from_ne_bytes(self.line[plane].as_chunks().0[number])
                });
                a.prepare(bytemuck::bytes_of(&karatsuba_terms(eight, |x, y| x ^ y)), block);
            }
        }
    }

    #[inline(always)]
    fn multiply_panels<A: Arithmetic, const WIDTH: usize>(
        &mut self,
        a: A,
        fourth_power: &[A::Scalar],
    ) {
        let (sizes, scalars) =
            (self.system.sizes, (bytemuck::cast_slice(self.scalars), fourth_power));
        let mut rest: &[Line] = bytemuck::cast_slice(&self.system.lines);
        for panel in 0..sizes.panels {
            let lines;
            (lines, rest) = rest.split_at(sizes.depth(panel));
            for tile in 0..PANEL / (WIDTH * A::Simd::LANES) {
                let start = tile * WIDTH * A::Simd::LANES;
                let row = |i: usize| lines[i].each_ref().map(|plane| &plane[start..]);
                for (j, planes) in
                    combination::<A, WIDTH>(a, scalars, lines.len(), row).iter().enumerate()
                {
                    for (plane, &vector) in planes.iter().enumerate() {
                        let place =
                            plane * sizes.plane_len() + panel * PANEL + start + j * A::Simd::LANES;
                        a.simd().store(vector, &mut self.x_u[place..]);
                    }
                }
            }
        }
    }

    /// (x·U)·xᵀ.
    #[inline(always)]
    fn finish<A: Arithmetic>(&mut self, a: A, fourth_power: &[A::Scalar]) {
        let (sizes, scalars) =
            (self.system.sizes, (bytemuck::cast_slice(self.scalars), fourth_power));
        for (index, words) in self.value.chunks_mut(4 * PANEL).enumerate() {
            for start in (0..words.len() / 4).step_by(A::Simd::LANES) {
                let planes: [_; 4] = core::array::from_fn(|plane| {
                    &self.x_u[plane * sizes.plane_len() + sizes.padding + index * PANEL + start..]
                        [..(sizes.side - 1) * sizes.equations + A::Simd::LANES]
                });
                let row = |i: usize| planes.map(|plane| &plane[i * sizes.equations..]);
                let [vectors] = combination(a, scalars, sizes.side, row);
                for (plane, vector) in self.line.iter_mut().zip(vectors) {
                    a.simd().store(vector, &mut plane[start..]);
                }
            }
            change_basis(a.simd(), &self.system.tower.leave, self.line, words.len() / 4);
            join_words(self.line, 0, words);
        }
    }
}
