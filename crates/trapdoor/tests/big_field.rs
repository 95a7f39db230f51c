//! On toy sizes, inversion finds exactly what exhaustive search does.

use std::collections::{HashMap, HashSet};

use mq_field::{
    Binomial, Doubled, Extension, Field, Gf2, Gf2k, Gf4, Gf31Power, Matrix, Modulus, Packing,
};
use mq_testing::Stream;
use mq_testing::model::linear::evaluate;
use mq_trapdoor::big_field::*;
use mq_trapdoor::{Element, Error, Generator, Role};

type Gf8 = Gf2k<3, 0b11>;
type Gf9 = Extension<Binomial<3, 2>, 2>;
type Gf49 = Extension<Binomial<7, 3>, 2>;
type Gf64 = Gf2k<6, 0b11>;
type Gf512 = Gf2k<9, 0b11, u16>;

/// y³ + y + 1, which is irreducible over GF(16).
struct Cubic;

impl Modulus<3> for Cubic {
    type Base = Doubled<Gf4, 2>;
    const LOW_TERMS: &[(usize, u128)] = &[(1, 1), (0, 1)];
}

fn random(seed: &[u8; 32]) -> Generator<'_> {
    Generator::new(seed, Role::Central, 0)
}

/// All vectors of `len` elements, in lexicographic order.
fn vectors<F: Element>(len: usize) -> Matrix<F> {
    let q = Packing::of::<F>().order();
    let digit =
        |row: usize, i: usize| F::from_number((row / q.pow((len - 1 - i) as u32) % q) as u128);
    Matrix::from_fn(q.pow(len as u32), len, digit).unwrap()
}

/// Compares the preimages of some values that P takes and of some random ones, over all fillers. Points
/// whose central value `is_skipped` are not to be found. Returns the most preimages that one value had.
fn check<F: Element>(trapdoor: &Trapdoor<F>, is_skipped: fn(&[F]) -> bool) -> usize {
    let (n, m) = (trapdoor.variables(), trapdoor.equations());
    let (points, fillers) = (vectors::<F>(n), vectors::<F>(trapdoor.modifiers().minus));
    let mut values = Matrix::zero(points.rows(), m).unwrap();
    trapdoor.public_map().evaluate_batch(points.elements(), values.elements_mut()).unwrap();
    let mut fibres = HashMap::<_, Vec<&[F]>>::new();
    (0..points.rows()).for_each(|i| fibres.entry(values.row(i)).or_default().push(points.row(i)));

    let central_value = |z: &[F]| {
        let padded = [z, &vec![F::ZERO; trapdoor.modifiers().prefix]].concat();
        evaluate(trapdoor.central().coefficients(), &trapdoor.input_map().apply(&padded).unwrap())
    };
    let (others, mut most) = (Stream::new(1).matrix(40, m), 0);
    let taken = (0..points.rows()).step_by(points.rows().div_ceil(200)).map(|i| values.row(i));
    for target in taken.chain((0..others.rows()).map(|i| others.row(i))) {
        let mut expected = fibres.get(target).cloned().unwrap_or_default();
        expected.retain(|z| !is_skipped(&central_value(z)));
        let found = Vec::from_iter(
            (0..fillers.rows()).map(|i| trapdoor.preimages(target, fillers.row(i)).unwrap()),
        );
        let mut all = Vec::from_iter(found.iter().flat_map(|rows| rows.elements().chunks(n)));
        if fillers.rows() > 1 {
            all.sort_by_key(|z| F::as_bytes(z));
        }
        assert_eq!(all, expected);

        let mut one = vec![F::ZERO; n];
        match trapdoor.private_map(target, &[3; 32], &mut one) {
            Ok(()) => assert!(expected.contains(&&one[..])),
            Err(error) => assert_eq!((error, expected.len()), (Error::TriesExhausted, 0)),
        }
        most = most.max(expected.len());
    }
    most
}

fn check_bare<C: CentralMap>(central: Result<C, Error>) -> usize {
    check(&Trapdoor::new(central.unwrap(), Modifiers::NONE, &[1; 32]).unwrap(), |_| false)
}

