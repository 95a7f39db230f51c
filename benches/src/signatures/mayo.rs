//! The peers of MAYO. The two crates are of round 2, and so do slightly different work: they have no linear term,
//! and their MAYO1 and MAYO2 have other sizes.

use std::error::Error;
use std::path::PathBuf;

use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::{Backend, Generate, Scheme, SigningKey, SysRng, rand_core::UnwrapErr};
use oqs::sig::Algorithm;
use pq_mayo::{KeyPair, MayoParameter};

use super::nist::{Keyed, Library, room_with};
use super::{Entrant, MESSAGES, Operation, liboqs, message};

/// The peers of `S`, which the crates call `P` and `algorithm`.
pub(super) fn entrants<S: Scheme, P: MayoParameter + 'static>(
    algorithm: Algorithm,
) -> Result<Vec<Entrant>, Box<dyn Error>> {
    let mut all = mayo_c::<S>()?;
    all.extend(liboqs::entrants(algorithm, algorithm));
    all.extend(pq_mayo::<P>());
    Ok(all)
}

/// The submitters' code, in the build that matches our own back end. Its interface has only compact keys.
fn mayo_c<S: Scheme>() -> Result<Vec<Entrant>, Box<dyn Error>> {
    let Some(folder) = std::env::var_os("MAYO_LIBS") else { return Ok(Vec::new()) };
    let backend = Backend::active();
    let build = if backend.has_gfni() { backend.to_string() } else { "avx2".into() };
    let path = PathBuf::from(folder).join(format!("{build}-{}.so", S::NAME));
    let prefix = format!("pqmayo_{}_{build}_", S::NAME.to_uppercase()).replace('-', "_");
    let (library, name) = (Library::load(path.as_os_str(), &prefix)?, format!("MAYO-C, {build}"));

    // It gets our keys, and each checks a signature of the other: so both do the same job.
    let key = SigningKey::<S>::generate();
    let (public, mut keys) = (key.verifying_key(), [room_with(&[]), room_with(&[])]);
    let (mut open, mut sign) =
        (Keyed::new(library.open, public.as_ref()), Keyed::new(library.sign, key.seed()));
    let signed = Vec::from_iter((0..MESSAGES).map(|i| sign.apply(&message(i)).to_vec()));
    mq_signatures::verify::<S>(public.as_ref(), &message(0), &signed[0][..S::SIGNATURE_LEN])?;
    open.apply(&[key.sign(&message(0)).as_ref(), &message(0)].concat());
    Ok(vec![
        Entrant::new(&name, Operation::Keygen, move |_| library.keypair(&mut keys)),
        Entrant::new(&name, Operation::SignOnce, move |i| sign.apply(&message(i)).len()),
        Entrant::new(&name, Operation::VerifyOnce, move |i| open.apply(&signed[i]).len()),
    ])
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
