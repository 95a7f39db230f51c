//! What the fuzz targets share.

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use mq_signatures::signature::{Keypair, RandomizedSigner, SignatureEncoding};
use mq_signatures::uov::{UovIII, UovIp, UovIs, UovV};
use mq_signatures::{Scheme, SigningKey, VerifyingKey};
use mq_testing::Replay;

/// Changes to valid bytes. A fuzzer would never find a key's length, or a signature, by itself.
#[derive(Arbitrary, Debug)]
pub struct Damage {
    flips: Vec<(u32, u8)>,
    length: Length,
}

#[derive(Arbitrary, Debug)]
enum Length {
    Unchanged,
    Cut(u32),
    Extended(Vec<u8>),
}

impl Damage {
    /// A damaged copy of `valid`, which is not empty.
    pub fn apply(&self, valid: &[u8]) -> Vec<u8> {
        let mut bytes = valid.to_vec();
        for &(place, bits) in &self.flips {
            bytes[place as usize % valid.len()] ^= bits;
        }
        match &self.length {
            Length::Unchanged => {}
            Length::Cut(len) => bytes.truncate(*len as usize % valid.len()),
            Length::Extended(tail) => bytes.extend(tail),
        }
        bytes
    }
}

/// The message that each [`Fixture`] has signed.
pub const MESSAGE: &[u8] = b"a message";

/// A key pair, with a valid signature.
pub struct Fixture<S: Scheme> {
    /// The secret key.
    pub key: SigningKey<S>,
    /// The public key.
    pub public: VerifyingKey<S>,
    /// The signature of [`MESSAGE`].
    pub signature: Vec<u8>,
}

impl<S: Scheme> Fixture<S> {
    fn new() -> Self {
        let key = SigningKey::try_from(&[1; 32][..]).unwrap();
        let signature = key.sign_with_rng(&mut Replay(&[2; 16]), MESSAGE).to_vec();
        Self { public: key.verifying_key(), key, signature }
    }
}

/// A check that holds for every parameter set.
pub trait Check {
    /// Panics if it does not hold.
    fn run<S: Scheme>(&self, fixture: &Fixture<S>);
}

/// Runs `check` on one set. Most choices are the small ones, which run ten times faster.
pub fn on_set(choice: u8, check: &impl Check) {
    macro_rules! run {
        ($set:ty) => {{
            static FIXTURE: LazyLock<Fixture<$set>> = LazyLock::new(Fixture::new);
            check.run(&FIXTURE)
        }};
    }
    match choice {
        0..120 => run!(UovIs),
        120..240 => run!(UovIp),
        240..250 => run!(UovIII),
        250.. => run!(UovV),
    }
}
