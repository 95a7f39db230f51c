//! A damaged key file gives an error, or a key that is written as what was read. A private key never changes.

#![no_main]

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use mq_fuzz::Damage;
use mq_signatures::key_file::KeyFile;
use mq_signatures::pkcs8::pkcs5::{pbes2, scrypt};
use mq_signatures::pkcs8::*;
use mq_signatures::signature::Keypair;
use mq_signatures::{AnySignature, AnySigningKey, AnyVerifyingKey, SchemeId};

const PASSPHRASE: &str = "fuzz";

struct Files {
    key: AnySigningKey,
    /// Private, public and encrypted in DER; the first two in PEM; and the public one in JSON.
    forms: [Vec<u8>; 6],
}

static FILES: LazyLock<[Files; 2]> = LazyLock::new(|| {
    [SchemeId::Mayo1, SchemeId::UovIp].map(|scheme| {
        let key = AnySigningKey::from_seed(scheme, &vec![1; scheme.seed_len()]).unwrap();
        let (private, public) = (key.to_pkcs8_der().unwrap(), key.verifying_key());
        let cheap = scrypt::Params::new(1, 1, 1).unwrap();
        let cheap = pbes2::Parameters::generate_scrypt_aes256cbc(cheap, &[2; 16], [3; 16]).unwrap();
        let info = PrivateKeyInfoRef::try_from(private.as_bytes()).unwrap();
        let forms = [
            private.as_bytes().into(),
            public.to_public_key_der().unwrap().into_vec(),
            info.encrypt_with_params(cheap, PASSPHRASE).unwrap().as_bytes().into(),
            key.to_pkcs8_pem(LineEnding::LF).unwrap().as_bytes().into(),
            public.to_public_key_pem(LineEnding::CRLF).unwrap().into(),
            serde_json::to_vec(&public).unwrap(),
        ];
        Files { key, forms }
    })
});

#[derive(Arbitrary, Debug)]
struct Input {
    /// One in 16 is the large key.
    choice: u8,
    form: u8,
    damage: Damage,
    /// Where it goes, and some text.
    insertion: (u32, Vec<u8>),
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let Files { key, forms } = &FILES[usize::from(input.choice >= 240)];
    let form = usize::from(input.form) % forms.len();
    let mut bytes = input.damage.apply(&forms[form]);
    let place = input.insertion.0 as usize % (bytes.len() + 1);
    bytes.splice(place..place, input.insertion.1);

    let text = String::from_utf8_lossy(&bytes);
    let strict_private =
        AnySigningKey::from_pkcs8_der(&bytes).or_else(|_| AnySigningKey::from_pkcs8_pem(&text));
    assert!(strict_private.is_err() || strict_private.as_ref() == Ok(key));
    if let Ok(public) = AnyVerifyingKey::from_public_key_der(&bytes) {
        assert_eq!(KeyFile::decode(&bytes).unwrap().into_public().unwrap(), public);
    }
    _ = AnyVerifyingKey::from_public_key_pem(&text);
    _ = serde_json::from_slice::<AnySignature>(&bytes);
    if let Ok(public) = serde_json::from_slice::<AnyVerifyingKey>(&bytes) {
        assert_eq!(public.to_vec().len(), public.scheme().public_key_len());
    }

    match KeyFile::decode(&bytes) {
        Ok(KeyFile::Private(found)) => assert_eq!(&found, key),
        // Damage to the cost of the cipher may ask for seconds of work.
        Ok(KeyFile::Encrypted(found)) if bytes.get(48..64) == forms[2].get(48..64) => {
            assert!(found.decrypt(PASSPHRASE).ok().is_none_or(|found| &found == key));
        }
        Ok(KeyFile::Encrypted(_)) => {}
        Ok(KeyFile::Public(found)) => {
            let again = KeyFile::decode(found.to_public_key_der().unwrap().as_bytes());
            assert_eq!(again.unwrap().into_public().unwrap(), found);
        }
        Err(error) => assert!(error.to_string().len() < 400 && (form == 5 || bytes != forms[form])),
    }
});
