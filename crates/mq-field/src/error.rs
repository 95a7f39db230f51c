//! What the arithmetic crates refuse.

use mq_arch::ScratchTooLarge;

/// An argument does not fit the operation. Outputs are left as they were.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A byte string has the wrong length.
    #[error("{what} must have {expected} bytes, found {found}")]
    Length {
        /// The argument.
        what: &'static str,
        /// The length that it must have.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// A size or an index is outside its range.
    #[error("{what} must be from {least} to {most}, found {found}")]
    Range {
        /// The argument.
        what: &'static str,
        /// The smallest value allowed.
        least: usize,
        /// The largest value allowed.
        most: usize,
        /// The value given.
        found: usize,
    },
    /// A vector or a matrix has the wrong number of elements, rows or columns.
    #[error("{what} must be {expected}, found {found}")]
    Dimension {
        /// What was counted.
        what: &'static str,
        /// The number that fits the other arguments.
        expected: usize,
        /// The number that there is.
        found: usize,
    },
    /// Bytes or digits stand for a number that is too large for what they encode.
    #[error("the encoding of {what} is out of range")]
    Encoding {
        /// What was being decoded.
        what: &'static str,
    },
    /// The modulus of an extension has a factor, so the extension is no field.
    #[error("the modulus of degree {degree} is reducible")]
    Reducible {
        /// Its degree.
        degree: usize,
    },
    /// The operation is not defined for this field or these arguments.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The random number generator reported a failure.
    #[error("the random number generator failed")]
    Randomness,
    /// The operation needs a heap.
    #[error(transparent)]
    Scratch(#[from] ScratchTooLarge),
}

impl Error {
    /// Requires `bytes` to have the `expected` length.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    #[inline]
    pub const fn check_length(
        what: &'static str,
        expected: usize,
        bytes: &[u8],
    ) -> Result<(), Self> {
        let found = bytes.len();
        if found == expected { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }

    /// Requires a count to be as `expected`.
    ///
    /// # Errors
    ///
    /// [`Error::Dimension`].
    #[inline]
    pub const fn check_dimension(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Dimension { what, expected, found }) }
    }

    /// Counts the items of `item_len` bytes, which is not 0, in `bytes`.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] if the last item is cut short.
    #[inline]
    pub fn count_items(what: &'static str, item_len: usize, bytes: &[u8]) -> Result<usize, Self> {
        // One item is the usual case, and the one in which a division would be felt.
        let count = if bytes.len() == item_len { 1 } else { bytes.len().div_ceil(item_len) };
        Self::check_length(what, count * item_len, bytes).map(|()| count)
    }

    /// Requires `least <= found <= most`.
    ///
    /// # Errors
    ///
    /// [`Error::Range`].
    #[inline]
    pub const fn check_range(
        what: &'static str,
        least: usize,
        most: usize,
        found: usize,
    ) -> Result<(), Self> {
        if least <= found && found <= most {
            Ok(())
        } else {
            Err(Self::Range { what, least, most, found })
        }
    }
}
