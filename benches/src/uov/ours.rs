//! mq, through its public interface and with the operating system's randomness.

use std::rc::Rc;

use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::{Generate, Scheme, SigningKey, SysRng, VerifyingKey};

use crate::{Contender, MESSAGES, Operation, message};

/// Our contenders, and the rival of a batch: the same signatures, one by one.
pub(crate) fn contenders<S: Scheme>() -> (Vec<Contender>, Contender) {
    let key = SigningKey::<S>::generate();
    let (seed, public) = (key.seed().to_vec(), key.verifying_key());
    let signed: Rc<[_]> = (0..MESSAGES).map(|i| (message(i), key.sign(&message(i)))).collect();
    let shared = || (public.clone(), Rc::clone(&signed));

    let verify = |name, operation| {
        let (public, signed) = shared();
        Contender::new(name, operation, move |i| public.verify(&signed[i].0, &signed[i].1).unwrap())
    };
    let verify_once = {
        let (public, signed) = shared();
        move |i: usize| {
            mq_signatures::verify::<S>(public.as_ref(), &signed[i].0, signed[i].1.as_ref()).unwrap()
        }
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
    let compact = public.to_vec();
    let ours = vec![
        Contender::new("mq", Operation::Keygen, keygen),
        Contender::new("mq", Operation::Sign, move |i| key.sign(&message(i))),
        verify("mq", Operation::Verify),
        Contender::new("mq", Operation::SignOnce, move |i| {
            mq_signatures::sign::<S, _>(&seed, &message(i), &mut SysRng).unwrap()
        }),
        Contender::new("mq", Operation::VerifyOnce, verify_once),
        Contender {
            per_call: MESSAGES,
            ..Contender::new("mq", Operation::VerifyBatch, verify_batch)
        },
        Contender::new("mq", Operation::LoadPublic, move |_| {
            VerifyingKey::<S>::try_from(&compact[..]).unwrap()
        }),
    ];
    (ours, verify("mq, one by one", Operation::VerifyBatch))
}
