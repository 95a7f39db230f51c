//! Signing.

use core::cell::Cell;

use mq_arch::{Secrecy, declassify};
use mq_eval::Error as SizeError;
use mq_eval::oil_vinegar::{Gram, Secret};
use mq_field::{LeftFactor, View, ViewMut};
use mq_solver::{Outcome, solve_underdetermined};

use super::derive::{LinearTerm, hash, write_digest};
use super::memory::Memory;
use super::{GF16, Parameters};
use crate::Error;
use crate::expand::{PublicSeed, with_p1_and_p2};
use crate::stream::Message;

/// [`Gram::of_vinegar`], for one key: it takes the points and the memory.
type Tabulate<'a> =
    &'a mut dyn for<'b> FnMut(&'b [u8], &'b mut [u8]) -> Result<Gram<'b>, SizeError>;

impl Parameters {
    /// The signing loop. `write_oil_space` gives O.
    pub(super) fn sign_with(
        &self,
        message: Message<'_>,
        [seed, randomizer]: [&[u8]; 2],
        signature: &mut [u8],
        write_oil_space: &mut dyn FnMut(&mut [u8]),
        memory: Memory,
        tabulate: Tabulate<'_>,
    ) -> Result<(), Error> {
        let (s, salt) = signature.split_at_mut(signature.len() - self.sizes.seed);
        let (vinegar, len) = (self.layer.vinegar(), self.layer.shape().entry_len());
        let (u_len, x_len) = (self.k * vinegar.point_len(), GF16.byte_len(self.unknowns()));
        let points_len = u_len + self.layer.oil_space_len();
        let lens = [self.digest_len, len, len, points_len, x_len, x_len, memory.len];

        memory.lend(lens, |[digest, t, y, points, rho, x, memory]| {
            write_oil_space(&mut points[u_len..]);
            write_digest(message, digest);
            hash(&[digest, randomizer, seed], &mut [salt]);
            let linear_term = LinearTerm::new(digest, salt, t);
            for counter in 0..=u8::MAX {
                hash(&[digest, salt, seed, &[counter]], &mut [&mut points[..u_len], rho]);
                GF16.clear_spare_bits(vinegar.variables(), &mut points[..u_len]);
                let mut gram = tabulate(points, memory)?;
                linear_term.add_to(&mut gram)?;
                y.copy_from_slice(t);
                // Whether a try succeeds is the only thing about it that the running time reveals.
                if self.solve(gram, y, rho, x)? == Outcome::Solved
                    && self.lift(points, x, s, memory)?
                {
                    return Ok(Ok(()));
                }
            }
            Ok(Err(Error::TriesExhausted))
        })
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
        let (a, spare) =
            gram.recycle(|a, oil_rows, spare| self.whipping.add_columns((oil_rows, spare), a))?;
        if m == unknowns {
            return solve_underdetermined(spare, GF16, m, unknowns, a, y, x);
        }
        add_product(unknowns, rho, a, y, spare)?;
        let outcome = solve_underdetermined(spare, GF16, m, unknowns, a, y, x)?;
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
        spare: &mut [u8],
    ) -> Result<bool, SizeError> {
        let (vinegar, oil) = (self.layer.vinegar(), self.layer.oil());
        let (u, oil_space) = points.split_at_mut(self.k * vinegar.point_len());
        // Without a fault, this is never so and reveals nothing.
        if declassify(u64::from(u.iter().fold(0, |any, byte| any | byte) == 0)) == 1 {
            return Ok(false);
        }
        let lens = [
            self.unknowns(),
            self.k * oil.point_len(),
            LeftFactor::room(GF16, self.k, oil.variables()),
        ];
        Secrecy::Secret.with_nested_scratch(spare, lens, |[elements, rows, room]| {
            GF16.unpack(x, elements);
            let places = rows.chunks_exact_mut(oil.point_len());
            elements
                .chunks_exact(oil.variables())
                .zip(places)
                .for_each(|(x, row)| GF16.pack(x, row));
            add_product(oil.variables(), rows, oil_space, u, room)?;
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
            Memory::SECRET,
            &mut |points, memory| {
                with_p1_and_p2(&public_seed.get(), |stream| {
                    Gram::of_vinegar(self.layer, Secret::Generated(stream), points, memory)
                })
            },
        )
    }
}

/// Adds A·B to `sum`. All are packed rows end to end, and A has `inner` columns and is prepared in `room`.
fn add_product(
    inner: usize,
    a: &[u8],
    b: &[u8],
    sum: &mut [u8],
    room: &mut [u8],
) -> Result<(), SizeError> {
    let (mut a, width) = (LeftFactor::new(GF16, inner, a, room)?, b.len() / inner);
    let sum = ViewMut::new(a.height(), width, sum)?;
    a.add_product(0, View::new(inner, width, b)?, sum)
}
