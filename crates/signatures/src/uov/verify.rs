//! Verifying.

use mq_eval::{Coefficients, evaluate_streamed};
use mq_solver::MAX_UNKNOWNS;

use super::SIZES_FIT;
use super::derive::{SaltedMessage, with_p1_and_p2};
use super::parameters::Parameters;
use crate::{Error, Item};

/// A signature claims that P(s) = t. Returns s, and writes t.
pub(super) fn read_claim<'a>(message: &[u8], signature: &'a [u8], t: &mut [u8]) -> &'a [u8] {
    let (s, salt) = signature.split_last_chunk().expect(SIZES_FIT);
    SaltedMessage::new(message, salt).target(t);
    s
}

/// Lends `work` the coefficients of P that a compact public key stands for.
pub(super) fn with_coefficients<T>(
    public_key: &[u8],
    work: impl FnOnce(Coefficients<'_>) -> T,
) -> T {
    let (public_seed, p3) = public_key.split_first_chunk().expect(SIZES_FIT);
    with_p1_and_p2(public_seed, |stream| work(Coefficients::generated(stream, p3)))
}

impl Parameters {
    /// Checks a signature's claim. `evaluate` writes P(s) to its second argument.
    pub(super) fn verify_with(
        &self,
        message: &[u8],
        signature: &[u8],
        evaluate: impl FnOnce(&[u8], &mut [u8]) -> Result<(), mq_eval::Error>,
    ) -> Result<(), Error> {
        self.check(Item::Signature, signature)?;
        let len = self.layer.shape().entry_len();
        let (t, value) = (&mut [0; MAX_UNKNOWNS][..len], &mut [0; MAX_UNKNOWNS][..len]);
        evaluate(read_claim(message, signature, t), value).expect(SIZES_FIT);
        if value == t { Ok(()) } else { Err(Error::InvalidSignature) }
    }

    /// Verifies with P1 and P2 as they stream out of their seed.
    pub(crate) fn verify_compact(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        self.check(Item::PublicKey, public_key)?;
        self.verify_with(message, signature, |s, value| {
            with_coefficients(public_key, |p| evaluate_streamed(self.layer.shape(), p, s, value))
        })
    }
}
