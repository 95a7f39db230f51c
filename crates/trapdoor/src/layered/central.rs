//! The stored central map.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use mq_arch::{AlignedBytes, scratch_len, with_scratch, with_scratch_in};
use mq_eval::{Monomial, Shape, System};
use mq_field::{Error, Layout, Matrix, Packing, Panels, Support, add_packed_product, packed};
use mq_solver::Outcome;
use zeroize::Zeroizing;

use super::{Design, Layer, Solver};
use crate::entries::{entries_of, packed_rows};
use crate::{Element, Generator};

/// A central map with any terms that its layers allow. It is wiped on drop.
///
/// A layer is the matrix of its equations in (1, x), with a row for 1 and each earlier variable. The
/// part on those same columns is triangular, and gives the constants of the linear system. The
/// columns of the new variables give its matrix. So one product with (1, x) gives both.
///
/// The sparse schemes are stored so too, zeros and all.
#[derive(Clone)]
pub struct Central<F> {
    design: Design,
    layers: Vec<Stored>,
    field: PhantomData<F>,
}

#[derive(Clone)]
struct Stored {
    layer: Layer,
    layout: Layout,
    storage: Zeroizing<AlignedBytes>,
}

impl Stored {
    fn matrix(&self) -> Result<Panels<'_>, Error> {
        self.layout.matrix(&self.storage)
    }
}

impl<F: Element> Central<F> {
    const PACKING: Packing = Packing::of::<F>();

    /// The zero map with the layers of `design`.
    pub fn zero(design: &Design) -> Self {
        let store = |layer: Layer| {
            let (rows, new) = (1 + layer.known, layer.new);
            let layout = Layout::new(Self::PACKING, Support::Upper, rows, rows + new, new)
                .expect("a design is within the limits");
            let storage = Zeroizing::new(AlignedBytes::zeroed(layout.storage_len()));
            Stored { layer, layout, storage }
        };
        Self { design: *design, layers: design.layers().map(store).collect(), field: PhantomData }
    }

    /// Its sizes.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// Adds `entries` to the terms of one layer, from `first` on: to those of xᵢ·xⱼ, xᵢ·xⱼ₊₁ and so
    /// on, or of xᵢ, xᵢ₊₁ and so on. An entry is the packed vector of a coefficient for each equation.
    ///
    /// # Errors
    ///
    /// If there is no such layer, the last entry is cut short, or the layer allows no such term.
    pub fn add_terms(
        &mut self,
        layer: usize,
        first: Monomial,
        entries: &[u8],
    ) -> Result<(), Error> {
        Error::check_range("the layer", 0, self.layers.len() - 1, layer)?;
        let (row, column) = match first {
            Monomial::Quadratic(i, j) => (i.saturating_add(1), j.saturating_add(1)),
            Monomial::Linear(i) => (0, i.saturating_add(1)),
            Monomial::Constant => (0, 0),
        };
        let Stored { layout, storage, .. } = &mut self.layers[layer];
        layout.matrix_mut(storage)?.add_to_row(row, column, entries)
    }

    /// (z, 1) ↦ B·Q(A·z + a), for the `outer` matrix B, the `inner` matrix A and its `offset` a.
    /// Without an offset, the variable that is 1 and all its terms are left out.
    ///
    /// Wrap a secret result in `Zeroizing`.
    ///
    /// # Errors
    ///
    /// Unless the matrices are square and fit the design, as does the offset.
    pub fn compose(
        &self,
        outer: &Matrix<F>,
        inner: &Matrix<F>,
        offset: Option<&[F]>,
    ) -> Result<System, Error> {
        let (n, m) = (self.design.variables(), self.design.equations());
        for (matrix, side) in [(outer, m), (inner, n)] {
            Error::check_dimension("the rows of a map", side, matrix.rows())?;
            Error::check_dimension("the columns of a map", side, matrix.columns())?;
        }
        // (1, x) = (z, 1)·H.
        let mut h = Matrix::zero(n + usize::from(offset.is_some()), 1 + n)?;
        h.view_mut().part(0..n, 1..1 + n).copy_transposed(inner.view())?;
        if let Some(offset) = offset {
            Error::check_dimension("the length of the offset", n, offset.len())?;
            h[(n, 0)] = F::ONE;
            h.row_mut(n)[1..].copy_from_slice(offset);
        }
        self.mix_equations(outer)?.compose_input(&packed_rows(&h)?)
    }

