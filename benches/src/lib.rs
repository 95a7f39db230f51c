//! The operations that are timed, each beside the same operation of its peers.

mod liboqs;
mod ours;
mod pqov;
mod standards;

use std::error::Error;
use std::hint::black_box;

use mq_signatures::Scheme;
use mq_signatures::uov::{UovIII, UovIp, UovIs, UovV};

/// What is timed.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Operation {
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
    /// The name in tables and filters.
    pub fn name(self) -> &'static str {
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

/// One implementation of one operation.
pub struct Contender {
    /// The library.
    pub name: &'static str,
    /// What it does.
    pub operation: Operation,
    /// How many operations one call of `run` does.
    pub per_call: usize,
    /// Does the operation on the next input.
    pub run: Box<dyn FnMut()>,
}

/// The inputs that each contender goes round. With only one, a branch predictor learns it.
pub const MESSAGES: usize = 256;

fn message(index: usize) -> [u8; 32] {
    [index as u8; 32]
}

impl Contender {
    /// `work` gets the number of a [`message`].
    fn new<T>(
        name: &'static str,
        operation: Operation,
        mut work: impl FnMut(usize) -> T + 'static,
    ) -> Self {
        let mut index = 0;
        let run = move || {
            index = (index + 1) % MESSAGES;
            black_box(work(black_box(index)));
        };
        Self { name, operation, per_call: 1, run: Box::new(run) }
    }
}

/// One operation of one scheme.
pub struct Contest {
    /// `scheme/operation`.
    pub name: String,
    /// Ours, and then the peers.
    pub contenders: Vec<Contender>,
}

/// All contests.
///
/// # Errors
///
/// If `MQ_BACKEND` names no back end, or `PQOV_LIBS` is set and a library in it does not load.
pub fn contests() -> Result<Vec<Contest>, Box<dyn Error>> {
    mq_signatures::Backend::from_environment()?;
    let mut all = of_scheme::<UovIs>([liboqs::contenders(), standards::contenders()])?;
    all.extend(of_scheme::<UovIp>([])?);
    all.extend(of_scheme::<UovIII>([])?);
    all.extend(of_scheme::<UovV>([])?);
    Ok(all)
}

fn of_scheme<S: Scheme>(
    others: impl IntoIterator<Item = Vec<Contender>>,
) -> Result<Vec<Contest>, Box<dyn Error>> {
    let mut peers = pqov::contenders::<S>()?;
    peers.extend(others.into_iter().flatten());
    let (ours, one_by_one) = ours::contenders::<S>();
    peers.push(one_by_one);
    let contest = |ours: Contender| {
        let operation = ours.operation;
        let rivals = peers.extract_if(.., |peer| peer.operation == operation);
        Contest {
            name: format!("{}/{}", S::NAME, operation.name()),
            contenders: [ours].into_iter().chain(rivals).collect(),
        }
    };
    Ok(ours.into_iter().map(contest).collect())
}
