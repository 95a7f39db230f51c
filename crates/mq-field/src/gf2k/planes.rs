//! A scalar times a long vector of 32-bit elements, where there is a byte shuffle but no GFNI.
//!
//! Multiplying by a scalar is linear, and so is 4 × 4 maps from one byte of an element to one byte of
//! the product. A vector applies one map at a time, so the bytes are sorted into four *planes* first.

use mq_arch::{
    Arithmetic, Backend, Kernel, MAX_LANES, ScratchTooLarge, Simd, transpose_bits, with_scratch,
};

use crate::{Gf2, Packing};

/// The elements that fill four vectors on every back end.
pub(super) const UNIT: usize = MAX_LANES;

/// Adds to `sum` the product of a scalar and `vector`, whose lengths are the same multiple of [`UNIT`].
/// `multiple` gives the scalar times 1, x, x² and so on.
pub(super) fn add_scaled(sum: &mut [u32], multiple: &mut dyn FnMut() -> u32, vector: &[u32]) {
    let done = with_scratch([32 * size_of::<u32>()], |[multiples]| {
        let multiples: &mut [u32] = bytemuck::cast_slice_mut(multiples);
        multiples.fill_with(multiple);
        Packing::of::<Gf2>().run(Backend::active(), AddScaled { sum, multiples, vector });
        Ok::<_, ScratchTooLarge>(())
    });
    done.expect("the multiples fit the stack");
}

/// Moves byte j of word i to byte i of word j.
#[inline(always)]
fn transpose_bytes([a, b, c, d]: [u32; 4]) -> [u32; 4] {
    #[inline(always)]
    fn exchange(low: u32, high: u32, mask: u32, distance: u32) -> (u32, u32) {
        let difference = (low >> distance ^ high) & mask;
        (low ^ difference << distance, high ^ difference)
    }
    let ((a, b), (c, d)) = (exchange(a, b, 0x00ff_00ff, 8), exchange(c, d, 0x00ff_00ff, 8));
    let ((a, c), (b, d)) = (exchange(a, c, 0xffff, 16), exchange(b, d, 0xffff, 16));
    [a, b, c, d]
}

/// Sorts the bytes of four vectors into planes, or back. The compiler turns this into vector shifts.
#[inline(always)]
fn transpose<S: Simd>(simd: S, vectors: [S::Vector; 4]) -> [S::Vector; 4] {
    let mut words = [[0u32; MAX_LANES / 4]; 4];
    for (words, vector) in words.iter_mut().zip(vectors) {
        simd.store(vector, bytemuck::bytes_of_mut(words));
    }
    let [a, b, c, d] = &mut words;
    for i in 0..S::LANES / 4 {
        [a[i], b[i], c[i], d[i]] = transpose_bytes([a[i], b[i], c[i], d[i]]);
    }
    load_four(simd, bytemuck::bytes_of(&words), MAX_LANES)
}

#[inline(always)]
fn load_four<S: Simd>(simd: S, bytes: &[u8], stride: usize) -> [S::Vector; 4] {
    let mut vectors = [simd.splat(0); 4];
    for (i, vector) in vectors.iter_mut().enumerate() {
        *vector = simd.load(&bytes[i * stride..]);
    }
    vectors
}

struct AddScaled<'a> {
    sum: &'a mut [u32],
    multiples: &'a [u32],
    vector: &'a [u32],
}

impl Kernel for AddScaled<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (simd, lanes) = (a.simd(), A::Simd::LANES);
        let mut maps: [[A::Scalar; 4]; 4] = bytemuck::Zeroable::zeroed();
        for (maps, multiples) in maps.iter_mut().zip(self.multiples.as_chunks::<8>().0) {
            for (plane, map) in maps.iter_mut().enumerate() {
                let columns = multiples.map(|multiple| multiple.to_le_bytes()[plane]);
                *map = a.bit_matrix(transpose_bits(columns));
            }
        }
        let sums = bytemuck::cast_slice_mut::<_, u8>(self.sum).chunks_exact_mut(4 * lanes);
        for (sum, elements) in sums.zip(bytemuck::cast_slice(self.vector).chunks_exact(4 * lanes)) {
            let mut planes = [simd.splat(0); 4];
            for (plane, maps) in transpose(simd, load_four(simd, elements, lanes)).iter().zip(&maps)
            {
                let operand = a.operand(*plane);
                for (total, map) in planes.iter_mut().zip(maps) {
                    let mut product = a.empty_sum();
                    a.mul_add(&mut product, &operand, map);
                    *total = a.add(*total, a.reduce(&product));
                }
            }
            for (product, sum) in transpose(simd, planes).iter().zip(sum.chunks_exact_mut(lanes)) {
                crate::kernels::add_vector(a, *product, sum);
            }
        }
    }
}
