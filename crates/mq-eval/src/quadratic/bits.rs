//! Systems over GF(2), in blocks of 8 × 8 bits.
//!
//! Byte J of a point holds the variables 8J to 8J + 7, and one byte of the system holds their
//! coefficients in the products with one xᵢ, in one equation. So the byte's share of x·U·xᵀ is xᵢ
//! times the parity of its AND with byte J. Taking byte J of *eight* points as the rows of a bit matrix
//! gives all eight parities in one product: eight points cost no more than one.
//!
//! A *line* is 128 such bytes, for 8 values of i and a *strip* of 16 equations. For each I, for each
//! strip, the lines for i from 8I to 8I + 7 follow each other from J = I on. Since x² = x, a linear
//! term is added to the coefficient of its square.

use alloc::vec::Vec;

use bytemuck::Pod;
use mq_arch::{
    AlignedBytes, Arithmetic, Backend, Kernel, MAX_LANES, Simd, Vector, scratch_len,
    transpose_bits, with_scratch_in,
};
use mq_field::{Error, Gf2, Packing, Sweep};
use zeroize::Zeroizing;

use super::row_places;

/// The equations in a strip.
const STRIP: usize = 16;

type Line = [u8; 8 * STRIP];

/// For each byte of a line: the bit of byte I that is its xᵢ.
const VARIABLE_BITS: &[[u8; STRIP]; 8] = &[
    [1; STRIP],
    [2; STRIP],
    [4; STRIP],
    [8; STRIP],
    [16; STRIP],
    [32; STRIP],
    [64; STRIP],
    [128; STRIP],
];

/// The most groups of eight points that share a pass over the lines.
const GROUPS: usize = 8;

/// No back end has a larger bit matrix.
const MATRIX_LEN: usize = 32;

#[derive(Clone)]
pub(super) struct Bits {
    variables: usize,
    point_len: usize,
    value_len: usize,
    strips: usize,
    lines: Zeroizing<AlignedBytes>,
    /// The entry of each variable, which cannot be told from the lines, and last that of 1.
    lower_entries: Zeroizing<Vec<u8>>,
    sweep: Sweep,
}

impl Bits {
    /// Takes at least one variable.
    pub(super) fn new(variables: usize, equations: usize, entries: &[u8]) -> Self {
        let (point_len, value_len, strips) =
            (variables.div_ceil(8), equations.div_ceil(8), equations.div_ceil(STRIP));
        let mut bits = Self {
            variables,
            point_len,
            value_len,
            strips,
            lines: Zeroizing::new(AlignedBytes::zeroed(
                point_len * (point_len + 1) / 2 * strips * size_of::<Line>(),
            )),
            lower_entries: Zeroizing::new(Vec::with_capacity((variables + 1) * value_len)),
            sweep: Sweep::default(),
        };
        for i in 0..=variables {
            let places = row_places(variables, i);
            let (quadratic, lower) = entries[places.start * value_len..places.end * value_len]
                .split_at((variables - i) * value_len);
            bits.lower_entries.extend_from_slice(lower);
            for (column, byte) in bits.blocks_of_row(i) {
                let rows = core::array::from_fn(|bit| match (8 * column + bit).checked_sub(i) {
                    Some(0) => quadratic[byte] ^ lower[byte],
                    Some(distance) => {
                        quadratic.get(distance * value_len + byte).copied().unwrap_or(0)
                    }
                    None => 0,
                });
                let place = bits.place(i, column, byte);
                bits.lines[place..place + 8].copy_from_slice(&transpose_bits(rows));
            }
        }
        bits
    }

    pub(super) fn write_entries(&self, entries: &mut [u8]) {
        let Self { variables, value_len, .. } = *self;
        for (i, lower) in self.lower_entries.chunks(value_len).enumerate() {
            let places = row_places(variables, i);
            let row = &mut entries[places.start * value_len..places.end * value_len];
            row[(variables - i) * value_len..].copy_from_slice(lower);
            for (column, byte) in self.blocks_of_row(i) {
                let place = self.place(i, column, byte);
                let rows = transpose_bits(core::array::from_fn(|k| self.lines[place + k]));
                for j in i.max(8 * column)..variables.min(8 * column + 8) {
                    row[(j - i) * value_len + byte] =
                        rows[j % 8] ^ if j == i { lower[byte] } else { 0 };
                }
            }
        }
    }

