//! The schemes of the papers, beside the cycles that those report.

use mq_eval::QuadraticSystem;
use mq_field::Field;
use mq_signatures::insecure::*;
use mq_signatures::{Generate, Scheme, SigningKey};
use mq_testing::Stream;

use super::{Operation, nist, ours, rainbow};
use crate::{Contender, Contest, INPUTS};

/// Sets that a user might define, in sizes that nothing is tuned for.
macro_rules! custom {
    ($($set:ident = $name:literal: $field:ty, $vinegar:literal, $layers:expr;)*) => {$(
        #[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
        struct $set;

        impl Definition for $set {
            type Field = $field;
            const NAME: &str = $name;
            const VINEGAR: usize = $vinegar;
            const LAYERS: &[usize] = &$layers;
        }
    )*};
}
custom! {
    OddNibbles = "custom-16-29-23-23": mq_field::Gf16, 29, [23, 23];
    OddBytes = "custom-256-25-17-19": mq_field::Gf256, 25, [17, 19];
}

/// As in the papers there is no hashing, and retries are included.
fn private_map<S: LayeredScheme>(name: &str, solver: Solver) -> Contender {
    let (key, rng) = (SigningKey::<S>::generate(), &mut Stream::new(1));
    let (targets, mut preimage) =
        (rng.matrix(INPUTS, S::DESIGN.equations()), rng.elements(S::DESIGN.variables()));
    Contender::new(name, move |i| {
        S::trapdoor(&key)
            .private_map(solver, targets.row(i), &[i as u8; 32], &mut preimage)
            .unwrap();
    })
}

fn public_map<F: Field>(p: QuadraticSystem<F>) -> Contender {
    let (points, mut value) =
        (Stream::new(1).matrix(INPUTS, p.variables()), vec![F::ZERO; p.equations()]);
    Contender::new("mq", move |i| p.evaluate_vartime(points.row(i), &mut value).unwrap())
}

fn layered<S: LayeredScheme>(paper: [usize; 3], peer: Option<nist::Library>) -> Vec<Contest> {
    let maps = [
        || private_map::<S>("mq", Solver::Gauss),
        || public_map(S::trapdoor(&SigningKey::<S>::generate()).public_map()),
    ];
    let by_solver = |solver: Solver| private_map::<S>(&format!("{solver:?}"), solver);
    let solvers =
        Contest::new(format!("{}/solvers", S::NAME), move || Solver::ALL.map(by_solver).into());
    set::<S>(maps, paper, peer).into_iter().chain([solvers]).collect()
}

fn big_field<S: BigFieldScheme>(paper: [usize; 3]) -> Vec<Contest> {
    let private_map = || {
        let (key, rng) = (SigningKey::<S>::generate(), &mut Stream::new(1));
        let (targets, mut preimage, mut count) =
            (rng.matrix(INPUTS, S::EQUATIONS), rng.elements(S::VARIABLES), 0u64);
        // The number of tries varies so much that each call needs randomness of its own.
        Contender::new("mq", move |i| {
            count += 1;
            S::trapdoor(&key)
                .private_map(targets.row(i), &bytemuck::cast([count; 4]), &mut preimage)
                .unwrap();
        })
    };
    set::<S>(
        [private_map, || public_map(S::trapdoor(&SigningKey::<S>::generate()).public_map())],
        paper,
        None,
    )
}

/// `paper` is its cycles for the private map, the public map and key generation, or 0 if it has none.
fn set<S: Scheme>(
    [private, public]: [fn() -> Contender; 2],
    paper: [usize; 3],
    peer: Option<nist::Library>,
) -> Vec<Contest> {
    let name = |operation: &str| format!("{}/{operation}", S::NAME);
    let mut all = vec![
        Contest::new(name("private-map"), move || private().beside_paper(paper[0])),
        Contest::new(name("public-map"), move || public().beside_paper(paper[1])),
    ];
    all.extend(Operation::ALL.map(|operation| {
        Contest::new(name(operation.name()), move || {
            let mut entrants = ours::entrants::<S>()
                .into_iter()
                .chain(peer.into_iter().flat_map(rainbow::entrants));
            let mut next =
                || entrants.find(|entrant| entrant.0 == operation).map(|entrant| entrant.1);
            let cycles = if operation == Operation::Keygen { paper[2] } else { 0 };
            next()
                .unwrap()
                .beside_paper(cycles)
                .into_iter()
                .chain(std::iter::from_fn(next))
                .collect()
        })
    }));
    all
}

/// The papers' figures are from tables 2 and 3 of Chen and others, tables 7, 9 and 11 of Berbain, Billet
/// and Gilbert, and table 2 of Yang and others.
pub(super) fn contests() -> Result<Vec<Contest>, libloading::Error> {
    let sets = [
        layered::<Uov30_10>([0; 3], None),
        layered::<Uov60_20>([0; 3], None),
        layered::<Rainbow31_16_16_8_16>([51_000, 23_500, 64_500_000], None),
        layered::<Rainbow31_24_20_20>([0; 3], None),
        layered::<Rainbow16_24_20_20>([48_000, 0, 0], None),
        layered::<Rainbow256_18_12_12>([22_000, 0, 0], None),
        layered::<Rainbow256_6_6_5_5_11>([0, 8_500, 0], None),
        layered::<Tts31_24_20_20>([38_000, 33_000, 31_100_000], None),
        layered::<Tts16_24_20_20>([61_000, 0, 0], None),
        layered::<Tts256_18_12_12>([31_000, 0, 0], None),
        layered::<EnTts16_22>([0; 3], None),
        layered::<EnTts20_28>([25_500, 55_000, 7_500_000], None),
        layered::<EnTts24_32>([33_500, 90_000, 12_500_000], None),
        layered::<EnTtsLpsqr20_28>([0; 3], None),
        layered::<AmTts34_24>([0; 3], None),
        layered::<RainbowIa>([0; 3], rainbow::from_environment()?),
        layered::<RainbowIaCompressed>([0; 3], None),
        layered::<RainbowIIIc>([0; 3], None),
        layered::<RainbowVc>([0; 3], None),
        layered::<Custom<OddNibbles, 38>>([0; 3], None),
        layered::<Custom<OddBytes, 61>>([0; 3], None),
        big_field::<SflashV2>([800_000, 9_300, 600_000_000]),
        big_field::<Pflash>([2_400_000, 878_000, 86_600_000]),
        big_field::<ThreeIc31_18>([728_000, 59_000, 11_600_000]),
        big_field::<ThreeIc16_32>([452_000, 0, 0]),
    ];
    Ok(sets.into_iter().flatten().collect())
}
