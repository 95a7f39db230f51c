//! Many streams at once.

use alloc::vec::Vec;
use core::fmt;

use zeroize::ZeroizeOnDrop;

use crate::keystream::Keystream;
use crate::{Cipher, Error, ParameterSet};

/// Independent streams that share each pass over the systems, in their IV set-up too. Each gives the
/// same bytes as a [`Cipher`], and is wiped on drop.
///
/// Over GF(2) that is several times faster, and most so from 32 streams on. Over GF(2³²) it is not.
///
/// ```
/// use mq_quad::cipher::StreamCipher;
/// use mq_quad::{Batch, Cipher, Quad2_160};
///
/// let key = [0x42; 20];
/// let mut batch = Batch::<Quad2_160>::new([(&key, [0; 10]), (&key, [1; 10])])?;
/// let mut messages = [b"first".to_vec(), b"and second".to_vec()];
/// batch.try_apply_keystreams(&mut messages)?;
///
/// Cipher::<Quad2_160>::try_new(&key, &[1; 10])?.apply_keystream(&mut messages[1]);
/// assert_eq!(messages[1], b"and second");
/// # Ok::<(), mq_quad::Error>(())
/// ```
pub struct Batch<S: ParameterSet>(Vec<Cipher<S>>);

impl<S: ParameterSet> Batch<S> {
    /// Sets up a stream for each key and IV. There may be any number.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] and [`Error::IvLength`].
    pub fn new<K: AsRef<[u8]>, V: AsRef<[u8]>>(
        keys_and_ivs: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, Error> {
        Ok(Keystream::start_all(S::instance(), keys_and_ivs)?.into_iter().map(Cipher).collect())
    }

    /// XORs each stream into its buffer. Their lengths may differ, and may be 0.
    ///
    /// # Errors
    ///
    /// [`Error::BufferCount`] and [`Error::Exhausted`]. Then no buffer and no stream has changed.
    pub fn try_apply_keystreams(&mut self, buffers: &mut [impl AsMut<[u8]>]) -> Result<(), Error> {
        let positions = self.0.iter().map(|cipher| cipher.0.position);
        Error::check_buffers(positions, buffers.iter_mut().map(|buffer| buffer.as_mut().len()))?;
        let jobs = self.0.iter_mut().zip(buffers);
        Keystream::apply_all(jobs.map(|(cipher, buffer)| (&mut cipher.0, buffer.as_mut().into())));
        Ok(())
    }

    /// The number of streams.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Joins streams, wherever each has got to.
impl<S: ParameterSet> FromIterator<Cipher<S>> for Batch<S> {
    fn from_iter<I: IntoIterator<Item = Cipher<S>>>(ciphers: I) -> Self {
        Self(ciphers.into_iter().collect())
    }
}

/// Gives the streams, to go on alone.
impl<S: ParameterSet> IntoIterator for Batch<S> {
    type Item = Cipher<S>;
    type IntoIter = alloc::vec::IntoIter<Cipher<S>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<S: ParameterSet> ZeroizeOnDrop for Batch<S> {}

impl<S: ParameterSet> fmt::Debug for Batch<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("set", &S::NAME)
            .field("streams", &self.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{KEYSTREAM_LIMIT, Quad2_160};

    #[test]
    fn one_exhausted_stream_stops_them_all() {
        let mut batch = Batch::<Quad2_160>::new([([1; 20], [2; 10]), ([1; 20], [3; 10])]).unwrap();
        batch.0[1].0.position = KEYSTREAM_LIMIT - 8;
        let mut buffers = [[7; 9]; 2];
        assert_eq!(
            batch.try_apply_keystreams(&mut buffers),
            Err(Error::Exhausted { stream: 1, remaining: 8, requested: 9 })
        );
        assert_eq!((buffers, batch.0[0].remaining()), ([[7; 9]; 2], KEYSTREAM_LIMIT));
        batch.try_apply_keystreams(&mut [[7; 8]; 2]).unwrap();
    }
}
