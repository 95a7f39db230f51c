//! A peer with NIST's interface, from a shared library.

use std::ffi::OsStr;

use mq_arch::AlignedBytes;

/// Room for any key or signed message, so that a library of another set fails a check and corrupts nothing.
const ROOM: usize = 2 << 20;

/// Writes its output and the length of that, given its input, the length of that, and a key.
type Transform = unsafe extern "C" fn(*mut u8, *mut u64, *const u8, u64, *const u8) -> i32;

/// Each function returns 0 for success.
#[derive(Clone, Copy)]
pub(super) struct Library {
    keypair: unsafe extern "C" fn(*mut u8, *mut u8) -> i32,
    pub(super) sign: Transform,
    pub(super) open: Transform,
}

impl Library {
    /// Its symbols start with `prefix`.
    pub(super) fn load(path: &OsStr, prefix: &str) -> Result<Self, libloading::Error> {
        // SAFETY: the user vouches that this is a peer whose `api.h` declares these functions. The
        // library is never unloaded.
        unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(path)?));
            Ok(Self {
                keypair: *library.get(format!("{prefix}crypto_sign_keypair"))?,
                sign: *library.get(format!("{prefix}crypto_sign"))?,
                open: *library.get(format!("{prefix}crypto_sign_open"))?,
            })
        }
    }

    /// Overwrites the public and the secret key, which are from [`room_with`].
    pub(super) fn keypair(self, [public, secret]: &mut [AlignedBytes; 2]) {
        assert!(public.len() == ROOM && secret.len() == ROOM);
        // SAFETY: both buffers have room.
        assert_eq!(unsafe { (self.keypair)(public.as_mut_ptr(), secret.as_mut_ptr()) }, 0);
    }
}

pub(super) fn room_with(bytes: &[u8]) -> AlignedBytes {
    let mut room = AlignedBytes::zeroed(ROOM);
    room[..bytes.len()].copy_from_slice(bytes);
    room
}

/// One of a library's functions, with its key.
pub(super) struct Keyed {
    function: Transform,
    key: AlignedBytes,
    output: AlignedBytes,
}

impl Keyed {
    pub(super) fn new(function: Transform, key: &[u8]) -> Self {
        Self { function, key: room_with(key), output: room_with(&[]) }
    }

    /// Requires it to succeed, and returns its output.
    pub(super) fn apply(&mut self, input: &[u8]) -> &[u8] {
        let (output, mut len) = (self.output.as_mut_ptr(), 0);
        // SAFETY: the key and the output have room, and the input has the length given.
        let status = unsafe {
            (self.function)(output, &mut len, input.as_ptr(), input.len() as u64, self.key.as_ptr())
        };
        assert_eq!(status, 0);
        &self.output[..len as usize]
    }
}
