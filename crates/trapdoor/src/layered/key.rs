//! The compact secret key, and what it stands for.

use core::fmt;
use core::marker::PhantomData;

use mq_eval::Monomial;
use mq_field::{Error as InputError, Packing};

use super::circulant::{self, Explicit};
use super::design::{Design, Layer, Pattern};
use super::scheduled::with_workspace;
use super::terms::{self, Visitor};
use crate::{Element, Error, Generator, Role, Seed};

/// A compact secret key: a seed, or for LPSQR a few hundred explicit bytes. It borrows them.
///
/// From a seed, each part of the trapdoor is a stream of a [`Generator`]:
///
/// | Role | Elements |
/// |---|---|
/// | `Central`, for each layer | The coefficients of its terms |
/// | `Input` | The offset of S, and then its matrix |
/// | `Output` | The matrix of T, unless there is only one layer |
///
/// A matrix is L·D⁻¹·U, drawn in the order that undoes it: below the diagonal of L, column after
/// column; D, which has no zero; and above the diagonal of U, from the last column back. T's offset
/// makes P(0) zero.
#[derive(Clone, Copy)]
pub struct Key<'a, F> {
    pub(super) design: &'a Design,
    bytes: &'a [u8],
    field: PhantomData<F>,
}

/// The two forms of a key.
pub(super) enum Material<'a> {
    Seed(&'a Seed),
    Explicit(Explicit<'a>),
}

impl<'a, F: Element> Key<'a, F> {
    /// The key with these `bytes`.
    ///
    /// # Errors
    ///
    /// Unless there are [`Design::key_len`] of them. For LPSQR, if the field is not GF(256) or the
    /// key is [malformed](Error::Malformed).
    #[inline]
    pub fn new(design: &'a Design, bytes: &'a [u8]) -> Result<Self, Error> {
        let key = Self::unchecked(design, bytes)?;
        if let Material::Explicit(explicit) = key.material() {
            explicit.check()?;
            if !key.with_value_at_offset(&mut |value| value == explicit.value_at_offset()) {
                return Err(Error::Malformed("its parts do not agree with each other"));
            }
        }
        Ok(key)
    }

    #[inline]
    fn unchecked(design: &'a Design, bytes: &'a [u8]) -> Result<Self, InputError> {
        InputError::check_length("the key", design.key_len(), bytes)?;
        if design.is_circulant && Packing::of::<F>().order() != 256 {
            return Err(InputError::Unsupported("LPSQR needs the field GF(256)"));
        }
        Ok(Self { design, bytes, field: PhantomData })
    }

    /// Writes the `bytes` of the key that follows from a random `seed`. Except for LPSQR, they are that.
    ///
    /// # Errors
    ///
    /// If their length or the field is wrong, as for [`new`](Self::new).
    pub fn write_from_seed(design: &Design, seed: &Seed, bytes: &mut [u8]) -> Result<(), Error> {
        Key::<F>::unchecked(design, bytes)?;
        if !design.is_circulant {
            bytes.copy_from_slice(seed);
            return Ok(());
        }
        mq_arch::with_scratch([design.equations()], |[copy]| {
            let place = circulant::draw(design, seed, bytes);
            Key::<F>::unchecked(design, bytes)?.with_value_at_offset(&mut |value| {
                copy.copy_from_slice(value);
                true
            });
            bytes[place].copy_from_slice(copy);
            Ok(())
        })
    }

    /// Lends `work` the bytes of Q(c), for the offset c of S, and returns what it does.
    #[inline(never)]
    fn with_value_at_offset(self, work: &mut dyn FnMut(&[u8]) -> bool) -> bool {
        let (n, m) = (self.design.variables(), self.design.equations());
        with_workspace(n + m, &mut |space: &mut [F]| {
            let (offset, value) = space.split_at_mut(n);
            self.write_offset(offset);
            for layer in self.design.layers() {
                self.for_each_term(layer, &mut |monomial, first, coefficients| {
                    let sums = &mut value[layer.first_equation + first..];
                    add_multiple(sums, value_of(monomial, offset), coefficients);
                });
            }
            work(bytemuck::cast_slice(value))
        })
    }

    #[inline]
    pub(super) fn material(self) -> Material<'a> {
        match self.bytes.try_into() {
            Ok(seed) => Material::Seed(seed),
            Err(_) => Material::Explicit(Explicit { design: self.design, bytes: self.bytes }),
        }
    }

    /// Visits the terms of the central map in `layer`.
    #[inline(always)]
    pub(super) fn for_each_term(self, layer: Layer, visit: Visitor<'_, F>) {
        match self.material() {
            Material::Seed(seed) => {
                let generator = &mut Generator::new(seed, Role::Central, layer.index as u8);
                match self.design.pattern {
                    Pattern::Dense => terms::dense(layer, generator, visit),
                    Pattern::Tts => terms::tts(layer, generator, visit),
                    _ => terms::fixed(self.design, layer, || generator.nonzero(), visit),
                }
            }
            Material::Explicit(explicit) => {
                let mut nibble = explicit.coefficients(layer.index);
                terms::fixed(self.design, layer, || F::from_number(nibble().into()), visit);
            }
        }
    }

    /// Writes the offset of S.
    #[inline(never)]
    pub(super) fn write_offset(self, offset: &mut [F]) {
        match self.material() {
            Material::Seed(seed) => Generator::new(seed, Role::Input, 0).fill_elements(offset),
            Material::Explicit(key) => offset.copy_from_slice(bytemuck::cast_slice(key.offset())),
        }
    }

    /// The rows of the matrix of S or T.
    pub(super) fn side(self, role: Role) -> usize {
        if role == Role::Input { self.design.variables() } else { self.design.equations() }
    }

    /// Visits each element of L, D and U in the matrix of S or T, with its row and column. For the
    /// identity it visits none.
    #[inline]
    pub(super) fn for_each_factor_element(
        self,
        seed: &Seed,
        role: Role,
        mut visit: impl FnMut(usize, usize, F),
    ) {
        let (side, generator) = (self.side(role), &mut Generator::new(seed, role, 0));
        match role {
            Role::Input => (0..side).for_each(|_| _ = generator.element::<F>()),
            _ if !self.design.mixes_equations() => return,
            _ => {}
        }
        for j in 0..side {
            (j + 1..side).for_each(|i| visit(i, j, generator.element()));
        }
        (0..side).for_each(|i| visit(i, i, generator.nonzero()));
        for j in (0..side).rev() {
            (0..j).for_each(|i| visit(i, j, generator.element()));
        }
    }
}

/// The value of `monomial` at `x`.
#[inline]
pub(super) fn value_of<F: Element>(monomial: Monomial, x: &[F]) -> F {
    match monomial {
        Monomial::Quadratic(i, j) => x[i] * x[j],
        Monomial::Linear(i) => x[i],
        Monomial::Constant => F::ONE,
    }
}

/// Adds `factor` times `vector` to the start of `sum`, with no vector kernel and so next to no stack.
#[inline]
pub(super) fn add_multiple<F: Element>(sum: &mut [F], factor: F, vector: &[F]) {
    sum.iter_mut().zip(vector).for_each(|(sum, &element)| *sum += factor * element);
}

impl<F> fmt::Debug for Key<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").field("design", self.design).finish_non_exhaustive()
    }
}
