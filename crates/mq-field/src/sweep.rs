//! The order in which a product visits the parts of a large matrix.

use core::sync::atomic::{AtomicBool, Ordering};

/// A matrix smaller than this stays in the second-level cache, and is always read forwards.
const CACHED: usize = 1 << 19;

/// Turns round after each product.
///
/// A matrix that is larger than a cache, and is always read in the same order, evicts each line just
/// before it is needed again. Going back and forth starts each product with what the last one left
/// in the cache. The order never changes a result, so races between threads do no harm.
#[derive(Debug, Default)]
pub struct Sweep(AtomicBool);

impl Sweep {
    /// Whether the next product goes backwards, if the matrix is large.
    #[inline]
    pub fn has_turned(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Starts a product with a matrix of `len` bytes, and says whether it goes backwards.
    #[inline]
    pub fn next_is_backwards(&self, len: usize) -> bool {
        len >= CACHED && {
            let backwards = self.0.load(Ordering::Relaxed);
            self.0.store(!backwards, Ordering::Relaxed);
            backwards
        }
    }
}

impl Clone for Sweep {
    fn clone(&self) -> Self {
        Self::default()
    }
}
