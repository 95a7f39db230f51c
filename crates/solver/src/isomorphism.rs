//! Converting between two representations of one field.

use alloc::vec::Vec;
use core::convert::Infallible;
use core::marker::PhantomData;

use mq_field::rand_core::{TryRng, utils};
use mq_field::{Error, Field, Matrix, PrimeField};
use shake::{ExtendableOutput, Shake128, Shake128Reader, XofReader};
use zeroize::Zeroizing;

use crate::{Gauss, Polynomial};

/// A map from `A` to `B` that keeps sums and products, and its inverse. Applying them takes
/// constant time.
///
/// ```
/// use mq_field::{Gf2k, Gf256};
/// use mq_solver::Isomorphism;
///
/// let map = Isomorphism::<Gf256, Gf2k<8, 0x1d>>::new()?;
/// let (a, b) = (Gf256::new(0x57), Gf256::new(0x83));
/// assert_eq!(map.backward(map.forward(a) * map.forward(b)), a * b);
/// # Ok::<(), mq_solver::Error>(())
/// ```
///
/// Fields of different sizes are a compile-time error:
///
/// ```compile_fail
/// let map = mq_solver::Isomorphism::<mq_field::Gf16, mq_field::Gf256>::new();
/// ```
#[derive(Clone, Debug)]
pub struct Isomorphism<A: Field, B> {
    /// Row i holds the coordinates of the image of basis vector i.
    forward: Matrix<A::Prime>,
    backward: Matrix<A::Prime>,
    target: PhantomData<B>,
}

const NO_FIELD: Error = Error::Unsupported("one of the two is no field: check its modulus");

impl<A: Field, B: Field<Prime = A::Prime>> Isomorphism<A, B> {
    /// Finds one, and always the same.
    ///
    /// It takes the first generator of `A` over GF(p) in a fixed sequence that starts with the
    /// adjoined root, and sends it to the smallest root in `B` of its minimal polynomial.
    ///
    /// # Errors
    ///
    /// If either has a reducible modulus.
    pub fn new() -> Result<Self, Error> {
        const { assert!(A::DEGREE == B::DEGREE, "the fields have different sizes") };
        let mut fixed = FixedBytes(Shake128::default().finalize_xof());
        let mut generator = A::from_number(A::CHARACTERISTIC.into());
        // At least half of all elements are generators.
        for _ in 0..128 {
            if let Some(to_powers) = Gauss::Vartime.invert(&powers(generator)?)? {
                let low_terms = to_powers
                    .apply_transposed(&coordinates(generator.pow_vartime(A::DEGREE as u128)))?;
                let terms = low_terms.into_iter().map(|term| -B::from_number(term.to_u8().into()));
                let roots = Polynomial::new(Vec::from_iter(terms.chain([B::ONE])))
                    .roots_vartime(&mut fixed)?;
                let number = |root: &B| {
                    Vec::from_iter((0..B::DEGREE).rev().map(|i| root.coordinate(i).to_u8()))
                };
                let forward = to_powers
                    .product(&powers(roots.into_iter().min_by_key(number).ok_or(NO_FIELD)?)?)?;
                let backward = Gauss::Vartime.invert(&forward)?.ok_or(NO_FIELD)?;
                return Ok(Self { forward, backward, target: PhantomData });
            }
            let Ok(next) = A::random(&mut fixed);
            generator = next;
        }
        Err(NO_FIELD)
    }

    /// From `A` to `B`.
    pub fn forward(&self, element: A) -> B {
        convert(&self.forward, element)
    }

    /// From `B` to `A`.
    pub fn backward(&self, element: B) -> A {
        convert(&self.backward, element)
    }
}

fn coordinates<F: Field>(element: F) -> Zeroizing<Vec<F::Prime>> {
    Zeroizing::new((0..F::DEGREE).map(|i| element.coordinate(i)).collect())
}

/// Row i holds the coordinates of `element`ⁱ.
fn powers<F: Field>(element: F) -> Result<Matrix<F::Prime>, Error> {
    let powers = core::iter::successors(Some(F::ONE), |&power| Some(power * element));
    Matrix::from_rows(&Vec::from_iter(powers.take(F::DEGREE).map(coordinates)))
}

fn convert<A: Field, B: Field<Prime = A::Prime>>(matrix: &Matrix<A::Prime>, element: A) -> B {
    let image = Zeroizing::new(
        matrix.apply_transposed(&coordinates(element)).expect("the degrees are equal"),
    );
    B::from_coordinates(|i| image[i])
}

/// Bytes that look random, and are the same each time.
struct FixedBytes(Shake128Reader);

impl TryRng for FixedBytes {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.read(bytes);
        Ok(())
    }
}
