//! Checking a modulus at compile time.

/// Ben-Or's test: f of degree k is irreducible if it is coprime to x^(2ⁱ) − x for each i ≤ k/2.
pub(super) const fn is_irreducible(k: u32, modulus: u128) -> bool {
    const X: u128 = 0b10;
    let (mut power, mut i) = (X, 1);
    while i <= k / 2 {
        let (mut square, mut bit) = (0, k);
        while bit > 0 {
            bit -= 1;
            square = times_x(square, k, modulus) ^ (power * (power >> bit & 1));
        }
        power = square;
        if !is_coprime_to_modulus(power ^ X, k, modulus) {
            return false;
        }
        i += 1;
    }
    true
}

/// x·`a` modulo x^`k` + `modulus`.
pub(super) const fn times_x(a: u128, k: u32, modulus: u128) -> u128 {
    let leading = a >> (k - 1);
    ((a ^ leading << (k - 1)) << 1) ^ (modulus * leading)
}

/// Euclid's algorithm on `a` and x^`k` + `modulus`, which may not fit a `u128`.
const fn is_coprime_to_modulus(mut a: u128, k: u32, modulus: u128) -> bool {
    if a == 0 {
        return false;
    }
    // The first step cancels the leading term, so it does not matter if that is shifted out.
    let mut b = (a ^ 1 << a.ilog2()).unbounded_shl(k - a.ilog2()) ^ modulus;
    while b != 0 {
        if a.ilog2() > b.ilog2() {
            (a, b) = (b, a);
        }
        b ^= a << (b.ilog2() - a.ilog2());
    }
    a == 1
}

#[cfg(test)]
mod tests {
    use super::is_irreducible;

    /// OEIS A001037.
    #[test]
    fn irreducible_polynomials_have_their_known_counts() {
        for (k, expected) in (1..).zip([2, 1, 2, 3, 6, 9, 18, 30, 56, 99, 186, 335]) {
            assert_eq!((0..1 << k).filter(|&low| is_irreducible(k, low)).count(), expected);
        }
        assert!(is_irreducible(128, 0x87));
        assert!(!is_irreducible(128, 0x85));
    }
}
