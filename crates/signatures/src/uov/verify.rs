//! Verifying.

use mq_eval::{Coefficients, evaluate_streamed};
use mq_solver::MAX_UNKNOWNS;

use super::SIZES_FIT;
use super::derive::SaltedMessage;
use super::parameters::Parameters;
use crate::Error;
use crate::expand::with_p1_and_p2;
#[cfg(feature = "alloc")]
use crate::public_map::{ClaimReader, PublicMap};

/// A signature claims that P(s) = t. Returns s, and writes t.
fn read_claim<'a>(message: &[u8], signature: &'a [u8], t: &mut [u8]) -> &'a [u8] {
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
    /// Verifies with P1 and P2 as they stream out of their seed.
    pub(super) fn verify_compact(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        let shape = self.layer.shape();
        let [t, value] = &mut [[0; MAX_UNKNOWNS]; 2];
        let s = read_claim(message, signature, &mut t[..shape.entry_len()]);
        with_coefficients(public_key, |p| {
            evaluate_streamed(shape, p, s, &mut value[..shape.entry_len()])
        })
        .expect(SIZES_FIT);
        if value == t { Ok(()) } else { Err(Error::InvalidSignature) }
    }

    #[cfg(feature = "alloc")]
    pub(super) fn public_map(&'static self, coefficients: Coefficients<'_>) -> PublicMap {
        let system = mq_eval::System::new(self.layer.shape(), coefficients).expect(SIZES_FIT);
        PublicMap { reader: self, system }
    }
}

#[cfg(feature = "alloc")]
impl ClaimReader for Parameters {
    fn read_claim(&self, message: &[u8], signature: &[u8], point: &mut [u8], value: &mut [u8]) {
        point.copy_from_slice(read_claim(message, signature, value));
    }
}
