//! Fields as spaces of vectors, and those of the papers.

use mq_field::{Extension, Field, Gf2, Gf2k, Gf16, Gf128, Modulus, Word, packed};

use crate::{Element, Gf256Tower};

/// The highest degree of a [`BigField`] over its base.
pub const MAX_DIMENSION: usize = 128;

/// The polynomials in y over a small field, modulo one of degree at most [`MAX_DIMENSION`].
pub trait BigField: Field {
    /// The small field.
    type Base: Element;

    /// The degree over it.
    const DIMENSION: usize = {
        assert!(Self::DEGREE <= MAX_DIMENSION * Self::Base::DEGREE, "the degree is too high");
        Self::DEGREE / Self::Base::DEGREE
    };

    /// The element whose coefficients, from the constant one up, are the first of `vector`. Missing ones
    /// are zero.
    fn from_vector(vector: &[Self::Base]) -> Self;

    /// Writes its coefficients to the start of `vector`, as far as they fit.
    fn write_vector(self, vector: &mut [Self::Base]);
}

impl<M: Modulus<N, Base: Element>, const N: usize> BigField for Extension<M, N> {
    type Base = M::Base;

    #[inline]
    fn from_vector(vector: &[M::Base]) -> Self {
        let padded = || core::array::from_fn(|i| vector.get(i).copied().unwrap_or(Field::ZERO));
        Self::new(vector.first_chunk().copied().unwrap_or_else(padded))
    }

    #[inline]
    fn write_vector(self, vector: &mut [M::Base]) {
        let len = vector.len().min(N);
        vector[..len].copy_from_slice(&self.coefficients()[..len]);
    }
}

impl<const K: u32, const MODULUS: u128, W: Word> BigField for Gf2k<K, MODULUS, W> {
    type Base = Gf2;

    #[inline]
    fn from_vector(vector: &[Gf2]) -> Self {
        let mut bytes = [0; 16];
        mq_field::Packing::of::<Gf2>().pack(bytemuck::cast_slice(vector), &mut bytes);
        Self::from_number(u128::from_le_bytes(bytes))
    }

    #[inline]
    fn write_vector(self, vector: &mut [Gf2]) {
        let (len, bytes) = (vector.len().min(Self::DEGREE), self.bits().into().to_le_bytes());
        packed::unpack(&bytes[..len.div_ceil(8)], &mut vector[..len]).expect("the lengths fit");
    }
}

/// The constant coefficient.
pub(super) fn constant_of<E: BigField>(element: E) -> E::Base {
    let mut constant = [E::Base::ZERO];
    element.write_vector(&mut constant);
    constant[0]
}

/// Lends `work` the coefficients of `elements`, end to end. There are at most [`MAX_BLOCKS`].
#[inline]
pub(super) fn with_vector<E: BigField, T>(elements: &[E], work: impl FnOnce(&[E::Base]) -> T) -> T {
    let mut room = [E::Base::ZERO; MAX_BLOCKS * MAX_DIMENSION];
    let vector = &mut room[..elements.len() * E::DIMENSION];
    elements
        .iter()
        .zip(vector.chunks_exact_mut(E::DIMENSION))
        .for_each(|(element, part)| element.write_vector(part));
    work(vector)
}

/// The most variables over the big field in one of our central maps.
pub(super) const MAX_BLOCKS: usize = 5;

/// y³⁷ + y¹² + y¹⁰ + y² + 1. It is irreducible over GF(2ᵏ) unless 37 divides k.
#[derive(Debug)]
pub struct FlashModulus<B>(core::marker::PhantomData<B>);

impl<B: Field> Modulus<37> for FlashModulus<B> {
    type Base = B;
    const LOW_TERMS: &[(usize, u128)] = &[(12, 1), (10, 1), (2, 1), (0, 1)];
}

/// y³² + y³ + y + 2 over GF(16).
#[derive(Debug)]
pub struct CycleModulus;

impl Modulus<32> for CycleModulus {
    type Base = Gf16;
    const LOW_TERMS: &[(usize, u128)] = &[(3, 1), (1, 1), (0, 2)];
}

/// The big field of SFLASH.
pub type Gf128e37 = Extension<FlashModulus<Gf128>, 37>;

/// The big field of pFLASH.
pub type Gf256e37 = Extension<FlashModulus<Gf256Tower>, 37>;

/// The big field of 3IC over GF(16).
pub type Gf16e32 = Extension<CycleModulus, 32>;

/// The big field of PMI+: GF(2)\[y\] modulo y⁸⁴ + y⁵ + 1.
pub type Gf2e84 = Gf2k<84, 0x21, u128>;

/// The big field of HFE: GF(2)\[y\] modulo y¹⁰³ + y⁹ + 1.
pub type Gf2e103 = Gf2k<103, 0x201, u128>;
