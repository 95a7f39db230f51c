//! The layered schemes of the papers, as their documentation reads: a list of terms between two
//! matrices that are multiplied out.

use mq_field::{Field, Matrix};
use sha2::{Digest, Sha256};

use super::bytes::{Stream, encode, number, pack_bits};
use super::linear::{apply, echelon, product, solve};

/// The family of a central map.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Kind {
    /// UOV or Rainbow.
    Dense,
    /// TTS.
    Tts,
    /// enTTS.
    EnTts,
    /// enTTS with circulant maps.
    Lpsqr,
    /// amTTS.
    AmTts,
}

/// A set, without its field.
#[derive(Clone, Debug)]
pub struct Set {
    /// Its central map.
    pub kind: Kind,
    /// The number of vinegar variables.
    pub v: usize,
    /// The size of each layer.
    pub layers: Vec<usize>,
}

/// In place of a variable, 1.
const ONE: usize = usize::MAX;

/// Everything that follows from one seed.
#[derive(Clone, Debug)]
pub struct KeyPair<F: Field> {
    set: Set,
    /// The compact secret key.
    pub secret_key: Vec<u8>,
    /// For each equation, the two factors and the coefficient of each term.
    pub central: Vec<Vec<(usize, usize, F)>>,
    /// The matrix of S.
    pub s: Matrix<F>,
    /// The offset of S.
    pub offset: Vec<F>,
    /// The matrix of T.
    pub t: Matrix<F>,
}

impl Set {
    /// The set of a name such as `rainbow-31-24-20-20`.
    pub fn named(name: &str) -> Self {
        let numbers: Vec<usize> = name.split('-').filter_map(|part| part.parse().ok()).collect();
        let (kind, sizes) = match (name.split(char::is_numeric).next().unwrap(), &numbers[..]) {
            ("uov-", &[n, m]) => (Kind::Dense, vec![n - m, m]),
            ("rainbow-", [_, sizes @ ..]) => (Kind::Dense, sizes.to_vec()),
            ("tts-", [_, sizes @ ..]) => (Kind::Tts, sizes.to_vec()),
            ("amtts-", _) => (Kind::AmTts, vec![10, 10, 4, 10]),
            (family, &[m, n]) => {
                let (kind, w) = (
                    if family == "entts-" { Kind::EnTts } else { Kind::Lpsqr },
                    if m == 24 { 4 } else { 2 },
                );
                (kind, vec![n - m, (m - w) / 2, w, (m - w) / 2])
            }
            _ => panic!("an unknown name"),
        };
        Self { kind, v: sizes[0], layers: sizes[1..].to_vec() }
    }

    /// The number of equations.
    pub fn m(&self) -> usize {
        self.layers.iter().sum()
    }

    /// The number of variables.
    pub fn n(&self) -> usize {
        self.v + self.m()
    }

    /// For each layer, its variables.
    fn ranges(&self) -> Vec<std::ops::Range<usize>> {
        let start = |layer: usize| self.v + self.layers[..layer].iter().sum::<usize>();
        (0..self.layers.len()).map(|layer| start(layer)..start(layer + 1)).collect()
    }

    /// The terms of yᵢ other than xᵢ, in enTTS or amTTS.
    fn fixed_terms(&self, i: usize) -> Vec<(usize, usize)> {
        let (v, k, w, n) = (self.v, self.layers[0], self.layers[1], self.n());
        let (f, (h, c)) = (v + k + w, if n == 28 { (3, 0) } else { (2, 1) });
        let mut terms = Vec::new();
        if self.kind == Kind::AmTts {
            terms.extend((i < 24).then_some((i - 10, ONE)));
            terms.extend((i >= 20).then_some((usize::from(i < 24), i)));
            terms.extend((1..=if i < 24 { 8 } else { 9 }).map(|j| match i {
                10..20 => (j + 1, 10 + (i + j) % 10),
                20..24 => (2 + (2 * i + j) % 14, 16 + (i + j + 4) % 8),
                _ => (1 + (9 * i + j) % 23, 24 + (i + j + 6) % 10),
            }));
        } else if i < v + k {
            terms.extend((1..v).map(|j| (j, v + (i + j + c) % k)));
        } else if i < f {
            let (s, g) = (i - (v + k), v - 1 - h);
            terms.extend((1..=h).map(|j| (s + j, s + 2 * h + 1 - j)));
            terms.extend((1..=g).map(|j| (i + j - 2 * g - 1, i - j)));
        } else {
            terms.extend([(i - f + v, i - f + v + w), (0, i)]);
            terms.extend((f..i).map(|j| (2 * (i - j) - (i - f + 1) % 2, j)));
            terms.extend((i + 1..n).map(|j| (f + i - j, j)));
        }
        terms
    }

