//! The signature schemes. UOV is beside pqov, liboqs and two standard schemes.

mod liboqs;
mod ours;
mod papers;
mod pqov;
mod rainbow;
mod standards;

use std::error::Error;

use mq_signatures::uov::{UovIII, UovIp, UovIs, UovScheme, UovV};

use crate::{Contender, Contest, INPUTS as MESSAGES};

/// What is timed.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Operation {
    /// Making a key pair that is ready to sign, and freeing it.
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
}

impl Operation {
    const ALL: [Self; 7] = [
        Self::Keygen,
        Self::Sign,
        Self::Verify,
        Self::SignOnce,
        Self::VerifyOnce,
        Self::VerifyBatch,
        Self::LoadPublic,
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

pub(crate) fn contests() -> Result<Vec<Contest>, Box<dyn Error>> {
    let mut all = of_scheme::<UovIs>([liboqs::entrants(), standards::entrants()])?;
    all.extend(of_scheme::<UovIp>([])?);
    all.extend(of_scheme::<UovIII>([])?);
    all.extend(of_scheme::<UovV>([])?);
    all.extend(papers::contests()?);
    Ok(all)
}

fn of_scheme<S: UovScheme>(
    others: impl IntoIterator<Item = Vec<Entrant>>,
) -> Result<Vec<Contest>, Box<dyn Error>> {
    let mut peers = pqov::entrants::<S>()?;
    peers.extend(others.into_iter().flatten());
    let mut ours = ours::entrants::<S>();
    peers.extend(ours.pop());
    let contest = |Entrant(operation, ours)| {
        let rivals = peers.extract_if(.., |peer| peer.0 == operation).map(|peer| peer.1);
        let contenders = [ours].into_iter().chain(rivals).collect();
        Contest::new(format!("{}/{}", S::NAME, operation.name()), || contenders)
    };
    Ok(ours.into_iter().map(contest).collect())
}
