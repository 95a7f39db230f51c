//! Inputs at every alignment, and hard against memory that cannot be read.

#![cfg(unix)]

use crate::common;

use mq_signatures::insecure::{EnTtsLpsqr20_28, RainbowIa, SflashV2, Tts31_24_20_20};
use mq_signatures::signature::{Keypair, RandomizedSigner, Signer, Verifier};
use mq_signatures::uov::{ClassicVerifyingKey, UovIp, UovIs};
use mq_signatures::{Scheme, Signature, VerifyingKey};
use mq_testing::{Script, bytes, on_every_backend};

common::test_every_set!(nothing_is_read_outside_an_input);

/// Memory between two unmapped pages. It is never freed.
fn fenced(len: usize) -> &'static mut [u8] {
    // A multiple of every page size.
    const FENCE: usize = 1 << 16;
    let len = len.next_multiple_of(FENCE);
    // SAFETY: the slice is the readable part of a new mapping, which nothing else refers to.
    unsafe {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        let mapping =
            libc::mmap(std::ptr::null_mut(), len + 2 * FENCE, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(mapping, libc::MAP_FAILED);
        assert_eq!(libc::mprotect(mapping.add(FENCE), len, libc::PROT_READ | libc::PROT_WRITE), 0);
        std::slice::from_raw_parts_mut(mapping.add(FENCE).cast(), len)
    }
}

#[derive(Clone, Copy)]
enum Place {
    AfterFence(usize),
    BeforeFence,
}

/// Runs `check` on each back end, with copies of the `inputs` in each of the `places`.
fn placed<const N: usize>(
    inputs: [&[u8]; N],
    places: impl IntoIterator<Item = Place>,
    check: impl Fn([&[u8]; N]),
) {
    let mut rooms = inputs.map(|input| (input, fenced(input.len() + 64)));
    for place in places {
        let copies = rooms.each_mut().map(|(input, room)| {
            let start = match place {
                Place::AfterFence(offset) => offset,
                Place::BeforeFence => room.len() - input.len(),
            };
            let copy = &mut room[start..][..input.len()];
            copy.copy_from_slice(input);
            &*copy
        });
        on_every_backend(|| check(copies));
    }
}

fn check<S: Scheme>(places: impl IntoIterator<Item = Place>) {
    let (key, message, salt) = (common::key::<S>(), bytes(3, 201), [8; 40]);
    let (public, expected) = (key.verifying_key(), key.sign_with_rng(&mut Script(&salt), &message));
    let inputs = [key.seed(), public.as_ref(), &message, expected.as_ref()];
    placed(inputs, places, |[seed, public, message, signature]| {
        assert_eq!(mq_signatures::sign::<S, _>(seed, message, &mut Script(&salt)), Ok(expected));
        assert_eq!(key.sign_with_rng(&mut Script(&salt), message), expected);
        mq_signatures::verify::<S>(public, message, signature).unwrap();
        let signature = Signature::try_from(signature).unwrap();
        VerifyingKey::<S>::try_from(public).unwrap().verify(message, &signature).unwrap();
    });
}

fn nothing_is_read_outside_an_input<S: Scheme>() {
    check::<S>([Place::AfterFence(0), Place::BeforeFence]);
}

#[test]
fn any_alignment_will_do() {
    let places = || (0..64).map(Place::AfterFence);
    check::<UovIs>(places());
    check::<UovIp>(places());
    check::<Tts31_24_20_20>(places());
    check::<EnTtsLpsqr20_28>(places());
    check::<SflashV2>(places());
    check::<RainbowIa>(places());
}

#[test]
fn a_classic_key_may_lie_anywhere() {
    let key = common::key::<UovIp>();
    let (classic, signature) = (key.verifying_key().to_classic(), key.sign(b""));
    placed([&classic], (0..64).map(Place::AfterFence).chain([Place::BeforeFence]), |[classic]| {
        ClassicVerifyingKey::try_from(classic).unwrap().verify(b"", &signature).unwrap();
    });
}
