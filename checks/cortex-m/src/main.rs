//! A sensor node with no heap. It verifies a command with uov-Is, and signs a reading with enTTS, which is broken.

#![no_std]
#![no_main]

mod stack;

use cortex_m_semihosting::{debug, hprintln};
use mq_signatures::insecure::{self, EnTts20_28};
use mq_signatures::rand_core::SeedableRng;
use mq_signatures::uov::UovIs;
use mq_signatures::{Error, StorageError};
use panic_semihosting as _;

macro_rules! flash {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

/// Gives `bytes` piece by piece, as a serial flash chip would.
fn reader(mut bytes: &[u8]) -> impl FnMut(&mut [u8]) -> Result<(), ()> {
    move |next| bytes.split_off(..next.len()).map(|piece| next.copy_from_slice(piece)).ok_or(())
}

fn report<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let (result, depth) = stack::measure(work);
    hprintln!("{}: {} bytes of stack", what, depth);
    result
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let (key, signature) = (flash!("vendor.pub"), flash!("command.sig"));
    let verify = |command: &[u8]| mq_signatures::verify::<UovIs>(key, command, signature);
    assert_eq!(report("uov-is, verify", || verify(b"open the valve")), Ok(()));
    assert_eq!(verify(b"shut the valve"), Err(Error::InvalidSignature));
    let from_storage = || {
        mq_signatures::verify_from_storage::<UovIs, _>(reader(key), b"open the valve", signature)
    };
    assert_eq!(report("uov-is, verify from storage", from_storage), Ok(()));

    // A real node would seed this from its hardware.
    let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let signed = report("entts-20-28, sign", || {
        mq_signatures::sign::<EnTts20_28, _>(flash!("node.key"), b"21.5", rng)
    });
    let signature = signed.unwrap();
    let verify = |reading: &[u8]| {
        insecure::verify_from_storage::<EnTts20_28, _>(
            reader(flash!("node.pub")),
            reading,
            signature.as_ref(),
        )
    };
    assert_eq!(report("entts-20-28, verify from storage", || verify(b"21.5")), Ok(()));
    assert_eq!(verify(b"99.9"), Err(StorageError::Refused(Error::InvalidSignature)));

    debug::exit(debug::EXIT_SUCCESS);
    unreachable!()
}

/// Ends the emulation, where the default would loop for ever.
#[cortex_m_rt::exception]
unsafe fn HardFault(_: &cortex_m_rt::ExceptionFrame) -> ! {
    panic!("a hard fault")
}
