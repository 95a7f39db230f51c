//! One stream, behind RustCrypto's traits.

use core::fmt;

use cipher::{
    AlgorithmName, InOutBuf, Iv, IvSizeUser, Key, KeyIvInit, KeySizeUser, StreamCipher,
    StreamCipherError,
};
use zeroize::ZeroizeOnDrop;

use crate::keystream::Keystream;
use crate::{Error, ParameterSet};

/// The stream cipher of the parameter set `S`. It is wiped on drop.
///
/// Use it through [`KeyIvInit`] and [`StreamCipher`]. Their `try_` methods refuse to pass the
/// [`KEYSTREAM_LIMIT`](crate::KEYSTREAM_LIMIT), and the others then panic. It cannot be cloned, as
/// that would repeat its keystream, and it cannot seek, as each state follows from the last.
pub struct Cipher<S: ParameterSet>(pub(crate) Keystream<'static, S::Field>);

impl<S: ParameterSet> Cipher<S> {
    /// Does as [`KeyIvInit::new_from_slices`], with an error that says which length is wrong.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] and [`Error::IvLength`].
    pub fn try_new(key: &[u8], iv: &[u8]) -> Result<Self, Error> {
        Keystream::start(S::instance(), key, iv).map(Self)
    }

    /// The bytes that are left of the [`KEYSTREAM_LIMIT`](crate::KEYSTREAM_LIMIT).
    pub fn remaining(&self) -> u64 {
        self.0.remaining()
    }
}

impl<S: ParameterSet> KeySizeUser for Cipher<S> {
    type KeySize = S::KeySize;
}

impl<S: ParameterSet> IvSizeUser for Cipher<S> {
    type IvSize = S::IvSize;
}

impl<S: ParameterSet> KeyIvInit for Cipher<S> {
    fn new(key: &Key<Self>, iv: &Iv<Self>) -> Self {
        Self::try_new(key, iv).expect("a parameter set has the sizes of its instance")
    }
}

impl<S: ParameterSet> StreamCipher for Cipher<S> {
    fn check_remaining(&self, data_len: usize) -> Result<(), StreamCipherError> {
        self.0.check_remaining(data_len)
    }

    fn unchecked_apply_keystream_inout(&mut self, buf: InOutBuf<'_, '_, u8>) {
        self.0.unchecked_apply_keystream_inout(buf);
    }

    fn unchecked_write_keystream(&mut self, buf: &mut [u8]) {
        self.0.unchecked_write_keystream(buf);
    }
}

impl<S: ParameterSet> AlgorithmName for Cipher<S> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(S::NAME)
    }
}

impl<S: ParameterSet> ZeroizeOnDrop for Cipher<S> {}

impl<S: ParameterSet> fmt::Debug for Cipher<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cipher").field("set", &S::NAME).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{KEYSTREAM_LIMIT, Quad2_160};

    #[test]
    fn one_byte_past_the_limit_fails_and_changes_nothing() {
        let new = || Cipher::<Quad2_160>::new(&[1; 20].into(), &[2; 10].into());
        let (mut cipher, mut expected, mut buffer) = (new(), [7; 50], [7; 51]);
        new().apply_keystream(&mut expected);

        cipher.0.position = KEYSTREAM_LIMIT - 50;
        assert!(cipher.try_apply_keystream(&mut buffer).is_err());
        assert!(cipher.try_write_keystream(&mut buffer).is_err());
        assert!(cipher.try_apply_keystream_b2b(&[0; 51], &mut buffer).is_err());
        assert_eq!(buffer, [7; 51]);

        cipher.try_apply_keystream(&mut buffer[..50]).unwrap();
        assert_eq!((&buffer[..50], cipher.remaining()), (&expected[..], 0));
        // More keystream is in the cipher's buffer, and must stay there.
        assert!(cipher.try_apply_keystream(&mut buffer[50..]).is_err());
        assert_eq!(buffer[50], 7);
        cipher.try_apply_keystream(&mut []).unwrap();
    }
}
