//! Key generation, and the stored form of the secret.

use mq_arch::with_scratch;
use mq_field::{Error, Matrix, Support};
use zeroize::Zeroizing;

use super::{Layer, Linearized};
use crate::shape::Cursor;
use crate::{Coefficients, Generator, Shape, System};

/// P1 and S, from which the linear equations for any w are one pass away. S is wiped on drop.
#[derive(Clone, Debug)]
pub struct Trapdoor {
    layer: Layer,
    p1: System,
    s: Zeroizing<Matrix>,
}

impl Trapdoor {
    /// Takes P1 and P2 from `generator`, and writes the P3 that hides `oil_space` among them.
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
        let entry_len = layer.shape().entry_len();

        let mut p1 = System::zero(layer.vinegar())?;
        let mut s = Zeroizing::new(Matrix::zeroed(
            packing,
            Support::Full,
            v,
            layer.oil().variables,
            equations,
        )?);
        let mut p1_transposed = Matrix::zeroed(packing, Support::Lower, v, v, equations)?;
        let mut cursor = Cursor::new(layer.shape());
        let len = layer.vinegar().byte_len() + layer.mixed_len();
        Coefficients::generated(generator, &[]).for_each_chunk(
            len,
            entry_len,
            &mut |mut entries| {
                while let Some((run, bytes)) = cursor.take(&mut entries) {
                    if run.column < v {
                        p1.matrix.add_to_row(run.row, run.column, bytes)?;
                        p1_transposed.add_to_column(run.row, run.column, bytes)?;
                    } else {
                        s.add_to_row(run.row, run.column - v, bytes)?;
                    }
                }
                Ok(())
            },
        )?;

        // A matrix is multiplied from the left, so A·O is found as Oᵀ·Aᵀ, a column at a time.
        let add_product = |transposed: &Matrix, sum: &mut Matrix| {
            transposed.premultiply(oil_space, &mut |column| {
                sum.add_to_column(column.index, 0, column.entries)
            })
        };
        add_product(&p1_transposed, &mut s)?;
        drop(p1_transposed);

        // Half-way, `s` is P1·O + P2, and P3 is Oᵀ times that, folded on to the upper triangle.
        let mut folded = System::zero(layer.oil())?;
        s.premultiply(oil_space, &mut |row| {
            let (below, above) = row.entries.split_at(row.index * entry_len);
            folded.matrix.add_to_row(row.index, row.index, above)?;
            folded.matrix.add_to_column(row.index, 0, below)
        })?;
        folded.write_coefficients(p3)?;
        drop(folded);

        add_product(&p1.matrix, &mut s)?;
        Ok(Self { layer, p1, s })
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
        with_scratch([self.layer.shape().entry_len()], |[constant]| {
            self.p1.evaluate(w, constant)?;
            self.s.premultiply(w, &mut |product| {
                work(Linearized { columns: product.entries, constant })
            })
        })
    }

    /// Writes P1 and then S, each row after row.
    ///
    /// # Errors
    ///
    /// Unless `out` has room for exactly those.
    pub fn write_matrices(&self, out: &mut [u8]) -> Result<(), Error> {
        let (vinegar, oil) = (self.layer.vinegar(), self.layer.oil());
        Error::check_length("P1 and S", vinegar.byte_len() + self.layer.mixed_len(), out)?;
        let (p1, s) = out.split_at_mut(vinegar.byte_len());
        self.p1.write_coefficients(p1)?;
        for (row, entries) in s.chunks_exact_mut(oil.variables * oil.entry_len()).enumerate() {
            self.s.read_row(row, 0, entries)?;
        }
        oil.packing.clear_spare_bits(oil.equations, s);
        Ok(())
    }
}
