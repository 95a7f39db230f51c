//! Times each operation on one fixed secret and on random ones, in a random order, and compares the two by Welch's
//! t-test. This is the method of dudect, and it runs on every back end that the CPU has.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use mq_arch::Backend;
use mq_timing::{Operation, Secret, cases};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

/// Past this, |t| is no accident.
const THRESHOLD: f64 = 10.0;

/// Compares the times for a fixed secret and for random ones
#[derive(Parser)]
struct Arguments {
    /// Run only the cases whose names have one of these
    filters: Vec<String>,
    /// The least time for each case and back end
    #[arg(long, default_value_t = 2)]
    seconds: u64,
}

/// Whether the secret was the fixed one, and the time in units of the median of its round.
type Sample = (bool, f64);

fn time(operation: &Operation, secret: &Secret) -> f64 {
    let start = Instant::now();
    black_box(operation(black_box(secret)));
    start.elapsed().as_nanos() as f64
}

/// The largest |t| among the fastest half, and the fastest 80%. That leaves out interruptions, and the signatures
/// that need a second try, which is public.
fn largest_t(samples: &mut [Sample]) -> f64 {
    samples.sort_by(|a, b| a.1.total_cmp(&b.1));
    let welch = |kept: &[Sample]| {
        let [fixed, random] = [true, false].map(|class| {
            let times = Vec::from_iter(
                kept.iter().filter(|sample| sample.0 == class).map(|sample| sample.1),
            );
            let (count, mean) =
                (times.len() as f64, times.iter().sum::<f64>() / times.len() as f64);
            (
                mean,
                times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count,
            )
        });
        let t = (fixed.0 - random.0).abs() / (fixed.1 + random.1).sqrt();
        // One class alone is the fastest.
        if t.is_nan() { f64::INFINITY } else { t }
    };
    [50, 80]
        .map(|percent| welch(&samples[..samples.len() * percent / 100]))
        .into_iter()
        .fold(0.0, f64::max)
}

/// Samples until a leak of 2% of the time would show, and for at least `duration`. Returns the samples' number, their
/// |t|, and what that is with such a leak added for the fixed secret.
fn examine(operation: &Operation, duration: Duration, rng: &mut ChaCha8Rng) -> (usize, f64, f64) {
    // The fastest of a few, so that it needs no second try.
    let best = |secret: &Secret| (0..3).map(|_| time(operation, secret) as u64).min();
    let fixed = (0..4).map(|byte| [byte; _]).min_by_key(best).unwrap();
    let (mut samples, start) = (Vec::new(), Instant::now());
    loop {
        let turn = Instant::now();
        while turn.elapsed() < duration {
            // The inputs are made first, so that making them cannot set the classes apart.
            let inputs = [(); 32].map(|()| {
                let mut secret: Secret = [0; _];
                rng.fill_bytes(&mut secret);
                if rng.next_u32() & 1 == 1 { (true, fixed) } else { (false, secret) }
            });
            let mut round =
                inputs.each_ref().map(|(is_fixed, secret)| (*is_fixed, time(operation, secret)));
            // The load of a shared machine drifts by more than a leak would show.
            let median = round.select_nth_unstable_by(16, |a, b| a.1.total_cmp(&b.1)).1.1;
            samples.extend(round.map(|(is_fixed, time)| (is_fixed, time / median)));
        }
        let leak =
            |&(is_fixed, time): &Sample| (is_fixed, if is_fixed { 1.02 * time } else { time });
        let planted = largest_t(&mut Vec::from_iter(samples.iter().map(leak)));
        if planted > THRESHOLD && samples.len() >= 200 || start.elapsed() > 100 * duration {
            return (samples.len(), largest_t(&mut samples), planted);
        }
    }
}

fn main() -> ExitCode {
    let Arguments { filters, seconds } = Arguments::parse();
    let (rng, mut failures) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    let cap = Backend::from_environment().expect("MQ_BACKEND names a back end");
    // Valgrind checks the slower back ends better than this can.
    for backend in Backend::available()
        .filter(|&backend| backend == cap || backend.has_gfni() && cap.has_gfni())
    {
        for case in cases(&filters) {
            let (samples, t, planted) = backend
                .scope(|| examine(&(case.set_up)(&[7; _]), Duration::from_secs(seconds), rng));
            let verdict = if t < THRESHOLD && planted > THRESHOLD { "ok" } else { "FAILED" };
            println!(
                "{backend:12}{:30}{samples:9} samples, |t| {t:5.1}, with a leak {planted:6.1}: {verdict}",
                case.name
            );
            failures += usize::from(verdict != "ok");
        }
    }
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
