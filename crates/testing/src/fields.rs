//! The fields of the five papers that are built as extensions, and a way to test many fields alike.

use mq_field::{Extension, Gf2k, Gf4, Gf16, Gf31Power, Gfp, Modulus};
pub use mq_trapdoor::big_field::{Gf16e32, Gf128e37, Gf256e37};

/// Declares each modulus, and the extension by it.
macro_rules! extensions {
    ($($(#[$doc:meta])* $field:ident = $base:ty, $modulus:ident: $degree:literal, $terms:expr;)*) => {$(
        #[doc = concat!("The modulus of [`", stringify!($field), "`].")]
        #[derive(Debug)]
        pub struct $modulus;

        impl Modulus<$degree> for $modulus {
            type Base = $base;
            const LOW_TERMS: &[(usize, u128)] = &$terms;
        }

        $(#[$doc])*
        pub type $field = Extension<$modulus, $degree>;
    )*};
}

extensions! {
    /// GF(256) over GF(16), as in SUPERCOP.
    Gf16Squared = Gf16, QuadraticOver16: 2, [(1, 1), (0, 9)];
    /// GF(2³²) over GF(4).
    Gf2e32Over4 = Gf4, SixteenthOver4: 16, [(3, 1), (1, 1), (0, 2)];
    /// GF(2³²) over GF(16).
    Gf2e32Over16 = Gf16, OcticOver16: 8, [(3, 1), (1, 1), (0, 2)];
    /// GF(2³²) over GF(256).
    Gf2e32Over256 = Gf2k<8, 0x1d>, QuarticOver256: 4, [(2, 1), (1, 3), (0, 9)];
    /// GF(2³²) over GF(2¹⁶).
    Gf2e32Over65536 = Gf2k<16, 0x2d, u16>, QuadraticOver65536: 2, [(1, 1), (0, 1 << 13)];
    /// A long extension of an odd field. Its modulus is dense, so a product takes many rounds to reduce.
    Gf127e7 = Gfp<127>, SepticOver127: 7, [(6, 1), (5, 126), (0, 2)];
    /// GF(31³⁰) as u² = t over GF(31¹⁵). The number of −t is 30·31.
    Gf31e30Tower = Gf31Power<15>, SquareRootOfT: 2, [(0, 30 * 31)];
    /// GF(31⁵⁴) as u³ = t over GF(31¹⁸).
    Gf31e54Tower = Gf31Power<18>, CubeRootOfT: 3, [(0, 30 * 31)];
}

/// Declares a seeded property test of `$check::<F>` for one field of each kind of kernel.
///
/// `$check` takes a [`Stream`](crate::Stream) and the listed arguments.
#[macro_export]
macro_rules! test_fields {
    ($check:ident $arguments:tt, $cases:literal) => {
        mod $check {
            use $crate::mq_field::*;
            use $crate::proptest::prelude::*;

            $crate::test_fields!(@each $check $arguments $cases,
                gf2: Gf2, gf4: Gf4, gf16: Gf16, gf256: Gf256, gf128: Gf128,
                doubled: Doubled<Gf16, 9>,
                gf2e20: Gf2k<20, 0b1001, u32>, gf2e32: Gf2e32, gf2e103: Gf2k<103, 0x201, u128>,
                gf3: Gfp<3>, gf31: Gf31, gf127: Gfp<127>, gf251: Gfp<251>,
                gf31e9: Gf31Power<9>, gf16_squared: $crate::fields::Gf16Squared);
        }
    };
    (@each $check:ident $arguments:tt $cases:literal, $($name:ident: $field:ty),*) => {
        $($crate::test_fields!(@one $check $arguments $cases, $name: $field);)*
    };
    (@one $check:ident ($($argument:ident in $strategy:expr),*) $cases:literal, $name:ident: $field:ty) => {
        proptest! {
            #![proptest_config($crate::seeded($cases))]

            #[test]
            fn $name(seed: u64, $($argument in $strategy),*) {
                super::$check::<$field>(&mut $crate::Stream::new(seed), $($argument),*);
            }
        }
    };
}
