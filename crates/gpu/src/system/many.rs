//! Many points, as the product of a matrix of coefficients with a matrix of monomials.
//!
//! The points are bitsliced, and the [forms](crate::bilinear) turn that product into 135 over GF(2). A
//! coefficient then costs 135/32 instructions a point. The four steps are `slice.wgsl`, `expand.wgsl`,
//! `product.wgsl` and `combine.wgsl`, which give the layouts.

use std::array;

use mq_field::{Gf2e32, Matrix};

use super::{Rows, Shape, even_share};
use crate::bilinear::{BILINEAR, FORMS};
use crate::buffer::{Buffer, WORD};
use crate::job::{BUDGET, Job, Launch, workgroups};
use crate::shaders::Kernel;
use crate::{Error, Gpu};

/// The equations and the points of one thread of the product. Its sums take 64 registers.
pub(crate) const GROUP: usize = 8;
pub(crate) const TILE: usize = 256;

/// The threads that the product should have, so that a large card is full until nearly its end.
const THREADS_WANTED: usize = 200_000;

/// The fewest quads of monomials that are worth a thread, which ends with 64 atomic writes.
const LEAST_SHARE: usize = 16;

/// The instructions for one coefficient at one point.
const COST: u64 = 5;

impl Shape {
    fn quads(self) -> usize {
        self.monomials().div_ceil(4)
    }

    fn groups(self) -> usize {
        self.equations.div_ceil(GROUP)
    }

    /// The words that one tile of points takes in each buffer of a [`Scratch`].
    fn tile_words(self) -> [usize; 3] {
        [32 * (self.variables + 1), FORMS * 4 * self.quads(), FORMS * GROUP * self.groups()]
            .map(|bits| bits * (TILE / 32))
    }

    fn tile_cost(self) -> u64 {
        COST * (TILE * GROUP) as u64 * (self.groups() * self.monomials()) as u64
    }
}

/// A system, with each coefficient as its forms.
pub(super) struct Forms {
    shape: Shape,
    /// The most tiles in one batch.
    most_tiles: usize,
    pairs: Buffer,
    coefficients: Buffer,
}

impl Forms {
    /// In words. No other buffer of a system is larger.
    pub(super) fn largest_buffer(shape: Shape) -> usize {
        shape.tile_words().into_iter().fold(FORMS * shape.quads() * shape.groups(), usize::max)
    }

    pub(super) fn new(gpu: &Gpu, shape: Shape, all: &Matrix<Gf2e32>) -> Result<Self, Error> {
        let (n, blocks) = (shape.variables as u32, shape.quads() * shape.groups());
        let pairs = Vec::from_iter((0..=n).flat_map(|i| (i..=n).flat_map(move |j| [i, j])));
        let mut coefficients = vec![0; FORMS * blocks];
        for block in 0..blocks {
            let (quad, group) = (block / shape.groups(), block % shape.groups());
            let elements: [u32; 32] = array::from_fn(|place| {
                let (monomial, equation) =
                    (4 * quad + place / GROUP, GROUP * group + place % GROUP);
                let is_padding = monomial >= all.rows() || equation >= all.columns();
                if is_padding { 0 } else { all.row(monomial)[equation].bits() }
            });
            let planes: [u32; 32] = array::from_fn(|bit| {
                elements.iter().rfold(0, |plane, element| plane << 1 | element >> bit & 1)
            });
            for (r, mut form) in BILINEAR.forms.into_iter().enumerate() {
                while form != 0 {
                    coefficients[r * blocks + block] ^= planes[form.trailing_zeros() as usize];
                    form &= form - 1;
                }
            }
        }
        let fitting = shape.tile_words().map(|words| gpu.max_buffer_len() / WORD / words);
        let most_tiles =
            fitting.into_iter().fold((BUDGET / shape.tile_cost()).max(1) as usize, usize::min);
        Ok(Self {
            shape,
            most_tiles,
            pairs: Buffer::public(gpu, &pairs)?,
            coefficients: Buffer::public(gpu, &coefficients)?,
        })
    }

    pub(super) fn bind(&self, gpu: &Gpu, rows: &Buffer, scratch: &Scratch) -> Bound {
        let Scratch([variables, monomials, sums]) = scratch;
        let steps = [
            Launch::new(gpu, Kernel::new("slice", "slice"), &[rows, variables]),
            Launch::new(gpu, Kernel::new("expand", "expand"), &[variables, &self.pairs, monomials]),
            Launch::new(
                gpu,
                Kernel::new("product", "multiply"),
                &[monomials, &self.coefficients, sums],
            ),
            Launch::new(gpu, Kernel::new("combine", "combine"), &[sums, rows]),
        ];
        Bound { shape: self.shape, most_tiles: self.most_tiles, steps }
    }
}

/// The bitsliced variables, the forms of the monomials, and the sums.
pub(super) struct Scratch([Buffer; 3]);

impl Scratch {
    /// Serves any of `systems` at up to `count` points.
    pub(super) fn new(gpu: &Gpu, systems: &[&Forms], count: usize) -> Result<Self, Error> {
        let words = |forms: &Forms, i: usize| {
            forms.shape.tile_words()[i] * count.div_ceil(TILE).min(forms.most_tiles)
        };
        let buffer =
            |i| Buffer::new(gpu, systems.iter().map(|forms| words(forms, i)).fold(0, usize::max));
        Ok(Self([buffer(0)?, buffer(1)?, buffer(2)?]))
    }
}

pub(super) struct Bound {
    shape: Shape,
    most_tiles: usize,
    steps: [Launch; 4],
}

impl Bound {
    pub(super) fn run(&self, job: &mut Job<'_>, rows: Rows) -> Result<(), Error> {
        let (shape, [slice, expand, product, combine]) = (self.shape, &self.steps);
        let (Shape { variables, equations }, quads, groups) =
            (shape, shape.quads(), shape.groups());
        let at_once = TILE * even_share(rows.count.div_ceil(TILE), self.most_tiles);
        for first in (0..rows.count).step_by(at_once) {
            let count = at_once.min(rows.count - first);
            let (tiles, words) = (count.div_ceil(TILE), count.next_multiple_of(TILE) / 32);
            let share =
                quads.div_ceil(THREADS_WANTED.div_ceil(FORMS * groups * tiles)).max(LEAST_SHARE);
            let (points, values) =
                (rows.points + first * variables, rows.values + first * equations);
            let batch = [variables, equations, count, words, points, values, quads, share];

            let [per_form, _] = workgroups(groups * tiles * quads.div_ceil(share));
            job.run(slice, &batch, workgroups((variables + 1) * words), 0)?;
            job.run(expand, &batch, workgroups(shape.monomials() * words), 0)?;
            job.run(product, &batch, [per_form, FORMS], tiles as u64 * shape.tile_cost())?;
            job.run(combine, &batch, workgroups(GROUP * groups * words), 0)?;
        }
        Ok(())
    }
}
