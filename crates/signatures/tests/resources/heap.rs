//! How much memory is used, and what is left in it.

use crate::common;

use std::hint::black_box;
use std::io::Read;

use base64ct::{Base64, Encoding};
use mq_signatures::insecure::mq_field::Field;
use mq_signatures::insecure::{BigFieldScheme, LayeredPaperScheme, LongSigningKey, NistRainbow};
use mq_signatures::key_file::KeyFile;
use mq_signatures::pkcs8::{DecodePrivateKey, EncodePrivateKey, LineEnding};
use mq_signatures::signature::{Keypair, RandomizedSigner, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIs, UovScheme};
use mq_signatures::{
    CurrentScheme, Generate, MessageStream, Scheme, SigningKey, SysRng, VerifyingKey,
    verify_from_storage,
};
use mq_testing::memory::{
    ALLOCATIONS, Inspector, LIVE_BYTES, Secrets, assert_none_freed, assert_none_on_the_stack,
};
use mq_testing::{Replay, Script, on_every_backend};
use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake256};

common::test_sets!([uov, mayo, papers, custom]: one_use_needs_no_heap);
common::test_sets!([uov]: prepared_keys_are_little_larger_than_classic_ones, no_uov_secret_is_left);
common::test_sets!([uov, mayo]: streams_and_storage_need_no_heap, key_files_leave_no_secret);
common::test_sets!([mayo]: no_mayo_secret_is_left);
common::test_sets!([papers]: no_paper_secret_is_left);
common::test_sets!([big_field]: no_big_field_secret_is_left);
common::test_sets!([nist]: no_nist_secret_is_left);

#[global_allocator]
static ALLOCATOR: Inspector = Inspector;

fn one_use_needs_no_heap<S: Scheme>() {
    // A debug build of the largest set takes heap, to stay within the stack that is promised.
    let promised = !cfg!(debug_assertions) || S::NAME != "uov-v";
    let key = SigningKey::<S>::generate();
    let public = key.verifying_key();
    on_every_backend(|| {
        let before = ALLOCATIONS.get();
        let signature = mq_signatures::sign::<S, _>(key.seed(), b"message", &mut SysRng).unwrap();
        mq_signatures::verify::<S>(public.as_ref(), b"message", signature.as_ref()).unwrap();
        mq_signatures::verify::<S>(public.as_ref(), b"another", signature.as_ref()).unwrap_err();
        assert_eq!(ALLOCATIONS.get() == before, promised);
    });
}

fn streams_and_storage_need_no_heap<S: CurrentScheme>() {
    let key = SigningKey::<S>::generate();
    let (public, signature, before) = (key.verifying_key(), key.sign(MESSAGE), ALLOCATIONS.get());
    let mut stream = MessageStream::new();
    (0..1000).for_each(|_| stream.update([0; 1000]));
    let mut storage = public.as_ref();
    verify_from_storage::<S, _>(|next| storage.read_exact(next), MESSAGE, signature.as_ref())
        .unwrap();
    assert!(ALLOCATIONS.get() == before || cfg!(debug_assertions) && S::NAME == "uov-v");
}

/// The seed as bytes, and in each of the three ways in which Base64 can cut it.
fn key_files_leave_no_secret<S: CurrentScheme>() {
    let key = SigningKey::<S>::generate_from_rng(&mut Script(SEEDS));
    let text = |start: usize| {
        let mut text = [0; 16];
        Base64::encode(&SEED[start..][..12], &mut text).map(drop).map(|()| text).unwrap()
    };
    let secrets = [*SEED.first_chunk().unwrap(), text(0), text(1), text(2)];
    let pem = key.to_pkcs8_pem(LineEnding::LF).unwrap();
    assert!(secrets.iter().any(|secret| pem.as_bytes().windows(16).any(|window| window == secret)));
    assert_none_freed(&secrets, &|| drop(key.to_pkcs8_pem(LineEnding::CRLF)));
    assert_none_freed(&secrets, &|| drop(SigningKey::<S>::from_pkcs8_pem(&pem).unwrap()));
    assert_none_freed(&secrets, &|| drop(KeyFile::decode(pem.as_bytes()).unwrap()));
}

fn prepared_keys_are_little_larger_than_classic_ones<S: UovScheme>() {
    fn check<T>(classic_len: usize, prepare: impl FnOnce() -> T) -> T {
        let before = LIVE_BYTES.get();
        let key = prepare();
        let ratio = (LIVE_BYTES.get() - before) as f64 / classic_len as f64;
        assert!((1.0..=1.25).contains(&ratio), "{ratio}");
        key
    }
    let key = SigningKey::<S>::generate();
    let (public, classic) = (key.verifying_key(), key.verifying_key().to_classic());
    check(key.to_classic().len(), || {
        let key = SigningKey::<S>::generate();
        key.verifying_key().verify(b"", &key.sign(b"")).unwrap();
        key
    });
    check(classic.len(), || ClassicVerifyingKey::<S>::try_from(&classic[..]).unwrap());
    let prepared = check(classic.len(), || VerifyingKey::<S>::try_from(public.as_ref()).unwrap());

    let before = ALLOCATIONS.get();
    black_box(prepared.clone());
    assert_eq!(ALLOCATIONS.get(), before);
}

const MESSAGE: &[u8] = b"message";
const RANDOMNESS: &[u8] = b"what signing asks of the random source..";
const SALT: &[u8] = RANDOMNESS.split_at(16).0;
const SEEDS: &[u8] = b"thirty-two bytes of secret seed.And a public one, for some sets.";
const SEED: &[u8] = SEEDS.split_at(32).0;

