//! The roots of a polynomial, by Cantor and Zassenhaus.

use alloc::{vec, vec::Vec};

use mq_field::rand_core::TryRng;
use mq_field::{Error, Field, Matrix, PrimeField, View, ViewMut};

use crate::Polynomial;
use crate::polynomial::add_multiple;

/// The most draws in a row that may fail to split a polynomial. Each fails with odds below 3/5.
const DRAWS: usize = 200;

impl<F: Field> Polynomial<F> {
    /// The highest degree of which roots are found. The memory is that many elements, squared.
    pub const MAX_ROOTS_DEGREE: usize = 4096;

    /// Every root in `F`, once, in no particular order.
    ///
    /// # Errors
    ///
    /// For the zero polynomial or too high a degree; or if `rng` fails or is far from random.
    pub fn roots_vartime<R: TryRng + ?Sized>(&self, rng: &mut R) -> Result<Vec<F>, Error> {
        let degree = self
            .degree()
            .ok_or(Error::Unsupported("every element is a root of the zero polynomial"))?;
        Error::check_range("the degree", 0, Self::MAX_ROOTS_DEGREE, degree)?;
        let f = self.monic();
        if degree < 2 {
            return Ok(f.coefficients()[..degree].iter().map(|&constant| -constant).collect());
        }
        // X^q − X is the product of X − a over all a.
        let mut conjugates = conjugates_of_x(&f)?;
        conjugates[(F::DEGREE, 1)] -= F::ONE;
        let (mut roots, mut pending) =
            (Vec::new(), vec![f.gcd_vartime(&Self::new(conjugates.row(F::DEGREE)))]);
        while let Some(factor) = pending.pop() {
            match factor.coefficients() {
                [_] => {}
                &[constant, _] => roots.push(-constant),
                _ => pending.extend(split(
                    &factor,
                    conjugates.view().part(0..F::DEGREE, 0..degree),
                    rng,
                )?),
            }
        }
        Ok(roots)
    }
}

/// Row i is X^(pⁱ) modulo `f`, up to X^q. `f` is monic, and of degree at least 2.
///
/// The p-th power of Σ cⱼ·Xʲ is Σ cⱼᵖ·X^(p·j): one product with a table.
fn conjugates_of_x<F: Field>(f: &Polynomial<F>) -> Result<Matrix<F>, Error> {
    let (p, lower) =
        (usize::from(F::CHARACTERISTIC), &f.coefficients()[..f.coefficients().len() - 1]);
    let degree = lower.len();
    // The first X^(p·j) need no reduction, and so no place in the table.
    let (plain, table) = (degree.div_ceil(p), multiples_of_p(lower)?);
    let (mut rows, mut powers) =
        (Matrix::zero(F::DEGREE + 1, degree)?, Matrix::<F>::zero(1, degree)?);
    rows[(0, 1)] = F::ONE;
    for i in 0..F::DEGREE {
        let powers = powers.elements_mut();
        powers.iter_mut().zip(rows.row(i)).for_each(|(power, c)| *power = c.frobenius(1));
        let next = rows.row_mut(i + 1);
        next.iter_mut().step_by(p).zip(&*powers).for_each(|(place, &power)| *place = power);
        ViewMut::of_row(next).add_product(View::of_row(&powers[plain..]), table.view())?;
    }
    Ok(rows)
}

/// X^(p·j) modulo the monic polynomial with these `lower` coefficients, for each j below its degree
/// for which p·j is not.
fn multiples_of_p<F: Field>(lower: &[F]) -> Result<Matrix<F>, Error> {
    let (p, degree) = (usize::from(F::CHARACTERISTIC), lower.len());
    // In a product with Xᵖ the low terms only move up. `step` has what becomes of the others.
    let (reduced, moved) = (p.min(degree), degree.saturating_sub(p));
    let mut power = Matrix::from_fn(1, degree, |_, i| -lower[i])?;
    let mut step = multiples_by_x(power.elements(), reduced, lower)?;
    if p > degree {
        // So far, `step` multiplies by X to the degree.
        power.elements_mut().copy_from_slice(step.row(p % degree));
        for _ in 1..p / degree {
            power = power.product(&step)?;
        }
        step = multiples_by_x(power.elements(), degree, lower)?;
    }

    let mut table = Matrix::zero(degree - degree.div_ceil(p), degree)?;
    power.elements_mut().fill(F::ZERO);
    power[(0, (degree - 1) / p * p)] = F::ONE;
    for j in 0..table.rows() {
        let ((low, high), next) = (power.elements().split_at(moved), table.row_mut(j));
        next[reduced..].copy_from_slice(low);
        ViewMut::of_row(next).add_product(View::of_row(high), step.view())?;
        power.elements_mut().copy_from_slice(next);
    }
    Ok(table)
}

