//! The sizes of a system, and the order of its coefficients in bytes.

use mq_field::{Error, MAX_DIMENSION, Packing};

/// The field and the sizes of a quadratic system, with the order in which it is serialised.
///
/// An *entry* is the packed vector of one monomial's coefficients in all equations. The entries of
/// xᵢ·xⱼ, j ≥ i, follow each other row after row, unless the shape is [split](Self::split_at).
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Shape {
    pub(crate) packing: Packing,
    pub(crate) variables: usize,
    pub(crate) equations: usize,
    pub(crate) split: usize,
}

impl Shape {
    /// The most bytes in the coefficients of a system.
    pub const MAX_BYTES: usize = 1 << 29;

    /// Describes a system.
    ///
    /// # Errors
    ///
    /// If a size is not from 1 to [`MAX_DIMENSION`], or together they pass [`Self::MAX_BYTES`].
    pub const fn new(packing: Packing, variables: usize, equations: usize) -> Result<Self, Error> {
        const_try!(Error::check_range("the number of variables", 1, MAX_DIMENSION, variables));
        const_try!(Error::check_range("the number of equations", 1, MAX_DIMENSION, equations));
        let shape = Self { packing, variables, equations, split: variables };
        const_try!(Error::check_range(
            "the bytes in a system",
            1,
            Self::MAX_BYTES,
            shape.byte_len()
        ));
        Ok(shape)
    }

    /// The same system in three blocks, each row after row: the monomials in the first `leading`
    /// variables, then the mixed ones, then those in the other variables.
    ///
    /// # Errors
    ///
    /// Unless `leading` is from 1 to the number of variables.
    pub const fn split_at(self, leading: usize) -> Result<Self, Error> {
        const_try!(Error::check_range("the leading variables", 1, self.variables, leading));
        Ok(Self { split: leading, ..self })
    }

    /// The field.
    pub const fn packing(self) -> Packing {
        self.packing
    }

    /// The number of variables.
    pub const fn variables(self) -> usize {
        self.variables
    }

    /// The number of equations.
    pub const fn equations(self) -> usize {
        self.equations
    }

    /// The bytes in a point.
    pub const fn point_len(self) -> usize {
        self.packing.byte_len(self.variables)
    }

    /// The bytes in an entry, and in a value of the system.
    #[inline(always)]
    pub const fn entry_len(self) -> usize {
        self.packing.byte_len(self.equations)
    }

    /// The bytes in all the coefficients.
    pub const fn byte_len(self) -> usize {
        (self.variables * (self.variables + 1) / 2).saturating_mul(self.entry_len())
    }
}

/// Entries that follow each other both in the serialised system and in one row.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) row: usize,
    pub(crate) column: usize,
    pub(crate) count: usize,
}

/// A place in the serialised order.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    variables: usize,
    split: usize,
    pub(crate) entry_len: usize,
    /// The rest of the current row of the current block.
    rest: Run,
}

impl Cursor {
    pub(crate) fn new(shape: Shape) -> Self {
        let Shape { variables, split, .. } = shape;
        Self {
            variables,
            split,
            entry_len: shape.entry_len(),
            rest: Run { row: 0, column: 0, count: split },
        }
    }

    /// Steps over the next run, of at most `limit` bytes in whole entries.
    #[inline(always)]
    pub(crate) fn advance(&mut self, limit: usize) -> Run {
        let Self { variables, split, entry_len, rest: Run { row, column, count } } = *self;
        if count * entry_len > limit {
            let taken = limit / entry_len;
            self.rest = Run { row, column: column + taken, count: count - taken };
            return Run { row, column, count: taken };
        }
        let (next_row, start, end) = match (column < split, row + 1 < split) {
            (true, true) => (row + 1, row + 1, split),
            (true, false) => (0, split, variables),
            (false, true) => (row + 1, split, variables),
            (false, false) => (row + 1, row + 1, variables),
        };
        self.rest = Run { row: next_row, column: start, count: end - start };
        Run { row, column, count }
    }

    /// Splits the next run off `entries`, which are whole, or returns `None` if there are none.
    #[inline(always)]
    pub(crate) fn take<'a>(&mut self, entries: &mut &'a [u8]) -> Option<(Run, &'a [u8])> {
        if entries.is_empty() {
            return None;
        }
        let run = self.advance(entries.len());
        entries.split_off(..run.count * self.entry_len).map(|bytes| (run, bytes))
    }

    /// Splits `N` whole rows of the mixed block off `entries`, if those come next.
    #[inline(always)]
    pub(crate) fn take_mixed_rows<'a, const N: usize>(
        &mut self,
        entries: &mut &'a [u8],
    ) -> Option<(Run, [&'a [u8]; N])> {
        let (first, row_len) = (self.rest, self.rest.count * self.entry_len);
        if entries.is_empty() || first.column != self.split || first.row + N > self.split {
            return None;
        }
        let rows = entries.split_off(..N * row_len)?;
        self.rest.row += N - 1;
        self.advance(row_len);
        Some((first, core::array::from_fn(|i| &rows[i * row_len..][..row_len])))
    }
}
