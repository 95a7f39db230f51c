//! HFE in several variables.

mod module;

use alloc::vec::Vec;

use mq_eval::{Monomial, QuadraticSystem};
use mq_field::{Error as InputError, Matrix, View, ViewMut};
use mq_solver::{Gauss, Polynomial, divide_vartime};
use zeroize::Zeroizing;

use super::field::{MAX_BLOCKS, with_vector};
use super::{
    BigField, CentralMap, Factor, Term, Visitor, check_image, expand, first_draw, root_randomness,
};
use crate::{Error, Generator};
use module::Module;

/// Broken by Bettale, Faugère and Perret (2011): h random quadratics in h variables over a big field. It
/// is wiped on drop.
///
/// Modulo the equations Q(X) = Y, the polynomials are a space of dimension 2ʰ. Multiplying by the last
/// variable Z is a matrix on it, whose elements are polynomials in Y that are found once for the key. The
/// powers of Z then give its polynomial of degree 2ʰ, and each other variable as a polynomial in Z.
pub struct MultiHfe<E: BigField> {
    /// Over the big field, a row for each monomial and a column for each equation.
    system: Matrix<E>,
    module: Module,
    /// The [table](Module::table) of Z.
    table: Matrix<E>,
    coefficients: Matrix<E::Base>,
}

super::debug_without_fields!([E: BigField] MultiHfe<E>);

impl<E: BigField> MultiHfe<E> {
    /// Draws `h` equations without constants: for each of [`Monomial::all`], a coefficient for each. It
    /// draws them all again while they are degenerate, of which the odds are about h in the size of the
    /// big field.
    ///
    /// # Errors
    ///
    /// Unless `h` is from 2 to 5, and [`Error::TriesExhausted`].
    pub fn new(h: usize, random: &mut Generator<'_>) -> Result<Self, Error> {
        InputError::check_range("the number of variables", 2, MAX_BLOCKS, h)?;
        let (module, count) = (Module::new(h), Monomial::position(h, h, h));
        let (system, table) = first_draw(|| {
            let mut system = Matrix::zero(count + 1, h)?;
            random.fill_elements(&mut system.elements_mut()[..count * h]);
            Ok(module.table(&system, h - 1)?.map(|table| (system, table)))
        })?;
        let terms = Monomial::all(h).take(count).enumerate().flat_map(|(row, monomial)| {
            let factors = match monomial {
                Monomial::Quadratic(i, j) => [Factor::Power(i, 0), Factor::Power(j, 0)],
                Monomial::Linear(i) => [Factor::Power(i, 0), Factor::One],
                Monomial::Constant => [Factor::One; 2],
            };
            system.row(row).iter().enumerate().map(move |(equation, &coefficient)| Term {
                equation,
                coefficient,
                factors,
            })
        });
        Ok(Self { coefficients: expand(h, h, terms)?, system, module, table })
    }

    /// The equations over the big field.
    pub fn system(&self) -> QuadraticSystem<E> {
        let h = self.system.columns();
        QuadraticSystem::from_coefficients(h, h, self.system.elements()).expect("the sizes fit")
    }

    /// Row i is the i-th power of the variable of `table`, up to 2ʰ. Up to `known` they are in the basis.
    fn powers(&self, table: &Matrix<E>, y: &[E], known: usize) -> Result<Matrix<E>, InputError> {
        let (matrix, size) = (self.module.matrix_at(table, y)?, self.module.rank());
        let mut powers = Matrix::zero(size + 1, size)?;
        (0..=known).for_each(|i| powers[(i, i)] = E::ONE);
        powers.row_mut(known + 1).copy_from_slice(matrix.row(known));
        for i in known + 1..size {
            let (last, next) = powers.elements_mut()[i * size..].split_at_mut(size);
            ViewMut::of_row(&mut next[..size]).add_product(View::of_row(last), matrix.view())?;
        }
        Ok(powers)
    }

    /// Z^(2ʰ) and then each other variable, in the lower powers of Z, if those are a basis.
    fn in_powers_of_last(&self, y: &[E]) -> Result<Option<Matrix<E>>, InputError> {
        let (h, size) = (y.len(), self.module.rank());
        let powers = self.powers(&self.table, y, h)?;
        let mut wanted = Matrix::zero(h, size)?;
        wanted.row_mut(0).copy_from_slice(powers.row(size));
        (1..h).for_each(|i| wanted[(i, h + i)] = E::ONE);
        // Only the powers above h have a part in the rest of the basis.
        let (low, high) = (0..h + 1, h + 1..size);
        let (rest, square) = (
            wanted.view().part(0..h, high.clone()),
            powers.view().part(high.clone(), high.clone()),
        );
        let Some(mut factors) = divide_vartime(rest, square)? else { return Ok(None) };
        wanted.view_mut().part(0..h, high.clone()).copy_from(factors.view())?;
        factors.elements_mut().iter_mut().for_each(|factor| *factor = -*factor);
        wanted
            .view_mut()
            .part(0..h, low.clone())
            .add_product(factors.view(), powers.view().part(high, low))?;
        Ok(Some(wanted))
    }

    /// The slow way, for when Z does not tell the solutions apart: finds the values that each variable can
    /// have, and tries all their combinations. A random Y needs it with odds of one in the size of the field.
    #[cold]
    fn search(&self, y: &[E], visit: Visitor<'_, E::Base>) -> Result<(), Error> {
        let values_of = |variable| {
            let table = self
                .module
                .table(&self.system, variable)?
                .expect("the equations are not degenerate");
            let relations = Gauss::Vartime.kernel(&self.powers(&table, y, 0)?.transposed())?;
            Polynomial::new(relations.row(0))
                .roots_vartime(&mut root_randomness())
                .map(Zeroizing::new)
        };
        let (values, system) =
            ((0..y.len()).map(values_of).collect::<Result<Vec<_>, _>>()?, self.system());
        let x = &mut [E::ZERO; MAX_BLOCKS][..y.len()];
        for mut choice in 0..values.iter().map(|values| values.len()).product() {
            for (x, values) in x.iter_mut().zip(&values) {
                (*x, choice) = (values[choice % values.len()], choice / values.len());
            }
            if *Zeroizing::new(system.evaluate(x)?) == y {
                with_vector(x, &mut *visit)?;
            }
        }
        Ok(())
    }
}

impl<E: BigField> CentralMap for MultiHfe<E> {
    type Field = E::Base;

    fn variables(&self) -> usize {
        self.equations()
    }

    fn coefficients(&self) -> &Matrix<E::Base> {
        &self.coefficients
    }

    fn for_each_preimage(&self, y: &[E::Base], visit: Visitor<'_, E::Base>) -> Result<(), Error> {
        check_image(self, y)?;
        let h = self.system.columns();
        let y = Matrix::from_fn(1, h, |_, i| E::from_vector(&y[i * E::DIMENSION..]))?;
        let Some(in_powers) = self.in_powers_of_last(y.elements())? else {
            return self.search(y.elements(), visit);
        };
        let equation = Polynomial::new([in_powers.row(0), &[-E::ONE]].concat());
        let roots = Zeroizing::new(equation.roots_vartime(&mut root_randomness())?);
        roots.iter().try_for_each(|&z| {
            let x = &mut [z; MAX_BLOCKS][..h];
            for (i, x) in x[..h - 1].iter_mut().enumerate() {
                *x = in_powers
                    .row(i + 1)
                    .iter()
                    .copied()
                    .rev()
                    .reduce(|sum, c| sum * z + c)
                    .unwrap_or(E::ZERO);
            }
            with_vector(x, &mut *visit)
        })
    }
}
