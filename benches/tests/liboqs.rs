//! liboqs and mq load each other's uov-Is keys and accept each other's signatures.

use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIs};
use mq_signatures::{Generate, Signature, SigningKey, VerifyingKey};
use oqs::sig::{Algorithm, Sig};

const FORMATS: [Algorithm; 3] =
    [Algorithm::UovOvIs, Algorithm::UovOvIsPkc, Algorithm::UovOvIsPkcSkc];
const MESSAGE_LENS: [usize; 6] = [0, 1, 135, 136, 137, 100_000];

/// The public key and the secret key.
fn export(key: &SigningKey<UovIs>, format: Algorithm) -> (Vec<u8>, Vec<u8>) {
    let public = key.verifying_key();
    match format {
        Algorithm::UovOvIs => (public.to_classic(), key.to_classic().to_vec()),
        Algorithm::UovOvIsPkc => (public.to_vec(), key.to_classic().to_vec()),
        _ => (public.to_vec(), key.seed().to_vec()),
    }
}

#[test]
fn liboqs_takes_our_keys_and_signatures() {
    oqs::init();
    for format in FORMATS {
        let (liboqs, key) = (Sig::new(format).unwrap(), SigningKey::<UovIs>::generate());
        let (public, secret) = export(&key, format);
        let public = liboqs.public_key_from_bytes(&public).unwrap();
        let secret = liboqs.secret_key_from_bytes(&secret).unwrap();
        for message in MESSAGE_LENS.map(|len| vec![7; len]) {
            let ours = key.sign(&message);
            let ours = liboqs.signature_from_bytes(ours.as_ref()).unwrap();
            liboqs.verify(&message, ours, public).unwrap();
            liboqs.verify(b"another", ours, public).unwrap_err();

            let theirs = liboqs.sign(&message, secret).unwrap();
            mq_signatures::verify::<UovIs>(key.verifying_key().as_ref(), &message, theirs.as_ref())
                .unwrap();
        }
    }
}

#[test]
fn we_take_the_keys_and_signatures_of_liboqs() {
    oqs::init();
    for format in FORMATS {
        let liboqs = Sig::new(format).unwrap();
        let (public, secret) = liboqs.keypair().unwrap();
        let key = match format {
            Algorithm::UovOvIsPkcSkc => SigningKey::<UovIs>::try_from(secret.as_ref()),
            _ => SigningKey::from_classic(secret.as_ref()),
        };
        assert!(
            export(&key.unwrap(), format) == (public.as_ref().to_vec(), secret.as_ref().to_vec())
        );

        let verifier: Box<dyn Verifier<Signature<UovIs>>> = match format {
            Algorithm::UovOvIs => Box::new(ClassicVerifyingKey::try_from(public.as_ref()).unwrap()),
            _ => Box::new(VerifyingKey::try_from(public.as_ref()).unwrap()),
        };
        for message in MESSAGE_LENS.map(|len| vec![7; len]) {
            let theirs =
                Signature::try_from(liboqs.sign(&message, &secret).unwrap().as_ref()).unwrap();
            verifier.verify(&message, &theirs).unwrap();
            verifier.verify(b"another", &theirs).unwrap_err();
        }
    }
}
