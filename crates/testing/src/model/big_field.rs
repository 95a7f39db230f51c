//! The big-field schemes of the papers, as their documentation reads: powers in the big field, a public key
//! by interpolation, and C* inverted by its long exponent.

use mq_eval::Monomial;
use mq_field::PrimeField;
use mq_field::{Field, Gf31Power, Matrix};
use mq_trapdoor::big_field::{Gf2e84, Gf2e103, Gf16e32, Gf128e37, Gf256e37};
use num_bigint::BigUint;
use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::bytes::{Stream, encode, number, order};
use super::linear::{apply, echelon, evaluate};

/// The elements of one field that have the same coordinates over GF(p) as those of another.
fn regroup<A: Field, B: Field>(elements: &[A]) -> Vec<B> {
    let mut digits = elements.iter().flat_map(|a| (0..A::DEGREE).map(|i| a.coordinate(i).to_u8()));
    let next = |_| B::from_coordinates(|_| PrimeField::from_u8(digits.next().unwrap()));
    (0..elements.len() * A::DEGREE / B::DEGREE).map(next).collect()
}

fn power<E: Field>(x: E, exponent: &BigUint) -> E {
    (0..exponent.bits())
        .rev()
        .fold(E::ONE, |power, bit| power * power * if exponent.bit(bit) { x } else { E::ONE })
}

fn plus<F: Field>(a: &[F], factor: F, b: &[F]) -> Vec<F> {
    a.iter().zip(b).map(|(&a, &b)| a + factor * b).collect()
}

fn draw<F: Field>(stream: &mut Stream, rows: usize, columns: usize) -> Matrix<F> {
    Matrix::from_fn(rows, columns, |_, _| stream.element()).unwrap()
}

fn draw_full_rank<F: Field>(stream: &mut Stream, rows: usize, columns: usize) -> Matrix<F> {
    std::iter::repeat_with(|| draw(stream, rows, columns))
        .find(|a| echelon(a).pivots.len() == rows)
        .unwrap()
}

fn inverse<F: Field>(a: &Matrix<F>) -> Matrix<F> {
    let n = a.rows();
    let augmented =
        |i: usize, j: usize| if j < n { a[(i, j)] } else { F::from_number((j == n + i).into()) };
    let form = echelon(&Matrix::from_fn(n, 2 * n, augmented).unwrap()).form;
    Matrix::from_fn(n, n, |i, j| form[(i, n + j)]).unwrap()
}

type Function<F, T> = Box<dyn Fn(&[F]) -> T>;

/// Q, and for a signature scheme all the preimages of a value.
struct Central<F>(Function<F, Vec<F>>, Function<F, Vec<Vec<F>>>);

impl<F: Field> Central<F> {
    fn forward(map: impl Fn(&[F]) -> Vec<F> + 'static) -> Self {
        Self(Box::new(map), Box::new(|_| unreachable!("the model does not decrypt")))
    }

    /// X^(2^`shift` + 1).
    fn c_star<E: Field>(shift: usize) -> Self {
        let one = BigUint::from(1u8);
        let exponent = (&one << shift) + &one;
        let inverse = exponent.modinv(&((&one << E::DEGREE) - &one)).unwrap();
        let raise = |x: &[F], exponent: &BigUint| regroup(&[power::<E>(regroup(x)[0], exponent)]);
        Self(Box::new(move |x| raise(x, &exponent)), Box::new(move |y| vec![raise(y, &inverse)]))
    }

    fn cycle<E: Field>() -> Self {
        let forward = |x: &[F]| {
            let x: Vec<E> = regroup(x);
            regroup(&[x[0] * x[1], x[1] * x[2], x[2] * x[0]])
        };
        let backward = |y: &[F]| {
            let y: Vec<E> = regroup(y);
            let roots = (y[0] * y[1] / y[2]).sqrt().into_iter().flat_map(|root| [root, -root]);
            roots.map(|x2| regroup(&[y[0] / x2, x2, y[1] / x2])).collect()
        };
        Self(Box::new(forward), Box::new(backward))
    }

