//! Where the coefficients of a system come from.

use core::fmt;

use mq_arch::{MAX_LANES, Secrecy};
use mq_field::Error;

/// Given a position in a stream and a buffer, fills the buffer with the bytes from there on.
pub type Generator<'a> = &'a mut dyn FnMut(usize, &mut [u8]);

/// The bytes to ask of a generator at once: few enough to stay in the first-level cache. A debug
/// build has less stack to spare.
const CHUNK: usize = if cfg!(debug_assertions) { 4 * 1024 } else { 8 * 1024 };

/// The entries of a system, in the order that its [`Shape`](crate::Shape) gives.
pub struct Coefficients<'a> {
    generator: Option<Generator<'a>>,
    stored: &'a [u8],
}

impl<'a> Coefficients<'a> {
    /// Entries that are in memory.
    pub fn stored(entries: &'a [u8]) -> Self {
        Self { generator: None, stored: entries }
    }

    /// Entries that end with those of `last`, which may be empty. The rest come from
    /// `generator`, which is asked for them once and in order.
    pub fn generated(generator: Generator<'a>, last: &'a [u8]) -> Self {
        Self { generator: Some(generator), stored: last }
    }

    /// Hands `consume` all `len` bytes, in pieces that are whole entries.
    pub(crate) fn for_each_chunk(
        self,
        len: usize,
        entry_len: usize,
        consume: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.for_each_chunk_of(CHUNK, Secrecy::Secret, len, entry_len, consume)
    }

    /// Does the same, and asks the generator for at `most` so many bytes or one entry.
    #[inline]
    pub(crate) fn for_each_chunk_of(
        self,
        most: usize,
        secrecy: Secrecy,
        len: usize,
        entry_len: usize,
        consume: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        const WHAT: &str = "the stored coefficients";
        let Some(generator) = self.generator.filter(|_| self.stored.len() < len) else {
            Error::check_length(WHAT, len, self.stored)?;
            return consume(self.stored);
        };
        Error::count_items(WHAT, entry_len, self.stored)?;

        // Generators are fastest on whole vectors, so a chunk is whole vectors too if that fits.
        let aligned = entry_len * (MAX_LANES >> entry_len.trailing_zeros().min(MAX_LANES.ilog2()));
        let unit = if aligned <= most { aligned } else { entry_len };
        let generated = len - self.stored.len();
        secrecy.with_scratch([generated.min(unit * (most / unit).max(1))], |[buffer]| {
            // The short chunk comes first, so that the others can be whole rows of the last block.
            let (mut position, mut chunk_len) = (0, generated % buffer.len() / unit * unit);
            while position < generated {
                generator(position, &mut buffer[..chunk_len]);
                consume(&buffer[..chunk_len])?;
                position += chunk_len;
                chunk_len = buffer.len().min(generated - position);
            }
            consume(self.stored)
        })
    }
}

#[cfg(feature = "alloc")]
impl Coefficients<'_> {
    /// Hands `consume` each run of the first `len` bytes of `shape`.
    pub(crate) fn for_each_run(
        self,
        shape: crate::Shape,
        len: usize,
        mut consume: impl FnMut(crate::shape::Run, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut cursor = crate::shape::Cursor::new(shape);
        self.for_each_chunk(len, shape.entry_len(), &mut |mut entries| {
            while let Some((run, bytes)) = cursor.take(&mut entries) {
                consume(run, bytes)?;
            }
            Ok(())
        })
    }
}

impl fmt::Debug for Coefficients<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coefficients")
            .field("generated", &self.generator.is_some())
            .field("stored_len", &self.stored.len())
            .finish()
    }
}
