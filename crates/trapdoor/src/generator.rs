//! Elements and permutations from a seed.

use core::convert::Infallible;

use mq_field::Field;

/// The first 32 bits after the point, of the square roots of the first eight primes.
const SHA256_START: [u32; 8] = {
    let (mut words, mut i) = ([2, 3, 5, 7, 11, 13, 17, 19], 0);
    while i < words.len() {
        words[i] = ((words[i] as u128) << 64).isqrt() as u32;
        i += 1;
    }
    words
};

/// What a [`Generator`] expands.
pub type Seed = [u8; 32];

/// What a stream is for. One seed gives unrelated streams for different roles.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Role {
    /// The map S.
    Input = b'S',
    /// The map T.
    Output = b'T',
    /// One part of the central map.
    Central = b'Q',
    /// The value that a message is hashed to.
    Target = b'H',
    /// The free choices in one try of a private map.
    Vinegar = b'V',
    /// The randomness of a solver in one try.
    Solver = b'R',
}

/// MGF1 with SHA-256 of seed ‖ role ‖ index: the digests of those 34 bytes and a counter of four
/// big-endian bytes, end to end.
///
/// It is small enough for a sensor node, and any stream can be started again at no cost. It does not
/// wipe itself on drop: the trapdoors wipe the stack on which they use it.
#[derive(Clone)]
pub struct Generator<'a> {
    seed: &'a Seed,
    label: [u8; 2],
    counter: u32,
    block: [u8; 32],
    used: usize,
}

impl<'a> Generator<'a> {
    /// The stream of `seed` for this `role`, of which `index` numbers the layer or the try.
    #[inline]
    pub fn new(seed: &'a Seed, role: Role, index: u8) -> Self {
        Self { seed, label: [role as u8, index], counter: 0, block: [0; 32], used: 32 }
    }

    /// The input is one padded block. A whole hasher would take twice the stack.
    #[inline(never)]
    fn refill(&mut self) {
        let (mut state, mut input) = (SHA256_START, [0; 64]);
        input[..32].copy_from_slice(self.seed);
        input[32..34].copy_from_slice(&self.label);
        input[34..38].copy_from_slice(&self.counter.to_be_bytes());
        input[38] = 0x80;
        input[62..].copy_from_slice(&(38 * 8u16).to_be_bytes());
        sha2::block_api::compress256(&mut state, core::slice::from_ref(&input));
        self.block = bytemuck::cast(state.map(u32::to_be));
        (self.counter, self.used) = (self.counter.wrapping_add(1), 0);
    }

    #[inline]
    fn fill(&mut self, bytes: &mut [u8]) {
        for byte in bytes {
            if self.used == self.block.len() {
                self.refill();
            }
            *byte = self.block[self.used % 32];
            self.used += 1;
        }
    }

    /// The next [sample](Field::sample).
    #[inline]
    pub fn element<F: Field>(&mut self) -> F {
        let Ok(element) = F::sample(&mut |bytes| {
            self.fill(bytes);
            Ok::<_, Infallible>(())
        });
        element
    }

    /// Overwrites each of `elements` with the next.
    #[inline]
    pub fn fill_elements<F: Field>(&mut self, elements: &mut [F]) {
        elements.iter_mut().for_each(|element| *element = self.element());
    }

    /// Does the same for a whole matrix, row after row, and several times faster.
    #[cfg(feature = "alloc")]
    pub(crate) fn matrix<F: crate::Element>(
        &mut self,
        rows: usize,
        columns: usize,
    ) -> Result<mq_field::Matrix<F>, mq_field::Error> {
        let mut matrix = mq_field::Matrix::zero(rows, columns)?;
        self.fill_small(matrix.elements_mut());
        Ok(matrix)
    }

    /// Does as [`fill_elements`](Self::fill_elements), a block at a time. Such an element is the
    /// remainder of the first byte that is below the largest multiple of their number.
    pub(crate) fn fill_small<F: crate::Element>(&mut self, elements: &mut [F]) {
        let order = const { mq_field::Packing::of::<F>().order() };
        let (bytes, mut count): (&mut [u8], _) = (bytemuck::cast_slice_mut(elements), 0);
        while count < bytes.len() {
            if self.used == self.block.len() {
                self.refill();
            }
            let next =
                &self.block[self.used..self.block.len().min(self.used + bytes.len() - count)];
            for &byte in next {
                bytes[count] = byte;
                count += usize::from(usize::from(byte) < 256 - 256 % order);
            }
            self.used += next.len();
        }
        bytes.iter_mut().for_each(|byte| *byte = (u16::from(*byte) % order as u16) as u8);
    }

    /// The next element that is not zero.
    #[inline]
    pub fn nonzero<F: Field>(&mut self) -> F {
        loop {
            let element = self.element();
            if element != F::ZERO {
                return element;
            }
        }
    }

    /// Takes little-endian 16-bit numbers until one is below the largest multiple of `bound` that is
    /// at most 2¹⁶, and returns its remainder.
    fn below(&mut self, bound: u32) -> usize {
        loop {
            let mut bytes = [0; 2];
            self.fill(&mut bytes);
            let number = u32::from(u16::from_le_bytes(bytes));
            if number - number % bound + bound <= 1 << 16 {
                return (number % bound) as usize;
            }
        }
    }

    /// For each i from the last down to 1, swaps item i with a random one of those up to it.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|i| items.swap(i, self.below(i as u32 + 1)));
    }
}

infallible_rng!(Generator<'_>);

impl zeroize::Zeroize for Generator<'_> {
    fn zeroize(&mut self) {
        self.block[..].zeroize();
    }
}
