//! Prints our time, each peer's and the ratio.
//!
//! The contenders take turns, so that a busy machine slows them all alike.

use std::error::Error;
use std::time::{Duration, Instant};

use clap::Parser;
use mq_benches::Contender;

/// Times mq beside its peers.
#[derive(Parser)]
struct Arguments {
    /// Time only what has one of these in its name, such as `uov-is/` or `verify`
    filters: Vec<String>,
    /// The turns of each contender, of which the median is printed
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u16).range(1..))]
    turns: u16,
}

const TURN: Duration = Duration::from_millis(8);

/// A contender that needs this long for one call gets no warm-up, and fewer turns.
const PATIENCE: Duration = Duration::from_millis(200);

/// The mean time of an operation over one turn, in microseconds, with the cache warm.
fn take_turn(contender: &mut Contender) -> f64 {
    let (mut start, mut calls) = (Instant::now(), 1);
    (contender.run)();
    if start.elapsed() < PATIENCE {
        (start, calls) = (Instant::now(), 0);
    }
    // The clock is read ever more rarely, so that reading it costs nothing.
    while start.elapsed() < TURN {
        let more = calls / 4 + 1;
        (0..more).for_each(|_| (contender.run)());
        calls += more;
    }
    start.elapsed().as_secs_f64() * 1e6 / (calls * contender.per_call) as f64
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn four_digits(time: f64) -> String {
    format!("{time:.*}", (3.0 - time.log10().floor()).max(0.0) as usize)
}

fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { filters, turns } = Arguments::parse();
    let mut contests = mq_benches::contests()?;
    contests.retain(|contest| {
        filters.is_empty() || filters.iter().any(|filter| contest.name.contains(filter))
    });

    println!("back end: {}", mq_signatures::Backend::active());
    println!(
        "{:36}{:>12}{:>12}  {:34}{:>12}{:>10}",
        "", "mq µs", "mq cycles", "peer", "peer µs", "ratio"
    );
    for contest in contests {
        let mut contenders = (contest.contenders)();
        contenders.push(Contender::cycles("one cycle", 1));
        let (start, mut times) = (Instant::now(), vec![Vec::new(); contenders.len()]);
        for _ in (0..turns).take_while(|_| start.elapsed() < PATIENCE * turns.into()) {
            for (contender, times) in contenders.iter_mut().zip(&mut times) {
                times.push(take_turn(contender));
            }
        }
        let mut times: Vec<f64> = times.into_iter().map(median).collect();
        let cycles = times[0] / times.pop().unwrap_or(f64::NAN);
        let ours =
            format!("{:36}{:>12}{:>12}", contest.name, four_digits(times[0]), four_digits(cycles));
        if times.len() == 1 {
            println!("{ours}");
        }
        for (peer, &time) in contenders.iter().zip(&times).skip(1) {
            println!("{ours}  {:34}{:>12}{:9.2}×", peer.name, four_digits(time), time / times[0]);
        }
    }
    Ok(())
}
