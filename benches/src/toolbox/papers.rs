//! The comparisons of the papers, each beside our default way.

use std::hint::black_box;

use mq_eval::QuadraticSystem;
use mq_eval::strategies::{Monomials, TableEvaluator};
use mq_field::gf2e32::{Basis, Bitsliced, Method, Subfield};
use mq_field::{Field, Gf2, Gf2e32, Gf16, Gf31, Gf256};
use mq_solver::Gauss;
use mq_solver::iterative::{
    Dense, lanczos_vartime, symmetric_elimination_vartime, wiedemann_vartime,
};
use mq_testing::Stream;

use super::regular_system;
use crate::{Contender, Contest, INPUTS};

/// The 2n equations of one step of QUAD.
fn strategies<F: Field>(field: &str, n: usize, table_counts: &'static [usize]) -> Contest {
    Contest::new(format!("papers/strategies-{field}"), move || {
        let (system, points) = (
            QuadraticSystem::<F>::from_seed(n, 2 * n, b"").unwrap(),
            Stream::new(1).matrix(INPUTS, n),
        );
        let mut all = Vec::new();
        for (monomials, &tables) in Monomials::ALL
            .into_iter()
            .flat_map(|monomials| table_counts.iter().map(move |tables| (monomials, tables)))
        {
            if let Ok(evaluator) = TableEvaluator::new(&system, monomials, tables) {
                let points = points.clone();
                all.push(Contender::new(&format!("{evaluator:?}"), move |i| {
                    evaluator.evaluate_vartime(points.row(i))
                }));
            }
        }
        all.insert(0, Contender::new("mq", move |i| system.evaluate(points.row(i))));
        all
    })
}

/// The time is for one product of two random elements.
fn gf2e32_methods() -> Vec<Contender> {
    const COUNT: usize = 1 << 14;
    let elements = Stream::new(1).elements::<Gf2e32>(2 * COUNT);
    let mut all = Vec::new();
    for basis in [Basis::Polynomial, Basis::Normal] {
        for method in Subfield::ALL.map(|subfield| Method::new(subfield, basis)) {
            let words: Vec<u32> = elements.iter().map(|&element| method.encode(element)).collect();
            let name = format!("{method:?}");
            all.push(Contender::new(&name, move |_| {
                words.as_chunks().0.iter().fold(0, |sum, &[a, b]| sum ^ method.mul_vartime(a, b))
            }));
        }
        let method = Bitsliced::new(basis);
        let slices: Vec<_> =
            elements.as_chunks().0.iter().map(|elements| method.encode(elements)).collect();
        let products =
            move |_| slices.as_chunks().0.iter().for_each(|[a, b]| _ = black_box(method.mul(a, b)));
        all.push(Contender::new(&format!("{basis:?} basis, bitsliced"), products));
    }
    all.insert(
        0,
        Contender::new("mq", move |_| {
            elements.as_chunks().0.iter().map(|&[a, b]| a * b).sum::<Gf2e32>()
        }),
    );
    all.into_iter().map(|contender| contender.per_call(COUNT)).collect()
}

fn solvers<F: Field>(field: &str, n: usize) -> Contest {
    Contest::new(format!("papers/solvers-{field}-{n}"), move || {
        let system: &_ = Box::leak(Box::new(regular_system::<F>(n)));
        let (a, b, [mut first, mut second, mut third]) =
            (&system.0, &system.1, [1, 2, 3].map(Stream::new));
        let lanczos = move |_| {
            let dense = Dense::new(a).unwrap();
            lanczos_vartime(&dense, &dense.transposed(), b, &mut second).unwrap()
        };
        vec![
            Contender::new("mq", move |_| Gauss::ConstantTime.solve(a, b)),
            Contender::new("Wiedemann", move |_| {
                wiedemann_vartime(&Dense::new(a).unwrap(), b, &mut first).unwrap()
            }),
            Contender::new("Lanczos", lanczos),
            Contender::new("Symmetric elimination", move |_| {
                symmetric_elimination_vartime(a, b, &mut third).unwrap()
            }),
        ]
    })
}

pub(super) fn contests() -> Vec<Contest> {
    vec![
        strategies::<Gf2>("gf2", 160, &[1]),
        strategies::<Gf16>("gf16", 40, &[1, 2, 4]),
        strategies::<Gf256>("gf256", 20, &[1, 2, 4]),
        Contest::new("papers/gf2e32-methods", gf2e32_methods),
        solvers::<Gf31>("gf31", 20),
        solvers::<Gf256>("gf256", 9),
        solvers::<Gf256>("gf256", 96),
    ]
}
