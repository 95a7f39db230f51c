//! Whipping.
//!
//! An entry, with an element for each of the m equations, is read as a polynomial in z modulo
//! f = zᵐ + *tail*. To *whip* the k entries of a row of a table for point i is to sum each entry j times z to
//! the power of Zᵢⱼ.
//!
//! A product with a power of z is a shift. Each entry is copied between zeros, once as it is and once times z.
//! Any shift of it is then a load from one of the two, at an address that depends only on Z.

use mq_arch::{Arithmetic, Backend, Kernel, MAX_LANES, Secrecy, Simd, Vector};
use mq_field::kernels::{add_truncated, dot, first_lanes, load_padded};
use mq_field::{Error, View};

use super::GF16;

const MAX_POINTS: usize = 12;

#[derive(Debug)]
pub(super) struct Whipping {
    /// The four coefficients of the tail, packed.
    tail: [u8; 2],
    entry_len: usize,
    /// The bytes by which a sum may be longer than an entry, before it is reduced.
    excess: usize,
    /// From one copy of an entry to the next. The first is this far from the start.
    pitch: usize,
    /// For each point i, where each entry's product with z^Zᵢⱼ starts among the copies.
    shifted: [[u16; MAX_POINTS]; MAX_POINTS],
}

/// Rows of a table, and its spare memory.
type Rows<'a> = (View<'a, u8>, &'a mut [u8]);

impl Whipping {
    pub(super) const fn new<const K: usize>(m: usize, tail: [u8; 4], z: &[[u8; K]; K]) -> Self {
        let highest = K * (K + 1) / 2 - 1;
        // So one round of reduction is enough.
        assert!(highest + 3 <= m);
        let (entry_len, excess) = (m / 2, highest.div_ceil(2));
        let pitch =
            (entry_len + (excess + 2).next_multiple_of(MAX_LANES)).next_multiple_of(MAX_LANES);
        let (mut shifted, mut pair) = ([[0; MAX_POINTS]; MAX_POINTS], 0);
        while pair < K * K {
            let (i, j) = (pair / K, pair % K);
            let exponent = z[i][j] as usize;
            assert!(exponent <= highest && z[i][j] == z[j][i]);
            shifted[i][j] = ((1 + 2 * j + exponent % 2) * pitch - exponent / 2) as u16;
            pair += 1;
        }
        let tail = [tail[0] | tail[1] << 4, tail[2] | tail[3] << 4];
        Self { tail, entry_len, excess, pitch, shifted }
    }

    /// Adds the whipped value to `value`: the sum of each row i of `gram`, whipped for point i.
    pub(super) fn add_value(
        &self,
        gram: Rows<'_>,
        secrecy: Secrecy,
        value: &mut [u8],
    ) -> Result<(), Error> {
        self.run(gram, Output::Value, secrecy, value)
    }

    /// Adds the columns of the linear system to `columns`. That for oil variable c of point i is row c of
    /// `oil_rows`, whipped for point i.
    pub(super) fn add_columns(&self, oil_rows: Rows<'_>, columns: &mut [u8]) -> Result<(), Error> {
        self.run(oil_rows, Output::Columns, Secrecy::Secret, columns)
    }

    fn run(
        &self,
        (rows, spare): Rows<'_>,
        output: Output,
        secrecy: Secrecy,
        out: &mut [u8],
    ) -> Result<(), Error> {
        let k = rows.columns() / self.entry_len;
        secrecy.with_nested_scratch(
            spare,
            [(2 * k + 1) * self.pitch, k * self.pitch],
            |[copies, sums]| {
                let job = Whip { whipping: self, k, rows, output, out, copies, sums };
                GF16.run_nibbles(Backend::active(), job)
            },
        )
    }
}

#[derive(Clone, Copy)]
enum Output {
    Value,
    Columns,
}

struct Whip<'a> {
    whipping: &'a Whipping,
    k: usize,
    rows: View<'a, u8>,
    output: Output,
    out: &'a mut [u8],
    copies: &'a mut [u8],
    /// For each point, its sum before reduction, and zeros.
    sums: &'a mut [u8],
}

