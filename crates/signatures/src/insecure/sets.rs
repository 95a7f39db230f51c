//! The layered sets of the papers.

use mq_field::{Gf16, Gf31};
use mq_trapdoor::Gf256Tower;
use mq_trapdoor::layered::Design;

use super::layered::{Layers, implement_layered};
use super::paper::Paper;
use crate::scheme::{Sealed, Sizes, implement_scheme};

macro_rules! paper_sets {
    ($($(#[$doc:meta])* $set:ident = ($name:literal, $field:ty, $design:expr);)*) => {
        $($(#[$doc])*
        #[doc = concat!("\n\nIts name is `", $name, "`.")]
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
        pub struct $set;

        implement_scheme!($set, Paper<Layers<$field>>, Paper::layered($name, $design));
        implement_layered!([] $set, $field);)*

        pub(super) const SIZES: &[Sizes] = &[$($set::FAMILY.sizes),*];
    };
}

paper_sets! {
    /// Broken by direct forgery, at 2⁴⁰ or less: UOV in 30 variables and 10 equations.
    Uov30_10 = ("uov-30-10", Gf256Tower, Design::rainbow(20, &[10]));
    /// Weak against direct forgery, at 2⁷⁰ or less: UOV in 60 variables and 20 equations.
    Uov60_20 = ("uov-60-20", Gf256Tower, Design::rainbow(40, &[20]));

    /// Broken by Billet and Gilbert's MinRank attack, and by the simple attack at 2²¹: the first Rainbow.
    Rainbow256_6_6_5_5_11 = ("rainbow-256-6-6-5-5-11", Gf256Tower, Design::rainbow(6, &[6, 5, 5, 11]));
    /// Broken by the simple attack, at 2⁵³.
    Rainbow256_18_12_12 = ("rainbow-256-18-12-12", Gf256Tower, Design::rainbow(18, &[12, 12]));
    /// Broken by the simple attack, at 2⁵¹.
    Rainbow16_24_20_20 = ("rainbow-16-24-20-20", Gf16, Design::rainbow(24, &[20, 20]));
    /// Broken by the simple attack, at 2⁵².
    Rainbow31_24_20_20 = ("rainbow-31-24-20-20", Gf31, Design::rainbow(24, &[20, 20]));
    /// Broken by the simple attack, at 2³⁷.
    Rainbow31_16_16_8_16 = ("rainbow-31-16-16-8-16", Gf31, Design::rainbow(16, &[16, 8, 16]));

    /// Broken by the simple attack, at 2⁵³. A reconstruction, by the rule of the GF(31) set.
    Tts256_18_12_12 = ("tts-256-18-12-12", Gf256Tower, Design::tts(18, &[12, 12]));
    /// Broken by the simple attack, at 2⁵¹. A reconstruction, by the rule of the GF(31) set.
    Tts16_24_20_20 = ("tts-16-24-20-20", Gf16, Design::tts(24, &[20, 20]));
    /// Broken by the simple attack, at 2⁵². Its terms are those of SUPERCOP's tts6440.
    Tts31_24_20_20 = ("tts-31-24-20-20", Gf31, Design::tts(24, &[20, 20]));

    /// Broken by Thomae and Wolf's key recovery (2012). Its middle layer is a reconstruction.
    EnTts16_22 = ("entts-16-22", Gf256Tower, Design::entts(16, 22));
    /// Broken by Thomae and Wolf's key recovery (2012). Its middle layer is a reconstruction.
    EnTts20_28 = ("entts-20-28", Gf256Tower, Design::entts(20, 28));
    /// Broken by Thomae and Wolf's key recovery (2012). A reconstruction.
    EnTts24_32 = ("entts-24-32", Gf256Tower, Design::entts(24, 32));
    /// Broken by Thomae and Wolf's key recovery: the reconstructed [`EnTts16_22`], with LPSQR keys.
    EnTtsLpsqr16_22 = ("entts-lpsqr-16-22", Gf256Tower, Design::entts_lpsqr(16, 22));
    /// Broken by Thomae and Wolf's key recovery: the reconstructed [`EnTts20_28`], with LPSQR keys.
    EnTtsLpsqr20_28 = ("entts-lpsqr-20-28", Gf256Tower, Design::entts_lpsqr(20, 28));
    /// Broken by Thomae and Wolf's key recovery: the reconstructed [`EnTts24_32`], with LPSQR keys.
    EnTtsLpsqr24_32 = ("entts-lpsqr-24-32", Gf256Tower, Design::entts_lpsqr(24, 32));

    /// Broken by the simple attack, at 2³⁰. A reconstruction, since the printed map cannot be built.
    AmTts34_24 = ("amtts-34-24", Gf256Tower, Design::amtts());
}
