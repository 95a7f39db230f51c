//! The prepared public key.

use alloc::vec::Vec;

use mq_eval::{Coefficients, System};

use super::SIZES_FIT;
use super::parameters::Parameters;
use super::verify::{read_claim, with_coefficients};
use crate::Error;

/// P, stored for evaluation.
pub(crate) struct PublicMap {
    parameters: &'static Parameters,
    pub(super) system: System,
}

impl PublicMap {
    pub(super) fn new(parameters: &'static Parameters, coefficients: Coefficients<'_>) -> Self {
        Self {
            parameters,
            system: System::new(parameters.layer.shape(), coefficients).expect(SIZES_FIT),
        }
    }

    /// Expands a compact public key of the right length.
    pub(crate) fn from_compact(parameters: &'static Parameters, public_key: &[u8]) -> Self {
        with_coefficients(public_key, |coefficients| Self::new(parameters, coefficients))
    }

    pub(crate) fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.parameters.verify_with(message, signature, |s, value| {
            self.system.evaluate_batch_vartime(s, value)
        })
    }

    pub(crate) fn claims(&self) -> Claims<'_> {
        Claims { system: &self.system, points: Vec::new(), targets: Vec::new(), values: Vec::new() }
    }
}

/// Signatures that wait to be checked together.
pub(crate) struct Claims<'a> {
    system: &'a System,
    points: Vec<u8>,
    targets: Vec<u8>,
    values: Vec<u8>,
}

impl Claims<'_> {
    /// Adds a signature of the right length.
    pub(crate) fn push(&mut self, message: &[u8], signature: &[u8]) {
        let start = self.targets.len();
        self.targets.resize(start + self.system.shape().entry_len(), 0);
        self.points.extend_from_slice(read_claim(message, signature, &mut self.targets[start..]));
    }

    /// Tells `reject` the position of each false claim, and forgets them all.
    pub(crate) fn settle(&mut self, reject: &mut dyn FnMut(usize)) {
        self.values.resize(self.targets.len(), 0);
        self.system.evaluate_batch_vartime(&self.points, &mut self.values).expect(SIZES_FIT);
        let len = self.system.shape().entry_len();
        for (index, (value, t)) in self.values.chunks(len).zip(self.targets.chunks(len)).enumerate()
        {
            if value != t {
                reject(index);
            }
        }
        self.points.clear();
        self.targets.clear();
    }
}
