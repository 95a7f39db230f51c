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
