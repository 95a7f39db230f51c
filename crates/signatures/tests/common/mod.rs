/// Declares, for each generic function named, one test for each parameter set.
macro_rules! test_every_set {
    ($($check:ident),*) => {$(
        mod $check {
            use mq_signatures::uov::{UovIII, UovIp, UovIs, UovV};

            #[test]
            fn uov_is() {
                super::$check::<UovIs>();
            }

            #[test]
            fn uov_ip() {
                super::$check::<UovIp>();
            }

            #[test]
            fn uov_iii() {
                super::$check::<UovIII>();
            }

            #[test]
            fn uov_v() {
                super::$check::<UovV>();
            }
        }
    )*};
}
pub(crate) use test_every_set;
