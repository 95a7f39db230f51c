//! Systems and trapdoors of unequal and odd sizes, on both sides of every vector width.

use mq_testing::differential::{self, FIELDS};
use mq_testing::source;
use proptest::prelude::*;
use proptest::sample::{Index, select};

fn equations() -> impl Strategy<Value = usize> {
    prop_oneof![1..40usize, select(&[63, 64, 65, 127, 128, 129, 257])]
}

proptest! {
    #![proptest_config(mq_testing::seeded(128))]

    #[test]
    fn systems(field in select(&FIELDS), n in 1..45usize, m in equations(), split: Index, points in 0..19usize, seed: u64) {
        differential::system(field, n, m, 1 + split.index(n), points, &mut source(seed));
    }

    #[test]
    fn trapdoors(field in select(&FIELDS), v in 1..30usize, o in 1..19usize, m in equations(), seed: u64) {
        differential::oil_and_vinegar(field, v, o, m, &mut source(seed));
    }
}

#[test]
fn an_entry_longer_than_a_chunk() {
    differential::system(FIELDS[1], 5, 9001, 3, 2, &mut source(1));
}

/// Its working memory is on the heap, and its passes change direction.
#[test]
fn a_large_system() {
    differential::system(FIELDS[1], 301, 131, 200, 11, &mut source(2));
}
