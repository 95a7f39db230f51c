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
        let mut time = |backend: &str, operations: Vec<Operation>| {
            operations.into_iter().try_for_each(|mut operation| {
                let [nanos, cycles] =
                    measure(&mut operation)?.map(|figure| (figure * 100.0).round() / 100.0);
                records.push(json!({
                    "scheme": set.name, "operation": operation.name, "backend": backend,
                    "nanos": nanos, "cycles": cycles,
                }));
                anyhow::Ok(())
            })
        };
        time(Backend::active().name(), (set.operations)())?;
        #[cfg(feature = "gpu")]
        time("gpu", catalog::gpu::operations(set.name)?)?;
    }
    terminal::records(&records, *json)
}

/// The medians of the nanoseconds and of the cycles, over turns that follow one call to warm up.
fn measure(operation: &mut Operation) -> Result<[f64; 2]> {
    (operation.run)(0)?;
    let (mut calls, mut turns) = (1, [[0.0; 2]; TURNS]);
    for turn in &mut turns {
        let (first, start) = (calls, Instant::now());
        // The clock is read ever more rarely, so that reading it costs nothing.
        while start.elapsed() < TURN {
            let end = calls + (calls - first) / 4 + 1;
            (calls..end).try_for_each(&mut operation.run)?;
            calls = end;
        }
        let nanos =
            start.elapsed().as_nanos() as f64 / ((calls - first) * operation.per_call) as f64;
        *turn = [nanos, nanos / nanos_per_cycle()];
    }
    Ok([0, 1].map(|unit| {
        let mut figures = turns.map(|turn| turn[unit]);
        figures.sort_by(f64::total_cmp);
        figures[TURNS / 2]
    }))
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
