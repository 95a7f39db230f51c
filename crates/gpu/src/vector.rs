//! Vectors that stay on the device, and their products.

use std::fmt;
use std::sync::{Arc, LazyLock};

use mq_field::gf2e32::{Basis, Method, Subfield};
use mq_field::{Field, Gf2e32};

use crate::buffer::{Buffer, WORD};
use crate::job::{Job, Launch, workgroups};
use crate::shaders::Kernel;
use crate::{Error, Gpu};

/// The most elements in one buffer, so that a launch has few enough workgroups.
const PIECE: usize = 1 << 24;

/// The most instructions that any kernel here takes for one element.
const COST: u64 = 256;

/// How a [`Vector`] holds its elements, and so how it multiplies. All give the same products.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub enum Form {
    /// An element is a word, as in [`Gf2e32`]. A product is 27 integer products.
    #[default]
    Polynomial,
    /// An element is four bytes over GF(256), which are shifted and added together.
    Tower,
    /// The same, with a table of the products of two bytes. **It leaks the elements** through the cache.
    TowerVartime,
    /// A word has one bit of each of 32 elements, in the polynomial basis.
    Bitsliced,
}

impl Form {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Polynomial, Self::Tower, Self::TowerVartime, Self::Bitsliced];

    fn multiply(self) -> Kernel {
        match self {
            Self::Polynomial => Kernel::new("polynomial", "multiply"),
            Self::Tower => Kernel::new("tower", "multiply"),
            Self::TowerVartime => Kernel::new("tower", "multiply").with_table(),
            Self::Bitsliced => Kernel::new("bitsliced", "multiply"),
        }
    }

    /// The kernels that convert to this form, and from it.
    fn conversions(self) -> Option<[Kernel; 2]> {
        match self {
            Self::Polynomial => None,
            Self::Tower | Self::TowerVartime => {
                Some(["encode", "decode"].map(|entry| Kernel::new("tower", entry)))
            }
            Self::Bitsliced => Some([Kernel::new("bitsliced", "transpose"); 2]),
        }
    }

    /// Runs one of those kernels, whose result is the first of `buffers`.
    fn run(
        self,
        gpu: &Gpu,
        job: &mut Job<'_>,
        kernel: Kernel,
        buffers: &[&Buffer],
    ) -> Result<(), Error> {
        let len = buffers[0].len as usize / WORD;
        let threads = len / if self == Self::Bitsliced { 32 } else { 4 };
        job.run(&Launch::new(gpu, kernel, buffers), &[], workgroups(threads), COST * len as u64)
    }
}

/// Elements of GF(2³²) on a device, which are cleared on drop. There may be as many as its memory holds.
///
/// ```no_run
/// use mq_gpu::mq_field::Gf2e32;
/// use mq_gpu::{Form, Gpu, Vector};
///
/// let (gpu, x) = (Gpu::new()?, [3, 1 << 31].map(Gf2e32::new));
/// let (resident, mut squares) = (Vector::new(&gpu, Form::Bitsliced, &x)?, Vector::zero(&gpu, Form::Bitsliced, 2)?);
/// squares.set_to_product(&resident, &resident)?;
/// assert_eq!(squares.to_vec()?, x.map(|x| x * x));
/// # Ok::<(), mq_gpu::Error>(())
/// ```
pub struct Vector {
    gpu: Gpu,
    form: Form,
    len: usize,
    /// The last is padded with zeros to a multiple of 32 elements.
    pieces: Vec<Buffer>,
}

impl Vector {
    /// The most elements, which take 256 GiB.
    pub const MAX_LEN: u64 = 1 << 36;

    fn piece_len(gpu: &Gpu) -> usize {
        PIECE.min(gpu.max_buffer_len() / WORD)
    }

    /// So many zeros.
    ///
    /// # Errors
    ///
    /// If there are too many, or the device fails or has too little memory.
    pub fn zero(gpu: &Gpu, form: Form, len: usize) -> Result<Self, Error> {
        let most = usize::try_from(Self::MAX_LEN).unwrap_or(usize::MAX);
        mq_field::Error::check_range("the elements in a vector", 0, most, len)?;
        let piece_len = Self::piece_len(gpu);
        let piece = |start| Buffer::new(gpu, piece_len.min(len - start).next_multiple_of(32));
        let pieces = (0..len).step_by(piece_len).map(piece).collect::<Result<_, _>>()?;
        Ok(Self { gpu: gpu.clone(), form, len, pieces })
    }

    /// Copies `elements` to the device.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn new(gpu: &Gpu, form: Form, elements: &[Gf2e32]) -> Result<Self, Error> {
        let (vector, mut job) = (Self::zero(gpu, form, elements.len())?, Job::new(gpu));
        for (piece, elements) in vector.pieces.iter().zip(elements.chunks(Self::piece_len(gpu))) {
            job.write(bytemuck::cast_slice(elements), piece)?;
            if let Some([encode, _]) = form.conversions() {
                form.run(gpu, &mut job, encode, &[piece])?;
            }
        }
        job.finish().map(|()| vector)
    }

    /// Copies the elements from the device.
    ///
    /// # Errors
    ///
    /// If the device fails or has too little memory.
    pub fn to_vec(&self) -> Result<Vec<Gf2e32>, Error> {
        let (gpu, mut elements) = (&self.gpu, vec![Gf2e32::ZERO; self.len]);
        for (piece, elements) in self.pieces.iter().zip(elements.chunks_mut(Self::piece_len(gpu))) {
            let (words, mut job) = (piece.len as usize / WORD, Job::new(gpu));
            let plain = Buffer::new(gpu, words)?;
            job.copy(piece, 0, &plain, words);
            if let Some([_, decode]) = self.form.conversions() {
                self.form.run(gpu, &mut job, decode, &[&plain])?;
            }
            let fetched = job.fetch(&plain, 0, elements.len())?;
            fetched.read(|bytes| bytemuck::cast_slice_mut(elements).copy_from_slice(bytes))?;
        }
        Ok(elements)
    }

    /// Sets each element to the product of those of `left` and `right` in its place, and waits for that.
    ///
    /// # Errors
    ///
    /// Unless all three have the same device, form and length; and if the device fails.
    pub fn set_to_product(&mut self, left: &Self, right: &Self) -> Result<(), Error> {
        for factor in [left, right] {
            mq_field::Error::check_dimension("the length of a factor", self.len, factor.len)?;
            if !Arc::ptr_eq(&factor.gpu.0, &self.gpu.0) {
                return Err(Error::Mismatch("device"));
            } else if factor.form != self.form {
                return Err(Error::Mismatch("form"));
            }
        }
        let (gpu, mut job) = (&self.gpu, Job::new(&self.gpu));
        let table = (self.form == Form::TowerVartime)
            .then(|| Buffer::public(gpu, &BYTE_PRODUCTS))
            .transpose()?;
        for (i, products) in self.pieces.iter().enumerate() {
            let buffers = Vec::from_iter(
                [products, &left.pieces[i], &right.pieces[i]].into_iter().chain(&table),
            );
            self.form.run(gpu, &mut job, self.form.multiply(), &buffers)?;
        }
        job.finish()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How they are held.
    pub fn form(&self) -> Form {
        self.form
    }
}

/// A word for each pair of bytes.
static BYTE_PRODUCTS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let tower = Method::new(Subfield::Gf256, Basis::Polynomial);
    (0..1 << 16).map(|pair| tower.mul_vartime(pair >> 8, pair & 255)).collect()
});

impl fmt::Debug for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vector")
            .field("form", &self.form)
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
