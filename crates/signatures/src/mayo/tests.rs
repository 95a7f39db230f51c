//! The model beside the product, and what the public interface cannot reach: other sizes, and faults.

use alloc::{boxed::Box, vec, vec::Vec};

use mq_eval::oil_vinegar::{Gram, Secret};
use mq_testing::model::mayo::{Mayo, Signed};
use mq_testing::{bytes, on_every_backend};
use proptest::prelude::*;

use super::derive::{LinearTerm, hash};
use super::keys::{PublicKey, SecretKey};
use super::memory::Memory;
use super::{Mayo1, Mayo2, Mayo3, Mayo5, Parameters, exponents};
use crate::Error;
use crate::expand::with_p1_and_p2;
use crate::scheme::Sealed;
use crate::signing_key::Prepared;
use crate::storage::CompactKeys;
use crate::stream::Message::Whole;
use crate::verifying_key::Verify;

fn model_of<const K: usize>(set: &Parameters, tail: [u8; 4], z: &[[u8; K]; K]) -> Mayo {
    let (shape, o) = (set.layer.shape(), set.layer.oil().variables());
    let (seed_len, digest_len, z) = (set.sizes.seed, set.digest_len, z.map(Vec::from).into());
    Mayo { n: shape.variables(), m: shape.equations(), o, seed_len, digest_len, tail, z }
}

/// Requires all ways to sign and to verify to agree with the model, and returns what that did.
fn check(set: &'static Parameters, model: &Mayo, seed: &[u8], message: &[u8]) -> Signed {
    let (keys, randomizer) = (model.key_pair(seed), vec![0; seed.len()]);
    let signed = keys.sign(message, &randomizer).expect("some try has full rank");
    let expected = &signed.signature[..];
    assert!(keys.verify(message, expected));
    let another =
        if keys.verify(b"another", expected) { Ok(()) } else { Err(Error::InvalidSignature) };
    on_every_backend(|| {
        let key = SecretKey::new(set, seed);
        assert_eq!(**key.public_key(), keys.public_key);
        let mut signatures = [vec![0; expected.len()], vec![0; expected.len()]];
        key.sign(message, &randomizer, &mut signatures[0]).unwrap();
        set.sign_from_seed(seed, Whole(message), &randomizer, &mut signatures[1]).unwrap();
        assert_eq!(signatures, [expected; 2]);

        let public = PublicKey::new(set, &keys.public_key);
        for (message, verdict) in [(message, Ok(())), (b"another", another)] {
            assert_eq!(set.verify_compact(&keys.public_key, Whole(message), expected), verdict);
            assert_eq!(public.verify(message, expected), verdict);
        }
    });
    signed
}

fn check_small<const K: usize>(
    [v, m, spare]: [usize; 3],
    tail: [u8; 4],
    seed: &[u8],
    message: &[u8],
) {
    let mut z = [[0; K]; K];
    let pairs = (0..K).flat_map(|i| (i..K).map(move |j| (i, j)));
    pairs.enumerate().for_each(|(power, (i, j))| (z[i][j], z[j][i]) = (power as u8, power as u8));
    // With many more oil variables, the table would not fit its memory.
    let m = (K * (K + 1) / 2 + 2 + m % (18 * K)).next_multiple_of(2);
    let o = m.div_ceil(K) + spare;
    let sizes = [(v + 2 * o).next_multiple_of(2), m, o];
    let set = Box::leak(Box::new(Parameters::new("small", sizes, [seed.len(), 32], tail, &z)));
    check(set, &model_of(set, tail, &z), seed, message);
}

#[test]
fn a_set_for_miri() {
    check_small::<3>([1, 0, 1], [2, 0, 4, 2], &[1; 24], b"abc");
}

proptest! {
    #![proptest_config(mq_testing::seeded(48))]

    /// A reducible f does no harm here.
    #[test]
    fn small_sets_match_the_model(k in 0..3usize, sizes in [1..30usize, 0..70, 0..2], tail in [1..16u8, 0..16, 0..16, 0..16], seed: [u8; 24], len in 0..300usize) {
        [check_small::<3>, check_small::<4>, check_small::<7>][k](sizes, tail, &seed, &bytes(1, len));
    }
}

