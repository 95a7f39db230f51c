//! `speed`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish};
use mq_signatures::Backend;
use serde_json::json;

use crate::arguments::Speed;
use crate::catalog::{self, Operation};
use crate::terminal;

const TURNS: usize = 7;
const TURN: Duration = Duration::from_millis(5);

pub fn speed(Speed { schemes, json }: &Speed) -> Result<()> {
    let all = catalog::all();
    let find = |name: &String| {
        let set = all.iter().find(|set| set.name.eq_ignore_ascii_case(name));
        set.with_context(|| format!("no scheme is called {name:?}; `mqc schemes` lists them"))
    };
    let sets = match schemes.is_empty() {
        true => Vec::from_iter(&all),
        false => schemes.iter().map(find).collect::<Result<_>>()?,
    };
    let bar = ProgressBar::new(sets.len() as u64).with_finish(ProgressFinish::AndClear);
    let mut records = Vec::new();
    for set in bar.wrap_iter(sets.into_iter()) {
        for mut operation in (set.operations)() {
            let [nanos, cycles] =
                measure(&mut operation).map(|figure| (figure * 10.0).round() / 10.0);
            let (name, backend) = (operation.name, Backend::active().name());
            records.push(json!({
                "scheme": set.name, "operation": name, "backend": backend, "nanos": nanos, "cycles": cycles,
            }));
        }
    }
    terminal::records(&records, *json)
}

/// The medians of the nanoseconds and of the cycles, over turns that follow one call to warm up.
fn measure(operation: &mut Operation) -> [f64; 2] {
    (operation.run)(0);
    let mut calls = 1;
    let turns = [(); TURNS].map(|()| {
        let (first, start) = (calls, Instant::now());
        // The clock is read ever more rarely, so that reading it costs nothing.
        while start.elapsed() < TURN {
            let end = calls + (calls - first) / 4 + 1;
            (calls..end).for_each(&mut operation.run);
            calls = end;
        }
        let nanos =
            start.elapsed().as_nanos() as f64 / ((calls - first) * operation.per_call) as f64;
        [nanos, nanos / nanos_per_cycle()]
    });
    [0, 1].map(|unit| {
        let mut figures = turns.map(|turn| turn[unit]);
        figures.sort_by(f64::total_cmp);
        figures[TURNS / 2]
    })
}

/// From a chain of multiplications, which take three cycles each on current x86-64 processors.
fn nanos_per_cycle() -> f64 {
    const LINKS: u32 = 100_000;
    let start = Instant::now();
    black_box(
        (0..LINKS).fold(black_box(3), |word: u64, _| mq_arch::opaque(word.wrapping_mul(word))),
    );
    start.elapsed().as_nanos() as f64 / f64::from(3 * LINKS)
}
