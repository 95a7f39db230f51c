//! Extensions of any field, and so towers.

mod binomial;
mod convolution;

use core::hash::{Hash, Hasher};
use core::ops::{Add, Mul, Sub};
use core::{array, fmt};

use bytemuck::TransparentWrapper;
use ctutils::Choice;

use crate::field::derived_operators;
use crate::{Error, Field, MAX_DEGREE, ProductTerms};

pub use binomial::{Binomial, Gf31Power};

/// A monic polynomial of degree `N`, which must be irreducible: see [`Extension::check_modulus`].
///
/// ```
/// use mq_field::{Extension, Field, Gf16, Modulus};
///
/// /// z² + z + 9 over GF(16).
/// struct Quadratic;
/// impl Modulus<2> for Quadratic {
///     type Base = Gf16;
///     const LOW_TERMS: &[(usize, u128)] = &[(1, 1), (0, 9)];
/// }
/// type Tower = Extension<Quadratic, 2>;
///
/// Tower::check_modulus()?;
/// let z = Tower::generator();
/// assert_eq!(z * z + z, Tower::from_base(Gf16::new(9)));
/// # Ok::<(), mq_field::Error>(())
/// ```
pub trait Modulus<const N: usize>: Sized + 'static {
    /// The field of its coefficients.
    type Base: Field;

    /// The terms after the leading one: each an exponent below `N`, and the
    /// [number](Field::from_number) of its coefficient.
    const LOW_TERMS: &[(usize, u128)];

    /// The product modulo this polynomial. A special form can override it with a faster one.
    #[inline]
    fn multiply(a: &[Self::Base; N], b: &[Self::Base; N]) -> [Self::Base; N] {
        convolution::multiply::<Self, N>(a, b).unwrap_or_else(|| schoolbook::<Self, N>(a, b))
    }

    /// The product of matrices, likewise.
    fn add_product(terms: ProductTerms<'_, Extension<Self, N>>) {
        terms.schoolbook();
    }

    /// The p-th power, `times` over. A special form can override this too.
    #[inline]
    fn frobenius(element: Extension<Self, N>, times: usize) -> Extension<Self, N> {
        (0..times).fold(element, |power, _| power.pow_vartime(Self::Base::CHARACTERISTIC.into()))
    }
}

#[inline]
fn schoolbook<M: Modulus<N>, const N: usize>(a: &[M::Base; N], b: &[M::Base; N]) -> [M::Base; N] {
    let mut reversed = *b;
    reversed.reverse();
    let mut both = [[M::Base::ZERO; N]; 2];
    let product = both.as_flattened_mut();
    for (t, term) in product[..2 * N - 1].iter_mut().enumerate() {
        *term = Field::dot(&a[t.saturating_sub(N - 1)..], &reversed[(N - 1).saturating_sub(t)..]);
    }
    for t in (N..2 * N - 1).rev() {
        for &(exponent, number) in M::LOW_TERMS {
            let excess =
                if number == 1 { product[t] } else { product[t] * Field::from_number(number) };
            product[t - N + exponent] -= excess;
        }
    }
    both[0]
}

/// A polynomial over `M::Base` modulo `M`. Its coordinates and its encoding are those of its
/// coefficients, from the constant one up.
#[derive(TransparentWrapper)]
#[repr(transparent)]
pub struct Extension<M: Modulus<N>, const N: usize>([M::Base; N]);

impl<M: Modulus<N>, const N: usize> Extension<M, N> {
    /// The element with these coefficients, from the constant one up.
    #[inline]
    pub const fn new(coefficients: [M::Base; N]) -> Self {
        const {
            assert!(N >= 2 && N * M::Base::DEGREE <= MAX_DEGREE, "the degree is out of range");
            let mut i = 0;
            while i < M::LOW_TERMS.len() {
                assert!(M::LOW_TERMS[i].0 < N, "give the modulus without its leading term");
                i += 1;
            }
        }
        Self(coefficients)
    }

    /// An element of the base field.
    #[inline]
    pub const fn from_base(constant: M::Base) -> Self {
        let mut coefficients = [M::Base::ZERO; N];
        coefficients[0] = constant;
        Self::new(coefficients)
    }

    /// The root of the modulus that was adjoined.
    pub fn generator() -> Self {
        Self::new(array::from_fn(|i| if i == 1 { M::Base::ONE } else { M::Base::ZERO }))
    }

    /// The coefficients, from the constant one up.
    #[inline]
    pub const fn coefficients(self) -> [M::Base; N] {
        self.0
    }

    /// Checks that this is a field. Rust cannot do that at compile time for a generic base, so call
    /// it in a test of each [`Modulus`].
    ///
    /// # Errors
    ///
    /// [`Error::Reducible`].
    pub fn check_modulus() -> Result<(), Error> {
        // Rabin's test. Once y^(q^N) = y, the ring is a product of subfields of GF(q^N), and so its
        // units are the elements whose power q^N − 1 is 1.
        let y = Self::generator();
        let conjugate = |i: usize| {
            (0..i * M::Base::DEGREE)
                .fold(y, |power, _| power.pow_vartime(Self::CHARACTERISTIC.into()))
        };
        let is_unit = |a: Self| {
            (a * product_of_conjugates(a)).pow_vartime((Self::CHARACTERISTIC - 1).into())
                == Self::ONE
        };
        let mut divisors = (1..N).filter(|&d| N.is_multiple_of(d));
        if conjugate(N) == y && divisors.all(|d| is_unit(conjugate(d) - y)) {
            Ok(())
        } else {
            Err(Error::Reducible { degree: N })
        }
    }

