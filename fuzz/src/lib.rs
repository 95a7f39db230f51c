//! What the fuzz targets share.

use std::io::Read;

use arbitrary::Arbitrary;
use mq_signatures::insecure::*;
use mq_signatures::mayo::{Mayo1, Mayo2, Mayo3, Mayo5};
use mq_signatures::signature::{Keypair, RandomizedSigner, SignatureEncoding};
use mq_signatures::uov::{UovIII, UovIp, UovIs, UovV};
use mq_signatures::{Generate, Scheme, SigningKey, VerifyingKey};
use mq_testing::Stream;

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
    /// Verifies from storage that is read piece by piece, if the set can.
    pub streamed: Option<Streamed>,
}

/// Takes a public key, a message and a signature, and says whether they belong together.
pub type Streamed = fn(&[u8], &[u8], &[u8]) -> bool;

fn streamed<S: PaperScheme>(mut key: &[u8], message: &[u8], signature: &[u8]) -> bool {
    verify_from_storage::<S, _>(|next| key.read_exact(next), message, signature).is_ok()
        && key.is_empty()
}

impl<S: Scheme> Fixture<S> {
    /// The same one each time.
    pub fn new(streamed: Option<Streamed>) -> Self {
        let key = SigningKey::generate_from_rng(&mut Stream::new(1));
        let signature = key.sign_with_rng(&mut Stream::new(2), MESSAGE).to_vec();
        Self { public: key.verifying_key(), key, signature, streamed }
    }
}

/// A [`Fixture`] that is made once.
#[macro_export]
macro_rules! fixture {
    ($set:ty $(, $streamed:expr)?) => {{
        static FIXTURE: std::sync::LazyLock<$crate::Fixture<$set>> =
            std::sync::LazyLock::new(|| $crate::Fixture::new(None$(.or(Some($streamed)))?));
        &*FIXTURE
    }};
}

/// Its signatures have spare bits, and the entries of its public keys start within bytes.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
struct OddNibbles;

impl Definition for OddNibbles {
    type Field = mq_field::Gf16;
    const NAME: &str = "rainbow-16-8-9-12";
    const VINEGAR: usize = 8;
    const LAYERS: &[usize] = &[9, 12];
}

/// A check that holds for every parameter set.
pub trait Check {
    /// Panics if it does not hold.
    fn run<S: Scheme>(&self, fixture: &Fixture<S>);
}

/// Runs `check` on one set. Most choices are the small ones, which run ten times faster. The sets of the
/// papers that are left out have the same encodings as these.
pub fn on_set(choice: u8, check: &impl Check) {
    macro_rules! paper {
        ($set:ty) => {
            check.run(fixture!($set, streamed::<$set> as Streamed))
        };
    }
    match choice {
        0..12 => check.run(fixture!(UovIs)),
        12..24 => check.run(fixture!(UovIp)),
        24..32 => check.run(fixture!(Mayo1)),
        32..40 => check.run(fixture!(Mayo2)),
        40..44 => check.run(fixture!(Mayo3)),
        44..48 => check.run(fixture!(Mayo5)),
        48..62 => paper!(SflashV2),
        62..68 => paper!(Pflash),
        68..76 => paper!(ThreeIc31_18),
        76..80 => paper!(ThreeIc16_32),
        80..84 => check.run(fixture!(UovIII)),
        84..86 => check.run(fixture!(UovV)),
        86..100 => check.run(fixture!(RainbowIa)),
        100..114 => check.run(fixture!(RainbowIaCompressed)),
        114..116 => check.run(fixture!(RainbowIIIcCompressed)),
        116..130 => paper!(Uov30_10),
        130..150 => paper!(Rainbow31_16_16_8_16),
        150..170 => paper!(Tts31_24_20_20),
        170..180 => paper!(AmTts34_24),
        180..200 => paper!(EnTtsLpsqr16_22),
        200..230 => paper!(EnTtsLpsqr20_28),
        230.. => paper!(Custom<OddNibbles, 15>),
    }
}
