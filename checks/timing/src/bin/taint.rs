//! Marks the secrets as undefined, so that Valgrind reports each branch and address that depends on one.
//!
//! Build it with `--cfg mq_taint`. The leaks that it plants are on each operation's result, and so they also show
//! that the marks came through the whole operation.

use std::hint::black_box;
use std::process::ExitCode;

use crabgrind::memcheck::MemState;
use crabgrind::valgrind::count_errors;
use mq_arch::Backend;
use mq_timing::{Secret, cases, mark};

#[inline(never)]
fn planted_branch(byte: u8) {
    if black_box(byte) & 1 == 1 {
        std::thread::yield_now();
    }
}

#[inline(never)]
fn planted_index(byte: u8) {
    black_box(black_box(&[0u8; 256])[usize::from(byte)]);
}

fn reports<T>(work: impl FnOnce() -> T) -> (usize, T) {
    let (before, result) = (count_errors(), work());
    (count_errors() - before, result)
}

fn main() -> ExitCode {
    let backends = Vec::from_iter(Backend::available());
    println!("back ends that Valgrind runs: {backends:?}");
    assert!(backends.len() > 1, "no vector back end would be checked");
    let mut secret: Secret = std::array::from_fn(|i| (i * i + 1) as u8);
    mark(&mut secret, MemState::Undefined);

    let mut failures = 0;
    for case in cases(&Vec::from_iter(std::env::args().skip(1))) {
        for backend in &backends {
            let (leaks, byte) = reports(|| backend.scope(|| (case.set_up)(&secret)(&secret)));
            let caught = [planted_branch, planted_index].map(|leak| reports(|| leak(byte)).0 > 0);
            if leaks > 0 || caught != [true; 2] {
                println!(
                    "FAILED {} on {backend}: {leaks} leaks; planted branch and index caught: {caught:?}",
                    case.name
                );
                failures += 1;
            }
        }
        println!("checked {}", case.name);
    }
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
