//! Rainbow as submitted to round 3 of NIST's first call.
//!
//! The variables are the groups V, X and Y, and there is a layer for each of the last two. The
//! submitters call the input map T and the output map S, which is the reverse of the papers. Both are
//! linear, and the central map has only quadratic terms.

mod blocks;
mod keys;
mod sign;

use core::marker::PhantomData;

use mq_eval::{Coefficients, Shape, System, evaluate_streamed};
use mq_field::{Doubled, Gf4, Packing};
use mq_trapdoor::layered::{Design, Trapdoor};
use mq_trapdoor::{Drbg, Element};
use rand_core::TryCryptoRng;
use sha2::{Digest, Sha256, Sha384, Sha512};
use zeroize::Zeroizing;

use super::{LayeredScheme, RawScheme};
use crate::public_map::{ClaimReader, PublicMap};
use crate::scheme::{Family, SIZES_FIT, Sealed, Sizes, implement_scheme};
use crate::{Error, Item, SigningKey};
use blocks::{FREE_BLOCKS, OTHER_BLOCKS};
pub use keys::LongSigningKey;

/// The submitters' GF(16): GF(4)\[β\] modulo β² + β + α.
pub type NistGf16 = Doubled<Gf4, 2>;
/// The submitters' GF(256): that field's polynomials modulo γ² + γ + αβ.
pub type NistGf256 = Doubled<NistGf16, 8>;

/// Rainbow as it was submitted to NIST. Signing is deterministic, and one use of a key takes a heap.
///
/// | Submitted format | Type | Public key | Secret key |
/// |---|---|---|---|
/// | classic | [`RainbowIa`] | Its only one | [`to_long`](SigningKey::to_long) |
/// | circumzenithal | [`RainbowIaCompressed`] | Its only one | [`to_long`](SigningKey::to_long) |
/// | compressed | [`RainbowIaCompressed`] | The same | [`seed`](SigningKey::seed) |
///
/// The seed of a classic set is `sk_seed`, and that of a compressed one is `pk_seed` ‖ `sk_seed`.
pub trait NistRainbow: LayeredScheme<Family = Nist<<Self as RawScheme>::Field>> {}

