//! Verifying.

use mq_arch::{Secrecy, scratch_len};
use mq_eval::oil_vinegar::{Gram, Public};
use mq_solver::MAX_UNKNOWNS;

use super::derive::{LinearTerm, MAX_DIGEST_LEN, write_digest};
use super::memory::Memory;
use super::{Parameters, SIZES_FIT};
use crate::Error;
use crate::expand::with_p1_and_p2;
use crate::storage::{CompactKeys, Reader};
use crate::stream::Message;

/// Whether a signature is accepted, unless a size is wrong.
type Verdict = Result<Result<(), Error>, mq_eval::Error>;

impl Parameters {
    /// All of `signature` but the salt.
    pub(super) fn points<'a>(&self, signature: &'a [u8]) -> &'a [u8] {
        &signature[..signature.len() - self.sizes.seed]
    }

    /// Accepts if the whipped value of `gram`, the table of the signature's points, is the target.
    pub(super) fn verify_with(
        &self,
        mut gram: Gram<'_>,
        message: Message<'_>,
        signature: &[u8],
    ) -> Verdict {
        let salt = &signature[self.points(signature).len()..];
        let digest = &mut [0; MAX_DIGEST_LEN][..self.digest_len];
        let difference = &mut [0; MAX_UNKNOWNS / 2][..self.layer.shape().entry_len()];
        write_digest(message, digest);
        LinearTerm::new(digest, salt, difference).add_to(&mut gram)?;
        self.whipping.add_value(gram.rows(), Secrecy::Public, difference)?;
        let is_zero = difference.iter().all(|&byte| byte == 0);
        Ok(if is_zero { Ok(()) } else { Err(Error::InvalidSignature) })
    }

    /// Verifies with P1 and P2 as they stream out of their seed.
    fn verify_in(
        &self,
        memory: &mut [u8],
        public_key: &[u8],
        message: Message<'_>,
        signature: &[u8],
    ) -> Verdict {
        let (public_seed, p3) = public_key.split_first_chunk().expect(SIZES_FIT);
        let gram = with_p1_and_p2(public_seed, |stream| {
            Gram::of_points(
                self.layer,
                Public::Generated(stream, p3),
                self.points(signature),
                memory,
            )
        })?;
        self.verify_with(gram, message, signature)
    }
}

impl CompactKeys for Parameters {
    /// A key is so small that all of it is read first, into a part of the usual memory.
    fn verify_read(
        &self,
        read: Reader<'_>,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error> {
        let key_len = self.sizes.public_key;
        let lens = [key_len, Memory::PUBLIC.len - scratch_len([key_len])];
        Memory::PUBLIC.lend(lens, |[key, memory]| {
            read(key);
            self.verify_in(memory, key, message, signature)
        })
    }

    fn verify_compact(
        &self,
        public_key: &[u8],
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error> {
        Memory::PUBLIC.lend([Memory::PUBLIC.len], |[memory]| {
            self.verify_in(memory, public_key, message, signature)
        })
    }
}
