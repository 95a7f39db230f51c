//! Packed vectors against the model.

use mq_field::{Error, Gf16, Multipliers, Packing};
use mq_testing::differential::FIELDS;
use mq_testing::{model, on_every_backend, source};
use proptest::prelude::*;
use proptest::sample::select;

#[test]
fn every_scalar_times_every_byte() {
    let all_bytes: Vec<u8> = (0..=255).collect();
    for (packing, field) in FIELDS {
        let elements = field.unpack(&all_bytes, 256 * 8 / field.bits());
        for scalar in 0..=u8::MAX >> (8 - field.bits()) {
            let expected = field.pack(&field.scale(&elements, scalar));
            on_every_backend(|| {
                let mut product = [0; 256];
                Multipliers::with(packing, 1, &[scalar], |scalar| {
                    scalar.add_combination(&all_bytes, &mut product)
                })
                .unwrap();
                assert_eq!(product[..], expected);
            });
        }
    }
}

proptest! {
    #![proptest_config(mq_testing::seeded(256))]

    #[test]
    fn combinations((packing, field) in select(&FIELDS), count in 1..40usize, bytes in 1..140usize, seed: u64) {
        let [scalars, vectors, start] = [field.byte_len(count), count * bytes, bytes].map(source(seed));
        let len = bytes * 8 / field.bits();
        let by_columns = model::transpose(&field.unpack_rows(&vectors, len));
        let expected = model::add(&start, &field.pack(&field.apply(&by_columns, &field.unpack(&scalars, count))));
        on_every_backend(|| {
            let mut sum = start.clone();
            Multipliers::with(packing, count, &scalars, |scalars| scalars.add_combination(&vectors, &mut sum)).unwrap();
            assert_eq!(sum, expected);
        });
    }

    #[test]
    fn plain_products((packing, field) in select(&FIELDS), rows in 0..10usize, inner in 1..260usize, width in 1..70usize, seed: u64) {
        let [a, b, start] = [rows * field.byte_len(inner), inner * width, rows * width].map(source(seed));
        let product = field.product(&field.unpack_rows(&a, inner), &field.unpack_rows(&b, width * 8 / field.bits()));
        let expected = model::add(&start, &field.pack(&product.concat()));
        on_every_backend(|| {
            let mut sum = start.clone();
            mq_field::add_packed_product(packing, inner, &a, &b, &mut sum).unwrap();
            assert_eq!(sum, expected);
        });
    }

    #[test]
    fn elements((packing, field) in select(&FIELDS), first in 0..50usize, seed: u64) {
        let [mut vector, tail] = [5, 2].map(source(seed));
        let mut expected = field.unpack(&vector, 40 / field.bits());
        prop_assert_eq!(packing.get(&vector, first), expected.get(first).copied());

        let replacements = field.unpack(&tail, 16 / field.bits());
        expected.iter_mut().skip(first).zip(replacements).for_each(|(old, new)| *old = new);
        packing.splice(&mut vector, first, &tail);
        prop_assert_eq!(vector, field.pack(&expected));
    }
}

#[test]
fn wrong_sizes_are_named() {
    let combine = |len, scalars: &[u8], vectors: &[u8]| {
        let result = Multipliers::with(Packing::of::<Gf16>(), len, scalars, |s| {
            s.add_combination(vectors, &mut [0; 2])
        });
        result.map_err(|error: Error| error.to_string()).unwrap_err()
    };
    assert_eq!(combine(3, &[0], &[0; 6]), "the multipliers must have 2 bytes, found 1");
    assert_eq!(combine(3, &[0; 2], &[0; 7]), "the vectors must have 6 bytes, found 7");
    assert_eq!(combine(0, &[], &[]), "the number of elements must be from 1 to 16384, found 0");
}
