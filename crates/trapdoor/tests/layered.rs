//! The layered trapdoors against the model, on sizes that no set has.

use mq_field::{Field, Gf2, Gf4, Gf16, Gf31, Gf256, Gfp, Matrix};
use mq_testing::model::layered::{Kind, Set};
use mq_testing::{Stream, on_every_backend};
use mq_trapdoor::layered::{Attempt, Central, Design, Key, Solver, Trapdoor};
use mq_trapdoor::{Bijection, Element, Error, Gf256Tower};
use proptest::prelude::*;

fn check<F: Element>(set: &Set, seed: u64) {
    let design = match set.kind {
        Kind::Dense => Design::rainbow(set.v, &set.layers).unwrap(),
        _ => Design::tts(set.v, &set.layers).unwrap(),
    };
    let (bytes, rng) = (mq_testing::bytes(seed, 64), &mut Stream::new(seed));
    let [seed, randomness]: &[[u8; 32]; 2] = bytes.as_chunks().0.try_into().unwrap();
    let (model, key) = (set.key_pair::<F>(seed), Key::<F>::new(&design, seed).unwrap());
    let (target, z) = (rng.elements(set.m()), rng.elements(set.n()));
    let expected =
        model.private_map(&target, randomness).map(|found| found.0).ok_or(Error::TriesExhausted);
    let run = |map: &dyn Fn(&mut [F]) -> Result<(), Error>| {
        let mut preimage = vec![F::ONE; set.n()];
        map(&mut preimage).map(|()| preimage)
    };
    let public_key = matches!(F::CHARACTERISTIC, 2 | 31).then(|| model.public_key());

    on_every_backend(|| {
        let trapdoor = Trapdoor::new(key).unwrap();
        assert_eq!(trapdoor.public_key().ok(), public_key);
        assert_eq!(trapdoor.public_map().evaluate(&z).unwrap(), model.public_map(&z));
        assert_eq!(trapdoor.central_map().evaluate(&z).unwrap(), model.central_map(&z));
        assert_eq!(run(&|x| trapdoor.private_map(Solver::Gauss, &target, randomness, x)), expected);
    });
    assert_eq!(run(&|x| key.private_map(&target, randomness, x)), expected);

    // In smaller fields the symmetric methods break down too often.
    if F::DEGREE == 8 || F::CHARACTERISTIC >= 31 {
        let trapdoor = Trapdoor::new(key).unwrap();
        let by_solver = |solver| run(&|x| trapdoor.private_map(solver, &target, randomness, x));
        let matrix_free = run(&|x| key.private_map_matrix_free(&target, randomness, x));
        for preimage in Solver::ALL.map(by_solver).into_iter().chain([matrix_free]) {
            assert_eq!(model.public_map(&preimage.unwrap()), target);
        }
    }
}

macro_rules! fields {
    ($($name:ident: $field:ty),*) => {
        proptest! {
            #![proptest_config(mq_testing::seeded(16))]

            $(#[test]
            fn $name(
                is_sparse: bool,
                v in prop_oneof![1..9usize, 30..34usize],
                layers in prop_oneof![3 => prop::collection::vec(1..8usize, 1..5), 1 => prop::collection::vec(15..18usize, 1..3)],
                seed: u64,
            ) {
                let kind = if is_sparse { Kind::Tts } else { Kind::Dense };
                check::<$field>(&Set { kind, v, layers }, seed);
            })*
        }
    };
}

fields!(gf2: Gf2, gf4: Gf4, gf16: Gf16, gf256: Gf256Tower, gf7: Gfp<7>, gf31: Gf31);

#[test]
fn layers_either_side_of_the_widest_vector() {
    check::<Gf31>(&Set { kind: Kind::Tts, v: 3, layers: vec![65, 1] }, 1);
    check::<Gf256>(&Set { kind: Kind::Dense, v: 2, layers: vec![33, 31] }, 2);
}

#[test]
fn the_largest_design_works() {
    let design = Design::tts(128, &[128; 3]).unwrap();
    let key = Key::<Gf256>::new(&design, &[1; 32]).unwrap();
    let (trapdoor, target) = (Trapdoor::new(key).unwrap(), Stream::new(1).elements(384));
    let [mut stored, mut scheduled] = [[Gf256::ZERO; 512]; 2];
    trapdoor.private_map(Solver::Gauss, &target, &[2; 32], &mut stored).unwrap();
    key.private_map(&target, &[2; 32], &mut scheduled).unwrap();
    assert_eq!(stored, scheduled);
}

/// One equation, x₀·x₁ = y, which is singular whenever the vinegar is 0.
fn product_trapdoor() -> Trapdoor<Gf2> {
    let mut central = Central::zero(&Design::rainbow(1, &[1]).unwrap());
    central.add_terms(0, mq_eval::Monomial::Quadratic(0, 1), &[1]).unwrap();
    let identity = |n| Bijection::new(Matrix::identity(n).unwrap(), &vec![Gf2::ZERO; n]).unwrap();
    Trapdoor::from_parts(identity(1), central, identity(2)).unwrap()
}

