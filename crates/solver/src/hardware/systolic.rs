//! The triangular array that solves a linear system.
//!
//! Equations enter at the top, one a cycle. Row k of the array does step k of Gauss-Jordan: it has a
//! *boundary cell* for column k, and a *main cell* for each later column and the right-hand side.
//! It holds one equation. Until that has a pivot it takes each new one and passes the old one down;
//! from then on it reduces them; and after the last it passes down its own. So the solution leaves
//! the bottom cell in order.

use alloc::{vec, vec::Vec};

use mq_field::{Error, Field, Matrix};

use super::Timed;
use crate::gauss::check_square;

/// Where the array has registers between its cells. With more, each cycle can be shorter.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Systolic {
    /// Between all cells: 4m cycles for m equations.
    Array,
    /// Between the rows: 3m cycles.
    Lines,
    /// Nowhere: 2m cycles.
    Network,
}

/// What a boundary cell tells its row to do.
#[derive(Clone, Copy)]
enum Order<F> {
    Wait,
    /// Pass down the held element, and hold the new one times this.
    Exchange(F),
    /// Pass down the new element, less this times the held one.
    Reduce(F),
}

#[derive(Clone, Copy, Default)]
struct BoundaryCell {
    equations_seen: usize,
    has_pivot: bool,
}

impl BoundaryCell {
    /// Of the `m` equations, the first `candidates` have not been a pivot in an earlier row.
    fn clock<F: Field>(&mut self, input: Option<F>, candidates: usize, m: usize) -> Order<F> {
        let Some(element) = input else {
            return if self.equations_seen == m { Order::Exchange(F::ZERO) } else { Order::Wait };
        };
        self.equations_seen += 1;
        if self.has_pivot {
            return Order::Reduce(element);
        }
        self.has_pivot = element != F::ZERO && self.equations_seen <= candidates;
        Order::Exchange(element.invert().unwrap_or(F::ONE))
    }
}

/// A main cell, whose register is `held`. Returns what it passes down.
fn clock_main_cell<F: Field>(held: &mut Option<F>, order: Order<F>, input: Option<F>) -> Option<F> {
    match order {
        Order::Wait => None,
        Order::Exchange(factor) => core::mem::replace(held, input.map(|element| element * factor)),
        Order::Reduce(factor) => input.zip(*held).map(|(element, held)| element - factor * held),
    }
}

/// The outputs of one cell in one cycle.
#[derive(Clone, Copy)]
struct Wires<F> {
    down: Option<F>,
    right: Order<F>,
}

impl Systolic {
    /// The most equations. The model takes time as their cube.
    pub const MAX_EQUATIONS: usize = 1024;

    /// Runs the circuit on A·x = b. If A is singular it stops as soon as a boundary cell shows that.
    ///
    /// # Errors
    ///
    /// Unless A is square, from 1 to [`MAX_EQUATIONS`](Self::MAX_EQUATIONS) wide, and as high as `b` is long.
    pub fn solve_vartime<F: Field>(
        self,
        a: &Matrix<F>,
        b: &[F],
    ) -> Result<Timed<Option<Vec<F>>>, Error> {
        let m = check_square(a)?;
        Error::check_range("the number of equations", 1, Self::MAX_EQUATIONS, m)?;
        Error::check_dimension("the length of the right-hand side", m, b.len())?;
        let (across, between_rows) = (self == Self::Array, self != Self::Network);

        let mut boundary = vec![BoundaryCell::default(); m];
        let mut held = vec![vec![None; m + 1]; m];
        let mut now = vec![vec![Wires { down: None, right: Order::Wait }; m + 1]; m];
        let (mut before, mut x, mut cycle) = (now.clone(), Vec::new(), 0usize);
        while x.len() < m {
            // A register gives what its wire carried in the cycle before.
            core::mem::swap(&mut now, &mut before);
            for k in 0..m {
                for j in k..=m {
                    let input = if k > 0 {
                        (if between_rows { &before } else { &now })[k - 1][j].down
                    } else {
                        // Orders take a cycle to cross each register, so the columns enter that much later.
                        let equation =
                            cycle.checked_sub(if across { j } else { 0 }).filter(|&i| i < m);
                        equation.map(|i| a.row(i).get(j).copied().unwrap_or(b[i]))
                    };
                    now[k][j] = if j == k {
                        Wires { down: None, right: boundary[k].clock(input, m - k, m) }
                    } else {
                        let order = (if across { &before } else { &now })[k][j - 1].right;
                        Wires { down: clock_main_cell(&mut held[k][j], order, input), right: order }
                    };
                }
            }
            cycle += 1;
            if boundary
                .iter()
                .zip((1..=m).rev())
                .any(|(cell, candidates)| cell.equations_seen >= candidates && !cell.has_pivot)
            {
                return Ok(Timed { result: None, cycles: cycle });
            }
            x.extend((if between_rows { &before } else { &now })[m - 1][m].down);
        }
        Ok(Timed { result: Some(x), cycles: cycle })
    }
}