    fn multi_hfe<E: Field>(h: usize, stream: &mut Stream) -> Self {
        let coefficient = |monomial| match monomial {
            Monomial::Constant => vec![E::ZERO; h],
            _ => regroup(&stream.elements::<F>(h * E::DEGREE)),
        };
        let system = Matrix::from_rows(&Vec::from_iter(Monomial::all(h).map(coefficient))).unwrap();
        Self::forward(move |x| regroup(&evaluate(&system, &regroup::<F, E>(x))))
    }

    fn hfe(stream: &mut Stream) -> Self {
        let mut coefficient = || regroup::<F, Gf2e103>(&stream.bits(104)[..103])[0];
        let exponents = (1..=129u128).filter(|exponent| exponent.count_ones() <= 2);
        let terms = Vec::from_iter(exponents.map(|exponent| (coefficient(), exponent)));
        Self::forward(move |x| {
            let x: Gf2e103 = regroup(x)[0];
            regroup(&[terms
                .iter()
                .map(|&(c, exponent)| c * x.pow_vartime(exponent))
                .sum::<Gf2e103>()])
        })
    }

    fn pmi_plus(stream: &mut Stream) -> Self {
        let added = draw(stream, Monomial::all(84).count(), 14);
        let (z, rho) = (draw_full_rank(stream, 6, 84), draw(stream, Monomial::all(6).count(), 98));
        let c_star = Self::c_star::<Gf2e84>(4).0;
        Self::forward(move |x| {
            plus(&[c_star(x), evaluate(&added, x)].concat(), F::ONE, &evaluate(&rho, &apply(&z, x)))
        })
    }
}

/// Everything that follows from one seed.
#[expect(missing_debug_implementations, reason = "it holds closures")]
pub struct KeyPair<F: Field> {
    name: &'static str,
    seed: [u8; 32],
    n: usize,
    m: usize,
    has_constant: bool,
    central: Central<F>,
    /// Each a matrix and an offset.
    s: (Matrix<F>, Vec<F>),
    t: (Matrix<F>, Vec<F>),
}

/// The groups of seven bits, each highest bit first.
fn septets<F: Field>(bytes: &[u8], count: usize) -> Vec<F> {
    let bits = String::from_iter(bytes.iter().map(|byte| format!("{byte:08b}")));
    (0..count)
        .map(|i| F::from_number(u128::from_str_radix(&bits[7 * i..][..7], 2).unwrap()))
        .collect()
}

fn sflash_v(message: &[u8]) -> Vec<u8> {
    let both = [Sha1::digest(message), Sha1::digest(Sha1::digest(message))].concat();
    [&both[..22], &[both[22] >> 2 << 2]].concat()
}

/// What a signature of `message` is a preimage of, in any set of the papers.
pub fn target<F: Field>(name: &str, message: &[u8], m: usize) -> Vec<F> {
    match name {
        "sflash-v2" => septets(&sflash_v(message), m),
        _ => Stream::new(&Sha256::digest(message), b'H', 0).elements(m),
    }
}

impl<F: Field> KeyPair<F> {
    /// The keys of the set with this `name`, over its field `F`.
    pub fn new(name: &'static str, seed: &[u8; 32]) -> Self {
        let stream = &mut Stream::new(seed, b'Q', 0);
        // The variables and the equations of Q, and then of P.
        let (central, [inputs, outputs, n, m]) = match name {
            "sflash-v2" => (Central::c_star::<Gf128e37>(7 * 11), [37, 37, 37, 26]),
            "pflash" => (Central::c_star::<Gf256e37>(4 * 22), [74, 74, 73, 52]),
            "3ic-31-18" => (Central::cycle::<Gf31Power<18>>(), [54, 54, 53, 36]),
            "3ic-16-32" => (Central::cycle::<Gf16e32>(), [96, 96, 95, 64]),
            "3hfe-31-9" => (Central::multi_hfe::<Gf31Power<9>>(3, stream), [27, 27, 26, 27]),
            "4hfe-31-10" => (Central::multi_hfe::<Gf31Power<10>>(4, stream), [40, 40, 39, 40]),
            "pmi-plus" => (Central::pmi_plus(stream), [84, 98, 84, 98]),
            "hfe-2-103" => (Central::hfe(stream), [103; 4]),
            _ => panic!("an unknown name"),
        };
        let [s, mut t] = [(b'S', inputs), (b'T', outputs)].map(|(role, side)| {
            let stream = &mut Stream::new(seed, role, 0);
            (draw_full_rank(stream, side, side), stream.elements(side))
        });
        let has_constant = matches!(name, "sflash-v2" | "pmi-plus");
        if !has_constant {
            t.1 = apply(&t.0, &central.0(&s.1)).into_iter().map(|element: F| -element).collect();
        }
        Self { name, seed: *seed, n, m, has_constant, central, s, t }
    }

