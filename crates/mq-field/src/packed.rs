//! Vectors over any field as bytes.
//!
//! If the field has a [`Packing`](crate::Packing), a vector lies as that says. Otherwise it is the
//! encodings of its elements, end to end.

use crate::{Error, Field};

/// The bytes in a vector of `elements`.
pub const fn len<F: Field>(elements: usize) -> usize {
    match F::PACKING {
        Some(packing) => packing.byte_len(elements),
        None => elements.saturating_mul(F::ENCODED_LEN),
    }
}

/// Writes `elements` to `bytes`.
///
/// # Errors
///
/// Unless there are [`len`] bytes.
pub fn pack<F: Field>(elements: &[F], bytes: &mut [u8]) -> Result<(), Error> {
    Error::check_length("a packed vector", len::<F>(elements.len()), bytes)?;
    if let (Some(packing), Some(elements)) = (F::PACKING, F::as_bytes(elements)) {
        packing.pack(elements, bytes);
        return Ok(());
    }
    let mut places = elements.iter().zip(bytes.chunks_exact_mut(F::ENCODED_LEN));
    places.try_for_each(|(element, bytes)| element.encode(bytes))
}

/// Fills `elements` from `bytes`, whose spare bits are ignored.
///
/// # Errors
///
/// Unless there are [`len`] bytes, and all stand for elements.
pub fn unpack<F: Field>(bytes: &[u8], elements: &mut [F]) -> Result<(), Error> {
    Error::check_length("a packed vector", len::<F>(elements.len()), bytes)?;
    if let (Some(packing), Some(elements)) = (F::PACKING, F::as_bytes_mut(elements)) {
        if !packing.is_dense()
            && bytes.iter().fold(false, |any, &byte| any | (byte >= packing.order() as u8))
        {
            return Err(Error::Encoding { what: "an element" });
        }
        packing.unpack(bytes, elements);
        return Ok(());
    }
    let encodings = bytes.chunks_exact(F::ENCODED_LEN);
    encodings.clone().try_for_each(|bytes| F::decode(bytes).map(drop))?;
    elements
        .iter_mut()
        .zip(encodings)
        .try_for_each(|(element, bytes)| F::decode(bytes).map(|decoded| *element = decoded))
}

/// Packs each `row_len` of `elements` as one vector.
///
/// # Errors
///
/// Unless there are as many whole rows as `bytes` has room for.
#[inline]
pub fn pack_rows<F: Field>(
    row_len: usize,
    mut elements: &[F],
    mut bytes: &mut [u8],
) -> Result<(), Error> {
    while let Some(row) = elements.split_off(..row_len).filter(|row| !row.is_empty()) {
        pack(row, bytes.split_off_mut(..len::<F>(row_len)).unwrap_or_default())?;
    }
    check_nothing_is_left(elements, bytes)
}

/// Undoes [`pack_rows`].
///
/// # Errors
///
/// The same, and those of [`unpack`]. Earlier rows may have been written.
#[inline]
pub fn unpack_rows<F: Field>(
    row_len: usize,
    mut bytes: &[u8],
    mut elements: &mut [F],
) -> Result<(), Error> {
    while let Some(row) = elements.split_off_mut(..row_len).filter(|row| !row.is_empty()) {
        unpack(bytes.split_off(..len::<F>(row_len)).unwrap_or_default(), row)?;
    }
    check_nothing_is_left(elements, bytes)
}

#[inline]
fn check_nothing_is_left<F>(elements: &[F], bytes: &[u8]) -> Result<(), Error> {
    Error::check_dimension("the elements after the last whole row", 0, elements.len())?;
    Error::check_length("what follows the last row", 0, bytes)
}
