//! Signing.

use core::cell::Cell;

use mq_arch::{Secrecy, declassify, with_scratch};
use mq_eval::Error as SizeError;
use mq_eval::oil_vinegar::{Gram, Secret};
use mq_field::add_packed_product;
use mq_solver::{Outcome, solve_underdetermined};
use shake::ExtendableOutput;

use super::derive::{LinearTerm, hash};
use super::{GF16, Parameters, SIZES_FIT};
use crate::Error;
use crate::expand::{PublicSeed, with_p1_and_p2};
use crate::stream::Message;

/// Is given the table of a try's vinegar values.
type Finish<'a> = &'a mut dyn FnMut(Gram<'_>) -> Result<(), SizeError>;

/// [`Gram::of_vinegar`], for one key.
type Tabulate<'a> = &'a mut dyn FnMut(&[u8], Finish<'_>) -> Result<(), SizeError>;

impl Parameters {
    /// The signing loop. `write_oil_space` gives O.
    pub(super) fn sign_with(
        &self,
        message: Message<'_>,
        [seed, randomizer]: [&[u8]; 2],
        signature: &mut [u8],
        write_oil_space: &mut dyn FnMut(&mut [u8]),
        tabulate: Tabulate<'_>,
    ) -> Result<(), Error> {
        let (s, salt) = signature.split_at_mut(signature.len() - self.sizes.seed);
        let (vinegar, len) = (self.layer.vinegar(), self.layer.shape().entry_len());
        let (u_len, x_len) = (self.k * vinegar.point_len(), GF16.byte_len(self.unknowns()));
        let lens = [self.digest_len, len, len, u_len + self.layer.oil_space_len(), x_len, x_len];

        Secrecy::Secret
            .with_nested_scratch(lens, |[digest, t, y, points, rho, x]| {
                write_oil_space(&mut points[u_len..]);
                message.absorbed().finalize_xof_into(digest);
                hash(&[digest, randomizer, seed], &mut [salt]);
                let linear_term = LinearTerm::new(digest, salt, t);
                for counter in 0..=u8::MAX {
                    hash(&[digest, salt, seed, &[counter]], &mut [&mut points[..u_len], rho]);
                    GF16.clear_spare_bits(vinegar.variables(), &mut points[..u_len]);
                    let mut outcome = Outcome::Singular;
                    tabulate(points, &mut |mut gram| {
                        linear_term.add_to(&mut gram)?;
                        y.copy_from_slice(t);
                        self.solve(gram, y, rho, x).map(|found| outcome = found)
                    })?;
                    // Whether a try succeeds is the only thing about it that the running time reveals.
                    if outcome == Outcome::Solved && self.lift(points, x, s)? {
                        return Ok(Ok(()));
                    }
                }
                Ok::<_, SizeError>(Err(Error::TriesExhausted))
            })
            .expect(SIZES_FIT)
    }

    fn unknowns(&self) -> usize {
        self.k * self.layer.oil().variables()
    }

    /// Finds the oil values `x` that give the target `y`, and are `rho` wherever they are free.
    fn solve(
        &self,
        mut gram: Gram<'_>,
        y: &mut [u8],
        rho: &[u8],
        x: &mut [u8],
    ) -> Result<Outcome, SizeError> {
        let (m, unknowns) = (self.layer.shape().equations(), self.unknowns());
        self.whipping.add_value(gram.rows(), Secrecy::Secret, y)?;
        let (a, oil_rows) = gram.recycle();
        self.whipping.add_columns(oil_rows, a)?;
        if m == unknowns {
            return solve_underdetermined(GF16, m, unknowns, a, y, x);
        }
        add_packed_product(GF16, unknowns, rho, a, y)?;
        let outcome = solve_underdetermined(GF16, m, unknowns, a, y, x)?;
        x.iter_mut().zip(rho).for_each(|(byte, other)| *byte ^= other);
        Ok(outcome)
    }

    /// Writes each (uᵢ + O·xᵢ, xᵢ) to `s`, unless all uᵢ are zero. Only a fault makes them so, and such a
    /// signature would be valid and reveal O.
    pub(super) fn lift(
        &self,
        points: &mut [u8],
        x: &[u8],
        s: &mut [u8],
    ) -> Result<bool, SizeError> {
        let (vinegar, oil) = (self.layer.vinegar(), self.layer.oil());
        let (u, oil_space) = points.split_at_mut(self.k * vinegar.point_len());
        // Without a fault, this is never so and reveals nothing.
        if declassify(u64::from(u.iter().fold(0, |any, byte| any | byte) == 0)) == 1 {
            return Ok(false);
        }
        with_scratch([self.unknowns(), self.k * oil.point_len()], |[elements, rows]| {
            GF16.unpack(x, elements);
            let places = rows.chunks_exact_mut(oil.point_len());
            elements
                .chunks_exact(oil.variables())
                .zip(places)
                .for_each(|(x, row)| GF16.pack(x, row));
            add_packed_product(GF16, oil.variables(), rows, oil_space, u)?;
            let parts = u.chunks_exact(vinegar.point_len()).zip(rows.chunks_exact(oil.point_len()));
            for (point, (u, x)) in s.chunks_exact_mut(self.layer.shape().point_len()).zip(parts) {
                point[..u.len()].copy_from_slice(u);
                GF16.splice(point, vinegar.variables(), x);
            }
            Ok(true)
        })
    }

    /// Signs without building L. Each try expands the key again, since few signatures need two.
    pub(super) fn sign_from_seed(
        &self,
        seed: &[u8],
        message: Message<'_>,
        randomizer: &[u8],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        let public_seed = Cell::new(PublicSeed::default());
        self.sign_with(
            message,
            [seed, randomizer],
            signature,
            &mut |oil_space| public_seed.set(self.expand_seed(seed, oil_space)),
            &mut |points, finish| {
                with_p1_and_p2(&public_seed.get(), |stream| {
                    Gram::of_vinegar(self.layer, Secret::Generated(stream), points, finish)
                })
            },
        )
    }
}
