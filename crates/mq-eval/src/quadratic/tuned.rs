//! The forms of a system that have vector kernels. All take packed vectors.

use alloc::boxed::Box;

use mq_arch::{scratch_len, with_scratch_in};
use mq_field::{ByteTower, Error, Field, Packing};
use zeroize::Zeroizing;

use super::bits::Bits;
use super::planes::Planes;
use crate::{Coefficients, Shape, System};

/// Which of the forms suits a field.
pub(super) enum Form {
    Bits,
    Panels(Packing),
    Planes(Box<ByteTower>),
}

impl Form {
    pub(super) fn of<F: Field>(variables: usize) -> Option<Self> {
        match F::PACKING {
            Some(packing) if packing.bits() == 1 && variables > 0 => Some(Self::Bits),
            Some(packing) => Some(Self::Panels(packing)),
            None => ByteTower::of::<F>().map(|tower| Self::Planes(tower.into())),
        }
    }
}

#[derive(Clone)]
pub(super) enum Tuned {
    Bits(Bits),
    /// With one more variable, which is always 1.
    Panels(Zeroizing<System>),
    Planes(Planes),
}

impl Tuned {
    /// `entries` is a packed vector for each monomial.
    pub(super) fn new(
        form: Form,
        variables: usize,
        equations: usize,
        entries: &[u8],
    ) -> Result<Self, Error> {
        Ok(match form {
            Form::Bits => Self::Bits(Bits::new(variables, equations, entries)),
            Form::Panels(packing) => {
                let shape = Shape::new(packing, variables + 1, equations)?;
                Self::Panels(Zeroizing::new(System::new(shape, Coefficients::stored(entries))?))
            }
            Form::Planes(tower) => Self::Planes(Planes::new(tower, variables, equations, entries)),
        })
    }

    pub(super) fn write_entries(&self, entries: &mut [u8]) -> Result<(), Error> {
        match self {
            Self::Bits(bits) => bits.write_entries(entries),
            Self::Panels(system) => system.write_coefficients(entries)?,
            Self::Planes(planes) => planes.write_entries(entries),
        }
        Ok(())
    }

    /// The spare bytes with which [`evaluate`](Self::evaluate) needs no others for `count` points.
    pub(super) fn spare_len(&self, count: usize) -> usize {
        match self {
            Self::Bits(bits) => bits.spare_len(count),
            Self::Panels(system) => scratch_len(panel_buffer_lens(system, count)),
            Self::Planes(planes) => planes.spare_len(),
        }
    }

    /// There must be `count` points and as many values. `spare` is as for [`with_scratch_in`].
    pub(super) fn evaluate(
        &self,
        spare: &mut [u8],
        count: usize,
        points: &[u8],
        values: &mut [u8],
    ) -> Result<(), Error> {
        match self {
            Self::Bits(bits) => bits.evaluate(spare, points, values),
            Self::Planes(planes) => planes.evaluate(spare, points, values),
            Self::Panels(system) => {
                with_scratch_in(spare, panel_buffer_lens(system, count), |[extended, spare]| {
                    let shape = system.shape();
                    let len = shape.packing.byte_len(shape.variables - 1);
                    for (i, point) in extended.chunks_mut(shape.point_len()).enumerate() {
                        point[..len].copy_from_slice(&points[i * len..][..len]);
                        shape.packing.set(point, shape.variables - 1, [1]);
                    }
                    system.evaluate_batch_in(spare, extended, values)
                })
            }
        }
    }
}

fn panel_buffer_lens(system: &System, count: usize) -> [usize; 2] {
    [count * system.shape().point_len(), system.spare_len(count)]
}
