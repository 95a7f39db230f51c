//! What the tests, the fuzz targets and the benchmarks share.

pub mod differential;
pub mod fields;
pub mod kat;
mod laws;
pub mod memory;
pub mod model;
mod rng;

use mq_arch::Backend;
use proptest::test_runner::{Config, RngSeed};
use rand_core::Rng;

pub use laws::examine_field;
pub use mq_trapdoor::Drbg;
pub use rng::{FailingRng, Replay, RngFailure, Script, Stream};
pub use {mq_field, proptest};

/// Settings for a property test that runs the same `cases` every time.
///
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override them.
pub fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(0x6d71);
    proptest::test_runner::contextualize_config(Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Config::default()
    })
}

/// `len` bytes that look random and depend only on `seed`.
pub fn bytes(seed: u64, len: usize) -> Vec<u8> {
    source(seed)(len)
}

/// Gives as many such bytes as it is asked for, and others each time.
pub fn source(seed: u64) -> impl FnMut(usize) -> Vec<u8> {
    let mut stream = Stream::new(seed);
    move |len| {
        let mut output = vec![0; len];
        stream.fill_bytes(&mut output);
        output
    }
}

/// Runs `check` on each back end that this CPU has, and names the one on which it panics.
pub fn on_every_backend(mut check: impl FnMut()) {
    struct Blame(Backend);
    impl Drop for Blame {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("that was on the {} back end", self.0);
            }
        }
    }
    for backend in Backend::available() {
        let _blame = Blame(backend);
        backend.scope(&mut check);
    }
}
