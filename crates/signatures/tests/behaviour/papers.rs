//! The sets of the papers against the papers' figures and the model. `papers.txt` is the model's output.

use crate::common;

use std::collections::HashSet;
use std::io::Read;

use common::key;
use mq_signatures::insecure::mq_eval::Monomial;
use mq_signatures::insecure::mq_field::Field;
use mq_signatures::insecure::trapdoor::layered::Attempt;
use mq_signatures::insecure::*;
use mq_signatures::signature::{Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier};
use mq_signatures::{
    Error, Generate, Item, Scheme, Signature, SigningKey, StorageError, VerifyingKey,
};
use mq_testing::model::{big_field, layered::Set};
use mq_testing::{Replay, Stream, on_every_backend};
use sha2::{Digest, Sha256};

common::test_sets!([papers, custom]: layered_vectors_hold, every_solver_signs);
common::test_sets!([big_field]: big_field_vectors_hold, the_modified_composition_is_the_public_map);
common::test_sets!([papers, big_field, custom]: a_signature_is_a_preimage, a_streamed_key_verifies_alike);
common::test_sets!([papers, custom, nist]: the_public_map_is_the_composition, the_retry_rate_is_that_of_random_systems);

const SEED: [u8; 32] = {
    let (mut seed, mut i) = ([0; 32], 0);
    while i < 32 {
        (seed[i], i) = (i as u8, i + 1);
    }
    seed
};
const SALT: [u8; 16] = [0xa5; 16];

fn layered_vectors_hold<S: PaperScheme>() {
    let model = Set::named(S::NAME).key_pair::<S::Field>(&SEED);
    check_vectors::<S>([
        &model.secret_key,
        &model.public_key(),
        &model.sign(b"abc", &SALT).unwrap(),
    ]);
}

fn big_field_vectors_hold<S: PaperScheme>() {
    let model = big_field::KeyPair::<S::Field>::new(S::NAME, &SEED);
    check_vectors::<S>([&SEED, &model.public_key(), &model.sign(b"abc", &SALT)]);
}

/// Takes the model's secret key, public key and signature.
fn check_vectors<S: PaperScheme>(model: [&[u8]; 3]) {
    let (seed, salt, message) = (SEED, SALT, b"abc");
    let check = |secret_key: &[u8], public_key: &[u8], signature: &[u8]| {
        let [secret_key, public_key] =
            [secret_key, public_key].map(|key| hex::encode(Sha256::digest(key)));
        let line = format!("{} {secret_key} {public_key} {}", S::NAME, hex::encode(signature));
        assert!(
            include_str!("../papers.txt").lines().any(|known| known == line),
            "no such vector:\n{line}"
        );
    };
    check(model[0], model[1], model[2]);
    on_every_backend(|| {
        let key = SigningKey::<S>::generate_from_rng(&mut Replay(&seed));
        let (public, signature) =
            (key.verifying_key(), key.sign_with_rng(&mut Replay(&salt), message));
        check(key.seed(), public.as_ref(), signature.as_ref());
        assert_eq!(mq_signatures::sign(key.seed(), message, &mut Replay(&salt)), Ok(signature));
        public.verify(message, &signature).unwrap();
        mq_signatures::verify::<S>(public.as_ref(), message, signature.as_ref()).unwrap();
    });
}

fn the_public_map_is_the_composition<S: LayeredScheme>() {
    let (key, rng) = (key::<S>(), &mut Stream::new(1));
    let (trapdoor, n, m) = (S::trapdoor(&key), S::DESIGN.variables(), S::DESIGN.equations());
    let (p, q, mut preimage) = (trapdoor.public_map(), trapdoor.central_map(), rng.elements(n));
    assert_eq!(p.evaluate(&vec![Field::ZERO; n]).unwrap(), vec![Field::ZERO; m]);
    for i in 0..8 {
        let (z, target) = (rng.elements(n), rng.elements(m));
        let y = q.evaluate(&trapdoor.input_map().apply(&z).unwrap()).unwrap();
        assert_eq!(p.evaluate(&z), trapdoor.output_map().apply(&y));
        trapdoor.private_map(Solver::Gauss, &target, &[i; 32], &mut preimage).unwrap();
        assert_eq!(p.evaluate(&preimage).unwrap(), target);
    }
}