    /// For xᵢ: each J, with each byte of an entry.
    fn blocks_of_row(&self, i: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (end, value_len) =
            (if i < self.variables { self.point_len } else { 0 }, self.value_len);
        (i / 8..end).flat_map(move |column| (0..value_len).map(move |byte| (column, byte)))
    }

    /// Where the eight bytes of that block are.
    fn place(&self, i: usize, column: usize, byte: usize) -> usize {
        let line = self.first_line(i / 8) + byte / 2 * (self.point_len - i / 8) + column - i / 8;
        line * size_of::<Line>() + i % 8 * STRIP + byte % 2 * 8
    }

    /// The number of lines before those of I = `row`.
    #[inline(always)]
    fn first_line(&self, row: usize) -> usize {
        row * (2 * self.point_len + 1 - row) / 2 * self.strips
    }

    fn buffer_lens(&self, count: usize) -> [usize; 2] {
        let groups = count.div_ceil(8).min(GROUPS);
        [groups * self.point_len * MATRIX_LEN, groups * self.strips * MAX_LANES]
    }

    pub(super) fn spare_len(&self, count: usize) -> usize {
        scratch_len(self.buffer_lens(count))
    }

    /// The lengths must fit.
    pub(super) fn evaluate(
        &self,
        spare: &mut [u8],
        points: &[u8],
        values: &mut [u8],
    ) -> Result<(), Error> {
        with_scratch_in(
            spare,
            self.buffer_lens(values.len() / self.value_len),
            |[factors, totals]| {
                Packing::of::<Gf2>().run(
                    Backend::active(),
                    Evaluate { system: self, points, values, factors, totals },
                );
                Ok(())
            },
        )
    }
}

/// The same byte of `POINTS` points, ready to multiply lines.
trait Factor<A: Arithmetic>: Pod {
    const POINTS: usize;
    type Operand: Copy;

    fn new(a: A, bytes: [u8; 8]) -> Self;

    fn operand(a: A, vector: Vector<A>) -> Self::Operand;

    fn times(&self, a: A, operand: &Self::Operand) -> Vector<A>;

    /// For each lane, the bits of a product that stay when it is multiplied by the variable there.
    fn mask(&self, a: A, variable_bits: Vector<A>) -> Vector<A>;

    /// Turns the totals of eight equations into a byte of each value.
    fn finish(totals: [u8; 8]) -> [u8; 8];
}

/// One point needs only an AND, since its parities can wait until the end.
impl<A: Arithmetic> Factor<A> for u8 {
    const POINTS: usize = 1;
    type Operand = Vector<A>;

    #[inline(always)]
    fn new(_: A, bytes: [u8; 8]) -> u8 {
        bytes[0]
    }

    #[inline(always)]
    fn operand(_: A, vector: Vector<A>) -> Vector<A> {
        vector
    }

    #[inline(always)]
    fn times(&self, a: A, operand: &Vector<A>) -> Vector<A> {
        a.simd().and(*operand, a.simd().splat(*self))
    }

    #[inline(always)]
    fn mask(&self, a: A, variable_bits: Vector<A>) -> Vector<A> {
        a.simd().equal(self.times(a, &variable_bits), variable_bits)
    }

    #[inline(always)]
    fn finish(totals: [u8; 8]) -> [u8; 8] {
        let word = u64::from_le_bytes(transpose_bits(totals));
        [32, 16, 8].into_iter().fold(word, |word, half| word ^ word >> half).to_le_bytes()
    }
}

/// A bit matrix. Bit p of a product belongs to point p.
impl<A: Arithmetic> Factor<A> for [A::Scalar; 1] {
    const POINTS: usize = 8;
    type Operand = A::Operand;

