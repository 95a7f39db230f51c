//! What a Rust service would otherwise sign with, at the security level of uov-Is.

use ml_dsa::MlDsa44;
use mq_signatures::Generate;
use mq_signatures::signature::{Keypair, Signer, Verifier};

use super::{Entrant, MESSAGES, Operation, message};

pub(super) fn entrants() -> Vec<Entrant> {
    let ed25519 = || ed25519_dalek::SigningKey::from_bytes(&Generate::generate());
    let mut all =
        Vec::from(through_traits::<_, ed25519_dalek::Signature>("ed25519-dalek", ed25519));
    all.extend(through_traits("ml-dsa-44", ml_dsa::SigningKey::<MlDsa44>::generate));
    all
}

fn through_traits<K, S: 'static>(name: &'static str, generate: fn() -> K) -> [Entrant; 3]
where
    K: Signer<S> + Keypair<VerifyingKey: Verifier<S>> + 'static,
{
    let key = generate();
    let public = key.verifying_key();
    let signatures: Vec<S> = (0..MESSAGES).map(|i| key.sign(&message(i))).collect();
    [
        Entrant::new(name, Operation::Keygen, move |_| generate().verifying_key()),
        Entrant::new(name, Operation::Sign, move |i| key.sign(&message(i))),
        Entrant::new(name, Operation::Verify, move |i| {
            public.verify(&message(i), &signatures[i]).unwrap()
        }),
    ]
}