/// Looks for `secrets` after each operation that handles them: the usual ones, and `others`.
fn check_operations<S: Scheme>(key: &SigningKey<S>, secrets: [&[u8]; 4], others: &[&dyn Fn()]) {
    let secrets: Secrets = secrets.map(|secret| *secret.first_chunk().unwrap());
    let sign =
        |key: &SigningKey<S>| _ = black_box(key.sign_with_rng(&mut Script(RANDOMNESS), MESSAGE));
    let usual: [&dyn Fn(); 5] = [
        &|| drop(SigningKey::<S>::generate_from_rng(&mut Script(SEEDS))),
        &|| sign(&SigningKey::try_from(key.seed()).unwrap()),
        &|| drop(key.clone()),
        &|| sign(key),
        &|| {
            _ = black_box(mq_signatures::sign::<S, _>(key.seed(), MESSAGE, &mut Script(RANDOMNESS)))
        },
    ];
    for operation in usual.iter().chain(others) {
        assert_none_freed(&secrets, operation);
        // The largest Rainbow keys would take seconds each on the slow back ends.
        match common::is_nist_rainbow::<S>() && S::SIGNATURE_LEN > 100 {
            true => assert_none_on_the_stack(&secrets, operation),
            false => on_every_backend(|| assert_none_on_the_stack(&secrets, operation)),
        }
    }
}

/// The seed, O, the last entry of S and the vinegar values.
fn no_uov_secret_is_left<S: UovScheme>() {
    let key = SigningKey::<S>::generate_from_rng(&mut Script(SEEDS));
    let (classic, mut vinegar) = (key.to_classic(), [0; 16]);
    Shake256::digest_xof([MESSAGE, SALT, SEED, &[0]].concat(), &mut vinegar);
    let secrets = [SEED, &classic[32..], &classic[classic.len() - 16..], &vinegar];
    let (export, import) =
        (|| drop(key.to_classic()), || drop(SigningKey::<S>::from_classic(&classic)));
    check_operations(&key, secrets, &[&export, &import]);
}

/// The seed, O as it is drawn, the randomizer and the vinegar values.
fn no_mayo_secret_is_left<S: Scheme>() {
    let key = SigningKey::<S>::generate_from_rng(&mut Script(SEEDS));
    let hash = |parts: &[&[u8]], len| {
        let mut output = vec![0; len];
        Shake256::digest_xof(parts.concat(), &mut output);
        output
    };
    let digest = hash(&[MESSAGE], 2 * S::SEED_LEN - 16);
    let signature = key.sign_with_rng(&mut Script(RANDOMNESS), MESSAGE);
    let salt = &signature.as_ref()[S::SIGNATURE_LEN - S::SEED_LEN..];
    assert_eq!(hash(&[&digest, &RANDOMNESS[..S::SEED_LEN], key.seed()], S::SEED_LEN), salt);
    let vinegar = hash(&[&digest, salt, key.seed(), &[0]], 16);
    check_operations(&key, [SEED, &hash(&[key.seed()], 32)[16..], RANDOMNESS, &vinegar], &[]);
}

/// The key, the offset and a row of S, and the seed of the vinegar values.
fn no_paper_secret_is_left<S: LayeredPaperScheme>() {
    let key = SigningKey::<S>::generate_from_rng(&mut Script(SEEDS));
    let s = S::trapdoor(&key).input_map();
    // A row of a circulant map may start with many zeros.
    let row = (0..s.dimension())
        .map(|i| s.matrix().row(i))
        .find(|row| row[..4].iter().all(|&element| element != Field::ZERO));
    let [offset, row] =
        [s.offset(), row.unwrap()].map(|elements| Field::as_bytes(elements).unwrap());
    let randomness = Sha256::digest([key.seed(), SALT, &Sha256::digest(MESSAGE)].concat());
    check_operations(&key, [key.seed(), offset, row, &randomness], &[]);
}

/// The key, a row of S and of T, and the hidden point of a signature.
fn no_big_field_secret_is_left<S: BigFieldScheme>() {
    let key = SigningKey::<S>::generate_from_rng(&mut Script(SEEDS));
    let (s, t) = (S::trapdoor(&key).input_map(), S::trapdoor(&key).output_map());
    let mut point = key.sign_with_rng(&mut Replay(SALT), MESSAGE).preimage();
    point.resize(s.dimension(), Field::ZERO);
    let hidden = s.apply(&point).unwrap();
    let [s, t, hidden] = [s.matrix().row(1), t.matrix().row(1), &hidden]
        .map(|elements| Field::as_bytes(elements).unwrap());
    check_operations(&key, [SEED, s, t, hidden], &[]);
}

/// The seed, S1, T1 and the last entry of the central map.
fn no_nist_secret_is_left<S: NistRainbow>() {
    let key = SigningKey::<S>::generate_from_rng(&mut Script(SEEDS));
    let long = key.to_long();
    let (export, import) =
        (|| drop(key.to_long()), || drop(LongSigningKey::<S>::try_from(&long[..])));
    check_operations(
        &key,
        [SEED, &long[32..], &long[2_400..], &long[long.len() - 16..]],
        &[&export, &import],
    );
}

#[test]
fn debug_output_is_the_same_for_every_secret_key() {
    let key = SigningKey::<UovIs>::generate();
    assert_eq!(format!("{key:?}"), r#"SigningKey { scheme: "uov-is", .. }"#);
}