#[test]
fn singular_systems_give_a_preimage_or_an_error() {
    let (trapdoor, mut x) = (product_trapdoor(), [Gf2::ZERO; 2]);
    assert_eq!(trapdoor.attempt(&[Gf2::ONE], &[Gf2::ZERO], &mut x), Ok(Attempt::Singular(0)));
    for seed in 0..64 {
        trapdoor.private_map(Solver::Gauss, &[Gf2::ONE], &[seed; 32], &mut x).unwrap();
        assert_eq!(std::mem::take(&mut x), [Gf2::ONE; 2]);
    }
    let (output, input) = (trapdoor.output_map().clone(), trapdoor.input_map().clone());
    let always_singular =
        Trapdoor::from_parts(output, Central::zero(trapdoor.design()), input).unwrap();
    for solver in Solver::ALL {
        let result = always_singular.private_map(solver, &[Gf2::ONE], &[0; 32], &mut x);
        assert_eq!((result, x), (Err(Error::TriesExhausted), [Gf2::ZERO; 2]));
    }
}

/// With eight layers over GF(2), about one try in 256 succeeds.
#[test]
fn the_last_try_counts_and_no_later_one() {
    let set = Set { kind: Kind::Dense, v: 12, layers: vec![1; 8] };
    let design = Design::rainbow(set.v, &set.layers).unwrap();
    let key = Key::<Gf2>::new(&design, &[1; 32]).unwrap();
    let (trapdoor, model) = (Trapdoor::new(key).unwrap(), set.key_pair::<Gf2>(&[1; 32]));
    let (target, mut x) = ([Gf2::ONE; 8], [Gf2::ZERO; 20]);
    let failures = |randomness: &[u8; 32]| {
        (0..=255).position(|attempt| {
            let (mut vinegar, mut x) = ([Gf2::ZERO; 12], [Gf2::ZERO; 20]);
            mq_trapdoor::Generator::new(randomness, mq_trapdoor::Role::Vinegar, attempt)
                .fill_elements(&mut vinegar);
            trapdoor.attempt(&target, &vinegar, &mut x) == Ok(Attempt::Solved)
        })
    };
    let mut candidates = (0..).map(|i| <[u8; 32]>::try_from(mq_testing::bytes(i, 32)).unwrap());
    for wanted in [Some(1), Some(255), None] {
        let randomness = candidates.find(|randomness| failures(randomness) == wanted).unwrap();
        let expected = model.private_map(&target, &randomness);
        assert_eq!(expected.as_ref().map(|found| found.1), wanted);
        let expected = expected.map(|found| found.0).ok_or(Error::TriesExhausted);
        assert_eq!(
            trapdoor.private_map(Solver::Gauss, &target, &randomness, &mut x).map(|()| x.to_vec()),
            expected
        );
        assert_eq!(key.private_map(&target, &randomness, &mut x).map(|()| x.to_vec()), expected);
    }
}

#[test]
fn bad_arguments_are_named() {
    fn message<T: std::fmt::Debug, E: std::fmt::Display>(result: Result<T, E>) -> String {
        result.map_err(|error| error.to_string()).unwrap_err()
    }
    assert_eq!(
        message(Design::rainbow(5, &[])),
        "the number of layers must be from 1 to 16, found 0"
    );
    assert_eq!(
        message(Design::tts(5, &[3, 129])),
        "the size of a layer must be from 1 to 128, found 129"
    );
    assert!(message(Design::rainbow(0, &[1])).starts_with("the number of vinegar variables"));
    assert!(message(Design::rainbow(512, &[1])).starts_with("the number of variables"));
    assert!(message(Design::entts(28, 20)).starts_with("enTTS has the sizes"));

    let (design, lpsqr) = (Design::rainbow(2, &[1]).unwrap(), Design::entts_lpsqr(20, 28).unwrap());
    assert_eq!(
        message(Key::<Gf31>::new(&design, &[0; 31])),
        "the key must have 32 bytes, found 31"
    );
    assert_eq!(message(Key::<Gf31>::new(&lpsqr, &[0; 288])), "LPSQR needs the field GF(256)");
    let (key, one) = (Key::<Gf31>::new(&design, &[0; 32]).unwrap(), Gf31::ONE);
    let trapdoor = Trapdoor::new(key).unwrap();
    for (target, preimage, expected) in [
        (2, 3, "the length of the target must be 1, found 2"),
        (1, 2, "the length of the preimage must be 3, found 2"),
    ] {
        let (target, preimage) = (&[one; 2][..target], &mut [one; 3][..preimage]);
        assert_eq!(message(key.private_map(target, &[0; 32], preimage)), expected);
        assert_eq!(
            message(trapdoor.private_map(Solver::Gauss, target, &[0; 32], preimage)),
            expected
        );
    }
    assert_eq!(
        message(Bijection::new(Matrix::zero(2, 2).unwrap(), &[one; 2])),
        "the matrix has no inverse"
    );
    let mut central = Central::<Gf31>::zero(&design);
    assert!(
        central.add_terms(0, mq_eval::Monomial::Quadratic(2, 2), &[1]).is_err(),
        "two new variables"
    );
}
