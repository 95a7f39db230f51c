//! Single elements.

use mq_field::*;
use mq_testing::fields::*;
use mq_testing::model::tower::Tower;
use mq_testing::{Stream, field_laws};

fn gf31_power(degree: usize) -> Tower {
    Tower::Prime(31).extend(degree, &[(0, 31 - 3)])
}

const FLASH: &[(usize, u128)] = &[(12, 1), (10, 1), (2, 1), (0, 1)];

field_laws! {
    gf2: Gf2 = Tower::Prime(2);
    gf4: Gf4 = Tower::binary(2, 3);
    gf8: Gf2k<3, 3> = Tower::binary(3, 3);
    gf16: Gf16 = Tower::binary(4, 3);
    gf128: Gf128 = Tower::binary(7, 3);
    gf256: Gf256 = Tower::binary(8, 0x1b);
    gf2e9: Gf2k<9, 3, u16> = Tower::binary(9, 3);
    gf2e32: Gf2e32 = Tower::binary(32, 0x40_0007);
    gf2e63: Gf2k<63, 3, u64> = Tower::binary(63, 3);
    gf2e64: Gf2k<64, 0x1b, u64> = Tower::binary(64, 0x1b);
    gf2e65: Gf2k<65, 0x4_0001, u128> = Tower::binary(65, 0x4_0001);
    gf2e127_with_a_high_term: Gf2k<127, { 1 << 126 | 1 }, u128> = Tower::binary(127, 1 << 126 | 1);
    gf2e128: Gf2k<128, 0x87, u128> = Tower::binary(128, 0x87);
    gf3: Gfp<3> = Tower::Prime(3);
    gf17: Gfp<17> = Tower::Prime(17);
    gf31: Gf31 = Tower::Prime(31);
    gf127: Gfp<127> = Tower::Prime(127);
    gf251: Gfp<251> = Tower::Prime(251);
    gf49: Extension<Binomial<7, 3>, 2> = Tower::Prime(7).extend(2, &[(0, 4)]);
    gf113e64: Extension<Binomial<113, 3>, 64> = Tower::Prime(113).extend(64, &[(0, 110)]);
    gf31e9: Gf31Power<9> = gf31_power(9);
    gf31e10: Gf31Power<10> = gf31_power(10);
    gf31e15: Gf31Power<15> = gf31_power(15);
    gf31e18: Gf31Power<18> = gf31_power(18);
    gf31e30: Gf31Power<30> = gf31_power(30);
    gf31e54: Gf31Power<54> = gf31_power(54);
    gf31e30_tower: Gf31e30Tower = gf31_power(15).extend(2, &[(0, 30 * 31)]);
    gf31e54_tower: Gf31e54Tower = gf31_power(18).extend(3, &[(0, 30 * 31)]);
    gf16_squared: Gf16Squared = Tower::binary(4, 3).extend(2, &[(1, 1), (0, 9)]);
    doubled_gf2: Doubled<Gf2, 1> = Tower::Prime(2).extend(2, &[(1, 1), (0, 1)]);
    doubled_gf4: Doubled<Gf4, 2> = Tower::binary(2, 3).extend(2, &[(1, 1), (0, 2)]);
    doubled_gf16: Doubled<Gf16, 9> = Tower::binary(4, 3).extend(2, &[(1, 1), (0, 9)]);
    gf4_doubled_twice: Doubled<Doubled<Gf4, 2>, 8> =
        Tower::binary(2, 3).extend(2, &[(1, 1), (0, 2)]).extend(2, &[(1, 1), (0, 8)]);
    gf2e32_over_4: Gf2e32Over4 = Tower::binary(2, 3).extend(16, &[(3, 1), (1, 1), (0, 2)]);
    gf2e32_over_65536: Gf2e32Over65536 = Tower::binary(16, 0x2d).extend(2, &[(1, 1), (0, 1 << 13)]);
    gf128e37: Gf128e37 = Tower::binary(7, 3).extend(37, FLASH);
    gf256e37: Gf256e37 = Tower::binary(4, 3).extend(2, &[(1, 1), (0, 9)]).extend(37, FLASH);
    gf16e32: Gf16e32 = Tower::binary(4, 3).extend(32, &[(3, 1), (1, 1), (0, 2)]);
    gf127e7: Gf127e7 = Tower::Prime(127).extend(7, &[(6, 1), (5, 126), (0, 2)]);
}

/// FIPS 197, section 4.2.
#[test]
fn gf256_is_the_aes_field() {
    assert_eq!(Gf256::new(0x57) * Gf256::new(0x83), Gf256::new(0xc1));
    assert_eq!(Gf256::new(0x57) * Gf256::new(0x13), Gf256::new(0xfe));
}

#[test]
fn the_moduli_of_the_papers_are_irreducible() {
    let results = [
        Gf16Squared::check_modulus(),
        Gf2e32Over4::check_modulus(),
        Gf2e32Over16::check_modulus(),
        Gf2e32Over256::check_modulus(),
        Gf2e32Over65536::check_modulus(),
        Gf128e37::check_modulus(),
        Gf256e37::check_modulus(),
        Gf16e32::check_modulus(),
        Gf31Power::<18>::check_modulus(),
        Gf31e30Tower::check_modulus(),
        Gf31e54Tower::check_modulus(),
    ];
    assert_eq!(results, [Ok(()); 11]);
}

#[test]
fn reducible_moduli_are_named() {
    macro_rules! check {
        ($base:ty, $degree:literal, $terms:expr) => {{
            struct Reducible;
            impl Modulus<$degree> for Reducible {
                type Base = $base;
                const LOW_TERMS: &[(usize, u128)] = &$terms;
            }
            assert_eq!(
                Extension::<Reducible, $degree>::check_modulus(),
                Err(Error::Reducible { degree: $degree })
            );
        }};
    }
    // Irreducible over other forms of the same fields.
    check!(Gf256, 4, [(2, 1), (1, 3), (0, 9)]);
    check!(Gf2k<4, 0b1001>, 8, [(3, 1), (1, 1), (0, 2)]);
    // (y + 1)², (y + 1)·(y − 1), and y·(y² + y + 1)·(y³ + y + 1), all of whose roots lie in GF(2⁶).
    check!(Gf2, 2, [(0, 1)]);
    check!(Gf31, 2, [(0, 30)]);
    check!(Gf2, 6, [(5, 1), (1, 1)]);
}

/// Each count is within five standard deviations. Taking a byte modulo 31 would be out by more than eight.
#[test]
fn sampling_is_uniform() {
    let mut counts = [0i32; 31];
    Stream::new(3)
        .elements::<Gf31>(310_000)
        .iter()
        .for_each(|element| counts[usize::from(element.value())] += 1);
    assert!(counts.iter().all(|count| (count - 10_000).abs() < 500), "{counts:?}");
}
