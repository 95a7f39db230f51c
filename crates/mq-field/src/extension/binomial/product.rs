//! Matrices over GF(p)\[t\] modulo t^N − A, on the kernels of GF(p).
//!
//! Scalars sₖ times vectors vₖ of whole elements give Σ tʲ·Sⱼ, where Sⱼ = Σ sₖⱼ·vₖ is a combination over
//! GF(p). In tʲ·Sⱼ each coefficient has moved up j lanes, but those that would leave their element move
//! down N − j and gain the factor A. With Sⱼ in memory, that is two loads and a mask. A lone vector
//! is shifted as it is, and multiplied afterwards.

use bytemuck::TransparentWrapper;
use mq_arch::{Arithmetic, Backend, Kernel, MAX_LANES, PrimeField, Simd, Vector};

use super::{Binomial, Extension};
use crate::kernels::{add_truncated, load_padded};
use crate::view::Frame;
use crate::{Gfp, ProductTerms, View, ViewMut};

/// An element must fit the narrowest vector.
const MAX_N: usize = 16;

/// The most terms in one combination.
const DEPTH: usize = 16;

/// The Sⱼ that share each load. Their sums fit 16 registers.
const GROUP: usize = 5;

pub(super) fn add_product<const P: u8, const A: u8, const N: usize>(
    terms: ProductTerms<'_, Extension<Binomial<P, A>, N>>,
) {
    let Some(field) = Gfp::<P>::VECTOR_FIELD.as_ref().filter(|_| N <= MAX_N) else {
        return terms.schoolbook();
    };
    let ProductTerms { sum, left, right } = terms;
    let in_bytes =
        |frame: Frame| Frame { columns: N * frame.columns, stride: N * frame.stride, ..frame };
    let [left, right] = [left, right].map(|View { frame, elements }| View {
        frame: in_bytes(frame),
        elements: bytemuck::cast_slice(Extension::peel_slice(elements).as_flattened()),
    });
    let elements =
        bytemuck::cast_slice_mut(Extension::peel_slice_mut(sum.elements).as_flattened_mut());
    let sum = ViewMut { frame: in_bytes(sum.frame), elements };
    AddProduct { sum, left, right, constant: A, wraps: const { &wraps::<N>() } }.on(field);
}

/// For each j: 0xff in the first j lanes of each element.
const fn wraps<const N: usize>() -> [[u8; MAX_LANES]; N] {
    let (mut masks, mut place) = ([[0; MAX_LANES]; N], 0);
    while place < N * MAX_LANES {
        let (j, lane) = (place / MAX_LANES, place % MAX_LANES);
        masks[j][lane] = if lane % N < j { 0xff } else { 0 };
        place += 1;
    }
    masks
}

struct AddProduct<'a> {
    sum: ViewMut<'a, u8>,
    left: View<'a, u8>,
    right: View<'a, u8>,
    constant: u8,
    wraps: &'a [[u8; MAX_LANES]],
}

impl AddProduct<'_> {
    fn on(self, field: &'static PrimeField) {
        Backend::active().run_prime(field, self);
    }
}

/// Vectors from the second place on, with room to read a little outside them.
#[repr(align(64))]
struct Held<const PLACES: usize>([[u8; MAX_LANES]; PLACES]);

impl Kernel for AddProduct<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let mut factors: [[A::Scalar; 8]; 1] = bytemuck::Zeroable::zeroed();
        a.prepare(&[1, self.constant], &mut factors);
        let (one, constant, n) = (&factors[0][0], &factors[0][1], self.wraps.len());
        // The whole elements in a vector.
        let strip = usize::from(A::Simd::LANES as u8 / n as u8) * n;
        if self.right.rows() == 1 {
            a.frame(
                #[inline(always)]
                || self.add_outer_product(a, strip, constant),
            );
        } else {
            a.frame(
                #[inline(always)]
                || self.add_combinations(a, strip, one, constant),
            );
        }
    }
}

