//! Signing.

use mq_arch::with_scratch;
use mq_field::packed;
use mq_trapdoor::Element;
use mq_trapdoor::layered::Attempt;

use super::Nist;
use super::keys::Signer;
use crate::Error;
use crate::scheme::SIZES_FIT;

/// The most vinegar values and salts, together, that one signature may draw.
const MAX_REQUESTS: usize = 127;

impl<F: Element> Nist<F> {
    /// The submitters draw vinegar until the first layer is regular, and then salts until the second is.
    /// A try here does both layers at once. So it draws a salt early, and takes that back if the
    /// vinegar turns out to be of no use.
    pub(super) fn sign(
        &self,
        key: &Signer<F>,
        message: &[u8],
        out: &mut [u8],
    ) -> Result<(), Error> {
        let (s, salt) = out.split_last_chunk_mut().expect(SIZES_FIT);
        let (mut room, v) = ([0; 64], self.design.vinegar());
        let digest = self.hash.digest(&[message], &mut room);

        let (n, m) = (self.shape.variables(), self.shape.equations());
        let signed = with_scratch([64, n, v, m, n], |[seed, drawn, vinegar, target, preimage]| {
            let [vinegar, target, preimage] =
                [vinegar, target, preimage].map(bytemuck::cast_slice_mut::<u8, F>);
            let seed =
                self.hash.digest(&[&key.secret_seed, digest], seed.try_into().expect(SIZES_FIT));
            let (mut generator, mut needs_vinegar) = (self.hash.generator(seed), true);
            // With the first vinegar, each try adds one request that counts.
            for _ in 1..MAX_REQUESTS {
                if needs_vinegar {
                    generator.fill(&mut drawn[..packed::len::<F>(v)]);
                    packed::unpack(&drawn[..packed::len::<F>(v)], vinegar)?;
                }
                let before_the_salt = generator.clone();
                generator.fill(salt);
                self.hash.target(digest, salt, &mut drawn[..self.shape.entry_len()]);
                packed::unpack(&drawn[..self.shape.entry_len()], target)?;
                match key.trapdoor.attempt(target, vinegar, preimage)? {
                    Attempt::Solved => return Ok(packed::pack(preimage, s)?),
                    Attempt::Singular(0) => (generator, needs_vinegar) = (before_the_salt, true),
                    Attempt::Singular(_) => needs_vinegar = false,
                }
            }
            Err(mq_trapdoor::Error::TriesExhausted)
        });
        signed.map_err(|error| self.sizes.refusal(crate::Item::Signature, error))
    }
}
