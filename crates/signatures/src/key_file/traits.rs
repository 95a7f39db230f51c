//! The traits of `pkcs8` and `spki`. Their decoders follow from `TryFrom`.

use pkcs8::der::{self, AnyRef, asn1::BitString};
use pkcs8::spki::{self, SignatureAlgorithmIdentifier, SignatureBitStringEncoding};
use pkcs8::{
    AlgorithmIdentifierRef, Document, EncodePrivateKey, EncodePublicKey, PrivateKeyInfoRef,
    SecretDocument, SubjectPublicKeyInfoRef,
};
use signature::Keypair;

use super::KeyFileError;
use super::identifiers::{Format, algorithm};
use super::structures::{decode_private, decode_public, encode_private, encode_public};
use crate::uov::{ClassicVerifyingKey, UovScheme};
use crate::{AnySigningKey, AnyVerifyingKey, CurrentScheme, Signature, SigningKey, VerifyingKey};

impl<S: CurrentScheme> EncodePublicKey for VerifyingKey<S> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        Ok(encode_public(S::ID, Format::Compact, self.as_ref())?)
    }
}

impl<S: UovScheme> EncodePublicKey for ClassicVerifyingKey<S> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        Ok(encode_public(S::ID, Format::Classic, &self.to_vec())?)
    }
}

impl EncodePublicKey for AnyVerifyingKey {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let format = if self.is_classic() { Format::Classic } else { Format::Compact };
        Ok(encode_public(self.scheme(), format, &self.to_vec())?)
    }
}

impl<S: CurrentScheme> EncodePrivateKey for SigningKey<S> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        Ok(encode_private(S::ID, self.seed(), self.verifying_key().as_ref())?)
    }
}

impl EncodePrivateKey for AnySigningKey {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        Ok(encode_private(self.scheme(), self.seed(), &self.verifying_key().to_vec())?)
    }
}

macro_rules! decoders {
    ($info:ident, $decode:ident, $error:ty, $any:ty: $($bound:ident $typed:ident),*) => {
        impl TryFrom<$info<'_>> for $any {
            type Error = $error;

            fn try_from(info: $info<'_>) -> Result<Self, $error> {
                Ok($decode(info)?)
            }
        }

        $(impl<S: $bound> TryFrom<$info<'_>> for $typed<S> {
            type Error = $error;

            fn try_from(info: $info<'_>) -> Result<Self, $error> {
                Ok(Self::try_from($decode(info)?).map_err(KeyFileError::Key)?)
            }
        })*
    };
}

decoders!(PrivateKeyInfoRef, decode_private, pkcs8::Error, AnySigningKey: CurrentScheme SigningKey);
decoders!(SubjectPublicKeyInfoRef, decode_public, spki::Error, AnyVerifyingKey:
    CurrentScheme VerifyingKey, UovScheme ClassicVerifyingKey);

macro_rules! signature_algorithm {
    ($($key:ident),*) => {$(
        impl<S: CurrentScheme> SignatureAlgorithmIdentifier for $key<S> {
            type Params = AnyRef<'static>;

            const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> =
                algorithm(S::ID, Format::Compact);
        }
    )*};
}

signature_algorithm!(SigningKey, VerifyingKey);

impl<S: CurrentScheme> SignatureBitStringEncoding for Signature<S> {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_ref())
    }
}
