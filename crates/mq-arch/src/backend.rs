//! The back ends of this build, and the way into each.

use core::fmt;

use crate::arithmetic::masks::Masks;
use crate::arithmetic::prime::Prime;
use crate::arithmetic::run;
use crate::simd::{Portable, Proof};
use crate::{ByteField, Kernel, PrimeField, ProductKernel, Products, Simd, WordField};

/// A field on which every [`Kernel`] runs.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum SmallField {
    /// One of characteristic 2.
    Binary(&'static ByteField),
    /// One of odd order, whose elements take a byte each.
    Prime(&'static PrimeField),
}

/// An instruction set that this build contains and this CPU has.
///
/// The other crates use [`Backend::active`]. All back ends give the same results.
#[derive(Clone, Copy, Eq, PartialEq)]
pub struct Backend(pub(crate) Token);

/// Declares the vector back ends from slowest to fastest, each named as its cargo feature.
macro_rules! backends {
    ($($name:literal if $target:meta => $module:ident::$token:ident, $method:ident::$arithmetic:ident;)*) => {
        #[derive(Clone, Copy, Eq, PartialEq)]
        pub(crate) enum Token {
            Portable,
            $(#[cfg(all($target, feature = $name))]
            $token(crate::simd::$module::$token),)*
        }

        impl Backend {
            /// The names of all back ends, slowest first, and whether each is for this processor.
            pub(crate) const NAMES: &[(&str, bool)] = &[("portable", true), $(($name, cfg!($target))),*];

            /// The available back ends, from the portable one to the fastest.
            pub fn available() -> impl Iterator<Item = Self> {
                let tokens = [
                    Portable::detect().map(|_| Token::Portable),
                    $(#[cfg(all($target, feature = $name))]
                    crate::simd::$module::$token::detect().map(Token::$token),)*
                ];
                tokens.into_iter().flatten().map(Self)
            }

            /// The name, which is also that of its cargo feature and its `MQ_BACKEND` value.
            pub fn name(self) -> &'static str {
                match self.0 {
                    Token::Portable => "portable",
                    $(#[cfg(all($target, feature = $name))]
                    Token::$token(_) => $name,)*
                }
            }

            /// The bytes in a vector and in a prepared scalar.
            #[inline]
            fn sizes(self) -> (usize, usize) {
                const fn of<A: Products>() -> (usize, usize) {
                    (A::Simd::LANES, size_of::<A::Scalar>())
                }
                match self.0 {
                    Token::Portable => of::<Masks>(),
                    $(#[cfg(all($target, feature = $name))]
                    Token::$token(_) => {
                        of::<crate::arithmetic::$method::$arithmetic<crate::simd::$module::$token>>()
                    })*
                }
            }

            /// Runs `kernel` over `field`.
            ///
            /// This compiles the kernel once for each back end. Call it from a function that is not
            /// generic, so that it does so only once.
            #[inline]
            pub fn run<K: Kernel>(self, field: SmallField, kernel: K) -> K::Output {
                match (self.0, field) {
                    (_, SmallField::Prime(field)) => self.run_prime(field, kernel),
                    (Token::Portable, SmallField::Binary(field)) => Masks::run(field, kernel),
                    $(#[cfg(all($target, feature = $name))]
                    (Token::$token(token), SmallField::Binary(field)) => {
                        crate::arithmetic::$method::$arithmetic::run(token, field, kernel)
                    })*
                }
            }

            /// Does the same, and compiles `kernel` only for fields of 16 elements. Panics on others.
            #[inline]
            pub fn run_nibbles<K: Kernel>(self, field: &'static ByteField, kernel: K) -> K::Output {
                assert_eq!(field.bits(), 4);
                match self.0 {
                    Token::Portable => Masks::run_nibbles(field, kernel),
                    $(#[cfg(all($target, feature = $name))]
                    Token::$token(token) => {
                        crate::arithmetic::$method::$arithmetic::run_nibbles(token, field, kernel)
                    })*
                }
            }

            /// Does the same, and compiles `kernel` only for prime fields.
            #[inline]
            pub fn run_prime<K: Kernel>(self, field: &'static PrimeField, kernel: K) -> K::Output {
                match self.0 {
                    Token::Portable => run(Prime::new(Portable, field), kernel),
                    $(#[cfg(all($target, feature = $name))]
                    Token::$token(token) => {
                        run(Prime::new(crate::arithmetic::$method::$arithmetic::integer_lanes(token), field), kernel)
                    })*
                }
            }
        }
    };
}

backends! {
    "ssse3" if target_arch = "x86_64" => ssse3::Ssse3, shuffle::Shuffle;
    "avx2" if target_arch = "x86_64" => avx2::Avx2, shuffle::Shuffle;
    "avx2-gfni" if target_arch = "x86_64" => avx2::Avx2Gfni, gfni::Gfni;
    "avx512-gfni" if target_arch = "x86_64" => avx512::Avx512Gfni, gfni::Gfni;
    "neon" if has_neon => neon::Neon, shuffle::Shuffle;
}

impl Backend {
    /// The back end that runs everywhere.
    pub const PORTABLE: Self = Self(Token::Portable);

    /// The bytes in one of its vectors.
    #[inline]
    pub fn lanes(self) -> usize {
        self.sizes().0
    }

    /// Whether it multiplies a vector in one instruction.
    #[inline]
    pub fn has_gfni(self) -> bool {
        self.name().ends_with("gfni")
    }

    /// The bytes in one of its [prepared scalars](Products::Scalar).
    #[inline]
    pub fn scalar_len(self, field: SmallField) -> usize {
        match field {
            SmallField::Binary(_) => self.sizes().1,
            SmallField::Prime(_) => size_of::<<Prime<Portable> as Products>::Scalar>(),
        }
    }

    /// The bytes in a prepared scalar of a [`WordField`].
    pub const WORD_SCALAR_LEN: usize = 128;

    /// Runs `kernel` over `field`. Does nothing unless it [has GFNI](Self::has_gfni).
    #[inline]
    #[allow(unused, reason = "a build may have neither back end")]
    pub fn run_words(self, field: &'static WordField, kernel: impl ProductKernel) {
        use crate::arithmetic::words::Words;
        #[inline]
        fn run(products: impl Products, kernel: impl ProductKernel) {
            products.frame(
                #[inline(always)]
                || kernel.run_products(products),
            );
        }
        match self.0 {
            #[cfg(all(target_arch = "x86_64", feature = "avx2-gfni"))]
            Token::Avx2Gfni(token) => run(Words(token, field), kernel),
            #[cfg(all(target_arch = "x86_64", feature = "avx512-gfni"))]
            Token::Avx512Gfni(token) => run(Words(token, field), kernel),
            _ => {}
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
