//! Timing a contest. The contenders take turns, so that a busy machine slows them all alike.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::{Contender, Contest};

const TURN: Duration = Duration::from_millis(8);

/// A contender that needs this long for one call gets no warm-up, and fewer turns.
const PATIENCE: Duration = Duration::from_millis(200);

/// The medians of one contest.
#[derive(Debug)]
pub struct Outcome {
    /// That of the contest.
    pub name: String,
    /// Our time for one operation, in microseconds.
    pub micros: f64,
    /// The same in cycles of the core's clock.
    pub cycles: f64,
    /// The name of each rival, and its microseconds.
    pub rivals: Vec<(String, f64)>,
}

impl Contest {
    /// Gives each contender up to so many `turns`.
    pub fn time(self, turns: u16) -> Outcome {
        let mut contenders = (self.contenders)();
        contenders.push(Contender::cycles("one cycle", 1));
        let (start, mut times) = (Instant::now(), vec![Vec::new(); contenders.len()]);
        for _ in (0..turns).take_while(|_| start.elapsed() < PATIENCE * turns.into()) {
            for (contender, times) in contenders.iter_mut().zip(&mut times) {
                times.push(contender.take_turn());
            }
        }
        let names = contenders.into_iter().map(|contender| contender.name);
        let mut rivals = Vec::from_iter(names.zip(times.into_iter().map(median)));
        let ((_, micros), (_, cycle)) = (rivals.remove(0), rivals.remove(rivals.len() - 1));
        Outcome { name: self.name, micros, cycles: micros / cycle, rivals }
    }
}

impl Contender {
    /// The mean time of an operation over one turn, in microseconds.
    fn take_turn(&mut self) -> f64 {
        if self.is_cold {
            empty_the_caches();
        }
        let (mut start, mut calls) = (Instant::now(), 1);
        (self.run)();
        if !self.is_cold && start.elapsed() < PATIENCE {
            (start, calls) = (Instant::now(), 0);
            // The clock is read ever more rarely, so that reading it costs nothing.
            while start.elapsed() < TURN {
                let more = calls / 4 + 1;
                (0..more).for_each(|_| (self.run)());
                calls += more;
            }
        }
        start.elapsed().as_secs_f64() * 1e6 / (calls * self.per_call) as f64
    }
}

/// Reads several times more than a core's caches hold.
pub fn empty_the_caches() {
    static BALLAST: LazyLock<Vec<u64>> = LazyLock::new(|| vec![1; 16 << 20]);
    black_box(black_box(&*BALLAST).iter().step_by(8).sum::<u64>());
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
