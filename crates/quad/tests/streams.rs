//! However the keystream is asked for, it is that of the model.

use std::sync::LazyLock;

use mq_quad::cipher::StreamCipher;
use mq_quad::cipher::consts::{U2, U5};
use mq_quad::insecure::mq_field::{Field, Gf2, Gf2e32, Gf2k, Gf4, Gf16, Gf256};
use mq_quad::insecure::{Instance, Quad2e32_32, Quad2e32_48};
use mq_quad::rand_core::{Rng, SeedableRng};
use mq_quad::{Batch, Cipher, ParameterSet, Quad2_160, Quad2e32_64, QuadRng};
use mq_testing::model::quad::{GF2, GF2E32, Quad};
use mq_testing::{bytes, on_every_backend, source};
use proptest::collection::vec;
use proptest::prelude::*;

/// Small enough for the model to follow a hundred streams, with a block shorter than its state.
#[derive(Clone, Copy, Debug)]
struct Toy;

impl ParameterSet for Toy {
    const NAME: &str = "toy";
    type Field = Gf2;
    type KeySize = U5;
    type IvSize = U2;

    fn instance() -> &'static Instance<Gf2> {
        static TOY: LazyLock<Instance<Gf2>> =
            LazyLock::new(|| Instance::from_name("toy", 40, 24, 2).unwrap());
        &TOY
    }
}

/// Lengths around a block, a read-ahead and a round.
fn length() -> impl Strategy<Value = usize> {
    prop_oneof![4 => 0..5usize, 4 => 0..45usize, 2 => 0..1500usize, 1 => 16_000..17_000usize]
}

fn custom_sizes<F: Field>(
    polynomial: u64,
    seed: u64,
    [n, r]: [usize; 2],
    blank_clocks: Option<usize>,
) {
    let ([n, r], mut random) = ([n, r].map(|len| len * 8usize.div_ceil(F::DEGREE)), source(seed));
    let model = Quad { blank_clocks, ..Quad::new("custom", polynomial, n, r) };
    let mut instance = Instance::<F>::from_name("custom", n, r, 1 + n % 3).unwrap();
    if let Some(clocks) = blank_clocks {
        instance = instance.with_blank_clocks(clocks);
    }
    let (key, iv) = (random(instance.key_len()), random(instance.iv_len()));
    let expected = model.keystream(&key, &iv, 150);
    on_every_backend(|| {
        let mut keystream = [0; 150];
        instance.keystream(&key, &iv).unwrap().apply_keystream(&mut keystream);
        assert_eq!(keystream[..], expected);
    });
}

proptest! {
    #![proptest_config(mq_testing::seeded(16))]

    #[test]
    fn any_field_and_size(seed: u64, sizes in [1..12usize, 1..12usize], blank in proptest::option::of(0..3usize)) {
        custom_sizes::<Gf2>(GF2, seed, sizes, blank);
        custom_sizes::<Gf4>(0b111, seed, sizes, blank);
        custom_sizes::<Gf16>(0x13, seed, sizes, blank);
        custom_sizes::<Gf256>(0x11b, seed, sizes, blank);
        custom_sizes::<Gf2k<16, 0x2d, u16>>(0x1_002d, seed, sizes, blank);
        custom_sizes::<Gf2e32>(GF2E32, seed, sizes, blank);
    }

    #[test]
    fn any_cuts_give_the_same_bytes(seed: u64, lengths in vec(length(), 0..24)) {
        let (key, iv, message) = (bytes(seed, 20), bytes(!seed, 10), bytes(seed, lengths.iter().sum()));
        let (new, mut whole) = (|| Cipher::<Quad2_160>::try_new(&key, &iv).unwrap(), message.clone());
        new().apply_keystream(&mut whole);

        let (mut cipher, mut pieces) = (new(), Vec::new());
        for len in lengths {
            let (input, mut output) = (&message[pieces.len()..][..len], vec![0xff; len]);
            match len % 3 {
                0 => cipher.apply_keystream_b2b(input, &mut output),
                1 => {
                    output.copy_from_slice(input);
                    cipher.apply_keystream(&mut output);
                }
                _ => {
                    cipher.write_keystream(&mut output);
                    output.iter_mut().zip(input).for_each(|(output, input)| *output ^= input);
                }
            }
            pieces.extend(output);
        }
        prop_assert_eq!(cipher.remaining(), (1 << 37) - whole.len() as u64);
        prop_assert_eq!(pieces, whole);
    }

    /// Each stream has two turns in the batch, and a third alone.
    #[test]
    fn a_ragged_batch_follows_the_model(seed: u64, lengths in vec([0..9usize, 0..200usize, 0..9usize], 0..140)) {
        let (model, mut random) = (Quad::new("toy", GF2, 40, 24), source(seed));
        let inputs: Vec<_> = lengths.iter().map(|_| (random(5), random(2))).collect();
        let expected: Vec<_> = inputs.iter().zip(&lengths).map(|((key, iv), turns)| model.keystream(key, iv, turns.iter().sum())).collect();
        on_every_backend(|| {
            let mut batch = Batch::<Toy>::new(inputs.clone()).unwrap();
            let [mut first, mut second, mut third] = [0, 1, 2].map(|turn| Vec::from_iter(lengths.iter().map(|turns| vec![0; turns[turn]])));
            batch.try_apply_keystreams(&mut first).unwrap();
            batch.try_apply_keystreams(&mut second).unwrap();
            for (i, mut cipher) in batch.into_iter().enumerate() {
                cipher.apply_keystream(&mut third[i]);
                assert_eq!([&first[i][..], &second[i], &third[i]].concat(), expected[i]);
            }
        });
    }
}