    #[inline]
    fn zip(self, other: Self, operation: impl Fn(M::Base, M::Base) -> M::Base) -> Self {
        Self::new(array::from_fn(|i| operation(self.0[i], other.0[i])))
    }
}

/// The product of the conjugates of `a` over GF(p), other than `a` itself, in a field of degree at
/// least 2. Itoh and Tsujii's chain doubles the number of factors in each step.
#[inline]
pub(crate) fn product_of_conjugates<F: Field>(a: F) -> F {
    let (wanted, mut product, mut factors) = (F::DEGREE - 1, a, 1);
    for bit in (0..wanted.ilog2()).rev() {
        (product, factors) = (product * product.frobenius(factors), 2 * factors);
        if wanted >> bit & 1 == 1 {
            (product, factors) = (a * product.frobenius(1), factors + 1);
        }
    }
    product.frobenius(1)
}

impl<M: Modulus<N>, const N: usize> Field for Extension<M, N> {
    type Prime = <M::Base as Field>::Prime;

    const ZERO: Self = Self::from_base(M::Base::ZERO);
    const ONE: Self = Self::from_base(M::Base::ONE);
    const CHARACTERISTIC: u8 = M::Base::CHARACTERISTIC;
    const DEGREE: usize = N * M::Base::DEGREE;
    const ENCODED_LEN: usize = N * M::Base::ENCODED_LEN;

    #[inline]
    fn from_coordinates(mut coordinate: impl FnMut(usize) -> Self::Prime) -> Self {
        Self::new(array::from_fn(|i| {
            M::Base::from_coordinates(|j| coordinate(i * M::Base::DEGREE + j))
        }))
    }

    #[inline]
    fn coordinate(self, index: usize) -> Self::Prime {
        self.0
            .get(index / M::Base::DEGREE)
            .map_or(Field::ZERO, |part| part.coordinate(index % M::Base::DEGREE))
    }

    fn sample<E>(fill: &mut impl FnMut(&mut [u8]) -> Result<(), E>) -> Result<Self, E> {
        let mut element = Self::ZERO;
        for coefficient in &mut element.0 {
            *coefficient = Field::sample(fill)?;
        }
        Ok(element)
    }

    fn encode(self, bytes: &mut [u8]) -> Result<(), Error> {
        Error::check_length("an element", Self::ENCODED_LEN, bytes)?;
        self.0
            .iter()
            .zip(bytes.chunks_mut(M::Base::ENCODED_LEN))
            .try_for_each(|(part, bytes)| part.encode(bytes))
    }

    fn decode(bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length("an element", Self::ENCODED_LEN, bytes)?;
        let mut element = Self::ZERO;
        for (coefficient, bytes) in element.0.iter_mut().zip(bytes.chunks(M::Base::ENCODED_LEN)) {
            *coefficient = Field::decode(bytes)?;
        }
        Ok(element)
    }

    #[inline]
    fn select(self, other: Self, choice: Choice) -> Self {
        self.zip(other, |a, b| a.select(b, choice))
    }

    #[inline]
    fn is_zero(self) -> Choice {
        self.0.iter().fold(Choice::TRUE, |all, part| all & part.is_zero())
    }

    /// The product of all conjugates is the norm, which lies in GF(p).
    #[inline]
    fn invert_or_zero(self) -> Self {
        let others = product_of_conjugates(self);
        if Self::CHARACTERISTIC == 2 {
            return others;
        }
        others
            * Self::from_base((self * others).0[0].pow_vartime((Self::CHARACTERISTIC - 2).into()))
    }

    #[inline]
    fn frobenius(self, times: usize) -> Self {
        M::frobenius(self, times % Self::DEGREE)
    }

    fn add_product(terms: ProductTerms<'_, Self>) {
        M::add_product(terms);
    }
}

impl<M: Modulus<N>, const N: usize> Add for Extension<M, N> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, Add::add)
    }
}

impl<M: Modulus<N>, const N: usize> Sub for Extension<M, N> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Sub::sub)
    }
}

impl<M: Modulus<N>, const N: usize> Mul for Extension<M, N> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(M::multiply(&self.0, &other.0))
    }
}

derived_operators!([M: Modulus<N>, const N: usize] Extension<M, N>);

// Deriving these would ask the same of `M`.

impl<M: Modulus<N>, const N: usize> Clone for Extension<M, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Modulus<N>, const N: usize> Copy for Extension<M, N> {}

impl<M: Modulus<N>, const N: usize> PartialEq for Extension<M, N> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<M: Modulus<N>, const N: usize> Eq for Extension<M, N> {}

impl<M: Modulus<N>, const N: usize> Hash for Extension<M, N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<M: Modulus<N>, const N: usize> fmt::Debug for Extension<M, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
