//! The modifiers that change a central map.

use mq_eval::{AffineMap, QuadraticSystem};
use mq_field::{Error as InputError, Field, Matrix, Packing, ViewMut};
use mq_solver::Gauss;

use super::frame::check_shape;
use super::{CentralMap, Visitor, check_image, first_draw};
use crate::{Element, Error, Generator};

/// A system whose coefficients are drawn in their order, the constants too.
fn draw_system<F: Element>(
    variables: usize,
    equations: usize,
    random: &mut Generator<'_>,
) -> Result<QuadraticSystem<F>, InputError> {
    InputError::check_range("the number of equations", 1, mq_field::MAX_DIMENSION, equations)?;
    let monomials = mq_eval::Monomial::position(variables, variables, variables) + 1;
    QuadraticSystem::from_coefficients(
        variables,
        equations,
        random.matrix(monomials, equations)?.elements(),
    )
}

/// A central map, followed by random equations. They are wiped on drop.
pub struct Plus<C: CentralMap> {
    inner: C,
    added: QuadraticSystem<C::Field>,
    coefficients: Matrix<C::Field>,
}

super::debug_without_fields!([C: CentralMap] Plus<C>);

impl<C: CentralMap> Plus<C> {
    /// Draws that many `equations`: for each of [`Monomial::all`](mq_eval::Monomial::all), a coefficient
    /// for each.
    ///
    /// # Errors
    ///
    /// If there are none, or too many for a [`QuadraticSystem`].
    pub fn new(inner: C, equations: usize, random: &mut Generator<'_>) -> Result<Self, Error> {
        check_shape(&inner)?;
        let added = draw_system(inner.variables(), equations, random)?;
        let (rows, m) = (inner.coefficients().rows(), inner.equations());
        let mut coefficients = Matrix::zero(rows, m + equations)?;
        coefficients.view_mut().part(0..rows, 0..m).copy_from(inner.coefficients().view())?;
        coefficients
            .view_mut()
            .part(0..rows, m..m + equations)
            .copy_from(added.coefficients().view())?;
        Ok(Self { inner, added, coefficients })
    }
}

impl<C: CentralMap> CentralMap for Plus<C> {
    type Field = C::Field;

    fn variables(&self) -> usize {
        self.inner.variables()
    }

    fn coefficients(&self) -> &Matrix<C::Field> {
        &self.coefficients
    }

    fn for_each_preimage(&self, y: &[C::Field], visit: Visitor<'_, C::Field>) -> Result<(), Error> {
        check_image(self, y)?;
        let ((y, expected), mut value) =
            (y.split_at(self.inner.equations()), Matrix::zero(1, self.added.equations())?);
        self.inner.for_each_preimage(y, &mut |x| {
            self.added.evaluate_batch(x, value.elements_mut())?;
            if value.elements() == expected { visit(x) } else { Ok(()) }
        })
    }
}

/// Ding's internal perturbation: a central map plus ρ(Z·x), for a matrix Z of low rank and a random
/// system ρ. It is wiped on drop.
///
/// Each preimage costs an inversion for each value of Z·x.
pub struct Perturbed<C: CentralMap> {
    inner: C,
    /// Zᵀ.
    forms: Matrix<C::Field>,
    /// A row for each value z of Z·x.
    guesses: Matrix<C::Field>,
    /// A row for each ρ(z).
    noise: Matrix<C::Field>,
    coefficients: Matrix<C::Field>,
}

super::debug_without_fields!([C: CentralMap] Perturbed<C>);

impl<C: CentralMap> Perturbed<C> {
    /// The most values that Z·x may have.
    pub const MAX_GUESSES: usize = 1 << 16;

    /// Draws Z row after row, again until it has the `rank`, and then ρ as [`Plus`] draws its equations.
    ///
    /// # Errors
    ///
    /// Unless the rank is from 1 to the number of variables, and gives at most
    /// [`MAX_GUESSES`](Self::MAX_GUESSES).
    pub fn new(inner: C, rank: usize, random: &mut Generator<'_>) -> Result<Self, Error> {
        check_shape(&inner)?;
        let (n, m, q) = (inner.variables(), inner.equations(), Packing::of::<C::Field>().order());
        InputError::check_range("the rank", 1, n.min(Self::MAX_GUESSES.ilog(q) as usize), rank)?;
        let z = first_draw(|| {
            let z = random.matrix(rank, n)?;
            Ok((Gauss::ConstantTime.rank(&z)? == rank).then_some(z))
        })?;
        let rho = draw_system(rank, m, random)?;

        let digit = |row: usize, i: usize| Field::from_number((row / q.pow(i as u32) % q) as u128);
        let guesses = Matrix::from_fn(q.pow(rank as u32), rank, digit)?;
        let mut noise = Matrix::zero(guesses.rows(), m)?;
        rho.evaluate_batch(guesses.elements(), noise.elements_mut())?;
        let mut coefficients =
            rho.compose_input(&AffineMap::new(&z, guesses.row(0))?)?.coefficients();
        mq_field::add_scaled(
            coefficients.elements_mut(),
            Field::ONE,
            inner.coefficients().elements(),
        )?;
        Ok(Self { inner, forms: z.transposed(), guesses, noise, coefficients })
    }
}

impl<C: CentralMap> CentralMap for Perturbed<C> {
    type Field = C::Field;

    fn variables(&self) -> usize {
        self.inner.variables()
    }

    fn coefficients(&self) -> &Matrix<C::Field> {
        &self.coefficients
    }

    fn for_each_preimage(&self, y: &[C::Field], visit: Visitor<'_, C::Field>) -> Result<(), Error> {
        check_image(self, y)?;
        let (mut rest, mut z) = (Matrix::zero(1, y.len())?, Matrix::zero(1, self.forms.columns())?);
        (0..self.guesses.rows()).try_for_each(|guess| {
            let differences = y.iter().zip(self.noise.row(guess)).map(|(&y, &noise)| y - noise);
            rest.elements_mut()
                .iter_mut()
                .zip(differences)
                .for_each(|(place, difference)| *place = difference);
            self.inner.for_each_preimage(rest.elements(), &mut |x| {
                z.elements_mut().fill(Field::ZERO);
                ViewMut::of_row(z.elements_mut())
                    .add_product(mq_field::View::of_row(x), self.forms.view())?;
                if z.elements() == self.guesses.row(guess) { visit(x) } else { Ok(()) }
            })
        })
    }
}
