//! Streams, storage, threads, serde and keys whose scheme is chosen at run time.

use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Read, Write};

use mq_signatures::mayo::Mayo1;
use mq_signatures::signature::{Keypair, RandomizedSigner, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIp, UovIs};
use mq_signatures::*;
use mq_testing::{FailingRng, Stream, bytes, on_every_backend};
use shake::{ExtendableOutput, Shake256};

use crate::common::{self, key};

common::test_sets!([uov, mayo]:
    a_stream_gives_the_bytes_of_one_call, a_key_in_storage_verifies_alike, any_key_does_as_its_typed_one);

fn a_stream_gives_the_bytes_of_one_call<S: CurrentScheme>() {
    let key = key::<S>();
    let public = key.verifying_key();
    for (len, piece) in [(0, 1), (1, 1), (135, 7), (136, 136), (137, 136), (100_000, 999)] {
        let (message, mut stream) = (bytes(1, len), MessageStream::new());
        message.chunks(piece).for_each(|piece| stream.write_all(piece).unwrap());
        let signature = key.sign_with_rng(&mut Stream::new(2), &message);
        assert_eq!(key.sign_stream_with_rng(&mut Stream::new(2), &stream), Ok(signature));
        assert_eq!(public.verify_stream(&stream, &signature), Ok(()));
        stream.update([0]);
        assert_eq!(public.verify_stream(&stream, &signature), Err(Error::InvalidSignature));
        assert_eq!(key.sign_stream_with_rng(&mut FailingRng(8), &stream), Err(Error::Randomness));
    }
}

fn a_key_in_storage_verifies_alike<S: CurrentScheme>() {
    let key = key::<S>();
    let (public, signature) = (key.verifying_key().to_vec(), key.sign(b"message"));
    let verify = |mut storage: &[u8], message: &[u8], signature: &[u8]| {
        let read = |next: &mut [u8]| storage.read_exact(next).map_err(|error| error.kind());
        verify_from_storage::<S, _>(read, message, signature).map(|()| storage.len())
    };
    on_every_backend(|| {
        assert_eq!(verify(&[&public[..], b"more"].concat(), b"message", signature.as_ref()), Ok(4));
        assert_eq!(
            verify(&public, b"massage", signature.as_ref()),
            Err(Error::InvalidSignature.into())
        );
    });
    for len in [0, 15, 16, public.len() - 1] {
        let cut = verify(&public[..len], b"message", signature.as_ref());
        assert_eq!(cut, Err(StorageError::Read(ErrorKind::UnexpectedEof)));
    }
    assert!(matches!(
        verify(&public, b"", &[0]),
        Err(StorageError::Refused(Error::Length { found: 1, .. }))
    ));
}

fn any_key_does_as_its_typed_one<S: CurrentScheme>() {
    let (typed, scheme) = (key::<S>(), S::NAME.to_uppercase().parse::<SchemeId>().unwrap());
    assert_eq!((scheme, scheme.to_string()), (S::ID, S::NAME.into()));
    let any = AnySigningKey::generate_from_rng(scheme, &mut Stream::new(6)).unwrap();
    assert_eq!(SigningKey::try_from(any.clone()).as_ref(), Ok(&typed));
    assert_eq!(AnySigningKey::from_seed(scheme, typed.seed()).as_ref(), Ok(&any));
    assert_ne!(AnySigningKey::generate(scheme).unwrap(), any);
    assert_eq!(format!("{any:?}"), format!("AnySigningKey {{ scheme: {:?}, .. }}", S::NAME));

    let signature = any.sign_with_rng(&mut Stream::new(1), b"message");
    assert_eq!(signature, typed.sign_with_rng(&mut Stream::new(1), b"message").into());
    assert_eq!(AnySignature::try_from(signature.as_ref()).as_ref(), Ok(&signature));
    let public = AnyVerifyingKey::from_bytes(scheme, typed.verifying_key().as_ref()).unwrap();
    assert_eq!(public, any.verifying_key());
    public.verify(b"message", &signature).unwrap();
    public.verify(b"massage", &signature).unwrap_err();

    let mut expected = [0; 16];
    Shake256::digest_xof([S::NAME.as_bytes(), &[0], &public.to_vec()].concat(), &mut expected);
    assert_eq!(public.fingerprint().to_string(), hex::encode(expected));
    assert_eq!(public.fingerprint(), typed.verifying_key().fingerprint());
}

#[test]
fn storage_is_left_alone_after_its_first_error() {
    let (signature, mut calls) = (key::<UovIs>().sign(b""), 0);
    let read = |_: &mut [u8]| {
        calls += 1;
        if calls < 2 { Ok(()) } else { Err(calls) }
    };
    let verdict = verify_from_storage::<UovIs, _>(read, b"", signature.as_ref());
    assert_eq!((verdict, calls), (Err(StorageError::Read(2)), 2));
}