macro_rules! nist_sets {
    ($($(#[$doc:meta])* $classic:ident, $compressed:ident = ($name:literal, $field:ty, $sizes:expr, $hash:ident);)*) => {
        $(nist_sets!(@one $(#[$doc])* $classic, $field, Nist::new($name, $sizes, Hash::$hash, false));
        nist_sets!(@one $(#[$doc])* #[doc = " This has the short public key."] $compressed, $field,
            Nist::new(concat!($name, "-compressed"), $sizes, Hash::$hash, true));)*

        /// Each set, with the bytes in its long secret key.
        const SIZES: &[(Sizes, usize)] =
            &[$(($classic::FAMILY.sizes, $classic::FAMILY.long_len()), ($compressed::FAMILY.sizes, $compressed::FAMILY.long_len())),*];
    };
    (@one $(#[$doc:meta])* $set:ident, $field:ty, $parameters:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
        pub struct $set;

        implement_scheme!($set, Nist<$field>, $parameters);

        impl RawScheme for $set {
            type Field = $field;
        }

        impl LayeredScheme for $set {
            const DESIGN: &'static Design = &Self::FAMILY.design;

            fn trapdoor(key: &SigningKey<Self>) -> &Trapdoor<$field> {
                &key.0.signer.trapdoor
            }
        }

        impl NistRainbow for $set {}
    };
}

nist_sets! {
    /// Broken by Beullens's simple attack (Crypto 2022): Rainbow (16, 36, 32, 32), meant for level 1.
    RainbowIa, RainbowIaCompressed = ("rainbow-ia", NistGf16, [36, 32, 32], Sha256);
    /// Put below its level 3 by Beullens's attacks (Crypto 2022): Rainbow (256, 68, 32, 48).
    RainbowIIIc, RainbowIIIcCompressed = ("rainbow-iiic", NistGf256, [68, 32, 48], Sha384);
    /// Put below its level 5 by Beullens's attacks (Crypto 2022): Rainbow (256, 96, 36, 64).
    RainbowVc, RainbowVcCompressed = ("rainbow-vc", NistGf256, [96, 36, 64], Sha512);
}

pub(super) fn identify_by_length(len: usize) -> Option<(&'static str, Item)> {
    SIZES.iter().find_map(|&(set, long_len)| {
        let items = [(set.public_key, Item::PublicKey), (long_len, Item::ClassicSecretKey)];
        items.into_iter().find(|item| item.0 == len).map(|item| (set.name, item.1))
    })
}

/// `sk_seed` or `pk_seed`.
type Seed = [u8; 32];
type Salt = [u8; 16];

/// No set has more variables, and so no vector more bytes.
const MAX_VARIABLES: usize = 196;

#[derive(Clone, Copy, Debug)]
enum Hash {
    Sha256,
    Sha384,
    Sha512,
}

impl Hash {
    /// Writes the digest of `parts` to the start of `room`, and returns that part.
    #[inline(never)]
    fn digest<'a>(self, parts: &[&[u8]], room: &'a mut [u8; 64]) -> &'a [u8] {
        fn digest<'a, D: Digest>(parts: &[&[u8]], room: &'a mut [u8]) -> &'a [u8] {
            let digest = parts.iter().fold(D::new(), D::chain_update).finalize();
            room[..digest.len()].copy_from_slice(&digest);
            &room[..digest.len()]
        }
        match self {
            Self::Sha256 => digest::<Sha256>(parts, room),
            Self::Sha384 => digest::<Sha384>(parts, room),
            Self::Sha512 => digest::<Sha512>(parts, room),
        }
    }

    /// H(`digest` ‖ `salt`), and then H of that. No target is longer than two digests.
    fn target(self, digest: &[u8], salt: &Salt, target: &mut [u8]) {
        let (mut first, mut second) = ([0; 64], [0; 64]);
        let first = self.digest(&[digest, salt], &mut first);
        let (start, rest) = target.split_at_mut(first.len().min(target.len()));
        start.copy_from_slice(&first[..start.len()]);
        if !rest.is_empty() {
            rest.copy_from_slice(&self.digest(&[first], &mut second)[..rest.len()]);
        }
    }

    /// The generator of the first 48 bytes of `seed` ‖ H(`seed`). The seed has at least 32.
    fn generator(self, seed: &[u8]) -> Drbg {
        let (mut start, mut room) = (Zeroizing::new([0; 48]), Zeroizing::new([0; 64]));
        let (given, rest) = start.split_at_mut(seed.len().min(48));
        given.copy_from_slice(&seed[..given.len()]);
        if !rest.is_empty() {
            rest.copy_from_slice(&self.digest(&[seed], &mut room)[..rest.len()]);
        }
        Drbg::new(&start)
    }
}

/// One set, in the classic format or the compressed one.
#[derive(Debug)]
pub struct Nist<F> {
    pub(crate) sizes: Sizes,
    design: Design,
    /// The sizes of V, X and Y.
    groups: [usize; 3],
    hash: Hash,
    is_compressed: bool,
    /// That of P.
    shape: Shape,
    field: PhantomData<F>,
}

impl<F: Element> Nist<F> {
    const PACKING: Packing = Packing::of::<F>();

    const fn new(name: &'static str, groups: [usize; 3], hash: Hash, is_compressed: bool) -> Self {
        let [v, o1, o2] = groups;
        let (Ok(design), Ok(shape)) =
            (Design::rainbow(v, &[o1, o2]), Shape::new(Self::PACKING, v + o1 + o2, o1 + o2))
        else {
            panic!("the sizes are out of range")
        };
        let (seed, signature) = (size_of::<Seed>(), shape.point_len() + size_of::<Salt>());
        let sizes = Sizes { name, seed, public_key: shape.byte_len(), signature, randomness: 0 };
        let mut set =
            Self { sizes, design, groups, hash, is_compressed, shape, field: PhantomData };
        if is_compressed {
            set.sizes.seed = 2 * seed;
            set.sizes.public_key = seed + set.blocks_len(OTHER_BLOCKS);
        }
        set
    }

    /// Lends `work` the coefficients of P.
    fn with_coefficients<T>(&self, key: &[u8], work: impl FnOnce(Coefficients<'_>) -> T) -> T {
        if !self.is_compressed {
            return work(Coefficients::stored(key));
        }
        let (public_seed, others) = key.split_at(size_of::<Seed>());
        let mut free = alloc::vec![0; self.blocks_len(FREE_BLOCKS)];
        self.draw_free_blocks(&mut self.hash.generator(public_seed), &mut free);
        let mut classic = alloc::vec![0; self.shape.byte_len()];
        self.scatter(FREE_BLOCKS, &free, &mut classic);
        self.scatter(OTHER_BLOCKS, others, &mut classic);
        work(Coefficients::stored(&classic))
    }
}

impl<F: Element> ClaimReader for Nist<F> {
    fn read_claim(&self, message: &[u8], signature: &[u8], point: &mut [u8], value: &mut [u8]) {
        let (s, salt) = signature.split_last_chunk().expect(SIZES_FIT);
        point.copy_from_slice(s);
        self.hash.target(self.hash.digest(&[message], &mut [0; 64]), salt, value);
    }
}

impl<F: Element> Family for Nist<F> {
    type SecretKey = keys::SecretKey<F>;

    fn sizes(&self) -> &Sizes {
        &self.sizes
    }

    fn sign_once(
        &self,
        seed: &[u8],
        message: &[u8],
        _: &[u8],
        out: &mut [u8],
    ) -> Result<(), Error> {
        self.sign(&self.load_long(&self.expand(seed)), message, out)
    }

    fn verify_once(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), Error> {
        let [point, claimed, value] = &mut [[0; MAX_VARIABLES]; 3];
        let (point, len) = (&mut point[..self.shape.point_len()], self.shape.entry_len());
        self.read_claim(message, signature, point, &mut claimed[..len]);
        self.with_coefficients(public_key, |p| {
            evaluate_streamed(self.shape, p, point, &mut value[..len]).expect(SIZES_FIT);
        });
        if value == claimed { Ok(()) } else { Err(Error::InvalidSignature) }
    }

    /// `sk_seed` is drawn first, and stored last.
    fn draw_seed<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        seed: &mut [u8],
    ) -> Result<(), R::Error> {
        seed.rchunks_mut(size_of::<Seed>()).try_for_each(|part| rng.try_fill_bytes(part))
    }

    fn prepare_secret(&'static self, seed: &[u8]) -> Result<Self::SecretKey, Error> {
        Ok(keys::SecretKey::new(self, seed))
    }

    type PublicKey = PublicMap;

    fn prepare_public(&'static self, public_key: &[u8]) -> Result<PublicMap, Error> {
        let system = self.with_coefficients(public_key, |p| System::new(self.shape, p));
        Ok(PublicMap { reader: self, system: system.expect(SIZES_FIT) })
    }
}
