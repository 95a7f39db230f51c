//! The XL estimate.

use mq_eval::xl::{Estimate, MAX_VARIABLES};

fn rounded(estimate: Estimate) -> (usize, f64) {
    (estimate.degree, (estimate.log2_multiplications * 10.0).round() / 10.0)
}

#[test]
fn the_quad_instances_of_the_papers() {
    let table = [
        (32, (13, 82.9), (7, 58.5)),
        (48, (16, 109.4), (9, 78.0)),
        (64, (20, 139.1), (10, 91.4)),
        (20, (10, 59.1), (5, 40.8)),
        (40, (14, 94.5), (8, 68.3)),
    ];
    for (n, cipher, underlying_problem) in table {
        assert_eq!(rounded(Estimate::for_quad(n).unwrap()), cipher);
        assert_eq!(rounded(Estimate::new(n, 2 * n, 0).unwrap()), underlying_problem);
    }
    // Table 4 of Tanaka, Yasuda and Sakurai counts 0.03 cycles for a multiplication.
    let cycles = |n| (Estimate::for_quad(n).unwrap().log2_multiplications + 0.03f64.log2()).round();
    assert_eq!([32, 48, 64].map(cycles), [78.0, 104.0, 134.0]);
}

/// With one equation to spare the series is (1 + t)^(n + 1), or (1 + t + t² + t³)^(n + 1).
#[test]
fn the_largest_sizes_are_exact() {
    let n = MAX_VARIABLES;
    assert_eq!(Estimate::new(n, n + 1, 0).unwrap().degree, n + 2);
    assert_eq!(Estimate::new(n, 0, n + 1).unwrap().degree, 3 * n + 4);
    assert!(Estimate::new(n, n, 0).is_err() && Estimate::for_quad(n + 1).is_err());
}
