//! What a service does: tokens, and batches over threads.

use std::sync::Arc;

use chrono::Duration;
use jwt_compact::Algorithm;
use jwt_compact::alg::{Ed25519, SigningKey as _};
use mq_signatures::mayo::Mayo1;
use mq_signatures::signature::Keypair;
use mq_signatures::uov::{UovIs, UovV};
use mq_signatures::{Generate, Scheme, SigningKey};
use token_service::{Subject, Tokens, Uov};

use crate::{Contender, Contest, INPUTS};

const BATCH: usize = 2048;

fn tokens<A: Algorithm + 'static>(name: &str, tokens: Tokens<A>, checks: bool) -> Contender {
    let issue = |tokens: &Tokens<A>, i| {
        tokens.issue(Subject { sub: format!("user {i}") }, Duration::hours(1)).unwrap()
    };
    let issued = Vec::from_iter((0..INPUTS).map(|i| issue(&tokens, i)));
    match checks {
        true => Contender::new(name, move |i| tokens.check(&issued[i]).unwrap()),
        false => Contender::new(name, move |i| issue(&tokens, i)),
    }
}

/// The same code on uov-Is and on Ed25519, without the network.
fn token_contest(name: &str, checks: bool) -> Contest {
    Contest::new(name, move || {
        let (secret, key_id) = (SigningKey::<UovIs>::generate(), "0".repeat(32));
        let ours = Tokens {
            algorithm: Uov,
            public: secret.verifying_key(),
            secret,
            key_id: key_id.clone(),
        };
        let secret = <Ed25519 as Algorithm>::SigningKey::from_bytes(&Generate::generate());
        let theirs =
            Tokens { algorithm: Ed25519, public: secret.to_verifying_key(), secret, key_id };
        vec![tokens("mq", ours, checks), tokens("Ed25519", theirs, checks)]
    })
}

/// A virtual machine's scheduler may keep both threads on one core, for longer than a turn takes.
fn pin(thread: usize) {
    if let Some(&core) = core_affinity::get_core_ids().unwrap_or_default().get(thread) {
        core_affinity::set_for_current(core);
    }
}

/// Two threads beside one.
fn threads<S: Scheme>() -> [Contest; 2] {
    [("sign", false), ("verify", true)].map(|(operation, verifies)| {
        Contest::new(format!("{}/{operation}-on-threads", S::NAME), move || {
            let key = Arc::new(SigningKey::<S>::generate());
            let messages = Vec::from_iter((0..BATCH).map(|i| [i as u8; 32]));
            let pairs = Vec::from_iter(
                messages.iter().copied().zip(key.par_sign_batch(&messages).unwrap()),
            );
            let contender = |(name, threads)| {
                let pool = rayon::ThreadPoolBuilder::new()
                    .start_handler(pin)
                    .num_threads(threads)
                    .build()
                    .unwrap();
                let (public, key, messages, pairs) =
                    (key.verifying_key(), key.clone(), messages.clone(), pairs.clone());
                let work = move || match verifies {
                    true => public.par_verify_batch(&pairs).unwrap(),
                    false => drop(key.par_sign_batch(&messages).unwrap()),
                };
                Contender::new(name, move |_| pool.install(&work)).per_call(BATCH)
            };
            [("mq", 2), ("mq, one thread", 1)].map(contender).into()
        })
    })
}

pub(crate) fn contests() -> impl Iterator<Item = Contest> {
    let tokens = [token_contest("token/issue", false), token_contest("token/check", true)];
    [tokens, threads::<UovIs>(), threads::<UovV>(), threads::<Mayo1>()].into_iter().flatten()
}
