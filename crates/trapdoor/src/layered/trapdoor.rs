//! The prepared secret key.

use alloc::{vec, vec::Vec};

use mq_arch::{AlignedBytes, with_scratch};
use mq_eval::QuadraticSystem;
use mq_field::{Error as InputError, Matrix, Packing, packed};
use zeroize::Zeroizing;

use super::key::Material;
use super::scheduled::draw_vinegar;
use super::{Central, Design, Key, Solver};
use crate::encoding::Format;
use crate::entries::add_constant;
use crate::{Bijection, Element, Error, Generator, Role, Seed};

const SIZES_FIT: &str = "a trapdoor has checked its sizes";

/// Q, S and T, stored for many uses of the private map. It is wiped on drop.
#[derive(Clone, Debug)]
pub struct Trapdoor<F: Element> {
    central: Central<F>,
    input: Bijection<F>,
    output: Bijection<F>,
}

/// How one try of a private map ended.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[must_use]
pub enum Attempt {
    /// The preimage was written.
    Solved,
    /// Nothing was written, because the system of this layer is singular.
    Singular(usize),
}

impl<F: Element> Trapdoor<F> {
    /// Expands a compact key.
    ///
    /// # Errors
    ///
    /// None, for a key that [`Key::new`] has accepted.
    pub fn new(key: Key<'_, F>) -> Result<Self, Error> {
        let lens = [key.design.variables(), Design::MAX_LAYER_SIZE, Design::MAX_LAYER_SIZE];
        with_scratch(lens, |[offset, entry, packed_entry]| {
            let (mut central, mut result) = (Central::zero(key.design), Ok(()));
            for layer in key.design.layers() {
                let entry: &mut [F] = bytemuck::cast_slice_mut(&mut entry[..layer.new]);
                let packed_entry = &mut packed_entry[..packed::len::<F>(layer.new)];
                key.for_each_term(layer, &mut |monomial, first, coefficients| {
                    entry.fill(F::ZERO);
                    entry[first..][..coefficients.len()].copy_from_slice(coefficients);
                    result = result
                        .and_then(|()| packed::pack(entry, packed_entry))
                        .and_then(|()| central.add_terms(layer.index, monomial, packed_entry));
                });
            }
            result?;

            let offset: &mut [F] = bytemuck::cast_slice_mut(offset);
            key.write_offset(offset);
            let (s, t) = (matrix_of(key, Role::Input)?, matrix_of(key, Role::Output)?);
            let mut constant = Zeroizing::new(t.apply(central.evaluate(offset)?.elements())?);
            constant.iter_mut().for_each(|element| *element = -*element);
            let (output, input) = (Bijection::new(t, &constant)?, Bijection::new(s, offset)?);
            Ok(Self { central, input, output })
        })
    }

    /// The trapdoor of `output`∘`central`∘`input`.
    ///
    /// # Errors
    ///
    /// If their sizes do not fit together.
    pub fn from_parts(
        output: Bijection<F>,
        central: Central<F>,
        input: Bijection<F>,
    ) -> Result<Self, InputError> {
        let design = central.design();
        InputError::check_dimension("the dimension of S", design.variables(), input.dimension())?;
        InputError::check_dimension("the dimension of T", design.equations(), output.dimension())?;
        Ok(Self { central, input, output })
    }

    /// Its sizes.
    pub fn design(&self) -> &Design {
        self.central.design()
    }

    /// S.
    pub fn input_map(&self) -> &Bijection<F> {
        &self.input
    }

    /// T.
    pub fn output_map(&self) -> &Bijection<F> {
        &self.output
    }

    /// Q, as it is stored.
    pub fn central(&self) -> &Central<F> {
        &self.central
    }

    /// Q.
    pub fn central_map(&self) -> QuadraticSystem<F> {
        let (n, m) = (self.input.dimension(), self.output.dimension());
        let entries = || {
            let zero = vec![F::ZERO; n];
            self.central.entries_between(&Matrix::identity(m)?, &Matrix::identity(n)?, &zero)
        };
        QuadraticSystem::from_packed(n, m, &entries().expect(SIZES_FIT)).expect(SIZES_FIT)
    }

    /// P = T∘Q∘S.
    pub fn public_map(&self) -> QuadraticSystem<F> {
        let (n, m) = (self.input.dimension(), self.output.dimension());
        QuadraticSystem::from_packed(n, m, &self.public_entries().expect(SIZES_FIT))
            .expect(SIZES_FIT)
    }

    /// P less its constant term, which is zero for a [`Key`], in the encoding of
    /// [`Format::of_public_map`].
    ///
    /// # Errors
    ///
    /// Unless the characteristic is 2 or 31.
    pub fn public_key(&self) -> Result<Vec<u8>, Error> {
        if !matches!(F::CHARACTERISTIC, 2 | 31) {
            return Err(InputError::Unsupported("the characteristic must be 2 or 31").into());
        }
        let (n, m) = (self.input.dimension(), self.output.dimension());
        let format = Format::of_public_map(Packing::of::<F>(), n, m);
        let mut key = vec![0; format.encoded_len()];
        format.encode(&self.public_entries()?[..format.packed_len()], &mut key)?;
        Ok(key)
    }

