//! MAYO as its specification reads, with one matrix for each equation.

use aes::Aes128;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

use super::uov::{p3_and_s, shake256};
use super::{GF16 as F, Matrix, Positions, add, transpose};

/// A parameter set.
#[derive(Clone, Debug)]
pub struct Mayo {
    /// The number of variables.
    pub n: usize,
    /// The number of equations.
    pub m: usize,
    /// The number of oil variables.
    pub o: usize,
    /// The bytes in a seed, a randomizer and a salt.
    pub seed_len: usize,
    /// The bytes in the digest of a message.
    pub digest_len: usize,
    /// f less zᵐ, from the constant term up.
    pub tail: [u8; 4],
    /// The k × k exponents.
    pub z: Matrix,
}

/// Everything that follows from one secret seed.
#[derive(Clone, Debug)]
pub struct KeyPair {
    set: Mayo,
    seed_sk: Vec<u8>,
    /// `seed_pk` ‖ P3.
    pub public_key: Vec<u8>,
    /// The v × o matrix O.
    pub o: Matrix,
    /// For each equation, its upper-triangular n × n matrix.
    p: Vec<Matrix>,
    /// For each equation, (P1 + P1ᵀ)·O + P2.
    pub l: Vec<Matrix>,
}

/// What one try gives.
#[derive(Clone, Debug)]
pub struct Signed {
    /// The signature.
    pub signature: Vec<u8>,
    /// The counter of the try.
    pub ctr: u8,
    /// The columns of A that depend on those before them.
    pub free_columns: Vec<usize>,
}

fn keystream(key: &[u8], iv: u128, len: usize) -> Vec<u8> {
    let cipher = Aes128::new_from_slice(key).unwrap();
    let block = |index: u128| {
        let mut block = (iv ^ index).to_be_bytes().into();
        cipher.encrypt_block(&mut block);
        block.0
    };
    (0..).flat_map(block).take(len).collect()
}

impl Mayo {
    /// Key generation.
    pub fn key_pair(&self, seed_sk: &[u8]) -> KeyPair {
        let (&Self { n, m, o, .. }, v) = (self, self.n - self.o);
        let expanded = shake256(&[seed_sk], 16 + F.byte_len(v * o));
        let oil: Matrix = F.unpack(&expanded[16..], v * o).chunks(o).map(Vec::from).collect();
        let p1_len = v * (v + 1) / 2 * m / 2;
        let stream = keystream(&expanded[..16], 0, p1_len + v * o * m / 2);
        let p1 = F.unpack_batch(&stream[..p1_len], m, Positions::triangle(v));
        let p2 = F.unpack_batch(&stream[p1_len..], m, Positions::rectangle(v, o));
        let (p3, l): (Vec<_>, _) = (0..m).map(|e| p3_and_s(F, &oil, &p1[e], &p2[e])).unzip();
        let row = |e: usize, i: usize| match i.checked_sub(v) {
            None => [&p1[e][i][..], &p2[e][i]].concat(),
            Some(i) => [&vec![0; v][..], &p3[e][i]].concat(),
        };
        let p = (0..m).map(|e| (0..n).map(|i| row(e, i)).collect()).collect();
        let public_key = [&expanded[..16], &F.pack_batch(&p3, Positions::triangle(o))].concat();
        KeyPair { set: self.clone(), seed_sk: seed_sk.to_vec(), public_key, o: oil, p, l }
    }

    /// `a` times z to the power of Zᵢⱼ.
    fn weigh(&self, i: usize, j: usize, mut a: Vec<u8>) -> Vec<u8> {
        for _ in 0..self.z[i][j] {
            let top = a.pop().unwrap();
            a.insert(0, 0);
            a.iter_mut().zip(self.tail).for_each(|(element, f)| *element ^= F.mul(top, f));
        }
        a
    }

