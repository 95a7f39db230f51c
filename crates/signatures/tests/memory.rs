//! How much memory is used, and what is left in it.

mod common;

use std::hint::black_box;

use mq_signatures::signature::{Keypair, RandomizedSigner, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIs};
use mq_signatures::{Generate, Scheme, SigningKey, SysRng, VerifyingKey};
use mq_testing::memory::{
    ALLOCATIONS, Inspector, LIVE_BYTES, Secrets, assert_none_freed, assert_none_on_the_stack,
};
use mq_testing::{Replay, bytes, on_every_backend};
use shake::{ExtendableOutput, Shake256};

common::test_every_set!(
    one_use_needs_no_heap,
    prepared_keys_are_little_larger_than_classic_ones,
    no_secret_is_freed,
    no_secret_stays_on_the_stack
);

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

fn prepared_keys_are_little_larger_than_classic_ones<S: Scheme>() {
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
const SALT: &[u8] = &[9; 16];

/// A seed; and the first bytes of it, of O, of the last entry of S and of the vinegar values.
fn secrets<S: Scheme>() -> (Vec<u8>, Secrets) {
    let seed = bytes(4, 32);
    let classic = SigningKey::<S>::try_from(&seed[..]).unwrap().to_classic();
    let mut vinegar = [0; 16];
    Shake256::digest_xof([MESSAGE, SALT, &seed, &[0]].concat(), &mut vinegar);
    let at = |start: usize| classic[start..][..16].try_into().unwrap();
    (seed, [at(0), at(32), at(classic.len() - 16), vinegar])
}

/// Everything that handles a secret, one operation at a time.
fn secret_operations<S: Scheme>(seed: &[u8], mut run: impl FnMut(&dyn Fn())) {
    let key = SigningKey::<S>::try_from(seed).unwrap();
    let classic = key.to_classic();
    run(&|| drop(SigningKey::<S>::generate_from_rng(&mut Replay(seed))));
    run(&|| drop(SigningKey::<S>::try_from(seed)));
    run(&|| drop(SigningKey::<S>::from_classic(&classic)));
    run(&|| drop(key.clone().to_classic()));
    run(&|| _ = black_box(key.sign_with_rng(&mut Replay(SALT), MESSAGE)));
    run(&|| _ = black_box(mq_signatures::sign::<S, _>(seed, MESSAGE, &mut Replay(SALT))));
}

fn no_secret_is_freed<S: Scheme>() {
    let (seed, secrets) = secrets::<S>();
    secret_operations::<S>(&seed, |operation| assert_none_freed(&secrets, operation));
}

fn no_secret_stays_on_the_stack<S: Scheme>() {
    let (seed, secrets) = secrets::<S>();
    on_every_backend(|| {
        secret_operations::<S>(&seed, |operation| assert_none_on_the_stack(&secrets, operation))
    });
}

#[test]
fn debug_output_is_the_same_for_every_secret_key() {
    let key = SigningKey::<UovIs>::generate();
    assert_eq!(format!("{key:?}"), r#"SigningKey { scheme: "uov-is", .. }"#);
}
