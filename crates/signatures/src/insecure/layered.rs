//! How the layered sets of the papers sign.

use core::marker::PhantomData;

use mq_trapdoor::layered::{Design, Key};
#[cfg(feature = "alloc")]
use mq_trapdoor::layered::{Solver, Trapdoor};
use mq_trapdoor::{Element, Seed};
#[cfg(feature = "alloc")]
use rand_core::TryCryptoRng;

use super::paper::{Construction, Paper};
use super::{LayeredScheme, PaperScheme, RawScheme};
use crate::scheme::SIZES_FIT;
use crate::{Error, Item};
#[cfg(feature = "alloc")]
use crate::{Signature, SigningKey};

/// A layered set of the papers, or a [`Custom`](super::Custom) one.
pub trait LayeredPaperScheme:
    LayeredScheme + PaperScheme<Construction = Layers<<Self as RawScheme>::Field>>
{
}

/// Implements the traits, for a type whose family is [`Paper`] of [`Layers`].
macro_rules! implement_layered {
    ([$($generics:tt)*] $set:ty, $field:ty) => {
        impl<$($generics)*> super::RawScheme for $set {
            type Field = $field;
        }

        impl<$($generics)*> super::LayeredScheme for $set {
            const DESIGN: &'static Design = &Self::FAMILY.construction.design;

            #[cfg(feature = "alloc")]
            fn trapdoor(key: &crate::SigningKey<Self>) -> &mq_trapdoor::layered::Trapdoor<$field> {
                &key.0.trapdoor
            }
        }

        impl<$($generics)*> super::PaperScheme for $set {
            type Construction = Layers<$field>;
        }

        impl<$($generics)*> super::LayeredPaperScheme for $set {}
    };
}
pub(super) use implement_layered;

#[derive(Debug)]
pub struct Layers<F> {
    pub(super) design: Design,
    field: PhantomData<F>,
}

impl<F: Element> Paper<Layers<F>> {
    pub(super) const fn layered(
        name: &'static str,
        design: Result<Design, mq_field::Error>,
    ) -> Self {
        let Ok(design) = design else { panic!("the sizes are out of range") };
        let sizes = [design.variables(), design.equations(), design.key_len(), 16];
        Self::new(name, sizes, false, Layers { design, field: PhantomData })
    }

    #[inline(never)]
    fn key<'a>(&'a self, seed: &'a [u8]) -> Result<Key<'a, F>, Error> {
        Key::new(&self.construction.design, seed)
            .map_err(|error| self.sizes.refusal(Item::Seed, error))
    }

    #[cfg(feature = "alloc")]
    fn sign_with_solver(
        &self,
        trapdoor: &Trapdoor<F>,
        solver: Solver,
        inputs: [&[u8]; 3],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        self.sign_by(
            |y, randomness, x| trapdoor.private_map(solver, y, randomness, x),
            inputs,
            signature,
        )
    }
}

impl<F: Element> Construction for Layers<F> {
    type Field = F;

    fn write_key(&self, seed: &Seed, key: &mut [u8]) {
        Key::<F>::write_from_seed(&self.design, seed, key).expect(SIZES_FIT);
    }

    #[inline(always)]
    fn sign_once(set: &Paper<Self>, inputs: [&[u8]; 3], signature: &mut [u8]) -> Result<(), Error> {
        let key = set.key(inputs[0])?;
        set.sign_by(
            #[inline(always)]
            |y, randomness, x| key.private_map(y, randomness, x),
            inputs,
            signature,
        )
    }

    #[cfg(feature = "alloc")]
    type Trapdoor = Trapdoor<F>;

    #[cfg(feature = "alloc")]
    fn expand(set: &Paper<Self>, key: &[u8]) -> Result<(Trapdoor<F>, alloc::vec::Vec<u8>), Error> {
        let trapdoor = Trapdoor::new(set.key(key)?).expect(SIZES_FIT);
        let public_key = trapdoor.public_key().expect(SIZES_FIT);
        Ok((trapdoor, public_key))
    }

    #[cfg(feature = "alloc")]
    fn sign(
        set: &Paper<Self>,
        trapdoor: &Trapdoor<F>,
        inputs: [&[u8]; 3],
        signature: &mut [u8],
    ) -> Result<(), Error> {
        set.sign_with_solver(trapdoor, Solver::default(), inputs, signature)
    }
}

#[cfg(feature = "alloc")]
impl<S: LayeredPaperScheme> SigningKey<S> {
    /// Signs with another `solver` than the fastest.
    ///
    /// # Errors
    ///
    /// If `rng` fails, and [`Error::TriesExhausted`].
    pub fn sign_with_solver<R: TryCryptoRng + ?Sized>(
        &self,
        solver: Solver,
        rng: &mut R,
        message: &[u8],
    ) -> Result<Signature<S>, Error> {
        Signature::made_with(rng, |salt, signature| {
            S::FAMILY.sign_with_solver(
                &self.0.trapdoor,
                solver,
                [self.seed(), message, salt],
                signature,
            )
        })
    }
}

/// Does as [`sign`](crate::sign) by Lanczos's method, and stores no matrix. See
/// [`Key::private_map_matrix_free`].
///
/// # Errors
///
/// The same, and [`Error::TriesExhausted`].
#[cfg(feature = "alloc")]
pub fn sign_matrix_free<S: LayeredPaperScheme, R: TryCryptoRng + ?Sized>(
    seed: &[u8],
    message: &[u8],
    rng: &mut R,
) -> Result<Signature<S>, Error> {
    S::FAMILY.sizes.check(Item::Seed, S::SEED_LEN, seed)?;
    let key = S::FAMILY.key(seed)?;
    let private_map =
        |y: &_, randomness: &_, x: &mut _| key.private_map_matrix_free(y, randomness, x);
    Signature::made_with(rng, |salt, signature| {
        S::FAMILY.sign_by(private_map, [seed, message, salt], signature)
    })
}
