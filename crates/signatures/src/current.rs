//! The sets that are fit for use, as a bound and as values.

use core::fmt;
use core::str::FromStr;

use crate::Scheme;
use crate::scheme::{Family, Sealed, Sizes};
use crate::storage::CompactKeys;

/// Evaluates an expression in which `$set` is the type of the scheme `$id`. The first is for UOV.
macro_rules! with_scheme {
    ($id:expr, $set:ident => $both:expr) => {
        with_scheme!($id, $set => $both, $both)
    };
    ($id:expr, $set:ident => $uov:expr, $mayo:expr) => {
        with_scheme!(@arms $id, $set, [uov UovIs $uov] [uov UovIp $uov] [uov UovIII $uov] [uov UovV $uov]
            [mayo Mayo1 $mayo] [mayo Mayo2 $mayo] [mayo Mayo3 $mayo] [mayo Mayo5 $mayo])
    };
    (@arms $id:expr, $set:ident, $([$family:ident $name:ident $body:expr])*) => {
        match $id {
            $($crate::SchemeId::$name => {
                #[allow(unused_imports)]
                use $crate::$family::$name as $set;
                $body
            })*
        }
    };
}

/// A set of UOV or MAYO. Only these have key files, streams and a [`SchemeId`].
pub trait CurrentScheme: Scheme<Family: CurrentFamily> {
    /// The same scheme, as a value.
    const ID: SchemeId;
}

/// What the families of those have, and the others lack.
#[cfg(feature = "alloc")]
pub trait CurrentFamily:
    CompactKeys + Family<SecretKey: crate::stream::SignStream, PublicKey: crate::stream::VerifyStream>
{
}
#[cfg(not(feature = "alloc"))]
pub trait CurrentFamily: CompactKeys + Family {}

impl CurrentFamily for crate::uov::Parameters {}
impl CurrentFamily for crate::mayo::Parameters {}

macro_rules! current_schemes {
    ($($family:ident::$set:ident),*) => {
        /// A [`CurrentScheme`] that is chosen at run time. No `insecure` set has one, whatever features are on.
        ///
        /// It prints as its name, such as `uov-is` or `mayo-1`, and parses from that in any case.
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
        #[non_exhaustive]
        pub enum SchemeId {
            #[default]
            $(#[doc = concat!("[`", stringify!($set), "`](crate::", stringify!($family), "::", stringify!($set), ").")]
            $set,)*
        }

        impl SchemeId {
            /// All of them. The first is the default.
            pub const ALL: &[Self] = &[$(Self::$set),*];
        }

        $(impl CurrentScheme for crate::$family::$set {
            const ID: SchemeId = SchemeId::$set;
        })*
    };
}

current_schemes!(
    uov::UovIs,
    uov::UovIp,
    uov::UovIII,
    uov::UovV,
    mayo::Mayo1,
    mayo::Mayo2,
    mayo::Mayo3,
    mayo::Mayo5
);

impl SchemeId {
    pub(crate) const fn sizes(self) -> &'static Sizes {
        with_scheme!(self, S => &S::FAMILY.sizes)
    }

    /// Its [`Scheme::NAME`].
    pub const fn name(self) -> &'static str {
        self.sizes().name
    }

    /// Its [`Scheme::SEED_LEN`].
    pub const fn seed_len(self) -> usize {
        self.sizes().seed
    }

    /// Its [`Scheme::PUBLIC_KEY_LEN`].
    pub const fn public_key_len(self) -> usize {
        self.sizes().public_key
    }

    /// Its [`Scheme::SIGNATURE_LEN`].
    pub const fn signature_len(self) -> usize {
        self.sizes().signature
    }
}

impl fmt::Display for SchemeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for SchemeId {
    type Err = UnknownScheme;

    fn from_str(name: &str) -> Result<Self, UnknownScheme> {
        Self::ALL
            .iter()
            .copied()
            .find(|id| id.name().eq_ignore_ascii_case(name))
            .ok_or(UnknownScheme)
    }
}

/// A name is not that of a [`SchemeId`].
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct UnknownScheme;

impl fmt::Display for UnknownScheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not a current signature scheme; choose one of")?;
        SchemeId::ALL.iter().try_for_each(|id| write!(f, " {id}"))
    }
}