/// The messages were found by search. No published record needs a third try.
#[test]
fn retries_and_early_free_columns_match_the_model() {
    let cases = |set: &'static Parameters, model: Mayo, messages: &[u32]| {
        let signed =
            |number: &u32| check(set, &model, &vec![7; model.seed_len], &number.to_le_bytes());
        let is_early = |signed: &Signed| signed.free_columns.iter().any(|&column| column < model.m);
        Vec::from_iter(messages.iter().map(signed).map(|signed| (signed.ctr, is_early(&signed))))
    };
    let [one, two, three, five] = [Mayo1::FAMILY, Mayo2::FAMILY, Mayo3::FAMILY, Mayo5::FAMILY];
    let retry_and_early = [(1, false), (0, true)];
    assert_eq!(
        cases(one, model_of(one, [2, 0, 4, 2], &exponents::MAYO1), &[54, 241]),
        [(1, false), (2, false)]
    );
    assert_eq!(
        cases(two, model_of(two, [8, 0, 2, 8], &exponents::MAYO2), &[840, 20]),
        retry_and_early
    );
    assert_eq!(
        cases(three, model_of(three, [8, 0, 1, 7], &exponents::MAYO3), &[9603, 3]),
        retry_and_early
    );
    assert_eq!(
        cases(five, model_of(five, [4, 0, 8, 1], &exponents::MAYO5), &[1565, 24]),
        retry_and_early
    );
}

#[test]
fn singular_systems_give_a_valid_signature_or_an_error() {
    let (set, seed, message) = (Mayo2::FAMILY, [1; 24], b"again and again");
    let model = model_of(set, [8, 0, 2, 8], &exponents::MAYO2).key_pair(&seed);
    let public_seed = model.public_key.first_chunk().unwrap();
    let (mut digest, mut salt) = ([0; 32], [0; 24]);
    hash(&[message], &mut [&mut digest]);
    hash(&[&digest, &seed, &seed], &mut [&mut salt]);
    let linear_term = LinearTerm::new(&digest, &salt, &mut [0; 32]);
    for singular_tries in [1, 255, 256] {
        let (mut signature, mut tries) = (vec![0; set.sizes.signature], 0);
        let result = set.sign_with(
            Whole(message),
            [&seed, &seed],
            &mut signature,
            &mut |oil_space| _ = set.expand_seed(&seed, oil_space),
            Memory::SECRET,
            &mut |points, memory| {
                tries += 1;
                let is_singular = tries <= singular_tries;
                let points = if is_singular { &[0; 1024][..points.len()] } else { points };
                let mut gram = with_p1_and_p2(public_seed, |stream| {
                    Gram::of_vinegar(set.layer, Secret::Generated(stream), points, memory)
                })?;
                if is_singular {
                    // Signing adds it again, which leaves a system of zeros.
                    linear_term.add_to(&mut gram)?;
                }
                Ok(gram)
            },
        );
        match (singular_tries..256).find_map(|ctr| model.try_to_sign(message, &seed, ctr as u8)) {
            Some(signed) => assert_eq!(
                (result, tries - 1, signature),
                (Ok(()), signed.ctr.into(), signed.signature)
            ),
            None => {
                assert_eq!((result, tries, singular_tries), (Err(Error::TriesExhausted), 256, 256))
            }
        }
    }
}

#[test]
fn vinegar_that_is_all_zero_is_refused() {
    let set = Mayo1::FAMILY;
    let (mut points, x, mut s) = ([&[0; 400][..], &bytes(1, 320)].concat(), bytes(2, 40), [0; 440]);
    assert_eq!((set.lift(&mut points, &x, &mut s, &mut []), s), (Ok(false), [0; 440]));
    points[399] = 0x10;
    assert_eq!(set.lift(&mut points, &x, &mut s, &mut []), Ok(true));
}
