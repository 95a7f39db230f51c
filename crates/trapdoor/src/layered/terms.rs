//! Which terms each central map has, in the order in which their coefficients are drawn.

use mq_eval::Monomial::{self, Linear, Quadratic};
use mq_field::Field;

use super::design::{Design, Layer, Pattern};
use crate::{Element, Generator};

/// Takes a monomial, the number of an equation in its layer, and its coefficients in that equation
/// and the following ones. The same monomial may come again, and then they add up.
pub(super) type Visitor<'a, F> = &'a mut dyn FnMut(Monomial, usize, &[F]);

fn product(i: usize, j: usize) -> Monomial {
    Quadratic(i.min(j), i.max(j))
}

/// For each of [`Monomial::all`] in the variables so far, but for the constant and the products of two
/// new variables, its coefficient in each equation.
#[inline(never)]
pub(super) fn dense<F: Element>(
    layer: Layer,
    generator: &mut Generator<'_>,
    visit: Visitor<'_, F>,
) {
    let Layer { known, new, .. } = layer;
    let coefficients = &mut [F::ZERO; Design::MAX_LAYER_SIZE][..new];
    for i in 0..known + new {
        let products = (i..if i < known { known + new } else { i }).map(|j| Quadratic(i, j));
        for monomial in products.chain([Linear(i)]) {
            generator.fill_small(coefficients);
            visit(monomial, 0, coefficients);
        }
    }
}

/// Each equation has its own variable; each earlier variable in one product, in an order of its own;
/// and three earlier variables alone. No coefficient is zero.
#[inline(never)]
pub(super) fn tts<F: Field>(layer: Layer, generator: &mut Generator<'_>, visit: Visitor<'_, F>) {
    let Layer { known, new, .. } = layer;
    let shuffle = |generator: &mut Generator<'_>, list: &mut [u16]| {
        list.iter_mut().enumerate().for_each(|(i, item)| *item = (i % known) as u16);
        generator.shuffle(list);
    };
    let dealt = &mut [0; 3 * Design::MAX_LAYER_SIZE][..3 * new];
    shuffle(generator, dealt);
    let order = &mut [0; Design::MAX_VARIABLES][..known];
    for (equation, three) in dealt.chunks(3).enumerate() {
        shuffle(generator, order);
        let mut term = |monomial| visit(monomial, equation, &[generator.nonzero()]);
        term(Linear(known + equation));
        // As many as go round evenly multiply the new variables. If the rest are odd, one is left out.
        let (mixed, rest) = order.split_at(known - known % new);
        mixed.iter().zip((0..new).cycle()).for_each(|(&i, j)| term(Quadratic(i.into(), known + j)));
        rest.as_chunks().0.iter().for_each(|&[i, j]| term(product(i.into(), j.into())));
        three.iter().for_each(|&i| term(Linear(i.into())));
    }
}

/// In place of a variable, 1.
const ONE: usize = u8::MAX as usize;

/// enTTS or amTTS. Equation i is xᵢ and its other terms, each with the next `coefficient`.
#[inline]
pub(super) fn fixed<F: Field>(
    design: &Design,
    layer: Layer,
    mut coefficient: impl FnMut() -> F,
    visit: Visitor<'_, F>,
) {
    for equation in 0..layer.new {
        visit(Linear(layer.known + equation), equation, &[F::ONE]);
        for &[i, j] in other_terms(design, layer.index, layer.known + equation, &mut [[0; 2]; _]) {
            let (i, j) = (usize::from(i), usize::from(j));
            visit(if j == ONE { Linear(i) } else { product(i, j) }, equation, &[coefficient()]);
        }
    }
}

/// Lists their factors in `room`, so that this frame is gone before a coefficient is drawn.
#[inline(never)]
fn other_terms<'a>(
    design: &Design,
    layer: usize,
    i: usize,
    room: &'a mut [[u8; 2]; 11],
) -> &'a [[u8; 2]] {
    let mut count = 0;
    let term = |i: usize, j: usize| (room[count], count) = ([i as u8, j as u8], count + 1);
    match design.pattern {
        Pattern::EnTts { h, c } => entts(design, layer, [h, c].map(usize::from), i, term),
        _ => amtts(i, term),
    }
    &room[..count]
}

fn entts(
    design: &Design,
    layer: usize,
    [h, c]: [usize; 2],
    i: usize,
    mut term: impl FnMut(usize, usize),
) {
    let (v, k, w) = (design.vinegar(), design.layer(0).new, design.layer(1).new);
    let f = v + k + w;
    match layer {
        0 => (1..v).for_each(|j| term(j, v + (i + j + c) % k)),
        1 => {
            let (s, g) = (i - v - k, v - 1 - h);
            (1..=h).for_each(|j| term(s + j, s + 2 * h + 1 - j));
            (1..=g).for_each(|j| term(i - 2 * g - 1 + j, i - j));
        }
        _ => {
            term(i - f + v, i - f + v + w);
            term(0, i);
            (f..i).for_each(|j| term(2 * (i - j) - (i - f + 1) % 2, j));
            (i + 1..f + k).for_each(|j| term(f + i - j, j));
        }
    }
}

fn amtts(i: usize, mut term: impl FnMut(usize, usize)) {
    if i < 24 {
        term(i - 10, ONE);
    }
    match i {
        ..20 => (1..=8).for_each(|j| term(j + 1, 10 + (i + j) % 10)),
        20..24 => {
            term(1, i);
            (1..=8).for_each(|j| term(2 + (2 * i + j) % 14, 16 + (i + j + 4) % 8));
        }
        24.. => {
            term(0, i);
            (1..=9).for_each(|j| term(1 + (9 * i + j) % 23, 24 + (i + j + 6) % 10));
        }
    }
}