    #[inline(always)]
    fn new(a: A, bytes: [u8; 8]) -> Self {
        [a.bit_matrix(bytes)]
    }

    #[inline(always)]
    fn operand(a: A, vector: Vector<A>) -> A::Operand {
        a.operand(vector)
    }

    #[inline(always)]
    fn times(&self, a: A, operand: &A::Operand) -> Vector<A> {
        let mut sum = a.empty_sum();
        a.mul_add(&mut sum, operand, &self[0]);
        a.reduce(&sum)
    }

    #[inline(always)]
    fn mask(&self, a: A, variable_bits: Vector<A>) -> Vector<A> {
        self.times(a, &a.operand(variable_bits))
    }

    #[inline(always)]
    fn finish(totals: [u8; 8]) -> [u8; 8] {
        transpose_bits(totals)
    }
}

struct Evaluate<'a> {
    system: &'a Bits,
    /// Those still to do.
    points: &'a [u8],
    values: &'a mut [u8],
    factors: &'a mut [u8],
    totals: &'a mut [u8],
}

impl Kernel for Evaluate<'_> {
    type Output = ();

    /// Picks the tiles whose sums just fit the registers.
    #[inline(always)]
    fn run<A: Arithmetic>(mut self, a: A) {
        while !self.points.is_empty() {
            macro_rules! pass {
                ($factor:ty, $height:literal, $width:literal) => {
                    a.frame(
                        #[inline(always)]
                        || self.pass::<A, $factor, $height, $width>(a),
                    )
                };
            }
            let count = self.points.len() / self.system.point_len;
            if const { A::Simd::LANES == MAX_LANES && A::HAS_BIT_MATRICES } {
                match count {
                    1 => pass!(u8, 1, 2),
                    ..=8 => pass!([A::Scalar; 1], 1, 2),
                    57.. => pass!([A::Scalar; 1], 8, 2),
                    25.. => pass!([A::Scalar; 1], 4, 2),
                    _ => pass!([A::Scalar; 1], 2, 2),
                }
            } else if const { A::HAS_BIT_MATRICES } {
                match count {
                    ..=2 => pass!(u8, 1, 4),
                    25.. => pass!([A::Scalar; 1], 4, 2),
                    _ => pass!([A::Scalar; 1], 1, 4),
                }
            } else if const { A::Simd::LANES < MAX_LANES } {
                pass!(u8, 1, 4)
            }
        }
    }
}

#[expect(clippy::needless_range_loop, reason = "each index serves several arrays")]
impl Evaluate<'_> {
    /// Does the next `HEIGHT` groups of points, of which the last may be short.
    #[inline(always)]
    fn pass<A: Arithmetic, F: Factor<A>, const HEIGHT: usize, const WIDTH: usize>(&mut self, a: A) {
        let Bits { point_len, value_len, strips, .. } = *self.system;
        let count = (self.points.len() / point_len).min(HEIGHT * F::POINTS);
        let points = self.points.split_off(..count * point_len).unwrap_or_default();
        let values = self.values.split_off_mut(..count * value_len).unwrap_or_default();

        let factors: &mut [[F; HEIGHT]] =
            bytemuck::cast_slice_mut(&mut self.factors[..point_len * size_of::<[F; HEIGHT]>()]);
        for (column, factors) in factors.iter_mut().enumerate() {
            for group in 0..HEIGHT {
                let mut bytes = [0; 8];
                for point in 0..F::POINTS {
                    bytes[point] = points
                        .get((group * F::POINTS + point) * point_len + column)
                        .copied()
                        .unwrap_or(0);
                }
                factors[group] = F::new(a, bytes);
            }
        }

        let totals = &mut self.totals[..strips * HEIGHT * A::Simd::LANES];
        totals.fill(0);
        self.system.add_rows::<A, F, HEIGHT, WIDTH>(a, factors, totals);

        let constant = &self.system.lower_entries[self.system.variables * value_len..];
        for (group, values) in values.chunks_mut(F::POINTS * value_len).enumerate() {
            for (byte, constant) in constant.iter().enumerate() {
                let total =
                    &totals[(byte / 2 * HEIGHT + group) * A::Simd::LANES..][..A::Simd::LANES];
                let halves = total.as_chunks().0.as_chunks::<2>().0;
                let total =
                    halves.iter().fold(0, |sum, halves| sum ^ u64::from_ne_bytes(halves[byte % 2]));
                let results = F::finish(total.to_ne_bytes());
                for point in 0..F::POINTS {
                    if let Some(value) = values.get_mut(point * value_len + byte) {
                        *value = results[point] ^ constant;
                    }
                }
            }
        }
    }
}

