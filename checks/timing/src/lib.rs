//! Every operation of a default set that handles a secret.

use std::ffi::c_void;

use crabgrind::memcheck::{MemState, mark_memory};
use mq_quad::cipher::StreamCipher;
use mq_quad::cipher::typenum::Unsigned;
use mq_quad::{Batch, Cipher, ParameterSet, Quad2_160, Quad2_256, Quad2_320, Quad2e32_64};
use mq_signatures::mayo::{Mayo1, Mayo2, Mayo3, Mayo5};
use mq_signatures::signature::{Keypair, RandomizedSigner};
use mq_signatures::uov::{UovIII, UovIp, UovIs, UovV};
use mq_signatures::{Scheme, SigningKey};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

/// A key, whose last 32 bytes also seed the randomness for signing.
pub type Secret = [u8; 288];

/// Returns a byte of its result, which depends on the secret.
pub type Operation = Box<dyn Fn(&Secret) -> u8>;

/// One operation of one set.
pub struct Case {
    /// Such as `uov-is/sign`.
    pub name: String,
    /// Does what comes before the operation, such as preparing a key from a secret of its own.
    pub set_up: fn(&Secret) -> Operation,
}

/// Under Valgrind, says whether a branch or an address may depend on `value`. Otherwise does nothing.
pub fn mark<T>(value: &mut T, state: MemState) {
    _ = mark_memory((&raw mut *value).cast::<c_void>(), size_of::<T>(), state);
}

/// The libraries call this for what they reveal on purpose.
#[unsafe(no_mangle)]
fn mq_declassify(mut word: u64) -> u64 {
    mark(&mut word, MemState::Defined);
    *std::hint::black_box(&word)
}

fn rng(secret: &Secret) -> ChaCha8Rng {
    ChaCha8Rng::from_seed(*secret.last_chunk().unwrap())
}

fn signature<S: Scheme>() -> Vec<Case> {
    fn key<S: Scheme>(secret: &Secret) -> SigningKey<S> {
        SigningKey::try_from(&secret[..S::SEED_LEN]).unwrap()
    }
    let case = |operation, set_up| Case { name: format!("{}/{operation}", S::NAME), set_up };
    vec![
        case("keygen", |_| {
            Box::new(|secret| key::<S>(secret).verifying_key().as_ref()[S::PUBLIC_KEY_LEN - 1])
        }),
        case("sign", |secret| {
            let key = key::<S>(secret);
            Box::new(move |secret| key.sign_with_rng(&mut rng(secret), b"message").as_ref()[0])
        }),
        case("sign-once", |_| {
            Box::new(|secret| {
                mq_signatures::sign::<S, _>(&secret[..S::SEED_LEN], b"message", &mut rng(secret))
                    .unwrap()
                    .as_ref()[0]
            })
        }),
    ]
}

fn cipher<S: ParameterSet>() -> Vec<Case> {
    let case = |operation, set_up| Case { name: format!("{}/{operation}", S::NAME), set_up };
    vec![
        case("keystream", |_| {
            Box::new(|secret| {
                let (iv, mut stream) = (&[0x5a; 16][..S::IvSize::USIZE], [0; 3000]);
                Cipher::<S>::try_new(&secret[..S::KeySize::USIZE], iv)
                    .unwrap()
                    .apply_keystream(&mut stream);
                stream[2999]
            })
        }),
        case("keystream-batch", |_| {
            Box::new(|secret| {
                let pairs = (0..9)
                    .map(|i| (&secret[i..][..S::KeySize::USIZE], vec![i as u8; S::IvSize::USIZE]));
                let mut streams = [[0; 300]; 9];
                Batch::<S>::new(pairs).unwrap().try_apply_keystreams(&mut streams).unwrap();
                streams[8][299]
            })
        }),
    ]
}

/// The cases whose names have one of `filters`, or all if there is none.
pub fn cases(filters: &[String]) -> Vec<Case> {
    let uov = [signature::<UovIs>, signature::<UovIp>, signature::<UovIII>, signature::<UovV>];
    let mayo = [signature::<Mayo1>, signature::<Mayo2>, signature::<Mayo3>, signature::<Mayo5>];
    let quad =
        [cipher::<Quad2_160>, cipher::<Quad2_256>, cipher::<Quad2_320>, cipher::<Quad2e32_64>];
    let all = [uov, mayo, quad].into_iter().flatten().flat_map(|set| set());
    let chosen =
        Vec::from_iter(all.filter(|case| {
            filters.is_empty() || filters.iter().any(|part| case.name.contains(part))
        }));
    assert!(!chosen.is_empty(), "no case has such a name");
    chosen
}
