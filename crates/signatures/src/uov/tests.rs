//! What the public interface cannot reach: other sizes, and singular systems on demand.

use alloc::{boxed::Box, vec};

use mq_testing::model::uov::Uov;
use mq_testing::model::{GF16 as MODEL_GF16, GF256 as MODEL_GF256};
use mq_testing::{bytes, on_every_backend};
use proptest::prelude::*;

use super::secret_key::SecretKey;
use super::{GF16, GF256, Parameters, UovIs};
use crate::scheme::{Family, Sealed};
use crate::signing_key::Prepared;
use crate::storage::CompactKeys;
use crate::stream::Message::Whole;
use crate::verifying_key::Verify;
use crate::{Error, Item};

fn check_small(
    nibbles: bool,
    v: usize,
    m: usize,
    seed: [u8; 32],
    salt: [u8; 16],
    message_len: usize,
) {
    let (field, model_field, step) =
        if nibbles { (GF16, MODEL_GF16, 2) } else { (GF256, MODEL_GF256, 1) };
    let (n, m) = (step * (v + m), step * m);
    let parameters = &*Box::leak(Box::new(Parameters::new("small", field, n, m)));
    let message = bytes(seed[0].into(), message_len);
    let model = Uov { field: model_field, n, m }.key_pair(&seed);
    let expected = model.sign(&message, &salt).expect("some try is invertible");

    on_every_backend(|| {
        let key = SecretKey::new(parameters, &seed);
        assert_eq!(*key.to_classic(), model.classic_secret_key());
        assert_eq!(**key.public_key(), model.compact_public_key());

        let mut signatures = [vec![0; expected.len()], vec![0; expected.len()]];
        key.sign(&message, &salt, &mut signatures[0]).unwrap();
        parameters.sign_from_seed(&seed, Whole(&message), &salt, &mut signatures[1]).unwrap();
        assert_eq!(signatures, [&expected[..]; 2]);

        assert_eq!(parameters.verify_compact(key.public_key(), Whole(&message), &expected), Ok(()));
        assert_eq!(
            parameters.prepare_public(key.public_key()).unwrap().verify(&message, &expected),
            Ok(())
        );
    });
}

#[test]
fn a_set_for_miri() {
    check_small(true, 2, 1, [1; 32], [2; 16], 3);
}

proptest! {
    #![proptest_config(mq_testing::seeded(48))]

    /// Over GF(16), about one of these in fifteen needs a second try.
    #[test]
    fn small_sets_match_the_model(nibbles: bool, v in 2..36usize, m in 1..20usize, seed: [u8; 32], salt: [u8; 16], message_len in 0..300usize) {
        check_small(nibbles, v, m, seed, salt, message_len);
    }
}

#[test]
fn singular_systems_give_a_valid_signature_or_an_error() {
    let parameters = UovIs::FAMILY;
    let (seed, salt, message) = ([1; 32], [2; 16], b"again and again");
    let key = SecretKey::new(parameters, &seed);
    let model = Uov::IS.key_pair(&seed);

    for singular_tries in [1, 255, 256] {
        let mut signature = vec![0; parameters.len(Item::Signature)];
        let mut tries = 0;
        let result =
            parameters.sign_with(&seed, Whole(message), &salt, &mut signature, &mut |current| {
                tries += 1;
                if tries > singular_tries {
                    return key.attempt(current);
                }
                let zeros = mq_eval::oil_vinegar::Linearized {
                    columns: &[0; 64 * 32],
                    constant: &mut [0; 32],
                    spare: &mut [],
                };
                current.finish(zeros, &[])
            });
        let expected = (singular_tries..256).find_map(|counter| {
            model.try_to_sign(message, &salt, counter as u8).map(|signature| (counter, signature))
        });
        assert_eq!(expected.is_none(), singular_tries == 256);
        match expected {
            Some((counter, expected)) => {
                assert_eq!((result, tries, signature), (Ok(()), counter + 1, expected));
            }
            None => assert_eq!((result, tries), (Err(Error::TriesExhausted), 256)),
        }
    }
}
