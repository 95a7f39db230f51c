//! The sets against the papers' figures and the model. `vectors.txt` is the model's output.

use mq_encryption::insecure::*;
use mq_encryption::kem::{
    Ciphertext, Decapsulate, Decapsulator, Encapsulate, Generate, KeyExport, KeyInit, TryKeyInit,
};
use mq_encryption::mq_field::{Field, Matrix};
use mq_encryption::trapdoor::{Generator, Role};
use mq_encryption::{DecapsulationKey, EncapsulationKey, Error, Item, Scheme};
use mq_testing::memory::{
    Inspector, assert_none_freed, assert_none_on_the_stack, on_a_small_stack,
};
use mq_testing::model::big_field::KeyPair;
use mq_testing::{FailingRng, Replay, RngFailure, Stream, on_every_backend};
use sha2::{Digest, Sha256};

#[global_allocator]
static ALLOCATOR: Inspector = Inspector;

macro_rules! test_every_set {
    ($($(#[$attribute:meta])* $check:ident),*) => {$(
        mod $check {
            test_every_set!(@sets [$(#[$attribute])*] $check: hfe3 Hfe3_31_9, hfe4 Hfe4_31_10, pmi_plus PmiPlus, hfe2 Hfe2_103);
        }
    )*};
    (@sets $attributes:tt $check:ident: $($name:ident $set:ident),*) => {
        $(test_every_set!(@one $attributes $check $name $set);)*
    };
    (@one [$(#[$attribute:meta])*] $check:ident $name:ident $set:ident) => {
        #[test]
        $(#[$attribute])*
        fn $name() {
            super::$check::<super::$set>();
        }
    };
}

test_every_set!(
    the_vectors_hold,
    the_public_map_is_the_composition,
    no_secret_is_wrong,
    #[ignore = "takes a minute"]
    no_secret_of_ten_thousand_is_wrong,
    an_altered_ciphertext_gives_another_key,
    every_decoder_refuses_wrong_lengths,
    the_traits_load_and_store_keys,
    a_failed_random_source_is_an_error,
    no_secret_is_left,
    fits_a_small_stack
);

const SEED: &[u8; 32] = b"thirty-two bytes of secret seed.";

fn key<S: Scheme>() -> DecapsulationKey<S> {
    DecapsulationKey::try_from(&SEED[..]).unwrap()
}

fn randomness(number: u32) -> [u8; 32] {
    Sha256::digest(number.to_le_bytes()).into()
}

/// The plaintext of that randomness, and all those that have its value.
fn plaintexts<S: Scheme>(
    key: &DecapsulationKey<S>,
    number: u32,
) -> (Vec<S::Field>, Matrix<S::Field>) {
    let (mut x, mut value) =
        (vec![S::Field::ZERO; S::VARIABLES], vec![S::Field::ZERO; S::EQUATIONS]);
    Generator::new(&randomness(number), Role::Target, 0).fill_elements(&mut x);
    key.encapsulation_key().evaluate_vartime(&x, &mut value).unwrap();
    (x, key.trapdoor().preimages(&value, &[]).unwrap())
}

fn check_round_trip<S: Scheme>(key: &DecapsulationKey<S>, number: u32) {
    let (ciphertext, sent) =
        key.encapsulation_key().encapsulate_with_rng(&mut Replay(&randomness(number)));
    assert_eq!(key.decapsulate(&ciphertext), sent, "{number}");
}

fn the_vectors_hold<S: Scheme>() {
    let check = |public_key: &[u8], ciphertext: &[u8], shared: &[u8], rejection: &[u8]| {
        let fields = [&Sha256::digest(public_key), ciphertext, shared, rejection].map(hex::encode);
        let line = format!("{} {}", S::NAME, fields.join(" "));
        assert!(
            include_str!("vectors.txt").lines().any(|known| known == line),
            "no such vector:\n{line}"
        );
    };
    let (model, zeros) = (KeyPair::<S::Field>::new(S::NAME, SEED), Ciphertext::<S>::default());
    let public_key = model.public_key();
    let (ciphertext, shared) = model.encapsulate(&public_key, &randomness(0));
    check(&public_key, &ciphertext, &shared, &Sha256::digest([b"R", &SEED[..], &zeros].concat()));
    on_every_backend(|| {
        let (key, loaded) = (key::<S>(), EncapsulationKey::<S>::try_from(&public_key[..]).unwrap());
        for public in [key.encapsulation_key(), &loaded] {
            let (ciphertext, sent) = public.encapsulate_with_rng(&mut Replay(&randomness(0)));
            check(public.as_ref(), &ciphertext, &sent, &key.decapsulate(&zeros));
            assert_eq!(key.decapsulate_checked(&ciphertext), Ok(sent));
        }
    });
}

#[test]
fn the_sizes_are_those_of_the_papers() {
    fn sizes<S: Scheme>() -> [usize; 4] {
        [S::VARIABLES, S::EQUATIONS, S::PUBLIC_KEY_LEN, S::CIPHERTEXT_LEN - 16]
    }
    assert_eq!(sizes::<Hfe3_31_9>(), [26, 27, 6_786, 18]);
    assert_eq!(sizes::<Hfe4_31_10>(), [39, 40, 21_840, 28]);
    assert_eq!(sizes::<PmiPlus>(), [84, 98, 43_745, 13]);
    assert_eq!(sizes::<Hfe2_103>(), [103, 103, 68_959, 13]);
}

fn the_public_map_is_the_composition<S: Scheme>() {
    let (key, rng) = (key::<S>(), &mut Stream::new(1));
    let (trapdoor, p) = (key.trapdoor(), key.encapsulation_key().public_map());
    let q = trapdoor.central_map();
    for _ in 0..8 {
        let z = rng.elements(S::VARIABLES);
        let padded = [z.clone(), vec![Field::ZERO; trapdoor.modifiers().prefix]].concat();
        let y = q.evaluate(&trapdoor.input_map().apply(&padded).unwrap()).unwrap();
        assert_eq!(p.evaluate(&z), trapdoor.output_map().apply(&y));
    }
}

fn no_secret_is_wrong<S: Scheme>() {
    let key = key::<S>();
    (0..if S::NAME == "hfe-2-103" { 50 } else { 1_000 })
        .for_each(|number| check_round_trip(&key, number));
}

fn no_secret_of_ten_thousand_is_wrong<S: Scheme>() {
    for thousand in 0..10 {
        let key = DecapsulationKey::<S>::generate_from_rng(&mut Stream::new(thousand.into()));
        (0..1_000).for_each(|number| check_round_trip(&key, 1_000 * thousand + number));
    }
}

/// The tag must pick the sender's plaintext wherever it stands among the others.
#[test]
fn ambiguous_ciphertexts_give_the_right_secret() {
    fn count_ambiguous<S: Scheme>(numbers: impl IntoIterator<Item = u32>) -> usize {
        let (key, mut places) = (key::<S>(), Vec::new());
        for number in numbers {
            let (x, all) = plaintexts(&key, number);
            if all.rows() > 1 {
                places.push(all.elements().chunks(x.len()).position(|other| other == x).unwrap());
                check_round_trip(&key, number);
            }
        }
        assert!(places.contains(&0) && places.contains(&1), "{}: {places:?}", S::NAME);
        places.len()
    }
    // The odds are 3.2%, so these bounds are three standard deviations.
    assert!((67..=125).contains(&count_ambiguous::<Hfe3_31_9>(0..3_000)));
    assert!((67..=125).contains(&count_ambiguous::<Hfe4_31_10>(0..3_000)));
    assert!(count_ambiguous::<Hfe2_103>(0..20) >= 6);
    // Found by search, at odds of 6 in 100,000.
    assert_eq!(count_ambiguous::<PmiPlus>([11_503, 21_822]), 2);
}

fn an_altered_ciphertext_gives_another_key<S: Scheme>() {
    let (key, stranger) =
        (key::<S>(), DecapsulationKey::<S>::generate_from_rng(&mut Stream::new(2)));
    let (valid, sent) = key.encapsulation_key().encapsulate_with_rng(&mut Stream::new(3));
    assert_eq!(stranger.decapsulate_checked(&valid), Err(Error::InvalidCiphertext));
    let mut keys = std::collections::HashSet::from([sent, stranger.decapsulate(&valid)]);
    assert_eq!(keys.len(), 2);
    for bit in 0..8 * valid.len() {
        let mut altered = valid.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert!(keys.insert(key.decapsulate(&altered)));
        if bit % 8 == 7 {
            let error = key.decapsulate_checked(&altered).unwrap_err();
            assert!(matches!(error, Error::InvalidCiphertext | Error::Malformed { .. }));
        }
    }
}

#[test]
fn a_digit_of_31_or_a_spare_bit_is_an_error() {
    fn check<S: Scheme>(cause: &'static str) {
        let (key, scheme) = (key::<S>(), S::NAME);
        let (mut public, mut ciphertext) =
            (key.encapsulation_key().to_vec(), vec![0; S::CIPHERTEXT_LEN]);
        public[S::PUBLIC_KEY_LEN - 1] |= 0x80;
        ciphertext[S::CIPHERTEXT_LEN - 17] |= 0x80;
        assert_eq!(
            EncapsulationKey::<S>::try_from(&public[..]),
            Err(Error::Malformed { scheme, item: Item::PublicKey, cause })
        );
        assert_eq!(
            key.decapsulate_checked(&ciphertext),
            Err(Error::Malformed { scheme, item: Item::Ciphertext, cause })
        );
    }
    check::<Hfe3_31_9>("a number is too large for its base-31 digits");
    check::<Hfe4_31_10>("a number is too large for its base-31 digits");
    check::<PmiPlus>("spare bits are set");
    check::<Hfe2_103>("spare bits are set");
}

fn every_decoder_refuses_wrong_lengths<S: Scheme>() {
    let check = |item, expected: usize, decode: &dyn Fn(&[u8]) -> Option<Error>| {
        for found in [0, 1, expected - 1, expected + 1] {
            assert_eq!(
                decode(&vec![0; found]),
                Some(Error::Length { scheme: S::NAME, item, expected, found })
            );
        }
    };
    let key = key::<S>();
    check(Item::Seed, S::SEED_LEN, &|bytes| DecapsulationKey::<S>::try_from(bytes).err());
    check(Item::PublicKey, S::PUBLIC_KEY_LEN, &|bytes| {
        EncapsulationKey::<S>::try_from(bytes).err()
    });
    check(Item::Ciphertext, S::CIPHERTEXT_LEN, &|bytes| key.decapsulate_checked(bytes).err());
}

#[test]
fn a_key_of_another_set_is_named() {
    assert_eq!(
        EncapsulationKey::<PmiPlus>::try_from(&[0; 6_786][..]).unwrap_err().to_string(),
        "a pmi-plus public key has 43745 bytes, but found 6786, the length of a 3hfe-31-9 public key"
    );
}

fn the_traits_load_and_store_keys<S: Scheme>() {
    let (secret, public) = S::generate_keypair();
    assert_ne!(public, S::generate_keypair().1);
    let (ciphertext, sent) = public.encapsulate();
    assert_ne!(public.encapsulate().1, sent);
    assert_eq!(
        DecapsulationKey::<S>::new(&secret.to_bytes()).decapsulate_slice(&ciphertext).unwrap(),
        sent
    );

    let mut padded = public.to_bytes().to_vec();
    assert!(padded.starts_with(public.as_ref()));
    assert_eq!(EncapsulationKey::new_from_slice(&padded).ok(), Some(public));
    padded[S::PUBLIC_KEY_LEN] = 1;
    assert!(EncapsulationKey::<S>::new_from_slice(&padded).is_err());
    assert_eq!(format!("{secret:?}"), format!("DecapsulationKey {{ scheme: {:?}, .. }}", S::NAME));
}

fn a_failed_random_source_is_an_error<S: Scheme>() {
    for mut rng in [FailingRng(0), FailingRng(16)] {
        assert_eq!(DecapsulationKey::<S>::try_generate_from_rng(&mut rng).err(), Some(RngFailure));
        assert_eq!(
            key::<S>().encapsulation_key().try_encapsulate_with_rng(&mut rng).err(),
            Some(Error::Randomness)
        );
    }
}

/// The seed, a row of S, the plaintext and its image under S. Sixteen elements of GF(2) would be found by
/// chance, so there the last three are the seed's second half, the randomness, and the image as a word.
fn no_secret_is_left<S: Scheme>() {
    let (key, randomness) = (key::<S>(), randomness(0));
    let (mut x, s) = (plaintexts(&key, 0).0, key.trapdoor().input_map());
    x.resize(s.dimension(), Field::ZERO);
    let hidden = s.apply(&x).unwrap();
    let [row, x, hidden] =
        [s.matrix().row(1), &x, &hidden].map(|elements| Field::as_bytes(elements).unwrap());
    let word = hidden.iter().rfold(0u128, |word, &bit| word << 1 | u128::from(bit)).to_le_bytes();
    let secrets = match S::Field::CHARACTERISTIC {
        2 => [&SEED[..], &SEED[16..], &randomness, &word],
        _ => [&SEED[..], row, x, hidden],
    };
    let secrets = secrets.map(|secret| *secret.first_chunk().unwrap());
    let (ciphertext, _) = key.encapsulation_key().encapsulate_with_rng(&mut Replay(&randomness));
    let operations: [&dyn Fn(); 5] = [
        &|| drop(DecapsulationKey::<S>::generate_from_rng(&mut Replay(SEED))),
        &|| drop(key.clone()),
        &|| _ = key.encapsulation_key().encapsulate_with_rng(&mut Replay(&randomness)),
        &|| _ = key.decapsulate(&ciphertext),
        &|| _ = key.decapsulate(&Default::default()),
    ];
    for operation in operations {
        assert_none_freed(&secrets, operation);
        on_every_backend(|| assert_none_on_the_stack(&secrets, operation));
    }
}

fn fits_a_small_stack<S: Scheme>() {
    on_a_small_stack(mq_arch::Backend::active(), || {
        let key = key::<S>().clone();
        let public = EncapsulationKey::<S>::try_from(key.encapsulation_key().as_ref()).unwrap();
        let (ciphertext, sent) = public.encapsulate();
        assert_eq!(key.decapsulate(&ciphertext), sent);
    });
}
