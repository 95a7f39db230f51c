//! UOV as its specification reads, with one matrix for each equation.

use aes::Aes128;
use aes::cipher::{KeyIvInit, StreamCipher};
use shake::{ExtendableOutput, Shake256};

use super::{Field, GF16, GF256, Matrix, Positions, add, sum, transpose, upper};

/// A parameter set.
#[derive(Clone, Copy, Debug)]
pub struct Uov {
    /// The field.
    pub field: Field,
    /// The number of variables.
    pub n: usize,
    /// The number of equations, and of oil variables.
    pub m: usize,
}

/// Everything that follows from one secret seed.
#[derive(Clone, Debug)]
pub struct KeyPair {
    set: Uov,
    sk_seed: [u8; 32],
    pk_seed: [u8; 16],
    o: Matrix,
    p1: Vec<Matrix>,
    p2: Vec<Matrix>,
    p3: Vec<Matrix>,
    s: Vec<Matrix>,
}

pub(super) fn shake256(parts: &[&[u8]], len: usize) -> Vec<u8> {
    let mut output = vec![0; len];
    Shake256::digest_xof(parts.concat(), &mut output);
    output
}

/// P3 = Upper(Oᵀ·(P1·O + P2)) and S = (P1 + P1ᵀ)·O + P2, for one equation.
pub fn p3_and_s(field: Field, o: &Matrix, p1: &Matrix, p2: &Matrix) -> (Matrix, Matrix) {
    let p3 = upper(&field.product(&transpose(o), &sum(&field.product(p1, o), p2)));
    let s = sum(&field.product(&sum(p1, &transpose(p1)), o), p2);
    (p3, s)
}

impl Uov {
    /// uov-Is.
    pub const IS: Self = Self { field: GF16, n: 160, m: 64 };
    /// uov-Ip.
    pub const IP: Self = Self { field: GF256, n: 119, m: 45 };
    /// uov-III.
    pub const III: Self = Self { field: GF256, n: 193, m: 72 };
    /// uov-V.
    pub const V: Self = Self { field: GF256, n: 259, m: 96 };

    /// The positions of P1, of P2 and S, and of P3.
    fn positions(self) -> [Positions; 3] {
        let v = self.n - self.m;
        [Positions::triangle(v), Positions::rectangle(v, self.m), Positions::triangle(self.m)]
    }

    /// Key generation.
    pub fn key_pair(self, sk_seed: &[u8; 32]) -> KeyPair {
        let (Self { field, n, m }, v) = (self, self.n - self.m);
        let expanded = shake256(&[sk_seed], 16 + m * field.byte_len(n - m));
        let pk_seed: [u8; 16] = expanded[..16].try_into().unwrap();
        let o = transpose(&field.unpack_rows(&expanded[16..], v));

        let mut stream = ctr::Ctr32BE::<Aes128>::new(&pk_seed.into(), &[0; 16].into());
        let mut next_batch = |positions: Positions| {
            let mut bytes = vec![0; positions.iter().count() * field.byte_len(m)];
            stream.apply_keystream(&mut bytes);
            field.unpack_batch(&bytes, m, positions)
        };
        let (p1, p2) = (next_batch(self.positions()[0]), next_batch(self.positions()[1]));
        let (p3, s) = (0..m).map(|k| p3_and_s(field, &o, &p1[k], &p2[k])).unzip();
        KeyPair { set: self, sk_seed: *sk_seed, pk_seed, o, p1, p2, p3, s }
    }

    /// The first `len` elements of SHAKE256.
    fn hash(self, parts: &[&[u8]], len: usize) -> Vec<u8> {
        self.field.unpack(&shake256(parts, self.field.byte_len(len)), len)
    }
}

impl KeyPair {
    fn packed(&self, batch: &[Matrix], block: usize) -> Vec<u8> {
        self.set.field.pack_batch(batch, self.set.positions()[block])
    }

    /// P1 ‖ P2 ‖ P3.
    pub fn classic_public_key(&self) -> Vec<u8> {
        [self.packed(&self.p1, 0), self.packed(&self.p2, 1), self.packed(&self.p3, 2)].concat()
    }

    /// `pk_seed` ‖ P3.
    pub fn compact_public_key(&self) -> Vec<u8> {
        [self.pk_seed.to_vec(), self.packed(&self.p3, 2)].concat()
    }

    /// `sk_seed` ‖ O ‖ P1 ‖ S.
    pub fn classic_secret_key(&self) -> Vec<u8> {
        let o = transpose(&self.o).iter().flat_map(|column| self.set.field.pack(column)).collect();
        [self.sk_seed.to_vec(), o, self.packed(&self.p1, 0), self.packed(&self.s, 1)].concat()
    }

    /// Signing.
    pub fn sign(&self, message: &[u8], salt: &[u8; 16]) -> Option<Vec<u8>> {
        (0..=255).find_map(|ctr| self.try_to_sign(message, salt, ctr))
    }

    /// One try, which fails if L is singular.
    pub fn try_to_sign(&self, message: &[u8], salt: &[u8; 16], ctr: u8) -> Option<Vec<u8>> {
        let Uov { field, n, m } = self.set;
        let t = self.set.hash(&[message, salt], m);
        let w = self.set.hash(&[message, salt, &self.sk_seed, &[ctr]], n - m);
        let l = self.s.iter().map(|s| field.apply(&transpose(s), &w)).collect();
        let y: Vec<u8> = self.p1.iter().map(|p1| field.form(&w, p1, &w)).collect();
        let x = field.solve(&l, &add(&t, &y))?;
        let s = [add(&w, &field.apply(&self.o, &x)), x].concat();
        Some([&field.pack(&s), &salt[..]].concat())
    }

    /// Verification.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        let Uov { field, n, m } = self.set;
        if signature.len() != field.byte_len(n) + 16 {
            return false;
        }
        let (s, salt) = signature.split_at(field.byte_len(n));
        let s = field.unpack(s, n);
        let (a, b) = s.split_at(n - m);
        let p = |k: usize| {
            field.form(a, &self.p1[k], a)
                ^ field.form(a, &self.p2[k], b)
                ^ field.form(b, &self.p3[k], b)
        };
        (0..m).map(p).eq(self.set.hash(&[message, salt], m))
    }
}