#[test]
fn c_star_is_a_bijection() {
    for theta in 0..10 {
        assert_eq!(check_bare(CStar::<Gf512>::new(theta)), 1);
    }
    assert_eq!(check_bare(CStar::<Gf64>::new(2)), 1);
    assert_eq!(check_bare(CStar::<Extension<Cubic, 3>>::new(1)), 1);
    assert_eq!(check_bare(CStar::<Extension<Cubic, 3>>::new(2).and_then(Halved::new)), 1);
}

#[test]
fn the_cycle_has_its_two_roots_or_its_one() {
    fn check_cycle<E: BigField>(modifiers: Modifiers) -> usize {
        let trapdoor =
            Trapdoor::new(InvertibleCycle::<E>::new().unwrap(), modifiers, &[2; 32]).unwrap();
        check(&trapdoor, |y| y.chunks(E::DIMENSION).any(|part| E::from_vector(part) == E::ZERO))
    }
    assert_eq!(
        [check_cycle::<Gf9>, check_cycle::<Gf49>, check_cycle::<Gf8>, check_cycle::<Gf64>]
            .map(|check| check(Modifiers::NONE)),
        [2, 2, 1, 1]
    );
    assert!(check_cycle::<Gf9>(Modifiers { minus: 2, prefix: 1, ..Modifiers::NONE }) > 2);
}

#[test]
fn hfe_has_all_its_roots() {
    for degree in [3, 17, 40] {
        assert!(check_bare(Hfe::<Gf512>::new(degree, &mut random(&[1; 32]))) >= 2);
        assert!(check_bare(Hfe::<Gf49>::new(degree, &mut random(&[2; 32]))) >= 2);
    }
}

/// In fields this small, the last variable often fails to tell the solutions apart.
#[test]
fn multivariate_hfe_has_all_its_solutions() {
    for seed in (0..3).map(|i| [i; 32]) {
        for h in 2..=4 {
            assert!(check_bare(MultiHfe::<Gf9>::new(h, &mut random(&seed))) >= 4);
        }
        assert!(check_bare(MultiHfe::<Gf8>::new(3, &mut random(&seed))) >= 4);
        assert!(check_bare(MultiHfe::<Gf49>::new(3, &mut random(&seed))) >= 4);
    }
}

#[test]
fn five_variables_are_inverted_too() {
    let central = MultiHfe::<Gf49>::new(5, &mut random(&[1; 32])).unwrap();
    let (trapdoor, x) =
        (Trapdoor::new(central, Modifiers::NONE, &[1; 32]).unwrap(), Stream::new(1).elements(10));
    let found = trapdoor.preimages(&trapdoor.public_map().evaluate(&x).unwrap(), &[]).unwrap();
    assert!(found.elements().chunks(10).any(|preimage| preimage == x));
}

#[test]
fn the_modifiers_combine() {
    let seed = [5; 32];
    let random = &mut random(&seed);
    for (minus, prefix, keeps_constant) in
        [(0, 0, true), (2, 0, false), (0, 2, false), (1, 1, true)]
    {
        let modifiers = Modifiers { minus, prefix, keeps_constant };
        let pmi = Perturbed::new(
            Plus::new(CStar::<Gf512>::new(1).unwrap(), 2, random).unwrap(),
            3,
            random,
        );
        let trapdoor = Trapdoor::new(pmi.unwrap(), modifiers, &seed).unwrap();
        assert!(check(&trapdoor, |_| false) >= 2);

        let perturbed =
            Perturbed::new(MultiHfe::<Gf9>::new(2, random).unwrap(), 1, random).unwrap();
        check(
            &Trapdoor::new(Plus::new(perturbed, 1, random).unwrap(), modifiers, &seed).unwrap(),
            |_| false,
        );
    }
}

