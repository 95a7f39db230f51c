//! A vector whose elements are readied to multiply other vectors.

use core::fmt;

use mq_arch::{Arithmetic, Backend, Kernel, Simd, with_scratch_in};

use crate::kernels::{add_truncated, combinations};
use crate::{Error, Packing};

/// The elements of a vector, each in the form in which one back end multiplies by it.
#[derive(Clone, Copy)]
pub struct Multipliers<'a> {
    packing: Packing,
    backend: Backend,
    len: usize,
    /// `len` scalars, and unspecified ones up to a multiple of eight.
    bytes: &'a [u8],
}

impl Multipliers<'_> {
    /// Lends `work` the multipliers of the `len` elements of `vector`, and wipes them afterwards.
    ///
    /// # Errors
    ///
    /// Those of `work`, and those of [`Packing::check`] and [`with_scratch_in`].
    pub fn with<T>(
        packing: Packing,
        len: usize,
        vector: &[u8],
        work: impl FnOnce(Multipliers<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        Self::with_in(&mut [], packing, len, vector, work)
    }

    /// The spare bytes with which [`with_in`](Self::with_in) needs no others.
    #[inline]
    pub fn spare_len(packing: Packing, len: usize) -> usize {
        mq_arch::scratch_len([Preparer::new(packing, len).buffer_len()])
    }

    /// Does as [`with`](Self::with), and uses `spare` as [`with_scratch_in`] does.
    ///
    /// # Errors
    ///
    /// The same.
    #[inline]
    pub fn with_in<T>(
        spare: &mut [u8],
        packing: Packing,
        len: usize,
        vector: &[u8],
        work: impl FnOnce(Multipliers<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        packing.check("the multipliers", len, vector)?;
        let preparer = Preparer::new(packing, len);
        with_scratch_in(spare, [preparer.buffer_len()], |[buffer]| {
            work(preparer.prepare(vector, buffer))
        })
    }

    /// Adds to `sum` the product of multiplier k and vector k, for each k.
    ///
    /// # Errors
    ///
    /// Unless `vectors` is one vector for each multiplier, each as long as `sum`.
    pub fn add_combination(&self, vectors: &[u8], sum: &mut [u8]) -> Result<(), Error> {
        Error::check_length("the vectors", sum.len().saturating_mul(self.len), vectors)?;
        self.run(AddCombination { multipliers: *self, vectors, sum });
        Ok(())
    }

    /// Runs `kernel` on the field and the back end for which these were prepared.
    #[inline]
    pub fn run<K: Kernel>(&self, kernel: K) -> K::Output {
        self.packing.run(self.backend, kernel)
    }

    /// The multipliers, for the arithmetic that [`run`](Self::run) gives to its kernel.
    #[inline(always)]
    pub fn scalars<A: Arithmetic>(&self) -> &[A::Scalar] {
        &bytemuck::cast_slice(self.bytes)[..self.len]
    }
}

impl fmt::Debug for Multipliers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Multipliers({} of {:?} for {})", self.len, self.packing, self.backend)
    }
}

/// Prepares vectors of one length in buffers from [`with_scratch_in`].
#[derive(Clone, Copy)]
pub(crate) struct Preparer {
    packing: Packing,
    pub(crate) backend: Backend,
    len: usize,
}

impl Preparer {
    #[inline]
    pub(crate) fn new(packing: Packing, len: usize) -> Self {
        Self { packing, backend: Backend::active(), len }
    }

    #[inline]
    pub(crate) fn buffer_len(self) -> usize {
        self.len.next_multiple_of(8) * self.backend.scalar_len(self.packing.0)
    }

    pub(crate) fn prepare<'a>(self, vector: &[u8], buffer: &'a mut [u8]) -> Multipliers<'a> {
        self.packing.run(self.backend, Prepare { vector, buffer });
        self.prepared(buffer)
    }

    /// The multipliers that [`prepare`](Self::prepare) left in `bytes`.
    #[inline]
    pub(crate) fn prepared(self, bytes: &[u8]) -> Multipliers<'_> {
        Multipliers { packing: self.packing, backend: self.backend, len: self.len, bytes }
    }
}

struct Prepare<'a> {
    vector: &'a [u8],
    buffer: &'a mut [u8],
}

impl Kernel for Prepare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        a.prepare(self.vector, bytemuck::cast_slice_mut(self.buffer));
    }
}

struct AddCombination<'a> {
    multipliers: Multipliers<'a>,
    vectors: &'a [u8],
    sum: &'a mut [u8],
}

impl Kernel for AddCombination<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (scalars, stride) = (self.multipliers.scalars::<A>(), self.sum.len());
        for start in (0..stride).step_by(A::Simd::LANES) {
            let [part] = combinations(a, [scalars], &self.vectors[start..], stride);
            add_truncated(a, part, &mut self.sum[start..]);
        }
    }
}