/// A random o × o matrix is regular with odds Π(1 − q⁻ⁱ). The middle layer of enTTS is triangular, with
/// ones on its diagonal, and so always regular.
fn the_retry_rate_is_that_of_random_systems<S: LayeredScheme>() {
    let q = f64::from(S::Field::CHARACTERISTIC).powi(S::Field::DEGREE as i32);
    let layers =
        S::DESIGN.layers().filter(|layer| layer.index != 1 || !S::NAME.starts_with("entts"));
    let rate = 1.0
        - layers
            .flat_map(|layer| 1..=layer.new)
            .map(|i| 1.0 - q.powi(-(i as i32)))
            .product::<f64>();

    let (key, rng) = (key::<S>(), &mut Stream::new(2));
    let (target, mut preimage) =
        (rng.elements(S::DESIGN.equations()), rng.elements(S::DESIGN.variables()));
    let tries = if preimage.len() > 100 { 3_000 } else { 20_000 };
    let is_singular = |_: &usize| {
        let vinegar = rng.elements(S::DESIGN.vinegar());
        S::trapdoor(&key).attempt(&target, &vinegar, &mut preimage) != Ok(Attempt::Solved)
    };
    let (found, expected) = ((0..tries).filter(is_singular).count() as f64, rate * tries as f64);
    assert!((found - expected).abs() < 3.5 * expected.sqrt(), "{found} singular, not {expected}");
}

fn the_modified_composition_is_the_public_map<S: BigFieldScheme>() {
    let (key, rng) = (key::<S>(), &mut Stream::new(1));
    let trapdoor = S::trapdoor(&key);
    let (p, q) = (key.verifying_key().public_map(), trapdoor.central_map());
    assert_eq!(p.coefficients(), trapdoor.public_map().coefficients());
    for _ in 0..8 {
        let z = rng.elements(S::VARIABLES);
        let padded = [z.clone(), vec![Field::ZERO; trapdoor.modifiers().prefix]].concat();
        let y = q.evaluate(&trapdoor.input_map().apply(&padded).unwrap()).unwrap();
        let whole = trapdoor.output_map().apply(&y).unwrap();
        let (value, dropped) = whole.split_at(S::EQUATIONS);
        assert_eq!(p.evaluate(&z).unwrap(), value);
        assert!(
            trapdoor.preimages(value, dropped).unwrap().elements().chunks(z.len()).any(|x| x == z)
        );
    }
}

#[test]
fn the_try_counts_are_those_of_the_papers() {
    fn check<S: BigFieldScheme>(mean: f64) {
        let (key, rng, tries) = (key::<S>(), &mut Stream::new(2), 10_000);
        let (trapdoor, target) = (S::trapdoor(&key), rng.elements(S::EQUATIONS));
        let succeeds = |_: &usize| {
            trapdoor.preimages(&target, &rng.elements(trapdoor.modifiers().minus)).unwrap().rows()
                > 0
        };
        let (found, expected) = ((0..tries).filter(succeeds).count() as f64, tries as f64 / mean);
        let deviation = (expected * (1.0 - 1.0 / mean)).sqrt();
        assert!(
            (found - expected).abs() <= 3.5 * deviation,
            "{}: {found}, not {expected}",
            S::NAME
        );
    }
    check::<SflashV2>(1.0);
    check::<Pflash>(16.0);
    check::<ThreeIc31_18>(31.0);
    check::<ThreeIc16_32>(16.0);
}

fn every_solver_signs<S: LayeredPaperScheme>() {
    let (key, rng) = (key::<S>(), &mut Stream::new(3));
    for message in [b"a", b"b", b"c", b"d"] {
        let mut all =
            Vec::from(Solver::ALL.map(|solver| key.sign_with_solver(solver, rng, message)));
        all.extend((message == b"a").then(|| sign_matrix_free(key.seed(), message, rng)));
        all.into_iter().for_each(|signature| {
            key.verifying_key().verify(message, &signature.unwrap()).unwrap()
        });
    }
}

fn a_signature_is_a_preimage<S: PaperScheme>() {
    let (key, rng) = (key::<S>(), &mut Stream::new(3));
    let (public, mut value) = (key.verifying_key(), rng.elements(S::EQUATIONS));
    let p = public.public_map();
    for len in [0, 55, 56, 135, 136, 137] {
        let message = mq_testing::bytes(1, len);
        target::<S>(&message, &mut value).unwrap();
        assert_eq!(value, big_field::target(S::NAME, &message, S::EQUATIONS));
        let signature = key.sign_with_rng(rng, &message);
        assert_eq!(p.evaluate(&signature.preimage()).unwrap(), value);
        assert_eq!(Signature::from_preimage(&signature.preimage()), Ok(signature));
        let forgery = Signature::from_preimage(&rng.elements(S::VARIABLES)).unwrap();
        public.verify(&message, &forgery).unwrap_err();
    }
    assert!(target::<S>(b"", &mut value[1..]).is_err());
}

