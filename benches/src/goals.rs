//! The speeds that we aim for.

use mq_arch::Backend;

/// What one contest should reach.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// So many times faster than the rival whose name starts so.
    Faster(f64, &'static str),
    /// At most so many cycles. Those goals are set for a Zen 5.
    Cycles(f64),
}

const UOV: [&str; 4] = ["uov-is", "uov-ip", "uov-iii", "uov-v"];
const MAYO: [&str; 4] = ["mayo-1", "mayo-2", "mayo-3", "mayo-5"];

/// Beside pqov with GFNI.
const BESIDE_PQOV: [(&str, [f64; 4]); 5] = [
    ("verify", [3.0, 5.0, 4.0, 2.3]),
    ("sign", [2.5, 2.5, 2.0, 2.0]),
    ("keygen", [4.0; 4]),
    ("verify-once", [4.0; 4]),
    ("sign-once", [3.0; 4]),
];

/// Thousands of cycles for the private map, the public map and key generation, or 0 if there is no goal.
const PAPERS: [(&str, [f64; 3]); 16] = [
    ("rainbow-31-16-16-8-16", [12.0, 2.9, 3200.0]),
    ("rainbow-16-24-20-20", [9.0, 0.0, 0.0]),
    ("rainbow-256-18-12-12", [5.5, 0.0, 0.0]),
    ("rainbow-256-6-6-5-5-11", [0.0, 1.0, 0.0]),
    ("tts-31-24-20-20", [9.5, 4.1, 1500.0]),
    ("tts-16-24-20-20", [9.0, 0.0, 0.0]),
    ("tts-256-18-12-12", [5.5, 0.0, 0.0]),
    ("entts-20-28", [4.0, 0.7, 200.0]),
    ("entts-24-32", [5.0, 0.9, 300.0]),
    ("sflash-v2", [40.0, 1.1, 5000.0]),
    ("pflash", [150.0, 3.0, 4000.0]),
    ("3ic-31-18", [180.0, 2.5, 580.0]),
    ("3ic-16-32", [110.0, 0.0, 0.0]),
    ("3hfe-31-9", [57.0, 0.53, 490.0]),
    ("4hfe-31-10", [550.0, 1.5, 1600.0]),
    ("pmi-plus", [0.0, 0.8, 0.0]),
];

const OTHERS: [(&str, Goal); 14] = [
    ("gf31e18/multiply", Goal::Faster(10.0, "FLINT")),
    ("gf31e18/invert", Goal::Faster(4.0, "FLINT")),
    ("gf2e32/add-scaled-16k", Goal::Faster(3.0, "gf-complete")),
    ("rainbow-ia/keygen", Goal::Faster(10.0, "the submitters")),
    ("rainbow-ia/sign", Goal::Faster(2.5, "the submitters")),
    ("rainbow-ia/verify", Goal::Faster(3.0, "the submitters")),
    ("quad-2-160/keystream", Goal::Cycles(400.0)),
    ("quad-2-160/keystream-batch", Goal::Cycles(55.0)),
    ("quad-2-256/keystream", Goal::Cycles(1700.0)),
    ("quad-16-40/keystream", Goal::Cycles(75.0)),
    ("quad-256-20/keystream", Goal::Cycles(40.0)),
    ("quad-2e32-32/keystream", Goal::Cycles(55.0)),
    ("quad-2e32-48/keystream", Goal::Cycles(105.0)),
    ("quad-2e32-64/keystream", Goal::Cycles(170.0)),
];

/// Each goal on `backend`, with the name of its contest.
pub fn goals(backend: Backend) -> Vec<(String, Goal)> {
    let mut all = Vec::new();
    let mut add =
        |subject: &str, operation: &str, goal| all.push((format!("{subject}/{operation}"), goal));
    let basics = ["keygen", "sign", "verify"];
    if backend == Backend::PORTABLE {
        for (set, operation) in UOV.iter().flat_map(|set| basics.map(|operation| (set, operation)))
        {
            add(set, operation, Goal::Faster(1.0, "pqov"));
        }
        return all;
    }

    for (i, set) in UOV.into_iter().enumerate() {
        if backend.has_gfni() {
            for (operation, ratios) in BESIDE_PQOV {
                add(set, operation, Goal::Faster(ratios[i], "pqov"));
            }
        } else {
            basics.iter().for_each(|operation| add(set, operation, Goal::Faster(1.5, "pqov")));
        }
        add(set, "verify-batch", Goal::Faster(2.0, "mq, one by one"));
    }
    if backend.has_gfni() {
        basics
            .iter()
            .zip([5.6, 2.85, 3.0])
            .for_each(|(operation, ratio)| add(UOV[0], operation, Goal::Faster(ratio, "liboqs")));
    }
    for set in MAYO {
        for operation in ["keygen", "sign-once", "verify-once"] {
            add(set, operation, Goal::Faster(2.0, "MAYO-C"));
            // That is the submitters' AVX2 code of round 2.
            add(set, operation, Goal::Faster(5.0, "liboqs"));
        }
        for operation in ["sign", "verify"] {
            add(set, operation, Goal::Faster(1.3, "mq, compact key"));
        }
    }
    for n in [20, 45, 96, 512] {
        add("gf256", &format!("solve-{n}"), Goal::Faster(10.0, "M4RIE"));
        add("gf31", &format!("solve-{n}"), Goal::Faster(4.0, "FLINT"));
    }
    for (set, thousands) in PAPERS {
        let goals = ["private-map", "public-map", "keygen"].into_iter().zip(thousands);
        goals
            .filter(|goal| goal.1 > 0.0)
            .for_each(|(operation, thousands)| add(set, operation, Goal::Cycles(1e3 * thousands)));
    }
    all.extend(OTHERS.map(|(name, goal)| (name.into(), goal)));
    all
}
