//! The private map of a compact key, which draws each element of the trapdoor when it needs it.

use mq_eval::Monomial;
use mq_field::Error as InputError;
use mq_solver::{Outcome, solve_in_place_vartime};
use zeroize::Zeroize;

use super::key::{Material, add_multiple, value_of};
use super::{Key, Layer};
use crate::{Element, Error, Generator, Role, Seed, TRIES};

/// Says whether it succeeded. An error type would add to each of the frames that it passes through.
type Work<'a, F> = &'a mut dyn FnMut(&mut [F]) -> bool;

/// The elements that enTTS and amTTS need.
const SMALL_WORKSPACE: usize = 168;

/// The stack that their work takes, if it is optimised.
const SMALL_FRAMES: usize = if cfg!(debug_assertions) { 4096 } else { 1104 };

/// Lends `work` that many zeros, and wipes them and its frames afterwards.
///
/// [`with_scratch`](mq_arch::with_scratch) wipes more stack than a sensor node has, so small jobs,
/// which must then run no vector kernel, go their own way.
#[inline(always)]
pub(super) fn with_workspace<F: Element>(len: usize, work: Work<'_, F>) -> bool {
    #[inline(never)]
    fn large<F: Element>(len: usize, work: Work<'_, F>) -> bool {
        let work =
            |[bytes]: [&mut [u8]; 1]| Ok::<_, InputError>(work(bytemuck::cast_slice_mut(bytes)));
        mq_arch::with_scratch([len], work).expect("a design's largest layer fits the stack")
    }
    if len > SMALL_WORKSPACE {
        return large(len, work);
    }
    let mut space = [F::ZERO; SMALL_WORKSPACE];
    let succeeded = core::hint::black_box(work)(&mut space[..len]);
    space[..].zeroize();
    zeroize::zeroize_stack::<SMALL_FRAMES>();
    succeeded
}

/// Splits a term of `layer` into the value of its known factors at `x`, and its new variable if it has one.
#[inline]
fn split<F: Element>(layer: Layer, monomial: Monomial, x: &[F]) -> (F, Option<usize>) {
    match monomial {
        Monomial::Quadratic(i, j) if j >= layer.known => (x[i], Some(j - layer.known)),
        Monomial::Linear(j) if j >= layer.known => (F::ONE, Some(j - layer.known)),
        _ => (value_of(monomial, x), None),
    }
}

#[inline(never)]
pub(super) fn draw_vinegar<F: Element>(randomness: &Seed, attempt: u8, vinegar: &mut [F]) {
    Generator::new(randomness, Role::Vinegar, attempt).fill_elements(vinegar);
}

/// One layer in one try.
#[cfg_attr(
    not(feature = "alloc"),
    expect(dead_code, reason = "only the matrix-free solver reads some")
)]
struct Step<'a, F> {
    layer: Layer,
    /// The earlier variables.
    known: &'a [F],
    /// The columns of the matrix, if it is stored, and then the right-hand side.
    system: &'a mut [F],
    new: &'a mut [F],
}