fn streamed<S: PaperScheme>(
    key: &mut &[u8],
    signature: &[u8],
) -> Result<(), StorageError<std::io::ErrorKind>> {
    verify_from_storage::<S, _>(
        |next| key.read_exact(next).map_err(|error| error.kind()),
        b"abc",
        signature,
    )
}

fn a_streamed_key_verifies_alike<S: PaperScheme>() {
    let key = key::<S>();
    let (public, signature) = (key.verifying_key().to_vec(), key.sign(b"abc").to_vec());
    let mut followed = &[&public[..], b"more"].concat()[..];
    assert_eq!((streamed::<S>(&mut followed, &signature), followed), (Ok(()), &b"more"[..]));
    assert_eq!(
        streamed::<S>(&mut &public[..], key.sign(b"abd").as_ref()),
        Err(Error::InvalidSignature.into())
    );
    let cut_short = streamed::<S>(&mut &public[..public.len() - 1], &signature);
    assert_eq!(cut_short, Err(StorageError::Read(std::io::ErrorKind::UnexpectedEof)));
    assert!(matches!(
        streamed::<S>(&mut &public[..], &signature[1..]),
        Err(StorageError::Refused(Error::Length { .. }))
    ));
}

#[test]
fn the_sizes_are_those_of_the_papers() {
    macro_rules! sizes {
        ($($($set:ty),+ => $sizes:expr;)*) => {$($(
            assert_eq!([<$set>::SEED_LEN, <$set>::PUBLIC_KEY_LEN, <$set>::SIGNATURE_LEN], $sizes, "{}", <$set>::NAME);
        )+)*};
    }
    sizes! {
        Uov30_10 => [32, 4_950, 30];
        Uov60_20 => [32, 37_800, 60];
        Rainbow256_6_6_5_5_11 => [32, 16_038, 33];
        Rainbow256_18_12_12, Tts256_18_12_12 => [32, 22_680, 42];
        Rainbow16_24_20_20, Tts16_24_20_20 => [32, 42_880, 32];
        Rainbow31_24_20_20, Tts31_24_20_20 => [32, 57_174, 44];
        Rainbow31_16_16_8_16 => [32, 44_054, 38];
        EnTts16_22 => [32, 4_400, 22];
        EnTts20_28 => [32, 8_680, 28];
        EnTts24_32 => [32, 13_440, 32];
        EnTtsLpsqr20_28 => [288, 8_680, 28];
        EnTtsLpsqr24_32 => [342, 13_440, 32];
        AmTts34_24 => [32, 15_096, 34];
        SflashV2 => [32, 16_858, 33];
        Pflash => [32, 72_124, 37];
        ThreeIc31_18 => [32, 35_616, 36];
        ThreeIc16_32 => [32, 148_960, 48];
        RainbowIa => [32, 161_600, 66];
        RainbowIIIc => [32, 882_080, 164];
        RainbowVc => [32, 1_930_600, 212];
        RainbowIaCompressed => [64, 60_192, 66];
        RainbowIIIcCompressed => [64, 264_608, 164];
        RainbowVcCompressed => [64, 536_136, 212];
    }
}

/// For each equation, the factors of its products.
fn products<S: LayeredScheme>() -> Vec<Vec<(usize, usize)>> {
    let coefficients = S::trapdoor(&key::<S>()).central_map().coefficients();
    let of_equation = |k: usize| {
        let terms = Monomial::all(S::DESIGN.variables()).enumerate();
        Vec::from_iter(terms.filter_map(|(row, monomial)| match monomial {
            Monomial::Quadratic(i, j) if coefficients[(row, k)] != Field::ZERO => Some((i, j)),
            _ => None,
        }))
    };
    (0..S::DESIGN.equations()).map(of_equation).collect()
}

