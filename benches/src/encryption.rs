//! The encryption schemes, beside the cycles that their papers report.

use mq_encryption::Scheme;
use mq_encryption::insecure::*;
use mq_encryption::kem::{Decapsulate, Encapsulate};
use mq_field::Field;
use mq_testing::Stream;

use crate::{Contender, Contest, INPUTS};

/// `paper` is its cycles for the private map, the public map and key generation, or 0 if it has none.
fn set<S: Scheme>(paper: [usize; 3]) -> Vec<Contest> {
    let private_map = || {
        let ((secret, public), rng) = (S::generate_keypair(), &mut Stream::new(1));
        let mut values = rng.matrix(INPUTS, S::EQUATIONS);
        (0..INPUTS).for_each(|i| {
            public.evaluate_vartime(&rng.elements(S::VARIABLES), values.row_mut(i)).unwrap()
        });
        Contender::new("mq", move |i| secret.trapdoor().preimages(values.row(i), &[]).unwrap())
    };
    let public_map = || {
        let (public, points) =
            (S::generate_keypair().1, Stream::new(1).matrix(INPUTS, S::VARIABLES));
        let mut value = vec![S::Field::ZERO; S::EQUATIONS];
        Contender::new("mq", move |i| public.evaluate_vartime(points.row(i), &mut value).unwrap())
    };
    let encrypt = || {
        let public = S::generate_keypair().1;
        Contender::new("mq", move |_| public.encapsulate())
    };
    let decrypt = || {
        let (secret, public) = S::generate_keypair();
        let ciphertexts: Vec<_> = (0..INPUTS).map(|_| public.encapsulate().0).collect();
        Contender::new("mq", move |i| secret.decapsulate(&ciphertexts[i]))
    };
    let contest = |operation: &str, ours: fn() -> Contender, cycles| {
        Contest::new(format!("{}/{operation}", S::NAME), move || ours().beside_paper(cycles))
    };
    vec![
        contest("private-map", private_map, paper[0]),
        contest("public-map", public_map, paper[1]),
        contest("keygen", || Contender::new("mq", |_| S::generate_keypair()), paper[2]),
        contest("encrypt", encrypt, 0),
        contest("decrypt", decrypt, 0),
    ]
}

/// The papers' figures are from table 2 of Chen and others, and from Berbain, Billet and Gilbert.
pub(crate) fn contests() -> impl Iterator<Item = Contest> {
    let sets = [
        set::<Hfe3_31_9>([230_000, 4_200, 9_900_000]),
        set::<Hfe4_31_10>([2_231_000, 12_500, 32_000_000]),
        set::<PmiPlus>([0, 6_200, 0]),
        set::<Hfe2_103>([0; 3]),
    ];
    sets.into_iter().flatten()
}
