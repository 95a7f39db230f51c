//! The prepared public key of the families whose signature is one point.

use alloc::vec::Vec;

use mq_arch::with_public_scratch;
use mq_eval::System;

use crate::scheme::SIZES_FIT;
use crate::verifying_key::Verify;
use crate::{BatchError, Error};

/// A signature claims that the public map has a certain value at a certain point.
pub(crate) trait ClaimReader: Sync {
    /// Writes those two as packed vectors. The signature is well formed.
    fn read_claim(&self, message: &[u8], signature: &[u8], point: &mut [u8], value: &mut [u8]);
}

/// P, stored for evaluation.
#[expect(missing_debug_implementations, reason = "it is public only for a sealed trait")]
pub struct PublicMap {
    pub(crate) reader: &'static dyn ClaimReader,
    pub(crate) system: System,
}

/// The signatures evaluated at once, which bounds the memory that a batch of any length needs.
pub(crate) const ROUND: usize = 128;

impl PublicMap {
    /// Checks the claim whose point and value `read` writes.
    #[inline]
    pub(crate) fn check(&self, read: impl FnOnce(&mut [u8], &mut [u8])) -> Result<(), Error> {
        let shape = self.system.shape();
        let lens = [shape.point_len(), shape.entry_len(), shape.entry_len()];
        let holds = with_public_scratch(lens, |[point, claimed, value]| {
            read(point, claimed);
            self.system.evaluate_batch_vartime(point, value).map(|()| value == claimed)
        });
        if holds.expect(SIZES_FIT) { Ok(()) } else { Err(Error::InvalidSignature) }
    }
}

impl Verify for PublicMap {
    fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.check(|point, value| self.reader.read_claim(message, signature, point, value))
    }

    fn verify_batch(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>,
    ) -> Result<(), BatchError> {
        let (mut pairs, mut claims) = (pairs.into_iter().peekable(), Claims::default());
        let (mut failed, mut total) = (Vec::new(), 0);
        while pairs.peek().is_some() {
            let first = total;
            for (message, signature) in pairs.by_ref().take(ROUND) {
                claims.push(self, message.as_ref(), signature.as_ref());
                total += 1;
            }
            claims.settle(&self.system, &mut |index| failed.push(first + index));
        }
        BatchError::unless_none(failed, total)
    }
}

/// Signatures that wait to be checked together.
#[derive(Default)]
struct Claims {
    points: Vec<u8>,
    claimed: Vec<u8>,
    values: Vec<u8>,
}

impl Claims {
    fn push(&mut self, map: &PublicMap, message: &[u8], signature: &[u8]) {
        let (shape, point, value) = (map.system.shape(), self.points.len(), self.claimed.len());
        self.points.resize(point + shape.point_len(), 0);
        self.claimed.resize(value + shape.entry_len(), 0);
        let (point, value) = (&mut self.points[point..], &mut self.claimed[value..]);
        map.reader.read_claim(message, signature, point, value);
    }

    /// Tells `reject` the position of each false claim, and forgets them all.
    fn settle(&mut self, system: &System, reject: &mut dyn FnMut(usize)) {
        self.values.resize(self.claimed.len(), 0);
        system.evaluate_batch_vartime(&self.points, &mut self.values).expect(SIZES_FIT);
        let len = system.shape().entry_len();
        let pairs = self.values.chunks(len).zip(self.claimed.chunks(len)).enumerate();
        pairs.filter(|(_, (value, claimed))| value != claimed).for_each(|(index, _)| reject(index));
        self.points.clear();
        self.claimed.clear();
    }
}
