//! The device gives what `mq-field`, `mq-eval` and `mq-quad` give.

use mq_eval::QuadraticSystem;
use mq_field::{Field, Gf2e32};
use mq_quad::cipher::StreamCipher;
use mq_quad::insecure::{Quad2e32_32, Quad2e32_48};
use mq_quad::{Instance, ParameterSet, Quad2e32_64};
use mq_testing::{bytes, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{elements, gpu, open};
use crate::{Batch, Cipher, Form, Gpu, Quad, System, Vector};

#[test]
fn every_form_multiplies() {
    let Some(gpu) = gpu() else { return };
    // Ones everywhere give the most carries.
    let edges = [0, 1, 1 << 31, 0xffff, 0xffff_0000, u32::MAX].map(Gf2e32::new);
    for len in [0, 1, 31, 32, 33, 4099, gpu.max_buffer_len() / 4 + 5] {
        let (mut a, mut b) = (elements(1, len), elements(2, len));
        for i in 0..len.min(36) {
            (a[len - 1 - i], b[len - 1 - i]) = (edges[i / 6], edges[i % 6]);
        }
        let expected = Vec::from_iter(a.iter().zip(&b).map(|(&a, &b)| a * b));
        for form in Form::ALL {
            let [left, right] = [&a, &b].map(|factor| Vector::new(gpu, form, factor).unwrap());
            let mut products = Vector::zero(gpu, form, len).unwrap();
            products.set_to_product(&left, &right).unwrap();
            assert!(products.to_vec().unwrap() == expected, "{form:?}, {len} elements");
        }
    }
}

fn check_system(gpu: &Gpu, variables: usize, equations: usize, counts: &[usize]) {
    let system = QuadraticSystem::<Gf2e32>::from_seed(variables, equations, b"gpu").unwrap();
    let resident = System::new(gpu, &system).unwrap();
    for &count in counts {
        let points = elements(count as u64, count * variables);
        let [mut expected, mut values] = [(); 2].map(|()| vec![Gf2e32::ONE; count * equations]);
        system.evaluate_batch(&points, &mut expected).unwrap();
        resident.evaluate_batch(&points, &mut values).unwrap();
        assert!(values == expected, "{resident:?} at {count} points");
    }
}

#[test]
fn systems_of_any_size_are_evaluated() {
    let Some(gpu) = gpu() else { return };
    check_system(gpu, 0, 3, &[0, 1, 50]);
    check_system(gpu, 13, 9, &[1, 31, 32, 33, 255, 256, 257, 5000]);
    // More strips than threads, and one tile a batch.
    check_system(gpu, 81, 5, &[2, 600]);
    // More points than the rows hold.
    check_system(gpu, 1, 300, &[15_000]);
    proptest!(seeded(12), |(variables in 1..40usize, equations in 1..70usize, counts in (1..33usize, 33..800usize))| {
        check_system(gpu, variables, equations, &[counts.0, counts.1]);
    });
}

/// Each of `calls` has the length of each stream's buffer.
fn check_streams(gpu: &Gpu, instance: &Instance<Gf2e32>, calls: &[Vec<usize>]) {
    let key_and_iv = |i| (bytes(2 * i, instance.key_len()), bytes(2 * i + 1, instance.iv_len()));
    let inputs = Vec::from_iter((0..calls[0].len() as u64).map(key_and_iv));
    let mut batch = Batch::new(&Quad::new(gpu, instance).unwrap(), inputs.clone()).unwrap();
    let mut references =
        Vec::from_iter(inputs.iter().map(|(key, iv)| instance.keystream(key, iv).unwrap()));
    for lens in calls {
        let mut buffers = Vec::from_iter(lens.iter().map(|&len| bytes(7, len)));
        let mut expected = buffers.clone();
        batch.try_apply_keystreams(&mut buffers).unwrap();
        references
            .iter_mut()
            .zip(&mut expected)
            .for_each(|(stream, data)| stream.apply_keystream(data));
        assert!(buffers == expected, "{batch:?}");
    }
    let totals = (0..inputs.len()).map(|i| calls.iter().map(|lens| lens[i] as u64).sum::<u64>());
    assert!(batch.positions().eq(totals));
}

#[test]
fn streams_go_on_wherever_a_call_leaves_them() {
    let Some(gpu) = gpu() else { return };
    let sizes = (1..12usize, 1..12usize, 1..3usize, 0..4usize);
    let calls = (0..100usize).prop_flat_map(|count| vec(vec(0..150usize, count), 1..4));
    proptest!(seeded(10), |((n, r, iv_len, blank_clocks) in sizes, calls in calls)| {
        let instance = Instance::from_name("gpu", n, r, iv_len).unwrap().with_blank_clocks(blank_clocks);
        check_streams(gpu, &instance, &calls);
    });
}

#[test]
fn one_stream_is_read_in_small_pieces_and_in_many_rounds() {
    let Some(gpu) = gpu() else { return };
    let lens = [0, 1, 19, 20, 21].into_iter().chain([13; 100]).chain([50_001, 5, 5000, 200]);
    check_streams(
        gpu,
        &Instance::from_name("gpu", 7, 5, 1).unwrap(),
        &Vec::from_iter(lens.map(|len| vec![len])),
    );
}

#[test]
fn more_streams_than_fit_a_buffer_run_in_groups() {
    let Some(_) = gpu() else { return };
    let calls = [1, 2].map(|call| Vec::from_iter((0..9000).map(|i| call * i % 50)));
    check_streams(&open(256 << 10).unwrap(), &Instance::from_name("gpu", 3, 5, 1).unwrap(), &calls);
}

#[test]
fn the_papers_variant_gives_the_same_bytes() {
    let Some(gpu) = gpu() else { return };
    let instance =
        Quad2e32_32::instance().clone().with_blank_clocks(0).with_reduced_base(2).unwrap();
    check_streams(gpu, &instance, &[vec![700]]);
}

#[test]
fn the_named_sets_give_the_same_bytes() {
    fn check<S: ParameterSet<Field = Gf2e32>>(gpu: &Gpu) {
        let quad = Quad::new(gpu, S::instance()).unwrap();
        let (key, iv) = (bytes(1, quad.key_len()), bytes(2, quad.iv_len()));
        let [mut expected, mut keystream] = [[0; 10_000]; 2];
        mq_quad::Cipher::<S>::try_new(&key, &iv).unwrap().apply_keystream(&mut expected);
        Cipher::new(&quad, &key, &iv).unwrap().try_apply_keystream(&mut keystream).unwrap();
        assert!(keystream == expected, "{}", S::NAME);
    }
    let Some(gpu) = gpu() else { return };
    check::<Quad2e32_32>(gpu);
    check::<Quad2e32_48>(gpu);
    check::<Quad2e32_64>(gpu);
}

#[test]
fn threads_share_a_device() {
    let Some(gpu) = gpu() else { return };
    std::thread::scope(|scope| {
        for variables in 5..9 {
            scope.spawn(move || check_system(gpu, variables, 6, &[3, 90].repeat(5)));
        }
    });
}
