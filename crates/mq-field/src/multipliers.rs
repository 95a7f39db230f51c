//! A vector whose elements are readied to multiply other vectors.

use core::fmt;

use mq_arch::{Arithmetic, Backend, Kernel, with_scratch_in};

use crate::kernels::add_combination;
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

    fn prepare<'a>(self, vector: &[u8], buffer: &'a mut [u8]) -> Multipliers<'a> {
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
        add_combination(a, self.multipliers.scalars::<A>(), self.vectors, self.sum);
    }
}

/// The most elements that [`add_short_combination`] takes.
pub const MAX_SHORT: usize = 64;

/// Adds to `sum` the product of element k of `elements`, which have a byte each, and vector k, for each k.
///
/// This takes half the time of [`Multipliers`] for a short vector. It has no working memory but one stack
/// frame, which the caller must wipe if the elements are secret.
///
/// # Errors
///
/// If there are more than [`MAX_SHORT`] elements, or not one vector as long as `sum` for each.
pub fn add_short_combination(
    packing: Packing,
    elements: &[u8],
    vectors: &[u8],
    sum: &mut [u8],
) -> Result<(), Error> {
    Error::check_range("the number of elements", 0, MAX_SHORT, elements.len())?;
    Error::check_length("the vectors", sum.len().saturating_mul(elements.len()), vectors)?;
    let mut packed = [0; MAX_SHORT];
    packing.pack(elements, &mut packed);
    packing.run(Backend::active(), AddShort { packed: &packed, len: elements.len(), vectors, sum });
    Ok(())
}

struct AddShort<'a> {
    packed: &'a [u8; MAX_SHORT],
    len: usize,
    vectors: &'a [u8],
    sum: &'a mut [u8],
}

impl Kernel for AddShort<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let mut scalars: [[A::Scalar; 8]; MAX_SHORT / 8] = bytemuck::Zeroable::zeroed();
        a.prepare(self.packed, &mut scalars[..self.len.div_ceil(8)]);
        add_combination(a, &scalars.as_flattened()[..self.len], self.vectors, self.sum);
    }
}
