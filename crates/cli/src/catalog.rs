//! Every parameter set of every crate.

#[cfg(feature = "gpu")]
pub mod gpu;
mod operations;

use mq_encryption::insecure::{Hfe2_103, Hfe3_31_9, Hfe4_31_10, PmiPlus};
use mq_quad::cipher::typenum::Unsigned;
use mq_quad::insecure::{Quad2_128, Quad2e32_32, Quad2e32_48, Quad16_40, Quad256_20};
use mq_quad::{ParameterSet, Quad2_160, Quad2_256, Quad2_320, Quad2e32_64};
use mq_signatures::Scheme;
use mq_signatures::insecure::*;
use mq_signatures::mayo::{Mayo1, Mayo2, Mayo3, Mayo5};
use mq_signatures::uov::{UovIII, UovIp, UovIs, UovV};
use serde_json::{Value, json};

pub use operations::Operation;

pub struct Set {
    pub name: &'static str,
    kind: &'static str,
    /// `candidate` or `unbroken`, or for what is behind the feature `insecure`, `weak` or `broken`.
    status: &'static str,
    /// In bytes.
    sizes: Vec<(&'static str, usize)>,
    /// Makes keys and inputs for timing.
    pub operations: fn() -> Vec<Operation>,
}

impl Set {
    pub fn describe(&self) -> Value {
        let mut record = json!({ "scheme": self.name, "kind": self.kind, "status": self.status });
        self.sizes.iter().for_each(|&(item, len)| record[item] = len.into());
        record
    }
}

fn signature<S: Scheme>(status: &'static str) -> Set {
    let sizes = vec![
        ("secret_key", S::SEED_LEN),
        ("public_key", S::PUBLIC_KEY_LEN),
        ("signature", S::SIGNATURE_LEN),
    ];
    Set { name: S::NAME, kind: "signature", status, sizes, operations: operations::signature::<S> }
}

fn layered<S: LayeredScheme>(status: &'static str) -> Set {
    Set { operations: operations::layered::<S>, ..signature::<S>(status) }
}

fn big_field<S: BigFieldScheme>(status: &'static str) -> Set {
    Set { operations: operations::big_field::<S>, ..signature::<S>(status) }
}

fn encryption<S: mq_encryption::Scheme>(status: &'static str) -> Set {
    let sizes = vec![
        ("secret_key", S::SEED_LEN),
        ("public_key", S::PUBLIC_KEY_LEN),
        ("ciphertext", S::CIPHERTEXT_LEN),
    ];
    Set {
        name: S::NAME,
        kind: "encryption",
        status,
        sizes,
        operations: operations::encryption::<S>,
    }
}

fn cipher<S: ParameterSet>(status: &'static str) -> Set {
    let sizes = vec![("secret_key", S::KeySize::USIZE), ("iv", S::IvSize::USIZE)];
    Set { name: S::NAME, kind: "stream cipher", status, sizes, operations: operations::cipher::<S> }
}

pub fn all() -> Vec<Set> {
    macro_rules! sets {
        ($($kind:ident $status:literal: $($set:ty),+;)*) => {
            vec![$($($kind::<$set>($status),)+)*]
        };
    }
    sets! {
        signature "candidate": UovIs, UovIp, UovIII, UovV, Mayo1, Mayo2, Mayo3, Mayo5;
        cipher "unbroken": Quad2_160, Quad2_256, Quad2_320, Quad2e32_64;
        cipher "weak": Quad2_128, Quad16_40, Quad2e32_32, Quad2e32_48;
        cipher "broken": Quad256_20;
        layered "weak": Uov60_20, RainbowIIIc, RainbowIIIcCompressed, RainbowVc, RainbowVcCompressed;
        layered "broken": RainbowIa, RainbowIaCompressed, Uov30_10, Rainbow256_6_6_5_5_11, Rainbow256_18_12_12,
            Rainbow16_24_20_20, Rainbow31_24_20_20, Rainbow31_16_16_8_16, Tts256_18_12_12, Tts16_24_20_20,
            Tts31_24_20_20, EnTts16_22, EnTts20_28, EnTts24_32, EnTtsLpsqr16_22, EnTtsLpsqr20_28,
            EnTtsLpsqr24_32, AmTts34_24;
        big_field "weak": Pflash, ThreeIc31_18, ThreeIc16_32;
        big_field "broken": SflashV2;
        encryption "weak": PmiPlus;
        encryption "broken": Hfe3_31_9, Hfe4_31_10, Hfe2_103;
    }
}
