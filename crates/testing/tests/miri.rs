//! Each piece of `unsafe` code, on sizes that Miri gets through. It runs as an ordinary test too.

use mq_arch::{AesCtr, AlignedBytes, Backend, STACK_SCRATCH_LIMIT, ScratchTooLarge, with_scratch};
use mq_field::{Field, Gf2e32, Gf2k, Gf31, Matrix};
use mq_testing::differential::{self, FIELDS};
use mq_testing::model::linear;
use mq_testing::{Stream, on_every_backend, source};

#[test]
fn working_memory() {
    for len in [0, 1, 256, 257, STACK_SCRATCH_LIMIT, STACK_SCRATCH_LIMIT + 1] {
        let last = with_scratch([len], |[buffer]| Ok::<_, ScratchTooLarge>(buffer.last().copied()));
        assert_eq!(last, Ok((len > 0).then_some(0)));
        assert_eq!(*AlignedBytes::zeroed(len).clone(), vec![0; len]);
    }
}

/// Block 2 under the zero key, from McGrew and Viega's specification of GCM.
#[test]
fn aes() {
    on_every_backend(|| {
        let mut stream = [0; 600];
        AesCtr::with(&[0; 16], &[0; 16], |mut aes| aes.fill(32, &mut stream));
        assert_eq!(hex::encode(&stream[..16]), "0388dace60b6a392f328c2b971b2fe78");
    });
}

#[test]
fn packed_kernels() {
    for pair in &FIELDS[..2] {
        differential::system(*pair, 3, 35, 2, 8, &mut source(1));
        differential::oil_and_vinegar(*pair, 3, 2, 3, &mut source(2));
        _ = differential::solver(*pair, 5, &source(3)(6 * pair.1.byte_len(5)));
    }
}

fn check_product<F: Field>() {
    let rng = &mut Stream::new(4);
    let (a, b): (Matrix<F>, _) = (rng.matrix(2, 3), rng.matrix(3, 9));
    assert_eq!(a.product(&b).unwrap(), linear::product(&a, &b));
}

#[test]
fn wide_and_prime_fields() {
    on_every_backend(check_product::<Gf2e32>);
    on_every_backend(check_product::<Gf2k<64, 0x1b, u64>>);
    // On the x86 back ends this has a line of assembly, which Miri cannot run.
    Backend::PORTABLE.scope(check_product::<Gf31>);
}
