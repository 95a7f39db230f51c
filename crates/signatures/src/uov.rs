//! Unbalanced Oil and Vinegar, byte for byte as in round 3 of NIST's call for additional signatures.
//!
//! | Set | NIST level | Signature | Compact public key | Classic public key | Classic secret key |
//! |---|---|---|---|---|---|
//! | [`UovIs`] | 1 | 96 | 66,576 | 412,160 | 348,704 |
//! | [`UovIp`] | 1 | 135 | 46,591 | 321,300 | 278,087 |
//! | [`UovIII`] | 3 | 209 | 189,232 | 1,347,912 | 1,167,440 |
//! | [`UovV`] | 5 | 275 | 446,992 | 3,232,320 | 2,801,024 |
//!
//! Sizes are in bytes, and a compact secret key has 32. The specification's three key formats are
//! encodings of one key pair, and give the same signatures:
//!
//! | Format | Public key | Secret key |
//! |---|---|---|
//! | pkc-skc | compact | compact |
//! | pkc | compact | classic |
//! | classic | classic | classic |

#[cfg(feature = "alloc")]
mod classic;
mod derive;
mod parameters;
#[cfg(feature = "alloc")]
mod secret_key;
mod sign;
#[cfg(test)]
mod tests;
mod verify;

use mq_field::{Gf16, Gf256, Packing};

use crate::scheme::{SIZES_FIT, Sealed, implement_scheme};
use crate::{CurrentScheme, Item};

#[cfg(feature = "alloc")]
pub use classic::ClassicVerifyingKey;
pub(crate) use parameters::Parameters;

/// A set of UOV. Its keys have classic forms too.
pub trait UovScheme: CurrentScheme<Family = Parameters> {}

const GF16: Packing = Packing::of::<Gf16>();
const GF256: Packing = Packing::of::<Gf256>();

macro_rules! parameter_sets {
    ($($(#[$doc:meta])* $set:ident = ($name:literal, $field:expr, n = $n:literal, m = $m:literal);)*) => {
        $($(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
        pub struct $set;

        implement_scheme!($set, Parameters, Parameters::new($name, $field, $n, $m));

        impl UovScheme for $set {})*

        const SETS: &[&Parameters] = &[$($set::FAMILY),*];
    };
}

parameter_sets! {
    /// uov-Is: 160 variables and 64 equations over GF(16). The smallest signature, and our choice.
    UovIs = ("uov-is", GF16, n = 160, m = 64);
    /// uov-Ip: 119 variables and 45 equations over GF(256). The smallest public key.
    UovIp = ("uov-ip", GF256, n = 119, m = 45);
    /// uov-III: 193 variables and 72 equations over GF(256).
    UovIII = ("uov-iii", GF256, n = 193, m = 72);
    /// uov-V: 259 variables and 96 equations over GF(256).
    UovV = ("uov-v", GF256, n = 259, m = 96);
}

/// The sets that round 3 replaced. They are known only so that an error can name them.
const ROUND_2_SETS: &[&Parameters] = &[
    &Parameters::new("round-2 uov-ip", GF256, 112, 44),
    &Parameters::new("round-2 uov-iii", GF256, 184, 72),
    &Parameters::new("round-2 uov-v", GF256, 244, 96),
];

/// The scheme and the item, of any round, that have `len` bytes.
pub(crate) fn identify_by_length(len: usize) -> Option<(&'static str, Item)> {
    let items = [Item::PublicKey, Item::ClassicPublicKey, Item::ClassicSecretKey, Item::Signature];
    match len {
        32 => Some(("UOV or mayo-3", Item::Seed)),
        48 => Some(("round-1 UOV", Item::Seed)),
        _ => SETS.iter().chain(ROUND_2_SETS).find_map(|set| {
            items.into_iter().find(|&item| set.len(item) == len).map(|item| (set.sizes.name, item))
        }),
    }
}
