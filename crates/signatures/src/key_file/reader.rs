//! Any key file, as people save and paste them.

use alloc::string::String;
use alloc::vec::Vec;

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{self, Decode, Tag, Tagged};
use pkcs8::{PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::structures::{decode_private, decode_public};
use super::{KeyFileError, Kind};
use crate::{AnySigningKey, AnyVerifyingKey};

const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";

/// What a key file holds.
///
/// ```
/// use mq_signatures::key_file::KeyFile;
/// use mq_signatures::pkcs8::{EncodePublicKey, LineEnding};
/// use mq_signatures::signature::Keypair;
/// use mq_signatures::{Generate, SigningKey, VerifyingKey, mayo::Mayo1};
///
/// let public = SigningKey::<Mayo1>::generate().verifying_key();
/// let mail = format!("Here is my key:\r\n\r\n{}\r\n", public.to_public_key_pem(LineEnding::CRLF)?);
///
/// let any = KeyFile::decode(mail.as_bytes())?.into_public()?;
/// assert_eq!(VerifyingKey::try_from(any)?, public);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub enum KeyFile {
    /// A public key.
    Public(AnyVerifyingKey),
    /// A private key.
    Private(AnySigningKey),
    /// A private key under a passphrase.
    Encrypted(EncryptedKey),
}

impl KeyFile {
    /// The most bytes in a file. The largest key, a private one of uov-V in the classic format, has half that.
    pub const MAX_LEN: usize = 16 << 20;

    /// Reads DER, or PEM with any line ends, line widths, blank lines, and text around it.
    ///
    /// # Errors
    ///
    /// Unless it is one whole key of a current scheme.
    pub fn decode(file: &[u8]) -> Result<Self, KeyFileError> {
        if file.len() > Self::MAX_LEN {
            return Err(KeyFileError::TooLarge);
        }
        // In DER a key starts with a sequence whose length has a long form, and no text does.
        if matches!(file, [0x30, 0x81..=0x84, ..]) {
            return Self::from_der(file);
        }
        match file.windows(BEGIN.len()).position(|window| window == BEGIN.as_bytes()) {
            Some(start) => Self::from_der(&decode_pem(&file[start..])?),
            None if file.trim_ascii().is_empty() => Err(KeyFileError::Empty),
            None if AnyRef::from_der(file).is_ok_and(|any| any.tag() == Tag::Sequence) => {
                Self::from_der(file)
            }
            None => Err(KeyFileError::NotAKey),
        }
    }

    /// The tags of the first two fields tell the three structures apart.
    fn from_der(bytes: &[u8]) -> Result<Self, KeyFileError> {
        let fields = Vec::<AnyRef<'_>>::from_der(bytes)?;
        match Vec::from_iter(fields.iter().take(3).map(Tagged::tag))[..] {
            [Tag::Sequence, Tag::BitString] => {
                decode_public(SubjectPublicKeyInfoRef::from_der(bytes)?).map(Self::Public)
            }
            [Tag::Sequence, Tag::OctetString] => Ok(Self::Encrypted(EncryptedKey(bytes.to_vec()))),
            _ => decode_private(PrivateKeyInfoRef::from_der(bytes)?).map(Self::Private),
        }
    }

    /// The public key.
    ///
    /// # Errors
    ///
    /// If it is a private one.
    pub fn into_public(self) -> Result<AnyVerifyingKey, KeyFileError> {
        match self {
            Self::Public(key) => Ok(key),
            _ => Err(KeyFileError::OtherKind { expected: Kind::Public, found: Kind::Private }),
        }
    }

    /// The private key.
    ///
    /// # Errors
    ///
    /// If it is a public one, or is encrypted.
    pub fn into_private(self) -> Result<AnySigningKey, KeyFileError> {
        match self {
            Self::Private(key) => Ok(key),
            Self::Encrypted(_) => Err(KeyFileError::Encrypted),
            Self::Public(_) => {
                Err(KeyFileError::OtherKind { expected: Kind::Private, found: Kind::Public })
            }
        }
    }
}

