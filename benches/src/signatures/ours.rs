//! mq, through its public interface and with the operating system's randomness.

use std::rc::Rc;

use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::{Generate, Scheme, SigningKey, SysRng, VerifyingKey};

use super::{Entrant, MESSAGES, Operation, message};
use crate::Contender;

/// Our contenders, and then our own rivals to some of them.
pub(super) fn entrants<S: Scheme>() -> Vec<Entrant> {
    let key = SigningKey::<S>::generate();
    let (seed, public) = (key.seed().to_vec(), key.verifying_key());
    let signed: Rc<[_]> = (0..MESSAGES).map(|i| (message(i), key.sign(&message(i)))).collect();
    let shared = || (public.clone(), Rc::clone(&signed));

    let verify = |name, operation| {
        let (public, signed) = shared();
        Entrant::new(name, operation, move |i| public.verify(&signed[i].0, &signed[i].1).unwrap())
    };
    let verify_once = |name, operation| {
        let (public, signed) = shared();
        Entrant::new(name, operation, move |i: usize| {
            mq_signatures::verify::<S>(public.as_ref(), &signed[i].0, signed[i].1.as_ref()).unwrap()
        })
    };
    let sign_once = |name, operation| {
        let seed = seed.clone();
        Entrant::new(name, operation, move |i| {
            mq_signatures::sign::<S, _>(&seed, &message(i), &mut SysRng).unwrap()
        })
    };
    let verify_batch = {
        let (public, signed) = shared();
        move |_| {
            public
                .verify_batch(signed.iter().map(|(message, signature)| (message, signature)))
                .unwrap()
        }
    };
    let keygen = |_| {
        let key = SigningKey::<S>::generate();
        (key.verifying_key(), key)
    };
    let (compact, stored) = (public.to_vec(), seed.clone());
    vec![
        Entrant::new("mq", Operation::Keygen, keygen),
        Entrant::new("mq", Operation::Sign, move |i| key.sign(&message(i))),
        verify("mq", Operation::Verify),
        sign_once("mq", Operation::SignOnce),
        verify_once("mq", Operation::VerifyOnce),
        Entrant(Operation::VerifyBatch, Contender::new("mq", verify_batch).per_call(MESSAGES)),
        Entrant::new("mq", Operation::LoadPublic, move |_| {
            VerifyingKey::<S>::try_from(&compact[..]).unwrap()
        }),
        Entrant::new("mq", Operation::LoadAndSign, move |i| {
            SigningKey::<S>::try_from(&stored[..]).unwrap().sign(&message(i))
        }),
        verify("mq, one by one", Operation::VerifyBatch),
        sign_once("mq, compact key", Operation::Sign),
        verify_once("mq, compact key", Operation::Verify),
    ]
}
