//! Signing.

use mq_arch::with_scratch;
use mq_eval::oil_vinegar::{Differential, Linearized};
use mq_solver::Outcome;

use super::SIZES_FIT;
use super::derive::{SaltedMessage, expand_seed};
use super::parameters::{Parameters, Salt, Seed};
use crate::Error;
use crate::expand::with_p1_and_p2;
use crate::stream::Message;

/// One try at finding an s with P(s) = t.
pub(super) struct Try<'a> {
    parameters: &'a Parameters,
    /// The vinegar values.
    pub(super) w: &'a [u8],
    t: &'a [u8],
    /// The oil values.
    x: &'a mut [u8],
    s: &'a mut [u8],
    solved: bool,
}

impl Try<'_> {
    /// Solves L·x = t − y, and if L has an inverse sets s = (w + O·x, x).
    pub(super) fn finish(
        &mut self,
        equations: Linearized<'_>,
        oil_space: &[u8],
    ) -> Result<(), mq_eval::Error> {
        let layer = self.parameters.layer;
        let Linearized { columns, constant: target, spare } = equations.equal_to(self.t)?;
        let (field, m) = (layer.oil().packing(), layer.oil().variables());
        // The outcome is the only thing about a try that the running time reveals.
        if mq_solver::solve_packed_in(spare, field, m, columns, target, self.x)? == Outcome::Solved
        {
            layer.lift(oil_space, self.w, self.x, self.s)?;
            self.solved = true;
        }
        Ok(())
    }
}

impl Parameters {
    /// The signing loop. `attempt` finds the linear equations of a try, and finishes it.
    pub(super) fn sign_with(
        &self,
        seed: &Seed,
        message: Message<'_>,
        salt: &Salt,
        signature: &mut [u8],
        attempt: &mut dyn FnMut(&mut Try<'_>) -> Result<(), mq_eval::Error>,
    ) -> Result<(), Error> {
        let (s, signed_salt) = signature.split_last_chunk_mut().expect(SIZES_FIT);
        *signed_salt = *salt;
        let message = SaltedMessage::new(message, salt);
        let (vinegar, oil) = (self.layer.vinegar(), self.layer.oil());

        with_scratch([vinegar.point_len(), oil.entry_len(), oil.point_len()], |[w, t, x]| {
            message.target(t);
            for counter in 0..=u8::MAX {
                message.vinegar(seed, counter, w);
                let mut current = Try { parameters: self, w, t, x, s, solved: false };
                attempt(&mut current)?;
                if current.solved {
                    return Ok(Ok(()));
                }
            }
            Ok::<_, mq_eval::Error>(Err(Error::TriesExhausted))
        })
        .expect(SIZES_FIT)
    }

    /// Signs without building S. Each try expands the key again, since few signatures need two.
    pub(crate) fn sign_from_seed(
        &self,
        seed: &Seed,
        message: Message<'_>,
        salt: &Salt,
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.sign_with(seed, message, salt, signature, &mut |current| {
            Differential::with(self.layer, |mut differential| {
                with_p1_and_p2(&expand_seed(seed, &mut []), |stream| {
                    differential.compute(current.w, stream)
                })?;
                with_scratch([self.layer.oil_space_len()], |[oil_space]| {
                    expand_seed(seed, oil_space);
                    current.finish(differential.restrict(oil_space)?, oil_space)
                })
            })
        })
    }
}
