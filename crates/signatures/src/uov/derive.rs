//! All that UOV derives from seeds and messages.
//!
//! SHAKE leaves copies of its state on the stack. The functions that hash a secret are therefore
//! called inside [`with_scratch`](mq_arch::with_scratch), which wipes their frames.

use shake::{ExtendableOutput, Shake256, Update, XofReader};

use super::parameters::{Salt, Seed};
use crate::expand::PublicSeed;
use crate::stream::Message;

/// SHAKE256(`sk_seed`) is `pk_seed` and then O. Fills as much of `oil_space` as there is.
#[inline(never)]
pub(super) fn expand_seed(seed: &Seed, oil_space: &mut [u8]) -> PublicSeed {
    let mut output = Shake256::default().chain(seed).finalize_xof();
    let mut public_seed = PublicSeed::default();
    output.read(&mut public_seed);
    output.read(oil_space);
    public_seed
}

/// SHAKE256 after M ‖ salt. Both hashes of a signature start so, and the message is read once.
pub(super) struct SaltedMessage(Shake256);

impl SaltedMessage {
    pub(super) fn new(message: Message<'_>, salt: &Salt) -> Self {
        Self(message.absorbed().chain(salt))
    }

    /// t = SHAKE256(M ‖ salt).
    pub(super) fn target(&self, t: &mut [u8]) {
        self.0.clone().finalize_xof_into(t);
    }

    /// w = SHAKE256(M ‖ salt ‖ `sk_seed` ‖ ctr).
    #[inline(never)]
    pub(super) fn vinegar(&self, seed: &Seed, counter: u8, w: &mut [u8]) {
        self.0.clone().chain(seed).chain([counter]).finalize_xof_into(w);
    }
}