    fn central<F: Field>(&self, seed: &[u8]) -> Vec<Vec<(usize, usize, F)>> {
        let (mut all, nibbles) = (Vec::new(), &mut Stream::new(seed, b'Q', 0));
        for (layer, new) in self.ranges().into_iter().enumerate() {
            let (stream, k, o) = (&mut Stream::new(seed, b'Q', layer), new.start, new.len());
            let mut equations = vec![Vec::new(); o];
            match self.kind {
                Kind::Dense => {
                    let monomials =
                        (0..k + o).flat_map(|i| (i..k + o).chain([ONE]).map(move |j| (i, j)));
                    for (i, j) in monomials.filter(|&(i, j)| i < k || j == ONE) {
                        equations.iter_mut().for_each(|terms| terms.push((i, j, stream.element())));
                    }
                }
                Kind::Tts => {
                    let dealt = stream.shuffled((0..3 * o).map(|i| i % k));
                    for (r, terms) in equations.iter_mut().enumerate() {
                        let (pi, t) = (stream.shuffled(0..k), k / o);
                        let mut monomials = vec![(k + r, ONE)];
                        monomials.extend((0..t * o).map(|place| (pi[place], k + place % o)));
                        monomials
                            .extend(pi[t * o..].chunks_exact(2).map(|pair| (pair[0], pair[1])));
                        monomials.extend(dealt[3 * r..][..3].iter().map(|&i| (i, ONE)));
                        terms.extend(monomials.into_iter().map(|(i, j)| (i, j, stream.nonzero())));
                    }
                }
                _ => {
                    for (i, terms) in new.zip(&mut equations) {
                        terms.push((i, ONE, F::ONE));
                        terms.extend(self.fixed_terms(i).into_iter().map(
                            |(i, j)| match self.kind {
                                Kind::Lpsqr => (
                                    i,
                                    j,
                                    F::from_number(
                                        number(nibbles.nonzero::<mq_field::Gf16>()) as u128
                                    ),
                                ),
                                _ => (i, j, stream.nonzero()),
                            },
                        ));
                    }
                }
            }
            all.extend(equations);
        }
        all
    }

    /// Key generation.
    pub fn key_pair<F: Field>(&self, seed: &[u8; 32]) -> KeyPair<F> {
        let (input, output) = (&mut Stream::new(seed, b'S', 0), &mut Stream::new(seed, b'T', 0));
        let (offset, mut diagonals, mut permutations) =
            (input.elements(self.n()), Vec::new(), Vec::new());
        let [s, t] =
            [(input, self.n()), (output, self.m())].map(|(stream, side)| match self.kind {
                Kind::Lpsqr => circulant_map(stream, side, &mut diagonals, &mut permutations),
                _ if side == self.layers[0] => Matrix::identity(side).unwrap(),
                _ => factored_map(stream, side),
            });
        let (set, secret_key) = (self.clone(), seed.to_vec());
        let mut keys = KeyPair { set, secret_key, central: self.central(seed), s, offset, t };
        if self.kind == Kind::Lpsqr {
            let coefficients =
                keys.central.iter().flat_map(|terms| &terms[1..]).map(|term| number(term.2));
            let elements =
                encode(&[keys.offset.clone(), keys.central_map(&keys.offset), diagonals]);
            keys.secret_key =
                [pack_bits(coefficients, 4), elements, pack_bits(permutations, 5)].concat();
        }
        keys
    }

    /// What a signature of `message` is a preimage of.
    pub fn target<F: Field>(&self, message: &[u8]) -> Vec<F> {
        Stream::new(&Sha256::digest(message), b'H', 0).elements(self.m())
    }
}

fn matrix<F: Field>(side: usize, element: impl FnMut(usize, usize) -> F) -> Matrix<F> {
    Matrix::from_fn(side, side, element).unwrap()
}

fn inverse_diagonal<F: Field>(elements: &[F]) -> Matrix<F> {
    matrix(elements.len(), |i, j| if i == j { F::ONE / elements[i] } else { F::ZERO })
}

/// L·D⁻¹·U.
fn factored_map<F: Field>(stream: &mut Stream, side: usize) -> Matrix<F> {
    let [mut lower, mut upper] = [(); 2].map(|()| Matrix::identity(side).unwrap());
    for (i, j) in (0..side).flat_map(|j| (j + 1..side).map(move |i| (i, j))) {
        lower[(i, j)] = stream.element();
    }
    let diagonal: Vec<F> = (0..side).map(|_| stream.nonzero()).collect();
    for (i, j) in (0..side).rev().flat_map(|j| (0..j).map(move |i| (i, j))) {
        upper[(i, j)] = stream.element();
    }
    product(&product(&lower, &inverse_diagonal(&diagonal)), &upper)
}

