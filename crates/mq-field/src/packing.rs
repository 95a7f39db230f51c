//! How the elements of a vector lie in bytes.

use mq_arch::{Backend, ByteField, Kernel};

use crate::{Error, MAX_DIMENSION, PackedField};

/// A field, chosen at run time, with the layout of its vectors.
///
/// Elements fill each byte from the least significant bit up. The *spare bits* after the last
/// element are ignored in inputs and zero in results.
///
/// The bulk operations take this value and not a type parameter, so each is compiled once for all
/// fields and sizes.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Packing(&'static ByteField);

impl Packing {
    /// The packing of `F`.
    pub const fn of<F: PackedField>() -> Self {
        Self(F::TABLES)
    }

    /// The bits in an element.
    #[inline(always)]
    pub const fn bits(self) -> usize {
        self.0.bits()
    }

    /// The bytes in a vector of `elements`, which is at most [`MAX_DIMENSION`].
    #[inline(always)]
    pub const fn byte_len(self, elements: usize) -> usize {
        elements.saturating_mul(self.bits()).div_ceil(8)
    }

    /// Requires `vector` to be a vector of `elements`.
    ///
    /// # Errors
    ///
    /// If its length is wrong, or `elements` is not from 1 to [`MAX_DIMENSION`].
    #[inline]
    pub fn check(self, what: &'static str, elements: usize, vector: &[u8]) -> Result<(), Error> {
        Error::check_range("the number of elements", 1, MAX_DIMENSION, elements)?;
        Error::check_length(what, self.byte_len(elements), vector)
    }

    /// Element `index` of `vector`, or `None` past its end.
    #[inline]
    pub fn get(self, vector: &[u8], index: usize) -> Option<u8> {
        let place = index.checked_mul(self.bits())?;
        Some(vector.get(place / 8)? >> (place % 8) & self.element_mask())
    }

    /// Overwrites the elements of `vector` from number `first` on with the low bits of `elements`.
    /// Those that do not fit are dropped.
    #[inline]
    pub fn set(self, vector: &mut [u8], first: usize, elements: impl IntoIterator<Item = u8>) {
        let mask = self.element_mask();
        let mut place = first.saturating_mul(self.bits());
        for element in elements {
            let Some(byte) = vector.get_mut(place / 8) else { break };
            *byte = *byte & !(mask << (place % 8)) | (element & mask) << (place % 8);
            place += self.bits();
        }
    }

    /// Overwrites the elements of `vector` from number `first` on with all those of `tail`, and
    /// its spare bits too. Those that do not fit are dropped.
    #[inline]
    pub fn splice(self, vector: &mut [u8], first: usize, tail: &[u8]) {
        let place = first.saturating_mul(self.bits());
        if !place.is_multiple_of(8) {
            self.set(vector, first, (0..).map_while(|index| self.get(tail, index)));
        } else if let Some(rest) = vector.get_mut(place / 8..) {
            let len = rest.len().min(tail.len());
            rest[..len].copy_from_slice(&tail[..len]);
        }
    }

    /// Zeroes the spare bits of each vector of `elements` in `vectors`.
    #[inline]
    pub fn clear_spare_bits(self, elements: usize, vectors: &mut [u8]) {
        let used = elements % 8 * self.bits() % 8;
        if used != 0 {
            for vector in vectors.chunks_exact_mut(self.byte_len(elements)) {
                vector[vector.len() - 1] &= (1 << used) - 1;
            }
        }
    }

    /// Replaces `vector` by `minuend` − `vector`.
    ///
    /// # Errors
    ///
    /// If their lengths differ.
    #[inline]
    pub fn subtract_from(self, minuend: &[u8], vector: &mut [u8]) -> Result<(), Error> {
        Error::check_length("the minuend", vector.len(), minuend)?;
        vector.iter_mut().zip(minuend).for_each(|(byte, other)| *byte ^= other);
        Ok(())
    }

    /// Runs `kernel` over this field. See [`Backend::run`].
    #[inline]
    pub fn run<K: Kernel>(self, backend: Backend, kernel: K) -> K::Output {
        backend.run(self.0, kernel)
    }

    #[inline(always)]
    fn element_mask(self) -> u8 {
        u8::MAX >> (8 - self.bits())
    }
}
