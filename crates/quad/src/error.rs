//! What QUAD refuses.

/// An argument is refused. No buffer and no stream has changed.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A key does not fill the state exactly.
    #[error("the key must have {expected} bytes, found {found}")]
    KeyLength {
        /// The bytes in the state.
        expected: usize,
        /// The bytes given.
        found: usize,
    },
    /// An IV has not the one length that its parameter set allows.
    #[error("the IV must have {expected} bytes, found {found}")]
    IvLength {
        /// That length.
        expected: usize,
        /// The bytes given.
        found: usize,
    },
    /// A batch was not given one buffer for each stream.
    #[error("there must be a buffer for each of {streams} streams, found {buffers}")]
    BufferCount {
        /// The streams in the batch.
        streams: usize,
        /// The buffers given.
        buffers: usize,
    },
    /// A buffer would take its stream past [`KEYSTREAM_LIMIT`](crate::KEYSTREAM_LIMIT).
    #[error(
        "stream {stream} has {remaining} bytes of keystream left, and {requested} were asked for"
    )]
    Exhausted {
        /// The place of the stream in its batch.
        stream: usize,
        /// The bytes that it has left.
        remaining: u64,
        /// The bytes in the buffer.
        requested: usize,
    },
    /// Custom sizes or systems do not make a cipher.
    #[error(transparent)]
    Definition(#[from] mq_eval::Error),
}

/// The checks that another implementation of the cipher shares.
#[doc(hidden)]
impl Error {
    pub fn check_key_and_iv(
        [key_len, iv_len]: [usize; 2],
        key: &[u8],
        iv: &[u8],
    ) -> Result<(), Self> {
        if key.len() != key_len {
            Err(Self::KeyLength { expected: key_len, found: key.len() })
        } else if iv.len() != iv_len {
            Err(Self::IvLength { expected: iv_len, found: iv.len() })
        } else {
            Ok(())
        }
    }

    /// Requires a buffer for the stream at each of `positions`, and that it can be served.
    pub fn check_buffers(
        positions: impl ExactSizeIterator<Item = u64>,
        lens: impl ExactSizeIterator<Item = usize>,
    ) -> Result<(), Self> {
        if positions.len() != lens.len() {
            return Err(Self::BufferCount { streams: positions.len(), buffers: lens.len() });
        }
        for (stream, (position, requested)) in positions.zip(lens).enumerate() {
            let remaining = crate::KEYSTREAM_LIMIT.saturating_sub(position);
            if requested as u64 > remaining {
                return Err(Self::Exhausted { stream, remaining, requested });
            }
        }
        Ok(())
    }
}
