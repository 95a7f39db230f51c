//! The layered schemes, beside the cycles that their papers report.

use mq_field::Field;
use mq_signatures::insecure::*;
use mq_signatures::{Generate, SigningKey};
use mq_testing::Stream;

use super::{Operation, ours, rainbow};
use crate::{Contender, Contest, INPUTS};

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

fn public_map<S: LayeredScheme>() -> Contender {
    let p = S::trapdoor(&SigningKey::<S>::generate()).public_map();
    let (points, mut value) =
        (Stream::new(1).matrix(INPUTS, p.variables()), vec![S::Field::ZERO; p.equations()]);
    Contender::new("mq", move |i| p.evaluate_vartime(points.row(i), &mut value).unwrap())
}

/// `paper` is its cycles for the private map, the public map and key generation, or 0 if it has none.
fn set<S: LayeredScheme>(paper: [usize; 3], peer: Option<rainbow::Library>) -> Vec<Contest> {
    let name = |operation: &str| format!("{}/{operation}", S::NAME);
    let beside = |ours: Contender, cycles: usize| {
        [ours]
            .into_iter()
            .chain((cycles > 0).then(|| Contender::cycles("the paper's cycles", cycles)))
            .collect::<Vec<_>>()
    };
    let by_solver = |solver: Solver| private_map::<S>(&format!("{solver:?}"), solver);
    let mut all = vec![
        Contest::new(name("private-map"), move || {
            beside(private_map::<S>("mq", Solver::Gauss), paper[0])
        }),
        Contest::new(name("public-map"), move || beside(public_map::<S>(), paper[1])),
        Contest::new(name("solvers"), move || Solver::ALL.map(by_solver).into()),
    ];
    all.extend(Operation::ALL.map(|operation| {
        Contest::new(name(operation.name()), move || {
            let mut entrants = ours::entrants::<S>()
                .into_iter()
                .chain(peer.into_iter().flat_map(rainbow::entrants));
            let mut next =
                || entrants.find(|entrant| entrant.0 == operation).map(|entrant| entrant.1);
            let cycles = if operation == Operation::Keygen { paper[2] } else { 0 };
            beside(next().unwrap(), cycles).into_iter().chain(next()).collect()
        })
    }));
    all
}

/// The papers' figures are from tables 2 and 3 of Chen and others, tables 7, 9 and 11 of Berbain, Billet
/// and Gilbert, and table 2 of Yang and others.
pub(super) fn contests() -> Result<Vec<Contest>, libloading::Error> {
    let sets = [
        set::<Uov30_10>([0; 3], None),
        set::<Uov60_20>([0; 3], None),
        set::<Rainbow31_16_16_8_16>([51_000, 23_500, 64_500_000], None),
        set::<Rainbow31_24_20_20>([0; 3], None),
        set::<Rainbow16_24_20_20>([48_000, 0, 0], None),
        set::<Rainbow256_18_12_12>([22_000, 0, 0], None),
        set::<Rainbow256_6_6_5_5_11>([0, 8_500, 0], None),
        set::<Tts31_24_20_20>([38_000, 33_000, 31_100_000], None),
        set::<Tts16_24_20_20>([61_000, 0, 0], None),
        set::<Tts256_18_12_12>([31_000, 0, 0], None),
        set::<EnTts16_22>([0; 3], None),
        set::<EnTts20_28>([25_500, 55_000, 7_500_000], None),
        set::<EnTts24_32>([33_500, 90_000, 12_500_000], None),
        set::<EnTtsLpsqr20_28>([0; 3], None),
        set::<AmTts34_24>([0; 3], None),
        set::<RainbowIa>([0; 3], rainbow::Library::from_environment()?),
        set::<RainbowIaCompressed>([0; 3], None),
        set::<RainbowIIIc>([0; 3], None),
        set::<RainbowVc>([0; 3], None),
    ];
    Ok(sets.into_iter().flatten().collect())
}
