//! Why a key file is refused.

use core::fmt;

use pkcs8::{ObjectIdentifier, der, spki};

use crate::{Error, SchemeId};

/// What a key file holds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Kind {
    /// A `SubjectPublicKeyInfo`.
    Public,
    /// A PKCS#8 `PrivateKeyInfo`, encrypted or not.
    Private,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Public => "public key",
            Self::Private => "private key",
        })
    }
}

/// Why a key file is refused. No message has any of a private key's text.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyFileError {
    /// It has nothing, or only white space.
    #[error("the file is empty")]
    Empty,
    /// It has more than 16 MiB.
    #[error("the file is larger than any key")]
    TooLarge,
    /// It is neither PEM nor DER.
    #[error("the file is not a key: it has no line -----BEGIN, and is not DER")]
    NotAKey,
    /// Its end is missing.
    #[error("the key is cut short")]
    CutShort,
    /// It has more than one block of PEM.
    #[error("the file has several PEM blocks, and must have only the key")]
    SeveralBlocks,
    /// Its PEM has another label, such as `CERTIFICATE`.
    #[error(
        "the file holds {0:?}, and not a PUBLIC KEY, a PRIVATE KEY or an ENCRYPTED PRIVATE KEY"
    )]
    OtherLabel(alloc::string::String),
    /// What is between the boundaries of its PEM is not Base64, or those differ.
    #[error("the key's text is damaged: {0}")]
    Text(&'static str),
    /// Its DER is not the structure of a key.
    #[error("the key's structure is damaged: {0}")]
    Structure(der::Error),
    /// It is a private key where a public one belongs, or the reverse.
    #[error("expected a {expected}, but found a {found}")]
    OtherKind {
        /// What was asked for.
        expected: Kind,
        /// What it is.
        found: Kind,
    },
    /// Its algorithm is not a current scheme.
    #[error("the key is for {}, and not for UOV or round-3 MAYO", super::identifiers::Foreign(*.0))]
    OtherAlgorithm(ObjectIdentifier),
    /// Its algorithm has parameters.
    #[error("the key's algorithm has parameters, and must have none")]
    Parameters,
    /// The bytes inside are no key of its scheme, or that is not the scheme that was asked for.
    #[error(transparent)]
    Key(#[from] Error),
    /// The public half of a private key is not that of its secret.
    #[error(
        "the {0} private key does not match the public key in its file: it is damaged, or of an earlier round"
    )]
    Mismatch(SchemeId),
    /// It is encrypted, and no passphrase was given.
    #[error("the private key is encrypted, and needs its passphrase")]
    Encrypted,
    /// It did not decrypt.
    #[error("the passphrase is wrong, or the encrypted key is damaged")]
    Passphrase,
    /// It is encrypted in a way that is not supported, or that would take minutes or gigabytes to undo.
    #[error(
        "the key is not encrypted by PBES2 with AES, and scrypt or PBKDF2-SHA-2 at a bearable cost"
    )]
    Cipher,
}

impl From<der::Error> for KeyFileError {
    fn from(error: der::Error) -> Self {
        match error.kind() {
            der::ErrorKind::Incomplete { .. } => Self::CutShort,
            _ => Self::Structure(error),
        }
    }
}

impl From<KeyFileError> for spki::Error {
    fn from(error: KeyFileError) -> Self {
        match error {
            KeyFileError::Structure(error) => Self::Asn1(error),
            KeyFileError::OtherAlgorithm(oid) => Self::OidUnknown { oid },
            KeyFileError::Key(Error::OtherScheme { found, .. }) => {
                Self::OidUnknown { oid: found.oid() }
            }
            _ => Self::KeyMalformed,
        }
    }
}

impl From<KeyFileError> for pkcs8::Error {
    fn from(error: KeyFileError) -> Self {
        match error.into() {
            spki::Error::KeyMalformed => pkcs8::KeyError::Invalid.into(),
            spki::Error::Asn1(error) => error.into(),
            other => other.into(),
        }
    }
}