#[expect(clippy::needless_range_loop, reason = "each index serves several arrays")]
impl Bits {
    /// Adds all terms to `totals`, which is a vector for each strip and each group.
    #[inline(always)]
    fn add_rows<A: Arithmetic, F: Factor<A>, const HEIGHT: usize, const WIDTH: usize>(
        &self,
        a: A,
        factors: &[[F; HEIGHT]],
        totals: &mut [u8],
    ) {
        let (simd, lanes) = (a.simd(), A::Simd::LANES);
        let backwards = self.sweep.next_is_backwards(self.lines.len());
        for visit in 0..self.point_len {
            let row = if backwards { self.point_len - 1 - visit } else { visit };
            let (factors, mut lines) =
                (&factors[row..], &self.lines.as_chunks().0[self.first_line(row)..]);
            for totals in totals.chunks_exact_mut(HEIGHT * lanes) {
                let strip: &[Line];
                (strip, lines) = lines.split_at(factors.len());
                for tile in 0..size_of::<Line>() / (WIDTH * lanes) {
                    let (start, mut sums) =
                        (tile * WIDTH * lanes, [[simd.splat(0); WIDTH]; HEIGHT]);
                    // Two lines a step let a three-way XOR add both, if there are the registers.
                    let paired = if A::Simd::REGISTERS >= 32 { strip.len() / 2 * 2 } else { 0 };
                    add_lines::<A, F, HEIGHT, WIDTH, 2>(
                        a,
                        &strip[..paired],
                        factors,
                        start,
                        &mut sums,
                    );
                    add_lines::<A, F, HEIGHT, WIDTH, 1>(
                        a,
                        &strip[paired..],
                        &factors[paired..],
                        start,
                        &mut sums,
                    );
                    for group in 0..HEIGHT {
                        let mut total = simd.load(&totals[group * lanes..]);
                        for j in 0..WIDTH {
                            let variable_bits =
                                simd.load(&VARIABLE_BITS.as_flattened()[start + j * lanes..]);
                            total = simd.xor(
                                total,
                                simd.and(sums[group][j], factors[0][group].mask(a, variable_bits)),
                            );
                        }
                        simd.store(total, &mut totals[group * lanes..]);
                    }
                }
            }
        }
    }
}

/// Adds to `sums` the bytes of `lines` from `start` on, each times its factors.
#[inline(always)]
fn add_lines<
    A: Arithmetic,
    F: Factor<A>,
    const HEIGHT: usize,
    const WIDTH: usize,
    const DEPTH: usize,
>(
    a: A,
    lines: &[Line],
    factors: &[[F; HEIGHT]],
    start: usize,
    sums: &mut [[Vector<A>; WIDTH]; HEIGHT],
) {
    let simd = a.simd();
    for (lines, factors) in lines.as_chunks::<DEPTH>().0.iter().zip(factors.as_chunks::<DEPTH>().0)
    {
        let mut operands = [[F::operand(a, simd.splat(0)); WIDTH]; DEPTH];
        for k in 0..DEPTH {
            for j in 0..WIDTH {
                operands[k][j] = F::operand(a, simd.load(&lines[k][start + j * A::Simd::LANES..]));
            }
        }
        for group in 0..HEIGHT {
            for j in 0..WIDTH {
                for k in 0..DEPTH {
                    sums[group][j] =
                        simd.xor(sums[group][j], factors[k][group].times(a, &operands[k][j]));
                }
            }
        }
    }
}
