//! The other ways in which a service meets a signature: key files, many keys, long messages and odd batches.

use std::rc::Rc;

use mq_signatures::key_file::KeyFile;
use mq_signatures::mayo::{Mayo1, Mayo5};
use mq_signatures::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding,
};
use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIp, UovIs, UovScheme, UovV};
use mq_signatures::{CurrentScheme, Generate, SigningKey, VerifyingKey};
use shake::{ExtendableOutput, Shake256};

use crate::{Contender, Contest, INPUTS};

const MESSAGE: &[u8] = &[7; 32];

fn keyed<S: CurrentScheme>(
    operation: &str,
    contenders: fn(SigningKey<S>) -> Vec<Contender>,
) -> Contest {
    Contest::new(format!("{}/{operation}", S::NAME), move || contenders(SigningKey::generate()))
}

fn files<S: CurrentScheme>() -> Vec<Contest> {
    vec![
        keyed::<S>("export-public-pem", |key| {
            let public = key.verifying_key();
            vec![Contender::new("mq", move |_| public.to_public_key_pem(LineEnding::LF).unwrap())]
        }),
        keyed::<S>("export-secret-pem", |key| {
            vec![Contender::new("mq", move |_| key.to_pkcs8_pem(LineEnding::LF).unwrap())]
        }),
        keyed::<S>("load-secret-pem", |key| {
            let pem = key.to_pkcs8_pem(LineEnding::LF).unwrap();
            let copy = pem.clone();
            vec![
                Contender::new("mq", move |_| SigningKey::<S>::from_pkcs8_pem(&pem).unwrap()),
                Contender::new("mq, KeyFile", move |_| KeyFile::decode(copy.as_bytes()).unwrap()),
                Contender::new("mq, from the seed", move |_| {
                    SigningKey::<S>::try_from(key.seed()).unwrap()
                }),
            ]
        }),
        keyed::<S>("load-and-verify", |key| {
            let (public, signature) = (key.verifying_key(), key.sign(MESSAGE));
            let pem = public.to_public_key_pem(LineEnding::LF).unwrap();
            let inputs = Rc::new((public.to_vec(), pem, signature));
            let route = |name, verify: fn(&[u8], &str, &mq_signatures::Signature<S>)| {
                let inputs = inputs.clone();
                Contender::new(name, move |_| verify(&inputs.0, &inputs.1, &inputs.2))
            };
            vec![
                route("mq", |bytes, _, s| {
                    VerifyingKey::try_from(bytes).unwrap().verify(MESSAGE, s).unwrap()
                }),
                route("mq, from PEM", |_, pem, s| {
                    VerifyingKey::from_public_key_pem(pem).unwrap().verify(MESSAGE, s).unwrap();
                }),
                route("mq, compact key", |bytes, _, s| {
                    mq_signatures::verify::<S>(bytes, MESSAGE, s.as_ref()).unwrap()
                }),
            ]
        }),
    ]
}

fn classic<S: UovScheme>() -> Vec<Contest> {
    fn copy(bytes: Vec<u8>) -> Contender {
        Contender::new("a copy of its bytes", move |_| bytes.clone())
    }
    vec![
        keyed::<S>("export-classic-secret", |key| {
            let bytes = key.to_classic().to_vec();
            vec![Contender::new("mq", move |_| key.to_classic()), copy(bytes)]
        }),
        keyed::<S>("load-classic-secret", |key| {
            let bytes = key.to_classic();
            vec![
                Contender::new("mq", move |_| SigningKey::<S>::from_classic(&bytes).unwrap()),
                copy(key.to_classic().to_vec()),
            ]
        }),
        keyed::<S>("export-classic-public", |key| {
            let public = key.verifying_key();
            vec![
                Contender::new("mq", move |_| public.to_classic()),
                copy(key.verifying_key().to_classic()),
            ]
        }),
        keyed::<S>("load-classic-public", |key| {
            let bytes = key.verifying_key().to_classic();
            let ours = Contender::new("mq", move |_| {
                ClassicVerifyingKey::<S>::try_from(&bytes[..]).unwrap()
            });
            vec![ours, copy(key.verifying_key().to_classic())]
        }),
    ]
}

