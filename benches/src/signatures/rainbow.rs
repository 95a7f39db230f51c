//! The submitters' Rainbow Ia, classic, from the shared library that `RAINBOW_LIB` names.

use mq_arch::AlignedBytes;
use mq_signatures::insecure::RainbowIa;
use mq_signatures::signature::{Keypair, Signer};
use mq_signatures::{Generate, SigningKey};

use super::{Entrant, MESSAGES, Operation, message};

/// Room for any key or signed message, so that a library of another set fails a check and corrupts nothing.
const ROOM: usize = 2 << 20;

/// Writes its output and the length of that, given its input, the length of that, and a key.
type Transform = unsafe extern "C" fn(*mut u8, *mut u64, *const u8, u64, *const u8) -> i32;

/// NIST's interface. Each function returns 0 for success.
#[derive(Clone, Copy)]
pub(super) struct Library {
    keypair: unsafe extern "C" fn(*mut u8, *mut u8) -> i32,
    sign: Transform,
    open: Transform,
}

impl Library {
    pub(super) fn from_environment() -> Result<Option<Self>, libloading::Error> {
        let Some(path) = std::env::var_os("RAINBOW_LIB") else { return Ok(None) };
        // SAFETY: the user vouches that this is Rainbow, whose `api.h` declares these functions. The
        // library is never unloaded.
        unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(path)?));
            Ok(Some(Self {
                keypair: *library.get("crypto_sign_keypair")?,
                sign: *library.get("crypto_sign")?,
                open: *library.get("crypto_sign_open")?,
            }))
        }
    }
}

fn room_with(bytes: &[u8]) -> AlignedBytes {
    let mut room = AlignedBytes::zeroed(ROOM);
    room[..bytes.len()].copy_from_slice(bytes);
    room
}

/// Returns what applies `function` with `key`, and requires it to give the second of its arguments.
fn checked(function: Transform, key: &[u8]) -> impl FnMut(&[u8], &[u8]) + use<> {
    let (key, mut output) = (room_with(key), room_with(&[]));
    move |input, expected| {
        let mut len = 0;
        // SAFETY: the key and the output have room, and the input has the length given.
        let status = unsafe {
            function(
                output.as_mut_ptr(),
                &mut len,
                input.as_ptr(),
                input.len() as u64,
                key.as_ptr(),
            )
        };
        assert!(status == 0 && output[..len as usize] == *expected);
    }
}

/// The peer gets our keys, and must give our signatures.
pub(super) fn entrants(library: Library) -> [Entrant; 3] {
    const NAME: &str = "the submitters, AVX2";
    let key = SigningKey::<RainbowIa>::generate();
    let signed = Vec::from_iter(
        (0..MESSAGES).map(|i| [&message(i), key.sign(&message(i)).as_ref()].concat()),
    );
    let (mut sign, mut open) = (
        checked(library.sign, &key.to_long()),
        checked(library.open, key.verifying_key().as_ref()),
    );
    let (mut public, mut secret, to_open) = (room_with(&[]), room_with(&[]), signed.clone());
    // SAFETY: both buffers have room.
    let keygen = move |_| {
        assert_eq!(unsafe { (library.keypair)(public.as_mut_ptr(), secret.as_mut_ptr()) }, 0)
    };
    [
        Entrant::new(NAME, Operation::Keygen, keygen),
        Entrant::new(NAME, Operation::Sign, move |i| sign(&message(i), &signed[i])),
        Entrant::new(NAME, Operation::Verify, move |i| open(&to_open[i], &message(i))),
    ]
}
