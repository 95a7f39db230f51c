//! The calls that `speed` times on a graphics card.

use std::sync::OnceLock;

use anyhow::{Error, Result};
use mq_gpu::{Batch, Gpu, Quad};
use mq_quad::insecure::{Quad2e32_32, Quad2e32_48};
use mq_quad::{ParameterSet, Quad2e32_64};

use super::Operation;
use crate::terminal;

/// The streams, and the bytes of each in one call.
const LOADS: [(&str, usize, usize); 2] =
    [("keystream", 1, 256 * 1024), ("keystream-batch", 4096, 8 * 1024)];

/// Those of the set called `name`. If there is no card, this says so once and gives none.
pub fn operations(name: &str) -> Result<Vec<Operation>> {
    static GPU: OnceLock<Option<Gpu>> = OnceLock::new();
    let instance = match name {
        Quad2e32_32::NAME => Quad2e32_32::instance(),
        Quad2e32_48::NAME => Quad2e32_48::instance(),
        Quad2e32_64::NAME => Quad2e32_64::instance(),
        _ => return Ok(Vec::new()),
    };
    let explain = |error| terminal::report(&Error::from(error).context("the GPU is left out"));
    let Some(gpu) = GPU.get_or_init(|| Gpu::new().map_err(explain).ok()) else {
        return Ok(Vec::new());
    };
    let (quad, key) = (Quad::new(gpu, instance)?, vec![0x42; instance.key_len()]);
    let operation = |(name, streams, len): (_, usize, usize)| {
        let mut batch = Batch::new(&quad, (0..streams as u128).map(|i| (&key, i.to_le_bytes())))?;
        let mut buffers = vec![vec![0; len]; streams];
        let run = move |_| Ok(batch.try_apply_keystreams(&mut buffers)?);
        Ok(Operation { name, per_call: streams * len, run: Box::new(run) })
    };
    LOADS.into_iter().map(operation).collect()
}
