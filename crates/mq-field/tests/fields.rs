//! Single elements.

use mq_field::{Field, Gf2k, Gf16, Gf256};
use mq_testing::{field_laws, model};

type Gf2 = Gf2k<1, 1>;
type Gf128 = Gf2k<7, 0b11>;
type Gf2e32 = Gf2k<32, 0x8d, u32>;
type Gf2e127 = Gf2k<127, 0b11, u128>;
type Gf2e128 = Gf2k<128, 0x87, u128>;

field_laws!(gf2: Gf2, order_minus_one = 1, any::<u8>().prop_map(Gf2::new));
field_laws!(gf16: Gf16, order_minus_one = 15, any::<u8>().prop_map(Gf16::new));
field_laws!(gf128: Gf128, order_minus_one = 127, any::<u8>().prop_map(Gf128::new));
field_laws!(gf256: Gf256, order_minus_one = 255, any::<u8>().prop_map(Gf256::new));
field_laws!(gf2e32: Gf2e32, order_minus_one = u32::MAX.into(), any::<u32>().prop_map(Gf2e32::new));
field_laws!(gf2e127: Gf2e127, order_minus_one = u128::MAX >> 1, any::<u128>().prop_map(Gf2e127::new));
field_laws!(gf2e128: Gf2e128, order_minus_one = u128::MAX, any::<u128>().prop_map(Gf2e128::new));

/// FIPS 197, section 4.2.
#[test]
fn gf256_is_the_aes_field() {
    assert_eq!(Gf256::new(0x57) * Gf256::new(0x83), Gf256::new(0xc1));
    assert_eq!(Gf256::new(0x57) * Gf256::new(0x13), Gf256::new(0xfe));
}

#[test]
fn every_product_matches_the_model() {
    for (a, b) in (0..=u16::MAX).map(|pair| pair.to_le_bytes().into()) {
        assert_eq!((Gf256::new(a) * Gf256::new(b)).bits(), model::GF256.mul(a, b));
        assert_eq!((Gf16::new(a) * Gf16::new(b)).bits(), model::GF16.mul(a & 15, b & 15));
    }
}
