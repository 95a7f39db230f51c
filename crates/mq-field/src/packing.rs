//! How the elements of a vector lie in bytes.

use mq_arch::{Backend, ByteField, Kernel, SmallField};

use crate::{Error, Field, MAX_DIMENSION};

/// A field, chosen at run time, with the layout of its vectors.
///
/// Elements fill each byte from the least significant bit up. The *spare bits* after the last
/// element are ignored in inputs and zero in results. Unless an element has 1, 2 or 4 bits it takes a
/// byte, and a byte that stands for no element gives unspecified results.
///
/// The bulk operations take this value and not a type parameter, so each is compiled once for all
/// fields and sizes.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Packing(pub(crate) SmallField);

impl Packing {
    /// The packing of `F`. It is a compile-time error if that [has none](Field::PACKING).
    pub const fn of<F: Field>() -> Self {
        const { F::PACKING.expect("the field has no packing") }
    }

    /// The bits that an element takes.
    #[inline(always)]
    pub const fn bits(self) -> usize {
        match self.0 {
            SmallField::Binary(field) => field.bits(),
            SmallField::Prime(_) => 8,
        }
    }

    /// The characteristic of the field.
    #[inline]
    pub const fn characteristic(self) -> u8 {
        match self.0 {
            SmallField::Binary(_) => 2,
            SmallField::Prime(field) => field.order(),
        }
    }

    /// The number of elements in the field.
    #[inline]
    pub const fn order(self) -> usize {
        match self.0 {
            SmallField::Binary(field) => 1 << field.degree(),
            SmallField::Prime(field) => field.order() as usize,
        }
    }

    /// Whether any bytes stand for elements.
    #[inline]
    pub const fn is_dense(self) -> bool {
        self.order() == 1 << self.bits()
    }

    /// Writes `elements`, a byte each, to the start of `vector`. Those that do not fit are dropped.
    #[inline]
    pub fn pack(self, elements: &[u8], vector: &mut [u8]) {
        #[inline]
        fn pack<const PER_BYTE: usize>(elements: &[u8], vector: &mut [u8]) {
            let join = |group: &[u8]| {
                group
                    .iter()
                    .enumerate()
                    .fold(0, |byte, (i, element)| byte | element << (i * 8 / PER_BYTE))
            };
            let (groups, last) = elements.as_chunks::<PER_BYTE>();
            vector.iter_mut().zip(groups).for_each(|(byte, group)| *byte = join(group));
            if let Some(byte) = vector.get_mut(groups.len()).filter(|_| !last.is_empty()) {
                *byte = join(last);
            }
        }
        match self.bits() {
            1 => pack::<8>(elements, vector),
            2 => pack::<4>(elements, vector),
            4 => pack::<2>(elements, vector),
            _ => pack::<1>(elements, vector),
        }
    }

    /// Fills `elements`, a byte each, from the start of `vector`, as far as that goes.
    #[inline]
    pub fn unpack(self, vector: &[u8], elements: &mut [u8]) {
        #[inline]
        fn unpack<const PER_BYTE: usize>(vector: &[u8], elements: &mut [u8]) {
            let split = |byte: u8, group: &mut [u8]| {
                for (i, element) in group.iter_mut().enumerate() {
                    *element = byte >> (i * 8 / PER_BYTE) & u8::MAX >> (8 - 8 / PER_BYTE);
                }
            };
            let (groups, last) = elements.as_chunks_mut::<PER_BYTE>();
            if let Some(&byte) = vector.get(groups.len()) {
                split(byte, last);
            }
            vector.iter().zip(groups).for_each(|(&byte, group)| split(byte, group));
        }
        match self.bits() {
            1 => unpack::<8>(vector, elements),
            2 => unpack::<4>(vector, elements),
            4 => unpack::<2>(vector, elements),
            _ => unpack::<1>(vector, elements),
        }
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

    /// Multiplies a short `vector` by `scalar`, a byte at a time and with no working memory. Both must be public.
    #[inline]
    pub fn scale_vartime(self, scalar: u8, vector: &mut [u8]) {
        vector.iter_mut().for_each(|byte| {
            *byte = match self.0 {
                SmallField::Binary(field) => field.scale(*byte, scalar),
                SmallField::Prime(field) => {
                    (u16::from(*byte) * u16::from(scalar) % u16::from(field.order())) as u8
                }
            }
        });
    }

    /// Runs `kernel` over this field. See [`Backend::run`].
    #[inline]
    pub fn run<K: Kernel>(self, backend: Backend, kernel: K) -> K::Output {
        backend.run(self.0, kernel)
    }

    /// Does the same for a kernel that only GF(16) needs, and so is compiled for no other field.
    ///
    /// # Errors
    ///
    /// Unless the field has 16 elements.
    #[inline]
    pub fn run_nibbles<K: Kernel>(self, backend: Backend, kernel: K) -> Result<K::Output, Error> {
        self.nibbles().map(|field| backend.run_nibbles(field, kernel))
    }

    #[inline]
    pub(crate) fn nibbles(self) -> Result<&'static ByteField, Error> {
        match self.0 {
            SmallField::Binary(field) if field.bits() == 4 => Ok(field),
            _ => Err(Error::Unsupported("the field must have 16 elements")),
        }
    }

    #[inline(always)]
    fn element_mask(self) -> u8 {
        u8::MAX >> (8 - self.bits())
    }
}
