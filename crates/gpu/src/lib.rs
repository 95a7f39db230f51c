//! Quadratic systems over GF(2³²), and the QUAD stream cipher, on any GPU that has Vulkan, Metal or
//! Direct3D 12.
//!
//! ```no_run
//! use mq_gpu::mq_quad::{ParameterSet, Quad2e32_64};
//! use mq_gpu::{Batch, Gpu, Quad};
//!
//! let quad = Quad::new(&Gpu::new()?, Quad2e32_64::instance())?;
//! let key = [0x42; 256];
//! let mut batch = Batch::new(&quad, (0..4096u128).map(|counter| (&key, counter.to_le_bytes())))?;
//! let mut messages = vec![vec![0; 65_536]; 4096];
//! batch.try_apply_keystreams(&mut messages)?;
//! # Ok::<(), mq_gpu::Error>(())
//! ```
//!
//! - A [`Batch`] or a [`Cipher`] gives the keystreams of [`mq_quad`], whose warnings hold here too.
//! - A [`System`] is evaluated at batches of points.
//! - A [`Vector`] is multiplied in one of several [`Form`]s.
//!
//! Every call waits for its result. Except in [`Form::TowerVartime`], no secret chooses a branch or an
//! address, and every buffer is cleared before it is used again or freed.

#![forbid(unsafe_code)]

mod bilinear;
mod buffer;
mod device;
mod error;
mod job;
mod quad;
mod shaders;
mod streams;
mod system;
#[cfg(test)]
mod tests;
mod vector;

pub use device::{Gpu, Options};
pub use error::Error;
pub use quad::Quad;
pub use streams::{Batch, Cipher};
pub use system::System;
pub use vector::{Form, Vector};
pub use {mq_eval, mq_field, mq_quad};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/gpu.md")]
struct Manual;
