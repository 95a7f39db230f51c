//! Checks and times everything on this machine's graphics card:
//! `cargo run --release -p mq-gpu --example measure`.
//!
//! A time is the median of seven calls, after one to warm up. It includes all waiting, and for a system or a
//! keystream all transfers.

use std::time::Instant;

use mq_gpu::mq_eval::QuadraticSystem;
use mq_gpu::mq_field::{Field, Gf2e32};
use mq_gpu::mq_quad::cipher::StreamCipher;
use mq_gpu::mq_quad::insecure::{Quad2e32_32, Quad2e32_48};
use mq_gpu::mq_quad::{self, ParameterSet, Quad2e32_64};
use mq_gpu::{Batch, Error, Form, Gpu, Quad, System, Vector};
use mq_testing::bytes;

const CALLS: usize = 8;

fn seconds<E>(mut call: impl FnMut() -> Result<(), E>) -> Result<f64, E> {
    let mut times = [0.0; CALLS];
    for time in &mut times {
        let start = Instant::now();
        call()?;
        *time = start.elapsed().as_secs_f64();
    }
    times[1..].sort_by(f64::total_cmp);
    Ok(times[CALLS / 2])
}

fn elements(seed: u64, len: usize) -> Vec<Gf2e32> {
    bytemuck::pod_collect_to_vec(&bytes(seed, 4 * len))
}

/// As many as Tanaka, Yasuda and Sakurai time.
fn products(gpu: &Gpu) -> Result<(), Error> {
    const LEN: usize = 1 << 26;
    let (a, b) = (elements(1, LEN), elements(2, LEN));
    let expected = Vec::from_iter(a.iter().zip(&b).map(|(&a, &b)| a * b));
    for form in Form::ALL {
        let (left, right) = (Vector::new(gpu, form, &a)?, Vector::new(gpu, form, &b)?);
        let mut products = Vector::zero(gpu, form, LEN)?;
        let time = seconds(|| products.set_to_product(&left, &right))?;
        assert!(products.to_vec()? == expected, "wrong products in {form:?}");
        println!("{form:?}: {:.0} G products/s (goal for the best: 135)", LEN as f64 / time / 1e9);
    }
    Ok(())
}

fn evaluation(gpu: &Gpu, n: usize, m: usize) -> Result<(), Error> {
    let system = QuadraticSystem::from_seed(n, m, b"measure")?;
    let resident = System::new(gpu, &system)?;
    for count in [1, 32, 33, 1000, 50_000] {
        let points = elements(3, count * n);
        let [mut values, mut expected] = [(); 2].map(|()| vec![Gf2e32::ZERO; count * m]);
        let time = seconds(|| resident.evaluate_batch(&points, &mut values))?;
        let start = Instant::now();
        system.evaluate_batch(&points, &mut expected)?;
        let [gpu, cpu] =
            [time, start.elapsed().as_secs_f64()].map(|time| 1e6 * time / count as f64);
        assert!(values == expected, "wrong values of {resident:?}");
        println!(
            "{n} variables, {m} equations, {count} points: {gpu:.2} µs each (one core: {cpu:.2})"
        );
    }
    Ok(())
}

fn keystream<S: ParameterSet<Field = Gf2e32>>(gpu: &Gpu) -> Result<(), Error> {
    let start = Instant::now();
    let quad = Quad::new(gpu, S::instance())?;
    println!(
        "{}: {:.0} ms to expand and copy the systems",
        S::NAME,
        1e3 * start.elapsed().as_secs_f64()
    );
    for (count, len) in
        [(1, 1 << 20), (1, 4096), (32, 1 << 18), (256, 1 << 16), (2048, 1 << 15), (16_384, 1 << 14)]
    {
        let key_and_iv =
            |i: usize| (bytes(i as u64, quad.key_len()), bytes(!(i as u64), quad.iv_len()));
        let inputs = Vec::from_iter((0..count).map(key_and_iv));
        let start = Instant::now();
        let mut batch = Batch::new(&quad, inputs.iter().map(|(key, iv)| (key, iv)))?;
        let set_up = 1e3 * start.elapsed().as_secs_f64();
        // Small calls are timed together, since most are served from what an earlier one has fetched.
        let (mut buffers, repeats) =
            (vec![vec![0; len]; count], ((1 << 20) / (count * len)).max(1));
        let time =
            seconds(|| (0..repeats).try_for_each(|_| batch.try_apply_keystreams(&mut buffers)))?;
        for i in (0..count).step_by(count / 3 + 1).chain([count - 1]) {
            let (mut reference, mut expected) =
                (mq_quad::Cipher::<S>::try_new(&inputs[i].0, &inputs[i].1)?, vec![0; len]);
            (0..CALLS * repeats).for_each(|_| reference.apply_keystream(&mut expected));
            assert!(buffers[i] == expected, "wrong keystream of {batch:?}");
        }
        let rate = (8 * count * len * repeats) as f64 / time / 1e6;
        println!(
            "{}, {count} × {len} bytes: {rate:.0} Mbit/s, after {set_up:.1} ms of set-up",
            S::NAME
        );
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let gpu = Gpu::new()?;
    println!("{}", gpu.name());
    products(&gpu)?;
    evaluation(&gpu, 64, 64)?;
    evaluation(&gpu, 37, 101)?;
    keystream::<Quad2e32_32>(&gpu)?;
    keystream::<Quad2e32_48>(&gpu)?;
    keystream::<Quad2e32_64>(&gpu)?;
    println!("goals for {}: 40 Mbit/s on one stream, and 2,000 over many", Quad2e32_64::NAME);
    Ok(())
}
