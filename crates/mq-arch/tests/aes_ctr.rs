//! The counter stream against a published value and against the `ctr` crate.

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit, KeyIvInit, StreamCipher};
use mq_arch::AesCtr;
use mq_testing::on_every_backend;
use proptest::prelude::*;

/// Blocks 0, 1 and 2 under the zero key: H, the tag and the ciphertext of the first two test cases
/// in McGrew and Viega's specification of GCM.
#[test]
fn matches_the_gcm_test_cases() {
    on_every_backend(|| {
        let mut stream = [0; 48];
        AesCtr::with(&[0; 16], &[0; 16], |mut aes| aes.fill(0, &mut stream));
        let expected = "66e94bd4ef8a2c3b884cfa59ca342b2e58e2fccefa7e3061367f1d57a4e7455a0388dace60b6a392f328c2b971b2fe78";
        assert_eq!(hex::encode(stream), expected);
    });
}

/// Just before each byte of the counter carries, and anywhere.
fn position() -> impl Strategy<Value = u64> {
    let before_carry = (1..=4u32, 0..300u64).prop_map(|(byte, back)| (16 << (8 * byte)) - back);
    prop_oneof![0..200u64, before_carry, 0..1u64 << 36]
}

proptest! {
    #![proptest_config(mq_testing::seeded(128))]

    #[test]
    fn matches_the_ctr_crate(key: [u8; 16], reads in prop::collection::vec((position(), prop_oneof![0..200usize, 0..9000usize]), 1..4)) {
        on_every_backend(|| AesCtr::with(&key, &[0; 16], |mut stream| {
            for &(position, len) in &reads {
                let first_block = u128::from((position / 16) as u32).to_be_bytes();
                let mut expected = vec![0; position as usize % 16 + len];
                ctr::Ctr32BE::<Aes128>::new(&key.into(), &first_block.into()).apply_keystream(&mut expected);

                let mut found = vec![0xff; len];
                stream.fill(position, &mut found);
                assert_eq!(found, expected[position as usize % 16..]);
            }
        }));
    }

    #[test]
    fn the_iv_is_xored_into_each_counter(key: [u8; 16], iv: u128, block in 0..1000u32) {
        let mut expected = (iv ^ u128::from(block)).to_be_bytes().into();
        Aes128::new(&key.into()).encrypt_block(&mut expected);
        on_every_backend(|| {
            let mut found = [0; 16];
            AesCtr::with(&key, &iv.to_be_bytes(), |mut aes| aes.fill(16 * u64::from(block), &mut found));
            assert_eq!(found, expected.0);
        });
    }
}