impl Kernel for Whip<'_> {
    type Output = ();

    /// Each stage is done for all entries or points before the next, as a load that spans two recent stores
    /// has to wait for them.
    #[inline(always)]
    fn run<A: Arithmetic>(mut self, a: A) {
        let mut tail: [[A::Scalar; 8]; 1] = bytemuck::Zeroable::zeroed();
        a.prepare(&self.whipping.tail, &mut tail);
        for row in 0..self.rows.rows() {
            let points = match self.output {
                Output::Value => row..row + 1,
                Output::Columns => 0..self.k,
            };
            self.copy(a.simd(), row);
            for i in points.clone() {
                self.sum(a.simd(), i);
            }
            for i in points {
                let place = match self.output {
                    Output::Value => 0,
                    Output::Columns => i * self.rows.rows() + row,
                };
                a.frame(
                    #[inline(always)]
                    || self.reduce(a, &tail[0], i, place),
                );
            }
        }
    }
}

impl Whip<'_> {
    #[inline(always)]
    fn copy<S: Simd>(&mut self, simd: S, row: usize) {
        let (&Whipping { entry_len, pitch, .. }, entries) = (self.whipping, self.rows.row(row));
        for start in (0..entry_len).step_by(S::LANES) {
            let valid = first_lanes(simd, entry_len - start);
            for j in 0..self.k {
                let part = simd.and(load_padded(simd, &entries[j * entry_len + start..]), valid);
                simd.store(part, &mut self.copies[(1 + 2 * j) * pitch + start..]);
            }
        }
        for start in (0..entry_len + 1).step_by(S::LANES) {
            for j in 0..self.k {
                let place = (1 + 2 * j) * pitch + start;
                let bytes =
                    [simd.load(&self.copies[place - 1..]), simd.load(&self.copies[place..])];
                simd.store(times_z(simd, bytes), &mut self.copies[place + pitch..]);
            }
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&mut self, simd: S, i: usize) {
        let Whipping { entry_len, excess, pitch, ref shifted, .. } = *self.whipping;
        for start in (0..entry_len + excess).step_by(S::LANES) {
            let (copies, mut sum) = (&self.copies[start..], simd.splat(0));
            for &place in &shifted[i][..self.k] {
                sum = simd.xor(sum, simd.load(&copies[place.into()..][..S::LANES]));
            }
            simd.store(sum, &mut self.sums[i * pitch + start..]);
        }
    }

    /// A sum is low + zᵐ·high. This adds low + tail·high to entry `place` of the output.
    #[inline(always)]
    fn reduce<A: Arithmetic>(&mut self, a: A, tail: &[A::Scalar; 8], i: usize, place: usize) {
        let (&Whipping { entry_len, excess, pitch, .. }, simd) = (self.whipping, a.simd());
        let sum = &self.sums[i * pitch..];
        for start in (0..entry_len).step_by(A::Simd::LANES) {
            let mut part = simd.load(&sum[start..]);
            if start < excess + 2 {
                // High times 1, z² and z⁴.
                let mut high: [Vector<A>; 3] = [part; 3];
                for (shift, high) in high.iter_mut().enumerate() {
                    let bytes = simd.load(&sum[entry_len + start - shift..]);
                    *high = simd.xor(
                        bytes,
                        simd.and(bytes, first_lanes(simd, shift.saturating_sub(start))),
                    );
                }
                let (even, odd) = ([tail[0], tail[2]], [tail[1], tail[3]]);
                let by_odd = [dot(a, &[high[1], high[2]], &odd), dot(a, &[high[0], high[1]], &odd)];
                part = simd
                    .xor(part, simd.xor(dot(a, &[high[0], high[1]], &even), times_z(simd, by_odd)));
            }
            let part = simd.and(part, first_lanes(simd, entry_len - start));
            add_truncated(a, part, &mut self.out[place * entry_len + start..]);
        }
    }
}

/// `current` moved up by one element, given the same bytes from one place `earlier`.
#[inline(always)]
fn times_z<S: Simd>(simd: S, [earlier, current]: [S::Vector; 2]) -> S::Vector {
    simd.transpose_nibbles([simd.shift_right(earlier, 4), current])[0]
}
