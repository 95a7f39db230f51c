//! The verdict on many signatures under one key.

use alloc::vec::Vec;

/// Some signatures of a batch are invalid.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{} of {total} signatures are invalid, the first at index {}", failed.len(), failed[0])]
pub struct BatchError {
    failed: Vec<usize>,
    total: usize,
}

impl BatchError {
    pub(crate) fn unless_none(failed: Vec<usize>, total: usize) -> Result<(), Self> {
        if failed.is_empty() { Ok(()) } else { Err(Self { failed, total }) }
    }

    /// The positions of the invalid signatures, from 0, in order. All the others are valid.
    pub fn failed(&self) -> &[usize] {
        &self.failed
    }
}
