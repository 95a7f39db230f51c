//! What is refused, and with which words.

mod common;

use mq_quad::cipher::{KeyIvInit, StreamCipher};
use mq_quad::insecure::Instance;
use mq_quad::insecure::mq_eval::QuadraticSystem;
use mq_quad::insecure::mq_field::{Gf2, Gf31, Gf128, Gf256};
use mq_quad::{Batch, Cipher, Error, ParameterSet, Quad2_160};

common::test_every_set!(only_one_length_is_accepted);

fn only_one_length_is_accepted<S: ParameterSet>() {
    let iv_len = if S::NAME == "quad-2-160" { 10 } else { 16 };
    let (key, iv) = (vec![1; S::instance().key_len()], vec![2; iv_len]);
    let refused = |wrong_key: &[u8], wrong_iv: &[u8], error: Error| {
        assert!(Cipher::<S>::new_from_slices(wrong_key, wrong_iv).is_err());
        assert_eq!(Cipher::<S>::try_new(wrong_key, wrong_iv).unwrap_err(), error);
        assert_eq!(
            Batch::<S>::new([(&key[..], &iv[..]), (wrong_key, wrong_iv)]).unwrap_err(),
            error
        );
    };
    for found in [0, 1, key.len() - 1, key.len() + 1] {
        refused(&vec![1; found], &iv, Error::KeyLength { expected: key.len(), found });
    }
    for found in [0, 1, iv_len - 1, iv_len + 1] {
        refused(&key, &vec![2; found], Error::IvLength { expected: iv_len, found });
    }
    Cipher::<S>::new_from_slices(&key, &iv).unwrap();
}

#[test]
#[cfg(target_pointer_width = "64")]
fn the_limit_is_two_to_the_forty_bits() {
    let mut cipher = Cipher::<Quad2_160>::new(&[1; 20].into(), &[2; 10].into());
    cipher.apply_keystream(&mut [0; 3]);
    assert!(cipher.check_remaining((1 << 37) - 3).is_ok());
    assert!(cipher.check_remaining((1 << 37) - 2).is_err());
}

#[test]
fn a_batch_needs_a_buffer_for_each_stream() {
    let (mut batch, mut buffers) =
        (Batch::<Quad2_160>::new([([1; 20], [2; 10])]).unwrap(), [[7; 4]; 2]);
    let error = batch.try_apply_keystreams(&mut buffers).unwrap_err();
    assert_eq!(error.to_string(), "there must be a buffer for each of 1 streams, found 2");
    assert_eq!(buffers, [[7; 4]; 2]);
}

#[test]
fn a_definition_that_makes_no_cipher_is_named() {
    fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
        result.unwrap_err().to_string()
    }
    let whole_bytes = "the state and the output must each fill whole bytes";
    for (n, r) in [(0, 8), (8, 0), (9, 8), (8, 7)] {
        assert_eq!(message(Instance::<Gf2>::from_name("", n, r, 1)), whole_bytes);
    }
    assert_eq!(message(Instance::<Gf128>::from_name("", 8, 8, 1)), whole_bytes);
    assert_eq!(
        message(Instance::<Gf31>::from_name("", 8, 8, 1)),
        "QUAD needs a field of characteristic 2"
    );
    assert_eq!(
        message(Instance::<Gf2>::from_name("", 8, 8, 0)),
        "the bytes in an IV must be from 1 to 64, found 0"
    );
    assert!(
        message(Instance::<Gf256>::from_name("", usize::MAX, 1, 1))
            .starts_with("the number of variables")
    );
    assert!(
        message(Instance::<Gf256>::from_name("", 9000, 1, 1))
            .starts_with("the number of coefficients")
    );

    let from_sizes = |sizes: [(usize, usize); 4]| {
        Instance::<Gf256>::from_systems(
            sizes.map(|(n, m)| QuadraticSystem::from_seed(n, m, b"").unwrap()),
            1,
        )
    };
    assert_eq!(
        message(from_sizes([(3, 3), (4, 1), (3, 3), (3, 3)])),
        "the variables of Q, S0 and S1 must be 3, found 4"
    );
    assert_eq!(
        message(from_sizes([(3, 3), (3, 1), (3, 3), (3, 2)])),
        "the equations of P, S0 and S1 must be 3, found 2"
    );
    let instance = from_sizes([(3, 3), (3, 1), (3, 3), (3, 3)]).unwrap();
    assert_eq!(
        message(instance.with_reduced_base(3)),
        "the variables removed must be from 0 to 2, found 3"
    );
}
