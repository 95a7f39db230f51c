//! Key generation, and the stored form of the secret.

use mq_arch::{AlignedBytes, with_scratch};
use mq_field::{Error, Layout, Panels, PanelsMut, Product, Support};
use zeroize::Zeroize;

use super::fold::fold_row;
use super::{Layer, Linearized};
use crate::{Coefficients, Generator, Shape};

/// P1 and S, from which the linear equations for any w are one pass away. S is wiped on drop.
#[derive(Clone, Debug)]
pub struct Trapdoor {
    layer: Layer,
    p1: Layout,
    s: Layout,
    /// S and then P1. Key generation needs no other large block. That matters, because glibc gives
    /// freed memory back to the system once there is twice the largest block, and the page faults
    /// that follow take longer than the arithmetic.
    storage: AlignedBytes,
}

impl Trapdoor {
    /// Takes P1 and P2 from `generator`, and writes the P3 that hides `oil_space` among them.
    /// P1 is asked for twice.
    ///
    /// # Errors
    ///
    /// If a length does not match `layer`.
    pub fn new(
        layer: Layer,
        oil_space: &[u8],
        generator: Generator<'_>,
        p3: &mut [u8],
    ) -> Result<Self, Error> {
        Error::check_length("the oil space", layer.oil_space_len(), oil_space)?;
        Error::check_length("P3", layer.oil().byte_len(), p3)?;
        let Shape { packing, equations, split: v, .. } = layer.shape();
        let p1 = layer.vinegar().layout(Support::Upper)?;
        let p1_transposed = layer.vinegar().layout(Support::Lower)?;
        let s = Layout::new(packing, Support::Full, v, layer.oil().variables, equations)?;
        let storage = AlignedBytes::zeroed(
            s.storage_len() + p1.storage_len().max(p1_transposed.storage_len()),
        );
        let mut trapdoor = Self { layer, p1, s, storage };
        let (s, triangle) = trapdoor.storage.split_at_mut(trapdoor.s.storage_len());
        let mut s = trapdoor.s.matrix_mut(s)?;

        let mut transposed =
            p1_transposed.matrix_mut(&mut triangle[..p1_transposed.storage_len()])?;
        let p1_and_p2 = Coefficients::generated(generator, &[]);
        p1_and_p2.for_each_run(layer.shape(), layer.generated_len(), |run, entries| {
            match run.column.checked_sub(v) {
                None => transposed.add_to_column(run.row, run.column, entries),
                Some(column) => s.add_to_row(run.row, column, entries),
            }
        })?;
        add_transposed_product(&mut s, oil_space, transposed.as_matrix())?;
        // Half-way, `s` is P1·O + P2.
        write_folded_product(layer.oil(), p3, oil_space, s.as_matrix())?;

        triangle.fill(0);
        let mut p1 = trapdoor.p1.matrix_mut(&mut triangle[..trapdoor.p1.storage_len()])?;
        layer.vinegar().add_coefficients(&mut p1, Coefficients::generated(generator, &[]))?;
        add_transposed_product(&mut s, oil_space, p1.as_matrix())?;
        Ok(trapdoor)
    }

    /// P1 and S.
    pub(super) fn matrices(&self) -> Result<[Panels<'_>; 2], Error> {
        let (s, p1) = self.storage.split_at(self.s.storage_len());
        Ok([self.p1.matrix(&p1[..self.p1.storage_len()])?, self.s.matrix(s)?])
    }

    /// Lends `work` the equations for the vinegar values `w`, and wipes them afterwards.
    ///
    /// # Errors
    ///
    /// Those of `work`, and [`Error::Length`] if `w` does not match the layer.
    pub fn linearize(
        &self,
        w: &[u8],
        work: &mut dyn FnMut(Linearized<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let ([p1, s], vinegar) = (self.matrices()?, self.layer.vinegar());
        Error::check_length("the vinegar values", vinegar.point_len(), w)?;
        with_scratch([vinegar.entry_len()], |[constant]| {
            let s_first = self.s.has_turned();
            if !s_first {
                vinegar.evaluate_batch(p1, w, constant)?;
            }
            s.premultiply(w, &mut |product| {
                if s_first {
                    vinegar.evaluate_batch(p1, w, constant)?;
                }
                work(Linearized { columns: product.entries, constant, spare: &mut [] })
            })
        })
    }

    /// Writes P1 and then S, each row after row.
    ///
    /// # Errors
    ///
    /// Unless `out` has room for exactly those.
    pub fn write_matrices(&self, out: &mut [u8]) -> Result<(), Error> {
        let ([p1, s], vinegar, oil) = (self.matrices()?, self.layer.vinegar(), self.layer.oil());
        Error::check_length("P1 and S", self.layer.generated_len(), out)?;
        let (p1_out, s_out) = out.split_at_mut(vinegar.byte_len());
        vinegar.write_coefficients(p1, p1_out)?;
        for (row, entries) in s_out.chunks_exact_mut(oil.variables * oil.entry_len()).enumerate() {
            s.read_row(row, 0, entries)?;
        }
        oil.packing.clear_spare_bits(oil.equations, s_out);
        Ok(())
    }
}

impl Drop for Trapdoor {
    fn drop(&mut self) {
        self.storage[..self.s.storage_len()].zeroize();
    }
}

/// Adds Aᵀ·O to `sum`. A matrix is multiplied from the left, so this is found as (Oᵀ·A)ᵀ.
fn add_transposed_product(
    sum: &mut PanelsMut<'_>,
    oil_space: &[u8],
    a: Panels<'_>,
) -> Result<(), Error> {
    a.premultiply(oil_space, &mut |column| sum.add_to_column(column.index, 0, column.entries))
}

/// Writes the system of the quadratic form Oᵀ·A.
fn write_folded_product(
    shape: Shape,
    system: &mut [u8],
    oil_space: &[u8],
    a: Panels<'_>,
) -> Result<(), Error> {
    a.premultiply(oil_space, &mut |Product { index, entries, .. }| {
        fold_row(shape, index, entries, system);
        Ok(())
    })?;
    shape.packing.clear_spare_bits(shape.equations, system);
    Ok(())
}
