//! Systems over every kind of field, against the model.

use mq_eval::{AffineMap, Error, Monomial, QuadraticSystem};
use mq_field::{Field, Gf2, Gf2e32, Gf2k, Gf31, Gf256, Matrix, packed};
use mq_testing::fields::Gf2e32Over256;
use mq_testing::model::linear;
use mq_testing::{FailingRng, Stream, on_every_backend, test_fields};

test_fields!(evaluation(n in prop_oneof![0..20usize, 70..80usize], m in prop_oneof![1..20usize, 62..67usize], points in prop_oneof![1..3usize, 1..70usize]), 10);
test_fields!(packed_vectors(n in 1..20usize, count in 1..11usize), 8);
test_fields!(transformations(n in 0..19usize, m in 1..20usize, other in 1..19usize), 12);

fn random_system<F: Field>(
    rng: &mut Stream,
    n: usize,
    m: usize,
) -> (Matrix<F>, QuadraticSystem<F>) {
    let coefficients = rng.matrix((n + 1) * (n + 2) / 2, m);
    let system = QuadraticSystem::from_coefficients(n, m, coefficients.elements()).unwrap();
    (coefficients, system)
}

fn evaluation<F: Field>(rng: &mut Stream, n: usize, m: usize, points: usize) {
    // Wide elements have no vector kernel whose edges large sizes would reach.
    let n = if size_of::<F>() > 4 { n % 20 } else { n };
    let ((coefficients, system), points) = (random_system::<F>(rng, n, m), rng.matrix(points, n));
    assert!(system.coefficients() == coefficients);
    let expected: Vec<F> =
        (0..points.rows()).flat_map(|i| linear::evaluate(&coefficients, points.row(i))).collect();
    on_every_backend(|| {
        let mut values = vec![F::ONE; expected.len()];
        system.evaluate_batch(points.elements(), &mut values).unwrap();
        assert_eq!(values, expected);
        assert_eq!(system.evaluate(points.row(0)).unwrap(), expected[..m]);
        values.fill(F::ONE);
        system.evaluate_vartime(points.row(0), &mut values[..m]).unwrap();
        assert_eq!(values[..m], expected[..m]);

        let mut rest = coefficients.elements();
        let streamed = QuadraticSystem::evaluate_streamed(m, points.row(0), |next| {
            next.copy_from_slice(rest.split_off(..next.len()).unwrap());
            Ok::<_, Error>(())
        });
        assert_eq!((&streamed.unwrap()[..], rest.len()), (&expected[..m], 0));
    });
}

/// Every tile of the kernels for GF(2) and GF(2³²), and either side of their strips and panels.
#[test]
fn the_edges_of_the_special_kernels() {
    let rng = &mut Stream::new(1);
    for points in [1, 2, 3, 8, 9, 16, 17, 24, 25, 32, 33, 56, 57, 64, 65] {
        evaluation::<Gf2>(rng, 6 + points, 80 - points, points);
    }
    for (n, m) in [
        (0, 1),
        (1, 300),
        (7, 16),
        (8, 17),
        (3, 127),
        (2, 128),
        (4, 129),
        (127, 2),
        (128, 1),
        (260, 3),
    ] {
        evaluation::<Gf2>(rng, n, m, 9);
        evaluation::<Gf2e32>(rng, n, m, 2);
    }
    evaluation::<Gf2k<32, 0x8d, u32>>(rng, 9, 33, 2);
    evaluation::<Gf2e32Over256>(rng, 9, 33, 2);
}

fn packed_vectors<F: Field>(rng: &mut Stream, n: usize, count: usize) {
    let pack = |matrix: &Matrix<F>| {
        let mut bytes = vec![0; matrix.rows() * packed::len::<F>(n)];
        for (i, vector) in bytes.chunks_mut(packed::len::<F>(n)).enumerate() {
            packed::pack(matrix.row(i), vector).unwrap();
        }
        bytes
    };
    let (coefficients, _) = random_system::<F>(rng, n, n);
    let system = QuadraticSystem::<F>::from_packed(n, n, &pack(&coefficients)).unwrap();
    assert!(system.coefficients() == coefficients);

    let mut orbits = rng.matrix::<F>(3 * count, n);
    for i in count..3 * count {
        let value = linear::evaluate(&coefficients, orbits.row(i - count));
        orbits.row_mut(i).copy_from_slice(&value);
    }
    let (expected, layer_len) = (pack(&orbits), count * packed::len::<F>(n));
    on_every_backend(|| {
        let mut states = expected.clone();
        states[layer_len..].fill(0xff);
        system.iterate_packed(count, &mut states).unwrap();
        assert_eq!(states, expected);
        system
            .evaluate_packed(&expected[layer_len..2 * layer_len], &mut states[..layer_len])
            .unwrap();
        assert_eq!(states[..layer_len], expected[2 * layer_len..]);
    });
}

