//! liboqs, whose uov-Is is byte for byte ours.

use oqs::sig::{Algorithm, Sig};

use crate::{Contender, MESSAGES, Operation, message};

const NAME: &str = "liboqs";

pub(crate) fn contenders() -> Vec<Contender> {
    oqs::init();
    let classic = Sig::new(Algorithm::UovOvIs).unwrap();
    let mut all =
        vec![Contender::new(NAME, Operation::Keygen, move |_| classic.keypair().unwrap())];
    all.extend(sign_and_verify(Algorithm::UovOvIs, Operation::Sign, Operation::Verify));
    all.extend(sign_and_verify(
        Algorithm::UovOvIsPkcSkc,
        Operation::SignOnce,
        Operation::VerifyOnce,
    ));
    all
}

fn sign_and_verify(format: Algorithm, sign: Operation, verify: Operation) -> [Contender; 2] {
    let (signer, verifier) = (Sig::new(format).unwrap(), Sig::new(format).unwrap());
    let (public, secret) = signer.keypair().unwrap();
    let signatures: Vec<_> =
        (0..MESSAGES).map(|i| signer.sign(&message(i), &secret).unwrap()).collect();
    [
        Contender::new(NAME, sign, move |i| signer.sign(&message(i), &secret).unwrap()),
        Contender::new(NAME, verify, move |i| {
            verifier.verify(&message(i), &signatures[i], &public).unwrap()
        }),
    ]
}
