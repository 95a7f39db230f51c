//! Messages that arrive piece by piece.

use core::fmt;

use shake::{Shake256, Update};

/// A message of any length, in constant memory. It signs and verifies as the whole message does.
///
/// Every current scheme starts by absorbing the message into SHAKE256. So a stream belongs to no key, and
/// one pass over a file serves any number of keys.
///
/// ```
/// use mq_signatures::signature::{Keypair, Verifier};
/// use mq_signatures::{Generate, MessageStream, SigningKey, uov::UovIs};
///
/// let (key, mut message) = (SigningKey::<UovIs>::generate(), MessageStream::new());
/// message.update(b"hello, ");
/// std::io::copy(&mut &b"world"[..], &mut message)?;
///
/// let signature = key.sign_stream(&message)?;
/// key.verifying_key().verify_stream(&message, &signature)?;
/// key.verifying_key().verify(b"hello, world", &signature)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct MessageStream(Shake256);

impl MessageStream {
    /// The empty message.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends `bytes`.
    pub fn update(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(bytes.as_ref());
    }
}

#[cfg(feature = "std")]
impl std::io::Write for MessageStream {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl fmt::Debug for MessageStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MessageStream").finish_non_exhaustive()
    }
}

/// A message in either form.
#[derive(Clone, Copy, Debug)]
pub enum Message<'a> {
    Whole(&'a [u8]),
    Streamed(&'a MessageStream),
}

impl Message<'_> {
    /// SHAKE256 after it.
    #[inline]
    pub(crate) fn absorbed(self) -> Shake256 {
        match self {
            Self::Whole(bytes) => Shake256::default().chain(bytes),
            Self::Streamed(stream) => stream.0.clone(),
        }
    }
}

#[cfg(feature = "alloc")]
pub use keys::{SignStream, VerifyStream};

#[cfg(feature = "alloc")]
mod keys {
    use rand_core::TryCryptoRng;

    use super::{Message, MessageStream};
    use crate::storage::CompactKeys;
    use crate::{CurrentScheme, Error, Signature, SigningKey, VerifyingKey};

    /// A family's prepared secret key.
    pub trait SignStream {
        fn sign_stream(
            &self,
            message: Message<'_>,
            randomness: &[u8],
            out: &mut [u8],
        ) -> Result<(), Error>;
    }

    /// A family's prepared public key.
    pub trait VerifyStream {
        fn verify_stream(&self, message: Message<'_>, signature: &[u8]) -> Result<(), Error>;
    }

    impl<S: CurrentScheme> SigningKey<S> {
        /// Signs what `message` has been given so far, with randomness from the operating system.
        ///
        /// # Errors
        ///
        /// If that fails.
        #[cfg(feature = "getrandom")]
        pub fn sign_stream(&self, message: &MessageStream) -> Result<Signature<S>, Error> {
            self.sign_stream_with_rng(&mut getrandom::SysRng, message)
        }

        /// Signs what `message` has been given so far.
        ///
        /// # Errors
        ///
        /// If `rng` fails.
        pub fn sign_stream_with_rng<R: TryCryptoRng + ?Sized>(
            &self,
            rng: &mut R,
            message: &MessageStream,
        ) -> Result<Signature<S>, Error> {
            let message = Message::Streamed(message);
            Signature::made_with(rng, |randomness, out| {
                self.0.sign_stream(message, randomness, out)
            })
        }
    }

    impl<S: CurrentScheme> VerifyingKey<S> {
        /// Verifies `signature` of what `message` has been given so far.
        ///
        /// # Errors
        ///
        /// [`Error::InvalidSignature`].
        pub fn verify_stream(
            &self,
            message: &MessageStream,
            signature: &Signature<S>,
        ) -> Result<(), Error> {
            self.verify_message(Message::Streamed(message), signature.as_ref())
        }

        pub(crate) fn verify_message(
            &self,
            message: Message<'_>,
            signature: &[u8],
        ) -> Result<(), Error> {
            match self.map_unless_first_use() {
                Some(map) => map.verify_stream(message, signature),
                None => S::FAMILY.verify_compact(self.as_ref(), message, signature),
            }
        }
    }
}
