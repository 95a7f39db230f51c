//! The parameter sets.

use core::fmt::Debug;

use cipher::array::ArraySize;
use cipher::consts::{U10, U16, U20, U32, U40, U256};
use mq_field::{Field, Gf2, Gf2e32};

use crate::Instance;

#[cfg(feature = "std")]
pub(crate) type Shared<F> = std::sync::OnceLock<alloc::boxed::Box<Instance<F>>>;
/// Threads that race here each expand the systems, and all but one copy is dropped.
#[cfg(not(feature = "std"))]
pub(crate) type Shared<F> = once_cell::race::OnceBox<Instance<F>>;

/// The field, the sizes and the public systems of one QUAD.
///
/// With the `insecure` feature, the module of that name shows how to define your own.
pub trait ParameterSet: Copy + Debug + Send + Sync + 'static {
    /// Such as `quad-2-160`.
    const NAME: &'static str;
    /// The field of the systems.
    type Field: Field;
    /// The bytes in a key, which are those in the state.
    type KeySize: ArraySize;
    /// The bytes in an IV.
    type IvSize: ArraySize;

    /// The public systems. They are expanded by the first call, and shared from then on.
    fn instance() -> &'static Instance<Self::Field>;
}

/// Declares each set as its name, its field, n = r, and the sizes of its key and its IV.
macro_rules! parameter_sets {
    ($($(#[$doc:meta])* $set:ident = $name:literal: $field:ty, $n:literal, $key:ty, $iv:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
        pub struct $set;

        impl $crate::ParameterSet for $set {
            const NAME: &'static str = $name;
            type Field = $field;
            type KeySize = $key;
            type IvSize = $iv;

            fn instance() -> &'static Instance<$field> {
                static SHARED: $crate::sets::Shared<$field> = $crate::sets::Shared::new();
                let iv_len = <$iv as cipher::typenum::Unsigned>::USIZE;
                SHARED.get_or_init(|| Instance::derive($name, $n, $n, iv_len).expect("valid sizes").into())
            }
        }
    )*};
}

parameter_sets! {
    /// QUAD(2, 160, 160), the designers' set: unbroken, but meant for 80 bits of security.
    ///
    /// Its IV has 80 bits, too few to choose at random: count them.
    Quad2_160 = "quad-2-160": Gf2, 160, U20, U10;
    /// QUAD(2, 256, 256): unbroken, and the set to choose if in doubt.
    Quad2_256 = "quad-2-256": Gf2, 256, U32, U16;
    /// QUAD(2, 320, 320): unbroken, with the widest margin.
    Quad2_320 = "quad-2-320": Gf2, 320, U40, U16;
    /// QUAD(2³², 64, 64): unbroken and the fastest, but little studied. XL takes about 2¹³⁹ products.
    Quad2e32_64 = "quad-2e32-64": Gf2e32, 64, U256, U16;
}
