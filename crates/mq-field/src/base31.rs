//! Dense encodings of vectors over GF(31). Digits go lowest first, and integers are little-endian.

use crate::{Error, Gf31, Gfp};

const OUT_OF_RANGE: Error = Error::Encoding { what: "base-31 digits" };

/// The bytes that [`pack`] writes: two for each three digits, or fewer than three at the end.
pub const fn packed_len(digits: usize) -> usize {
    digits.div_ceil(3) * 2
}

/// Writes each three `digits` as a 16-bit number.
///
/// # Errors
///
/// Unless `bytes` has the [`packed_len`].
pub fn pack(digits: &[Gf31], bytes: &mut [u8]) -> Result<(), Error> {
    Error::check_length("the packed digits", packed_len(digits.len()), bytes)?;
    let join = |digits: &[Gf31]| {
        digits.iter().rfold(0, |number, digit| number * 31 + u16::from(digit.0)).to_le_bytes()
    };
    let ((triples, rest), numbers) = (digits.as_chunks::<3>(), bytes.as_chunks_mut().0);
    numbers.iter_mut().zip(triples).for_each(|(number, triple)| *number = join(triple));
    if let Some(last) = numbers.get_mut(triples.len()) {
        *last = join(rest);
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
    let (triples, rest) = digits.as_chunks_mut::<3>();
    let (numbers, last) = bytes.as_chunks().0.split_at(triples.len());
    let overflows = |numbers: &[[u8; 2]], digits: usize| {
        let limit = 31u16.pow(digits as u32);
        numbers.iter().fold(false, |any, &number| any | (u16::from_le_bytes(number) >= limit))
    };
    if overflows(numbers, 3) | overflows(last, rest.len()) {
        return Err(OUT_OF_RANGE);
    }
    triples.iter_mut().zip(numbers).for_each(|(triple, &number)| *triple = digits_of(number));
    if let [last] = *last {
        rest.copy_from_slice(&digits_of(last)[..rest.len()]);
    }
    Ok(())
}

/// The digits of a number below 31³. In that range, this product divides by 31 exactly.
#[inline]
fn digits_of(number: [u8; 2]) -> [Gf31; 3] {
    let divide = |number: u32| (number * const { (1u32 << 20).div_ceil(31) }) >> 20;
    let number = u32::from(u16::from_le_bytes(number));
    let (upper, top) = (divide(number), divide(divide(number)));
    [Gfp((number - 31 * upper) as u8), Gfp((upper - 31 * top) as u8), Gfp(top as u8)]
}

/// The digits of `word`. Thirteen hold any 64 bits, which is how bytes become a vector.
pub fn digits_of_word(mut word: u64) -> [Gf31; 13] {
    // 2⁶⁹/31 rounded up is 2⁶⁴ plus this. Multiplying by it divides every word exactly, in constant time.
    const RECIPROCAL: u128 = (1u128 << 69).div_ceil(31) - (1 << 64);
    core::array::from_fn(|_| {
        let quotient = ((u128::from(word) + ((u128::from(word) * RECIPROCAL) >> 64)) >> 5) as u64;
        Gf31::new((core::mem::replace(&mut word, quotient) - 31 * quotient) as u8)
    })
}

/// Undoes [`digits_of_word`].
///
/// # Errors
///
/// If the number needs more than 64 bits, as a quarter of them do.
pub fn word_of_digits(digits: &[Gf31; 13]) -> Result<u64, Error> {
    let number = digits.iter().rfold(0, |number, digit| number * 31 + u128::from(digit.0));
    u64::try_from(number).map_err(|_| OUT_OF_RANGE)
}