fn transformations<F: Field>(rng: &mut Stream, n: usize, m: usize, other: usize) {
    let (coefficients, system) = random_system::<F>(rng, n, m);
    let p = |x: &[F]| linear::evaluate(&coefficients, x);
    let at = |system: QuadraticSystem<F>, x: &[F]| linear::evaluate(&system.coefficients(), x);
    let plus = |a: &[F], b: &[F]| Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| a + b));
    let [x, a, y] = [n, n, other].map(|len| rng.elements::<F>(len));

    let (s, t, u) = (rng.matrix(n, other), rng.matrix(other, m), rng.elements(other));
    let (input, output) = (AffineMap::new(&s, &a).unwrap(), AffineMap::new(&t, &u).unwrap());
    let image = plus(&linear::apply(&s, &y), &a);
    assert_eq!(input.apply(&y).unwrap(), image);
    assert_eq!(at(system.compose_input(&input).unwrap(), &y), p(&image));
    assert_eq!(
        at(system.compose_output(&output).unwrap(), &x),
        plus(&linear::apply(&t, &p(&x)), &u)
    );

    let is_fixed = |i: &usize| (i * other) % 7 < 3;
    let fixed: Vec<_> = (0..n).rev().filter(is_fixed).map(|i| (i, x[i])).collect();
    let free: Vec<_> = (0..n).filter(|i| !is_fixed(i)).map(|i| x[i]).collect();
    assert_eq!(at(system.fix_variables(&fixed).unwrap(), &free), p(&x));

    let cross_terms = linear::apply(&system.differential(&a).unwrap(), &x);
    assert_eq!(
        plus(&plus(&cross_terms, &p(&x)), &p(&a)),
        plus(&p(&plus(&x, &a)), &p(&vec![F::ZERO; n]))
    );
}

/// SHAKE128 of nothing begins 7f 9c 2b a4 e8 8f, in NIST's examples.
#[test]
fn coefficients_come_in_the_documented_order() {
    use Monomial::*;
    assert!(Monomial::all(2).eq([
        Quadratic(0, 0),
        Quadratic(0, 1),
        Linear(0),
        Quadratic(1, 1),
        Linear(1),
        Constant
    ]));
    let stream = [0x7f, 0x9c, 0x2b, 0xa4, 0xe8, 0x8f];
    assert_eq!(
        QuadraticSystem::<Gf256>::from_seed(1, 2, b"").unwrap().coefficients().elements(),
        stream.map(Gf256::new)
    );
    assert_eq!(
        QuadraticSystem::<Gf31>::from_seed(2, 1, b"").unwrap().coefficients().elements(),
        stream.map(Gf31::new)
    );
}

#[test]
fn bad_arguments_are_named() {
    fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
        result.unwrap_err().to_string()
    }
    type System = QuadraticSystem<Gf31>;
    let (system, one) = (System::random(3, 2, &mut Stream::new(1)).unwrap(), Gf31::ONE);
    let map = AffineMap::new(&Matrix::identity(1).unwrap(), &[one]).unwrap();
    assert_eq!(
        message(system.evaluate(&[one; 2])),
        "the elements in the points must be 3, found 2"
    );
    assert_eq!(
        message(system.evaluate_batch(&[one; 6], &mut [one; 3])),
        "the elements in the values must be 4, found 3"
    );
    assert_eq!(
        message(System::from_coefficients(1, 2, &[one])),
        "the number of coefficients must be 6, found 1"
    );
    assert_eq!(message(system.compose_input(&map)), "the outputs of the map must be 3, found 1");
    assert_eq!(message(system.compose_output(&map)), "the inputs of the map must be 2, found 1");
    assert_eq!(
        message(system.fix_variables(&[(3, one)])),
        "the index of a variable must be from 0 to 2, found 3"
    );
    assert_eq!(message(system.fix_variables(&[(1, one); 2])), "a variable is fixed twice");
    assert_eq!(message(system.differential(&[])), "the length of the point must be 3, found 0");
    assert!(
        message(System::from_seed(16_000, 16_000, b"")).starts_with("the number of coefficients")
    );
    assert!(message(System::from_seed(usize::MAX, 1, b"")).starts_with("the number of variables"));
    assert_eq!(
        message(System::random(1, 1, &mut FailingRng(9))),
        "the random number generator failed"
    );

    let square = System::from_packed(1, 1, &[1, 2, 3]).unwrap();
    assert_eq!(
        message(System::from_packed(1, 1, &[1, 2, 31])),
        "the encoding of an element is out of range"
    );
    assert_eq!(
        message(System::from_packed(1, 1, &[1, 2])),
        "the coefficients must have 3 bytes, found 2"
    );
    assert_eq!(
        message(square.evaluate_packed(&[31], &mut [0])),
        "the encoding of an element is out of range"
    );
    assert_eq!(
        message(square.evaluate_packed(&[1, 2], &mut [0])),
        "the points must have 1 bytes, found 2"
    );
    assert_eq!(
        message(square.iterate_packed(2, &mut [0; 5])),
        "the states must have 6 bytes, found 5"
    );
    assert!(message(square.iterate_packed(0, &mut [])).starts_with("the number of orbits"));
    assert_eq!(
        message(system.iterate_packed(1, &mut [])),
        "the equations of an iterated system must be 3, found 2"
    );

    let cut_short = System::evaluate_streamed(2, &[one], |_| {
        Err::<(), Box<dyn std::error::Error>>("the file ends".into())
    });
    assert_eq!(cut_short.unwrap_err().to_string(), "the file ends");
}