/// D_L·P_σ·C·P_ρ·D_R, with C itself as Yang, Cheng, Chen and Chen give it, where a key uses its inverse.
fn circulant_map<F: Field>(
    stream: &mut Stream,
    side: usize,
    diagonals: &mut Vec<F>,
    permutations: &mut Vec<usize>,
) -> Matrix<F> {
    let [left, right] = [(); 2].map(|()| Vec::from_iter((0..side).map(|_| stream.nonzero::<F>())));
    let [sigma, rho] = [(); 2].map(|()| stream.shuffled(0..side));
    let ones: Vec<usize> = match side {
        24 => vec![1, 3, 4, 6, 7, 10, 11, 13, 14, 16, 17, 18, 20, 21, 23],
        _ => (0..=side / 3 * 2).collect(),
    };
    let flag = |condition: bool| F::from_number(condition.into());
    let factors = [
        matrix(side, |i, j| flag(sigma[j] == i)),
        matrix(side, |i, j| flag(ones.contains(&((side + j - i) % side)))),
        matrix(side, |i, j| flag(rho[j] == i)),
        inverse_diagonal(&right),
    ];
    let map = factors.iter().fold(inverse_diagonal(&left), |map, factor| product(&map, factor));
    diagonals.extend([left, right].concat());
    permutations.extend([sigma, rho].concat());
    map
}

fn combine<F: Field>(a: &[F], factor: F, b: &[F]) -> Vec<F> {
    a.iter().zip(b).map(|(&a, &b)| a + factor * b).collect()
}

impl<F: Field> KeyPair<F> {
    /// Q(x), with zeros for the variables that `x` lacks.
    pub fn central_map(&self, x: &[F]) -> Vec<F> {
        let factor =
            |i: usize| if i == ONE { F::ONE } else { x.get(i).copied().unwrap_or(F::ZERO) };
        let value = |terms: &Vec<(usize, usize, F)>| {
            terms.iter().map(|&(i, j, c)| c * factor(i) * factor(j)).sum()
        };
        self.central.iter().map(value).collect()
    }

    /// P(z) = T·(Q(S·z + c) − Q(c)).
    pub fn public_map(&self, z: &[F]) -> Vec<F> {
        let y = self.central_map(&combine(&apply(&self.s, z), F::ONE, &self.offset));
        apply(&self.t, &combine(&y, -F::ONE, &self.central_map(&self.offset)))
    }

    /// The encoding of P.
    pub fn public_key(&self) -> Vec<u8> {
        // (x, 1) = H·(z, 1), and each equation is a quadratic form in those.
        let n = self.set.n();
        let h = matrix(n + 1, |i, j| match (i < n, j < n) {
            (true, true) => self.s[(i, j)],
            (true, false) => self.offset[i],
            (false, _) => F::from_number((j == n).into()),
        });
        let composed = |terms: &Vec<(usize, usize, F)>| {
            let mut form = Matrix::zero(n + 1, n + 1).unwrap();
            terms.iter().for_each(|&(i, j, c)| form[(i, j.min(n))] += c);
            product(&h.transposed(), &product(&form, &h))
        };
        let forms: Vec<Matrix<F>> = self.central.iter().map(composed).collect();
        let entry = |(i, j): (usize, usize)| {
            let folded =
                |form: &Matrix<F>| form[(i, j)] + if i == j { F::ZERO } else { form[(j, i)] };
            apply(&self.t, &Vec::from_iter(forms.iter().map(folded)))
        };
        encode(&Vec::from_iter((0..n).flat_map(|i| (i..=n).map(move |j| (i, j))).map(entry)))
    }

    /// The preimage of `target` with this `vinegar`, unless a layer is singular.
    pub fn attempt(&self, target: &[F], vinegar: &[F]) -> Option<Vec<F>> {
        let y = combine(&solve(&self.t, target)?, F::ONE, &self.central_map(&self.offset));
        let mut x = vinegar.to_vec();
        for new in self.set.ranges() {
            let (first, o, constant) = (new.start - self.set.v, new.len(), self.central_map(&x));
            let at_unit =
                |j: usize| self.central_map(&[&x[..], &vec![F::ZERO; j], &[F::ONE]].concat());
            let values: Vec<Vec<F>> = (0..o).map(at_unit).collect();
            let a = matrix(o, |i, j| values[j][first + i] - constant[first + i]);
            if echelon(&a).pivots.len() < o {
                return None;
            }
            x.extend(solve(&a, &combine(&y[first..][..o], -F::ONE, &constant[first..]))?);
        }
        solve(&self.s, &combine(&x, -F::ONE, &self.offset))
    }

    /// The private map, and the number of tries that failed.
    pub fn private_map(&self, target: &[F], randomness: &[u8]) -> Option<(Vec<F>, usize)> {
        let vinegar = |attempt: usize| Stream::new(randomness, b'V', attempt).elements(self.set.v);
        (0..256).find_map(|attempt| Some((self.attempt(target, &vinegar(attempt))?, attempt)))
    }

    /// Signing.
    pub fn sign(&self, message: &[u8], salt: &[u8; 16]) -> Option<Vec<u8>> {
        let randomness =
            Sha256::digest([&self.secret_key, &salt[..], &Sha256::digest(message)].concat());
        Some(encode(&[self.private_map(&self.set.target(message), &randomness)?.0]))
    }
}
