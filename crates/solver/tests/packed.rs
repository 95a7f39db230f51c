//! Elimination against the model.

use mq_arch::{AlignedBytes, scratch_len};
use mq_solver::{
    MAX_UNKNOWNS, Outcome, solve_packed, solve_packed_in, solve_underdetermined, spare_len,
};
use mq_testing::differential::{FIELDS, solver};
use mq_testing::{bytes, model, on_every_backend};
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[test]
fn every_size_in_the_fields_of_uov() {
    for pair @ (_, field) in [FIELDS[0], FIELDS[1]] {
        let solve_size = |n: usize| solver(pair, n, &bytes(n as u64, (n + 1) * field.byte_len(n)));
        assert!(
            (1..=MAX_UNKNOWNS)
                .map(solve_size)
                .filter(|&outcome| outcome == Outcome::Solved)
                .count()
                > 100
        );
    }
}

proptest! {
    #![proptest_config(mq_testing::seeded(64))]

    #[test]
    fn random_systems(pair in select(&FIELDS), n in 1..=MAX_UNKNOWNS, seed: u64) {
        let _ = solver(pair, n, &bytes(seed, (n + 1) * pair.1.byte_len(n)));
    }

    /// Some columns are zero or repeat an earlier one, so that the pivots are in unusual places.
    #[test]
    fn underdetermined_systems(
        (packing, field) in select(&FIELDS),
        n in 1..=MAX_UNKNOWNS,
        spare in 0..8usize,
        copies in prop::collection::vec(any::<[Index; 2]>(), 0..4),
        seed: u64,
    ) {
        let m = n.saturating_sub(spare).max(1);
        let mut columns = field.unpack_rows(&bytes(seed, (n + 1) * field.byte_len(m)), m);
        let target = columns.pop().unwrap();
        for [from, to] in copies.iter().map(|pair| pair.map(|place| place.index(n))) {
            columns[to] = if from < to { columns[from].clone() } else { vec![0; m] };
        }
        let untouched = vec![0xff; field.byte_len(n)];
        let expected = match field.solve_wide(&model::transpose(&columns), &target) {
            Some((x, _)) => (Outcome::Solved, field.pack(&x)),
            None => (Outcome::Singular, untouched.clone()),
        };
        let columns = Vec::from_iter(columns.iter().flat_map(|column| field.pack(column)));
        on_every_backend(|| {
            let mut x = untouched.clone();
            let outcome = solve_underdetermined(&mut [], packing, m, n, &columns, &field.pack(&target), &mut x);
            assert_eq!((outcome.unwrap(), x), expected);
        });
    }

    /// A solver that looks only a few rows down for a pivot fails these.
    #[test]
    fn permutation_matrices(
        pair in select(&FIELDS),
        order in (1..=MAX_UNKNOWNS).prop_flat_map(|n| Just(Vec::from_iter(0..n)).prop_shuffle()),
        seed: u64,
    ) {
        let (field, n) = (pair.1, order.len());
        let unit = |&row: &usize| field.pack(&Vec::from_iter((0..n).map(|i| u8::from(i == row))));
        let augmented = Vec::from_iter(order.iter().flat_map(unit).chain(bytes(seed, field.byte_len(n))));
        prop_assert_eq!(solver(pair, n, &augmented), Outcome::Solved);
    }

    /// The target is a column, so there are solutions; but a column depends on two others.
    #[test]
    fn singular_systems_with_solutions(pair in select(&FIELDS), n in 3..=MAX_UNKNOWNS, place: Index, seed: u64) {
        let (len, k) = (pair.1.byte_len(n), place.index(n));
        let mut columns = Vec::from_iter(bytes(seed, n * len).chunks(len).map(<[u8]>::to_vec));
        columns[k] = model::add(&columns[(k + 1) % n], &columns[(k + 2) % n]);
        columns.push(columns[0].clone());
        prop_assert_eq!(solver(pair, n, &columns.concat()), Outcome::Singular);
    }
}

/// The rows without a pivot are bits in words of 64, and these two must not cancel.
#[test]
fn two_rows_of_zeros_a_word_apart_are_singular() {
    let n = 100;
    let is_one = |i: usize| i / n == i % n && !(i % n).is_multiple_of(64);
    let augmented = Vec::from_iter((0..(n + 1) * n).map(|i| u8::from(is_one(i))));
    assert_eq!(solver(FIELDS[1], n, &augmented), Outcome::Singular);
}

#[test]
fn spare_memory_is_used_exactly_if_there_is_enough() {
    let ((packing, _), n, count) = (FIELDS[1], 40, 3);
    let (columns, targets) = (bytes(1, n * n), bytes(2, count * n));
    on_every_backend(|| {
        let mut expected = vec![0; count * n];
        assert_eq!(
            solve_packed(packing, n, &columns, &targets, &mut expected),
            Ok(Outcome::Solved)
        );
        let enough = scratch_len([spare_len(packing, n, count)]);
        for len in [enough, enough - 1] {
            let (mut spare, mut x) = (AlignedBytes::zeroed(len), vec![0; count * n]);
            let outcome = solve_packed_in(&mut spare, packing, n, &columns, &targets, &mut x);
            assert_eq!((outcome, &x), (Ok(Outcome::Solved), &expected));
            assert_eq!(spare.iter().any(|&byte| byte != 0), len == enough);
        }
    });
}

#[test]
fn wrong_sizes_are_named() {
    let message = |n, lens: [usize; 3]| {
        let [columns, target, mut x] = lens.map(|len| vec![1; len]);
        solve_packed(FIELDS[1].0, n, &columns, &target, &mut x).unwrap_err().to_string()
    };
    assert_eq!(message(0, [0; 3]), "the number of unknowns must be from 1 to 160, found 0");
    assert_eq!(message(161, [0; 3]), "the number of unknowns must be from 1 to 160, found 161");
    assert_eq!(message(3, [8, 3, 3]), "the columns must have 9 bytes, found 8");
    assert_eq!(message(3, [9, 4, 3]), "the targets must have 3 bytes, found 4");
    assert_eq!(message(3, [9, 3, 0]), "the solutions must have 3 bytes, found 0");
}
