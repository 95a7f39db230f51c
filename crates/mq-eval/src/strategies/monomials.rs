//! Finding the value of every monomial of a point, whose elements are bytes.
//!
//! Each way calls `add` with the place of a monomial and its value. The last element of `x` is 1.

use alloc::{vec, vec::Vec};

use mq_field::Field;

use crate::quadratic::row_places;

/// The arithmetic of a binary field of at most eight bits, as tables.
#[derive(Clone)]
pub(super) struct SmallField {
    bits: usize,
    /// x^`bits`, reduced.
    modulus: u8,
    products: Vec<u8>,
}

impl SmallField {
    pub(super) fn of<F: Field>() -> Self {
        let byte = |element: F| F::as_bytes(&[element]).map_or(0, |bytes| bytes[0]);
        let product = |pair: u128| byte(F::from_number(pair >> F::DEGREE) * F::from_number(pair));
        let modulus = byte(F::from_number(1 << (F::DEGREE - 1)) * F::from_number(2));
        Self {
            bits: F::DEGREE,
            modulus,
            products: (0..1 << (2 * F::DEGREE)).map(product).collect(),
        }
    }

    /// Each pair of the variables that `is_wanted`.
    #[inline(always)]
    pub(super) fn pairs(
        &self,
        x: &[u8],
        is_wanted: impl Fn(u8) -> bool,
        mut add: impl FnMut(usize, u8),
    ) {
        let wanted: Vec<usize> = (0..x.len()).filter(|&i| is_wanted(x[i])).collect();
        for (rank, &i) in wanted.iter().enumerate() {
            let (start, products) = (
                row_places(x.len() - 1, i).start - i,
                &self.products[usize::from(x[i]) << self.bits..],
            );
            wanted[rank..].iter().for_each(|&j| add(start + j, products[usize::from(x[j])]));
        }
    }

    /// Multiplies eight elements at a time, by shifting and adding within a word.
    #[inline(always)]
    pub(super) fn rotations(&self, x: &[u8], add: impl FnMut(usize, u8)) {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let twice = [x, x, &[0; 8]].concat();
        let word = |start: usize| {
            twice[start..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes))
        };
        let multiply = |distance: usize, values: &mut [u8]| {
            for (start, values) in (0..x.len()).step_by(8).zip(values.chunks_exact_mut(8)) {
                let (a, b) = (word(start), word(start + distance));
                let product = (0..self.bits).rev().fold(0, |sum: u64, bit| {
                    let leading = sum >> (self.bits - 1) & ONES;
                    (sum ^ leading << (self.bits - 1)) << 1
                        ^ (leading * u64::from(self.modulus))
                        ^ a & ((b >> bit & ONES) * 0xff)
                });
                values.copy_from_slice(&product.to_le_bytes());
            }
        };
        by_distance(x.len(), multiply, add);
    }

    /// Multiplies 64 elements at a time, as polynomials whose coefficients are words.
    #[inline(always)]
    pub(super) fn bitsliced_rotations(&self, x: &[u8], add: impl FnMut(usize, u8)) {
        let mut slices = vec![[0u64; 8]; 2 * x.len() / 64 + 2];
        for (i, element) in x.iter().chain(x).enumerate() {
            (0..self.bits)
                .for_each(|bit| slices[i / 64][bit] |= u64::from(element >> bit & 1) << (i % 64));
        }
        let window = |start: usize, bit: usize| {
            ((u128::from(slices[start / 64 + 1][bit]) << 64 | u128::from(slices[start / 64][bit]))
                >> (start % 64)) as u64
        };
        let multiply = |distance: usize, values: &mut [u8]| {
            for (start, values) in (0..x.len()).step_by(64).zip(values.chunks_mut(64)) {
                let mut product = [0; 16];
                for j in 0..self.bits {
                    let rotated = window(start + distance, j);
                    (0..self.bits).for_each(|i| product[i + j] ^= slices[start / 64][i] & rotated);
                }
                for excess in (self.bits..2 * self.bits - 1).rev() {
                    for bit in (0..self.bits).filter(|bit| self.modulus >> bit & 1 == 1) {
                        product[excess - self.bits + bit] ^= product[excess];
                    }
                }
                for (i, value) in values.iter_mut().enumerate() {
                    *value = product[..self.bits]
                        .iter()
                        .rfold(0, |value, slice| value << 1 | (slice >> i & 1) as u8);
                }
            }
        };
        by_distance(x.len(), multiply, add);
    }
}

/// `multiply` writes xᵢ times the variable `distance` after it, going round, for each i. Distances up
/// to half-way round give every monomial.
#[inline(always)]
fn by_distance(len: usize, multiply: impl Fn(usize, &mut [u8]), mut add: impl FnMut(usize, u8)) {
    let starts: Vec<usize> = (0..len).map(|i| row_places(len - 1, i).start).collect();
    let mut values = vec![0; len.next_multiple_of(8)];
    for distance in 0..=len / 2 {
        multiply(distance, &mut values);
        let (straight, wrapped) = values[..len].split_at(len - distance);
        starts.iter().zip(straight).for_each(|(start, &value)| add(start + distance, value));
        // Exactly half-way round, the pairs that wrap are the same ones again.
        if 2 * distance != len {
            starts
                .iter()
                .zip(wrapped)
                .for_each(|(start, &value)| add(start + len - distance, value));
        }
    }
}
