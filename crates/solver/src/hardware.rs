//! The building blocks of Bogdanov, Eisenbarth, Rupp and Wolf's signature cores, cycle by cycle.
//!
//! These are models for study. They really compute, and they count their clock cycles; in software
//! they are slow and take variable time.
//!
//! ```
//! use mq_field::{Gf256, Matrix};
//! use mq_solver::hardware::Systolic;
//!
//! let a = Matrix::from_rows(&[[0, 1], [1, 2]].map(|row| row.map(Gf256::new)))?;
//! let run = Systolic::Array.solve_vartime(&a, &[Gf256::new(3), Gf256::new(5)])?;
//! assert_eq!((run.result, run.cycles), (Some([3, 3].map(Gf256::new).to_vec()), 8));
//! # Ok::<(), mq_solver::Error>(())
//! ```

mod datapath;
mod systolic;

pub use datapath::{Datapath, EquationRegister, MatrixVectorMultiplier, WordRotator};
pub use systolic::Systolic;

/// What a circuit computed, and how long it took.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Timed<T> {
    /// The output.
    pub result: T,
    /// The clock cycles from the first input to the last output.
    pub cycles: usize,
}
