//! Broken and weak sets, and QUAD with your own sizes and systems. For study only.
//!
//! An [`Instance`] can be made and changed at run time, and gives a [`Keystream`]:
//!
//! ```
//! use mq_quad::cipher::StreamCipher;
//! use mq_quad::insecure::Quad2e32_32;
//! use mq_quad::ParameterSet;
//!
//! // As Tanaka, Yasuda and Sakurai ran it.
//! let instance = Quad2e32_32::instance().clone().with_blank_clocks(0).with_reduced_base(2)?;
//! instance.keystream(&[0x42; 128], &[0; 16])?.apply_keystream(&mut [0; 100]);
//! # Ok::<(), mq_quad::Error>(())
//! ```
//!
//! To use one with a [`Cipher`](crate::Cipher), a [`Batch`](crate::Batch) or a
//! [`QuadRng`](crate::QuadRng), make it a [`ParameterSet`](crate::ParameterSet). The two sizes must be
//! those of the instance, or the constructors that take arrays panic.
//!
//! ```
//! use std::sync::LazyLock;
//!
//! use mq_quad::cipher::consts::{U4, U6};
//! use mq_quad::insecure::{Instance, mq_field::Gf4};
//! use mq_quad::{Batch, ParameterSet};
//!
//! #[derive(Clone, Copy, Debug)]
//! struct Toy;
//!
//! impl ParameterSet for Toy {
//!     const NAME: &str = "toy";
//!     type Field = Gf4;
//!     type KeySize = U6;
//!     type IvSize = U4;
//!
//!     fn instance() -> &'static Instance<Gf4> {
//!         static TOY: LazyLock<Instance<Gf4>> =
//!             LazyLock::new(|| Instance::from_name("toy", 24, 8, 4).unwrap());
//!         &TOY
//!     }
//! }
//!
//! assert_eq!(Batch::<Toy>::new([(b"secret", b"iv 1"), (b"secret", b"iv 2")])?.len(), 2);
//! # Ok::<(), mq_quad::Error>(())
//! ```

use cipher::consts::{U16, U20, U128, U192};
use mq_eval::{Monomial, QuadraticSystem};
use mq_field::{Field, Gf2, Gf2e32, Gf16, Gf256};

use crate::Error;
pub use crate::instance::Instance;
pub use crate::keystream::Keystream;
pub use {mq_eval, mq_field};

parameter_sets! {
    /// QUAD(2, 128, 128). Too small: solving its systems takes at most 2¹¹⁸ steps.
    Quad2_128 = "quad-2-128": Gf2, 128, U16, U16;
    /// QUAD(16, 40, 40). Weak: XL breaks it in about 2⁹⁵ products, and its underlying problem in 2⁶⁸.
    Quad16_40 = "quad-16-40": Gf16, 40, U20, U16;
    /// QUAD(256, 20, 20). Broken by XL in 2⁶⁶ cycles (Yang, Chen, Bernstein and Chen, 2007).
    Quad256_20 = "quad-256-20": Gf256, 20, U20, U16;
    /// QUAD(2³², 32, 32). Weak: XL breaks it in about 2⁸³ products, and its underlying problem in 2⁵⁹.
    Quad2e32_32 = "quad-2e32-32": Gf2e32, 32, U128, U16;
    /// QUAD(2³², 48, 48). Weak: XL breaks it in about 2¹⁰⁹ products.
    Quad2e32_48 = "quad-2e32-48": Gf2e32, 48, U192, U16;
}

impl<F: Field> Instance<F> {
    /// QUAD with a state of `n` elements and `r` elements of output a clock, whose systems are expanded
    /// from `name` as those of the named sets are.
    ///
    /// # Errors
    ///
    /// Unless `F` has characteristic 2, both `n` and `r` elements fill whole bytes, `iv_len` is from 1 to
    /// 64 bytes, and the systems are within the limits of a [`QuadraticSystem`].
    pub fn from_name(name: &str, n: usize, r: usize, iv_len: usize) -> Result<Self, Error> {
        Self::derive(name, n, r, iv_len)
    }

    /// QUAD with the `systems` P, Q, S0 and S1.
    ///
    /// # Errors
    ///
    /// The same, and unless all have the same n variables and all but Q have n equations.
    pub fn from_systems(systems: [QuadraticSystem<F>; 4], iv_len: usize) -> Result<Self, Error> {
        Self::assemble(systems, iv_len)
    }

    /// Sets how many clocks end the IV set-up with their output discarded. The default is one for each
    /// bit of the IV, and Tanaka, Yasuda and Sakurai have none.
    pub fn with_blank_clocks(self, blank_clocks: usize) -> Self {
        Self { blank_clocks, ..self }
    }

    /// The variable-base reduction of Tanaka, Yasuda and Sakurai, whose effect on security is unknown:
    /// each polynomial loses all its terms in `k` of the variables.
    ///
    /// Counting from 1, polynomial j loses xᵢ if (i + j + 1) mod (n/k) = 0, where k divides n, and
    /// otherwise if (k·(i − 1) + j) mod n ≥ n − k. That shortens a GPU's sums. Here the coefficients
    /// become zeros, and the time stays the same.
    ///
    /// # Errors
    ///
    /// Unless `k` is less than n.
    pub fn with_reduced_base(self, k: usize) -> Result<Self, Error> {
        let n = self.p.variables();
        mq_eval::Error::check_range("the variables removed", 0, n - 1, k)?;
        let is_removed = |variable: usize, equation: usize| {
            let (i, j) = (variable + 1, equation + 1);
            if n.is_multiple_of(k) {
                (i + j + 1) % (n / k) == 0
            } else {
                (k * (i - 1) + j) % n >= n - k
            }
        };
        let reduce = |system: &QuadraticSystem<F>| {
            let mut coefficients = system.coefficients();
            for (row, monomial) in Monomial::all(n).enumerate() {
                let (a, b) = match monomial {
                    Monomial::Quadratic(a, b) => (a, b),
                    Monomial::Linear(a) => (a, a),
                    Monomial::Constant => continue,
                };
                for (equation, coefficient) in coefficients.row_mut(row).iter_mut().enumerate() {
                    if is_removed(a, equation) || is_removed(b, equation) {
                        *coefficient = F::ZERO;
                    }
                }
            }
            QuadraticSystem::from_coefficients(n, system.equations(), coefficients.elements())
        };
        let [p, q, s0, s1] = self.systems().map(reduce);
        Ok(Self { p: p?, q: q?, s: [s0?, s1?], ..self })
    }

    /// Sets up the stream of `key` and `iv`.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] and [`Error::IvLength`].
    pub fn keystream(&self, key: &[u8], iv: &[u8]) -> Result<Keystream<'_, F>, Error> {
        Keystream::start(self, key, iv)
    }
}
