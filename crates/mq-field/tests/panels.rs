//! Matrices against the model.

use mq_field::{Error, Gf256, Layout, Packing, Support};
use mq_testing::differential::FIELDS;
use mq_testing::{model, on_every_backend, source};
use proptest::prelude::*;
use proptest::sample::select;

const SUPPORTS: [Support; 3] = [Support::Full, Support::Upper, Support::Lower];

fn holds(support: Support, i: usize, j: usize) -> bool {
    match support {
        Support::Full => true,
        Support::Upper => j >= i,
        Support::Lower => j <= i,
    }
}

proptest! {
    #![proptest_config(mq_testing::seeded(192))]

    /// One matrix goes in by rows and another by columns, and their sum is read and multiplied.
    #[test]
    fn sums_and_products(
        (packing, field) in select(&FIELDS),
        support in select(&SUPPORTS),
        (rows, columns, entry_len, count) in (1..24usize, 1..12usize, 1..140usize, 0..20usize),
        seed: u64,
    ) {
        let (mut source, entry_elements) = (source(seed), entry_len * 8 / field.bits());
        let mut entry = |i, j| if holds(support, i, j) { source(entry_len) } else { Vec::new() };
        let [a, b]: [Vec<Vec<Vec<u8>>>; 2] = [(); 2].map(|()| (0..rows).map(|i| (0..columns).map(|j| entry(i, j)).collect()).collect());
        let sum = |i: usize, j: usize| model::add(&a[i][j], &b[i][j]);
        let dense_row = |i| (0..columns).flat_map(move |j| sum(i, j).into_iter().chain(std::iter::repeat(0)).take(entry_len));
        let dense = field.unpack_rows(&(0..rows).flat_map(dense_row).collect::<Vec<u8>>(), columns * entry_elements);
        let vectors = source(count * field.byte_len(rows));
        let expected: Vec<_> = field.product(&field.unpack_rows(&vectors, rows), &dense).iter().map(|row| field.pack(row)).collect();

        on_every_backend(|| {
            let layout = Layout::new(packing, support, rows, columns, entry_elements).unwrap();
            let mut storage = vec![0; layout.storage_len()];
            let mut matrix = layout.matrix_mut(&mut storage).unwrap();
            for j in 0..columns {
                let first = (0..rows).take_while(|&i| !holds(support, i, j)).count();
                matrix.add_to_column(j, first, &b.iter().flat_map(|row| row[j].clone()).collect::<Vec<u8>>()).unwrap();
            }
            for (i, row) in a.iter().enumerate() {
                let first = (0..columns).take_while(|&j| !holds(support, i, j)).count();
                let mut entries = row.concat();
                matrix.add_to_row(i, first, &entries).unwrap();
                matrix.as_matrix().read_row(i, first, &mut entries).unwrap();
                assert_eq!(entries, (0..columns).flat_map(|j| sum(i, j)).collect::<Vec<u8>>());
            }
            let mut products = Vec::new();
            matrix.as_matrix().premultiply(&vectors, &mut |product| {
                assert_eq!(product.index, products.len());
                products.push(product.entries.to_vec());
                Ok(())
            }).unwrap();
            assert!(products == expected);
        });
    }

    #[test]
    fn entries_outside_the_support_are_refused(support in select(&SUPPORTS), i in 0..7usize, j in 0..7usize, count in 1..4usize) {
        let layout = Layout::new(Packing::of::<Gf256>(), support, 5, 4, 50).unwrap();
        let inside = |i, j| i < 5 && j < 4 && holds(support, i, j);
        let (mut storage, entries) = (vec![0; layout.storage_len()], vec![1; 50 * count]);
        let mut matrix = layout.matrix_mut(&mut storage).unwrap();
        let accepted = [matrix.add_to_row(i, j, &entries).is_ok(), matrix.add_to_column(j, i, &entries).is_ok()];
        prop_assert_eq!(accepted, [(0..count).all(|k| inside(i, j + k)), (0..count).all(|k| inside(i + k, j))]);
        prop_assert!(matrix.add_to_row(0, 0, &entries[1..]).is_err());
        prop_assert!(accepted != [false; 2] || storage.iter().all(|&byte| byte == 0));
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for (rows, columns, entry) in [(0, 1, 1), (1, usize::MAX, 1), (1 << 14, 1 << 14, 1 << 14)] {
        let result = Layout::new(Packing::of::<Gf256>(), Support::Full, rows, columns, entry);
        assert!(matches!(result, Err(Error::Range { .. })));
    }
}