    /// B·Q, in the variables (1, x).
    fn mix_equations(&self, outer: &Matrix<F>) -> Result<Zeroizing<System>, Error> {
        let (n, m) = (self.design.variables(), self.design.equations());
        let mut mixed = Zeroizing::new(System::zero(Shape::new(Self::PACKING, 1 + n, m)?)?);
        let (columns, mixed_len) = (packed_rows(&outer.transposed())?, packed::len::<F>(m));
        with_scratch([(1 + n) * mixed_len; 2], |[entries, sums]| {
            for stored in &self.layers {
                let Layer { known, new, first_equation, .. } = stored.layer;
                let columns = &columns[first_equation * mixed_len..][..new * mixed_len];
                for row in 0..=known {
                    let count = 1 + known + new - row;
                    let entries = &mut entries[..count * packed::len::<F>(new)];
                    let sums = &mut sums[..count * mixed_len];
                    stored.matrix()?.read_row(row, row, entries)?;
                    sums.fill(0);
                    add_packed_product(Self::PACKING, new, entries, columns, sums)?;
                    mixed.add_to_row(row, row, sums)?;
                }
            }
            Ok::<_, Error>(())
        })?;
        Ok(mixed)
    }

    /// The packed entries of what [`compose`](Self::compose) gives.
    pub(super) fn entries_between(
        &self,
        output: &Matrix<F>,
        input: &Matrix<F>,
        offset: &[F],
    ) -> Result<Zeroizing<AlignedBytes>, Error> {
        entries_of(self.compose(output, input, Some(offset))?)
    }

    /// For (1, x), the right-hand side, the solution, the product and the solver.
    fn buffer_lens(stored: &Stored) -> [usize; 5] {
        let Layer { known, new, .. } = stored.layer;
        let (len, solver_len) =
            (packed::len::<F>(new), mq_solver::spare_len(Self::PACKING, new, 1));
        [packed::len::<F>(1 + known), len, len, stored.layout.spare_len(1), solver_len]
    }

    pub(super) fn spare_len(&self) -> usize {
        self.layers.iter().map(|stored| scratch_len(Self::buffer_lens(stored))).max().unwrap_or(0)
    }

    /// Given 1 and the vinegar at the start of `x`, fills in the rest so that Q(x) = `y`. Returns the
    /// number of the layer that is singular, if one is.
    pub(super) fn solve(
        &self,
        spare: &mut [u8],
        (solver, rng): (Solver, &mut Generator<'_>),
        y: &[F],
        x: &mut [F],
    ) -> Result<Option<usize>, Error> {
        for stored in &self.layers {
            let Layer { index, known, new, first_equation } = stored.layer;
            let (known, later) = x.split_at_mut(1 + known);
            let (y, unknowns) = (&y[first_equation..][..new], &mut later[..new]);
            let mut outcome = Outcome::Singular;
            with_scratch_in(spare, Self::buffer_lens(stored), |buffers| {
                let [vector, target, solution, for_product, for_solver] = buffers;
                // The kernels only add, so this solves for minus the unknowns.
                unknowns.iter_mut().zip(y).for_each(|(negative, &y)| *negative = -y);
                packed::pack(unknowns, target)?;
                packed::pack(known, vector)?;
                stored.matrix()?.premultiply_in(for_product, vector, &mut |product| {
                    let (constants, columns) = product.entries.split_at(known.len() * target.len());
                    product.multipliers.add_combination(constants, target)?;
                    outcome =
                        solver.solve(rng, [for_solver, solution], columns, target, unknowns)?;
                    Ok(())
                })
            })?;
            if outcome == Outcome::Singular {
                return Ok(Some(index));
            }
            unknowns.iter_mut().for_each(|unknown| *unknown = -*unknown);
        }
        Ok(None)
    }

    /// Q(`x`).
    pub(super) fn evaluate(&self, x: &[F]) -> Result<Matrix<F>, Error> {
        let point =
            Matrix::from_fn(1, 1 + x.len(), |_, j| j.checked_sub(1).map_or(F::ONE, |j| x[j]))?;
        let mut value = Matrix::zero(1, self.design.equations())?;
        for stored in &self.layers {
            let Layer { known, new, first_equation, .. } = stored.layer;
            let lens = [1 + known, 1 + known + new, new].map(packed::len::<F>);
            with_scratch(lens, |[rows, columns, sum]| {
                packed::pack(&point.elements()[..1 + known], rows)?;
                packed::pack(&point.elements()[..1 + known + new], columns)?;
                stored.matrix()?.premultiply(rows, &mut |product| {
                    add_packed_product(
                        Self::PACKING,
                        1 + known + new,
                        columns,
                        product.entries,
                        sum,
                    )
                })?;
                packed::unpack(sum, &mut value.elements_mut()[first_equation..][..new])
            })?;
        }
        Ok(value)
    }
}

impl<F> fmt::Debug for Central<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Central").field("design", &self.design).finish_non_exhaustive()
    }
}
