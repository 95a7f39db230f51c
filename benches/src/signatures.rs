//! The signature schemes. UOV and MAYO are beside their submitters' code and other libraries.

mod liboqs;
mod mayo;
mod nist;
mod ours;
mod papers;
mod pqov;
mod rainbow;
mod standards;

use std::error::Error;

use mq_signatures::Scheme;
use mq_signatures::mayo::{Mayo1, Mayo2, Mayo3, Mayo5};
use mq_signatures::uov::{UovIII, UovIp, UovIs, UovV};
use oqs::sig::Algorithm;

use crate::{Contender, Contest, INPUTS as MESSAGES};

/// What is timed.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Operation {
    /// Making a key pair, and freeing it. Except in MAYO, its secret key is prepared.
    Keygen,
    /// Signing with a prepared key.
    Sign,
    /// Verifying with a prepared key.
    Verify,
    /// Signing once with a compact key.
    SignOnce,
    /// Verifying once with a compact key.
    VerifyOnce,
    /// Verifying [`MESSAGES`] signatures in one call. The time is for each.
    VerifyBatch,
    /// Preparing a compact public key.
    LoadPublic,
    /// Loading a seed as a key, and making its first signature.
    LoadAndSign,
}

impl Operation {
    const ALL: [Self; 8] = [
        Self::Keygen,
        Self::Sign,
        Self::Verify,
        Self::SignOnce,
        Self::VerifyOnce,
        Self::VerifyBatch,
        Self::LoadPublic,
        Self::LoadAndSign,
    ];

    /// The name in tables and filters.
    fn name(self) -> &'static str {
        match self {
            Self::Keygen => "keygen",
            Self::Sign => "sign",
            Self::Verify => "verify",
            Self::SignOnce => "sign-once",
            Self::VerifyOnce => "verify-once",
            Self::VerifyBatch => "verify-batch",
            Self::LoadPublic => "load-public",
            Self::LoadAndSign => "load-and-sign",
        }
    }
}

fn message(index: usize) -> [u8; 32] {
    [index as u8; 32]
}

/// A contender, with the operation for which it is entered.
struct Entrant(Operation, Contender);

impl Entrant {
    fn new<T>(name: &str, operation: Operation, work: impl FnMut(usize) -> T + 'static) -> Self {
        Self(operation, Contender::new(name, work))
    }
}

/// The peers of one set.
type Peers = fn() -> Result<Vec<Entrant>, Box<dyn Error>>;

pub(crate) fn contests() -> Result<Vec<Contest>, Box<dyn Error>> {
    let all = [
        of_scheme::<UovIs>(|| {
            let mut all = pqov::entrants::<UovIs>()?;
            all.extend(liboqs::entrants(Algorithm::UovOvIs, Algorithm::UovOvIsPkcSkc));
            all.extend(standards::entrants());
            Ok(all)
        }),
        of_scheme::<UovIp>(pqov::entrants::<UovIp>),
        of_scheme::<UovIII>(pqov::entrants::<UovIII>),
        of_scheme::<UovV>(pqov::entrants::<UovV>),
        of_scheme::<Mayo1>(|| mayo::entrants::<Mayo1, pq_mayo::Mayo1>(Algorithm::Mayo1)),
        of_scheme::<Mayo2>(|| mayo::entrants::<Mayo2, pq_mayo::Mayo2>(Algorithm::Mayo2)),
        of_scheme::<Mayo3>(|| mayo::entrants::<Mayo3, pq_mayo::Mayo3>(Algorithm::Mayo3)),
        of_scheme::<Mayo5>(|| mayo::entrants::<Mayo5, pq_mayo::Mayo5>(Algorithm::Mayo5)),
        papers::contests()?,
    ];
    Ok(all.into_iter().flatten().collect())
}

fn of_scheme<S: Scheme>(peers: Peers) -> Vec<Contest> {
    let contest = |operation: Operation, is_cold| {
        let name =
            format!("{}/{}{}", S::NAME, operation.name(), if is_cold { "-cold" } else { "" });
        Contest::new(name, move || {
            let peers = peers().expect("the peers that the environment names must load");
            let entered = ours::entrants::<S>()
                .into_iter()
                .chain(peers)
                .filter(|entrant| entrant.0 == operation);
            entered.map(|entrant| Contender { is_cold, ..entrant.1 }).collect()
        })
    };
    let cold = [Operation::Sign, Operation::Verify].map(|operation| contest(operation, true));
    Operation::ALL.map(|operation| contest(operation, false)).into_iter().chain(cold).collect()
}
