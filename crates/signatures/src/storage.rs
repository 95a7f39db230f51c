//! Verifying with a public key that is not in memory.

use crate::scheme::Family;
use crate::stream::Message;
use crate::{CurrentScheme, Error, Item};

/// Why a signature was not accepted with a key from storage.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
pub enum StorageError<E> {
    /// The storage failed, or the key ended early.
    #[error("the public key could not be read")]
    Read(#[source] E),
    /// The key or the signature was refused.
    #[error(transparent)]
    Refused(#[from] Error),
}

/// Fills its argument with the next bytes of a key. If it fails, it is the caller who knows.
pub type Reader<'a> = &'a mut dyn FnMut(&mut [u8]);

/// How a family verifies without preparing a key.
pub trait CompactKeys {
    fn verify_compact(
        &self,
        key: &[u8],
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error>;

    /// With a key that `read` gives piece by piece.
    fn verify_read(
        &self,
        read: Reader<'_>,
        message: Message<'_>,
        signature: &[u8],
    ) -> Result<(), Error>;
}

/// Does as [`verify`](crate::verify), with a compact public key that is read once and in order.
///
/// Each call of `read` must fill its argument with the next bytes of the key, and in all it is asked for
/// [`PUBLIC_KEY_LEN`](crate::Scheme::PUBLIC_KEY_LEN). It is not called again once it has failed.
///
/// ```
/// use std::io::Read;
///
/// use mq_signatures::signature::{Keypair, Signer};
/// use mq_signatures::{Generate, SigningKey, uov::UovIs, verify_from_storage};
///
/// let key = SigningKey::<UovIs>::generate();
/// let (mut file, signature) = (std::io::Cursor::new(key.verifying_key()), key.sign(b"hello"));
/// verify_from_storage::<UovIs, _>(|next| file.read_exact(next), b"hello", signature.as_ref())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Those of `read`, and those of [`verify`](crate::verify).
pub fn verify_from_storage<S: CurrentScheme, E>(
    mut read: impl FnMut(&mut [u8]) -> Result<(), E>,
    message: &[u8],
    signature: &[u8],
) -> Result<(), StorageError<E>> {
    S::FAMILY.sizes().check(Item::Signature, S::SIGNATURE_LEN, signature)?;
    let mut storage = Ok(());
    let read = &mut |next: &mut [u8]| {
        if storage.is_ok() && !next.is_empty() {
            storage = read(next);
        }
    };
    let verdict = S::FAMILY.verify_read(read, Message::Whole(message), signature);
    storage.map_err(StorageError::Read)?;
    Ok(verdict?)
}
