//! A central map between two affine maps.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use mq_arch::with_scratch;
use mq_eval::{Coefficients, Monomial, QuadraticSystem, Shape, System};
use mq_field::{Error as InputError, Matrix, Packing, View, ViewMut};
use mq_solver::Gauss;
use zeroize::Zeroizing;

use super::{CentralMap, first_draw};
use crate::entries::{add_constant, entries_of, packed_rows};
use crate::{Bijection, Element, Error, Generator, Role, Seed};

const SIZES_FIT: &str = "a trapdoor has checked its sizes";

/// The stack that is wiped after a central map has run, in an optimised build.
const FRAMES: usize = 12 * 1024;

/// The modifiers that change the affine maps.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Modifiers {
    /// How many of the last outputs of T are not published.
    pub minus: usize,
    /// How many of the last inputs of S are always 0, and so no variables of the public map.
    pub prefix: usize,
    /// Whether the offset of T is random. Otherwise it makes P(0) zero.
    pub keeps_constant: bool,
}

impl Modifiers {
    /// No modifier, and P(0) = 0.
    pub const NONE: Self = Self { minus: 0, prefix: 0, keeps_constant: false };
}

/// Q, S and T. The affine maps are wiped on drop, and clones share Q.
#[derive(Clone)]
pub struct Trapdoor<F: Element> {
    central: Arc<dyn CentralMap<Field = F>>,
    input: Bijection<F>,
    output: Bijection<F>,
    modifiers: Modifiers,
}

/// Requires a user's map to have a row of coefficients for each monomial.
pub(super) fn check_shape(map: &impl CentralMap) -> Result<(), InputError> {
    let (n, most) = (map.variables(), Trapdoor::<mq_field::Gf2>::MAX_SIDE);
    InputError::check_range("the number of variables", 1, most, n)?;
    InputError::check_range("the number of equations", 1, most, map.equations())?;
    InputError::check_dimension(
        "the columns of coefficients",
        map.equations(),
        map.coefficients().columns(),
    )?;
    InputError::check_dimension(
        "the rows of coefficients",
        Monomial::position(n, n, n) + 1,
        map.coefficients().rows(),
    )
}

/// A matrix that is drawn row after row, again until it has an inverse; and that.
fn draw_matrix<F: Element>(
    side: usize,
    random: &mut Generator<'_>,
) -> Result<[Matrix<F>; 2], Error> {
    first_draw(|| {
        let matrix = random.matrix(side, side)?;
        Ok(Gauss::ConstantTime.invert(&matrix)?.map(|inverse| [matrix, inverse]))
    })
}

impl<F: Element> Trapdoor<F> {
    /// The most variables, and the most equations, in a central map.
    pub const MAX_SIDE: usize = 640;

    /// The tries that a private map makes. With a prefix of one element, the odds that all fail are below
    /// 2⁻¹⁸⁰ up to GF(31).
    pub const TRIES: usize = 8192;

    /// Draws S and T from the streams [`Role::Input`] and [`Role::Output`] of `seed`. Each is its matrix
    /// row after row, again until that has an inverse, and then its offset if that is random.
    ///
    /// # Errors
    ///
    /// If the sizes of `central` do not fit together or pass [`MAX_SIDE`](Self::MAX_SIDE), or the
    /// modifiers leave no variable or no equation.
    pub fn new(
        central: impl CentralMap<Field = F>,
        modifiers: Modifiers,
        seed: &Seed,
    ) -> Result<Self, Error> {
        check_shape(&central)?;
        Self::around(Arc::new(central), modifiers, seed)
    }

