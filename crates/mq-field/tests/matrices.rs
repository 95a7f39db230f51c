//! Dense matrices against the model.

use mq_field::{Error, Field, Gf31, Gfp, Matrix, add_scaled};
use mq_testing::model::linear;
use mq_testing::{FailingRng, Stream, on_every_backend, test_fields};

test_fields!(products_of_parts(rows in 0..11usize, inner in prop_oneof![0..10usize, 0..220usize], columns in prop_oneof![0..70usize, 250..330usize], margin in 0..3usize), 24);

/// All three are rectangles inside larger matrices, whose other elements must not change.
fn products_of_parts<F: Field>(
    rng: &mut Stream,
    rows: usize,
    inner: usize,
    columns: usize,
    margin: usize,
) {
    let [a, b, start] = [(rows, inner), (inner, columns), (rows, columns)]
        .map(|(r, c)| rng.matrix::<F>(r + margin, c + 2 * margin));
    let (left, right) = (
        a.view().part(0..rows, margin..margin + inner),
        b.view().part(margin..margin + inner, 0..columns),
    );
    let product =
        linear::product(&Matrix::from_view(left).unwrap(), &Matrix::from_view(right).unwrap());
    let mut expected = start.clone();
    for (i, j) in (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j))) {
        expected[(margin + i, margin + j)] += product[(i, j)];
    }
    on_every_backend(|| {
        let mut sum = start.clone();
        sum.view_mut()
            .part(margin..margin + rows, margin..margin + columns)
            .add_product(left, right)
            .unwrap();
        assert!(sum == expected);
    });

    let x = rng.elements(b.columns());
    assert_eq!(
        [b.apply(&x), b.transposed().apply_transposed(&x)],
        [(); 2].map(|()| Ok(linear::apply(&b, &x)))
    );
}

/// The largest elements make a lazy sum overflow soonest.
#[test]
fn long_sums_of_the_largest_products() {
    fn check<F: Field>() {
        for (rows, inner) in
            [1, 4].into_iter().flat_map(|rows| (1..400).map(move |inner| (rows, inner)))
        {
            let full =
                |rows, columns, element| Matrix::from_fn(rows, columns, |_, _| element).unwrap();
            let (a, b) = (full(rows, inner, -F::ONE), full(inner, 70, -F::ONE));
            let sum = (0..inner).map(|_| F::ONE).sum();
            on_every_backend(|| assert_eq!(a.product(&b), Ok(full(rows, 70, sum))));
            assert_eq!(F::dot(a.row(0), a.row(0)), sum);
        }
    }
    check::<Gf31>();
    check::<Gfp<127>>();
    check::<Gfp<251>>();
}

#[test]
fn wrong_sizes_are_named() {
    let (a, one) = (Matrix::<Gf31>::zero(2, 3).unwrap(), Gf31::ONE);
    assert_eq!(
        a.product(&a).unwrap_err().to_string(),
        "the rows of the right factor must be 3, found 2"
    );
    assert_eq!(
        a.apply(&[one]).unwrap_err().to_string(),
        "the length of the vector must be 3, found 1"
    );
    assert!(matches!(add_scaled(&mut [one], one, &[]), Err(Error::Dimension { .. })));
    assert!(matches!(Matrix::from_rows(&[vec![one], vec![]]), Err(Error::Dimension { .. })));
    for (rows, columns) in [(1 << 16, 1 << 16), (0, usize::MAX)] {
        assert!(matches!(Matrix::<Gf31>::zero(rows, columns), Err(Error::Range { .. })));
    }
    assert_eq!(Matrix::<Gf31>::random(1, 1, &mut FailingRng(0)), Err(Error::Randomness));
}
