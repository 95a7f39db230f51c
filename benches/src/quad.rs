//! QUAD, beside the papers' figures, the table methods and ChaCha20.

use chacha20::ChaCha20;
use mq_eval::QuadraticSystem;
use mq_eval::strategies::{Monomials, TableEvaluator};
use mq_field::{Field, Matrix};
use mq_quad::cipher::{KeyIvInit, StreamCipher};
use mq_quad::insecure::{Instance, Quad2_128, Quad2e32_32, Quad2e32_48, Quad16_40, Quad256_20};
use mq_quad::{Batch, Cipher, ParameterSet, Quad2_160, Quad2_256, Quad2_320, Quad2e32_64};
use mq_testing::{Stream, bytes};

use crate::{Contender, Contest, INPUTS};

/// The streams in a batch.
const STREAMS: usize = 64;

fn keys_and_ivs<S: ParameterSet>(count: usize) -> Vec<(Vec<u8>, Vec<u8>)> {
    let (mut source, instance) = (mq_testing::source(1), S::instance());
    (0..count).map(|_| (source(instance.key_len()), source(instance.iv_len()))).collect()
}

/// The time is for one byte, of a stream that is given `call_len` at a time.
fn stream(name: &str, mut cipher: impl StreamCipher + 'static, call_len: usize) -> Contender {
    let mut buffer = bytes(2, call_len);
    Contender::new(name, move |_| cipher.apply_keystream(&mut buffer)).per_call(call_len)
}

fn our_stream<S: ParameterSet>(call_len: usize) -> Contender {
    let (key, iv) = &keys_and_ivs::<S>(1)[0];
    stream("mq", Cipher::<S>::try_new(key, iv).unwrap(), call_len)
}

/// The same clocks by the fastest method of Berbain, Billet and Gilbert, which indexes with the state.
fn by_tables<S: ParameterSet>(monomials: Monomials, tables: usize) -> Contender {
    let ([p, q, ..], block_len) = (S::instance().systems(), S::instance().block_len());
    let (n, p, q) = (p.variables(), p.coefficients(), q.coefficients());
    let both =
        Matrix::from_fn(p.rows(), 2 * n, |i, j| if j < n { p[(i, j)] } else { q[(i, j - n)] })
            .unwrap();
    let system = QuadraticSystem::from_coefficients(n, 2 * n, both.elements()).unwrap();
    let (evaluator, mut x) =
        (TableEvaluator::new(&system, monomials, tables).unwrap(), Stream::new(1).elements(n));
    let name = format!("{evaluator:?}");
    Contender::new(&name, move |_| x = evaluator.evaluate_vartime(&x[..n]).unwrap())
        .per_call(block_len)
}

/// Setting up and encrypting `len` bytes.
fn message<S: ParameterSet>(len: usize) -> Vec<Contender> {
    let (inputs, mut buffer) = (keys_and_ivs::<S>(INPUTS), bytes(2, len));
    let ours = move |i: usize| {
        Cipher::<S>::try_new(&inputs[i].0, &inputs[i].1).unwrap().apply_keystream(&mut buffer)
    };
    vec![Contender::new("mq", ours)]
}

fn batch<S: ParameterSet>() -> Vec<Contender> {
    let (mut batch, len) =
        (Batch::<S>::new(keys_and_ivs::<S>(STREAMS)).unwrap(), 12 * S::instance().block_len());
    let mut buffers = vec![bytes(2, len); STREAMS];
    let ours = Contender::new("mq", move |_| batch.try_apply_keystreams(&mut buffers).unwrap());
    vec![ours.per_call(STREAMS * len)]
}

fn batch_set_up<S: ParameterSet>() -> Vec<Contender> {
    let inputs = keys_and_ivs::<S>(STREAMS);
    let ours = move |_| Batch::<S>::new(inputs.iter().map(|(key, iv)| (key, iv))).unwrap();
    vec![Contender::new("mq", ours).per_call(STREAMS)]
}

fn first_use<S: ParameterSet>() -> Vec<Contender> {
    let (n, iv_len) = (8 * S::instance().key_len() / S::Field::DEGREE, S::instance().iv_len());
    vec![Contender::new("mq", move |_| {
        Instance::<S::Field>::from_name(S::NAME, n, n, iv_len).unwrap()
    })]
}

/// `paper` is the best published figure in cycles a byte, and `tables` the method behind it.
fn set<S: ParameterSet>(paper: Option<usize>, tables: Option<(Monomials, usize)>) -> [Contest; 8] {
    let name = |operation: &str| format!("{}/{operation}", S::NAME);
    let keystream = move || {
        let mut all = vec![our_stream::<S>(3 << 14)];
        all.extend(paper.map(|cycles| Contender::cycles("the paper's cycles", cycles)));
        all.extend(tables.map(|(monomials, tables)| by_tables::<S>(monomials, tables)));
        all
    };
    [
        Contest::new(name("keystream"), keystream),
        Contest::new(name("keystream-batch"), batch::<S>),
        Contest::new(name("keystream-by-16"), || vec![our_stream::<S>(16)]),
        Contest::new(name("set-up"), || message::<S>(0)),
        Contest::new(name("set-up-batch"), batch_set_up::<S>),
        Contest::new(name("message-16"), || message::<S>(16)),
        Contest::new(name("message-16m"), || message::<S>(16 << 20)),
        Contest::new(name("first-use"), first_use::<S>),
    ]
}

/// A set that a user might define, in a size that nothing is tuned for.
fn custom<F: Field>(name: &'static str, n: usize) -> Contest {
    Contest::new(format!("{name}/keystream"), move || {
        let instance = Box::leak(Box::new(Instance::<F>::from_name(name, n, n, 8).unwrap()));
        vec![stream(
            "mq",
            instance.keystream(&bytes(1, instance.key_len()), &[0; 8]).unwrap(),
            3 << 14,
        )]
    })
}

pub(crate) fn contests() -> impl Iterator<Item = Contest> {
    let sets = [
        set::<Quad2_160>(Some(2081), Some((Monomials::Differential, 1))),
        set::<Quad2_256>(None, None),
        set::<Quad2_320>(None, None),
        set::<Quad2e32_64>(Some(1690), None),
        set::<Quad2_128>(None, None),
        set::<Quad16_40>(Some(745), Some((Monomials::Bitsliced, 4))),
        set::<Quad256_20>(Some(417), Some((Monomials::Naive, 1))),
        set::<Quad2e32_32>(Some(1650), None),
        set::<Quad2e32_48>(Some(1320), None),
    ];
    let chacha =
        || vec![stream("chacha20", ChaCha20::new(&[1; 32].into(), &[2; 12].into()), 1 << 10)];
    let others = [
        custom::<mq_field::Gf2>("custom-quad-2-200", 200),
        custom::<mq_field::Gf256>("custom-quad-256-37", 37),
        custom::<mq_field::Gf2e32>("custom-quad-2e32-53", 53),
        Contest::new("chacha20/keystream", chacha),
    ];
    sets.into_iter().flatten().chain(others)
}