#[test]
fn a_full_batch_agrees_with_single_streams() {
    fn check<S: ParameterSet>() {
        let (mut random, instance) = (source(1), S::instance());
        let inputs: Vec<_> =
            (0..67).map(|_| (random(instance.key_len()), random(instance.iv_len()))).collect();
        let (mut batch, mut keystreams) =
            (Batch::<S>::new(inputs.clone()).unwrap(), [[0; 600]; 67]);
        batch.try_apply_keystreams(&mut keystreams).unwrap();
        for ((key, iv), mut keystream) in inputs.iter().zip(keystreams) {
            Cipher::<S>::try_new(key, iv).unwrap().apply_keystream(&mut keystream);
            assert_eq!(keystream, [0; 600]);
        }
    }
    check::<Quad2_160>();
    check::<Quad2e32_32>();
}

#[test]
fn the_generator_gives_the_keystream_of_the_zero_iv() {
    let (mut rng, mut rest) = (QuadRng::<Toy>::from_seed([1, 2, 3, 4, 5].into()), [0xff; 7]);
    let (first, second) = (rng.next_u32().to_le_bytes(), rng.next_u64().to_le_bytes());
    rng.fill_bytes(&mut rest);
    let expected = Quad::new("toy", GF2, 40, 24).keystream(&[1, 2, 3, 4, 5], &[0; 2], 19);
    assert_eq!([&first[..], &second, &rest].concat(), expected);
}

/// The numbers of terms are C(n − k + 2, 2), as Tanaka, Yasuda and Sakurai want them.
#[test]
fn a_reduced_base_leaves_the_papers_numbers_of_terms() {
    fn check<S: ParameterSet>(k: usize, terms: usize, lost_by_first: &[usize]) {
        let reduced = S::instance().clone().with_reduced_base(k).unwrap();
        for (before, after) in S::instance().systems().into_iter().zip(reduced.systems()) {
            let (n, before, after) =
                (before.variables(), before.coefficients(), after.coefficients());
            let is_lost = |row: usize, j: usize| after[(row, j)] == Field::ZERO;
            for j in 0..n {
                assert_eq!(
                    (0..after.rows()).filter(|&row| after[(row, j)] == before[(row, j)]).count(),
                    terms
                );
                assert_eq!((0..after.rows()).filter(|&row| !is_lost(row, j)).count(), terms);
            }
            // The first n monomials are the products of the first variable with each.
            assert_eq!(Vec::from_iter((1..=n).filter(|i| is_lost(i - 1, 0))), lost_by_first);
        }
    }
    check::<Quad2e32_32>(2, 496, &[14, 30]);
    check::<Quad2e32_48>(5, 990, &[10, 19, 29, 39, 48]);
    check::<Quad2e32_64>(2, 2016, &[30, 62]);
}