    fn public_entries(&self) -> Result<Zeroizing<AlignedBytes>, InputError> {
        let Self { central, input, output } = self;
        let mut entries =
            central.entries_between(output.matrix(), input.matrix(), input.offset())?;
        add_constant(&mut entries, output.offset()).map(|()| entries)
    }

    /// Writes a `preimage` of `target`. Try number i takes its vinegar from the [`Generator`] of
    /// `randomness`, [`Role::Vinegar`] and i. That must be secret, and differ for different targets.
    ///
    /// # Errors
    ///
    /// If a length does not match the design, and [`Error::TriesExhausted`].
    pub fn private_map(
        &self,
        solver: Solver,
        target: &[F],
        randomness: &Seed,
        preimage: &mut [F],
    ) -> Result<(), Error> {
        self.with_central_target(target, preimage.len(), |spare, y, x| {
            for attempt in 0..=u8::MAX {
                draw_vinegar(randomness, attempt, &mut x[1..=self.design().vinegar()]);
                let rng = &mut Generator::new(randomness, Role::Solver, attempt);
                if self.finish(spare, (solver, rng), y, x, preimage)? == Attempt::Solved {
                    return Ok(());
                }
            }
            Err(Error::TriesExhausted)
        })
    }

    /// One try by Gauss's method, with these `vinegar` values.
    ///
    /// # Errors
    ///
    /// If a length does not match the design.
    pub fn attempt(
        &self,
        target: &[F],
        vinegar: &[F],
        preimage: &mut [F],
    ) -> Result<Attempt, Error> {
        InputError::check_dimension("the vinegar values", self.design().vinegar(), vinegar.len())?;
        self.with_central_target(target, preimage.len(), |spare, y, x| {
            x[1..=vinegar.len()].copy_from_slice(vinegar);
            let unused = &mut Generator::new(&[0; 32], Role::Solver, 0);
            Ok(self.finish(spare, (Solver::Gauss, unused), y, x, preimage)?)
        })
    }

    /// Lends `work` spare bytes, T⁻¹(`target`), and room for (1, x).
    #[inline]
    fn with_central_target<T>(
        &self,
        target: &[F],
        preimage_len: usize,
        work: impl FnOnce(&mut [u8], &[F], &mut [F]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (n, m) = (self.input.dimension(), self.output.dimension());
        InputError::check_dimension("the length of the target", m, target.len())?;
        InputError::check_dimension("the length of the preimage", n, preimage_len)?;
        with_scratch([self.central.spare_len(), m, 1 + n], |[spare, y, x]| {
            let [y, x] = [y, x].map(bytemuck::cast_slice_mut::<u8, F>);
            self.output.undo_unwiped(target, y);
            x[0] = F::ONE;
            work(spare, y, x)
        })
    }

    fn finish(
        &self,
        spare: &mut [u8],
        solver: (Solver, &mut Generator<'_>),
        y: &[F],
        x: &mut [F],
        preimage: &mut [F],
    ) -> Result<Attempt, InputError> {
        let singular = self.central.solve(spare, solver, y, x)?;
        if singular.is_none() {
            self.input.undo_unwiped(&x[1..], preimage);
        }
        Ok(singular.map_or(Attempt::Solved, Attempt::Singular))
    }
}

/// The matrix of S or T.
fn matrix_of<F: Element>(key: Key<'_, F>, role: Role) -> Result<Matrix<F>, InputError> {
    let side = key.side(role);
    match key.material() {
        Material::Seed(seed) => {
            let (mut lower, mut upper) = (Matrix::identity(side)?, Matrix::identity(side)?);
            let mut diagonal = Matrix::from_fn(1, side, |_, _| F::ONE)?;
            key.for_each_factor_element(seed, role, |i, j, element| match i.cmp(&j) {
                core::cmp::Ordering::Greater => lower[(i, j)] = element,
                core::cmp::Ordering::Equal => diagonal[(0, i)] = element,
                core::cmp::Ordering::Less => upper[(i, j)] = element,
            });
            mq_field::invert_all(diagonal.elements_mut());
            for (i, &factor) in diagonal.elements().iter().enumerate() {
                upper.row_mut(i)[i..].iter_mut().for_each(|element| *element = factor * *element);
            }
            lower.product(&upper)
        }
        Material::Explicit(key) => {
            let mut inverse = Matrix::zero(side, side)?;
            key.for_each_inverse_element(role, |i, j, element| inverse[(i, j)] = element);
            crate::bijection::invert(&inverse)
        }
    }
}
