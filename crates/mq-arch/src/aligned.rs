//! Heap memory that starts on a cache line.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

use zeroize::Zeroize;

use crate::MAX_LANES;

/// A heap buffer aligned for the widest vector.
pub struct AlignedBytes {
    /// Up to `MAX_LANES - 1` unused bytes, then the contents.
    storage: Vec<u8>,
    start: usize,
}

impl AlignedBytes {
    /// Allocates `len` zero bytes.
    pub fn zeroed(len: usize) -> Self {
        let mut storage = Vec::<u8>::with_capacity(len.saturating_add(MAX_LANES - 1));
        // Write the zeros, and do not let the compiler ask the allocator for them: a fresh page that
        // is read before it is written takes two faults.
        core::hint::black_box(&mut storage);
        let start = storage.as_ptr().addr().wrapping_neg() % MAX_LANES;
        storage.resize(start + len, 0);
        Self { storage, start }
    }
}

impl Deref for AlignedBytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.storage[self.start..]
    }
}

impl DerefMut for AlignedBytes {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.storage[self.start..]
    }
}

impl Clone for AlignedBytes {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl Zeroize for AlignedBytes {
    fn zeroize(&mut self) {
        self.deref_mut().zeroize();
    }
}

impl fmt::Debug for AlignedBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AlignedBytes({} bytes)", self.len())
    }
}
