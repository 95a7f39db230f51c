//! Everything runs on a 64 KiB thread. An overflow aborts the test.
//!
//! Frames depend on the optimisation level, so CI runs this in the profiles `unoptimized` and
//! `release` too.

use std::io::Read;

use crate::common;

use mq_signatures::insecure::*;
use mq_signatures::key_file::KeyFile;
use mq_signatures::pkcs8::{EncodePrivateKey, LineEnding};
use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovScheme};
use mq_signatures::{Backend, CurrentScheme, Generate, Scheme, SigningKey, SysRng, VerifyingKey};
use mq_testing::Replay;
use mq_testing::memory::{on_a_small_stack, stack_depth};

common::test_every_set!(fits_a_small_stack);
common::test_sets!([uov]: classic_keys_fit_a_small_stack);
common::test_sets!([uov, mayo]: files_and_storage_fit_a_small_stack);

fn files_and_storage_fit_a_small_stack<S: CurrentScheme>() {
    let key = SigningKey::<S>::generate();
    let (public, signature) = (key.verifying_key(), key.sign(b""));
    for backend in Backend::available() {
        let mut storage = public.as_ref();
        let read = |next: &mut [u8]| storage.read_exact(next);
        on_a_small_stack(backend, || {
            mq_signatures::verify_from_storage::<S, _>(read, b"", signature.as_ref()).unwrap()
        });
    }
    on_a_small_stack(Backend::active(), || {
        let file = KeyFile::decode(key.to_pkcs8_pem(LineEnding::LF).unwrap().as_bytes());
        file.unwrap().into_private().unwrap().sign(b"");
    });
}

fn make_keys<S: Scheme>() {
    let key = SigningKey::<S>::generate();
    let decoded = SigningKey::<S>::try_from(key.clone().seed()).unwrap();
    assert_eq!(decoded.verifying_key(), key.verifying_key());
}

fn use_keys<S: Scheme>(key: &SigningKey<S>) {
    let public = VerifyingKey::<S>::try_from(key.verifying_key().as_ref()).unwrap();
    let signature = key.sign(b"message");
    public.verify(b"message", &signature).unwrap();
    public.clone().verify_batch([(b"message", &signature); 9]).unwrap();
}

fn use_once<S: Scheme>(seed: &[u8], public_key: &[u8]) {
    let signature = mq_signatures::sign::<S, _>(seed, b"message", &mut SysRng);
    mq_signatures::verify::<S>(public_key, b"message", signature.as_ref().unwrap().as_ref())
        .unwrap();
}

fn fits_a_small_stack<S: Scheme>() {
    let key = SigningKey::<S>::generate();
    let public = key.verifying_key();
    for backend in Backend::available() {
        // Unoptimised, large keys take minutes on the slow back ends. Their working memory is on the
        // heap, so the small keys need more stack.
        let is_quick = backend == Backend::active();
        if is_quick || !common::is_nist_rainbow::<S>() {
            on_a_small_stack(backend, || use_keys(&key));
            on_a_small_stack(backend, || use_once::<S>(key.seed(), public.as_ref()));
        }
        if is_quick || S::PUBLIC_KEY_LEN < 100_000 && !common::is_nist_rainbow::<S>() {
            on_a_small_stack(backend, make_keys::<S>);
        }
    }
}

fn classic_keys_fit_a_small_stack<S: UovScheme>() {
    let key = SigningKey::<S>::generate();
    on_a_small_stack(Backend::active(), || {
        let signature = SigningKey::<S>::from_classic(&key.to_classic()).unwrap().sign(b"");
        let classic = ClassicVerifyingKey::<S>::try_from(&key.verifying_key().to_classic()[..]);
        classic.unwrap().verify(b"", &signature).unwrap();
    });
}

#[test]
#[cfg_attr(debug_assertions, ignore = "the limits are for release builds")]
fn entts_fits_a_sensor_node() {
    fn check<S: PaperScheme>() {
        let key = common::key::<S>();
        let (public, signature) = (key.verifying_key(), key.sign(b"reading"));
        let signing = stack_depth(&|| {
            assert!(
                mq_signatures::sign::<S, _>(key.seed(), b"reading", &mut Replay(&[0; 16])).is_ok()
            );
        });
        let verifying = stack_depth(&|| {
            let mut storage = public.as_ref();
            let read = |next: &mut [u8]| {
                storage.split_off(..next.len()).map(|bytes| next.copy_from_slice(bytes)).ok_or(())
            };
            assert!(verify_from_storage::<S, _>(read, b"reading", signature.as_ref()).is_ok());
        });
        println!("{} takes {signing} bytes to sign and {verifying} to verify", S::NAME);
        assert!(signing < 2048 && verifying < 1024);
    }
    check::<EnTts16_22>();
    check::<EnTts20_28>();
    check::<EnTts24_32>();
    check::<EnTtsLpsqr20_28>();
    check::<EnTtsLpsqr24_32>();
}
