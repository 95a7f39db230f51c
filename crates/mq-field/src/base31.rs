//! Dense encodings of vectors over GF(31). Digits go lowest first, and integers are little-endian.

use crate::{Error, Field, Gf31};

const OUT_OF_RANGE: Error = Error::Encoding { what: "base-31 digits" };

/// The bytes that [`pack`] writes: two for each three digits, and as few as will do for the rest.
pub const fn packed_len(digits: usize) -> usize {
    digits / 3 * 2 + digits % 3
}

/// Writes each three `digits` as a 16-bit number. One digit left over takes a byte, and two take two.
///
/// # Errors
///
/// Unless `bytes` has the [`packed_len`].
pub fn pack(digits: &[Gf31], bytes: &mut [u8]) -> Result<(), Error> {
    Error::check_length("the packed digits", packed_len(digits.len()), bytes)?;
    for (digits, bytes) in digits.chunks(3).zip(bytes.chunks_mut(2)) {
        bytes.copy_from_slice(&number(digits).to_le_bytes()[..bytes.len()]);
    }
    Ok(())
}

/// Undoes [`pack`].
///
/// # Errors
///
/// For all bytes that `pack` does not write. Only whether that is so is revealed.
pub fn unpack(bytes: &[u8], digits: &mut [Gf31]) -> Result<(), Error> {
    Error::check_length("the packed digits", packed_len(digits.len()), bytes)?;
    let numbers = || {
        bytes
            .chunks(2)
            .map(|bytes| bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let excess = numbers().zip(digits.chunks(3)).fold(0, |excess, (number, digits)| {
        excess | split(number, &mut [Gf31::ZERO; 3][..digits.len()])
    });
    if excess != 0 {
        return Err(OUT_OF_RANGE);
    }
    numbers().zip(digits.chunks_mut(3)).for_each(|(number, digits)| _ = split(number, digits));
    Ok(())
}

/// The digits of `word`. Thirteen hold any 64 bits, which is how bytes become a vector.
pub fn digits_of_word(word: u64) -> [Gf31; 13] {
    let mut digits = [Gf31::ZERO; 13];
    split(word, &mut digits);
    digits
}

/// Undoes [`digits_of_word`].
///
/// # Errors
///
/// If the number needs more than 64 bits, as a quarter of them do.
pub fn word_of_digits(digits: &[Gf31; 13]) -> Result<u64, Error> {
    u64::try_from(number(digits)).map_err(|_| OUT_OF_RANGE)
}

fn number(digits: &[Gf31]) -> u128 {
    digits.iter().rfold(0, |number, digit| number * 31 + u128::from(digit.value()))
}

/// Fills `digits` from `number`, and returns the quotient that is left.
fn split(mut number: u64, digits: &mut [Gf31]) -> u64 {
    // 2⁶⁹/31 rounded up is 2⁶⁴ plus this. Multiplying by it divides every word exactly, in constant time.
    const RECIPROCAL: u128 = (1u128 << 69).div_ceil(31) - (1 << 64);
    for digit in digits {
        let quotient =
            ((u128::from(number) + ((u128::from(number) * RECIPROCAL) >> 64)) >> 5) as u64;
        (*digit, number) = (Gf31::new((number - 31 * quotient) as u8), quotient);
    }
    number
}
