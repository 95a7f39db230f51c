/// Declares, for each generic function named, one test for each parameter set.
macro_rules! test_every_set {
    ($($check:ident),*) => {$(
        mod $check {
            use mq_quad::insecure::*;
            use mq_quad::*;

            crate::common::test_every_set!(@each $check:
                quad_2_128 Quad2_128, quad_2_160 Quad2_160, quad_2_256 Quad2_256, quad_2_320 Quad2_320,
                quad_16_40 Quad16_40, quad_256_20 Quad256_20,
                quad_2e32_32 Quad2e32_32, quad_2e32_48 Quad2e32_48, quad_2e32_64 Quad2e32_64);
        }
    )*};
    (@each $check:ident: $($name:ident $set:ident),*) => {$(
        #[test]
        fn $name() {
            super::$check::<$set>();
        }
    )*};
}
pub(crate) use test_every_set;
