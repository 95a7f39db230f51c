//! Verifying many signatures under one key.

use alloc::vec::Vec;

use crate::uov::PublicMap;
use crate::{Scheme, Signature};

/// Some signatures of a batch are invalid.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{} of {total} signatures are invalid, the first at index {}", failed.len(), failed[0])]
pub struct BatchError {
    failed: Vec<usize>,
    total: usize,
}

impl BatchError {
    /// The positions of the invalid signatures, from 0, in order. All the others are valid.
    pub fn failed(&self) -> &[usize] {
        &self.failed
    }
}

/// The signatures evaluated at once, which bounds the memory that a batch of any length needs.
const ROUND: usize = 128;

pub(crate) fn verify<'a, S: Scheme, M: AsRef<[u8]>>(
    map: &PublicMap,
    pairs: impl IntoIterator<Item = (M, &'a Signature<S>)>,
) -> Result<(), BatchError> {
    let (mut pairs, mut claims) = (pairs.into_iter().peekable(), map.claims());
    let (mut failed, mut total) = (Vec::new(), 0);
    while pairs.peek().is_some() {
        let first = total;
        for (message, signature) in pairs.by_ref().take(ROUND) {
            claims.push(message.as_ref(), signature.as_ref());
            total += 1;
        }
        claims.settle(&mut |index| failed.push(first + index));
    }
    if failed.is_empty() { Ok(()) } else { Err(BatchError { failed, total }) }
}