    /// P(z).
    pub fn public_map(&self, z: &[F]) -> Vec<F> {
        let padded = [z, &vec![F::ZERO; self.s.1.len() - self.n]].concat();
        let y = self.central.0(&plus(&apply(&self.s.0, &padded), F::ONE, &self.s.1));
        plus(&apply(&self.t.0, &y), F::ONE, &self.t.1)[..self.m].to_vec()
    }

    /// The encoding of P.
    pub fn public_key(&self) -> Vec<u8> {
        let (minus, constant) = (-F::ONE, self.public_map(&vec![F::ZERO; self.n]));
        let at = |places: &[usize], value: F| {
            let z = Vec::from_iter(
                (0..self.n).map(|i| if places.contains(&i) { value } else { F::ZERO }),
            );
            plus(&self.public_map(&z), minus, &constant)
        };
        let units = Vec::from_iter((0..self.n).map(|i| at(&[i], F::ONE)));
        // At c times a unit vector the value is c²·(the square's) + c·(the linear term's).
        let c = F::from_number(2);
        let square = |i: usize| match order::<F>() {
            2 => units[i].clone(),
            _ => plus(&at(&[i], c), -c, &units[i])
                .into_iter()
                .map(|value| value / (c * c - c))
                .collect(),
        };
        let entry = |monomial| match monomial {
            Monomial::Quadratic(i, j) if i == j => Some(square(i)),
            Monomial::Quadratic(i, j) => {
                Some(plus(&at(&[i, j], F::ONE), minus, &plus(&units[i], F::ONE, &units[j])))
            }
            Monomial::Linear(i) => (order::<F>() > 2).then(|| plus(&units[i], minus, &square(i))),
            Monomial::Constant => self.has_constant.then(|| constant.clone()),
        };
        encode(&Vec::from_iter(Monomial::all(self.n).filter_map(entry)))
    }

    /// Signing.
    pub fn sign(&self, message: &[u8], salt: &[u8; 16]) -> Vec<u8> {
        let (target, minus) = (target::<F>(self.name, message, self.m), self.t.1.len() - self.m);
        let randomness = Sha256::digest([&self.seed, &salt[..], &Sha256::digest(message)].concat());
        let (stream, [s, t]) =
            (&mut Stream::new(&randomness, b'V', 0), [&self.s.0, &self.t.0].map(inverse));
        let delta = Stream::new(&self.seed, b'V', 0).bytes(10);
        let fillers = std::iter::repeat_with(|| match self.name {
            "sflash-v2" => {
                septets(&Sha1::digest([sflash_v(message), delta.clone()].concat()), minus)
            }
            _ => stream.elements(minus),
        });
        let attempt = |filler: Vec<F>| {
            let y = apply(&t, &plus(&[target.clone(), filler].concat(), -F::ONE, &self.t.1));
            let all =
                self.central.1(&y).into_iter().map(|x| apply(&s, &plus(&x, -F::ONE, &self.s.1)));
            let valid = all.filter(|z| z[self.n..].iter().all(|&element| element == F::ZERO));
            valid.min_by_key(|z| Vec::from_iter(z.iter().copied().map(number)))
        };
        encode(&[fillers.take(8192).find_map(attempt).unwrap()[..self.n].to_vec()])
    }

    /// The ciphertext and the shared key, for the `public_key` of this pair.
    pub fn encapsulate(&self, public_key: &[u8], randomness: &[u8; 32]) -> (Vec<u8>, Vec<u8>) {
        let plaintext: Vec<F> = Stream::new(randomness, b'H', 0).elements(self.n);
        let bytes = Vec::from_iter(plaintext.iter().map(|&element| number(element) as u8));
        let hash =
            |label: &[u8]| Sha256::digest([label, &Sha256::digest(public_key), &bytes].concat());
        ([&encode(&[self.public_map(&plaintext)]), &hash(b"T")[..16]].concat(), hash(b"K").to_vec())
    }
}