    /// The target, and the linear term with a row for each equation.
    fn challenge(&self, digest: &[u8], salt: &[u8]) -> (Vec<u8>, Matrix) {
        let g = shake256(&[digest, salt], self.m / 2 + 32);
        let (t, (key, iv)) = (F.unpack(&g, self.m), g[self.m / 2..].split_at(16));
        let lambda =
            keystream(key, u128::from_be_bytes(iv.try_into().unwrap()), self.n * self.m / 2);
        (t, transpose(&F.unpack_rows(&lambda, self.m)))
    }
}

impl KeyPair {
    /// W, the whipped map.
    fn whipped(&self, s: &Matrix, lambda: &Matrix) -> Vec<u8> {
        let mut w = vec![0; self.set.m];
        for (j, s_j) in s.iter().enumerate() {
            let p_s_j: Matrix = self.p.iter().map(|p| F.apply(p, s_j)).collect();
            for (i, s_i) in s.iter().enumerate() {
                w = add(&w, &self.set.weigh(i, j, F.apply(&p_s_j, s_i)));
            }
            w = add(&w, &self.set.weigh(j, 0, F.apply(lambda, s_j)));
        }
        w
    }

    /// Verification.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        let (s, salt) = signature.split_at(signature.len() - self.set.seed_len);
        let (t, lambda) = self.set.challenge(&shake256(&[message], self.set.digest_len), salt);
        self.whipped(&F.unpack_rows(s, self.set.n), &lambda) == t
    }

    /// Signing.
    pub fn sign(&self, message: &[u8], randomizer: &[u8]) -> Option<Signed> {
        (0..=255).find_map(|ctr| self.try_to_sign(message, randomizer, ctr))
    }

    /// One try, which fails if the rank of A is below m.
    pub fn try_to_sign(&self, message: &[u8], randomizer: &[u8], ctr: u8) -> Option<Signed> {
        let set @ &Mayo { n, m, o, .. } = &self.set;
        let (v, k, digest) = (n - o, set.z.len(), shake256(&[message], set.digest_len));
        let salt = shake256(&[&digest, randomizer, &self.seed_sk], set.seed_len);
        let (t, lambda) = set.challenge(&digest, &salt);
        let u_len = k * F.byte_len(v);
        let drawn = shake256(&[&digest, &salt, &self.seed_sk, &[ctr]], u_len + F.byte_len(k * o));
        let (u, rho) = (F.unpack_rows(&drawn[..u_len], v), F.unpack(&drawn[u_len..], k * o));

        let padded = u.iter().map(|u| [&u[..], &vec![0; o]].concat()).collect();
        let y = add(&t, &self.whipped(&padded, &lambda));
        let l_columns: Vec<Matrix> = self.l.iter().map(transpose).collect();
        let mut columns = vec![Vec::new(); k * o];
        for (c, o_column) in transpose(&self.o).iter().enumerate() {
            let mu: Vec<u8> =
                lambda.iter().map(|row| row[v + c] ^ F.dot(&row[..v], o_column)).collect();
            let m_c: Matrix =
                u.iter().map(|u| l_columns.iter().map(|l| F.dot(u, &l[c])).collect()).collect();
            for i in 0..k {
                let terms = (0..k).map(|j| set.weigh(i, j, m_c[j].clone()));
                columns[i * o + c] =
                    terms.fold(set.weigh(i, 0, mu.clone()), |sum, term| add(&sum, &term));
            }
        }
        let a = transpose(&columns);
        let (x, free_columns) = F.solve_wide(&a, &add(&y, &F.apply(&a, &rho)))?;
        assert_eq!(free_columns.len(), k * o - m);
        let x = add(&x, &rho);
        let point = |(u, x): (&Vec<u8>, &[u8])| [&add(u, &F.apply(&self.o, x))[..], x].concat();
        let s: Vec<u8> = u.iter().zip(x.chunks(o)).flat_map(point).collect();
        Some(Signed { signature: [F.pack(&s), salt].concat(), ctr, free_columns })
    }
}
