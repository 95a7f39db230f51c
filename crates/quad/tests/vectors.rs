//! The keystreams that must never change. `vectors.txt` is the plain model's output.

mod common;

use mq_quad::cipher::StreamCipher;
use mq_quad::{Batch, Cipher, ParameterSet};
use mq_testing::model::quad::{GF2, GF2E32, Quad};
use mq_testing::on_every_backend;
use sha2::{Digest, Sha256};

common::test_every_set!(the_model_gives_the_vectors, every_back_end_gives_the_vectors);

const LEN: usize = 1000;

/// Each pattern's name, key and IV.
fn inputs<S: ParameterSet>() -> [(&'static str, Vec<u8>, Vec<u8>); 2] {
    let (key_len, iv_len) = (S::instance().key_len(), S::instance().iv_len());
    [
        ("zeros", vec![0; key_len], vec![0; iv_len]),
        ("count", (0..=255).take(key_len).collect(), (0x80..=255).take(iv_len).collect()),
    ]
}

fn check<S: ParameterSet>(pattern: &str, keystream: &[u8]) {
    let (start, digest) = (hex::encode(&keystream[..16]), hex::encode(Sha256::digest(keystream)));
    let line = format!("{} {pattern} {start} {digest}", S::NAME);
    assert!(
        include_str!("vectors.txt").lines().any(|known| known == line),
        "no such vector:\n{line}"
    );
}

fn the_model_gives_the_vectors<S: ParameterSet>() {
    let (polynomial, n) = match S::NAME.split('-').collect::<Vec<_>>()[..] {
        [_, "2", n] => (GF2, n),
        [_, "16", n] => (0x13, n),
        [_, "256", n] => (0x11b, n),
        [_, "2e32", n] => (GF2E32, n),
        _ => panic!("an unknown field"),
    };
    let model = Quad::new(S::NAME, polynomial, n.parse().unwrap(), n.parse().unwrap());
    for (pattern, key, iv) in inputs::<S>() {
        check::<S>(pattern, &model.keystream(&key, &iv, LEN));
    }
}

fn every_back_end_gives_the_vectors<S: ParameterSet>() {
    let inputs = inputs::<S>();
    on_every_backend(|| {
        for (pattern, key, iv) in &inputs {
            let mut keystream = [0xff; LEN];
            Cipher::<S>::try_new(key, iv).unwrap().write_keystream(&mut keystream);
            check::<S>(pattern, &keystream);
        }
        let (streams, mut keystreams) = ([0, 1, 1].map(|i| &inputs[i]), [[0; LEN]; 3]);
        let mut batch = Batch::<S>::new(streams.map(|(_, key, iv)| (key, iv))).unwrap();
        batch.try_apply_keystreams(&mut keystreams).unwrap();
        streams
            .iter()
            .zip(keystreams)
            .for_each(|((pattern, ..), keystream)| check::<S>(pattern, &keystream));
    });
}
