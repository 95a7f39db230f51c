//! The one encoding of a list of vectors, and so of a signature or a public map.
//!
//! It is all the elements in turn, whichever vectors they belong to: over GF(31) as [`base31`], and over a
//! binary field from the lowest bit up, with the spare bits of the last byte zero.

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

    /// Whether the packed vectors are the encoding already.
    const fn is_plain(self) -> bool {
        self.packing.is_dense() && self.vector_bits().is_multiple_of(8)
    }

    /// Over a binary field, the bits that a vector takes in the encoding.
    const fn vector_bits(self) -> usize {
        self.elements * self.packing.order().ilog2() as usize
    }

    /// Over a binary field, the bits that count in each byte of the packed vectors.
    fn widths(self) -> impl Iterator<Item = usize> + Clone {
        let whole = if self.packing.is_dense() { 8 } else { self.packing.order().ilog2() as usize };
        let before_last = self.packing.byte_len(self.elements) - 1;
        core::iter::repeat_n(whole, before_last)
            .chain([self.vector_bits() - before_last * whole])
            .cycle()
    }

    /// The same with one more vector: for a public map, its constant term.
    pub const fn and_one_more(self) -> Self {
        Self { vectors: self.vectors + 1, ..self }
    }

    /// The bytes in the packed vectors, end to end.
    pub const fn packed_len(self) -> usize {
        self.vectors * self.packing.byte_len(self.elements)
    }

    /// The bytes in the encoding.
    pub const fn encoded_len(self) -> usize {
        if self.is_binary() {
            (self.vectors * self.vector_bits()).div_ceil(8)
        } else {
            base31::packed_len(self.packed_len())
        }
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
        if self.is_plain() {
            bytes.copy_from_slice(packed);
            return Ok(());
        }
        let (mut pieces, mut waiting) = (packed.iter().zip(self.widths()), Bits::default());
        for byte in bytes {
            while waiting.count < 8 {
                let (&piece, width) = pieces.next().unwrap_or((&0, 8));
                waiting.push(piece, width);
            }
            *byte = waiting.take(8);
        }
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

/// A queue of fewer than 16 bits, lowest first.
#[derive(Clone, Copy, Debug, Default)]
struct Bits {
    word: u16,
    count: u8,
}

impl Bits {
    fn push(&mut self, byte: u8, width: usize) {
        self.word |= u16::from(byte & u8::MAX >> (8 - width)) << self.count;
        self.count += width as u8;
    }

    fn take(&mut self, width: usize) -> u8 {
        let byte = self.word as u8 & u8::MAX >> (8 - width);
        (self.word, self.count) = (self.word >> width, self.count - width as u8);
        byte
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
    used: u8,
    /// What has been read and not handed out, over a binary field.
    waiting: Bits,
}

impl Decoder {
    /// One at the start of the encoding.
    pub const fn new(format: Format) -> Self {
        let waiting = Bits { word: 0, count: 0 };
        Self { format, left: format.packed_len(), digits: [Gf31::new(0); 3], used: 3, waiting }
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
        self.left -= packed.len();
        if self.format.is_plain() { source(packed) } else { self.read_bits(packed, source) }
    }

    /// Reads the bytes into the end of `packed`, and spreads them from its start. Each piece takes at
    /// most one, so none is overwritten before it is taken.
    #[inline(never)]
    fn read_bits<E: From<Error>>(
        &mut self,
        packed: &mut [u8],
        source: &mut dyn FnMut(&mut [u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { format, waiting, left, .. } = self;
        let bits = packed.len() / format.packing.byte_len(format.elements) * format.vector_bits();
        let mut next = packed.len() - bits.saturating_sub(waiting.count.into()).div_ceil(8);
        source(&mut packed[next..])?;
        for (place, width) in (0..packed.len()).zip(format.widths()) {
            if usize::from(waiting.count) < width {
                waiting.push(packed[next], 8);
                next += 1;
            }
            packed[place] = waiting.take(width);
        }
        if *left == 0 && waiting.word != 0 { Err(SPARE_BITS.into()) } else { Ok(()) }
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
                (digits[0], self.used) = (self.digits[usize::from(self.used)], self.used + 1);
                1
            };
            (digits, self.left) = (&mut digits[len..], self.left - len);
        }
        Ok(())
    }
}
