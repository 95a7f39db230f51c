//! Powers of the Frobenius map as stored matrices, and products of conjugates.

use alloc::{vec, vec::Vec};

use mq_field::{Error, Field, Matrix, Packing};

use super::{BigField, MAX_DIMENSION};
use crate::columns::Columns;

/// The images of 1, y, y² and so on under X ↦ X^(p^`times`).
pub(super) fn conjugate_basis<E: BigField>(times: usize) -> Vec<E> {
    let y = E::from_vector(&[Field::ZERO, Field::ONE]).frobenius(times);
    core::iter::successors(Some(E::ONE), |&power| Some(power * y)).take(E::DIMENSION).collect()
}

/// X ↦ X^(pⁱ) for one i. It is linear, once each coefficient is raised to that power.
pub(super) struct Frobenius<E: BigField> {
    columns: Columns,
    /// That power of each element of the base, unless it changes none.
    twist: Option<Vec<E::Base>>,
}

impl<E: BigField> Frobenius<E> {
    /// X ↦ X^(q^`times`), where the base has q elements.
    pub(super) fn over_base(times: usize) -> Result<Self, Error> {
        Self::new(times % E::DIMENSION * E::Base::DEGREE)
    }

    pub(super) fn new(times: usize) -> Result<Self, Error> {
        let mut columns = Matrix::zero(E::DIMENSION, E::DIMENSION)?;
        for (i, image) in conjugate_basis::<E>(times).into_iter().enumerate() {
            image.write_vector(columns.row_mut(i));
        }
        let power = |number| E::Base::from_number(number as u128).frobenius(times);
        Ok(Self {
            columns: Columns::new(&columns, &vec![Field::ZERO; E::DIMENSION]),
            twist: (!times.is_multiple_of(E::Base::DEGREE))
                .then(|| (0..Packing::of::<E::Base>().order()).map(power).collect()),
        })
    }

    /// This wipes nothing, as a trapdoor wipes the stack on which it runs.
    pub(super) fn of(&self, element: E) -> E {
        let [x, image] = &mut [[E::Base::ZERO; MAX_DIMENSION]; 2];
        let (x, image) = (&mut x[..E::DIMENSION], &mut image[..E::DIMENSION]);
        element.write_vector(x);
        if let Some(twist) = &self.twist {
            x.iter_mut().for_each(|c| *c = twist[usize::from(bytemuck::cast::<_, u8>(*c))]);
        }
        self.columns.apply(x, image);
        E::from_vector(image)
    }
}

/// X ↦ X·σ(X)·σ²(X)···, for a power σ of the Frobenius map, by Itoh and Tsujii's chain.
pub(super) struct Conjugates<E: BigField> {
    is_empty: bool,
    /// Each step multiplies a conjugate of the product so far by that product, or else by X.
    steps: Vec<(Frobenius<E>, bool)>,
}

impl<E: BigField> Conjugates<E> {
    /// `count` factors, where σ is X ↦ X^(q^`stride`).
    pub(super) fn new(stride: usize, count: usize) -> Result<Self, Error> {
        let mut steps = Vec::new();
        for bit in (0..count.max(1).ilog2()).rev() {
            steps.push((Frobenius::over_base(stride * (count >> (bit + 1)))?, true));
            if count >> bit & 1 == 1 {
                steps.push((Frobenius::over_base(stride)?, false));
            }
        }
        Ok(Self { is_empty: count == 0, steps })
    }

    pub(super) fn product(&self, x: E) -> E {
        self.steps.iter().fold(if self.is_empty { E::ONE } else { x }, |product, (map, doubles)| {
            map.of(product) * if *doubles { product } else { x }
        })
    }
}
