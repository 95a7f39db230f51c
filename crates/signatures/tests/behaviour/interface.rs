//! The ways to sign and to verify agree with each other and with the model.

use crate::common;

use mq_signatures::signature::{Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIp, UovIs};
use mq_signatures::{Generate, MessageStream, Scheme, Signature, SigningKey, VerifyingKey};
use mq_testing::model::uov::Uov;
use mq_testing::{Replay, bytes};

common::test_every_set!(keys_and_signatures_survive_their_encodings, a_batch_names_each_failure);

fn keys_and_signatures_survive_their_encodings<S: Scheme>() {
    let key = SigningKey::<S>::generate();
    let signature: Signature<S> = key.sign(b"message");
    let public: VerifyingKey<S> = key.verifying_key();
    assert_eq!(
        [key.seed().len(), public.to_vec().len(), signature.encoded_len()],
        [S::SEED_LEN, S::PUBLIC_KEY_LEN, S::SIGNATURE_LEN]
    );
    assert_eq!(Signature::try_from(&signature.to_vec()[..]), Ok(signature));
    assert_eq!(VerifyingKey::try_from(&public.to_vec()[..]).as_ref(), Ok(&public));
    assert_eq!(SigningKey::<S>::try_from(key.seed()).unwrap().verifying_key(), public);

    // Both keys and salts are fresh each time.
    let stranger = SigningKey::<S>::generate().verifying_key();
    assert_ne!(stranger, public);
    assert_eq!(key.sign(b"message") == signature, common::is_deterministic::<S>());
    public.verify(b"message", &signature).unwrap();
    public.verify(b"massage", &signature).unwrap_err();
    stranger.verify(b"message", &signature).unwrap_err();
}

fn a_batch_names_each_failure<S: Scheme>() {
    let key = common::key::<S>();
    let public = key.verifying_key();
    let mut messages: Vec<_> = (0..301).map(|len| bytes(1, len)).collect();
    let signatures: Vec<_> = messages.iter().map(|message| key.sign(message)).collect();
    for len in [0, 1, 7, 8, 9, 128, 129, 301] {
        assert_eq!(public.verify_batch(messages.iter().zip(&signatures).take(len)), Ok(()));
    }

    let forged = [0, 7, 8, 127, 128, 300];
    forged.iter().for_each(|&index| messages[index].push(0));
    common::on_quick_backends::<S>(|| {
        let error = public.verify_batch(messages.iter().zip(&signatures)).unwrap_err();
        assert_eq!(error.failed(), forged);
        assert_eq!(error.to_string(), "6 of 301 signatures are invalid, the first at index 0");
    });
}

#[test]
fn a_classic_key_verifies_batches_too() {
    let key = common::key::<UovIp>();
    let classic = ClassicVerifyingKey::try_from(&key.verifying_key().to_classic()[..]).unwrap();
    let signatures = [b"a", b"b", b"c"].map(|message| key.sign(message));
    let verdict = classic.verify_batch(["a", "x", "c"].iter().zip(&signatures));
    assert_eq!(verdict.unwrap_err().failed(), [1]);
}

#[test]
fn a_classic_key_tells_messages_and_keys_apart() {
    let (key, mut stream) = (common::key::<UovIs>(), MessageStream::new());
    let classic_of = |key: &SigningKey<UovIs>| {
        ClassicVerifyingKey::<UovIs>::try_from(&key.verifying_key().to_classic()[..]).unwrap()
    };
    let (classic, signature) = (classic_of(&key), key.sign(b"a"));
    assert!(classic == classic_of(&key) && classic != classic_of(&SigningKey::generate()));
    for (message, is_signed) in [("a", true), ("aa", false)] {
        stream.update("a");
        assert_eq!(classic.verify(message.as_bytes(), &signature).is_ok(), is_signed);
        assert_eq!(classic.verify_stream(&stream, &signature).is_ok(), is_signed);
    }
}

/// SHAKE256 takes 136 bytes a block, and the salt, the seed and the counter follow the message.
#[test]
fn messages_around_the_block_size_sign_as_in_the_model() {
    fn check<S: Scheme>(set: Uov) {
        let (seed, salt) = ([4; 32], [5; 16]);
        let (key, model) = (SigningKey::<S>::try_from(&seed[..]).unwrap(), set.key_pair(&seed));
        let public = key.verifying_key();
        for len in [0, 1, 86, 87, 88, 119, 120, 121, 135, 136, 137, 1 << 20] {
            let message = bytes(2, len);
            let signature = key.sign_with_rng(&mut Replay(&salt), &message);
            assert_eq!(Some(signature.to_vec()), model.sign(&message, &salt));
            assert_eq!(
                mq_signatures::sign::<S, _>(&seed, &message, &mut Replay(&salt)),
                Ok(signature)
            );
            public.verify(&message, &signature).unwrap();
            mq_signatures::verify::<S>(public.as_ref(), &message, signature.as_ref()).unwrap();
        }
    }
    check::<UovIs>(Uov::IS);
    check::<UovIp>(Uov::IP);
}

#[test]
fn threads_share_keys() {
    let key = SigningKey::<UovIs>::generate();
    let public = key.verifying_key();
    std::thread::scope(|scope| {
        for message in [b"a", b"b", b"c", b"d"] {
            let (key, public) = (&key, public.clone());
            scope.spawn(move || public.verify(message, &key.sign(message)).unwrap());
        }
    });
}
