//! Key generation, and the two forms of a secret key.
//!
//! The long one is `sk_seed` ‖ S1 ‖ T1 ‖ T4 ‖ T3 ‖ the free blocks of F, with each matrix column after
//! column. The maps are
//!
//! ```text
//! S = S⁻¹ = ┌ I  S1 ┐    T = ┌ I  T1  T2 ┐    T⁻¹ = ┌ I  T1  T4 ┐    T4 = T1·T3 + T2
//!           └ 0  I  ┘        │ 0  I   T3 │          │ 0  I   T3 │
//!                            └ 0  0   I  ┘          └ 0  0   I  ┘
//! ```

use alloc::sync::Arc;
use alloc::{vec, vec::Vec};
use core::fmt;

use ctutils::CtEq;
use mq_arch::{AlignedBytes, with_scratch};
use mq_eval::{Error as SizeError, System};
use mq_field::{Matrix, add_packed_product, packed};
use mq_trapdoor::layered::Trapdoor;
use mq_trapdoor::{Bijection, Element};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::blocks::{FREE_BLOCKS, OTHER_BLOCKS};
use super::{Nist, NistRainbow, Seed};
use crate::scheme::SIZES_FIT;
use crate::signing_key::Prepared;
use crate::{Error, Item, Signature, SigningKey};

type Secret = Zeroizing<AlignedBytes>;

/// All that signing needs.
#[derive(Clone)]
pub(super) struct Signer<F: Element> {
    pub(super) secret_seed: Zeroizing<Vec<u8>>,
    pub(in crate::insecure) trapdoor: Trapdoor<F>,
}

/// Runs `work`, and wipes the stack on which it did.
fn in_secret<T>(work: impl FnOnce() -> Result<T, SizeError>) -> T {
    with_scratch([], |[]| work()).expect(SIZES_FIT)
}

impl<F: Element> Nist<F> {
    /// The bytes in each part of a long key.
    const fn part_lens(&self) -> [usize; 6] {
        let [v, o1, o2] = self.groups;
        let (by_v, by_o1) = (Self::PACKING.byte_len(v), Self::PACKING.byte_len(o1));
        let blocks = self.blocks_len(FREE_BLOCKS);
        [size_of::<Seed>(), o2 * by_o1, o1 * by_v, o2 * by_v, o2 * by_o1, blocks]
    }

    pub(super) const fn long_len(&self) -> usize {
        let [seed, s1, t1, t4, t3, blocks] = self.part_lens();
        seed + s1 + t1 + t4 + t3 + blocks
    }

    /// Turns T2 into T4, or back.
    fn add_t1_times_t3(&self, t1: &[u8], t3: &[u8], sum: &mut [u8]) -> Result<(), SizeError> {
        add_packed_product(Self::PACKING, self.groups[1], t3, t1, sum)
    }

    /// S, T and T⁻¹, from the start of a long key.
    fn matrices(&self, mut long: &[u8]) -> Result<[Matrix<F>; 3], SizeError> {
        let [_, s1, t1, t4, t3, _] =
            self.part_lens().map(|len| long.split_off(..len).unwrap_or_default());
        let mut t2 = Zeroizing::new(t4.to_vec());
        self.add_t1_times_t3(t1, t3, &mut t2)?;
        let [v, o1, o2] = self.groups;
        // Each part is its bytes, its rows and its first column.
        let identity_with = |side: usize, parts: &[(&[u8], core::ops::Range<usize>, usize)]| {
            let mut transposed = Matrix::<F>::identity(side)?;
            for (bytes, rows, first) in parts {
                for (column, j) in bytes.chunks(packed::len::<F>(rows.len())).zip(*first..) {
                    packed::unpack(column, &mut transposed.row_mut(j)[rows.clone()])?;
                }
            }
            Ok::<_, SizeError>(transposed.transposed())
        };
        let t_with = |corner: &[u8]| {
            identity_with(
                v + o1 + o2,
                &[(t1, 0..v, v), (corner, 0..v, v + o1), (t3, v..v + o1, v + o1)],
            )
        };
        Ok([identity_with(o1 + o2, &[(s1, 0..o1, o1)])?, t_with(&t2)?, t_with(t4)?])
    }

    /// The long key of `sk_seed` in the classic format. Its matrices are those of the other formats too.
    fn expand_classic(&self, secret_seed: &[u8], draws_blocks: bool) -> Secret {
        in_secret(|| {
            let mut long = Zeroizing::new(AlignedBytes::zeroed(self.long_len()));
            let (mut rest, generator) = (&mut long[..], &mut self.hash.generator(secret_seed));
            let [seed, s1, t1, t4, t3, blocks] =
                self.part_lens().map(|len| rest.split_off_mut(..len).unwrap_or_default());
            seed.copy_from_slice(secret_seed);
            [s1, &mut *t1, &mut *t4, &mut *t3].into_iter().for_each(|part| generator.fill(part));
            if draws_blocks {
                self.draw_free_blocks(generator, blocks);
            }
            self.add_t1_times_t3(t1, t3, t4).map(|()| long)
        })
    }

