//! The ways to solve a layer.

use alloc::vec::Vec;

use mq_field::{Error, Matrix, packed};
use mq_solver::Outcome;
use mq_solver::hardware::Systolic;
use mq_solver::iterative::{
    Dense, Failure, lanczos_vartime, symmetric_elimination_vartime, wiedemann_vartime,
};

use crate::{Element, Generator};

/// How a private map solves its linear systems.
///
/// A breakdown counts as a singular system, so each gives a right preimage. It is the same one unless a
/// system is singular. Only Gauss's method wipes its working memory.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub enum Solver {
    /// Gauss-Jordan elimination in registers, which is by far the fastest.
    #[default]
    Gauss,
    /// Wiedemann's method.
    Wiedemann,
    /// Lanczos's method. Over a field much smaller than a layer, it may run out of tries.
    Lanczos,
    /// Symmetric elimination without pivots, likewise.
    Symmetric,
    /// The model of a systolic array.
    Systolic,
}

impl Solver {
    /// All of them.
    pub const ALL: [Self; 5] =
        [Self::Gauss, Self::Wiedemann, Self::Lanczos, Self::Symmetric, Self::Systolic];

    /// Finds the `x` for which Σ xₖ·(column k) is `target`. Those are packed, and `solution` is as long.
    #[inline]
    pub(super) fn solve<F: Element>(
        self,
        rng: &mut Generator<'_>,
        [spare, solution]: [&mut [u8]; 2],
        columns: &[u8],
        target: &[u8],
        x: &mut [F],
    ) -> Result<Outcome, Error> {
        if self != Self::Gauss {
            return self.solve_unpacked(rng, columns, target, x);
        }
        let packing = mq_field::Packing::of::<F>();
        let outcome =
            mq_solver::solve_packed_in(spare, packing, x.len(), columns, target, solution)?;
        if outcome == Outcome::Solved {
            packed::unpack(solution, x)?;
        }
        Ok(outcome)
    }

    #[inline(never)]
    fn solve_unpacked<F: Element>(
        self,
        rng: &mut Generator<'_>,
        columns: &[u8],
        target: &[u8],
        x: &mut [F],
    ) -> Result<Outcome, Error> {
        let (mut transposed, mut b) = (Matrix::zero(x.len(), x.len())?, Matrix::zero(1, x.len())?);
        packed::unpack_rows(x.len(), columns, transposed.elements_mut())?;
        packed::unpack(target, b.elements_mut())?;
        let (a, b) = (transposed.transposed(), b.elements());
        let result = match self {
            Self::Wiedemann => wiedemann_vartime(&Dense::new(&a)?, b, rng),
            Self::Lanczos => lanczos_vartime(&Dense::new(&a)?, &Dense::new(&transposed)?, b, rng),
            Self::Symmetric => symmetric_elimination_vartime(&a, b, rng),
            _ => Systolic::Array.solve_vartime(&a, b)?.result.ok_or(Failure::Singular),
        };
        keep_solution(result, x)
    }
}

/// Copies the solution, if there is one, to `x`.
pub(super) fn keep_solution<F: Element>(
    result: Result<Vec<F>, Failure>,
    x: &mut [F],
) -> Result<Outcome, Error> {
    match result {
        Ok(solution) => {
            x.copy_from_slice(&solution);
            Ok(Outcome::Solved)
        }
        Err(Failure::Input(error)) => Err(error),
        Err(_) => Ok(Outcome::Singular),
    }
}
