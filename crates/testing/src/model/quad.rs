//! QUAD, as its manual defines it, with one element a word.

use sha2::{Digest, Sha256};

/// The polynomial of GF(2).
pub const GF2: u64 = 0b11;
/// x³² + x²² + x² + x + 1.
pub const GF2E32: u64 = 0x1_0040_0007;

/// For each monomial, its coefficient in each equation.
pub type System = Vec<Vec<u32>>;

/// One QUAD over GF(2)\[x\] modulo `polynomial`.
#[derive(Clone, Debug)]
pub struct Quad {
    /// Bit i is the coefficient of xⁱ. The degree is at most 32.
    pub polynomial: u64,
    /// P, Q, S0 and S1.
    pub systems: [System; 4],
    /// The clocks after each bit of the IV has been taken in, if not one for each bit.
    pub blank_clocks: Option<usize>,
}

/// Cuts `bytes` into elements of `bits` bits, lowest bit first.
fn elements(bits: usize, bytes: &[u8]) -> Vec<u32> {
    let bit = |place: usize| u32::from(bytes[place / 8] >> (place % 8) & 1);
    (0..8 * bytes.len() / bits).map(|i| (0..bits).map(|b| bit(i * bits + b) << b).sum()).collect()
}

/// The inverse of [`elements`].
fn bytes(bits: usize, elements: &[u32]) -> Vec<u8> {
    let bit = |place: usize| (elements[place / bits] >> (place % bits) & 1) as u8;
    (0..elements.len() * bits / 8).map(|i| (0..8).map(|b| bit(8 * i + b) << b).sum()).collect()
}

impl Quad {
    /// Expands the systems of `name`, with a state of `n` elements and `r` elements of output.
    pub fn new(name: &str, polynomial: u64, n: usize, r: usize) -> Self {
        let bits = polynomial.ilog2() as usize;
        let system = |(role, equations): (&str, usize)| {
            let label = format!("mq/{name}/{role}");
            let digest =
                |counter: u32| Sha256::digest([label.as_bytes(), &counter.to_be_bytes()].concat());
            let len = (n + 1) * (n + 2) / 2 * equations * bits / 8;
            let stream: Vec<u8> = (0..).flat_map(digest).take(len).collect();
            elements(bits, &stream).chunks(equations).map(<[u32]>::to_vec).collect()
        };
        let systems = [("P", n), ("Q", r), ("S0", n), ("S1", n)].map(system);
        Self { polynomial, systems, blank_clocks: None }
    }

    /// Adds `scalar` times `vector` to `sum`, by shifting and adding.
    fn add_scaled(&self, sum: &mut [u32], mut scalar: u32, vector: &[u32]) {
        for b in 0..self.polynomial.ilog2() {
            if scalar != 0 {
                sum.iter_mut()
                    .zip(vector)
                    .for_each(|(sum, element)| *sum ^= scalar & (element >> b & 1).wrapping_neg());
            }
            let shifted = u64::from(scalar) << 1;
            scalar = shifted.min(shifted ^ self.polynomial) as u32;
        }
    }

    /// With one more variable that is 1, the monomials are xᵢ·xⱼ for each i and each j ≥ i.
    fn evaluate(&self, system: &System, point: &[u32]) -> Vec<u32> {
        let (x, mut entries, mut value) =
            ([point, &[1]].concat(), system.iter(), vec![0; system[0].len()]);
        for i in 0..x.len() {
            let mut monomials = vec![0; x.len() - i];
            self.add_scaled(&mut monomials, x[i], &x[i..]);
            for monomial in monomials {
                self.add_scaled(&mut value, monomial, entries.next().unwrap());
            }
        }
        value
    }

    /// The first `len` bytes of keystream.
    pub fn keystream(&self, key: &[u8], iv: &[u8], len: usize) -> Vec<u8> {
        let ([p, q, s0, s1], bits) = (&self.systems, self.polynomial.ilog2() as usize);
        let mut x = elements(bits, key);
        for bit in elements(1, iv) {
            x = self.evaluate(if bit == 0 { s0 } else { s1 }, &x);
        }
        for _ in 0..self.blank_clocks.unwrap_or(8 * iv.len()) {
            x = self.evaluate(p, &x);
        }
        let mut output = Vec::new();
        while output.len() < len {
            output.extend(bytes(bits, &self.evaluate(q, &x)));
            x = self.evaluate(p, &x);
        }
        output.truncate(len);
        output
    }
}
