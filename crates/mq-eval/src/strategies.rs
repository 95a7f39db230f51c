//! The table-driven ways to evaluate a system that Berbain, Billet and Gilbert compare.
//!
//! They are for study: [`QuadraticSystem::evaluate`] is faster, and these index tables with the point.
//! All are one loop. It takes the value of each monomial, looks up what that gives to all equations,
//! and adds it. They differ in how the [`Monomials`] are found, and into how many tables a value is cut.
//!
//! ```
//! use mq_eval::QuadraticSystem;
//! use mq_eval::strategies::{Monomials, TableEvaluator};
//! use mq_field::Gf16;
//!
//! let system = QuadraticSystem::<Gf16>::from_seed(40, 80, b"seed")?;
//! let tables = TableEvaluator::new(&system, Monomials::Bitsliced, 4)?;
//! let point = [Gf16::new(7); 40];
//! assert_eq!(tables.evaluate_vartime(&point)?, system.evaluate(&point)?);
//! # Ok::<(), mq_eval::Error>(())
//! ```

mod monomials;

use alloc::{vec, vec::Vec};
use core::fmt;

use mq_field::{Error, Field, Matrix, Packing, add_scaled};

use crate::QuadraticSystem;
use monomials::SmallField;

/// How the values of the monomials are found.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Monomials {
    /// One pair of variables at a time.
    Naive,
    /// The point times each of its rotations, a word of elements at a time.
    Rotation,
    /// The same, on a word for each bit of 64 elements.
    Bitsliced,
    /// Only pairs of variables that are not zero: over GF(2), a quarter of them.
    NonZero,
    /// The same over GF(2), on the point or its complement, whichever has fewer ones. The difference
    /// between their values is linear in the point.
    Differential,
}

impl Monomials {
    /// All of them.
    pub const ALL: [Self; 5] =
        [Self::Naive, Self::Rotation, Self::Bitsliced, Self::NonZero, Self::Differential];
}

/// A system over GF(2), GF(4), GF(16) or GF(256), with its coefficients multiplied out into tables.
#[derive(Clone)]
pub struct TableEvaluator<F: Field> {
    monomials: Monomials,
    variables: usize,
    equations: usize,
    packing: Packing,
    field: SmallField,
    tables: Tables,
    /// For the differential trick: what each variable adds to P(x) + P(complement of x), and last
    /// the constant term of that.
    difference: Vec<u64>,
    elements: core::marker::PhantomData<F>,
}

/// For each monomial, each digit of its value and each digit but 0: the packed contribution.
#[derive(Clone)]
struct Tables {
    digits: usize,
    digit_bits: usize,
    /// The words in a contribution.
    words: usize,
    contributions: Vec<u64>,
}

impl Tables {
    #[inline(always)]
    fn add(&self, sum: &mut [u64], monomial: usize, value: u8) {
        let per_digit = (1 << self.digit_bits) - 1;
        for place in 0..self.digits {
            let digit = usize::from(value) >> (place * self.digit_bits) & per_digit;
            // A zero is added as a masked one, since a branch on it could not be predicted.
            let index = (monomial * self.digits + place) * per_digit + digit.saturating_sub(1);
            let mask = u64::from(digit != 0).wrapping_neg();
            sum.iter_mut()
                .zip(&self.contributions[index * self.words..])
                .for_each(|(sum, word)| *sum ^= word & mask);
        }
    }
}