    fn around(
        central: Arc<dyn CentralMap<Field = F>>,
        modifiers: Modifiers,
        seed: &Seed,
    ) -> Result<Self, Error> {
        let (n, m) = (central.variables(), central.equations());
        InputError::check_range("the length of the prefix", 0, n - 1, modifiers.prefix)?;
        InputError::check_range("the equations to drop", 0, m - 1, modifiers.minus)?;
        with_scratch([], |[]| {
            let random = &mut Generator::new(seed, Role::Input, 0);
            let [matrix, inverse] = draw_matrix(n, random)?;
            let input = Bijection::with_inverse(matrix, &inverse, random.matrix(1, n)?.elements())?;

            let random = &mut Generator::new(seed, Role::Output, 0);
            let [matrix, inverse] = draw_matrix(m, random)?;
            let mut offset = random.matrix(1, m)?;
            if !modifiers.keeps_constant {
                let value = value_at(central.coefficients(), input.offset())?;
                for (i, element) in offset.elements_mut().iter_mut().enumerate() {
                    *element = -F::dot(matrix.row(i), value.elements());
                }
            }
            let output = Bijection::with_inverse(matrix, &inverse, offset.elements())?;
            Ok(Self { central, input, output, modifiers })
        })
    }

    /// The number of variables in the public map.
    pub fn variables(&self) -> usize {
        self.input.dimension() - self.modifiers.prefix
    }

    /// The number of its equations.
    pub fn equations(&self) -> usize {
        self.output.dimension() - self.modifiers.minus
    }

    /// Its modifiers.
    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    /// S, with the inputs of the prefix.
    pub fn input_map(&self) -> &Bijection<F> {
        &self.input
    }

    /// T, with the outputs that are dropped.
    pub fn output_map(&self) -> &Bijection<F> {
        &self.output
    }

    /// Q, to invert.
    pub fn central(&self) -> &dyn CentralMap<Field = F> {
        &*self.central
    }

    /// Q, to evaluate.
    pub fn central_map(&self) -> QuadraticSystem<F> {
        let (n, m) = (self.input.dimension(), self.output.dimension());
        QuadraticSystem::from_coefficients(n, m, self.central.coefficients().elements())
            .expect(SIZES_FIT)
    }

    /// P.
    pub fn public_map(&self) -> QuadraticSystem<F> {
        self.with_public_entries(|entries| {
            QuadraticSystem::from_packed(self.variables(), self.equations(), entries)
        })
        .expect(SIZES_FIT)
    }

    /// Lends `work` the coefficients of P, as [`QuadraticSystem::from_packed`] takes them.
    pub fn with_public_entries<T>(&self, work: impl FnOnce(&mut [u8]) -> T) -> T {
        work(&mut self.public_entries().expect(SIZES_FIT))
    }

    fn public_entries(&self) -> Result<crate::entries::Entries, InputError> {
        let (n, m, side) = (self.variables(), self.equations(), self.input.dimension());
        let shape = Shape::new(Packing::of::<F>(), side + 1, m)?;
        let mixed = {
            let (t, q) = (self.output.matrix().transposed(), self.central.coefficients());
            let mut mixed = Matrix::zero(q.rows(), m)?;
            mixed.view_mut().add_product(q.view(), t.view().part(0..t.rows(), 0..m))?;
            Zeroizing::new(match shape.packing().bits() {
                8 => System::new(
                    shape,
                    Coefficients::stored(bytemuck::cast_slice(mixed.elements())),
                )?,
                _ => System::new(shape, Coefficients::stored(&packed_rows(&mixed)?))?,
            })
        };
        // (S(x, 0), 1) = (x, 1)·H.
        let mut h = Matrix::zero(n + 1, side + 1)?;
        h.view_mut()
            .part(0..n, 0..side)
            .copy_transposed(self.input.matrix().view().part(0..side, 0..n))?;
        h.row_mut(n)[..side].copy_from_slice(self.input.offset());
        h[(n, side)] = F::ONE;
        let mut entries = entries_of(mixed.compose_input(&packed_rows(&h)?)?)?;
        add_constant(&mut entries, &self.output.offset()[..m]).map(|()| entries)
    }

    /// Every x at which P is `target` and the dropped equations have the values `filler`. They are the
    /// rows of the result, in lexicographic order.
    ///
    /// # Errors
    ///
    /// If a length does not match, and those of the central map.
    pub fn preimages(&self, target: &[F], filler: &[F]) -> Result<Matrix<F>, Error> {
        InputError::check_dimension(
            "the length of the filler",
            self.modifiers.minus,
            filler.len(),
        )?;
        self.first_preimages(target, 1, &mut |place| place.copy_from_slice(filler))
    }

