//! The sets, all broken or weak. **Use them only for study.**
//!
//! No paper gives formats, so theirs are our own and match no other code.

use hybrid_array::sizes::{U29, U34, U44, U7237, U29792, U49856, U261120};
use kem::common::typenum::Unsigned;
use kem::consts::U32;
use mq_field::{Gf2, Gf31, Gf31Power};
use mq_trapdoor::big_field::*;
use mq_trapdoor::{Error, Generator, Role};

use crate::scheme::Set;
use crate::{DecapsulationKey, EncapsulationKey, Scheme};

macro_rules! sets {
    ($($(#[$doc:meta])* $set:ident = ($name:literal, $field:ty, n = $n:literal, m = $m:literal,
        $central:expr, $modifiers:expr, $ciphertext:ty, $padded_key:ty);)*) => {
        $($(#[$doc])*
        #[doc = concat!("\n\nIts name is `", $name, "`.")]
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
        pub struct $set;

        impl kem::Kem for $set {
            type DecapsulationKey = DecapsulationKey<Self>;
            type EncapsulationKey = EncapsulationKey<Self>;
            type SharedKeySize = U32;
            type CiphertextSize = $ciphertext;
        }

        impl Scheme for $set {
            type Field = $field;
            type PaddedKeySize = $padded_key;

            const SET: &'static Set<$field> = &Set {
                name: $name,
                variables: $n,
                equations: $m,
                has_constant: $modifiers.keeps_constant,
                trapdoor: |seed| Trapdoor::new($central(&mut Generator::new(seed, Role::Central, 0))?, $modifiers, seed),
            };
        }

        const _: () = assert!($set::CIPHERTEXT_LEN == <$ciphertext>::USIZE && $set::PUBLIC_KEY_LEN <= <$padded_key>::USIZE);)*

        pub(crate) const PUBLIC_KEY_LENS: &[(&str, usize)] = &[$(($name, $set::PUBLIC_KEY_LEN)),*];
    };
}

const PREFIX: Modifiers = Modifiers { prefix: 1, ..Modifiers::NONE };
const CONSTANT: Modifiers = Modifiers { keeps_constant: true, ..Modifiers::NONE };

fn pmi_plus(random: &mut Generator<'_>) -> Result<Perturbed<Plus<CStar<Gf2e84>>>, Error> {
    Perturbed::new(Plus::new(CStar::new(4)?, 14, random)?, 6, random)
}

sets! {
    /// Broken by Bettale, Faugère and Perret (2011), and by Hashimoto (2015): HFE in three variables over
    /// GF(31⁹), with a prefix.
    Hfe3_31_9 = ("3hfe-31-9", Gf31, n = 26, m = 27, |random| MultiHfe::<Gf31Power<9>>::new(3, random), PREFIX, U34, U7237);
    /// Broken by Bettale, Faugère and Perret (2011), and by Hashimoto (2015): HFE in four variables over
    /// GF(31¹⁰), with a prefix.
    Hfe4_31_10 = ("4hfe-31-10", Gf31, n = 39, m = 40, |random| MultiHfe::<Gf31Power<10>>::new(4, random), PREFIX, U44, U29792);
    /// Weak, as a search of its plaintexts takes 2⁸⁴ trials: C* over GF(2⁸⁴), with 14 more equations and a
    /// perturbation of rank 6. So its shared key has only 84 bits of entropy.
    PmiPlus = ("pmi-plus", Gf2, n = 84, m = 98, pmi_plus, CONSTANT, U29, U49856);
    /// Broken by Faugère and Joux (2003), and by Tao, Petzoldt and Ding (2021): HFE of degree 129 over GF(2¹⁰³).
    Hfe2_103 = ("hfe-2-103", Gf2, n = 103, m = 103, |random| Hfe::<Gf2e103>::new(129, random), Modifiers::NONE, U29, U261120);
}