impl<F: Field> TableEvaluator<F> {
    /// The most bytes in the tables.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Builds `tables` tables for each monomial: 1, 2 or 4, and at most the bits in an element. With
    /// more tables each is much smaller.
    ///
    /// # Errors
    ///
    /// If the field, the number of tables or the size does not suit the strategy.
    pub fn new(
        system: &QuadraticSystem<F>,
        monomials: Monomials,
        tables: usize,
    ) -> Result<Self, Error> {
        let packing = F::PACKING.filter(|_| F::CHARACTERISTIC == 2);
        let packing =
            packing.ok_or(Error::Unsupported("tables need GF(2), GF(4), GF(16) or GF(256)"))?;
        if !matches!(tables, 1 | 2 | 4) || tables > F::DEGREE {
            return Err(Error::Unsupported(
                "there must be 1, 2 or 4 tables, and no more than an element has bits",
            ));
        }
        if monomials == Monomials::Differential && F::DEGREE != 1 {
            return Err(Error::Unsupported("the differential trick needs GF(2)"));
        }
        let (variables, equations, coefficients) =
            (system.variables(), system.equations(), system.coefficients());
        let (digit_bits, words) = (F::DEGREE / tables, packing.byte_len(equations).div_ceil(8));
        let per_monomial = tables * ((1 << digit_bits) - 1) * words;
        Error::check_range(
            "the bytes in the tables",
            0,
            Self::MAX_BYTES,
            coefficients.rows().saturating_mul(8 * per_monomial),
        )?;

        let mut contributions = vec![0; coefficients.rows() * per_monomial];
        let values = (0..tables).flat_map(|place| {
            (1..1 << digit_bits).map(move |digit: u128| digit << (place * digit_bits))
        });
        for (slot, value) in values.enumerate() {
            let mut scaled = Matrix::zero(coefficients.rows(), equations)?;
            add_scaled(scaled.elements_mut(), F::from_number(value), coefficients.elements())?;
            for (entry, table) in
                scaled.elements().chunks(equations).zip(contributions.chunks_mut(per_monomial))
            {
                pack_words(packing, entry, &mut table[slot * words..][..words]);
            }
        }

        let mut difference = Vec::new();
        if monomials == Monomials::Differential {
            let [ones, zeros] = [F::ONE, F::ZERO].map(|element| vec![element; variables]);
            let constant: Vec<F> = system
                .evaluate(&ones)?
                .into_iter()
                .zip(system.evaluate(&zeros)?)
                .map(|(a, b)| a + b)
                .collect();
            let linear = system.differential(&ones)?.transposed();
            difference.resize((variables + 1) * words, 0);
            let rows = linear.elements().chunks(equations).chain([&constant[..]]);
            rows.zip(difference.chunks_mut(words))
                .for_each(|(row, out)| pack_words(packing, row, out));
        }
        let tables = Tables { digits: tables, digit_bits, words, contributions };
        Ok(Self {
            monomials,
            variables,
            equations,
            packing,
            field: SmallField::of::<F>(),
            tables,
            difference,
            elements: core::marker::PhantomData,
        })
    }

    /// The bytes in the tables, which decide whether they fit a cache.
    pub fn table_bytes(&self) -> usize {
        8 * (self.tables.contributions.len() + self.difference.len())
    }

    /// The value of each equation at `point`, which must be public.
    ///
    /// # Errors
    ///
    /// Unless that has an element for each variable.
    pub fn evaluate_vartime(&self, point: &[F]) -> Result<Vec<F>, Error> {
        Error::check_dimension("the length of the point", self.variables, point.len())?;
        let mut x = [F::as_bytes(point).unwrap_or_default(), &[1]].concat();
        let mut sum = vec![0; self.tables.words];
        if self.monomials == Monomials::Differential
            && 2 * x.iter().filter(|&&bit| bit == 1).count() > x.len()
        {
            x[..self.variables].iter_mut().for_each(|bit| *bit ^= 1);
            for (row, _) in self.difference.chunks(sum.len()).zip(&x).filter(|(_, bit)| **bit == 1)
            {
                sum.iter_mut().zip(row).for_each(|(sum, word)| *sum ^= word);
            }
        }
        let add = |monomial, value| self.tables.add(&mut sum, monomial, value);
        match self.monomials {
            Monomials::Naive => self.field.pairs(&x, |_| true, add),
            Monomials::NonZero | Monomials::Differential => {
                self.field.pairs(&x, |element| element != 0, add)
            }
            Monomials::Rotation => self.field.rotations(&x, add),
            Monomials::Bitsliced => self.field.bitsliced_rotations(&x, add),
        }
        let (mut value, bytes) = (
            vec![F::ZERO; self.equations],
            Vec::from_iter(sum.into_iter().flat_map(u64::to_ne_bytes)),
        );
        self.packing.unpack(&bytes, F::as_bytes_mut(&mut value).unwrap_or_default());
        Ok(value)
    }
}

fn pack_words<F: Field>(packing: Packing, elements: &[F], words: &mut [u64]) {
    packing.pack(F::as_bytes(elements).unwrap_or_default(), bytemuck::cast_slice_mut(words));
}

impl<F: Field> fmt::Debug for TableEvaluator<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} monomials, {} tables", self.monomials, self.tables.digits)
    }
}
