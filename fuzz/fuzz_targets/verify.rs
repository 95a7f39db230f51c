//! All ways to verify give one verdict, and under the signer's key only the untouched signature passes.

#![no_main]

use arbitrary::Arbitrary;
use mq_fuzz::{Check, Damage, Fixture, MESSAGE, on_set};
use mq_signatures::signature::Verifier;
use mq_signatures::{Scheme, Signature, VerifyingKey};

#[derive(Arbitrary, Debug)]
struct Input {
    message: Option<Damage>,
    signature: Option<Damage>,
    key: Option<Damage>,
}

impl Check for Input {
    fn run<S: Scheme>(&self, fixture: &Fixture<S>) {
        let damaged = |damage: &Option<Damage>, valid: &[u8]| {
            damage.as_ref().map_or(valid.to_vec(), |damage| damage.apply(valid))
        };
        let message = damaged(&self.message, MESSAGE);
        let signature = damaged(&self.signature, &fixture.signature);
        let key = damaged(&self.key, fixture.public.as_ref());

        let valid = mq_signatures::verify::<S>(&key, &message, &signature).is_ok();
        if let Some(streamed) = fixture.streamed {
            assert_eq!(streamed(&key, &message, &signature), valid);
        }
        // A changed coefficient does not count if its monomial is zero, so another key may accept.
        if key == fixture.public.as_ref() {
            assert_eq!(valid, message == MESSAGE && signature == fixture.signature);
        }
        match (VerifyingKey::<S>::try_from(&key[..]), Signature::try_from(&signature[..])) {
            (Ok(public), Ok(signature)) => {
                assert_eq!(public.verify(&message, &signature).is_ok(), valid);
                let batch = public.verify_batch([(&message, &signature); 9]);
                assert_eq!(
                    batch.map_or_else(|error| error.failed().len(), |()| 0),
                    if valid { 0 } else { 9 }
                );
            }
            _ => assert!(!valid),
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, Input)| on_set(input.0, &input.1));