impl<F: Element> Key<'_, F> {
    /// Writes a `preimage` of `target`: the same as a [`Trapdoor`](super::Trapdoor) with Gauss's method.
    /// `randomness` must be secret, and differ for different targets.
    ///
    /// This takes no heap, and holds two vectors and the linear system of one layer.
    ///
    /// # Errors
    ///
    /// If a length does not match the design, and [`Error::TriesExhausted`], after which the
    /// preimage is zero.
    #[inline(always)]
    pub fn private_map(
        self,
        target: &[F],
        randomness: &Seed,
        preimage: &mut [F],
    ) -> Result<(), Error> {
        let solve = |_, step: Step<'_, F>| {
            solve_in_place_vartime(step.system, step.new) == Ok(Outcome::Solved)
        };
        self.private_map_by::<true>(solve, target, randomness, preimage)
    }

    /// Does the same by Lanczos's method, and stores no matrix: each product draws the terms again,
    /// as in the chip of Yang, Cheng, Chen and Chen. The solver's vectors are not wiped.
    ///
    /// # Errors
    ///
    /// The same.
    #[cfg(feature = "alloc")]
    pub fn private_map_matrix_free(
        self,
        target: &[F],
        randomness: &Seed,
        preimage: &mut [F],
    ) -> Result<(), Error> {
        let solve = |attempt, Step { layer, known, system, new }: Step<'_, F>| {
            let product = |is_transposed: bool| {
                move |u: &[F], image: &mut [F]| {
                    self.for_each_term(layer, &mut |monomial, first, coefficients| match split(
                        layer, monomial, known,
                    ) {
                        (_, None) => {}
                        (factor, Some(j)) if is_transposed => {
                            image[j] += factor * F::dot(coefficients, &u[first..]);
                        }
                        (factor, Some(j)) => {
                            add_multiple(&mut image[first..], factor * u[j], coefficients);
                        }
                    });
                }
            };
            let rng = &mut Generator::new(randomness, Role::Solver, attempt);
            let result =
                mq_solver::iterative::lanczos_vartime(&product(false), &product(true), system, rng);
            super::solver::keep_solution(result, new) == Ok(Outcome::Solved)
        };
        self.private_map_by::<false>(solve, target, randomness, preimage)
    }

    /// `solve` is given the number of the try, and says whether it has solved the step.
    #[inline(always)]
    fn private_map_by<const STORES_MATRIX: bool>(
        self,
        solve: impl Fn(u8, Step<'_, F>) -> bool,
        target: &[F],
        randomness: &Seed,
        preimage: &mut [F],
    ) -> Result<(), Error> {
        let (n, m) = (self.design.variables(), self.design.equations());
        InputError::check_dimension("the length of the target", m, target.len())?;
        InputError::check_dimension("the length of the preimage", n, preimage.len())?;
        let system_len = |layer: Layer| layer.new * if STORES_MATRIX { layer.new + 1 } else { 1 };
        let largest = self.design.layers().map(system_len).max().unwrap_or(0);

        let work = &mut move |space: &mut [F]| {
            let (y, space) = space.split_at_mut(target.len());
            let (x, space) = space.split_at_mut(preimage.len());
            self.undo_matrix(Role::Output, target, y);
            // Until the end, the room for the result holds the offset of S.
            self.write_offset(preimage);
            'tries: for attempt in 0..TRIES {
                draw_vinegar(randomness, attempt as u8, &mut x[..self.design.vinegar()]);
                for layer in self.design.layers() {
                    let (known, later) = x.split_at_mut(layer.known);
                    let system = &mut space[..system_len(layer)];
                    self.linearize(layer, known, preimage, &y[layer.first_equation..], system);
                    let step = Step { layer, known, system, new: &mut later[..layer.new] };
                    if !solve(attempt as u8, step) {
                        continue 'tries;
                    }
                }
                x.iter_mut().zip(&*preimage).for_each(|(x, &offset)| *x -= offset);
                self.undo_matrix(Role::Input, x, preimage);
                return true;
            }
            preimage.fill(F::ZERO);
            false
        };
        if with_workspace(m + n + largest, work) { Ok(()) } else { Err(Error::TriesExhausted) }
    }

    /// Writes the `system` that says Q(x) − Q(`offset`) = `y` in one layer.
    #[inline(never)]
    fn linearize(self, layer: Layer, known: &[F], offset: &[F], y: &[F], system: &mut [F]) {
        let (columns, target) = system.split_at_mut(system.len() - layer.new);
        columns.fill(F::ZERO);
        target.copy_from_slice(&y[..layer.new]);
        self.for_each_term(layer, &mut |monomial, first, coefficients| {
            let mut excess = value_of(monomial, offset);
            match split(layer, monomial, known) {
                (value, None) => excess -= value,
                (factor, Some(j)) => {
                    let column = columns.get_mut(j * layer.new + first..).unwrap_or_default();
                    add_multiple(column, factor, coefficients);
                }
            }
            add_multiple(&mut target[first..], excess, coefficients);
        });
    }

    /// Writes the `x` that the matrix of S or T sends to `y`.
    #[inline(never)]
    fn undo_matrix(self, role: Role, y: &[F], x: &mut [F]) {
        match self.material() {
            Material::Seed(seed) => {
                x.copy_from_slice(y);
                self.for_each_factor_element(seed, role, |i, j, element| {
                    x[i] = if i == j { x[j] * element } else { x[i] - x[j] * element };
                });
            }
            Material::Explicit(key) => {
                x.fill(F::ZERO);
                key.for_each_inverse_element(role, |i, j, element: F| x[i] += element * y[j]);
            }
        }
    }
}
