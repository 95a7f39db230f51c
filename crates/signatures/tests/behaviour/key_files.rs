//! Key files against DER that is built here, and against those in `keys`, which every version must load.

use base64ct::{Base64, Encoding};
use mq_signatures::key_file::{KeyFile, KeyFileError, Kind};
use mq_signatures::mayo::{Mayo1, Mayo2};
use mq_signatures::pkcs8::der::{Decode, Encode};
use mq_signatures::pkcs8::pkcs5::{EncryptionScheme, pbes2};
use mq_signatures::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey,
    EncryptedPrivateKeyInfoRef, LineEnding, PrivateKeyInfoRef, spki,
};
use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIII, UovIp, UovScheme};
use mq_signatures::{
    AnySignature, AnySigningKey, AnyVerifyingKey, Error, Item, SchemeId, SigningKey, VerifyingKey,
};

use crate::common::{self, key};

common::test_sets!([uov]: the_long_formats_load, the_identifiers_for_round_3_are_read);

fn tagged(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let contents = parts.concat();
    let digits =
        Vec::from_iter(contents.len().to_be_bytes().into_iter().skip_while(|&byte| byte == 0));
    let len = if contents.len() < 128 {
        vec![contents.len() as u8]
    } else {
        [&[0x80 | digits.len() as u8], &digits[..]].concat()
    };
    [vec![tag], len, contents].concat()
}

/// 1.3.9999, and then `arcs`.
fn algorithm(arcs: [u8; 3]) -> Vec<u8> {
    tagged(0x30, &[&tagged(6, &[&[0x2b, 0xce, 0x0f], &arcs])])
}

fn spki(arcs: [u8; 3], key: &[u8]) -> Vec<u8> {
    tagged(0x30, &[&algorithm(arcs), &tagged(3, &[&[0], key])])
}

fn pkcs8(arcs: [u8; 3], secret: &[u8], public: &[u8]) -> Vec<u8> {
    tagged(0x30, &[&[2, 1, 0], &algorithm(arcs), &tagged(4, &[&tagged(4, &[secret, public])])])
}

fn pem(label: &str, der: &[u8], width: usize) -> String {
    let text = Base64::encode_string(der);
    let lines = Vec::from_iter(text.as_bytes().chunks(width).map(String::from_utf8_lossy));
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", lines.join("\n"))
}

fn refusal(file: impl AsRef<[u8]>) -> KeyFileError {
    KeyFile::decode(file.as_ref()).unwrap_err()
}

#[test]
fn the_layout_is_that_of_oqs_provider() {
    let arcs =
        [[9, 9, 1], [9, 10, 1], [9, 11, 1], [9, 12, 1], [8, 1, 5], [8, 2, 5], [8, 3, 5], [8, 5, 5]];
    for (&scheme, arcs) in SchemeId::ALL.iter().zip(arcs) {
        let key = AnySigningKey::generate(scheme).unwrap();
        let public = key.verifying_key();
        let files = [pkcs8(arcs, key.seed(), &public.to_vec()), spki(arcs, &public.to_vec())];
        assert!(*key.to_pkcs8_pem(LineEnding::LF).unwrap() == pem("PRIVATE KEY", &files[0], 64));
        assert!(
            public.to_public_key_pem(LineEnding::LF).unwrap() == pem("PUBLIC KEY", &files[1], 64)
        );
        assert_eq!(AnySigningKey::from_pkcs8_der(&files[0]).as_ref(), Ok(&key));
        assert_eq!(KeyFile::decode(&files[0]).unwrap().into_private(), Ok(key));
        assert_eq!(AnyVerifyingKey::from_public_key_der(&files[1]).as_ref(), Ok(&public));
        assert_eq!(KeyFile::decode(&files[1]).unwrap().into_public(), Ok(public));
    }
}

