//! MAYO, byte for byte as in round 3 of NIST's call for additional signatures.
//!
//! | Set | NIST level | Signature | Public key | Secret key |
//! |---|---|---|---|---|
//! | [`Mayo1`] | 1 | 464 | 1,456 | 24 |
//! | [`Mayo2`] | 1 | 239 | 2,928 | 24 |
//! | [`Mayo3`] | 3 | 681 | 2,986 | 32 |
//! | [`Mayo5`] | 5 | 964 | 5,554 | 40 |
//!
//! Sizes are in bytes. MAYO is oil and vinegar over GF(16) with so few oil variables that the public key is
//! small, and too few to solve the equations. So a signature is k points, whose values and polar forms are
//! *whipped* into one value. That has k times as many unknowns.
//!
//! **A seed belongs to one set.** No hash names the set, and about fifteen messages that are signed in two
//! sets with one seed and equal randomness reveal both keys.

mod derive;
mod exponents;
#[cfg(feature = "alloc")]
mod keys;
mod memory;
mod parameters;
mod sign;
#[cfg(test)]
mod tests;
mod verify;
mod whip;

use mq_field::{Gf16, Packing};

use crate::Item;
use crate::scheme::{SIZES_FIT, Sealed, implement_scheme};
pub(crate) use parameters::Parameters;

const GF16: Packing = Packing::of::<Gf16>();

macro_rules! parameter_sets {
    ($($(#[$doc:meta])* $set:ident = ($name:literal, n = $n:literal, m = $m:literal, o = $o:literal,
        seed = $seed:literal, digest = $digest:literal, f = $tail:expr, $exponents:ident);)*) => {
        $($(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
        pub struct $set;

        implement_scheme!(
            $set,
            Parameters,
            Parameters::new($name, [$n, $m, $o], [$seed, $digest], $tail, &exponents::$exponents)
        );)*

        const SETS: &[&Parameters] = &[$($set::FAMILY),*];
    };
}

parameter_sets! {
    /// MAYO1: ten points of 88 variables. The smallest public key.
    Mayo1 = ("mayo-1", n = 88, m = 80, o = 8, seed = 24, digest = 32, f = [2, 0, 4, 2], MAYO1);
    /// MAYO2: five points of 86 variables. The smallest signature, and the fastest.
    Mayo2 = ("mayo-2", n = 86, m = 64, o = 13, seed = 24, digest = 32, f = [8, 0, 2, 8], MAYO2);
    /// MAYO3: eleven points of 118 variables.
    Mayo3 = ("mayo-3", n = 118, m = 108, o = 10, seed = 32, digest = 48, f = [8, 0, 1, 7], MAYO3);
    /// MAYO5: twelve points of 154 variables.
    Mayo5 = ("mayo-5", n = 154, m = 142, o = 12, seed = 40, digest = 64, f = [4, 0, 8, 1], MAYO5);
}

/// The scheme and the item, of round 2 or 3, that have `len` bytes.
pub(crate) fn identify_by_length(len: usize) -> Option<(&'static str, Item)> {
    // The other two sets kept their sizes.
    let round_2 = [("round-2 mayo-1", 1_420, 454), ("round-2 mayo-2", 4_912, 186)];
    let current =
        SETS.iter().map(|set| (set.sizes.name, set.sizes.public_key, set.sizes.signature));
    match len {
        24 => Some(("mayo-1 or mayo-2", Item::Seed)),
        40 => Some(("mayo-5", Item::Seed)),
        _ => current.chain(round_2).find_map(|(name, public_key, signature)| match len {
            _ if len == public_key => Some((name, Item::PublicKey)),
            _ => (len == signature).then_some((name, Item::Signature)),
        }),
    }
}
