//! One product in a long extension of a small field, with a coefficient in each lane.
//!
//! A product of polynomials is a sum of shifted copies of one, each times a coefficient of the other.
//! With zeros around it in memory, a shifted copy is a load. The reduction is such products too: what
//! lies at y^N and above, times minus the low terms of the modulus.

use core::array;

use mq_arch::{Arithmetic, Backend, Kernel, MAX_LANES, Simd};

use super::Modulus;
use crate::kernels::{first_lanes, load_padded};
use crate::{Field, Packing};

/// The degrees for which this is used. Below them, starting a kernel takes longer than the products.
const DEGREES: core::ops::RangeInclusive<usize> = 6..=MAX_LANES;

/// The most low terms in the modulus: one group of prepared scalars.
const MAX_TERMS: usize = 8;

/// The product, if the extension suits the kernel.
#[inline]
pub(super) fn multiply<M: Modulus<N>, const N: usize>(
    a: &[M::Base; N],
    b: &[M::Base; N],
) -> Option<[M::Base; N]> {
    let packing =
        M::Base::PACKING.filter(|_| DEGREES.contains(&N) && M::LOW_TERMS.len() <= MAX_TERMS)?;
    let factors: [M::Base; MAX_TERMS] = array::from_fn(|i| {
        M::LOW_TERMS.get(i).map_or(Field::ZERO, |&(_, number)| -M::Base::from_number(number))
    });
    let (mut product, mut packed, mut packed_factors) = (*b, [0; MAX_LANES], [0; MAX_TERMS]);
    packing.pack(Field::as_bytes(a)?, &mut packed);
    packing.pack(Field::as_bytes(&factors)?, &mut packed_factors);
    let job = Multiply {
        a: &packed,
        b: Field::as_bytes_mut(&mut product)?,
        terms: M::LOW_TERMS,
        factors: &packed_factors,
    };
    job.on(packing);
    Some(product)
}

struct Multiply<'a> {
    /// Packed.
    a: &'a [u8; MAX_LANES],
    /// One coefficient a byte. The product replaces it.
    b: &'a mut [u8],
    terms: &'a [(usize, u128)],
    /// Minus their coefficients, packed.
    factors: &'a [u8; MAX_TERMS],
}

impl Multiply<'_> {
    fn on(self, packing: Packing) {
        packing.run(Backend::active(), self);
    }
}

/// Zeros, a polynomial from byte [`MAX_LANES`] on, and zeros.
#[repr(align(64))]
struct Window([u8; 4 * MAX_LANES]);

impl Window {
    /// Puts in it the first `len` of `bytes`. It held none more than `room`.
    #[inline(always)]
    fn hold<S: Simd>(&mut self, simd: S, bytes: &[u8], len: usize, room: usize) {
        for start in (0..room).step_by(S::LANES) {
            let part = simd.and(
                load_padded(simd, &bytes[start..]),
                first_lanes(simd, len.saturating_sub(start)),
            );
            simd.store(part, &mut self.0[MAX_LANES + start..]);
        }
    }

    /// The coefficients from number `start` on, of its product with y^`shift`.
    #[inline(always)]
    fn shifted<A: Arithmetic>(&self, a: A, start: usize, shift: usize) -> A::Operand {
        a.operand(a.simd().load(&self.0[(MAX_LANES + start - shift) % (3 * MAX_LANES)..]))
    }
}

impl Kernel for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (simd, lanes, n) = (a.simd(), A::Simd::LANES, self.b.len());
        let mut scalars: [[A::Scalar; 8]; MAX_LANES / 8] = bytemuck::Zeroable::zeroed();
        let mut factors: [[A::Scalar; 8]; 1] = bytemuck::Zeroable::zeroed();
        a.prepare(self.a, &mut scalars[..n.div_ceil(8)]);
        a.prepare(self.factors, &mut factors);

        let (mut window, mut wide) = (Window([0; _]), Window([0; _]));
        window.hold(simd, self.b, n, n);
        let mut len = 2 * n - 1;
        for start in (0..len).step_by(lanes) {
            let (mut sums, mut count) = ([a.empty_sum(); 2], 0);
            // Only these shifts reach the vector. Past the last coefficient, `self.a` has zeros.
            let pairs = (start + 1).saturating_sub(n) / 2..n.min(start + lanes).div_ceil(2);
            for (i, pair) in pairs.clone().zip(&scalars.as_flattened().as_chunks::<2>().0[pairs]) {
                a.make_room(&mut sums, &mut count, 1);
                a.mul_add(&mut sums[0], &window.shifted(a, start, 2 * i), &pair[0]);
                a.mul_add(&mut sums[1], &window.shifted(a, start, 2 * i + 1), &pair[1]);
            }
            simd.store(a.add(a.reduce(&sums[0]), a.reduce(&sums[1])), &mut wide.0[start..]);
        }

        let highest = self.terms.iter().map(|term| term.0).max().unwrap_or(0);
        while len > n {
            window.hold(simd, &wide.0[n..], len - n, n);
            len = n.max(len - n + highest);
            for start in (0..len).step_by(lanes) {
                let (mut sum, mut count) = ([a.empty_sum()], 0);
                for (&(shift, _), factor) in self.terms.iter().zip(&factors[0]) {
                    a.make_room(&mut sum, &mut count, 1);
                    a.mul_add(&mut sum[0], &window.shifted(a, start, shift), factor);
                }
                let low = simd
                    .and(simd.load(&wide.0[start..]), first_lanes(simd, n.saturating_sub(start)));
                simd.store(a.add(low, a.reduce(&sum[0])), &mut wide.0[start..]);
            }
        }
        for (part, wide) in self.b.chunks_mut(lanes).zip(wide.0.chunks_exact(lanes)) {
            simd.store_partial(simd.load(wide), part);
        }
    }
}
