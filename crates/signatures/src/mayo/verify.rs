//! Verifying.

use mq_arch::Secrecy;
use mq_eval::oil_vinegar::{Gram, Public};
use mq_solver::MAX_UNKNOWNS;
use shake::ExtendableOutput;

use super::derive::{LinearTerm, MAX_DIGEST_LEN};
use super::{Parameters, SIZES_FIT};
use crate::Error;
use crate::expand::with_p1_and_p2;
use crate::storage::{CompactKeys, Reader};
use crate::stream::Message;

impl Parameters {
    /// Accepts if the whipped value of the signature's points is the target.
    pub(super) fn verify_with(
        &self,
        system: Public<'_>,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error> {
        let (points, salt) = signature.split_at(signature.len() - self.sizes.seed);
        let digest = &mut [0; MAX_DIGEST_LEN][..self.digest_len];
        let difference = &mut [0; MAX_UNKNOWNS / 2][..self.layer.shape().entry_len()];
        message.absorbed().finalize_xof_into(digest);
        let linear_term = LinearTerm::new(digest, salt, difference);
        Gram::of_points(self.layer, system, points, &mut |mut gram| {
            linear_term.add_to(&mut gram)?;
            self.whipping.add_value(gram.rows(), Secrecy::Public, difference)
        })
        .expect(SIZES_FIT);
        if difference.iter().all(|&byte| byte == 0) { Ok(()) } else { Err(Error::InvalidSignature) }
    }
}

impl CompactKeys for Parameters {
    /// A key is so small that all of it is read first.
    fn verify_read(
        &self,
        read: Reader<'_>,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error> {
        let verdict = Secrecy::Public.with_nested_scratch([self.sizes.public_key], |[key]| {
            read(key);
            Ok::<_, mq_eval::Error>(self.verify_compact(key, message, signature))
        });
        verdict.expect(SIZES_FIT)
    }

    /// Verifies with P1 and P2 as they stream out of their seed.
    fn verify_compact(
        &self,
        public_key: &[u8],
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error> {
        let (public_seed, p3) = public_key.split_first_chunk().expect(SIZES_FIT);
        with_p1_and_p2(public_seed, |stream| {
            self.verify_with(Public::Generated(stream, p3), message, signature)
        })
    }
}
