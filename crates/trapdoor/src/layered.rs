//! Layers of oil and vinegar: UOV, Rainbow, TTS, enTTS and amTTS.
//!
//! The variables are v *vinegar* ones and then those of each layer. A layer has as many equations as it
//! has *new* variables. They use no later variable and no product of two new ones, so once the earlier
//! variables are known they are linear. To invert the central map, draw the vinegar and solve each layer
//! in turn; if one is singular, draw again. The schemes differ only in which terms they have.
//!
//! ```
//! use mq_field::{Field, Gf31};
//! use mq_trapdoor::layered::{Design, Key, Solver, Trapdoor};
//!
//! let design = Design::rainbow(5, &[3, 4])?;
//! let trapdoor = Trapdoor::<Gf31>::new(Key::new(&design, &[7; 32])?)?;
//!
//! let (target, mut preimage) = ([Gf31::ONE; 7], [Gf31::ZERO; 12]);
//! trapdoor.private_map(Solver::Gauss, &target, &[8; 32], &mut preimage)?;
//! assert_eq!(trapdoor.public_map().evaluate(&preimage)?, target);
//! # Ok::<(), mq_trapdoor::Error>(())
//! ```
//!
//! A [`Key`] is a few bytes, and schedules the rest while it works. A [`Trapdoor`] stores it all.

#[cfg(feature = "alloc")]
mod central;
mod circulant;
mod design;
mod key;
mod scheduled;
#[cfg(feature = "alloc")]
mod solver;
mod terms;
#[cfg(feature = "alloc")]
mod trapdoor;

#[cfg(feature = "alloc")]
pub use central::Central;
pub use design::{Design, Layer};
pub use key::Key;
#[cfg(feature = "alloc")]
pub use solver::Solver;
#[cfg(feature = "alloc")]
pub use trapdoor::{Attempt, Trapdoor};
