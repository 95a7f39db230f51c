//! Verifying.

use mq_eval::{Coefficients, evaluate_streamed_vartime};
use mq_solver::MAX_UNKNOWNS;

use super::SIZES_FIT;
use super::derive::SaltedMessage;
use super::parameters::Parameters;
use crate::Error;
use crate::expand::{PublicSeed, with_p1_and_p2};
use crate::storage::{CompactKeys, Reader};
use crate::stream::Message;
#[cfg(feature = "alloc")]
use crate::{
    public_map::{ClaimReader, PublicMap},
    stream::VerifyStream,
};

/// A signature claims that P(s) = t. Returns s, and writes t.
fn read_claim<'a>(message: Message<'_>, signature: &'a [u8], t: &mut [u8]) -> &'a [u8] {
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

impl CompactKeys for Parameters {
    /// Verifies with P1 and P2 as they stream out of their seed.
    fn verify_compact(
        &self,
        key: &[u8],
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error> {
        with_coefficients(key, |p| self.verify_in_passing(p, message, signature))
    }

    fn verify_read(
        &self,
        read: Reader<'_>,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error> {
        let (mut public_seed, p3_start) = (PublicSeed::default(), self.layer.generated_len());
        read(&mut public_seed);
        with_p1_and_p2(&public_seed, |stream| {
            let generator = &mut |position: usize, bytes: &mut [u8]| {
                let (generated, stored) =
                    bytes.split_at_mut(p3_start.saturating_sub(position).min(bytes.len()));
                stream(position, generated);
                read(stored);
            };
            self.verify_in_passing(Coefficients::generated(generator, &[]), message, signature)
        })
    }
}

impl Parameters {
    fn verify_in_passing(
        &self,
        p: Coefficients<'_>,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error> {
        let shape = self.layer.shape();
        let [t, value] = &mut [[0; MAX_UNKNOWNS]; 2];
        let s = read_claim(message, signature, &mut t[..shape.entry_len()]);
        evaluate_streamed_vartime(shape, p, s, &mut value[..shape.entry_len()]).expect(SIZES_FIT);
        if value == t { Ok(()) } else { Err(Error::InvalidSignature) }
    }

    #[cfg(feature = "alloc")]
    pub(super) fn public_map(&'static self, coefficients: Coefficients<'_>) -> PublicMap {
        let system = mq_eval::System::new(self.layer.shape(), coefficients).expect(SIZES_FIT);
        PublicMap { reader: self, system }
    }
}

#[cfg(feature = "alloc")]
impl VerifyStream for PublicMap {
    fn verify_stream(&self, message: Message<'_>, signature: &[u8]) -> Result<(), Error> {
        self.check(|point, value| point.copy_from_slice(read_claim(message, signature, value)))
    }
}

#[cfg(feature = "alloc")]
impl ClaimReader for Parameters {
    fn read_claim(&self, message: &[u8], signature: &[u8], point: &mut [u8], value: &mut [u8]) {
        point.copy_from_slice(read_claim(Message::Whole(message), signature, value));
    }
}
