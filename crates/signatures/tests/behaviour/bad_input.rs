//! Wrong lengths, changed bits and failing random sources.

use crate::common;

use std::convert::identity;
use std::error::Error as _;

use common::{is_nist_rainbow, key};
use mq_signatures::signature::{Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIp, UovIs, UovScheme};
use mq_signatures::{Error, Generate, Item, Scheme, Signature, SigningKey, VerifyingKey};
use mq_testing::{FailingRng, RngFailure, Script};

common::test_every_set!(
    every_decoder_refuses_wrong_lengths,
    a_signature_has_one_encoding,
    a_failed_random_source_is_an_error
);
common::test_sets!([uov]: classic_decoders_refuse_wrong_lengths, a_damaged_classic_secret_key_is_refused);

fn check_lengths<S: Scheme>(item: Item, expected: usize, decode: &dyn Fn(&[u8]) -> Option<Error>) {
    for found in [0, 1, expected - 1, expected + 1] {
        let error = decode(&vec![0; found]);
        assert_eq!(error, Some(Error::Length { scheme: S::NAME, item, expected, found }));
        let message = error.unwrap().to_string();
        assert!(message.contains(&format!("{expected} bytes, but found {found}")));
    }
}

fn every_decoder_refuses_wrong_lengths<S: Scheme>() {
    let (public, signature) = (vec![0; S::PUBLIC_KEY_LEN], vec![0; S::SIGNATURE_LEN]);
    let (check, verify) = (check_lengths::<S>, mq_signatures::verify::<S>);
    check(Item::Seed, S::SEED_LEN, &|bytes| SigningKey::<S>::try_from(bytes).err());
    check(Item::Seed, S::SEED_LEN, &|bytes| {
        mq_signatures::sign::<S, _>(bytes, b"", &mut Script(&[0; 40])).err()
    });
    check(Item::PublicKey, S::PUBLIC_KEY_LEN, &|bytes| VerifyingKey::<S>::try_from(bytes).err());
    check(Item::PublicKey, S::PUBLIC_KEY_LEN, &|bytes| verify(bytes, b"", &signature).err());
    check(Item::Signature, S::SIGNATURE_LEN, &|bytes| Signature::<S>::try_from(bytes).err());
    check(Item::Signature, S::SIGNATURE_LEN, &|bytes| verify(&public, b"", bytes).err());
}

fn classic_decoders_refuse_wrong_lengths<S: UovScheme>() {
    let key = key::<S>();
    check_lengths::<S>(Item::ClassicSecretKey, key.to_classic().len(), &|bytes| {
        SigningKey::<S>::from_classic(bytes).err()
    });
    check_lengths::<S>(Item::ClassicPublicKey, key.verifying_key().to_classic().len(), &|bytes| {
        ClassicVerifyingKey::<S>::try_from(bytes).err()
    });
}

#[test]
fn a_key_of_another_set_format_or_round_is_named() {
    let as_public_key =
        |len| VerifyingKey::<UovIp>::try_from(&vec![0; len][..]).unwrap_err().to_string();
    assert_eq!(
        as_public_key(66_576),
        "a uov-ip compact public key has 46591 bytes, but found 66576, the length of a uov-is compact public key"
    );
    assert!(as_public_key(321_300).ends_with("the length of a uov-ip classic public key"));
    assert!(as_public_key(43_576).ends_with("the length of a round-2 uov-ip compact public key"));
    assert!(as_public_key(8_680).ends_with("the length of a entts-20-28 compact public key"));
    assert!(as_public_key(60_192).ends_with("a rainbow-ia-compressed compact public key"));
    assert!(as_public_key(1_456).ends_with("the length of a mayo-1 compact public key"));
    assert!(as_public_key(4_912).ends_with("the length of a round-2 mayo-2 compact public key"));
    assert!(as_public_key(46_592).ends_with("but found 46592"));
    let as_seed = SigningKey::<UovIs>::try_from(&[0; 48][..]).unwrap_err().to_string();
    assert!(as_seed.ends_with("the length of a round-1 UOV secret seed"));
}

fn a_signature_has_one_encoding<S: Scheme>() {
    let key = key::<S>();
    let (public, valid) = (key.verifying_key(), key.sign(b"message").to_vec());
    let mut flipped = Vec::new();
    for bit in 0..8 * valid.len() {
        let mut bytes = valid.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let refusal = Signature::<S>::try_from(&bytes[..]).map_or_else(identity, |signature| {
            flipped.push(signature);
            let error = public.verify(b"message", &signature).unwrap_err();
            *error.source().unwrap().downcast_ref().unwrap()
        });
        assert!(matches!(refusal, Error::InvalidSignature | Error::Malformed { .. }));
        // Each of these expands a whole key, which is slow in NIST's Rainbow and adds up in MAYO.
        if !is_nist_rainbow::<S>() && valid.len() < 400 || bit % 23 == 0 {
            assert_eq!(
                mq_signatures::verify::<S>(public.as_ref(), b"message", &bytes),
                Err(refusal)
            );
        }
    }
    let batch = public.verify_batch(flipped.iter().map(|signature| (b"message", signature)));
    assert_eq!(batch.unwrap_err().failed().len(), flipped.len());
}

fn a_damaged_classic_secret_key_is_refused<S: UovScheme>() {
    let classic = key::<S>().to_classic();
    // In the seed, O, P1 and S.
    for place in [0, 40, classic.len() / 4, classic.len() - 1] {
        let mut damaged = classic.clone();
        damaged[place] ^= 0x10;
        assert_eq!(
            SigningKey::<S>::from_classic(&damaged).err(),
            Some(Error::DamagedSecretKey { scheme: S::NAME })
        );
    }
}

fn a_failed_random_source_is_an_error<S: Scheme>() {
    let key = key::<S>();
    for mut rng in [FailingRng(0), FailingRng(8)] {
        assert_eq!(SigningKey::<S>::try_generate_from_rng(&mut rng).err(), Some(RngFailure));
        let once = mq_signatures::sign::<S, _>(key.seed(), b"", &mut rng);
        if common::is_deterministic::<S>() {
            assert_eq!(once, Ok(key.sign(b"")));
            continue;
        }
        assert_eq!(once, Err(Error::Randomness));
        let error = key.try_sign_with_rng(&mut rng, b"").unwrap_err();
        assert_eq!(error.source().unwrap().downcast_ref(), Some(&Error::Randomness));
    }
}