/// A random constant of nine bits is 0 for one key in 512, so this looks at many.
#[test]
fn the_constant_is_random_if_it_is_kept_and_otherwise_zero() {
    for (minus, prefix, keeps_constant) in
        [(0, 0, true), (2, 0, false), (0, 2, false), (1, 1, true)]
    {
        let constants = HashSet::<Vec<bool>>::from_iter((0..32).map(|i| {
            let (seed, modifiers) = ([i; 32], Modifiers { minus, prefix, keeps_constant });
            let central = Perturbed::new(CStar::<Gf512>::new(1).unwrap(), 3, &mut random(&seed));
            let public = Trapdoor::new(central.unwrap(), modifiers, &seed).unwrap().public_map();
            let constant = public.evaluate(&vec![Gf2::ZERO; 9 - prefix]).unwrap();
            constant.iter().map(|&bit| bit == Gf2::ONE).collect()
        }));
        if keeps_constant {
            assert!(constants.len() >= 24);
        } else {
            assert_eq!(constants, HashSet::from([vec![false; 9 - minus]]));
        }
    }
}

#[test]
fn terms_expand_to_the_same_function() {
    use Factor::{One, Power};
    type E = Gf31Power<9>;
    let rng = &mut Stream::new(4);
    let shapes = [
        [One, One],
        [Power(1, 2), One],
        [One, Power(0, 0)],
        [Power(1, 0), Power(0, 10)],
        [Power(1, 3), Power(1, 1)],
        [Power(0, 4); 2],
    ];
    let terms = Vec::from_iter((0..12).map(|i| Term::<E> {
        equation: i % 3,
        coefficient: rng.elements(1)[0],
        factors: shapes[i / 2],
    }));
    let (coefficients, x) = (expand(2, 3, terms.clone()).unwrap(), rng.elements(18));
    let value = |factor| match factor {
        One => E::ONE,
        Power(variable, i) => E::from_vector(&x[9 * variable..]).pow_vartime(31u128.pow(i as u32)),
    };
    for (equation, found) in evaluate(&coefficients, &x).chunks(9).enumerate() {
        let own = terms.iter().filter(|term| term.equation == equation);
        assert_eq!(
            E::from_vector(found),
            own.map(|term| term.coefficient * value(term.factors[0]) * value(term.factors[1]))
                .sum()
        );
    }
    assert!(expand(1, 3, terms.clone()).is_err() && expand(2, 2, terms).is_err());
    assert!(expand::<E>(usize::MAX, 1, []).is_err() && expand::<E>(1, 0, []).is_err());
}

#[test]
fn what_does_not_fit_is_an_error() {
    let (c_star, random) = (|| CStar::<Gf512>::new(1).unwrap(), &mut random(&[0; 32]));
    let trapdoor = |minus, prefix| {
        Trapdoor::new(c_star(), Modifiers { minus, prefix, ..Modifiers::NONE }, &[0; 32])
    };
    let (valid, zeros) = (trapdoor(2, 1).unwrap(), [Gf2::ZERO; 9]);
    let errors = [
        CStar::<Gf64>::new(1).err(),
        CStar::<Gf49>::new(0).err(),
        Hfe::<Gf512>::new(1, random).err(),
        Hfe::<Gf512>::new(usize::MAX, random).err(),
        MultiHfe::<Gf9>::new(1, random).err(),
        MultiHfe::<Gf9>::new(6, random).err(),
        Plus::new(c_star(), 0, random).err(),
        Plus::new(c_star(), usize::MAX, random).err(),
        Perturbed::new(c_star(), 0, random).err(),
        Perturbed::new(c_star(), 10, random).err(),
        trapdoor(9, 0).err(),
        trapdoor(0, 9).err(),
        valid.preimages(&zeros[..7], &[]).err(),
        valid.preimages(&zeros, &zeros[..2]).err(),
        valid.private_map(&zeros[..7], &[0; 32], &mut { zeros }).err(),
        c_star().for_each_preimage(&zeros[1..], &mut |_| Ok(())).err(),
    ];
    for (i, error) in errors.iter().enumerate() {
        assert!(matches!(error, Some(Error::Input(_))), "{i}: {error:?}");
    }
}
