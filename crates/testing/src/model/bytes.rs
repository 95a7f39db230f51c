//! How the schemes of the papers draw elements from a seed, and encode them.

use mq_field::{Field, PrimeField};
use sha2::{Digest, Sha256};

/// The bytes of one role of one seed.
pub(super) struct Stream(Box<dyn Iterator<Item = u8>>);

impl Stream {
    pub(super) fn new(seed: &[u8], role: u8, index: usize) -> Self {
        let label = [seed, &[role, index as u8]].concat();
        let block =
            move |counter: u32| Sha256::digest([&label[..], &counter.to_be_bytes()].concat());
        Self(Box::new((0..).flat_map(block)))
    }

    /// The remainder of the first number of `len` bytes that is below the largest multiple of `bound`.
    fn below(&mut self, len: u32, bound: usize) -> usize {
        loop {
            let number =
                (0..len).map(|i| usize::from(self.0.next().unwrap()) << (8 * i)).sum::<usize>();
            if number < 256usize.pow(len) / bound * bound {
                return number % bound;
            }
        }
    }

    pub(super) fn bytes(&mut self, len: usize) -> Vec<u8> {
        self.0.by_ref().take(len).collect()
    }

    /// Those of whole bytes, lowest first.
    pub(super) fn bits<F: Field>(&mut self, len: usize) -> Vec<F> {
        let bits = |byte: u8| (0..8).map(move |i| F::from_number((byte >> i & 1).into()));
        self.bytes(len / 8).into_iter().flat_map(bits).collect()
    }

    pub(super) fn element<F: Field>(&mut self) -> F {
        F::from_number(self.below(1, order::<F>()) as u128)
    }

    pub(super) fn elements<F: Field>(&mut self, len: usize) -> Vec<F> {
        (0..len).map(|_| self.element()).collect()
    }

    pub(super) fn nonzero<F: Field>(&mut self) -> F {
        std::iter::repeat_with(|| self.element()).find(|&element| element != F::ZERO).unwrap()
    }

    pub(super) fn shuffled(&mut self, items: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut items: Vec<_> = items.collect();
        for i in (1..items.len()).rev() {
            items.swap(i, self.below(2, i + 1));
        }
        items
    }
}

pub(super) fn order<F: Field>() -> usize {
    usize::from(F::CHARACTERISTIC).pow(F::DEGREE as u32)
}

pub(super) fn number<F: Field>(element: F) -> usize {
    let digits = (0..F::DEGREE).map(|i| usize::from(element.coordinate(i).to_u8()));
    digits.rfold(0, |number, digit| number * usize::from(F::CHARACTERISTIC) + digit)
}

/// Numbers of `bits` each, from the lowest bit up.
pub(super) fn pack_bits(numbers: impl IntoIterator<Item = usize>, bits: usize) -> Vec<u8> {
    let all: Vec<_> =
        numbers.into_iter().flat_map(|n| (0..bits).map(move |i| n >> i & 1)).collect();
    all.chunks(8).map(|byte| byte.iter().rfold(0, |sum, &bit| 2 * sum + bit as u8)).collect()
}

/// The encoding of `vectors`.
pub fn encode<F: Field>(vectors: &[Vec<F>]) -> Vec<u8> {
    if F::CHARACTERISTIC == 2 {
        return pack_bits(vectors.concat().into_iter().map(number), F::DEGREE);
    }
    let base31 = |digits: &[F]| digits.iter().rfold(0, |sum, &digit| 31 * sum + number(digit));
    pack_bits(vectors.concat().chunks(3).map(base31), 16)
}
