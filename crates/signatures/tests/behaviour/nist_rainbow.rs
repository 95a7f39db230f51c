//! Rainbow's published digests of the first known-answer record.
//!
//! They are `nistkat-sha256` in `crypto_sign/rainbow*/META.yml` of PQClean/PQClean, commit 6cd3167.

use crate::common;

use mq_signatures::insecure::*;
use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::{Error, Generate, Item, SigningKey, VerifyingKey};
use mq_testing::kat::{Answer, digests};
use sha2::{Digest, Sha256};

common::test_sets!([nist]: a_damaged_long_key_is_refused);

/// Exports the keys, and signs and verifies with what was exported.
fn first_record<S: NistRainbow>(is_long: bool) -> String {
    let found = digests("", 1, |rng, message| {
        let key = SigningKey::<S>::generate_from_rng(rng);
        let public_key = key.verifying_key().to_vec();
        let secret_key = if is_long { key.to_long().to_vec() } else { key.seed().to_vec() };
        let signature = match is_long {
            true => LongSigningKey::<S>::try_from(&secret_key[..]).unwrap().sign(message),
            false => mq_signatures::sign(&secret_key, message, rng).unwrap(),
        };
        assert_eq!(key.sign(message), signature);
        VerifyingKey::<S>::try_from(&public_key[..]).unwrap().verify(message, &signature).unwrap();
        mq_signatures::verify::<S>(&public_key, message, signature.as_ref()).unwrap();
        Answer { public_key, secret_key, signed_message: [message, signature.as_ref()].concat() }
    });
    found.single
}

fn check<Classic: NistRainbow, Compressed: NistRainbow>(published: [&str; 3]) {
    common::on_quick_backends::<Classic>(|| {
        let classic = first_record::<Classic>(true);
        assert_eq!(
            [classic, first_record::<Compressed>(true), first_record::<Compressed>(false)],
            published
        );
    });
}

#[test]
fn rainbow_ia() {
    check::<RainbowIa, RainbowIaCompressed>([
        "5cef855ed222382139f2fd91a84c3c651c5c4f8f59f5bb9cb3c8648b6ca34c52",
        "819bd33be86eea97c3da516b7dfbe4885ea7dfad6c44d196f5fd7c1c8b00b8a7",
        "6ff3ff91f17c85593317f18a9de09acf4204c45d620250cb948c9fbc9042f1e9",
    ]);
}

#[test]
fn rainbow_iiic() {
    check::<RainbowIIIc, RainbowIIIcCompressed>([
        "1eb9bb6e63cfdbd05a6eaca9989e969fd234b110b67ff7e6373e1af080b35f41",
        "1b5cbbdef12492ba8176309a44461d3d64a05b049f78edb85af1d166f4b64f32",
        "8f895e88918df9e26123b5e0be722e952f3603bfc1f6b2859a8155edf3907969",
    ]);
}

#[test]
fn rainbow_vc() {
    check::<RainbowVc, RainbowVcCompressed>([
        "3b13607b2761cd4b5ccf3206d3fec04f2568e0b01d6f370a336d0de7c70051ff",
        "fba7a186c7f809da0d7ee0dcbc64d2573d824b44e539539b30c7ef1a36911760",
        "452159bbc353bcb8e209d466df8c2ba3816d66a8dcf2059aa96185e10016feec",
    ]);
}

/// The records need no second try. Of these signatures about one in fifteen needs new vinegar, and as
/// many a new salt. The submitters' code, at commit 173ada0, gives the same digest.
#[test]
fn retries_draw_what_the_submitters_do() {
    let key = SigningKey::<RainbowIa>::try_from(&[1; 32][..]).unwrap();
    let all = (0..=255).fold(Sha256::new(), |all, byte| all.chain_update(key.sign(&[byte])));
    assert_eq!(
        hex::encode(all.finalize()),
        "05302aeb3adc8d34826b94b92d7db806dd7d560ac8f353cd6ebf30927159b088"
    );
}

fn a_damaged_long_key_is_refused<S: NistRainbow>() {
    let long = common::key::<S>().to_long();
    let load = |bytes: &[u8]| LongSigningKey::<S>::try_from(bytes).err();
    for found in [0, 1, long.len() - 1, long.len() + 1] {
        let (scheme, item, expected) = (S::NAME, Item::ClassicSecretKey, long.len());
        assert_eq!(load(&vec![0; found]), Some(Error::Length { scheme, item, expected, found }));
    }
    // In the seed, in two of the matrices, and where it follows from the seed, in the central map.
    let last = (S::SEED_LEN == 32).then_some(long.len() - 1);
    for place in [0, 32, 2_000].into_iter().chain(last) {
        let mut damaged = long.clone();
        damaged[place] ^= 1;
        assert_eq!(load(&damaged), Some(Error::DamagedSecretKey { scheme: S::NAME }));
    }
}
