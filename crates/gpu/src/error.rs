//! What can go wrong.

/// The device has failed, or an argument is refused.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no adapter of the kind that was asked for.
    #[error(
        "no {} adapter with Vulkan, Metal or Direct3D 12 was found",
        if *.software { "software" } else { "graphics" }
    )]
    NoAdapter {
        /// Whether a software adapter was asked for.
        software: bool,
    },
    /// The device is gone, with all that was on it. Open a new [`Gpu`](crate::Gpu).
    #[error("the GPU was lost: {0}")]
    Lost(String),
    /// The driver has refused a device, a kernel or a command. All later calls fail too.
    #[error("the GPU's driver failed: {0}")]
    Driver(String),
    /// The device has too little memory left.
    #[error("the GPU has no room for {bytes} more bytes")]
    OutOfMemory {
        /// The size of the buffer that was refused.
        bytes: usize,
    },
    /// A system does not fit the largest buffer.
    #[error("the system needs a buffer of {needed} bytes, and the limit is {limit}")]
    TooLarge {
        /// The bytes in its largest buffer.
        needed: usize,
        /// See [`Gpu::max_buffer_len`](crate::Gpu::max_buffer_len).
        limit: usize,
    },
    /// The vectors of one product are in different forms, or on different devices.
    #[error("the vectors of a product must have the same {0}")]
    Mismatch(&'static str),
    /// A length is wrong.
    #[error(transparent)]
    Size(#[from] mq_field::Error),
    /// QUAD refuses a key, an IV or a buffer.
    #[error(transparent)]
    Quad(#[from] mq_quad::Error),
}
