//! Everything runs on a 64 KiB thread. An overflow aborts the test.
//!
//! Frames depend on the optimisation level, so CI runs this in the profiles `unoptimized` and
//! `release` too.

mod common;

use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::uov::ClassicVerifyingKey;
use mq_signatures::{Backend, Generate, Scheme, SigningKey, SysRng, VerifyingKey};
use mq_testing::memory::on_a_small_stack;

common::test_every_set!(fits_a_small_stack);

fn make_keys<S: Scheme>() {
    let key = SigningKey::<S>::generate();
    let decoded = SigningKey::<S>::from_classic(&key.clone().to_classic()).unwrap();
    assert_eq!(decoded.verifying_key(), key.verifying_key());
}

fn use_keys<S: Scheme>(key: &SigningKey<S>) {
    let public = VerifyingKey::<S>::try_from(key.verifying_key().as_ref()).unwrap();
    let classic = ClassicVerifyingKey::<S>::try_from(&public.clone().to_classic()[..]).unwrap();
    let signature = key.sign(b"message");
    public.verify(b"message", &signature).unwrap();
    classic.verify_batch([(b"message", &signature); 9]).unwrap();

    let signature = mq_signatures::sign::<S, _>(key.seed(), b"message", &mut SysRng).unwrap();
    mq_signatures::verify::<S>(public.as_ref(), b"message", signature.as_ref()).unwrap();
}

fn fits_a_small_stack<S: Scheme>() {
    let key = SigningKey::<S>::generate();
    for backend in Backend::available() {
        on_a_small_stack(backend, || use_keys(&key));
        // Unoptimised, large keys take minutes on the slow back ends. Their working memory is on the
        // heap, so the small keys need more stack.
        if S::PUBLIC_KEY_LEN < 100_000 || backend == Backend::active() {
            on_a_small_stack(backend, make_keys::<S>);
        }
    }
}
