//! The calls that `speed` times, through the interfaces that users have.

use std::hint::black_box;

use mq_encryption::kem::{Decapsulate, Encapsulate};
use mq_encryption::mq_eval::QuadraticSystem;
use mq_encryption::mq_field::Matrix;
use mq_encryption::trapdoor::{Element, Generator, Role};
use mq_quad::cipher::{Iv, Key, KeyIvInit, StreamCipher};
use mq_quad::{Batch, Cipher, ParameterSet};
use mq_signatures::insecure::{BigFieldScheme, LayeredScheme, Solver};
use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::{Generate, Scheme, SigningKey};

/// The inputs that an operation goes round, so that a branch predictor cannot learn one.
const INPUTS: usize = 64;

const STREAMS: usize = 64;
const STREAM_LEN: usize = 16 * 1024;

const WORKS: &str = "the keys and the inputs are our own";

pub struct Operation {
    pub name: &'static str,
    /// The bytes that one call makes, or 1 if the time is not per byte.
    pub per_call: usize,
    /// Is given the number of the call.
    pub run: Box<dyn FnMut(usize) -> anyhow::Result<()>>,
}

fn operation<T>(name: &'static str, mut work: impl FnMut(usize) -> T + 'static) -> Operation {
    let run = move |call| {
        black_box(work(call));
        Ok(())
    };
    Operation { name, per_call: 1, run: Box::new(run) }
}

/// A message or a seed that differs for each `number`.
fn numbered(number: usize) -> [u8; 32] {
    std::array::from_fn(|i| (number as u64).to_le_bytes()[i % 8])
}

fn vectors<F: Element>(len: usize) -> Matrix<F> {
    Matrix::random(INPUTS, len, &mut Generator::new(&[0; 32], Role::Target, 0)).expect(WORKS)
}

pub fn signature<S: Scheme>() -> Vec<Operation> {
    let key = SigningKey::<S>::generate();
    let (public, signed) =
        (key.verifying_key(), Vec::from_iter((0..INPUTS).map(|i| key.sign(&numbered(i)))));
    vec![
        operation("keygen", |_| SigningKey::<S>::generate()),
        operation("sign", move |call| key.sign(&numbered(call))),
        operation("verify", move |call| {
            public.verify(&numbered(call % INPUTS), &signed[call % INPUTS]).expect(WORKS)
        }),
    ]
}

fn public_map<F: Element>(p: QuadraticSystem<F>) -> Operation {
    let (points, mut value) = (vectors(p.variables()), vec![F::ZERO; p.equations()]);
    operation("public-map", move |call| {
        p.evaluate_vartime(points.row(call % INPUTS), &mut value).expect(WORKS)
    })
}

/// Adds both maps to those of a signature. `invert` takes a target, a seed and room for a preimage.
fn with_maps<S: Scheme, F: Element>(
    p: QuadraticSystem<F>,
    invert: impl Fn(&[F], &[u8; 32], &mut [F]) + 'static,
) -> Vec<Operation> {
    let (targets, mut x) = (vectors(p.equations()), vec![F::ZERO; p.variables()]);
    let private_map = operation("private-map", move |call| {
        invert(targets.row(call % INPUTS), &numbered(call), &mut x)
    });
    signature::<S>().into_iter().chain([private_map, public_map(p)]).collect()
}

pub fn layered<S: LayeredScheme>() -> Vec<Operation> {
    let key = SigningKey::<S>::generate();
    with_maps::<S, _>(S::trapdoor(&key).public_map(), move |y, seed, x| {
        S::trapdoor(&key).private_map(Solver::Gauss, y, seed, x).expect(WORKS);
    })
}

pub fn big_field<S: BigFieldScheme>() -> Vec<Operation> {
    let key = SigningKey::<S>::generate();
    with_maps::<S, _>(S::trapdoor(&key).public_map(), move |y, seed, x| {
        S::trapdoor(&key).private_map(y, seed, x).expect(WORKS);
    })
}

pub fn encryption<S: mq_encryption::Scheme>() -> Vec<Operation> {
    let (secret, public) = S::generate_keypair();
    let (p, trapdoor, plaintexts) =
        (public.public_map(), secret.trapdoor().clone(), vectors(S::VARIABLES));
    let values = Vec::from_iter((0..INPUTS).map(|i| p.evaluate(plaintexts.row(i)).expect(WORKS)));
    let ciphertexts = Vec::from_iter((0..INPUTS).map(|_| public.encapsulate().0));
    vec![
        operation("keygen", |_| S::generate_keypair()),
        operation("encrypt", move |_| public.encapsulate()),
        operation("decrypt", move |call| secret.decapsulate(&ciphertexts[call % INPUTS])),
        operation("private-map", move |call| {
            trapdoor.preimages(&values[call % INPUTS], &[]).expect(WORKS)
        }),
        public_map(p),
    ]
}

pub fn cipher<S: ParameterSet>() -> Vec<Operation> {
    let key_and_iv = |_| (Key::<Cipher<S>>::generate(), Iv::<Cipher<S>>::generate());
    let ((key, iv), mut buffer) = (key_and_iv(0), vec![0; STREAM_LEN]);
    let (mut one, mut batch) =
        (Cipher::<S>::new(&key, &iv), Batch::<S>::new((0..STREAMS).map(key_and_iv)).expect(WORKS));
    let mut buffers = vec![[0; STREAM_LEN / 16]; STREAMS];
    let single = operation("keystream", move |_| one.apply_keystream(&mut buffer));
    let many = operation("keystream-batch", move |_| {
        batch.try_apply_keystreams(&mut buffers).expect(WORKS)
    });
    vec![
        Operation { per_call: STREAM_LEN, ..single },
        Operation { per_call: STREAMS * STREAM_LEN / 16, ..many },
    ]
}
