//! The operations that are timed, each beside the same operation of its peers.

mod encryption;
mod goals;
mod quad;
mod routes;
mod service;
mod signatures;
mod timing;
mod toolbox;

use std::error::Error;
use std::hint::black_box;

pub use goals::{Goal, goals};
pub use timing::{Outcome, empty_the_caches};

/// The inputs that each contender goes round. With only one, a branch predictor learns it.
const INPUTS: usize = 256;

/// One implementation of one operation.
pub struct Contender {
    /// The library or the method.
    pub name: String,
    /// How many operations one call of `run` does.
    pub per_call: usize,
    /// Whether the caches are emptied before each call.
    pub is_cold: bool,
    /// Does the operation on the next input.
    pub run: Box<dyn FnMut()>,
}

impl Contender {
    /// `work` gets the number of an input, below [`INPUTS`].
    fn new<T>(name: &str, mut work: impl FnMut(usize) -> T + 'static) -> Self {
        let mut index = 0;
        let run = move || {
            index = (index + 1) % INPUTS;
            black_box(work(black_box(index)));
        };
        Self { name: name.into(), per_call: 1, is_cold: false, run: Box::new(run) }
    }

    /// Takes `cycles` of the core's clock, as a chain of multiplications that take three each.
    fn cycles(name: &str, cycles: usize) -> Self {
        let per_call = 3 * (30_000 / cycles).max(1);
        let square = |word: u64, _| mq_arch::opaque(word.wrapping_mul(word));
        Self::new(name, move |_| (0..cycles * per_call / 3).fold(black_box(3), square))
            .per_call(per_call)
    }

    /// This, and then a paper's `cycles` unless those are 0.
    fn beside_paper(self, cycles: usize) -> Vec<Self> {
        [self]
            .into_iter()
            .chain((cycles > 0).then(|| Self::cycles("the paper's cycles", cycles)))
            .collect()
    }

    fn per_call(self, per_call: usize) -> Self {
        Self { per_call, ..self }
    }
}

/// One operation, and all who do it.
pub struct Contest {
    /// Such as `uov-is/sign`.
    pub name: String,
    /// Makes the inputs, and returns our contender and then its rivals.
    pub contenders: Box<dyn FnOnce() -> Vec<Contender>>,
}

impl Contest {
    fn new(name: impl Into<String>, contenders: impl FnOnce() -> Vec<Contender> + 'static) -> Self {
        Self { name: name.into(), contenders: Box::new(contenders) }
    }
}

/// All contests.
///
/// # Errors
///
/// If `MQ_BACKEND` names no back end, or `RAINBOW_LIB` does not load.
pub fn contests() -> Result<Vec<Contest>, Box<dyn Error>> {
    mq_signatures::Backend::from_environment()?;
    Ok(signatures::contests()?
        .into_iter()
        .chain(routes::contests())
        .chain(service::contests())
        .chain(encryption::contests())
        .chain(toolbox::contests())
        .chain(quad::contests())
        .collect())
}
