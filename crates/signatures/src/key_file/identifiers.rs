//! The object identifiers of oqs-provider. They are experimental, and not registered.

use core::fmt;

use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};

use super::KeyFileError;
use crate::SchemeId;

/// Which of a key pair's halves are long. MAYO has only the first.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Format {
    /// Neither: UOV's pkc-skc.
    Compact,
    /// The secret one: UOV's pkc.
    ClassicSecret,
    /// Both.
    Classic,
}

/// For each scheme, in the order of [`Format`]. For UOV, those of version 0.12 come first and then those of 0.13,
/// which are only read.
const fn identifiers(scheme: SchemeId) -> &'static [ObjectIdentifier] {
    macro_rules! parsed {
        ($($text:literal),*) => {
            const { &[$(ObjectIdentifier::new_unwrap($text)),*] }
        };
    }
    match scheme {
        SchemeId::UovIs => parsed!(
            "1.3.9999.9.9.1",
            "1.3.9999.9.5.1",
            "1.3.9999.9.1.1",
            "1.3.6.1.4.1.22554.2.14.3.3",
            "1.3.6.1.4.1.22554.2.14.2.3",
            "1.3.6.1.4.1.22554.2.14.1.3"
        ),
        SchemeId::UovIp => parsed!(
            "1.3.9999.9.10.1",
            "1.3.9999.9.6.1",
            "1.3.9999.9.2.1",
            "1.3.6.1.4.1.22554.2.14.6.3",
            "1.3.6.1.4.1.22554.2.14.5.3",
            "1.3.6.1.4.1.22554.2.14.4.3"
        ),
        SchemeId::UovIII => parsed!(
            "1.3.9999.9.11.1",
            "1.3.9999.9.7.1",
            "1.3.9999.9.3.1",
            "1.3.6.1.4.1.22554.2.14.9.3",
            "1.3.6.1.4.1.22554.2.14.8.3",
            "1.3.6.1.4.1.22554.2.14.7.3"
        ),
        SchemeId::UovV => parsed!(
            "1.3.9999.9.12.1",
            "1.3.9999.9.8.1",
            "1.3.9999.9.4.1",
            "1.3.6.1.4.1.22554.2.14.12.3",
            "1.3.6.1.4.1.22554.2.14.11.3",
            "1.3.6.1.4.1.22554.2.14.10.3"
        ),
        SchemeId::Mayo1 => parsed!("1.3.9999.8.1.5"),
        SchemeId::Mayo2 => parsed!("1.3.9999.8.2.5"),
        SchemeId::Mayo3 => parsed!("1.3.9999.8.3.5"),
        SchemeId::Mayo5 => parsed!("1.3.9999.8.5.5"),
    }
}

impl SchemeId {
    /// The identifier of its compact keys.
    pub const fn oid(self) -> ObjectIdentifier {
        identifiers(self)[Format::Compact as usize]
    }
}

pub(super) const fn algorithm(scheme: SchemeId, format: Format) -> AlgorithmIdentifierRef<'static> {
    AlgorithmIdentifierRef { oid: identifiers(scheme)[format as usize], parameters: None }
}

pub(super) fn identify(
    algorithm: AlgorithmIdentifierRef<'_>,
) -> Result<(SchemeId, Format), KeyFileError> {
    let formats = [Format::Compact, Format::ClassicSecret, Format::Classic];
    let of_scheme = |&scheme| {
        let place = identifiers(scheme).iter().position(|&oid| oid == algorithm.oid);
        place.map(|place| (scheme, formats[place % formats.len()]))
    };
    let found = SchemeId::ALL
        .iter()
        .find_map(of_scheme)
        .ok_or(KeyFileError::OtherAlgorithm(algorithm.oid))?;
    if algorithm.parameters.is_none() { Ok(found) } else { Err(KeyFileError::Parameters) }
}

/// Prints the name of an algorithm whose keys are often mistaken for ours, or else its identifier.
pub(super) struct Foreign(pub(super) ObjectIdentifier);

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match alloc::vec::Vec::from_iter(self.0.arcs())[..] {
            [1, 3, 9999, 8, set @ (1 | 2 | 3 | 5), 3] => write!(f, "round-2 mayo-{set}"),
            [1, 3, 101, 112] => f.write_str("Ed25519"),
            [1, 2, 840, 113549, 1, 1, 1] => f.write_str("RSA"),
            [1, 2, 840, 10045, 2, 1] => f.write_str("an elliptic curve"),
            [2, 16, 840, 1, 101, 3, 4, 3, 17..=19] => f.write_str("ML-DSA"),
            _ => write!(f, "the algorithm {}", self.0),
        }
    }
}
