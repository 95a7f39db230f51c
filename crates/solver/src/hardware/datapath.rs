//! The blocks that multiply by a matrix and turn a quadratic equation into a linear one.

use alloc::collections::VecDeque;
use alloc::{vec, vec::Vec};

use mq_field::{Error, Field, MAX_DIMENSION, Matrix};

use super::Timed;

/// The t-MVM: t multipliers, a tree of adders, and a register that sums their results.
#[derive(Clone, Debug)]
pub struct MatrixVectorMultiplier<F> {
    multipliers: usize,
    register: F,
}

impl<F: Field> MatrixVectorMultiplier<F> {
    /// A block of t `multipliers`.
    pub fn new(multipliers: usize) -> Self {
        Self { multipliers, register: F::ZERO }
    }

    /// One cycle: adds the products of the first t elements of `a` and `b` to the register, or on
    /// `reset` to zero, and returns it. Inputs that are left over are zero.
    pub fn clock(&mut self, reset: bool, a: &[F], b: &[F]) -> F {
        let sum = F::dot(&a[..a.len().min(self.multipliers)], b);
        self.register = if reset { sum } else { self.register + sum };
        self.register
    }
}

/// The (t, r)-WR: r registers of t elements in a ring, which feed a vector to the multiplier again
/// and again.
#[derive(Clone, Debug)]
pub struct WordRotator<F> {
    words: Vec<Vec<F>>,
}

impl<F: Field> WordRotator<F> {
    /// A ring that is loaded with `vector`, in words of `width` elements.
    ///
    /// # Errors
    ///
    /// Unless `width` is from 1 to [`MAX_DIMENSION`].
    pub fn new(width: usize, vector: &[F]) -> Result<Self, Error> {
        Error::check_range("the elements in a word", 1, MAX_DIMENSION, width)?;
        Ok(Self { words: vector.chunks(width).map(<[F]>::to_vec).collect() })
    }

    /// One cycle: returns the first word, and moves it to the end of a ring of the first
    /// `cycle_length` registers. Past those that there are, the word is empty.
    pub fn clock(&mut self, cycle_length: usize) -> &[F] {
        match self.words.get_mut(..cycle_length) {
            Some(ring @ [_, ..]) => {
                ring.rotate_left(1);
                &ring[cycle_length - 1]
            }
            _ => &[],
        }
    }
}

/// The w-ER: holds a linear equation while it is put together. The constant has a multiplier and an
/// adder, and the w coefficients are a shift register.
#[derive(Clone, Debug)]
pub struct EquationRegister<F> {
    constant: F,
    coefficients: VecDeque<F>,
}

impl<F: Field> EquationRegister<F> {
    /// A register of `width` zero coefficients and this `constant`.
    pub fn new(width: usize, constant: F) -> Self {
        Self { constant, coefficients: vec![F::ZERO; width].into() }
    }

    /// One cycle: adds the product of the two `factors` to the constant, and shifts in `coefficient`,
    /// each if it is given.
    pub fn clock(&mut self, factors: Option<(F, F)>, coefficient: Option<F>) {
        self.constant += factors.map_or(F::ZERO, |(a, b)| a * b);
        if let Some(coefficient) = coefficient {
            self.coefficients.push_back(coefficient);
            self.coefficients.pop_front();
        }
    }

    /// The coefficients, oldest first, and then the constant.
    pub fn equation(&self) -> Vec<F> {
        self.coefficients.iter().copied().chain([self.constant]).collect()
    }
}

/// The three blocks, wired together. A row of u elements takes ⌈u/t⌉ cycles. The equation register
/// works while the multiplier is on the next row, and so adds none.
#[derive(Clone, Debug)]
pub struct Datapath<F> {
    vector: Vec<F>,
    multiplier: MatrixVectorMultiplier<F>,
    rotator: WordRotator<F>,
}

impl<F: Field> Datapath<F> {
    /// One with t `multipliers`, loaded with `vector`.
    ///
    /// # Errors
    ///
    /// Unless t is from 1 to [`MAX_DIMENSION`].
    pub fn new(multipliers: usize, vector: &[F]) -> Result<Self, Error> {
        let rotator = WordRotator::new(multipliers, vector)?;
        Ok(Self {
            vector: vector.to_vec(),
            multiplier: MatrixVectorMultiplier::new(multipliers),
            rotator,
        })
    }

    /// The product of `row` and the start of the vector.
    fn run_row(&mut self, row: &[F], cycles: &mut usize) -> F {
        let words = row.chunks(self.multiplier.multipliers);
        let (cycle_length, mut sum) = (words.len(), F::ZERO);
        for (index, word) in words.enumerate() {
            sum = self.multiplier.clock(index == 0, word, self.rotator.clock(cycle_length));
            *cycles += 1;
        }
        sum
    }

    /// A times the vector.
    ///
    /// # Errors
    ///
    /// Unless A has a column for each of its elements.
    pub fn apply(&mut self, a: &Matrix<F>) -> Result<Timed<Vec<F>>, Error> {
        Error::check_dimension("the columns of the matrix", self.vector.len(), a.columns())?;
        let mut cycles = 0;
        let result = (0..a.rows()).map(|i| self.run_row(a.row(i), &mut cycles)).collect();
        Ok(Timed { result, cycles })
    }

    /// Takes the vector as the vinegar values v of the equation vᵀ·`lower`·v + xᵀ·`mixed`·v = `target`,
    /// and gives the coefficient of each x and then the constant, less the target. Only the lower
    /// triangle of `lower` is read, with a shorter ring for its short rows.
    ///
    /// # Errors
    ///
    /// Unless both matrices have a column for each vinegar value, and `lower` is square.
    pub fn linearize(
        &mut self,
        lower: &Matrix<F>,
        mixed: &Matrix<F>,
        target: F,
    ) -> Result<Timed<Vec<F>>, Error> {
        Error::check_dimension(
            "the side of the vinegar matrix",
            self.vector.len(),
            crate::gauss::check_square(lower)?,
        )?;
        let Timed { result: coefficients, mut cycles } = self.apply(mixed)?;
        let mut register = EquationRegister::new(mixed.rows(), -target);
        coefficients.into_iter().for_each(|coefficient| register.clock(None, Some(coefficient)));
        for j in 0..lower.rows() {
            let sum = self.run_row(&lower.row(j)[..=j], &mut cycles);
            register.clock(Some((sum, self.vector[j])), None);
        }
        Ok(Timed { result: register.equation(), cycles })
    }
}
