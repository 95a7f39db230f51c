//! liboqs, whose uov-Is is byte for byte ours.

use oqs::sig::{Algorithm, Sig};

use super::{Entrant, MESSAGES, Operation, message};

const NAME: &str = "liboqs";

/// `fastest` is the format with the longest keys that it has, and `compact` that with the shortest.
pub(super) fn entrants(fastest: Algorithm, compact: Algorithm) -> Vec<Entrant> {
    oqs::init();
    let scheme = Sig::new(fastest).unwrap();
    let mut all = vec![Entrant::new(NAME, Operation::Keygen, move |_| scheme.keypair().unwrap())];
    all.extend(sign_and_verify(fastest, Operation::Sign, Operation::Verify));
    all.extend(sign_and_verify(compact, Operation::SignOnce, Operation::VerifyOnce));
    all
}

fn sign_and_verify(format: Algorithm, sign: Operation, verify: Operation) -> [Entrant; 2] {
    let (signer, verifier) = (Sig::new(format).unwrap(), Sig::new(format).unwrap());
    let (public, secret) = signer.keypair().unwrap();
    let signatures: Vec<_> =
        (0..MESSAGES).map(|i| signer.sign(&message(i), &secret).unwrap()).collect();
    [
        Entrant::new(NAME, sign, move |i| signer.sign(&message(i), &secret).unwrap()),
        Entrant::new(NAME, verify, move |i| {
            verifier.verify(&message(i), &signatures[i], &public).unwrap()
        }),
    ]
}
