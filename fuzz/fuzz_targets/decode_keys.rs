//! A decoder accepts exactly the well-formed keys, and what it accepts exports as the same bytes.

#![no_main]

use arbitrary::Arbitrary;
use mq_fuzz::{Check, Damage, Fixture, on_set};
use mq_signatures::uov::ClassicVerifyingKey;
use mq_signatures::{Error, Scheme, SigningKey, VerifyingKey};

#[derive(Arbitrary, Debug)]
enum Format {
    Seed,
    Public,
    ClassicSecret,
    ClassicPublic,
}

#[derive(Arbitrary, Debug)]
struct Input(Format, Damage);

type Reencode = fn(&[u8]) -> Result<Vec<u8>, Error>;

impl Check for Input {
    fn run<S: Scheme>(&self, Fixture { key, public, .. }: &Fixture<S>) {
        let (valid, reencode): (_, Reencode) = match self.0 {
            Format::Seed => {
                (key.seed().to_vec(), |bytes| Ok(SigningKey::<S>::try_from(bytes)?.seed().to_vec()))
            }
            Format::Public => {
                (public.to_vec(), |bytes| Ok(VerifyingKey::<S>::try_from(bytes)?.to_vec()))
            }
            Format::ClassicSecret => (key.to_classic().to_vec(), |bytes| {
                Ok(SigningKey::<S>::from_classic(bytes)?.to_classic().to_vec())
            }),
            Format::ClassicPublic => (public.to_classic(), |bytes| {
                Ok(ClassicVerifyingKey::<S>::try_from(bytes)?.to_vec())
            }),
        };
        let bytes = self.1.apply(&valid);
        let must_be_whole = matches!(self.0, Format::ClassicSecret);
        match reencode(&bytes) {
            Ok(exported) => assert!(
                exported == bytes
                    && bytes.len() == valid.len()
                    && (!must_be_whole || bytes == valid)
            ),
            Err(error @ Error::Length { expected, found, .. }) => {
                assert!(expected == valid.len() && found == bytes.len() && expected != found);
                assert!(error.to_string().contains(&found.to_string()));
            }
            Err(error) => assert!(must_be_whole && bytes != valid, "{error}"),
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, Input)| on_set(input.0, &input.1));
