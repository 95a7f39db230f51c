//! A few points, with the least delay: one launch, in which each equation is summed in parallel.

use mq_eval::Monomial;
use mq_field::{Gf2e32, Matrix};

use super::{Rows, Shape};
use crate::buffer::Buffer;
use crate::job::{Job, Launch};
use crate::shaders::Kernel;
use crate::{Error, Gpu};

/// Past this, a bitsliced batch is faster.
pub(super) const MOST_POINTS: usize = 32;

/// The threads that share an equation.
pub(crate) const SUMMERS: usize = 256;

/// The coefficients that share a reduction. With 64 variables, that makes one strip for nearly every thread.
pub(crate) const STRIP: usize = 12;

/// The instructions for one coefficient at one point.
const COST: u64 = 100;

/// A system, laid out as `few.wgsl` says.
pub(super) struct Strips {
    shape: Shape,
    starts: Buffer,
    coefficients: Buffer,
}

impl Strips {
    pub(super) fn new(gpu: &Gpu, shape: Shape, all: &Matrix<Gf2e32>) -> Result<Self, Error> {
        let n = shape.variables;
        let starts =
            Vec::from_iter((0..=n).flat_map(|i| (i..=n).step_by(STRIP).map(move |j| [i, j])));
        let mut coefficients = vec![0; shape.equations * STRIP * starts.len()];
        for (strip, &[i, first]) in starts.iter().enumerate() {
            for (k, j) in (first..=n).take(STRIP).enumerate() {
                for (equation, coefficient) in
                    all.row(Monomial::position(n, i, j)).iter().enumerate()
                {
                    coefficients[(equation * STRIP + k) * starts.len() + strip] =
                        coefficient.bits();
                }
            }
        }
        let starts = Vec::from_iter(starts.as_flattened().iter().map(|&index| index as u32));
        Ok(Self {
            shape,
            starts: Buffer::public(gpu, &starts)?,
            coefficients: Buffer::public(gpu, &coefficients)?,
        })
    }

    pub(super) fn bind(&self, gpu: &Gpu, rows: &Buffer) -> Bound {
        let launch = Launch::new(
            gpu,
            Kernel::new("few", "evaluate"),
            &[rows, &self.starts, &self.coefficients],
        );
        Bound { shape: self.shape, launch }
    }
}

pub(super) struct Bound {
    shape: Shape,
    launch: Launch,
}

impl Bound {
    pub(super) fn run(
        &self,
        job: &mut Job<'_>,
        Rows { count, points, values }: Rows,
    ) -> Result<(), Error> {
        let Shape { variables, equations } = self.shape;
        let cost = COST * (count * equations * self.shape.monomials()) as u64;
        job.run(&self.launch, &[variables, points, values], [equations, count], cost)
    }
}
