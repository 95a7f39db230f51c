//! The sets whose central map is over a big field.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::{vec, vec::Vec};

use mq_arch::with_scratch;
use mq_field::{Gf16, Gf31, Gf31Power, Gf128};
use mq_trapdoor::big_field::*;
use mq_trapdoor::{Element, Error as TrapdoorError, Generator, Role, Seed};
use once_cell::race::OnceBox;
use sha1::{Digest, Sha1};

use super::paper::{Construction, Paper, hash_message};
use super::{PaperScheme, RawScheme};
use crate::scheme::{SIZES_FIT, Sealed, Sizes, implement_scheme};
use crate::{Error, SigningKey};

/// A scheme whose central map is over a big field. One use of a secret key takes a heap.
pub trait BigFieldScheme: PaperScheme {
    /// The raw trapdoor of `key`: its private, central and public maps, without hashing or encoding.
    fn trapdoor(key: &SigningKey<Self>) -> &Trapdoor<Self::Field>;
}

type SharedMap<F> = Arc<dyn CentralMap<Field = F>>;

macro_rules! big_field_sets {
    ($($(#[$doc:meta])* $set:ident = ($name:literal, $field:ty, $central:expr, $sizes:expr, $hashing:ident);)*) => {
        $($(#[$doc])*
        #[doc = concat!("\n\nIts name is `", $name, "`.")]
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
        pub struct $set;

        implement_scheme!($set, Paper<Hidden<$field>>, Paper::hidden($name, $sizes, Hashing::$hashing, || {
            static MAP: OnceBox<SharedMap<$field>> = OnceBox::new();
            Arc::clone(MAP.get_or_init(|| Box::new(Arc::new($central.expect(SIZES_FIT)))))
        }));

        impl RawScheme for $set {
            type Field = $field;
        }

        impl PaperScheme for $set {
            type Construction = Hidden<$field>;
        }

        impl BigFieldScheme for $set {
            fn trapdoor(key: &SigningKey<Self>) -> &Trapdoor<$field> {
                &key.0.trapdoor
            }
        })*

        pub(super) const SIZES: &[Sizes] = &[$($set::FAMILY.sizes),*];
    };
}

// The sizes are the variables of the central map, the equations that are dropped, and the prefix.
big_field_sets! {
    /// Broken by Dubois, Fouque, Shamir and Stern (2007), who forge in minutes: C* over GF(128), less 11
    /// equations. Signing is deterministic.
    SflashV2 = ("sflash-v2", Gf128, CStar::<Gf128e37>::new(11), [37, 11, 0], Sflash);
    /// Not known to be broken, but meant for 80 bits and little studied: C* over GF(16), less 22 equations
    /// and with a prefix.
    Pflash = ("pflash", Gf16, CStar::<Gf256e37>::new(11).and_then(Halved::new), [74, 22, 1], Salted);
    /// Presumed weak, as Fouque and others broke it without its prefix (2008): 3IC-p over GF(31¹⁸).
    ThreeIc31_18 = ("3ic-31-18", Gf31, InvertibleCycle::<Gf31Power<18>>::new(), [54, 18, 1], Salted);
    /// Presumed weak, as Fouque and others broke it without its prefix (2008): 3IC-p over GF(16³²).
    ThreeIc16_32 = ("3ic-16-32", Gf16, InvertibleCycle::<Gf16e32>::new(), [96, 32, 1], Salted);
}

#[derive(Clone, Copy, Debug)]
enum Hashing {
    /// As in the layered sets.
    Salted,
    Sflash,
}

#[derive(Debug)]
pub struct Hidden<F: Element> {
    /// The central map has no secret, so it is built once for all keys.
    central: fn() -> SharedMap<F>,
    modifiers: Modifiers,
    hashing: Hashing,
}

impl<F: Element> Paper<Hidden<F>> {
    const fn hidden(
        name: &'static str,
        [side, minus, prefix]: [usize; 3],
        hashing: Hashing,
        central: fn() -> SharedMap<F>,
    ) -> Self {
        let is_sflash = matches!(hashing, Hashing::Sflash);
        let sizes =
            [side - prefix, side - minus, size_of::<Seed>(), if is_sflash { 0 } else { 16 }];
        let modifiers = Modifiers { minus, prefix, keeps_constant: is_sflash };
        Self::new(name, sizes, is_sflash, Hidden { central, modifiers, hashing })
    }
}

impl<F: Element> Hidden<F> {
    fn trapdoor(&self, key: &[u8]) -> Trapdoor<F> {
        let seed = key.try_into().expect(SIZES_FIT);
        Trapdoor::new((self.central)(), self.modifiers, seed).expect("some matrix has an inverse")
    }
}

/// SFLASH's V: the first 182 bits of SHA-1(M) ‖ SHA-1(SHA-1(M)), and two zeros.
fn sflash_digest(message: &[u8]) -> [u8; 23] {
    let (first, mut v) = (Sha1::digest(message), [0; 23]);
    v[..20].copy_from_slice(&first);
    v[20..].copy_from_slice(&Sha1::digest(first)[..3]);
    v[22] &= 0xfc;
    v
}

/// Each element is the next seven bits, highest first.
fn read_septets<F: Element>(bytes: &[u8], elements: &mut [F]) {
    for (i, element) in elements.iter_mut().enumerate() {
        let pair = u16::from_be_bytes([bytes[7 * i / 8], bytes[(7 * i + 6) / 8]]);
        *element = F::from_number((pair >> (9 - 7 * i % 8) & 0x7f).into());
    }
}

/// The dropped equations have the values SHA-1(V ‖ Δ). Every value has one preimage.
fn sign_sflash<F: Element>(
    set: &Paper<Hidden<F>>,
    trapdoor: &Trapdoor<F>,
    [key, message, _]: [&[u8]; 3],
    signature: &mut [u8],
) -> Result<(), TrapdoorError> {
    with_scratch([set.equations, trapdoor.modifiers().minus, 10], |[target, filler, delta]| {
        let ([target, filler], v) =
            ([target, filler].map(bytemuck::cast_slice_mut), sflash_digest(message));
        let seed = key.try_into().expect(SIZES_FIT);
        rand_core::Rng::fill_bytes(&mut Generator::new(seed, Role::Vinegar, 0), delta);
        read_septets(&v, target);
        read_septets(&Sha1::new().chain_update(v).chain_update(delta).finalize(), filler);
        set.encode_signature(trapdoor.preimages(target, filler)?.elements(), signature);
        Ok(())
    })
}

impl<F: Element> Construction for Hidden<F> {
    type Field = F;
    type Trapdoor = Trapdoor<F>;

    fn target(&self, message: &[u8], value: &mut [F]) {
        match self.hashing {
            Hashing::Salted => hash_message(message, &mut Seed::default(), value),
            Hashing::Sflash => read_septets(&sflash_digest(message), value),
        }
    }

    fn sign_once(set: &Paper<Self>, inputs: [&[u8]; 3], signature: &mut [u8]) -> Result<(), Error> {
        Self::sign(set, &set.construction.trapdoor(inputs[0]), inputs, signature)
    }

    fn expand(set: &Paper<Self>, key: &[u8]) -> Result<(Trapdoor<F>, Vec<u8>), Error> {
        let (trapdoor, format) = (set.construction.trapdoor(key), set.key_format);
        let mut public_key = vec![0; format.encoded_len()];
        trapdoor
            .with_public_entries(|entries| {
                format.encode(&entries[..format.packed_len()], &mut public_key)
            })
            .expect(SIZES_FIT);
        Ok((trapdoor, public_key))
    }

    fn sign(
        set: &Paper<Self>,
        trapdoor: &Trapdoor<F>,
        inputs: [&[u8]; 3],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        match set.construction.hashing {
            Hashing::Salted => set.sign_by(
                |y, randomness, x| trapdoor.private_map(y, randomness, x),
                inputs,
                signature,
            ),
            Hashing::Sflash => {
                sign_sflash(set, trapdoor, inputs, signature).expect(SIZES_FIT);
                Ok(())
            }
        }
    }
}
