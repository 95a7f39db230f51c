//! The peers of MAYO. All are of round 2, and so do slightly different work: they have no linear term, and
//! their MAYO1 and MAYO2 have other sizes.

use std::path::PathBuf;

use mq_signatures::signature::{Signer, Verifier};
use mq_signatures::{SysRng, rand_core::UnwrapErr};
use oqs::sig::Algorithm;
use pq_mayo::{KeyPair, MayoParameter};

use super::nist::{Keyed, Library, room_with};
use super::{Entrant, MESSAGES, Operation, liboqs, message};

/// The peers of the set with that `number`, which the crates call `P` and `algorithm`.
pub(super) fn entrants<P: MayoParameter + 'static>(
    number: u8,
    algorithm: Algorithm,
) -> Result<Vec<Entrant>, libloading::Error> {
    let mut all = Vec::new();
    if let Some(folder) = std::env::var_os("MAYO_LIBS") {
        let path = PathBuf::from(folder).join(format!("mayo-{number}.so"));
        all.extend(mayo_c(Library::load(
            path.as_os_str(),
            &format!("pqmayo_MAYO_{number}_avx2_"),
        )?));
    }
    all.extend(liboqs::entrants(algorithm, algorithm));
    all.extend(pq_mayo::<P>());
    Ok(all)
}

/// Its interface has only compact keys.
fn mayo_c(library: Library) -> [Entrant; 3] {
    const NAME: &str = "MAYO-C, AVX2";
    let mut keys = [room_with(&[]), room_with(&[])];
    library.keypair(&mut keys);
    let (mut open, mut sign) =
        (Keyed::new(library.open, &keys[0]), Keyed::new(library.sign, &keys[1]));
    let signed = Vec::from_iter((0..MESSAGES).map(|i| sign.apply(&message(i)).to_vec()));
    [
        Entrant::new(NAME, Operation::Keygen, move |_| library.keypair(&mut keys)),
        Entrant::new(NAME, Operation::SignOnce, move |i| sign.apply(&message(i)).len()),
        Entrant::new(NAME, Operation::VerifyOnce, move |i| open.apply(&signed[i]).len()),
    ]
}

fn pq_mayo<P: MayoParameter + 'static>() -> [Entrant; 5] {
    const NAME: &str = "pq-mayo";
    let generate = || KeyPair::<P>::generate(&mut UnwrapErr(SysRng)).unwrap();
    let pair = generate();
    let (secret, public) = (pair.signing_key().clone(), pair.verifying_key().clone());
    let (prepared_secret, mut prepared_public) = (secret.expand(), public.expand().context());
    let signatures = Vec::from_iter((0..MESSAGES).map(|i| secret.sign(&message(i))));
    let copies = signatures.clone();
    [
        Entrant::new(NAME, Operation::Keygen, move |_| generate()),
        Entrant::new(NAME, Operation::Sign, move |i| prepared_secret.sign(&message(i))),
        Entrant::new(NAME, Operation::Verify, move |i| {
            prepared_public.verify(&message(i), &copies[i]).unwrap()
        }),
        Entrant::new(NAME, Operation::SignOnce, move |i| secret.sign(&message(i))),
        Entrant::new(NAME, Operation::VerifyOnce, move |i| {
            public.verify(&message(i), &signatures[i]).unwrap()
        }),
    ]
}