/// The time is for one signature, under each of a thousand keys in turn.
fn rotation<S: CurrentScheme>() -> Vec<Contest> {
    const KEYS: usize = 1000;
    let contenders = || {
        let signed = |_| {
            let key = SigningKey::<S>::generate();
            (VerifyingKey::<S>::try_from(key.verifying_key().as_ref()).unwrap(), key.sign(MESSAGE))
        };
        let all: Rc<[_]> = (0..KEYS).map(signed).collect();
        let same = all.clone();
        let prepared = move |_| {
            all.iter().for_each(|(key, signature)| key.verify(MESSAGE, signature).unwrap())
        };
        let compact = move |_| {
            for (key, signature) in same.iter() {
                mq_signatures::verify::<S>(key.as_ref(), MESSAGE, signature.as_ref()).unwrap();
            }
        };
        vec![
            Contender::new("mq", prepared).per_call(KEYS),
            Contender::new("mq, compact keys", compact).per_call(KEYS),
        ]
    };
    vec![Contest::new(format!("{}/verify-1000-keys", S::NAME), contenders)]
}

/// The time is for each signature.
fn batches<S: CurrentScheme>() -> Vec<Contest> {
    let batch = |len: usize| {
        Contest::new(format!("{}/verify-batch-of-{len}", S::NAME), move || {
            let key = SigningKey::<S>::generate();
            let signed: Rc<[_]> = (0..INPUTS).map(|_| key.sign(MESSAGE)).collect();
            let ([public, same], copy) = ([(); 2].map(|()| key.verifying_key()), signed.clone());
            let places = move |first: usize| (first..first + len).map(|i| i % INPUTS);
            let together = move |first| {
                public.verify_batch(places(first).map(|i| (MESSAGE, &signed[i]))).unwrap()
            };
            let apart =
                move |first| places(first).for_each(|i| same.verify(MESSAGE, &copy[i]).unwrap());
            vec![
                Contender::new("mq", together).per_call(len),
                Contender::new("mq, one by one", apart).per_call(len),
            ]
        })
    };
    [1, 3, 10_000].map(batch).into()
}

fn messages() -> Vec<Contest> {
    let contest = |(name, len): (&str, usize)| {
        Contest::new(format!("uov-is/sign-message-{name}"), move || {
            let message: Rc<[u8]> = vec![7; len].into();
            let [ours, hashed, theirs] = [(); 3].map(|()| message.clone());
            let (key, ed25519) =
                (SigningKey::<UovIs>::generate(), ed25519_dalek::SigningKey::from_bytes(&[1; 32]));
            vec![
                Contender::new("mq", move |_| key.sign(&ours)),
                Contender::new("SHAKE256 alone", move |_| {
                    Shake256::digest_xof(&hashed, &mut [0; 32])
                }),
                Contender::new("ed25519-dalek", move |_| ed25519.sign(&theirs)),
            ]
        })
    };
    [("0", 0), ("1k", 1 << 10), ("1m", 1 << 20), ("1g", 1 << 30)].map(contest).into()
}

pub(crate) fn contests() -> impl Iterator<Item = Contest> {
    let all = [
        files::<UovIs>(),
        files::<UovV>(),
        files::<Mayo1>(),
        files::<Mayo5>(),
        classic::<UovIs>(),
        classic::<UovV>(),
        rotation::<UovIs>(),
        rotation::<Mayo1>(),
        batches::<UovIs>(),
        batches::<UovIp>(),
        batches::<UovV>(),
        batches::<Mayo1>(),
        messages(),
    ];
    all.into_iter().flatten()
}
