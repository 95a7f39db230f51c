//! The blocks in which keys hold a quadratic map.
//!
//! A block is the monomials of two groups of variables, row after row, with the coefficients of one
//! layer's equations. The classic public key is not cut: it is all monomials with all equations.

use core::ops::Range;

use mq_eval::Monomial;
use mq_trapdoor::layered::Central;
use mq_trapdoor::{Drbg, Element};

use super::Nist;
use crate::scheme::SIZES_FIT;

/// The group of its rows, that of its columns, and its layer.
#[derive(Clone, Copy)]
pub(super) struct Block(usize, usize, usize);

const V: usize = 0;
const X: usize = 1;
const Y: usize = 2;

/// Those that the central map has.
pub(super) const FREE_BLOCKS: &[Block] = &[
    Block(V, V, 0),
    Block(V, X, 0),
    Block(V, V, 1),
    Block(V, X, 1),
    Block(V, Y, 1),
    Block(X, X, 1),
    Block(X, Y, 1),
];

/// Those that a short public key stores.
pub(super) const OTHER_BLOCKS: &[Block] =
    &[Block(V, Y, 0), Block(X, X, 0), Block(X, Y, 0), Block(Y, Y, 0), Block(Y, Y, 1)];

impl<F: Element> Nist<F> {
    const fn entry_len(&self, layer: usize) -> usize {
        Self::PACKING.byte_len(self.groups[1 + layer])
    }

    pub(super) const fn blocks_len(&self, blocks: &[Block]) -> usize {
        let [Block(rows, columns, layer), ref rest @ ..] = *blocks else { return 0 };
        let (height, width) = (self.groups[rows], self.groups[columns]);
        let monomials = if rows == columns { height * (height + 1) / 2 } else { height * width };
        monomials * self.entry_len(layer) + self.blocks_len(rest)
    }

    /// Each block is a request of its own.
    pub(super) fn draw_free_blocks(&self, generator: &mut Drbg, mut bytes: &mut [u8]) {
        for &block in FREE_BLOCKS {
            generator.fill(bytes.split_off_mut(..self.blocks_len(&[block])).expect(SIZES_FIT));
        }
    }

    /// Visits each row of `blocks`: its layer, its first monomial, and where its bytes are among theirs.
    fn for_each_row(
        &self,
        blocks: &[Block],
        mut visit: impl FnMut(usize, [usize; 2], Range<usize>),
    ) {
        let variables = |group: usize| {
            let start: usize = self.groups[..group].iter().sum();
            start..start + self.groups[group]
        };
        let mut start = 0;
        for &Block(rows, columns, layer) in blocks {
            for i in variables(rows) {
                let j = i.max(variables(columns).start);
                let end = start + (variables(columns).end - j) * self.entry_len(layer);
                visit(layer, [i, j], core::mem::replace(&mut start, end)..end);
            }
        }
    }

    /// Visits each entry of `blocks`: where it starts in the classic layout, and where it is among theirs.
    #[inline]
    fn for_each_entry(&self, blocks: &[Block], mut visit: impl FnMut(usize, Range<usize>)) {
        let (n, whole_len) = (self.shape.variables(), self.shape.entry_len());
        self.for_each_row(blocks, |layer, [i, j], bytes| {
            let first = (i * (2 * n + 1 - i) / 2 + j - i) * whole_len + layer * self.entry_len(0);
            let len = self.entry_len(layer);
            for (k, start) in bytes.step_by(len).enumerate() {
                visit(first + k * whole_len, start..start + len);
            }
        });
    }

    /// Copies the `bytes` of `blocks` to their places in the `classic` layout.
    pub(super) fn scatter(&self, blocks: &[Block], bytes: &[u8], classic: &mut [u8]) {
        self.for_each_entry(blocks, |start, entry| {
            classic[start..][..entry.len()].copy_from_slice(&bytes[entry]);
        });
    }

    /// The reverse.
    pub(super) fn gather(&self, blocks: &[Block], classic: &[u8], bytes: &mut [u8]) {
        self.for_each_entry(blocks, |start, entry| {
            bytes[entry.clone()].copy_from_slice(&classic[start..][..entry.len()]);
        });
    }

    /// The map that has these free blocks.
    pub(super) fn central(&self, bytes: &[u8]) -> Central<F> {
        let mut central = Central::zero(&self.design);
        self.for_each_row(FREE_BLOCKS, |layer, [i, j], row| {
            central.add_terms(layer, Monomial::Quadratic(i, j), &bytes[row]).expect(SIZES_FIT);
        });
        central
    }
}
