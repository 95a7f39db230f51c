//! The examination that every field takes.

use mq_field::{Choice, Field, PrimeField, SquareRoots, invert_all};

use crate::model::tower::Tower;
use crate::{Stream, on_every_backend};

/// Declares, for each field, a test of all its laws and of its agreement with a [`Tower`].
#[macro_export]
macro_rules! field_laws {
    ($($name:ident: $field:ty = $model:expr;)*) => {$(
        #[test]
        fn $name() {
            $crate::examine_field::<$field>(&$model);
        }
    )*};
}

fn digits<F: Field>(element: F) -> Vec<u8> {
    (0..F::DEGREE).map(|i| element.coordinate(i).to_u8()).collect()
}

/// Checks every pair of elements of a field of up to 256, and otherwise edge and random ones.
pub fn examine_field<F: Field>(model: &Tower) {
    assert_eq!(model.size(), (F::CHARACTERISTIC, F::DEGREE));
    let order =
        u128::from(F::CHARACTERISTIC).checked_pow(F::DEGREE as u32).filter(|&order| order <= 256);
    let mut elements: Vec<F> = match order {
        Some(order) => (0..order).map(F::from_number).collect(),
        None => [
            vec![F::ZERO, F::ONE, F::from_coordinates(|_| -F::Prime::ONE)],
            Stream::new(1).elements(9),
        ]
        .concat(),
    };

    for (i, &a) in elements.iter().enumerate() {
        for (j, &b) in elements.iter().enumerate() {
            let (x, y, c) = (digits(a), digits(b), elements[(7 * i + 3 * j + 1) % elements.len()]);
            assert_eq!([a + b, a - b].map(digits), [1, -1].map(|sign| model.combine(&x, sign, &y)));
            let product = model.mul(&x, &y);
            on_every_backend(|| assert_eq!(digits(a * b), product));
            assert_eq!([a * b, (a * b) * c, a * (b + c)], [b * a, a * (b * c), a * b + a * c]);
            assert_eq!([Choice::FALSE, Choice::TRUE].map(|choice| a.select(b, choice)), [a, b]);
            assert_eq!(F::dot(&[a, b, c], &[b, c]), [a * b, b * c].into_iter().sum());
            assert_eq!((a == b, (a - b).is_zero().to_bool()), (x == y, x == y));
        }
        examine_element(a);
    }

    let roots = SquareRoots::<F>::new();
    for &a in &elements {
        assert!([Some(a), Some(-a)].contains(&roots.of(a.square())));
        // Euler's criterion, on the norm.
        let norm: F = (0..F::DEGREE).map(|times| a.frobenius(times)).product();
        let is_square =
            F::CHARACTERISTIC == 2 || norm.pow_vartime((F::CHARACTERISTIC / 2).into()) != -F::ONE;
        assert_eq!(a.sqrt().map(F::square), is_square.then_some(a));
    }

    elements.extend(Stream::new(2).elements::<F>(70));
    let inverses: Vec<F> = elements.iter().map(|a| a.invert_or_zero()).collect();
    invert_all(&mut elements);
    assert_eq!(elements, inverses);
}

fn examine_element<F: Field>(a: F) {
    assert_eq!([a + -a, a * F::ONE, a.square()], [F::ZERO, a, a * a]);
    assert_eq!(a.invert().map(|inverse| a * inverse), (a != F::ZERO).then_some(F::ONE));
    assert_eq!(a.square() / a, a);

    assert_eq!(
        [a.pow(0), a.pow(5), a.pow_vartime(5)],
        [F::ONE, [a; 5].into_iter().product(), a.square().square() * a]
    );
    assert_eq!(a.pow(u128::MAX - 2), a.pow_vartime(u128::MAX - 2));
    let mut power = a;
    for times in 1..=F::DEGREE {
        power = power.pow_vartime(F::CHARACTERISTIC.into());
        if times <= 40 {
            assert_eq!(a.frobenius(times), power);
        }
    }
    assert_eq!(power, a);

    assert_eq!(F::from_coordinates(|i| a.coordinate(i)), a);
    let mut bytes = vec![0; F::ENCODED_LEN + 1];
    assert!(a.encode(&mut bytes).is_err() && F::decode(&bytes).is_err());
    bytes.pop();
    a.encode(&mut bytes).unwrap();
    assert_eq!(F::decode(&bytes), Ok(a));
    for bit in 0..8 * bytes.len() {
        let mut changed = bytes.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        assert_ne!(F::decode(&changed), Ok(a));
    }
}
