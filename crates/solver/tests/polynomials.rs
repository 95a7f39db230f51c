//! Polynomials, their roots, and the isomorphisms that roots give.

use std::collections::HashSet;

use mq_field::*;
use mq_solver::{Isomorphism, Polynomial};
use mq_testing::fields::*;
use mq_testing::memory::{Inspector, assert_none_freed};
use mq_testing::{Replay, Stream, test_fields};

#[global_allocator]
static ALLOCATOR: Inspector = Inspector;

test_fields!(arithmetic(a in 0..40usize, b in 0..20usize), 16);
test_fields!(roots(planted in 0..8usize, others in 0..14usize), 16);

fn arithmetic<F: Field>(rng: &mut Stream, a: usize, b: usize) {
    let [a, b, c] = [a, b, 3].map(|len| Polynomial::<F>::new(rng.elements(len)));
    let at = |p: &Polynomial<F>, i| p.coefficients().get(i).copied().unwrap_or(F::ZERO);
    let from = |coefficient: &dyn Fn(usize) -> F| {
        Polynomial::new(Vec::from_iter((0..60).map(coefficient)))
    };
    assert_eq!(&a * &b, from(&|k| (0..=k).map(|i| at(&a, i) * at(&b, k - i)).sum()));
    assert_eq!(
        [&a + &b, &a - &b],
        [from(&|i| at(&a, i) + at(&b, i)), from(&|i| at(&a, i) - at(&b, i))]
    );
    let x: F = rng.elements(1)[0];
    assert_eq!(a.evaluate(x), (0..40).map(|i| at(&a, i) * x.pow_vartime(i as u128)).sum());

    let Some((quotient, remainder)) = a.div_rem(&b) else { return assert_eq!(b.degree(), None) };
    assert!(&(&quotient * &b) + &remainder == a && remainder.degree() < b.degree());
    let coprime = &(&a * &b) + &Polynomial::new([F::ONE]);
    assert_eq!((&coprime * &c).gcd_vartime(&(&b * &c)), c.monic());
}

fn roots<F: Field>(rng: &mut Stream, planted: usize, others: usize) {
    let planted: Vec<F> = rng.elements(planted);
    let start = Polynomial::new([rng.elements(others), vec![-F::ONE]].concat());
    let f = planted
        .iter()
        .chain(planted.first())
        .fold(start, |f, &root| &f * &Polynomial::new([-root, F::ONE]));
    let found = f.roots_vartime(rng).unwrap();
    let distinct = HashSet::<F>::from_iter(found.iter().copied());
    assert_eq!(distinct.len(), found.len());
    assert!(found.iter().all(|&root| f.evaluate(root) == F::ZERO));
    // In a small field these candidates are all the elements.
    let mut candidates = planted.into_iter().chain((0..256).map(F::from_number));
    assert!(candidates.all(|x| f.evaluate(x) != F::ZERO || distinct.contains(&x)));
}

#[test]
fn a_constant_has_no_root_and_a_line_has_one() {
    let roots =
        |coefficients: &[Gf31]| Polynomial::new(coefficients).roots_vartime(&mut Replay(&[0]));
    assert_eq!(roots(&[Gf31::new(5)]), Ok(vec![]));
    assert_eq!(roots(&[6, 2].map(Gf31::new)), Ok(vec![-Gf31::new(3)]));
}

#[test]
fn roots_that_cannot_be_listed_are_errors() {
    let roots = |coefficients: &[u8]| {
        Polynomial::new(Vec::from_iter(coefficients.iter().copied().map(Gf31::new)))
            .roots_vartime(&mut Replay(&[0]))
    };
    assert!(matches!(roots(&[0, 0]), Err(Error::Unsupported(_))));
    assert!(matches!(roots(&[1; 5000]), Err(Error::Range { found: 4999, .. })));
    assert_eq!(roots(&[30, 0, 1]), Err(Error::Randomness));
}

#[test]
fn a_polynomial_is_wiped() {
    let coefficients = Stream::new(1).elements::<Gf256>(64);
    let secrets = std::array::from_fn(|i| std::array::from_fn(|j| coefficients[16 * i + j].bits()));
    assert_none_freed(&secrets, &|| drop(std::hint::black_box(Polynomial::new(&coefficients[..]))));
}

fn check_isomorphism<A: Field, B: Field<Prime = A::Prime>>() {
    let (map, rng) = (Isomorphism::<A, B>::new().unwrap(), &mut Stream::new(1));
    assert_eq!(map.forward(A::ONE), B::ONE);
    for &[a, b] in rng.elements::<A>(40).as_chunks().0 {
        let (x, y) = (map.forward(a), map.forward(b));
        assert_eq!([map.backward(x + y), map.backward(x * y)], [a + b, a * b]);
    }
}

#[test]
fn the_representations_of_the_papers_convert() {
    check_isomorphism::<Gf2, Gf2>();
    check_isomorphism::<Gf31, Gf31>();
    check_isomorphism::<Gf256, Gf16Squared>();
    check_isomorphism::<Gf16Squared, Gf2k<8, 0x1d>>();
    check_isomorphism::<Gf2e32, Gf2e32Over4>();
    check_isomorphism::<Gf2e32Over16, Gf2e32>();
    check_isomorphism::<Gf2e32Over256, Gf2e32Over65536>();
    check_isomorphism::<Gf31e30Tower, Gf31Power<30>>();
    check_isomorphism::<Gf31e54Tower, Gf31Power<54>>();
}
