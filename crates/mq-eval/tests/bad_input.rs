//! Wrong sizes give errors that name them.

use mq_eval::oil_vinegar::{Layer, Trapdoor};
use mq_eval::{Coefficients, Error, Shape, System, evaluate_streamed};
use mq_field::{Gf256, Packing};

const FIELD: Packing = Packing::of::<Gf256>();

fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn shapes() {
    assert_eq!(
        message(Shape::new(FIELD, 0, 1)),
        "the number of variables must be from 1 to 16384, found 0"
    );
    assert!(message(Shape::new(FIELD, 2, usize::MAX)).starts_with("the number of equations"));
    assert!(message(Shape::new(FIELD, 10_000, 10_000)).starts_with("the bytes in a system"));
    assert!(
        message(Shape::new(FIELD, 3, 1).unwrap().split_at(4)).ends_with("from 1 to 3, found 4")
    );
    assert!(message(Layer::new(FIELD, 0, 3, 3)).starts_with("the leading variables"));
    assert!(message(Layer::new(FIELD, 3, 0, 3)).starts_with("the number of oil variables"));
}

#[test]
fn evaluation_leaves_the_value_untouched() {
    let shape = Shape::new(FIELD, 3, 2).unwrap();
    let system = System::new(shape, Coefficients::stored(&[1; 12])).unwrap();
    let mut value = [7; 2];
    for found in [0, 1, 11, 13] {
        let expected = format!("the stored coefficients must have 12 bytes, found {found}");
        let bytes = &[1; 13][..found];
        assert_eq!(message(System::new(shape, Coefficients::stored(bytes))), expected);
        assert_eq!(
            message(evaluate_streamed(shape, Coefficients::stored(bytes), &[1; 3], &mut value)),
            expected
        );
    }
    assert_eq!(
        message(system.evaluate(&[1; 6], &mut value)),
        "the point must have 3 bytes, found 6"
    );
    assert_eq!(
        message(system.evaluate_batch(&[1; 5], &mut value)),
        "the points must have 6 bytes, found 5"
    );
    assert_eq!(
        message(system.evaluate_batch(&[1; 6], &mut value)),
        "the values must have 4 bytes, found 2"
    );
    assert_eq!(value, [7; 2]);
}

#[test]
fn trapdoors() {
    let layer = Layer::new(FIELD, 3, 2, 2).unwrap();
    let new = |oil_space: &[u8], p3: &mut [u8]| {
        Trapdoor::new(layer, oil_space, &mut |_, out| out.fill(1), p3)
    };
    assert_eq!(message(new(&[1; 5], &mut [0; 6])), "the oil space must have 6 bytes, found 5");
    assert_eq!(message(new(&[1; 6], &mut [0; 7])), "P3 must have 6 bytes, found 7");
    let trapdoor = new(&[1; 6], &mut [0; 6]).unwrap();
    assert_eq!(
        message(trapdoor.linearize(&[1; 6], &mut |_| Ok(()))),
        "the vinegar values must have 3 bytes, found 6"
    );
}
