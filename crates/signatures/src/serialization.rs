//! Public keys and signatures for serde: hexadecimal in text formats, and bytes in the others.

use alloc::string::String;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serdect::slice::{HexLowerOrBin, deserialize_hex_or_bin_vec, serialize_hex_lower_or_bin};

use crate::uov::{ClassicVerifyingKey, UovScheme};
use crate::{AnySignature, AnyVerifyingKey, Scheme, SchemeId, Signature, VerifyingKey};

macro_rules! as_bytes {
    ($([$($generics:tt)*] $type:ty: $bytes:ident;)*) => {$(
        impl<$($generics)*> Serialize for $type {
            fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
                serialize_hex_lower_or_bin(&self.$bytes(), serializer)
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::try_from(&deserialize_hex_or_bin_vec(deserializer)?[..]).map_err(D::Error::custom)
            }
        }
    )*};
}

as_bytes! {
    [S: Scheme] Signature<S>: as_ref;
    [S: Scheme] VerifyingKey<S>: as_ref;
    [S: UovScheme] ClassicVerifyingKey<S>: to_vec;
    [] AnySignature: as_ref;
}

/// It is its name.
impl Serialize for SchemeId {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for SchemeId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

#[derive(Deserialize, Serialize)]
struct NamedKey {
    scheme: SchemeId,
    key: HexLowerOrBin,
}

/// It has the fields `scheme` and `key`.
impl Serialize for AnyVerifyingKey {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        NamedKey { scheme: self.scheme(), key: self.to_vec().into() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AnyVerifyingKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let NamedKey { scheme, key } = NamedKey::deserialize(deserializer)?;
        Self::from_bytes(scheme, key.as_ref()).map_err(D::Error::custom)
    }
}