#[test]
fn the_sparse_maps_have_their_published_terms() {
    let entts = [products::<EnTts16_22>(), products::<EnTts20_28>(), products::<EnTts24_32>()];
    for products in entts.iter().flatten() {
        let factors: HashSet<_> = products.iter().flat_map(|&(i, j)| [i, j]).collect();
        assert_eq!(factors.len(), 2 * products.len(), "no variable is in two products");
    }
    assert_eq!(
        entts.map(|equations| HashSet::<_>::from_iter(equations.concat()).len()),
        [101, 167, 208]
    );
    assert_eq!(products::<Tts31_24_20_20>().concat().len(), 1_280);
    assert_eq!(products::<Tts256_18_12_12>().concat().len(), 504);
    // The other 14 of its 230 coefficients are linear.
    assert_eq!(products::<AmTts34_24>().concat().len(), 216);
    assert_eq!(
        products::<EnTts20_28>()[17 - 8],
        [(1, 6), (2, 5), (3, 4), (9, 16), (10, 15), (11, 14), (12, 13)]
    );
    assert_eq!(products::<EnTts16_22>()[14 - 6], [(2, 5), (3, 4), (8, 13), (9, 12), (10, 11)]);
}

#[test]
fn a_digit_of_31_or_a_spare_bit_is_an_error() {
    fn check<S: PaperScheme>(cause: &'static str, damage: impl Fn(&mut [u8])) {
        let key = key::<S>();
        let valid = [key.verifying_key().to_vec(), key.sign(b"abc").to_vec()];
        for (index, item) in [Item::PublicKey, Item::Signature].into_iter().enumerate() {
            let (mut both, error) =
                (valid.clone(), Error::Malformed { scheme: S::NAME, item, cause });
            damage(&mut both[index]);
            let [public, signature] = both.each_ref().map(Vec::as_slice);
            let decoded =
                VerifyingKey::<S>::try_from(public).and(Signature::<S>::try_from(signature));
            assert_eq!(decoded, Err(error));
            assert_eq!(mq_signatures::verify::<S>(public, b"abc", signature), Err(error));
            assert_eq!(streamed::<S>(&mut { public }, signature), Err(error.into()));
        }
    }
    const OVERFLOW: &str = "a number is too large for its base-31 digits";
    let set = |place: &mut [u8], number: u16| place[..2].copy_from_slice(&number.to_le_bytes());
    check::<Rainbow31_24_20_20>(OVERFLOW, |bytes| set(&mut bytes[6..], 31 * 31 * 31));
    check::<Tts31_24_20_20>(OVERFLOW, |bytes| set(bytes, u16::MAX));
    check::<common::OddDigits>(OVERFLOW, |bytes| {
        set(bytes.last_chunk_mut::<2>().unwrap(), 31 * 31)
    });
    check::<common::OddNibbles>("spare bits are set", |bytes| *bytes.last_mut().unwrap() |= 0x10);
    check::<ThreeIc31_18>(OVERFLOW, |bytes| set(bytes, 31 * 31 * 31));
    check::<SflashV2>("spare bits are set", |bytes| *bytes.last_mut().unwrap() |= 0x80);
    let spare_nibble = Signature::<Pflash>::try_from(&[0x10; 37][..]).unwrap_err();
    assert!(spare_nibble.to_string().ends_with("spare bits are set"));
    assert_eq!(
        Signature::<Tts31_24_20_20>::try_from(&[0xff; 44][..]).unwrap_err().to_string(),
        format!("the tts-31-24-20-20 signature is malformed: {OVERFLOW}")
    );
}

#[test]
fn a_malformed_lpsqr_key_is_refused() {
    let valid = key::<EnTtsLpsqr20_28>().seed().to_vec();
    for (place, byte, cause) in [
        (0, 0x10, "a central coefficient is zero"),
        (83, valid[83] | 0x10, "spare bits are set"),
        (84, !valid[84], "its parts do not agree with each other"),
        (131, !valid[131], "its parts do not agree with each other"),
        (132, 0, "a diagonal element is zero"),
        (228, valid[228] ^ 1, "a permutation has an entry twice, or one out of range"),
    ] {
        let mut damaged = valid.clone();
        damaged[place] = byte;
        let error = Error::Malformed { scheme: "entts-lpsqr-20-28", item: Item::Seed, cause };
        assert_eq!(SigningKey::<EnTtsLpsqr20_28>::try_from(&damaged[..]).err(), Some(error));
        assert_eq!(
            mq_signatures::sign::<EnTtsLpsqr20_28, _>(&damaged, b"", &mut Stream::new(1)),
            Err(error)
        );
    }
}
