//! Any finite field, as polynomials over polynomials over the integers modulo p.

/// An element is its coordinates over GF(p), lowest first.
#[derive(Clone, Debug)]
pub enum Tower {
    /// GF(p).
    Prime(u8),
    /// The polynomials over a base, modulo a monic one with these lower coefficients.
    Extension(Box<Tower>, Vec<Vec<u8>>),
}

impl Tower {
    /// GF(2)\[x\] modulo x^`k` + `low_terms`.
    pub fn binary(k: usize, low_terms: u128) -> Self {
        let terms: Vec<_> = (0..k).map(|i| (i, low_terms >> i & 1)).collect();
        Self::Prime(2).extend(k, &terms)
    }

    /// The extension by y^`degree` plus the `terms`, each an exponent and the number of a coefficient.
    pub fn extend(self, degree: usize, terms: &[(usize, u128)]) -> Self {
        let number = |i| terms.iter().find(|term| term.0 == i).map_or(0, |term| term.1);
        let modulus = (0..degree).map(|i| self.element(number(i))).collect();
        Self::Extension(Box::new(self), modulus)
    }

    /// The characteristic and the degree.
    pub fn size(&self) -> (u8, usize) {
        match self {
            Self::Prime(p) => (*p, 1),
            Self::Extension(base, modulus) => (base.size().0, base.size().1 * modulus.len()),
        }
    }

    /// The element whose coordinates are the digits of `number`.
    pub fn element(&self, number: u128) -> Vec<u8> {
        let (p, degree) = self.size();
        let quotients = std::iter::successors(Some(number), |rest| Some(rest / u128::from(p)));
        quotients.take(degree).map(|rest| (rest % u128::from(p)) as u8).collect()
    }

    /// a + b, or with a `sign` of −1, a − b.
    pub fn combine(&self, a: &[u8], sign: i32, b: &[u8]) -> Vec<u8> {
        let p = i32::from(self.size().0);
        a.iter()
            .zip(b)
            .map(|(&a, &b)| (i32::from(a) + sign * i32::from(b)).rem_euclid(p) as u8)
            .collect()
    }

    /// a·b.
    pub fn mul(&self, a: &[u8], b: &[u8]) -> Vec<u8> {
        let (base, modulus) = match self {
            Self::Prime(p) => {
                return vec![(u32::from(a[0]) * u32::from(b[0]) % u32::from(*p)) as u8];
            }
            Self::Extension(base, modulus) => (base, modulus),
        };
        let (n, width) = (modulus.len(), base.size().1);
        let mut product = vec![vec![0; width]; 2 * n];
        for (i, a) in a.chunks(width).enumerate() {
            for (j, b) in b.chunks(width).enumerate() {
                product[i + j] = base.combine(&product[i + j], 1, &base.mul(a, b));
            }
        }
        for top in (n..2 * n).rev() {
            for (i, coefficient) in modulus.iter().enumerate() {
                product[top - n + i] =
                    base.combine(&product[top - n + i], -1, &base.mul(&product[top], coefficient));
            }
        }
        product[..n].concat()
    }
}
