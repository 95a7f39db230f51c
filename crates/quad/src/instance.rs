//! The public systems, and what they do to states.

use alloc::{format, vec};
use core::fmt;

use mq_arch::Secrecy;
use mq_eval::{Error as SystemError, QuadraticSystem};
use mq_field::{Field, packed};
use sha2::{Digest, Sha256};

use crate::Error;

/// The most bytes in an IV.
const MAX_IV_LEN: usize = 64;

/// All that is public in one QUAD: four systems, the length of an IV and the number of blank clocks.
#[derive(Clone)]
pub struct Instance<F: Field> {
    pub(crate) p: QuadraticSystem<F>,
    pub(crate) q: QuadraticSystem<F>,
    /// S0 and S1.
    pub(crate) s: [QuadraticSystem<F>; 2],
    pub(crate) iv_len: usize,
    pub(crate) blank_clocks: usize,
}

/// Lends wiped working memory. Much of it goes on the heap, since the evaluator below needs the stack.
pub(crate) fn with_scratch<const N: usize>(
    lens: [usize; N],
    work: impl FnOnce([&mut [u8]; N]) -> Result<(), SystemError>,
) -> Result<(), SystemError> {
    Secrecy::Secret.with_scratch_below(4096, lens, work)
}

/// MGF1 with SHA-256: the digests of `label` and a counter of four big-endian bytes, end to end.
fn expand(label: &str, bytes: &mut [u8]) {
    let labelled = Sha256::new_with_prefix(label);
    for (chunk, counter) in bytes.chunks_mut(32).zip(0u32..) {
        let digest = labelled.clone().chain_update(counter.to_be_bytes()).finalize();
        chunk.copy_from_slice(&digest[..chunk.len()]);
    }
}

impl<F: Field> Instance<F> {
    /// Every string of bytes must be a state, and uniform elements must give uniform bytes.
    fn check_sizes(n: usize, r: usize, iv_len: usize) -> Result<(), SystemError> {
        SystemError::check_range("the bytes in an IV", 1, MAX_IV_LEN, iv_len)?;
        let fills_bytes = |len: usize| {
            len > 0 && len.checked_mul(F::DEGREE) == packed::len::<F>(len).checked_mul(8)
        };
        if F::CHARACTERISTIC != 2 {
            Err(SystemError::Unsupported("QUAD needs a field of characteristic 2"))
        } else if !fills_bytes(n) || !fills_bytes(r) {
            Err(SystemError::Unsupported("the state and the output must each fill whole bytes"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn assemble(
        [p, q, s0, s1]: [QuadraticSystem<F>; 4],
        iv_len: usize,
    ) -> Result<Self, Error> {
        let n = p.variables();
        Self::check_sizes(n, q.equations(), iv_len)?;
        for system in [&q, &s0, &s1] {
            SystemError::check_dimension("the variables of Q, S0 and S1", n, system.variables())?;
        }
        for system in [&p, &s0, &s1] {
            SystemError::check_dimension("the equations of P, S0 and S1", n, system.equations())?;
        }
        Ok(Self { p, q, s: [s0, s1], iv_len, blank_clocks: 8 * iv_len })
    }

    pub(crate) fn derive(name: &str, n: usize, r: usize, iv_len: usize) -> Result<Self, Error> {
        Self::check_sizes(n, r, iv_len)?;
        let mut entries = vec![0; QuadraticSystem::<F>::packed_len(n, n.max(r))?];
        let mut system = |role: &str, equations: usize| {
            let entries = &mut entries[..QuadraticSystem::<F>::packed_len(n, equations)?];
            expand(&format!("mq/{name}/{role}"), entries);
            QuadraticSystem::from_packed(n, equations, entries)
        };
        Self::assemble(
            [system("P", n)?, system("Q", r)?, system("S0", n)?, system("S1", n)?],
            iv_len,
        )
    }

    /// P, Q, S0 and S1.
    pub fn systems(&self) -> [&QuadraticSystem<F>; 4] {
        [&self.p, &self.q, &self.s[0], &self.s[1]]
    }

    /// The bytes in a key, and in a state.
    pub fn key_len(&self) -> usize {
        packed::len::<F>(self.p.variables())
    }

    /// The bytes in an IV.
    pub fn iv_len(&self) -> usize {
        self.iv_len
    }

    /// The clocks whose output is discarded, at the end of the IV set-up.
    pub fn blank_clocks(&self) -> usize {
        self.blank_clocks
    }

    /// The bytes of keystream that one clock gives.
    pub fn block_len(&self) -> usize {
        packed::len::<F>(self.q.equations())
    }

    /// Turns keys into the first states of their keystreams. Both `states` and `ivs` lie end to end.
    ///
    /// The IVs are public, so they may choose the system and the order in which the states are visited.
    pub(crate) fn set_up(&self, states: &mut [u8], ivs: &[u8]) -> Result<(), SystemError> {
        let (state_len, layer_len) = (self.key_len(), states.len());
        with_scratch([2 * layer_len], |[layers]| {
            for bit in 0..8 * self.iv_len {
                let (points, values) = layers.split_at_mut(layer_len);
                for (choice, system) in (0..).zip(&self.s) {
                    let is_chosen = |iv: &[u8]| iv[bit / 8] >> (bit % 8) & 1 == choice;
                    let mut len = 0;
                    for (state, _) in states
                        .chunks(state_len)
                        .zip(ivs.chunks(self.iv_len))
                        .filter(|(_, iv)| is_chosen(iv))
                    {
                        points[len..len + state_len].copy_from_slice(state);
                        len += state_len;
                    }
                    if len > 0 {
                        system.evaluate_packed(&points[..len], &mut values[..len])?;
                    }
                    let chosen = states
                        .chunks_mut(state_len)
                        .zip(ivs.chunks(self.iv_len))
                        .filter(|(_, iv)| is_chosen(iv));
                    chosen
                        .zip(values.chunks(state_len))
                        .for_each(|((state, _), value)| state.copy_from_slice(value));
                }
            }
            (0..self.blank_clocks).try_for_each(|_| {
                layers[..layer_len].copy_from_slice(states);
                self.p.evaluate_packed(&layers[..layer_len], states)
            })
        })
    }

    /// Clocks `count` streams. `layers` starts with their states, and gets those after each clock.
    /// `blocks` gets the output of each stream's first clock, then of each one's second, and so on.
    ///
    /// Only P has to wait for its own result. Q then takes all the states in a few passes.
    pub(crate) fn clock(
        &self,
        count: usize,
        layers: &mut [u8],
        blocks: &mut [u8],
    ) -> Result<(), SystemError> {
        self.p.iterate_packed(count, layers)?;
        self.q.evaluate_packed(&layers[..layers.len() - count * self.key_len()], blocks)
    }
}

impl<F: Field> fmt::Debug for Instance<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "QUAD(2^{}, {}, {})", F::DEGREE, self.p.variables(), self.q.equations())
    }
}