/// `first`, X times that, and so on for `count` rows, modulo the same.
fn multiples_by_x<F: Field>(first: &[F], count: usize, lower: &[F]) -> Result<Matrix<F>, Error> {
    let (degree, mut rows) = (lower.len(), Matrix::zero(count, lower.len())?);
    rows.row_mut(0).copy_from_slice(first);
    for i in 1..count {
        let (last, next) = rows.elements_mut()[(i - 1) * degree..].split_at_mut(degree);
        next[1..degree].copy_from_slice(&last[..degree - 1]);
        add_multiple(next, -last[degree - 1], lower);
    }
    Ok(rows)
}

/// Two proper factors of `g`, a monic product of distinct linear ones. The `conjugates` of X are
/// modulo a multiple of it.
///
/// The trace of a·X + b lies in GF(p) at each root, and is random. In characteristic 2 the roots
/// where it is 0 make one factor, and otherwise those where it is a square. That takes additions
/// where the power (q − 1)/2 would take products.
fn split<F: Field, R: TryRng + ?Sized>(
    g: &Polynomial<F>,
    conjugates: View<'_, F>,
    rng: &mut R,
) -> Result<[Polynomial<F>; 2], Error> {
    let times = |a: &Polynomial<F>, b: &Polynomial<F>| (a * b).remainder(g, F::ONE);
    let mut factors = Matrix::zero(1, F::DEGREE)?;
    for _ in 0..DRAWS {
        let mut draw = || F::random(rng).map_err(|_| Error::Randomness);
        let (mut a, mut trace) = (draw()?, vec![F::ZERO; conjugates.columns()]);
        factors.elements_mut().fill_with(|| {
            a = a.frobenius(1);
            a
        });
        trace[0] = F::from_number(draw()?.coordinate(0).to_u8().into());
        ViewMut::of_row(&mut trace).add_product(factors.view(), conjugates)?;
        let trace = Polynomial::new(trace).remainder(g, F::ONE);

        let test = match (g.coefficients(), trace.coefficients()) {
            (_, [] | [_]) => continue,
            (&[g0, g1, _], &[v, u]) => match split_quadratic([g0, g1], [v, u]) {
                Some(linear) => return Ok(linear),
                None => continue,
            },
            _ if F::CHARACTERISTIC == 2 => trace,
            _ => {
                let exponent = F::CHARACTERISTIC / 2;
                let power = (0..exponent.ilog2()).rev().fold(trace.clone(), |power, bit| {
                    let square = times(&power, &power);
                    if exponent >> bit & 1 == 1 { times(&square, &trace) } else { square }
                });
                &power - &Polynomial::new([F::ONE])
            }
        };
        let factor = g.gcd_vartime(&test);
        if factor.degree() > Some(0) && factor.degree() < g.degree() {
            let (cofactor, _) = g.div_rem(&factor).expect("a divisor is not zero");
            return Ok([factor, cofactor]);
        }
    }
    Err(Error::Randomness)
}

/// The factors of X² + g₁·X + g₀, at whose roots u·X + v lies in GF(p). The sum and the product of those
/// two values follow from the coefficients, and a search of GF(p) finds one.
fn split_quadratic<F: Field>([g0, g1]: [F; 2], [v, u]: [F; 2]) -> Option<[Polynomial<F>; 2]> {
    let rest = v - u * g1;
    let [sum, product] = [v + rest, u.square() * g0 + v * rest].map(|value| value.coordinate(0));
    let is_value = |&number: &u8| {
        let value = F::Prime::from_u8(number);
        value * (sum - value) == product
    };
    let value = F::from_number((0..F::CHARACTERISTIC).find(is_value)?.into());
    let constant = (v - value) / u;
    Some([constant, g1 - constant].map(|constant| Polynomial::new([constant, F::ONE])))
}
