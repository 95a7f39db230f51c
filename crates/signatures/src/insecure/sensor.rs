//! Verifying on a device whose memory cannot hold the public key.

use mq_field::{Field, Packing};
use mq_trapdoor::encoding::Decoder;
use mq_trapdoor::{Element, Error as TrapdoorError};

use super::paper::{Construction, MAX_VARIABLES, Paper, PaperScheme};
use crate::{Error, Item, StorageError};

/// Verifies `signature` against a public key in slow storage, one coefficient of each equation at a time.
///
/// Each call of `read` must fill its argument with the next bytes of the key, and in all it is asked
/// for [`PUBLIC_KEY_LEN`](crate::Scheme::PUBLIC_KEY_LEN). There is no heap, and for enTTS an optimised
/// build takes under 1 KiB of stack.
///
/// ```
/// use std::io::Read;
///
/// use mq_signatures::insecure::{EnTts20_28, verify_from_storage};
/// use mq_signatures::signature::{Keypair, Signer};
/// use mq_signatures::{Generate, SigningKey};
///
/// let key = SigningKey::<EnTts20_28>::generate();
/// let (mut file, signature) = (std::io::Cursor::new(key.verifying_key()), key.sign(b"hello"));
/// verify_from_storage::<EnTts20_28, _>(|next| file.read_exact(next), b"hello", signature.as_ref())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Those of `read`, and those of [`verify`](crate::verify).
pub fn verify_from_storage<S: PaperScheme, E>(
    mut read: impl FnMut(&mut [u8]) -> Result<(), E>,
    message: &[u8],
    signature: &[u8],
) -> Result<(), StorageError<E>> {
    let set = S::FAMILY;
    set.sizes.check(Item::Signature, S::SIGNATURE_LEN, signature)?;
    set.with_vectors(|x, rest| {
        set.decode_signature(signature, x)?;
        set.construction.target(message, rest);
        let subtracted = if S::EQUATIONS <= 32 {
            subtract_value::<_, _, 32>(set, &mut read, x, rest)
        } else {
            subtract_value::<_, _, MAX_VARIABLES>(set, &mut read, x, rest)
        };
        match subtracted {
            Err(Interruption::Read(error)) => Err(StorageError::Read(error)),
            Err(Interruption::Key(error)) => Err(set.sizes.refusal(Item::PublicKey, error).into()),
            Ok(()) if rest.iter().all(|&element| element == Field::ZERO) => Ok(()),
            Ok(()) => Err(Error::InvalidSignature.into()),
        }
    })
}

enum Interruption<E> {
    Read(E),
    Key(TrapdoorError),
}

impl<E> From<TrapdoorError> for Interruption<E> {
    fn from(error: TrapdoorError) -> Self {
        Self::Key(error)
    }
}

/// Subtracts P(`x`) from `rest`. A vector kernel's frame alone would pass the limit, so this has none.
#[inline(never)]
fn subtract_value<F: Element, E, const ROOM: usize>(
    set: &Paper<impl Construction>,
    read: &mut impl FnMut(&mut [u8]) -> Result<(), E>,
    x: &[F],
    rest: &mut [F],
) -> Result<(), Interruption<E>> {
    let (packing, mut decoder) = (Packing::of::<F>(), Decoder::new(set.key_format));
    let entry = &mut [0; ROOM][..packing.byte_len(rest.len())];
    for i in 0..x.len() + usize::from(set.has_constant) {
        let first = x.get(i).copied().unwrap_or(F::ONE);
        for &second in x[i..].iter().chain([&F::ONE]) {
            decoder.read(entry, &mut |next| read(next).map_err(Interruption::Read))?;
            let (monomial, coefficients) =
                (first * second, (0..).map_while(|k| packing.get(entry, k)));
            for (rest, coefficient) in rest.iter_mut().zip(coefficients) {
                *rest -= monomial * bytemuck::cast(coefficient);
            }
        }
    }
    Ok(())
}
