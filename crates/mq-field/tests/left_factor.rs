//! Products with a left factor, against the model.

use mq_arch::AlignedBytes;
use mq_field::{Gf16, Gf256, LeftFactor, Packing, View, ViewMut};
use mq_testing::model::{GF16, Matrix, sum};
use mq_testing::{bytes, on_every_backend, source};
use proptest::prelude::*;

const PACKING: Packing = Packing::of::<Gf16>();

fn packed(matrix: &Matrix) -> Vec<u8> {
    matrix.iter().flat_map(|row| GF16.pack(row)).collect()
}

/// The product of `b` with the columns of `a` from `first` on.
fn product(a: &[Vec<u8>], first: usize, b: &[u8], width: usize) -> Matrix {
    let b = GF16.unpack_rows(b, 2 * width);
    GF16.product(&a.iter().map(|row| row[first..][..b.len()].to_vec()).collect(), &b)
}

proptest! {
    #![proptest_config(mq_testing::seeded(200))]

    #[test]
    fn sums_of_products(
        [height, unused, before, inner, after] in [1..30usize, 0..3, 0..20, 1..30, 0..3],
        width in 1..150usize,
        room in 1..60usize,
        seed: u64,
    ) {
        let (columns, mut draw) = (before + inner + after, source(seed));
        let [a, b, old] = [(height + unused) * GF16.byte_len(columns), inner * width, height * width].map(&mut draw);
        let added = product(&GF16.unpack_rows(&a, columns)[..height], before, &b, width);
        let expected = packed(&sum(&added, &GF16.unpack_rows(&old, 2 * width)));
        on_every_backend(|| {
            let mut room = AlignedBytes::zeroed(LeftFactor::room(PACKING, height + unused, room));
            let (mut left, mut found) = (LeftFactor::new(PACKING, columns, &a, &mut room).unwrap(), old.clone());
            let (b, sum) = (View::new(inner, width, &b), ViewMut::new(height, width, &mut found));
            left.add_product(before, b.unwrap(), sum.unwrap()).unwrap();
            assert_eq!(found, expected);
        });
    }

    #[test]
    fn rows_of_a_triangle(
        [height, before, count, more] in [1..30usize, 0..20, 1..10, 0..20],
        width in 1..100usize,
        seed: u64,
    ) {
        let (columns, mut draw) = (before + count + more, source(seed));
        let a = draw(height * GF16.byte_len(columns));
        let rows = Vec::from_iter((before..before + count).map(|first| (first, draw((columns - first) * width))));
        let model = |(first, b): &(usize, Vec<u8>)| packed(&product(&GF16.unpack_rows(&a, columns), *first, b, width));
        let expected = Vec::from_iter(rows.iter().flat_map(model));
        let triangle = Vec::from_iter(rows.into_iter().flat_map(|row| row.1));
        on_every_backend(|| {
            let mut room = AlignedBytes::zeroed(LeftFactor::room(PACKING, height, columns));
            let (mut left, mut found) = (LeftFactor::new(PACKING, columns, &a, &mut room).unwrap(), vec![0xff; expected.len()]);
            let products = ViewMut::new(count, height * width, &mut found).unwrap();
            left.write_triangle_products(before..columns, width, &triangle, products).unwrap();
            assert_eq!(found, expected);
        });
    }
}

#[test]
fn wrong_sizes_are_named() {
    let (rows, mut room) = (bytes(0, 20), AlignedBytes::zeroed(LeftFactor::room(PACKING, 2, 8)));
    let error = LeftFactor::new(Packing::of::<Gf256>(), 10, &rows, &mut room).unwrap_err();
    assert_eq!(error.to_string(), "the field must have 16 elements");
    assert!(LeftFactor::new(PACKING, 20, &rows, &mut room[..8]).is_err());

    let (mut left, mut out) = (LeftFactor::new(PACKING, 20, &rows, &mut room).unwrap(), [0; 2]);
    let error = left.add_product(1, View::of_column(&rows), ViewMut::new(2, 1, &mut out).unwrap());
    let expected = "the columns of the left factor must be from 1 to 20, found 21";
    assert_eq!(error.unwrap_err().to_string(), expected);
    let error = left.write_products(0, 1, View::of_row(&rows), ViewMut::of_row(&mut out));
    assert_eq!(
        error.unwrap_err().to_string(),
        "the columns that have room must be from 0 to 8, found 20"
    );
}
