//! The published digests of MAYO's known-answer records.
//!
//! They are from `tests/KATs/sig/kats.json` of open-quantum-safe/liboqs, commit c714ff9.

use mq_signatures::mayo::{Mayo1, Mayo2, Mayo3, Mayo5};
use mq_signatures::signature::{Keypair, RandomizedSigner, Verifier};
use mq_signatures::{Generate, Scheme, SigningKey, VerifyingKey};
use mq_testing::kat::{Answer, digests};

use crate::common;

/// The first record never retries, so all are run. They take prepared and compact keys in turn.
fn check<S: Scheme>(published: [&str; 2]) {
    common::on_quick_backends::<S>(|| {
        let found = digests("", 100, |rng, message| {
            let key = SigningKey::<S>::generate_from_rng(rng);
            let (public_key, secret_key) = (key.verifying_key().to_vec(), key.seed().to_vec());
            let signature = if message.len() % 2 == 0 {
                let signature = key.sign_with_rng(rng, message);
                mq_signatures::verify::<S>(&public_key, message, signature.as_ref()).unwrap();
                signature
            } else {
                let signature = mq_signatures::sign::<S, _>(&secret_key, message, rng).unwrap();
                let public = VerifyingKey::try_from(&public_key[..]).unwrap();
                public.verify(message, &signature).unwrap();
                signature
            };
            Answer {
                public_key,
                secret_key,
                signed_message: [signature.as_ref(), message].concat(),
            }
        });
        assert_eq!([found.single, found.all], published);
    });
}

#[test]
fn mayo_1() {
    check::<Mayo1>([
        "860cb113d7f5d7c8cb34d8f2a4845eea3480d6a0add3c8aada3186061c9e1288",
        "62bbc4308f1f36666a50b73427ae6cb496eb71260be64d75ba74db21e0c8d847",
    ]);
}

#[test]
fn mayo_2() {
    check::<Mayo2>([
        "fd06cbf912ccf0d146760cb539149d536ac52c73192ad2fcd7957a3bc844cb69",
        "f0b3f40e6e5e7af1e7b752fedaabf83db0076eba2c96e91e04761ce8528663b1",
    ]);
}

#[test]
fn mayo_3() {
    check::<Mayo3>([
        "c53b5f752f39b23b10d0e173f5853549e2e80716e0257633407871c9950b990f",
        "ad4ba863714fe888f2be3e13a7df1b3c1b207de35926d7b8dde0fa6e9f4473a6",
    ]);
}

#[test]
fn mayo_5() {
    check::<Mayo5>([
        "4bfe37eca0e02b69c3c41da84023f414c9a5b54df104da0792cea54facbc6d94",
        "865c2064fdf589eb5f8923c7d3597d7ecce8f31f6032c42acc4ad996c8aeb13a",
    ]);
}
