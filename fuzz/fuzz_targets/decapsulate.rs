//! Only the untouched ciphertext gives the sender's key, every value has only true plaintexts, and a
//! key that loads exports as the same bytes.

#![no_main]

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use mq_encryption::insecure::{Hfe2_103, Hfe3_31_9, Hfe4_31_10, PmiPlus};
use mq_encryption::kem::{Decapsulate, Decapsulator, Encapsulate, Generate};
use mq_encryption::{DecapsulationKey, EncapsulationKey, Scheme};
use mq_field::Field;
use mq_fuzz::Damage;
use mq_testing::Stream;

#[derive(Arbitrary, Debug)]
enum Input {
    Ciphertext(u64, Damage),
    Value(Vec<u8>),
    PublicKey(Damage),
    Seed(Damage),
}

fn check<S: Scheme>(key: &DecapsulationKey<S>, input: Input) {
    let public = key.encapsulation_key();
    match input {
        Input::Ciphertext(randomness, damage) => {
            let (valid, sent) = public.encapsulate_with_rng(&mut Stream::new(randomness));
            let bytes = damage.apply(&valid);
            let is_whole = bytes == valid[..];
            assert_eq!(key.decapsulate_checked(&bytes).ok(), is_whole.then_some(sent));
            assert_eq!(key.decapsulate_slice(&bytes).ok() == Some(sent), is_whole);
        }
        Input::Value(bytes) => {
            let element = |i| S::Field::from_number(bytes.get(i).copied().unwrap_or(0).into());
            let value: Vec<_> = (0..S::EQUATIONS).map(element).collect();
            let mut found = value.clone();
            for plaintext in
                key.trapdoor().preimages(&value, &[]).unwrap().elements().chunks(S::VARIABLES)
            {
                public.evaluate_vartime(plaintext, &mut found).unwrap();
                assert_eq!(found, value);
            }
        }
        Input::PublicKey(damage) => {
            let bytes = damage.apply(public.as_ref());
            match EncapsulationKey::<S>::try_from(&bytes[..]) {
                Ok(loaded) => {
                    assert_eq!(loaded.as_ref(), bytes);
                    let (ciphertext, sent) = loaded.encapsulate_with_rng(&mut Stream::new(1));
                    assert_eq!(key.decapsulate(&ciphertext) == sent, loaded == *public);
                }
                Err(_) => assert_ne!(bytes, public.as_ref()),
            }
        }
        Input::Seed(damage) => {
            let bytes = damage.apply(key.seed());
            let loaded = DecapsulationKey::<S>::try_from(&bytes[..]);
            assert_eq!(
                loaded.as_ref().ok().map(DecapsulationKey::seed),
                (bytes.len() == 32).then_some(&bytes[..])
            );
        }
    }
}

macro_rules! key {
    ($set:ty) => {{
        static KEY: LazyLock<DecapsulationKey<$set>> =
            LazyLock::new(|| Generate::generate_from_rng(&mut Stream::new(1)));
        &*KEY
    }};
}

// Most choices are the sets that run fastest.
libfuzzer_sys::fuzz_target!(|input: (u8, Input)| match input.0 {
    0..140 => check(key!(Hfe3_31_9), input.1),
    140..210 => check(key!(Hfe4_31_10), input.1),
    210..250 => check(key!(PmiPlus), input.1),
    250.. => check(key!(Hfe2_103), input.1),
});