fn the_long_formats_load<S: UovScheme>() {
    let (key, number) = (key::<S>(), S::ID.oid().arc(4).unwrap() as u8);
    let (public, [classic, pkc]) = (key.verifying_key(), [[9, number - 8, 1], [9, number - 4, 1]]);
    for (arcs, public_key) in [(classic, public.to_classic()), (pkc, public.to_vec())] {
        let private = pkcs8(arcs, &key.to_classic(), &public_key);
        assert_eq!(SigningKey::from_pkcs8_der(&private).as_ref(), Ok(&key));
        let any = KeyFile::decode(&spki(arcs, &public_key)).unwrap().into_public().unwrap();
        any.verify(b"message", &key.sign(b"message").into()).unwrap();
        let expected =
            if arcs == classic { Err(Error::ClassicOnly(S::ID)) } else { Ok(public.clone()) };
        assert_eq!(VerifyingKey::try_from(any), expected);
    }
    let file = spki(classic, &public.to_classic());
    assert!(
        ClassicVerifyingKey::<S>::from_public_key_der(&file)
            .unwrap()
            .to_public_key_der()
            .unwrap()
            .as_bytes()
            == file
    );
}

/// Those that oqs-provider has from version 0.13 on: 1.3.6.1.4.1.22554.2.14.n.3.
fn the_identifiers_for_round_3_are_read<S: UovScheme>() {
    let (key, set) = (key::<S>(), SchemeId::ALL.iter().position(|&id| id == S::ID).unwrap() as u8);
    let (compact, classic) = (key.verifying_key().to_vec(), key.to_classic());
    let halves = [
        (&classic[..], key.verifying_key().to_classic()),
        (&classic[..], compact.clone()),
        (key.seed(), compact),
    ];
    for (n, (secret, public)) in (3 * set + 1..).zip(halves) {
        let oid = tagged(6, &[&[0x2b, 6, 1, 4, 1, 0x81, 0xb0, 0x1a, 2, 14, n, 3]]);
        let algorithm = tagged(0x30, &[&oid]);
        let private =
            tagged(0x30, &[&[2, 1, 0], &algorithm, &tagged(4, &[&tagged(4, &[secret, &public])])]);
        assert_eq!(SigningKey::from_pkcs8_der(&private).as_ref(), Ok(&key));
        let public = KeyFile::decode(&tagged(0x30, &[&algorithm, &tagged(3, &[&[0], &public])]));
        public.unwrap().into_public().unwrap().verify(b"", &key.sign(b"").into()).unwrap();
    }
}