/// The DER of the block with which `file` starts.
fn decode_pem(file: &[u8]) -> Result<Zeroizing<Vec<u8>>, KeyFileError> {
    const NOT_BASE64: KeyFileError =
        KeyFileError::Text("it has characters that are not Base64, or some are missing");
    // What follows the block may be in any encoding.
    let text = str::from_utf8(file)
        .unwrap_or_else(|_| file.utf8_chunks().next().map_or("", |run| run.valid()));
    let unfinished = if text.len() == file.len() { KeyFileError::CutShort } else { NOT_BASE64 };
    let (label, rest) = text[BEGIN.len()..].split_once("-----").ok_or(unfinished.clone())?;
    let (body, rest) = rest.split_once(END).ok_or(unfinished)?;
    if rest.contains(BEGIN) || body.contains(BEGIN) {
        return Err(KeyFileError::SeveralBlocks);
    }
    if !matches!(label, "PUBLIC KEY" | "PRIVATE KEY" | "ENCRYPTED PRIVATE KEY") {
        // A damaged line could run on into a key's text.
        let words = label.chars().take_while(|c| matches!(c, 'A'..='Z' | '0'..='9' | ' '));
        return Err(KeyFileError::OtherLabel(words.take(40).collect()));
    }
    if rest.split_once("-----").ok_or(KeyFileError::CutShort)?.0 != label {
        return Err(KeyFileError::Text("its lines BEGIN and END differ"));
    }

    if label == "PUBLIC KEY" { decode_public_body(body) } else { decode_private_body(body) }
        .ok_or(NOT_BASE64)
}

/// `pem` takes what comes before the first blank line for headers. Given one header at the start, it neither
/// mistakes a blank line further on for that, nor searches the whole key for one.
fn decode_public_body(body: &str) -> Option<Zeroizing<Vec<u8>>> {
    let block = pem::parse([BEGIN, "KEY-----\nHeader: none\n\n", body, END, "KEY-----"].concat());
    Some(block.ok()?.into_contents().into())
}

/// This decoder takes constant time, and wants lines of one width. It gets one line.
fn decode_private_body(body: &str) -> Option<Zeroizing<Vec<u8>>> {
    // The text never grows, so it leaves no copy.
    let (mut block, mut bytes) =
        (Zeroizing::new(String::with_capacity(body.len() + 64)), Zeroizing::default());
    block.extend(
        [BEGIN, "KEY-----\n"]
            .into_iter()
            .chain(body.split_whitespace())
            .chain(["\n", END, "KEY-----"]),
    );
    der::pem::Decoder::new_detect_wrap(block.as_bytes()).ok()?.decode_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// A private key under a passphrase. Even its scheme is hidden.
#[derive(Clone)]
#[cfg_attr(not(feature = "encryption"), expect(dead_code))]
pub struct EncryptedKey(Vec<u8>);

#[cfg(feature = "encryption")]
impl EncryptedKey {
    /// The key.
    ///
    /// # Errors
    ///
    /// [`KeyFileError::Passphrase`], and those of any private key. [`KeyFileError::Cipher`] is given at once
    /// for scrypt past 1 GiB or 2²⁵ blocks, and for PBKDF2 past 10 million iterations.
    pub fn decrypt(&self, passphrase: impl AsRef<[u8]>) -> Result<AnySigningKey, KeyFileError> {
        use pkcs8::pkcs5::{self, pbes2::Kdf};

        let info = pkcs8::EncryptedPrivateKeyInfoRef::from_der(&self.0)
            .map_err(|_| KeyFileError::Cipher)?;
        let is_bearable = match info.encryption_algorithm.pbes2().map(|parameters| &parameters.kdf)
        {
            Some(Kdf::Pbkdf2(cost)) => cost.iteration_count <= 10_000_000,
            Some(Kdf::Scrypt(cost)) => {
                let [n, r, p] =
                    [cost.cost_parameter, cost.block_size.into(), cost.parallelization.into()]
                        .map(u128::from);
                128 * r * n.max(p) <= 1 << 30 && n * r * p <= 1 << 25
            }
            _ => false,
        };
        if !is_bearable {
            return Err(KeyFileError::Cipher);
        }
        let document = info.decrypt(passphrase).map_err(|error| match error {
            pkcs8::Error::EncryptedPrivateKey(
                pkcs5::Error::UnsupportedAlgorithm { .. }
                | pkcs5::Error::AlgorithmParametersInvalid { .. },
            ) => KeyFileError::Cipher,
            _ => KeyFileError::Passphrase,
        })?;
        decode_private(PrivateKeyInfoRef::from_der(document.as_bytes())?)
    }
}

impl core::fmt::Debug for EncryptedKey {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("EncryptedKey").finish_non_exhaustive()
    }
}