impl AddProduct<'_> {
    #[inline(always)]
    fn add_outer_product<A: Arithmetic>(mut self, a: A, strip: usize, constant: &A::Scalar) {
        let mut scalars: [[A::Scalar; 8]; MAX_N / 8] = bytemuck::Zeroable::zeroed();
        let (mut v, width) = (Held([[0; _]; 3]), self.right.columns());
        for i in 0..self.left.rows() {
            a.prepare(self.left.row(i), &mut scalars);
            let mut start = 0;
            while start < width {
                a.simd().store(load_padded(a.simd(), &self.right.elements[start..]), &mut v.0[1]);
                let part =
                    v.shift_and_add(a, self.wraps, constant, |j| (1, &scalars.as_flattened()[j]));
                add_truncated(a, part, &mut self.sum.row_mut(i)[start..width.min(start + strip)]);
                start += strip;
            }
        }
    }

    #[inline(always)]
    fn add_combinations<A: Arithmetic>(
        mut self,
        a: A,
        strip: usize,
        one: &A::Scalar,
        constant: &A::Scalar,
    ) {
        let (n, width, stride) = (self.wraps.len(), self.right.columns(), self.right.frame.stride);
        let mut scalars: [[A::Scalar; 8]; DEPTH * MAX_N / 8 + 1] = bytemuck::Zeroable::zeroed();
        let mut s = Held([[0; _]; MAX_N.next_multiple_of(GROUP) + 2]);
        for i in 0..self.left.rows() {
            let (mut left, mut right) = (self.left.row(i), self.right.elements);
            while let Some(block) =
                left.split_off(..left.len().min(DEPTH * n)).filter(|block| !block.is_empty())
            {
                a.prepare(block, &mut scalars[..block.len().div_ceil(8)]);
                let (scalars, mut start) = (&scalars.as_flattened()[..block.len() + GROUP], 0);
                while start < width {
                    s.combine(a, n, scalars, &right[start..], stride);
                    let part = s.shift_and_add(a, self.wraps, constant, |j| (j + 1, one));
                    add_truncated(
                        a,
                        part,
                        &mut self.sum.row_mut(i)[start..width.min(start + strip)],
                    );
                    start += strip;
                }
                right = right.get(DEPTH * stride..).unwrap_or_default();
            }
        }
    }
}

impl<const PLACES: usize> Held<PLACES> {
    /// Holds each Sⱼ. `scalars` has `n` for each row, and then [`GROUP`] that count for nothing.
    #[inline(always)]
    fn combine<A: Arithmetic>(
        &mut self,
        a: A,
        n: usize,
        scalars: &[A::Scalar],
        rows: &[u8],
        stride: usize,
    ) {
        for (group, results) in
            self.0[1..].chunks_exact_mut(GROUP).take(n.div_ceil(GROUP)).enumerate()
        {
            let (mut sums, mut count) = ([a.empty_sum(); GROUP], 0);
            let (mut first, mut row) = (0, 0);
            while first + GROUP < scalars.len() {
                a.make_room(&mut sums, &mut count, 1);
                let operand = a.operand(load_padded(a.simd(), &rows[row..]));
                for (sum, scalar) in sums.iter_mut().zip(&scalars[first + group * GROUP..][..GROUP])
                {
                    a.mul_add(sum, &operand, scalar);
                }
                (first, row) = (first + n, row + stride);
            }
            for (sum, result) in sums.iter().zip(results) {
                a.simd().store(a.reduce(sum), result);
            }
        }
    }

    /// Σ tʲ times a vector times a scalar. `term` gives the place of the one, and the other, for each j.
    #[inline(always)]
    fn shift_and_add<'a, A: Arithmetic>(
        &self,
        a: A,
        wraps: &[[u8; MAX_LANES]],
        constant: &A::Scalar,
        term: impl Fn(usize) -> (usize, &'a A::Scalar),
    ) -> Vector<A> {
        let (simd, bytes, n) = (a.simd(), self.0.as_flattened(), wraps.len().min(MAX_N));
        let (mut sums, mut count) = ([a.empty_sum(); 2], 0);
        for (j, wraps) in wraps[..n].iter().enumerate() {
            let ((place, scalar), wraps) = (term(j), simd.load(wraps));
            let start = place * MAX_LANES - j;
            let (raised, lowered) = (simd.load(&bytes[start..]), simd.load(&bytes[start + n..]));
            a.make_room(&mut sums, &mut count, 1);
            a.mul_add(&mut sums[0], &a.operand(simd.xor(raised, simd.and(raised, wraps))), scalar);
            a.mul_add(&mut sums[1], &a.operand(simd.and(lowered, wraps)), scalar);
        }
        a.make_room(&mut sums, &mut count, 1);
        let wrapped = a.operand(a.reduce(&sums[1]));
        a.mul_add(&mut sums[0], &wrapped, constant);
        a.reduce(&sums[0])
    }
}
