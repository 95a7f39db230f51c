//! Keys inside SPKI and PKCS#8.
//!
//! A public key is the bit string. A private key is an octet string, inside the usual one, of the secret key
//! and then the public key.

use alloc::vec::Vec;

use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{self, Decode, Encode};
use pkcs8::{Document, PrivateKeyInfoRef, SecretDocument, SubjectPublicKeyInfoRef};
use signature::Keypair;
use zeroize::Zeroizing;

use super::KeyFileError;
use super::identifiers::{Format, algorithm, identify};
use crate::uov::{ClassicVerifyingKey, UovScheme};
use crate::{AnySigningKey, AnyVerifyingKey, Error, Item, SchemeId, SigningKey};

pub(super) fn encode_public(scheme: SchemeId, format: Format, key: &[u8]) -> der::Result<Document> {
    let subject_public_key = BitStringRef::from_bytes(key)?;
    Document::encode_msg(&SubjectPublicKeyInfoRef {
        algorithm: algorithm(scheme, format),
        subject_public_key,
    })
}

pub(super) fn decode_public(
    info: SubjectPublicKeyInfoRef<'_>,
) -> Result<AnyVerifyingKey, KeyFileError> {
    let (scheme, format) = identify(info.algorithm)?;
    let bytes = info
        .subject_public_key
        .as_bytes()
        .ok_or(der::Error::from(der::Tag::BitString.value_error()))?;
    Ok(match format {
        Format::Classic => {
            with_scheme!(scheme, S => ClassicVerifyingKey::<S>::try_from(bytes)?.into(), unreachable!())
        }
        _ => AnyVerifyingKey::from_compact(scheme, bytes)?,
    })
}

pub(super) fn encode_private(
    scheme: SchemeId,
    seed: &[u8],
    public_key: &[u8],
) -> der::Result<SecretDocument> {
    let both = Zeroizing::new([seed, public_key].concat());
    let wrapped = Zeroizing::new(OctetStringRef::new(&both)?.to_der()?);
    SecretDocument::encode_msg(&PrivateKeyInfoRef::new(
        algorithm(scheme, Format::Compact),
        OctetStringRef::new(&wrapped)?,
    ))
}

/// UOV's identifiers do not tell its rounds apart, but in another round a seed has another public key.
pub(super) fn decode_private(info: PrivateKeyInfoRef<'_>) -> Result<AnySigningKey, KeyFileError> {
    let (scheme, format) = identify(info.algorithm)?;
    let both = <&OctetStringRef>::from_der(info.private_key.as_bytes())?.as_bytes();
    let (key, derived, stored) = if format == Format::Compact {
        let (seed, stored) = both.split_at(scheme.seed_len().min(both.len()));
        let key = AnySigningKey::from_seed(scheme, seed)?;
        let derived = key.verifying_key().to_vec();
        (key, derived, stored)
    } else {
        with_scheme!(scheme, S => load_classic::<S>(format, both)?, unreachable!())
    };
    let item = if format == Format::Classic { Item::ClassicPublicKey } else { Item::PublicKey };
    scheme.sizes().check(item, derived.len(), stored)?;
    let agrees =
        stored == derived && info.public_key.is_none_or(|again| again.as_bytes() == Some(stored));
    if agrees { Ok(key) } else { Err(KeyFileError::Mismatch(scheme)) }
}

/// The key at the start of `both`, its public key in `format`, and the rest.
fn load_classic<S: UovScheme>(
    format: Format,
    both: &[u8],
) -> Result<(AnySigningKey, Vec<u8>, &[u8]), KeyFileError> {
    let (secret, rest) = both.split_at(S::FAMILY.len(Item::ClassicSecretKey).min(both.len()));
    let key = SigningKey::<S>::from_classic(secret).map_err(|error| match error {
        Error::DamagedSecretKey { .. } | Error::Length { .. } => KeyFileError::Mismatch(S::ID),
        other => other.into(),
    })?;
    let public = key.verifying_key();
    Ok((
        key.into(),
        if format == Format::Classic { public.to_classic() } else { public.to_vec() },
        rest,
    ))
}
