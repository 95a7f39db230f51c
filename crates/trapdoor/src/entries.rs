//! Matrices and systems as packed bytes that are wiped, on the way to a public key.

use mq_arch::AlignedBytes;
use mq_eval::System;
use mq_field::{Error, Matrix, packed};
use zeroize::Zeroizing;

use crate::Element;

pub(crate) type Entries = Zeroizing<AlignedBytes>;

pub(crate) fn packed_rows<F: Element>(matrix: &Matrix<F>) -> Result<Entries, Error> {
    let len = matrix.rows() * packed::len::<F>(matrix.columns());
    let mut rows = Zeroizing::new(AlignedBytes::zeroed(len));
    packed::pack_rows(matrix.columns(), matrix.elements(), &mut rows).map(|()| rows)
}

/// A packed vector for each monomial.
pub(crate) fn entries_of(system: System) -> Result<Entries, Error> {
    let system = Zeroizing::new(system);
    let mut entries = Zeroizing::new(AlignedBytes::zeroed(system.shape().byte_len()));
    system.write_coefficients(&mut entries).map(|()| entries)
}

/// Adds `constant` to the last of those.
pub(crate) fn add_constant<F: Element>(entries: &mut [u8], constant: &[F]) -> Result<(), Error> {
    let (mut sum, start) =
        (Matrix::<F>::zero(1, constant.len())?, entries.len() - packed::len::<F>(constant.len()));
    packed::unpack(&entries[start..], sum.elements_mut())?;
    sum.elements_mut().iter_mut().zip(constant).for_each(|(sum, &element)| *sum += element);
    packed::pack(sum.elements(), &mut entries[start..])
}
