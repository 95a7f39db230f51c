//! liboqs, whose uov-Is is byte for byte ours.

use oqs::sig::{Algorithm, Sig};

use super::{Entrant, MESSAGES, Operation, message};

const NAME: &str = "liboqs";

pub(super) fn entrants() -> Vec<Entrant> {
    oqs::init();
    let classic = Sig::new(Algorithm::UovOvIs).unwrap();
    let mut all = vec![Entrant::new(NAME, Operation::Keygen, move |_| classic.keypair().unwrap())];
    all.extend(sign_and_verify(Algorithm::UovOvIs, Operation::Sign, Operation::Verify));
    all.extend(sign_and_verify(
        Algorithm::UovOvIsPkcSkc,
        Operation::SignOnce,
        Operation::VerifyOnce,
    ));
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
