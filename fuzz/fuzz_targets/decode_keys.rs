//! A decoder accepts exactly the well-formed keys, and what it accepts exports as the same bytes.

#![no_main]

use arbitrary::Arbitrary;
use mq_fuzz::{Check, Damage, Fixture, MESSAGE, fixture, on_set};
use mq_signatures::insecure::{LongSigningKey, NistRainbow, RainbowIa, RainbowIaCompressed};
use mq_signatures::signature::{SignatureEncoding, Signer};
use mq_signatures::uov::{ClassicVerifyingKey, UovIp, UovIs, UovScheme};
use mq_signatures::{Error, Scheme, Signature, SigningKey, VerifyingKey};

/// The formats that every set has.
#[derive(Arbitrary, Debug)]
enum Compact {
    Seed,
    Public,
    Signature,
}

/// A format, and which set.
#[derive(Arbitrary, Debug)]
enum Format {
    Compact(Compact, u8),
    Classic { is_secret: bool, is_uov_is: bool },
    Long { is_compressed: bool },
}

/// `reencode` decodes and exports. With `must_be_whole` it accepts nothing but `valid`.
fn check(
    damage: &Damage,
    valid: &[u8],
    must_be_whole: bool,
    reencode: fn(&[u8]) -> Result<Vec<u8>, Error>,
) {
    let bytes = damage.apply(valid);
    match reencode(&bytes) {
        Ok(exported) => assert!(
            exported == bytes && bytes.len() == valid.len() && (!must_be_whole || bytes == valid)
        ),
        Err(error @ Error::Length { expected, found, .. }) => {
            assert!(expected == valid.len() && found == bytes.len() && expected != found);
            assert!(error.to_string().contains(&found.to_string()));
        }
        Err(Error::Malformed { scheme, .. }) => {
            assert!(bytes != valid && !scheme.starts_with("uov-") && !scheme.starts_with("mayo-"))
        }
        Err(Error::DamagedSecretKey { .. }) => assert!(bytes != valid),
        Err(error) => panic!("{error}"),
    }
}

struct OnCompact(Compact, Damage);

impl Check for OnCompact {
    fn run<S: Scheme>(&self, Fixture { key, public, signature, .. }: &Fixture<S>) {
        match self.0 {
            Compact::Seed => check(&self.1, key.seed(), false, |bytes| {
                Ok(SigningKey::<S>::try_from(bytes)?.seed().to_vec())
            }),
            Compact::Public => check(&self.1, public.as_ref(), false, |bytes| {
                Ok(VerifyingKey::<S>::try_from(bytes)?.to_vec())
            }),
            Compact::Signature => check(&self.1, signature, false, |bytes| {
                Ok(Signature::<S>::try_from(bytes)?.to_vec())
            }),
        }
    }
}

fn classic<S: UovScheme>(
    damage: &Damage,
    is_secret: bool,
    Fixture { key, public, .. }: &Fixture<S>,
) {
    if is_secret {
        check(damage, &key.to_classic(), true, |bytes| {
            Ok(SigningKey::<S>::from_classic(bytes)?.to_classic().to_vec())
        });
    } else {
        check(damage, &public.to_classic(), false, |bytes| {
            Ok(ClassicVerifyingKey::<S>::try_from(bytes)?.to_vec())
        });
    }
}

/// This form is not exported. A key that loads must sign, or say that it cannot.
fn long<S: NistRainbow>(damage: &Damage, Fixture { key, .. }: &Fixture<S>) {
    check(damage, &key.to_long(), S::SEED_LEN == 32, |bytes| {
        _ = LongSigningKey::<S>::try_from(bytes)?.try_sign(MESSAGE);
        Ok(bytes.to_vec())
    });
}

libfuzzer_sys::fuzz_target!(|input: (Format, Damage)| match input {
    (Format::Compact(format, set), damage) => on_set(set, &OnCompact(format, damage)),
    (Format::Classic { is_secret, is_uov_is: true }, damage) =>
        classic(&damage, is_secret, fixture!(UovIs)),
    (Format::Classic { is_secret, .. }, damage) => classic(&damage, is_secret, fixture!(UovIp)),
    (Format::Long { is_compressed: true }, damage) => long(&damage, fixture!(RainbowIaCompressed)),
    (Format::Long { .. }, damage) => long(&damage, fixture!(RainbowIa)),
});
