//! The contests under Criterion, for confidence intervals and saved baselines.

use std::time::Duration;

use criterion::{BatchSize, Criterion, Throughput};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for contest in mq_benches::contests()? {
        let mut group = criterion.benchmark_group(contest.name);
        for mut contender in (contest.contenders)() {
            group.throughput(Throughput::Elements(contender.per_call as u64));
            group.bench_function(contender.name, |bencher| match contender.is_cold {
                true => bencher.iter_batched(
                    mq_benches::empty_the_caches,
                    |()| (contender.run)(),
                    BatchSize::PerIteration,
                ),
                false => bencher.iter(&mut contender.run),
            });
        }
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}
