//! Bad input, a lost device, and what is left in memory.

use mq_eval::QuadraticSystem;
use mq_field::{Field, Gf2e32};
use mq_quad::{Error as QuadError, Instance, KEYSTREAM_LIMIT};

use super::{elements, gpu, open};
use crate::buffer::{Buffer, INBOUND, OUTBOUND, WORD};
use crate::job::Job;
use crate::{Batch, Cipher, Error, Form, Gpu, Options, Quad, System, Vector};

fn toy(gpu: &Gpu) -> Quad {
    Quad::new(gpu, &Instance::from_name("toy", 3, 2, 1).unwrap()).unwrap()
}

fn system(variables: usize, equations: usize) -> QuadraticSystem<Gf2e32> {
    QuadraticSystem::from_seed(variables, equations, b"").unwrap()
}

#[test]
fn a_software_adapter_is_opened_only_when_asked_for() {
    match Gpu::new() {
        Ok(gpu) => assert_ne!(gpu.0.device.adapter_info().device_type, wgpu::DeviceType::Cpu),
        Err(error) => assert_eq!(error, Error::NoAdapter { software: false }),
    }
    assert!(matches!(
        Gpu::open(Options { software: true, max_buffer_len: 0 }),
        Err(Error::Size(_))
    ));
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() {
    let Some(gpu) = gpu() else { return };
    let refusal = |key: &[u8], iv: &[u8]| Cipher::new(&toy(gpu), key, iv).unwrap_err();
    assert_eq!(refusal(&[0; 11], &[0]), QuadError::KeyLength { expected: 12, found: 11 }.into());
    assert_eq!(refusal(&[0; 12], &[]), QuadError::IvLength { expected: 1, found: 0 }.into());

    let (mut batch, mut buffers) =
        (Batch::new(&toy(gpu), [([1; 12], [2]); 2]).unwrap(), [[7; 9]; 2]);
    let error = QuadError::BufferCount { streams: 2, buffers: 1 };
    assert_eq!(batch.try_apply_keystreams(&mut buffers[..1]), Err(error.into()));
    batch.skip_to(1, KEYSTREAM_LIMIT - 8);
    let error = QuadError::Exhausted { stream: 1, remaining: 8, requested: 9 };
    assert_eq!(batch.try_apply_keystreams(&mut buffers), Err(error.into()));
    assert_eq!(buffers, [[7; 9]; 2]);
    batch.try_apply_keystreams(&mut [[7; 8]; 2]).unwrap();

    let resident = System::new(gpu, &system(3, 2)).unwrap();
    for (points, values) in [(3, 3), (4, 2), (0, 2), (3, 0)] {
        let result = resident.evaluate_batch(&elements(0, points), &mut elements(0, values));
        assert!(matches!(result, Err(Error::Size(_))));
    }
    for (variables, equations) in [(87, 1), (1, 4000), (50, 800)] {
        let result = System::new(gpu, &system(variables, equations));
        assert!(matches!(result, Err(Error::TooLarge { limit: 0x100_0000, .. })), "{result:?}");
    }

    let zero = |gpu: &Gpu, form, len| Vector::zero(gpu, form, len).unwrap();
    let (mut products, good) = (zero(gpu, Form::Tower, 5), zero(gpu, Form::Tower, 5));
    let mut refusal = |bad| products.set_to_product(&good, &bad).unwrap_err();
    assert!(matches!(refusal(zero(gpu, Form::Tower, 6)), Error::Size(_)));
    assert_eq!(refusal(zero(gpu, Form::Bitsliced, 5)), Error::Mismatch("form"));
    assert_eq!(refusal(zero(&open(1 << 20).unwrap(), Form::Tower, 5)), Error::Mismatch("device"));
    assert!(matches!(Vector::zero(gpu, Form::Tower, usize::MAX), Err(Error::Size(_))));
}

#[test]
fn a_lost_device_is_an_error_from_every_call() {
    let Some(_) = gpu() else { return };
    // Each is once the first to notice.
    for first in 0..6 {
        let gpu = open(1 << 20).unwrap();
        let (quad, resident) = (toy(&gpu), System::new(&gpu, &system(1, 1)).unwrap());
        let mut cipher = Cipher::new(&quad, &[0; 12], &[0]).unwrap();
        let [mut a, b] = [(); 2].map(|()| Vector::zero(&gpu, Form::Polynomial, 9).unwrap());
        let mut message = [7; 20];
        gpu.0.device.destroy();
        for call in (first..6).chain(0..first) {
            let result = match call {
                0 => cipher.try_apply_keystream(&mut message),
                1 => resident.evaluate_batch(&[Gf2e32::ONE], &mut [Gf2e32::ONE]),
                2 => a.set_to_product(&b, &b),
                3 => b.to_vec().map(drop),
                4 => Cipher::new(&quad, &[0; 12], &[0]).map(drop),
                _ => System::new(&gpu, &system(1, 1)).map(drop),
            };
            assert!(matches!(result, Err(Error::Lost(_))), "call {call} gave {result:?}");
        }
        assert_eq!((message, cipher.remaining()), ([7; 20], KEYSTREAM_LIMIT));
    }
}

/// The buffers that have been given up, and of those the ones that are not all zeros.
fn spare_buffers(gpu: &Gpu) -> [usize; 2] {
    let spare = std::mem::take(&mut *gpu.0.pool.lock());
    let is_dirty = |raw: &&wgpu::Buffer| {
        let (words, mut job, mut is_dirty) = (raw.size() as usize / WORD, Job::new(gpu), false);
        gpu.0.pool.lock().splice(.., [(*raw).clone()]);
        let buffer = Buffer::with_usage(gpu, words, raw.usage()).unwrap();
        let search = |bytes: &[u8]| is_dirty = bytes.iter().any(|&byte| byte != 0);
        match raw.usage() {
            INBOUND => buffer.view(gpu.0.queue.submit([]), search).unwrap(),
            _ => job.fetch(&buffer, 0, words).unwrap().read(search).unwrap(),
        }
        is_dirty
    };
    [spare.len(), spare.iter().filter(is_dirty).count()]
}

#[test]
fn every_buffer_is_cleared() {
    let Some(_) = gpu() else { return };
    let gpu = open(16 << 20).unwrap();
    let mut batch = Batch::new(&toy(&gpu), (0..70).map(|iv| ([0x42; 12], [iv]))).unwrap();
    batch.try_apply_keystreams(&mut [[0; 30]; 70]).unwrap();
    Vector::new(&gpu, Form::Bitsliced, &elements(1, 100)).unwrap().to_vec().unwrap();
    drop(batch);
    for usage in [INBOUND, OUTBOUND] {
        assert!(gpu.0.pool.lock().iter().any(|raw| raw.usage() == usage));
    }
    let [all, dirty] = spare_buffers(&gpu);
    assert!(all > 20 && dirty == 0, "{dirty} of {all}");

    let planted = Buffer::public(&gpu, &[0, 0, 1]).unwrap();
    gpu.0.pool.lock().splice(.., [planted.raw.clone()]);
    assert_eq!(spare_buffers(&gpu), [1, 1], "the planted leak must be found");
}

#[test]
fn debug_output_has_no_secret() {
    let Some(gpu) = gpu() else { return };
    let [a, b] = [1, 2].map(|byte| {
        let mut cipher = Cipher::new(&toy(gpu), &[byte; 12], &[byte]).unwrap();
        cipher.try_apply_keystream(&mut [0]).unwrap();
        format!("{cipher:?} {:?}", Vector::new(gpu, Form::Polynomial, &elements(byte.into(), 3)))
    });
    assert_eq!(a, b);
}
