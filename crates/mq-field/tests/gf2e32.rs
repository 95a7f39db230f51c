//! The methods of GF(2³²), against the field and against the towers as the paper defines them.

use mq_field::gf2e32::{Basis, Bitsliced, Method, Subfield};
use mq_field::{Field, Gf2e32};
use mq_testing::Stream;
use mq_testing::fields::*;

const BASES: [Basis; 2] = [Basis::Polynomial, Basis::Normal];

fn pairs() -> Vec<(Gf2e32, Gf2e32)> {
    let mut elements = [0, 1, 1 << 31, u32::MAX].map(Gf2e32::new).to_vec();
    elements.extend(Stream::new(1).elements::<Gf2e32>(28));
    elements.iter().flat_map(|&a| elements.iter().map(move |&b| (a, b))).collect()
}

#[test]
fn every_method_gives_the_same_products() {
    for (subfield, basis) in
        Subfield::ALL.into_iter().flat_map(|subfield| BASES.map(|basis| (subfield, basis)))
    {
        let method = Method::new(subfield, basis);
        for (a, b) in pairs() {
            assert_eq!(
                method.decode(method.mul_vartime(method.encode(a), method.encode(b))),
                a * b,
                "{method:?}"
            );
        }
    }
}

#[test]
fn the_polynomial_bases_are_the_towers() {
    fn check<F: Field>(subfield: Subfield) {
        let method = Method::new(subfield, Basis::Polynomial);
        for (a, b) in pairs().into_iter().map(|(a, b)| (a.bits(), b.bits())) {
            let [a, b, product] =
                [a, b, method.mul_vartime(a, b)].map(|word| F::from_number(word.into()));
            assert_eq!(product, a * b, "{method:?}");
        }
    }
    check::<Gf2e32>(Subfield::Gf2);
    check::<Gf2e32Over4>(Subfield::Gf4);
    check::<Gf2e32Over16>(Subfield::Gf16);
    check::<Gf2e32Over256>(Subfield::Gf256);
    check::<Gf2e32Over65536>(Subfield::Gf65536);
}

#[test]
fn in_a_normal_basis_conjugation_is_a_rotation() {
    for subfield in Subfield::ALL {
        let (method, a) = (Method::new(subfield, Basis::Normal), Gf2e32::new(0x1234_5678));
        assert_eq!(
            method.encode(a.frobenius(subfield.bits())),
            method.encode(a).rotate_left(subfield.bits() as u32)
        );
    }
    assert_eq!(Method::new(Subfield::Gf2, Basis::Normal).weight(), 507);
    assert_eq!(Gf2e32::new(0x1234_5678) * Gf2e32::new(0x9abc_def0), Gf2e32::new(0x808e_945d));
}

#[test]
fn bitsliced_products_are_the_same() {
    for method in BASES.map(Bitsliced::new) {
        for pairs in pairs().as_chunks::<64>().0 {
            let [a, b] = [pairs.map(|pair| pair.0), pairs.map(|pair| pair.1)]
                .map(|elements| method.encode(&elements));
            assert_eq!(method.decode(&method.mul(&a, &b)), pairs.map(|(a, b)| a * b));
        }
    }
}
