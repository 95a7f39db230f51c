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

    /// Counts the items of `item_len` bytes, which is not 0, in `bytes`.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] if the last item is cut short.
    #[inline]
    pub fn count_items(what: &'static str, item_len: usize, bytes: &[u8]) -> Result<usize, Self> {
        let count = bytes.len().div_ceil(item_len);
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