#[test]
fn the_committed_files_load() {
    let read = |name: String| {
        std::fs::read(format!("{}/tests/keys/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    for &scheme in SchemeId::ALL {
        let [private, public] =
            ["key", "pub"].map(|kind| KeyFile::decode(&read(format!("{scheme}.{kind}"))).unwrap());
        let public = public.into_public().unwrap();
        assert_eq!(
            (public.scheme(), &private.into_private().unwrap().verifying_key()),
            (scheme, &public)
        );
        public
            .verify(b"abc", &AnySignature::try_from(&read(format!("{scheme}.sig"))[..]).unwrap())
            .unwrap();
    }
    let [encrypted, public] = ["key", "pub"].map(|kind| read(format!("encrypted.{kind}")));
    let key = SigningKey::<Mayo1>::from_pkcs8_encrypted_pem(
        str::from_utf8(&encrypted).unwrap(),
        "pässword",
    )
    .unwrap();
    assert_eq!(
        VerifyingKey::from_public_key_pem(str::from_utf8(&public).unwrap()),
        Ok(key.verifying_key())
    );
}

#[test]
fn a_saved_or_pasted_file_loads() {
    let key = AnySigningKey::from(key::<Mayo2>());
    let (private, public) =
        (key.to_pkcs8_der().unwrap(), key.verifying_key().to_public_key_der().unwrap());
    for (label, der) in [("PRIVATE KEY", private.as_bytes()), ("PUBLIC KEY", public.as_bytes())] {
        let clean = pem(label, der, 64);
        let edits = ["\r\n", "\r", "\n\n", " \t\n", "\u{a0}\n", "\n    ", " "]
            .map(|end| clean.replace('\n', end));
        let widths = [1, 63, 76, 1 << 20].map(|width| pem(label, der, width));
        let framed = [("\u{feff}", ""), ("", "\n\n"), ("0 days left:\n\n", "-- \nAlice")]
            .map(|(above, below)| format!("{above}{}{below}", clean.trim_end()));
        let latin_1 = [b"Gr\xfc\xdfe\n", clean.as_bytes(), b"Ren\xe9"].concat();
        for file in
            edits.into_iter().chain(widths).chain(framed).map(String::into_bytes).chain([latin_1])
        {
            match KeyFile::decode(&file).unwrap() {
                KeyFile::Public(found) => assert_eq!(found, key.verifying_key()),
                other => assert_eq!(other.into_private().as_ref(), Ok(&key)),
            }
        }
    }
}

#[test]
fn a_bad_file_has_its_cause_named() {
    let key = key::<Mayo1>();
    let (private, public) =
        (key.to_pkcs8_der().unwrap(), key.verifying_key().to_public_key_der().unwrap());
    for (label, der) in [("PRIVATE KEY", private.as_bytes()), ("PUBLIC KEY", public.as_bytes())] {
        let text = pem(label, der, 64);
        (11..text.len() - 1)
            .for_each(|len| assert_eq!(refusal(&text[..len]), KeyFileError::CutShort));
        (2..der.len()).for_each(|len| assert_eq!(refusal(&der[..len]), KeyFileError::CutShort));
        assert_eq!(refusal(pem(label, &der[..der.len() - 48], 64)), KeyFileError::CutShort);
        assert!(matches!(refusal([der, &[0]].concat()), KeyFileError::Structure(_)));
        assert!(matches!(refusal(text.replace('\n', "\n> ")), KeyFileError::Text(_)));
        assert!(matches!(refusal(text.replace("END P", "END Q")), KeyFileError::Text(_)));
        assert_eq!(refusal(text.repeat(2)), KeyFileError::SeveralBlocks);
    }
    assert_eq!(
        [refusal(" \n"), refusal("ssh-ed25519 AAAA")],
        [KeyFileError::Empty, KeyFileError::NotAKey]
    );
    assert_eq!(refusal(vec![0; KeyFile::MAX_LEN]), KeyFileError::NotAKey);
    assert_eq!(refusal(vec![0; KeyFile::MAX_LEN + 1]), KeyFileError::TooLarge);
    assert_eq!(
        refusal(pem("CERTIFICATE", b"", 64)),
        KeyFileError::OtherLabel("CERTIFICATE".into())
    );
    let wrong_kind = KeyFileError::OtherKind { expected: Kind::Public, found: Kind::Private };
    assert_eq!(KeyFile::decode(private.as_bytes()).unwrap().into_public(), Err(wrong_kind));
    assert!(SigningKey::<Mayo2>::from_pkcs8_der(private.as_bytes()).is_err());

    let with_null = tagged(0x30, &[&algorithm([8, 1, 5])[2..], &[5, 0]]);
    assert_eq!(
        refusal(tagged(0x30, &[&with_null, &tagged(3, &[&[0; 1457]])])),
        KeyFileError::Parameters
    );
    let ed25519 = tagged(0x30, &[&[0x30, 5, 6, 3, 0x2b, 101, 112], &tagged(3, &[&[0; 33]])]);
    assert!(refusal(ed25519).to_string().starts_with("the key is for Ed25519"));
}

#[test]
fn a_key_of_another_round_is_refused() {
    assert!(
        refusal(spki([8, 3, 3], &[0; 2986]))
            .to_string()
            .starts_with("the key is for round-2 mayo-3")
    );
    let seed = key::<UovIp>().seed().to_vec();
    for file in [spki([9, 10, 1], &[0; 43_576]), pkcs8([9, 10, 1], &seed, &[0; 43_576])] {
        assert!(
            refusal(file)
                .to_string()
                .ends_with("the length of a round-2 uov-ip compact public key")
        );
    }
    // In this set only the number of variables changed, and so not the length of a compact key.
    let mut public = key::<UovIII>().verifying_key().to_vec();
    public[189_231] ^= 1;
    assert_eq!(
        refusal(pkcs8([9, 11, 1], &seed, &public)),
        KeyFileError::Mismatch(SchemeId::UovIII)
    );
    assert!(matches!(
        refusal(pkcs8([9, 11, 1], &seed, &[])),
        KeyFileError::Key(Error::Length { item: Item::PublicKey, found: 0, .. })
    ));
}

#[test]
fn an_encrypted_key_needs_its_passphrase_and_a_bearable_cost() {
    let key = key::<Mayo1>();
    let decrypt = |file: &[u8], passphrase| match KeyFile::decode(file).unwrap() {
        KeyFile::Encrypted(encrypted) => encrypted.decrypt(passphrase),
        other => panic!("{other:?}"),
    };
    let scrypt = key.to_pkcs8_encrypted_der("right").unwrap().as_bytes().to_vec();
    let (plain, parameters) = (
        key.to_pkcs8_der().unwrap(),
        pbes2::Parameters::generate_pbkdf2_sha256_aes256cbc(2048, &[1; 8], [2; 16]),
    );
    let pbkdf2 = PrivateKeyInfoRef::try_from(plain.as_bytes())
        .unwrap()
        .encrypt_with_params(parameters.unwrap(), "right");
    for file in [&scrypt[..], pbkdf2.unwrap().as_bytes()] {
        assert_eq!(decrypt(file, "right"), Ok(key.clone().into()));
        assert_eq!(decrypt(file, "wrong"), Err(KeyFileError::Passphrase));
        assert_eq!(KeyFile::decode(file).unwrap().into_private(), Err(KeyFileError::Encrypted));
    }
    // Just past the limits: of memory, by either factor, and of work.
    for (n, r, p) in [(1 << 14, 513, 1), (2, 1 << 14, 513), (1 << 14, 8, 257)] {
        let mut info = EncryptedPrivateKeyInfoRef::from_der(&scrypt).unwrap();
        let EncryptionScheme::Pbes2(pbes2::Parameters { kdf: pbes2::Kdf::Scrypt(cost), .. }) =
            &mut info.encryption_algorithm
        else {
            panic!("the default is scrypt");
        };
        (cost.cost_parameter, cost.block_size, cost.parallelization) = (n, r, p);
        assert_eq!(decrypt(&info.to_der().unwrap(), "right"), Err(KeyFileError::Cipher));
    }
}

/// Version 2 of PKCS#8 has a field for the public key.
#[test]
fn a_second_copy_of_the_public_key_must_agree() {
    let key = key::<Mayo1>();
    let (der, public) = (key.to_pkcs8_der().unwrap(), key.verifying_key().to_vec());
    for (copy, agrees) in [(&public[..], true), (&[0; 1456], false)] {
        let mut info = PrivateKeyInfoRef::from_der(der.as_bytes()).unwrap();
        info.public_key = Some(copy.try_into().unwrap());
        let error = KeyFile::decode(&info.to_der().unwrap()).err();
        assert_eq!(error, (!agrees).then_some(KeyFileError::Mismatch(SchemeId::Mayo1)));
    }
}

#[test]
fn the_traits_of_spki_keep_the_cause() {
    let load = |der: &[u8]| VerifyingKey::<Mayo2>::from_public_key_der(der).unwrap_err();
    let unknown = |oid: &str| spki::Error::OidUnknown { oid: oid.parse().unwrap() };
    assert_eq!(load(&spki([8, 1, 5], &[0; 1456])), unknown("1.3.9999.8.1.5"));
    assert_eq!(load(&spki([7, 7, 7], &[0; 1456])), unknown("1.3.9999.7.7.7"));
    assert_eq!(load(&spki([8, 2, 5], &[0; 1456])), spki::Error::KeyMalformed);
    let trailing = refusal([&spki([8, 1, 5], &[0; 1456])[..], &[0]].concat());
    assert!(matches!(trailing.into(), spki::Error::Asn1(_)));
}