#[test]
fn public_keys_hash_as_they_compare() {
    let (public, hasher) = (key::<Mayo1>().verifying_key(), RandomState::new());
    let same = VerifyingKey::<Mayo1>::try_from(public.as_ref()).unwrap();
    let other = SigningKey::<Mayo1>::generate().verifying_key();
    assert_eq!(hasher.hash_one(&public), hasher.hash_one(same));
    assert_ne!(hasher.hash_one(&public), hasher.hash_one(other));
}

#[test]
fn no_insecure_set_has_a_name_at_run_time() {
    for name in ["rainbow-ia", "uov-60-20", "sflash-v2", "uov", ""] {
        assert!(name.parse::<SchemeId>().unwrap_err().to_string().ends_with("mayo-3 mayo-5"));
        assert!(serde_json::from_value::<SchemeId>(name.into()).is_err());
    }
}

#[test]
fn another_scheme_is_named() {
    let (uov, mayo) = (AnySigningKey::from(key::<UovIs>()), AnySigningKey::from(key::<Mayo1>()));
    let error =
        uov.verifying_key().verify_stream(&MessageStream::new(), &mayo.sign(b"")).unwrap_err();
    assert_eq!(error.to_string(), "expected a uov-is signature, but found one of mayo-1");
    assert!(matches!(
        VerifyingKey::<UovIp>::try_from(uov.verifying_key()),
        Err(Error::OtherScheme { .. })
    ));
    assert!(matches!(SigningKey::<UovIs>::try_from(mayo), Err(Error::OtherScheme { .. })));
    let error = AnySignature::try_from(&[0; 454][..]).unwrap_err().to_string();
    assert_eq!(
        error,
        "no current scheme has signatures of 454 bytes, the length of a round-2 mayo-1 signature"
    );
}

#[test]
fn threads_name_each_failure() {
    let (typed, messages) = (key::<UovIs>(), Vec::from_iter((0..1001).map(|len| bytes(1, len))));
    let any = AnySigningKey::from(typed.clone());
    let signatures = typed.par_sign_batch(&messages).unwrap();
    let mut pairs = Vec::from_iter(messages.iter().cloned().zip(signatures));
    for len in [0, 1, 9, 1001] {
        assert_eq!(typed.verifying_key().par_verify_batch(&pairs[..len]), Ok(()));
    }
    let forged = [0, 127, 128, 500, 1000];
    forged.iter().for_each(|&index| pairs[index].0.push(0));
    let error = typed.verifying_key().par_verify_batch(&pairs).unwrap_err();
    assert_eq!((error.failed(), error.to_string().contains("5 of 1001")), (&forged[..], true));

    let mut pairs = Vec::from_iter(messages.iter().zip(any.par_sign_batch(&messages).unwrap()));
    pairs[3].1 = key::<Mayo1>().sign(pairs[3].0).into();
    pairs.swap_remove(200);
    (pairs[2].0, pairs[130].0) = (&messages[0], &messages[0]);
    assert_eq!(any.verifying_key().par_verify_batch(&pairs).unwrap_err().failed(), [2, 3, 130]);
    let serial = any.verifying_key().verify_batch(pairs.iter().map(|pair| (pair.0, &pair.1)));
    assert_eq!(serial.unwrap_err().failed(), [2, 3, 130]);
}

#[test]
fn serde_gives_hexadecimal_or_bytes() {
    let key = key::<Mayo1>();
    let (public, signature) = (key.verifying_key(), key.sign(b""));
    let (any, key_hex) = (AnyVerifyingKey::from(public.clone()), hex::encode(&public));
    let all = (public, signature, any, AnySignature::from(signature));
    let signature_hex = hex::encode(signature);
    let expected = format!(
        r#"["{key_hex}","{signature_hex}",{{"scheme":"mayo-1","key":"{key_hex}"}},"{signature_hex}"]"#
    );
    assert_eq!(serde_json::to_string(&all).unwrap(), expected);
    assert_eq!(all, serde_json::from_reader(expected.as_bytes()).unwrap());
    let binary = postcard::to_allocvec(&all).unwrap();
    assert_eq!(binary.len(), 2 * (2 + 1456 + 2 + 464) + 7);
    assert_eq!(all, postcard::from_bytes(&binary).unwrap());

    let error = serde_json::from_value::<VerifyingKey<UovIs>>(key_hex.into()).unwrap_err();
    assert!(error.to_string().ends_with("the length of a mayo-1 compact public key"));
    let classic = ClassicVerifyingKey::<UovIp>::try_from(AnyVerifyingKey::from(
        common::key::<UovIp>().verifying_key(),
    ));
    let any = AnyVerifyingKey::from(classic.unwrap());
    assert_eq!(any, postcard::from_bytes(&postcard::to_allocvec(&any).unwrap()).unwrap());
}
