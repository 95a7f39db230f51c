//! The encoding against the model, however it is cut into reads.

use mq_field::{Gf2, Gf16, Gf31, Gf128, Packing, packed};
use mq_testing::Stream;
use mq_testing::model::bytes::encode;
use mq_trapdoor::encoding::Format;
use mq_trapdoor::{Element, Error};
use proptest::prelude::*;

fn check<F: Element>(seed: u64, vectors: usize, elements: usize, at_once: usize) {
    let (matrix, format) = (
        Stream::new(seed).matrix::<F>(vectors, elements),
        Format::new(Packing::of::<F>(), vectors, elements),
    );
    let mut expected = encode(&Vec::from_iter((0..vectors).map(|i| matrix.row(i).to_vec())));
    let (mut rows, mut bytes) = (vec![0; format.packed_len()], vec![0; format.encoded_len()]);
    packed::pack_rows(elements, matrix.elements(), &mut rows).unwrap();
    format.encode(&rows, &mut bytes).unwrap();
    assert_eq!(bytes, expected);

    let (mut decoded, mut decode) = (vec![0xff; rows.len()], format.decoder_of(&bytes).unwrap());
    decoded.chunks_mut(at_once * packed::len::<F>(elements)).for_each(|part| decode(part).unwrap());
    assert_eq!(decoded, rows);
    assert!(matches!(decode(&mut decoded[..packed::len::<F>(elements)]), Err(Error::Input(_))));

    // The least last number that is too large, or a spare bit.
    let cause = if F::CHARACTERISTIC == 31 {
        let limit = 31u16.pow(((vectors * elements - 1) % 3 + 1) as u32);
        *expected.last_chunk_mut().unwrap() = limit.to_le_bytes();
        "a number is too large for its base-31 digits"
    } else if let used @ 1.. = vectors * elements * F::DEGREE % 8 {
        *expected.last_mut().unwrap() |= 1 << (used + seed as usize % (8 - used));
        "spare bits are set"
    } else {
        return;
    };
    assert_eq!(format.decode(&expected, &mut decoded), Err(Error::Malformed(cause)));
}

proptest! {
    #![proptest_config(mq_testing::seeded(200))]

    #[test]
    fn only_the_one_encoding_decodes(seed: u64, vectors in 1..70usize, elements in 1..40usize, at_once in 1..50usize) {
        check::<Gf2>(seed, vectors, elements, at_once);
        check::<Gf16>(seed, vectors, elements, at_once);
        check::<Gf128>(seed, vectors, elements, at_once);
        check::<Gf31>(seed, vectors, elements, at_once);
    }
}
