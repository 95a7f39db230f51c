//! Every back end against the plain model, on sizes and bytes of the fuzzer's choice.

#![no_main]

use mq_testing::differential::{self, FIELDS};

libfuzzer_sys::fuzz_target!(|input: ([u8; 6], &[u8])| {
    let ([operation, field, a, b, c, d], bytes) = (input.0.map(usize::from), input.1);
    let field = FIELDS[field % FIELDS.len()];
    // Repeating a short input gives the zeros and the dependent rows that random bytes lack.
    let mut stream = bytes.iter().copied().cycle().chain(std::iter::repeat(0));
    let source = &mut |len| stream.by_ref().take(len).collect::<Vec<u8>>();
    match operation % 3 {
        0 => differential::system(
            field,
            1 + a % 24,
            1 + b % 140,
            1 + c % (1 + a % 24),
            d % 18,
            source,
        ),
        1 => differential::oil_and_vinegar(field, 1 + a % 16, 1 + b % 10, 1 + c % 140, source),
        _ => {
            let n = 1 + a % 128;
            let _ = differential::solver(field, n, &source((n + 1) * field.1.byte_len(n)));
        }
    }
});