    /// The long key of a seed.
    ///
    /// In the compressed format `pk_seed` gives the free blocks of P, and not those of F. They have the
    /// form of a central map, and F is the free blocks of S∘(that map)∘T⁻¹.
    pub(super) fn expand(&self, seed: &[u8]) -> Secret {
        let (public_seed, secret_seed) = seed.split_at(seed.len() - size_of::<Seed>());
        let mut long = self.expand_classic(secret_seed, !self.is_compressed);
        if self.is_compressed {
            let (start, blocks) = long.split_at_mut(self.long_len() - self.blocks_len(FREE_BLOCKS));
            in_secret(|| {
                let [s, _, t_inverse] = self.matrices(start)?;
                self.draw_free_blocks(&mut self.hash.generator(public_seed), blocks);
                let f = Zeroizing::new(self.central(blocks).compose(&s, &t_inverse, None)?);
                let mut classic = Zeroizing::new(AlignedBytes::zeroed(self.shape.byte_len()));
                f.write_coefficients(&mut classic)?;
                self.gather(FREE_BLOCKS, &classic, blocks);
                Ok(())
            });
        }
        long
    }

    pub(super) fn load_long(&self, long: &[u8]) -> Signer<F> {
        in_secret(|| {
            let [s, t, t_inverse] = self.matrices(long)?;
            let zero = vec![F::ZERO; t.rows()];
            let output = Bijection::with_inverse(s.clone(), &s, &zero[..s.rows()])?;
            let input = Bijection::with_inverse(t, &t_inverse, &zero)?;
            let central = self.central(&long[long.len() - self.blocks_len(FREE_BLOCKS)..]);
            let trapdoor = Trapdoor::from_parts(output, central, input)?;
            Ok(Signer { secret_seed: long[..size_of::<Seed>()].to_vec().into(), trapdoor })
        })
    }

    fn public_key(&self, seed: &[u8], trapdoor: &Trapdoor<F>) -> Vec<u8> {
        let (s, t) = (trapdoor.output_map().matrix(), trapdoor.input_map().matrix());
        let p: System = in_secret(|| trapdoor.central().compose(s, t, None));
        let mut classic = vec![0; self.shape.byte_len()];
        p.write_coefficients(&mut classic).expect(SIZES_FIT);
        if !self.is_compressed {
            return classic;
        }
        let mut short = vec![0; self.sizes.public_key];
        let (public_seed, blocks) = short.split_at_mut(size_of::<Seed>());
        public_seed.copy_from_slice(&seed[..size_of::<Seed>()]);
        self.gather(OTHER_BLOCKS, &classic, blocks);
        short
    }
}

/// All of the key pair.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "it is public only for a sealed trait")]
pub struct SecretKey<F: Element> {
    set: &'static Nist<F>,
    seed: Zeroizing<Vec<u8>>,
    pub(super) signer: Signer<F>,
    public_key: Arc<Vec<u8>>,
}

impl<F: Element> SecretKey<F> {
    pub(super) fn new(set: &'static Nist<F>, seed: &[u8]) -> Self {
        let signer = set.load_long(&set.expand(seed));
        let public_key = Arc::new(set.public_key(seed, &signer.trapdoor));
        Self { set, seed: seed.to_vec().into(), signer, public_key }
    }
}

impl<F: Element> Prepared for SecretKey<F> {
    fn seed(&self) -> &[u8] {
        &self.seed
    }

    fn public_key(&self) -> &Arc<Vec<u8>> {
        &self.public_key
    }

    fn sign(&self, message: &[u8], _: &[u8], signature: &mut [u8]) -> Result<(), Error> {
        self.set.sign(&self.signer, message, signature)
    }
}

impl<S: NistRainbow> SigningKey<S> {
    /// The secret key of the formats classic and circumzenithal, which loads as a [`LongSigningKey`].
    pub fn to_long(&self) -> Zeroizing<Vec<u8>> {
        S::FAMILY.expand(self.seed()).to_vec().into()
    }
}

/// A long secret key of a [`NistRainbow`], prepared for signing and wiped on drop.
///
/// That format lacks `pk_seed`, so this cannot become a [`SigningKey`] of a compressed set.
#[derive(Clone)]
pub struct LongSigningKey<S: NistRainbow>(Signer<S::Field>);

impl<S: NistRainbow> TryFrom<&[u8]> for LongSigningKey<S> {
    type Error = Error;

    /// Loads it, and checks all that follows from its `sk_seed`. In a compressed set the central map
    /// does not.
    fn try_from(long: &[u8]) -> Result<Self, Error> {
        let set = S::FAMILY;
        set.sizes.check(Item::ClassicSecretKey, set.long_len(), long)?;
        let expected = set.expand_classic(&long[..size_of::<Seed>()], !set.is_compressed);
        let known = long.len() - if set.is_compressed { set.blocks_len(FREE_BLOCKS) } else { 0 };
        if expected[..known].ct_eq(&long[..known]).to_bool() {
            Ok(Self(set.load_long(long)))
        } else {
            Err(Error::DamagedSecretKey { scheme: S::NAME })
        }
    }
}

impl<S: NistRainbow> signature::Signer<Signature<S>> for LongSigningKey<S> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<S>> {
        Ok(Signature::written_by(|signature| S::FAMILY.sign(&self.0, message, signature))?)
    }
}

impl<S: NistRainbow> ZeroizeOnDrop for LongSigningKey<S> {}

impl<S: NistRainbow> fmt::Debug for LongSigningKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LongSigningKey").field("scheme", &S::NAME).finish_non_exhaustive()
    }
}
