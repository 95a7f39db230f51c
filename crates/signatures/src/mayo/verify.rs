//! Verifying.

use mq_arch::Secrecy;
use mq_eval::oil_vinegar::{Gram, Public};
use mq_solver::MAX_UNKNOWNS;

use super::derive::{LinearTerm, MAX_DIGEST_LEN, hash};
use super::{Parameters, SIZES_FIT};
use crate::Error;
use crate::expand::with_p1_and_p2;

impl Parameters {
    /// Accepts if the whipped value of the signature's points is the target.
    pub(super) fn verify_with(
        &self,
        system: Public<'_>,
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        let (points, salt) = signature.split_at(signature.len() - self.sizes.seed);
        let digest = &mut [0; MAX_DIGEST_LEN][..self.digest_len];
        let difference = &mut [0; MAX_UNKNOWNS / 2][..self.layer.shape().entry_len()];
        hash(&[message], &mut [digest]);
        let linear_term = LinearTerm::new(digest, salt, difference);
        Gram::of_points(self.layer, system, points, &mut |mut gram| {
            linear_term.add_to(&mut gram)?;
            self.whipping.add_value(gram.rows(), Secrecy::Public, difference)
        })
        .expect(SIZES_FIT);
        if difference.iter().all(|&byte| byte == 0) { Ok(()) } else { Err(Error::InvalidSignature) }
    }

    /// Verifies with P1 and P2 as they stream out of their seed.
    pub(super) fn verify_compact(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        let (public_seed, p3) = public_key.split_first_chunk().expect(SIZES_FIT);
        with_p1_and_p2(public_seed, |stream| {
            self.verify_with(Public::Generated(stream, p3), message, signature)
        })
    }
}
