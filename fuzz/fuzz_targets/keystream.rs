//! However a message is cut into calls, alone or in a batch, it gets the same keystream.

#![no_main]

use arbitrary::Arbitrary;
use mq_quad::cipher::StreamCipher;
use mq_quad::insecure::{Quad2e32_32, Quad16_40, Quad256_20};
use mq_quad::{Batch, Cipher, Error, ParameterSet, Quad2_160};

#[derive(Arbitrary, Debug)]
struct Stream {
    /// Repeated to fill the key and the IV.
    material: [u8; 7],
    /// The lengths of the calls: two in the batch, and the rest alone.
    cuts: [u8; 2],
    later_cuts: Vec<u16>,
}

fn check<S: ParameterSet>(streams: &[Stream], key: &[u8], iv: &[u8]) {
    let (key_len, iv_len) = (S::instance().key_len(), S::instance().iv_len());
    match Cipher::<S>::try_new(key, iv) {
        Ok(_) => assert_eq!((key.len(), iv.len()), (key_len, iv_len)),
        Err(Error::KeyLength { found, .. }) => assert!(found == key.len() && found != key_len),
        Err(Error::IvLength { found, .. }) => assert!(found == iv.len() && found != iv_len),
        Err(error) => panic!("{error}"),
    }

    let inputs = streams.iter().map(|stream| {
        let fill = |len| Vec::from_iter(stream.material.into_iter().cycle().take(len));
        (fill(key_len), fill(iv_len))
    });
    let mut batch = Batch::<S>::new(inputs.clone()).unwrap();
    let [first, second] = [0, 1].map(|turn| {
        let mut buffers = Vec::from_iter(streams.iter().map(|s| vec![0; s.cuts[turn].into()]));
        batch.try_apply_keystreams(&mut buffers).unwrap();
        buffers
    });
    for (i, (mut cipher, (key, iv))) in batch.into_iter().zip(inputs).enumerate() {
        let mut pieces = [&first[i][..], &second[i]].concat();
        for &len in streams[i].later_cuts.iter().take(8) {
            let start = pieces.len();
            // Any length up to a round and more, but mostly short ones.
            pieces.resize(start + usize::from(len >> (len % 16)), 0);
            cipher.apply_keystream(&mut pieces[start..]);
        }
        let mut whole = vec![0; pieces.len()];
        Cipher::<S>::try_new(&key, &iv).unwrap().apply_keystream(&mut whole);
        assert!(pieces == whole);
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Stream>, &[u8], &[u8])| {
    let (set, streams, key, iv) = input;
    let checks =
        [check::<Quad2_160>, check::<Quad16_40>, check::<Quad256_20>, check::<Quad2e32_32>];
    checks[usize::from(set) % checks.len()](&streams[..streams.len().min(80)], key, iv);
});