    /// Writes a `preimage` of `target`: the first of [`preimages`](Self::preimages), for the first filler
    /// that has one. The fillers follow each other in the [`Generator`] of `randomness`, [`Role::Vinegar`]
    /// and 0. That must be secret, and differ for different targets.
    ///
    /// # Errors
    ///
    /// The same, and [`Error::TriesExhausted`].
    pub fn private_map(
        &self,
        target: &[F],
        randomness: &Seed,
        preimage: &mut [F],
    ) -> Result<(), Error> {
        InputError::check_dimension(
            "the length of the preimage",
            self.variables(),
            preimage.len(),
        )?;
        let tries = if self.modifiers.minus == 0 { 1 } else { Self::TRIES };
        let mut random = Zeroizing::new(Generator::new(randomness, Role::Vinegar, 0));
        let all = self.first_preimages(target, tries, &mut |filler| random.fill_small(filler))?;
        preimage
            .copy_from_slice(all.elements().get(..preimage.len()).ok_or(Error::TriesExhausted)?);
        Ok(())
    }

    /// The preimages for the first of `tries` fillers that has any.
    fn first_preimages(
        &self,
        target: &[F],
        tries: usize,
        fill: &mut dyn FnMut(&mut [F]),
    ) -> Result<Matrix<F>, Error> {
        InputError::check_dimension("the length of the target", self.equations(), target.len())?;
        let (inputs, outputs) = (self.input.dimension(), self.output.dimension());
        let mut found: Vec<Matrix<F>> = Vec::new();
        with_scratch([outputs, outputs, inputs], |[whole, y, x]| {
            let [whole, y, x] = [whole, y, x].map(bytemuck::cast_slice_mut::<u8, F>);
            whole[..target.len()].copy_from_slice(target);
            let mut search = || {
                for _ in 0..tries {
                    fill(&mut whole[target.len()..]);
                    self.output.undo_unwiped(whole, y);
                    self.central.for_each_preimage(y, &mut |hidden| {
                        InputError::check_dimension(
                            "the length of a central preimage",
                            inputs,
                            hidden.len(),
                        )?;
                        self.input.undo_unwiped(hidden, x);
                        let (preimage, prefix) = x.split_at(self.variables());
                        if prefix.iter().all(|&element| element == F::ZERO) {
                            found.push(Matrix::from_view(View::of_row(preimage))?);
                        }
                        Ok(())
                    })?;
                    if !found.is_empty() {
                        break;
                    }
                }
                Ok::<_, Error>(())
            };
            let result = search();
            zeroize::zeroize_stack::<FRAMES>();
            result
        })?;
        found.sort_by(|a, b| F::as_bytes(a.elements()).cmp(&F::as_bytes(b.elements())));
        Ok(Matrix::from_fn(found.len(), self.variables(), |i, j| found[i][(0, j)])?)
    }
}

/// The value at `x` of the system with these `coefficients`.
fn value_at<F: Element>(coefficients: &Matrix<F>, x: &[F]) -> Result<Matrix<F>, InputError> {
    let (mut monomials, mut value) =
        (Matrix::zero(1, coefficients.rows())?, Matrix::zero(1, coefficients.columns())?);
    let products = (0..=x.len()).flat_map(|i| {
        let first = x.get(i).copied().unwrap_or(F::ONE);
        x[i..].iter().map(move |&second| first * second).chain([first])
    });
    let mut places = monomials.elements_mut().iter_mut();
    products.for_each(|product| *places.next().expect(SIZES_FIT) = product);
    ViewMut::of_row(value.elements_mut())
        .add_product(monomials.view(), coefficients.view())
        .map(|()| value)
}

impl<F: Element> fmt::Debug for Trapdoor<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trapdoor")
            .field("variables", &self.variables())
            .field("equations", &self.equations())
            .field("modifiers", &self.modifiers)
            .finish_non_exhaustive()
    }
}
