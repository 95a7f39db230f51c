#![allow(unused, reason = "each test uses some of this")]

use mq_signatures::insecure::{Custom, Definition, mq_field};
use mq_signatures::{Generate, Scheme, SigningKey};
use mq_testing::Stream;

/// Declares, for each generic function named, one test for each set of the families named.
macro_rules! test_sets {
    ($families:tt: $($check:ident),*) => {$(
        mod $check {
            $crate::common::test_sets!(@families $check $families);
        }
    )*};
    (@families $check:ident [$($family:ident),*]) => {
        $($crate::common::test_sets!(@$family $check);)*
    };
    (@uov $check:ident) => {
        $crate::common::test_sets!(@sets $check mq_signatures::uov:
            uov_is UovIs, uov_ip UovIp, uov_iii UovIII, uov_v UovV);
    };
    (@mayo $check:ident) => {
        $crate::common::test_sets!(@sets $check mq_signatures::mayo:
            mayo_1 Mayo1, mayo_2 Mayo2, mayo_3 Mayo3, mayo_5 Mayo5);
    };
    (@papers $check:ident) => {
        $crate::common::test_sets!(@sets $check mq_signatures::insecure:
            uov_30_10 Uov30_10, uov_60_20 Uov60_20,
            rainbow_256_6_6_5_5_11 Rainbow256_6_6_5_5_11, rainbow_256_18_12_12 Rainbow256_18_12_12,
            rainbow_16_24_20_20 Rainbow16_24_20_20, rainbow_31_24_20_20 Rainbow31_24_20_20,
            rainbow_31_16_16_8_16 Rainbow31_16_16_8_16,
            tts_256_18_12_12 Tts256_18_12_12, tts_16_24_20_20 Tts16_24_20_20, tts_31_24_20_20 Tts31_24_20_20,
            entts_16_22 EnTts16_22, entts_20_28 EnTts20_28, entts_24_32 EnTts24_32,
            entts_lpsqr_16_22 EnTtsLpsqr16_22, entts_lpsqr_20_28 EnTtsLpsqr20_28,
            entts_lpsqr_24_32 EnTtsLpsqr24_32, amtts_34_24 AmTts34_24);
    };
    (@big_field $check:ident) => {
        $crate::common::test_sets!(@sets $check mq_signatures::insecure:
            sflash_v2 SflashV2, pflash Pflash, three_ic_31_18 ThreeIc31_18, three_ic_16_32 ThreeIc16_32);
    };
    (@custom $check:ident) => {
        $crate::common::test_sets!(@sets $check crate::common: odd_nibbles OddNibbles, odd_digits OddDigits);
    };
    (@nist $check:ident) => {
        $crate::common::test_sets!(@sets $check mq_signatures::insecure:
            rainbow_ia RainbowIa, rainbow_ia_compressed RainbowIaCompressed,
            rainbow_iiic RainbowIIIc, rainbow_iiic_compressed RainbowIIIcCompressed,
            rainbow_vc RainbowVc, rainbow_vc_compressed RainbowVcCompressed);
    };
    (@sets $check:ident $root:ident::$module:ident: $($name:ident $set:ident),*) => {$(
        #[test]
        fn $name() {
            super::$check::<$root::$module::$set>();
        }
    )*};
}
pub(crate) use test_sets;

/// The same for all families.
macro_rules! test_every_set {
    ($($check:ident),*) => {
        $crate::common::test_sets!([uov, mayo, papers, big_field, custom, nist]: $($check),*);
    };
}
pub(crate) use test_every_set;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Nibbles;

impl Definition for Nibbles {
    type Field = mq_field::Gf16;
    const NAME: &str = "rainbow-16-10-5-3-9";
    const VINEGAR: usize = 10;
    const LAYERS: &[usize] = &[5, 3, 9];
}

/// Both its signatures and its public keys have spare bits, and the entries of those start within bytes.
pub type OddNibbles = Custom<Nibbles, 14>;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Digits;

impl Definition for Digits {
    type Field = mq_field::Gf31;
    const NAME: &str = "tts-31-9-7-4";
    const VINEGAR: usize = 9;
    const LAYERS: &[usize] = &[7, 4];
    const IS_SPARSE: bool = true;
}

/// Both its signatures and its public keys end in a number of fewer than three digits.
pub type OddDigits = Custom<Digits, 14>;

/// The same key each time.
pub fn key<S: Scheme>() -> SigningKey<S> {
    SigningKey::generate_from_rng(&mut Stream::new(6))
}

/// Whether its signatures take no randomness.
pub fn is_deterministic<S: Scheme>() -> bool {
    is_nist_rainbow::<S>() || S::NAME == "sflash-v2"
}

/// Whether `S` is Rainbow as submitted to NIST.
pub fn is_nist_rainbow<S: Scheme>() -> bool {
    S::NAME.starts_with("rainbow-i") || S::NAME.starts_with("rainbow-v")
}

/// Does as [`mq_testing::on_every_backend`], but a debug build leaves out the portable back end for the largest
/// sets, where it would take minutes. The long checks run these tests in a release build.
pub fn on_quick_backends<S: Scheme>(mut check: impl FnMut()) {
    let is_large = ["mayo-3", "mayo-5", "uov-v", "rainbow-iiic", "rainbow-vc"].contains(&S::NAME);
    let has_others = mq_signatures::Backend::available().count() > 1;
    mq_testing::on_every_backend(|| {
        let is_portable = mq_signatures::Backend::active() == mq_signatures::Backend::PORTABLE;
        if !(cfg!(debug_assertions) && is_large && is_portable && has_others) {
            check();
        }
    });
}
