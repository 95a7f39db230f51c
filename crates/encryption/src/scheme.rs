//! A parameter set, its encodings and its hashes.

use alloc::{vec, vec::Vec};

use kem::common::array::ArraySize;
use kem::consts::U32;
use mq_eval::{Monomial, Shape};
use mq_field::{Packing, packed};
use mq_trapdoor::big_field::Trapdoor;
use mq_trapdoor::encoding::Format;
use mq_trapdoor::{Element, Error as TrapdoorError, Seed};
use sha2::{Digest, Sha256};

use crate::{DecapsulationKey, EncapsulationKey, Error, Item};

/// Why the arithmetic crates cannot refuse what a set gives them.
pub(crate) const SIZES_FIT: &str = "every length follows from the parameters";

/// The bytes of the hash that ends a ciphertext.
pub(crate) const TAG_LEN: usize = 16;

/// An encryption scheme with all its parameters. Only this crate implements it.
pub trait Scheme:
    kem::Kem<
        DecapsulationKey = DecapsulationKey<Self>,
        EncapsulationKey = EncapsulationKey<Self>,
        SharedKeySize = U32,
    >
{
    /// The field of its variables.
    type Field: Element;

    /// The bytes that [`kem::KeyExport`] gives for a public key. The arrays of that trait come in only a
    /// few large sizes, so this is the least of those that holds [`PUBLIC_KEY_LEN`](Self::PUBLIC_KEY_LEN).
    type PaddedKeySize: ArraySize;

    #[doc(hidden)]
    const SET: &'static Set<Self::Field>;

    /// The name in lower case, such as `pmi-plus`.
    const NAME: &'static str = Self::SET.name;
    /// The elements in a plaintext.
    const VARIABLES: usize = Self::SET.variables;
    /// The elements in a value of the public map.
    const EQUATIONS: usize = Self::SET.equations;
    /// The bytes in a secret key.
    const SEED_LEN: usize = size_of::<Seed>();
    /// The bytes in a public key.
    const PUBLIC_KEY_LEN: usize = Self::SET.key_format().encoded_len();
    /// The bytes in a ciphertext: those of a value, and a tag of 16.
    const CIPHERTEXT_LEN: usize = Self::SET.value_format().encoded_len() + TAG_LEN;
}

/// One row of the table. The algorithms are its methods, and are compiled once for each field.
#[derive(Debug)]
pub struct Set<F: Element> {
    pub(crate) name: &'static str,
    pub(crate) variables: usize,
    pub(crate) equations: usize,
    /// Whether the public key has a constant term.
    pub(crate) has_constant: bool,
    pub(crate) trapdoor: fn(&Seed) -> Result<Trapdoor<F>, TrapdoorError>,
}

impl<F: Element> Set<F> {
    const PACKING: Packing = Packing::of::<F>();

    /// Over GF(2), x is x², so a key has no linear terms.
    const HAS_LINEAR_TERMS: bool = Self::PACKING.order() > 2;

    const fn key_format(&self) -> Format {
        let n = self.variables;
        let terms =
            n * (n + 1) / 2 + n * Self::HAS_LINEAR_TERMS as usize + self.has_constant as usize;
        Format::new(Self::PACKING, terms, self.equations)
    }

    pub(crate) const fn value_format(&self) -> Format {
        Format::new(Self::PACKING, 1, self.equations)
    }

    /// P, with one more variable that is always 1.
    pub(crate) fn shape(&self) -> Shape {
        Shape::new(Self::PACKING, self.variables + 1, self.equations).expect(SIZES_FIT)
    }

    /// The bytes, among the entries of that, of xᵢ·xᵢ to xᵢ·xₙ₋₁, and then of xᵢ if a key has it.
    fn stored_row(&self, i: usize) -> core::ops::Range<usize> {
        let (n, len) = (self.variables, packed::len::<F>(self.equations));
        let has_last = if i < n { Self::HAS_LINEAR_TERMS } else { self.has_constant };
        Monomial::position(n, i, i) * len
            ..(Monomial::position(n, i, n) + usize::from(has_last)) * len
    }

    pub(crate) fn encode_key(&self, entries: &[u8]) -> Vec<u8> {
        let (format, len) = (self.key_format(), packed::len::<F>(self.equations));
        let (mut stored, mut key) =
            (Vec::with_capacity(format.packed_len()), vec![0; format.encoded_len()]);
        for i in 0..=self.variables {
            let (row, square) = (self.stored_row(i), stored.len());
            stored.extend_from_slice(&entries[row.clone()]);
            if i < self.variables && !Self::HAS_LINEAR_TERMS {
                stored[square..][..len]
                    .iter_mut()
                    .zip(&entries[row.end..])
                    .for_each(|(sum, linear)| *sum ^= linear);
            }
        }
        format.encode(&stored, &mut key).expect(SIZES_FIT);
        key
    }

    /// The entries of [`shape`](Self::shape).
    pub(crate) fn decode_key(&self, key: &[u8]) -> Result<Vec<u8>, Error> {
        self.check(Item::PublicKey, self.key_format().encoded_len(), key)?;
        let (mut entries, mut decode) =
            (vec![0; self.shape().byte_len()], self.key_format().decoder_of(key).expect(SIZES_FIT));
        let decoded =
            (0..=self.variables).try_for_each(|i| decode(&mut entries[self.stored_row(i)]));
        decoded.map(|()| entries).map_err(|error| self.refusal(Item::PublicKey, error))
    }

    pub(crate) fn check(&self, item: Item, expected: usize, bytes: &[u8]) -> Result<(), Error> {
        let found = bytes.len();
        if found == expected {
            Ok(())
        } else {
            Err(Error::Length { scheme: self.name, item, expected, found })
        }
    }

    /// The error for what a decoder said of `item`.
    pub(crate) fn refusal(&self, item: Item, error: TrapdoorError) -> Error {
        let TrapdoorError::Malformed(cause) = error else { unreachable!("{SIZES_FIT}") };
        Error::Malformed { scheme: self.name, item, cause }
    }
}

/// What a hash is for.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Label {
    Tag = b'T',
    Key = b'K',
    Rejection = b'R',
}

/// SHA-256(`label` ‖ `prefix` ‖ `rest`). It leaves its input on the stack.
#[inline(never)]
pub(crate) fn hash(label: Label, prefix: &[u8; 32], rest: &[u8]) -> [u8; 32] {
    Sha256::new()
        .chain_update([label as u8])
        .chain_update(prefix)
        .chain_update(rest)
        .finalize()
        .into()
}
