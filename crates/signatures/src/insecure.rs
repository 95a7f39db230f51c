//! Schemes that are broken or weak. **Use them only for study.** They take variable time.
//!
//! They have the same keys and traits as the others:
//!
//! ```
//! use mq_signatures::insecure::{EnTts20_28, Solver};
//! use mq_signatures::signature::{Keypair, Signer, Verifier};
//! use mq_signatures::{Generate, SigningKey, SysRng};
//!
//! let key = SigningKey::<EnTts20_28>::generate();
//! key.verifying_key().verify(b"hello", &key.sign(b"hello"))?;
//!
//! let signature = key.sign_with_solver(Solver::Wiedemann, &mut SysRng, b"hello")?;
//! key.verifying_key().verify(b"hello", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The sets of the papers are each a [`PaperScheme`]. No paper gives formats or hashing, so theirs are our
//! own and match no other code. Each [`NistRainbow`] is byte for byte as it was submitted.
//!
//! The costs of attacks are estimates, in field multiplications. *The simple attack* is the key
//! recovery of Beullens (Crypto 2022), which at 2⁵⁶ took him a weekend on a laptop.

#[cfg(feature = "alloc")]
mod big_field;
mod custom;
mod layered;
#[cfg(feature = "alloc")]
mod nist;
mod paper;
#[cfg(feature = "alloc")]
mod paper_keys;
mod sensor;
mod sets;

#[cfg(feature = "alloc")]
pub use big_field::{BigFieldScheme, Pflash, SflashV2, ThreeIc16_32, ThreeIc31_18};
pub use custom::{Custom, Definition};
pub use layered::LayeredPaperScheme;
#[cfg(feature = "alloc")]
pub use layered::sign_matrix_free;
#[cfg(feature = "alloc")]
pub use mq_trapdoor::layered::Solver;
pub use mq_trapdoor::{self as trapdoor, Gf256Tower};
#[cfg(feature = "alloc")]
pub use nist::{
    LongSigningKey, NistGf16, NistGf256, NistRainbow, RainbowIIIc, RainbowIIIcCompressed,
    RainbowIa, RainbowIaCompressed, RainbowVc, RainbowVcCompressed,
};
pub use paper::{PaperScheme, target};
pub use sensor::verify_from_storage;
pub use sets::*;
pub use {mq_eval, mq_field};

use crate::scheme::{SIZES_FIT, Sizes};
use crate::{Error, Item};

/// A scheme whose trapdoor is public for research, as all here are.
pub trait RawScheme: crate::Scheme {
    /// The field of its variables.
    type Field: trapdoor::Element;
}

/// A scheme whose central map is layers of oil and vinegar.
pub trait LayeredScheme: RawScheme {
    /// Its sizes and terms.
    const DESIGN: &'static trapdoor::layered::Design;

    /// The raw trapdoor of `key`: its private, central and public maps, without hashing or encoding.
    #[cfg(feature = "alloc")]
    fn trapdoor(key: &crate::SigningKey<Self>) -> &trapdoor::layered::Trapdoor<Self::Field>;
}

impl Sizes {
    /// The error for what a trapdoor said of `item`.
    fn refusal(&self, item: Item, error: trapdoor::Error) -> Error {
        match error {
            trapdoor::Error::Malformed(cause) => {
                Error::Malformed { scheme: self.name, item, cause }
            }
            trapdoor::Error::TriesExhausted => Error::TriesExhausted,
            _ => unreachable!("{SIZES_FIT}"),
        }
    }
}

/// The set and the item that have `len` bytes, if that is a public key or a long secret one.
pub(crate) fn identify_by_length(len: usize) -> Option<(&'static str, Item)> {
    #[cfg(feature = "alloc")]
    if let found @ Some(_) =
        nist::identify_by_length(len).or_else(|| public_key_among(big_field::SIZES, len))
    {
        return found;
    }
    public_key_among(sets::SIZES, len)
}

fn public_key_among(sets: &[Sizes], len: usize) -> Option<(&'static str, Item)> {
    sets.iter().find(|set| set.public_key == len).map(|set| (set.name, Item::PublicKey))
}
