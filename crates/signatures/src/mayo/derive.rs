//! All that MAYO derives from seeds and messages.
//!
//! SHAKE leaves copies of its state on the stack. The functions that hash a secret are therefore
//! called inside [`with_scratch`], which wipes their frames.

use mq_arch::with_scratch;
use mq_eval::oil_vinegar::Gram;
use shake::{ExtendableOutput, Shake256, Update, XofReader};

use super::{GF16, Parameters, SIZES_FIT};
use crate::expand::{PublicSeed, with_stream};
use crate::stream::Message;

pub(super) const MAX_DIGEST_LEN: usize = 64;

/// Fills each of `outputs` in turn with SHAKE256 of all `inputs`.
#[inline(never)]
pub(super) fn hash(inputs: &[&[u8]], outputs: &mut [&mut [u8]]) {
    let mut state = Shake256::default();
    inputs.iter().for_each(|input| state.update(input));
    let mut reader = state.finalize_xof();
    outputs.iter_mut().for_each(|output| reader.read(output));
}

/// Never inlined, so that the state leaves the stack.
#[inline(never)]
pub(super) fn write_digest(message: Message<'_>, digest: &mut [u8]) {
    message.absorbed().finalize_xof_into(digest);
}

/// The key and the IV of the stream that gives the linear term λ.
#[derive(Default)]
pub(super) struct LinearTerm([[u8; 16]; 2]);

impl LinearTerm {
    /// Writes the target `t`, which comes from the same hash.
    pub(super) fn new(digest: &[u8], salt: &[u8], t: &mut [u8]) -> Self {
        let mut term = Self::default();
        hash(&[digest, salt], &mut [t, term.0.as_flattened_mut()]);
        term
    }

    /// The value of λ at point i has the weight of the pair (i, 0), and so joins the first column.
    pub(super) fn add_to(&self, gram: &mut Gram<'_>) -> Result<(), mq_eval::Error> {
        let [key, iv] = &self.0;
        // So the stream has left the stack before the kernel runs.
        gram.add_linear_form(&mut |position, bytes| {
            with_stream(key, iv, |lambda| lambda(position, bytes))
        })
    }
}

impl Parameters {
    /// SHAKE256(`seed_sk`) is `seed_pk` and then the rows of O. This writes its columns.
    pub(super) fn expand_seed(&self, seed: &[u8], oil_space: &mut [u8]) -> PublicSeed {
        let (vinegar, o) = (self.layer.vinegar(), self.layer.oil().variables());
        let (count, mut public_seed) = (vinegar.variables() * o, PublicSeed::default());
        // If v is odd, a row of zeros fills the last bytes.
        with_scratch([GF16.byte_len(count), 2 * oil_space.len()], |[packed, elements]| {
            hash(&[seed], &mut [&mut public_seed, packed]);
            GF16.unpack(packed, &mut elements[..count]);
            for (c, column) in oil_space.chunks_exact_mut(vinegar.point_len()).enumerate() {
                for (byte, two_rows) in column.iter_mut().zip(elements.chunks_exact(2 * o)) {
                    *byte = two_rows[c] | two_rows[o + c] << 4;
                }
            }
            Ok::<_, mq_eval::Error>(())
        })
        .expect(SIZES_FIT);
        public_seed
    }
}
