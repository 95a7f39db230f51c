//! How much memory is used, and what is left in it.

mod common;

use std::hint::black_box;

use mq_arch::Backend;
use mq_quad::cipher::{KeyIvInit, StreamCipher};
use mq_quad::rand_core::SeedableRng;
use mq_quad::{Batch, Cipher, ParameterSet, Quad2_160, Quad2_256, QuadRng};
use mq_testing::memory::{
    Inspector, LIVE_BYTES, Secrets, assert_none_freed, assert_none_on_the_stack, on_a_small_stack,
};
use mq_testing::{bytes, on_every_backend};

common::test_every_set!(no_secret_is_left_behind, fits_a_small_stack);

#[global_allocator]
static ALLOCATOR: Inspector = Inspector;

/// The key, the states before and after the first clock, and the start of the keystream.
fn secrets<S: ParameterSet>(key: &[u8], iv: &[u8]) -> Secrets {
    let ([p, q, s0, s1], mut chain) = (S::instance().systems(), vec![key.to_vec()]);
    let set_up = (0..8 * iv.len()).map(|bit| [s0, s1][usize::from(iv[bit / 8] >> (bit % 8) & 1)]);
    for system in set_up.chain(std::iter::repeat_n(p, 8 * iv.len() + 1)) {
        let mut next = key.to_vec();
        system.evaluate_packed(chain.last().unwrap(), &mut next).unwrap();
        chain.push(next);
    }
    let ([first, second], mut block) = (chain.last_chunk().unwrap(), key.to_vec());
    q.evaluate_packed(first, &mut block).unwrap();
    let secrets = [key, first, second, &block].map(|secret| *secret.first_chunk().unwrap());

    Cipher::<S>::try_new(key, iv).unwrap().apply_keystream(&mut block);
    assert!(block.iter().all(|&byte| byte == 0), "these must be the cipher's secrets");
    secrets
}

fn no_secret_is_left_behind<S: ParameterSet>() {
    let (key, iv) = (bytes(1, S::instance().key_len()), bytes(2, S::instance().iv_len()));
    let secrets = secrets::<S>(&key, &iv);
    let alone = |lens: &[usize]| {
        let mut cipher = Cipher::<S>::try_new(&key, &iv).unwrap();
        lens.iter().for_each(|&len| cipher.apply_keystream(black_box(&mut [0x55; 900][..len])));
    };
    let operations: [&dyn Fn(); 4] =
        [&|| alone(&[]), &|| alone(&[1]), &|| alone(&[1, 900]), &|| {
            Batch::<S>::new([(&key, &iv); 3])
                .unwrap()
                .try_apply_keystreams(&mut [[0x55; 30]; 3])
                .unwrap()
        }];
    operations.iter().for_each(|operation| assert_none_freed(&secrets, operation));
    assert_none_freed(&secrets, &|| drop(QuadRng::<S>::from_seed(key[..].try_into().unwrap())));
    on_every_backend(|| {
        operations.iter().for_each(|operation| assert_none_on_the_stack(&secrets, operation))
    });
}

/// CI runs this in the profiles `unoptimized` and `release` too.
fn fits_a_small_stack<S: ParameterSet>() {
    for backend in Backend::available() {
        on_a_small_stack(backend, || {
            // More blank clocks would only repeat the same call.
            let instance = S::instance().clone().with_blank_clocks(1);
            let (key, iv) = (bytes(1, instance.key_len()), bytes(2, instance.iv_len()));
            instance.keystream(&key, &iv).unwrap().apply_keystream(&mut vec![
                0;
                66 * instance
                    .block_len()
            ]);
        });
    }
}

#[test]
fn streams_share_their_systems() {
    let new = || Cipher::<Quad2_256>::new(&[1; 32].into(), &[2; 16].into());
    std::thread::spawn(new).join().unwrap();
    let (before, mut cipher) = (LIVE_BYTES.get(), new());
    assert_eq!(LIVE_BYTES.get() - before, 32);
    cipher.apply_keystream(&mut vec![0; 100_000]);
    assert!(LIVE_BYTES.get() - before <= 32 + 16 * 1024);
}

#[test]
fn debug_output_is_the_same_for_every_key() {
    let cipher = Cipher::<Quad2_160>::new(&[1; 20].into(), &[2; 10].into());
    assert_eq!(format!("{cipher:?}"), r#"Cipher { set: "quad-2-160", .. }"#);
    assert_eq!(
        format!("{:?}", Batch::from_iter([cipher])),
        r#"Batch { set: "quad-2-160", streams: 1, .. }"#
    );
    assert_eq!(
        format!("{:?}", QuadRng::<Quad2_160>::seed_from_u64(1)),
        r#"QuadRng { set: "quad-2-160", .. }"#
    );
    let keystream = Quad2_160::instance().keystream(&[1; 20], &[2; 10]).unwrap();
    assert_eq!(format!("{keystream:?}"), "Keystream { instance: QUAD(2^1, 160, 160), .. }");
}
