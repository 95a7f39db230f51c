//! The one encoding of a list of vectors, and so of a signature or a public map.
//!
//! - Over a binary field it is each [packed vector](mq_field::packed) in turn, with its spare bits zero.
//! - Over GF(31) it is [`base31`] of all the elements, whichever vectors they belong to.

use mq_field::{Error as InputError, Gf31, Packing, base31};

use crate::Error;

const SPARE_BITS: Error = Error::Malformed("spare bits are set");
const OVERFLOW: Error = Error::Malformed("a number is too large for its base-31 digits");

/// The field and the sizes of a list of vectors.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Format {
    packing: Packing,
    vectors: usize,
    elements: usize,
}

impl Format {
    /// That many `vectors`, of that many `elements` each.
    ///
    /// # Panics
    ///
    /// Unless the characteristic is 2 or 31, and a vector has an element. In a constant, that is a
    /// compile-time error.
    pub const fn new(packing: Packing, vectors: usize, elements: usize) -> Self {
        assert!(matches!(packing.characteristic(), 2 | 31), "the characteristic must be 2 or 31");
        assert!(elements > 0, "a vector must have an element");
        Self { packing, vectors, elements }
    }

    /// A public map with P(0) = 0: a vector of one coefficient for each equation, for each of
    /// [`Monomial::all`](mq_eval::Monomial::all) but the constant.
    ///
    /// # Panics
    ///
    /// The same.
    pub const fn of_public_map(packing: Packing, variables: usize, equations: usize) -> Self {
        Self::new(packing, variables * (variables + 3) / 2, equations)
    }

    const fn is_binary(self) -> bool {
        self.packing.characteristic() == 2
    }

    /// The bytes in the packed vectors, end to end.
    pub const fn packed_len(self) -> usize {
        self.vectors * self.packing.byte_len(self.elements)
    }

    /// The bytes in the encoding.
    pub const fn encoded_len(self) -> usize {
        if self.is_binary() { self.packed_len() } else { base31::packed_len(self.packed_len()) }
    }

    /// Writes the encoding of `packed`.
    ///
    /// # Errors
    ///
    /// If a length is wrong.
    pub fn encode(self, packed: &[u8], bytes: &mut [u8]) -> Result<(), InputError> {
        InputError::check_length("the packed vectors", self.packed_len(), packed)?;
        InputError::check_length("the encoding", self.encoded_len(), bytes)?;
        if !self.is_binary() {
            return base31::pack(bytemuck::cast_slice(packed), bytes);
        }
        bytes.copy_from_slice(packed);
        self.packing.clear_spare_bits(self.elements, bytes);
        Ok(())
    }

    /// Undoes [`encode`](Self::encode).
    ///
    /// # Errors
    ///
    /// If a length is wrong, and [`Error::Malformed`] for all else that `encode` does not write.
    pub fn decode(self, bytes: &[u8], packed: &mut [u8]) -> Result<(), Error> {
        InputError::check_length("the packed vectors", self.packed_len(), packed)?;
        self.decoder_of(bytes)?(packed)
    }

    /// What fills its argument with the next vectors of `bytes`. See [`Decoder::read`].
    ///
    /// # Errors
    ///
    /// If their length is wrong.
    pub fn decoder_of(
        self,
        mut bytes: &[u8],
    ) -> Result<impl FnMut(&mut [u8]) -> Result<(), Error>, InputError> {
        InputError::check_length("the encoding", self.encoded_len(), bytes)?;
        let mut decoder = Decoder::new(self);
        Ok(move |packed: &mut [u8]| {
            decoder.read(packed, &mut |next| {
                next.copy_from_slice(bytes.split_off(..next.len()).unwrap_or_default());
                Ok(())
            })
        })
    }
}

/// Decodes a few vectors at a time, from storage that is read once and in order.
#[derive(Clone, Debug)]
pub struct Decoder {
    format: Format,
    /// The bytes of packed vectors that are still to be handed out.
    left: usize,
    /// The digits of the last number that was read, of which `used` have been.
    digits: [Gf31; 3],
    used: usize,
}

impl Decoder {
    /// One at the start of the encoding.
    pub const fn new(format: Format) -> Self {
        Self { format, left: format.packed_len(), digits: [Gf31::new(0); 3], used: 3 }
    }

    /// Fills `packed` with the next vectors. `source` must fill its argument with the next bytes, and
    /// is asked for none past the end of the encoding.
    ///
    /// # Errors
    ///
    /// Those of `source`; [`Error::Malformed`]; and if `packed` is not whole vectors, or too many.
    #[inline]
    pub fn read<E: From<Error>>(
        &mut self,
        packed: &mut [u8],
        source: &mut impl FnMut(&mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Format { packing, elements, .. } = self.format;
        if packed.len() > self.left || !packed.len().is_multiple_of(packing.byte_len(elements)) {
            return Err(Error::from(InputError::Unsupported("there are no such vectors")).into());
        }
        if !self.format.is_binary() {
            return self.read_digits(bytemuck::cast_slice_mut(packed), source);
        }
        source(packed)?;
        self.left -= packed.len();
        let (used, len) = (elements * packing.bits() % 8, packing.byte_len(elements));
        if used != 0 && packed.chunks(len).any(|vector| vector[len - 1] >> used != 0) {
            return Err(SPARE_BITS.into());
        }
        Ok(())
    }

    #[inline(never)]
    fn read_digits<E: From<Error>>(
        &mut self,
        mut digits: &mut [Gf31],
        source: &mut dyn FnMut(&mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        const NUMBERS: usize = 256;
        let mut buffer = [0; 2 * NUMBERS];
        let mut unpack = |digits: &mut [Gf31]| {
            let bytes = &mut buffer[..base31::packed_len(digits.len())];
            source(bytes)?;
            base31::unpack(bytes, digits).map_err(|_| E::from(OVERFLOW))
        };
        while !digits.is_empty() {
            let len = if self.used == 3 && digits.len() >= 3 {
                let whole = (digits.len() / 3).min(NUMBERS) * 3;
                unpack(&mut digits[..whole]).map(|()| whole)?
            } else {
                if self.used == 3 {
                    unpack(&mut self.digits[..self.left.min(3)])?;
                    self.used = 0;
                }
                (digits[0], self.used) = (self.digits[self.used], self.used + 1);
                1
            };
            (digits, self.left) = (&mut digits[len..], self.left - len);
        }
        Ok(())
    }
}
