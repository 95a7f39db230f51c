//! The decoders of elements and of base-31 vectors accept exactly what their encoders write.

#![no_main]

use mq_field::{Doubled, Field, Gf2, Gf2e32, Gf2k, Gf4, Gf31, Gf31Power, Gf128, Gfp, base31};
use mq_testing::fields::{Gf16Squared, Gf128e37};

/// `is_canonical` judges one byte of an encoding, given its position.
fn element<F: Field>(input: &[u8], is_canonical: impl Fn(usize, u8) -> bool) {
    assert!(input.len() == F::ENCODED_LEN || F::decode(input).is_err());
    let Some(bytes) = input.get(..F::ENCODED_LEN) else { return };
    let decoded = F::decode(bytes);
    assert_eq!(decoded.is_ok(), bytes.iter().enumerate().all(|(i, &byte)| is_canonical(i, byte)));
    if let Ok(element) = decoded {
        let mut again = vec![0; bytes.len()];
        element.encode(&mut again).unwrap();
        assert_eq!(again, bytes);
    }
}

fn vector(bytes: &[u8], len: usize) {
    let fits = |(group, bytes): (usize, &[u8])| {
        let number = bytes.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte));
        number < 31u32.pow((len - 3 * group).min(3) as u32)
    };
    let is_canonical =
        bytes.len() == base31::packed_len(len) && bytes.chunks(2).enumerate().all(fits);
    let (mut digits, mut again) = (vec![Gf31::ZERO; len], vec![0; bytes.len()]);
    assert_eq!(base31::unpack(bytes, &mut digits).is_ok(), is_canonical);
    if is_canonical {
        base31::pack(&digits, &mut again).unwrap();
        assert_eq!(again, bytes);
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    element::<Gf2>(input, |_, byte| byte < 2);
    element::<Doubled<Gf4, 2>>(input, |_, byte| byte < 16);
    element::<Gf128>(input, |_, byte| byte < 128);
    element::<Gf2e32>(input, |_, _| true);
    element::<Gf2k<103, 0x201, u128>>(input, |i, byte| i < 12 || byte < 128);
    element::<Gfp<251>>(input, |_, byte| byte < 251);
    element::<Gf31Power<9>>(input, |_, byte| byte < 31);
    element::<Gf16Squared>(input, |_, byte| byte < 16);
    element::<Gf128e37>(input, |_, byte| byte < 128);

    let digits = input.len() * 3 / 2;
    (digits.saturating_sub(2)..digits + 2).for_each(|len| vector(input, len));
    if let Some(bytes) = input.first_chunk::<13>() {
        let digits = bytes.map(Gf31::new);
        if let Ok(word) = base31::word_of_digits(&digits) {
            assert_eq!(base31::digits_of_word(word), digits);
        }
    }
});
