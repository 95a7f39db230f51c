//! The dense encodings over GF(31).

use mq_field::base31::{digits_of_word, pack, packed_len, unpack, word_of_digits};
use mq_field::{Error, Gf31};
use proptest::prelude::*;

#[test]
fn exactly_the_numbers_in_range_unpack() {
    for (count, limit) in [(1, 31), (2, 961), (3, 29_791)] {
        for number in 0..=u16::MAX {
            let (bytes, mut digits) =
                (&number.to_le_bytes()[..packed_len(count)], [Gf31::new(7); 3]);
            let result = unpack(bytes, &mut digits[..count]);
            if number < limit {
                assert_eq!(
                    (result, &digits[..count]),
                    (
                        Ok(()),
                        &[1, 31, 961].map(|unit| Gf31::new((number / unit % 31) as u8))[..count]
                    )
                );
            } else {
                assert_eq!(
                    (result, digits),
                    (Err(Error::Encoding { what: "base-31 digits" }), [Gf31::new(7); 3])
                );
            }
        }
    }
}

#[test]
fn two_numbers_out_of_range_do_not_cancel() {
    for count in [4, 6] {
        assert!(unpack(&[0xff; 4], &mut [Gf31::new(0); 6][..count]).is_err());
    }
}

proptest! {
    #![proptest_config(mq_testing::seeded(512))]

    #[test]
    fn vectors_survive(digits in prop::collection::vec((0..31u8).prop_map(Gf31::new), 0..20)) {
        let (mut bytes, mut found) = (vec![0; packed_len(digits.len())], vec![Gf31::new(0); digits.len()]);
        pack(&digits, &mut bytes).unwrap();
        unpack(&bytes, &mut found).unwrap();
        prop_assert_eq!(&found, &digits);
        bytes.push(0);
        prop_assert!(pack(&digits, &mut bytes).is_err() && unpack(&bytes, &mut found).is_err());
    }

    #[test]
    fn thirteen_digits_are_a_word_or_an_error(number in prop_oneof![0..31u128.pow(13), (1u128 << 64) - 99..(1 << 64) + 99]) {
        let digits = std::array::from_fn(|i| Gf31::new((number / 31u128.pow(i as u32) % 31) as u8));
        prop_assert_eq!(word_of_digits(&digits).ok(), u64::try_from(number).ok());
        if let Ok(word) = u64::try_from(number) {
            prop_assert_eq!(digits_of_word(word), digits);
        }
    }
}
