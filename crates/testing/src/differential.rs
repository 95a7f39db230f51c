//! Every back end against the model. The property tests and the fuzzer choose the inputs.
//!
//! Inputs are raw bytes, so their spare bits are junk, which the code must ignore.

pub mod typed;

use mq_eval::oil_vinegar::{Differential, Layer, Linearized, Trapdoor};
use mq_eval::{Coefficients, Shape, System, evaluate_streamed, evaluate_streamed_vartime};
use mq_field::{Gf2k, Gf16, Gf256, Packing};
use mq_solver::Outcome;

use crate::model::{self, Positions, uov::p3_and_s};
use crate::on_every_backend;

/// One field, as the code and as the model know it.
pub type FieldPair = (Packing, model::Field);

/// Each element width, and moduli under which x does and does not generate the group.
pub const FIELDS: [FieldPair; 7] = [
    (Packing::of::<Gf16>(), model::GF16),
    (Packing::of::<Gf256>(), model::GF256),
    (Packing::of::<Gf2k<1, 0b1>>(), model::Field { polynomial: 0b11 }),
    (Packing::of::<Gf2k<2, 0b11>>(), model::Field { polynomial: 0b111 }),
    (Packing::of::<Gf2k<4, 0b1001>>(), model::Field { polynomial: 0b11001 }),
    (Packing::of::<Gf2k<4, 0b1111>>(), model::Field { polynomial: 0b11111 }),
    (Packing::of::<Gf2k<8, 0x1d>>(), model::Field { polynomial: 0x11d }),
];

/// Gives as many bytes as it is asked for.
pub type Source<'a> = &'a mut dyn FnMut(usize) -> Vec<u8>;

fn generator(stream: &[u8]) -> impl FnMut(usize, &mut [u8]) {
    |position, out| out.copy_from_slice(&stream[position..][..out.len()])
}

/// Stores, exports and evaluates a system of `m` equations in `n` variables, split at `split`.
pub fn system(
    (packing, field): FieldPair,
    n: usize,
    m: usize,
    split: usize,
    points: usize,
    source: Source<'_>,
) {
    let shape = Shape::new(packing, n, m).unwrap().split_at(split).unwrap();
    let (coefficients, points) = (source(shape.byte_len()), source(points * field.byte_len(n)));
    let entries = field.unpack_rows(&coefficients, m);
    let mut monomials: Vec<_> = Positions::triangle(n).iter().collect();
    monomials.sort_by_key(|&(i, j)| (i >= split, j >= split));
    let value_at = |x: &Vec<u8>| {
        let terms = monomials.iter().zip(&entries);
        field.pack(&terms.fold(vec![0; m], |sum, (&(i, j), entry)| {
            model::add(&sum, &field.scale(entry, field.mul(x[i], x[j])))
        }))
    };
    let expected: Vec<u8> = field.unpack_rows(&points, n).iter().flat_map(value_at).collect();
    let canonical: Vec<u8> = entries.iter().flat_map(|entry| field.pack(entry)).collect();
    let last = &coefficients[entries.len() * 2 / 3 * shape.entry_len()..];

    on_every_backend(|| {
        let system =
            System::new(shape, Coefficients::generated(&mut generator(&coefficients), last))
                .unwrap();
        let (mut exported, mut values) = (vec![0xff; shape.byte_len()], vec![0xff; expected.len()]);
        system.write_coefficients(&mut exported).unwrap();
        assert!(exported == canonical);
        system.evaluate_batch(&points, &mut values).unwrap();
        assert_eq!(values, expected);
        values.fill(0xff);
        system.evaluate_batch_vartime(&points, &mut values).unwrap();
        assert_eq!(values, expected);

        for (point, expected) in
            points.chunks(shape.point_len()).zip(expected.chunks(shape.entry_len())).take(2)
        {
            let [mut one, mut stored, mut generated, mut public] =
                [(); 4].map(|()| vec![0xff; shape.entry_len()]);
            system.evaluate(point, &mut one).unwrap();
            evaluate_streamed(shape, Coefficients::stored(&coefficients), point, &mut stored)
                .unwrap();
            let stream = &mut generator(&coefficients);
            evaluate_streamed(shape, Coefficients::generated(stream, last), point, &mut generated)
                .unwrap();
            evaluate_streamed_vartime(
                shape,
                Coefficients::generated(stream, last),
                point,
                &mut public,
            )
            .unwrap();
            assert_eq!([one, stored, generated, public], [expected; 4]);
        }
    });
}

/// Builds and uses a trapdoor with `v` vinegar variables, `o` oil variables and `m` equations.
pub fn oil_and_vinegar(
    (packing, field): FieldPair,
    v: usize,
    o: usize,
    m: usize,
    source: Source<'_>,
) {
    let layer = Layer::new(packing, v, o, m).unwrap();
    let [stream, oil_space, w, x] =
        [layer.generated_len(), o * field.byte_len(v), field.byte_len(v), field.byte_len(o)]
            .map(source);
    let (p1, p2) = stream.split_at(v * (v + 1) / 2 * field.byte_len(m));
    let p1 = field.unpack_batch(p1, m, Positions::triangle(v));
    let p2 = field.unpack_batch(p2, m, Positions::rectangle(v, o));
    let oil = model::transpose(&field.unpack_rows(&oil_space, v));
    let (p3, s): (Vec<_>, Vec<_>) = (0..m).map(|k| p3_and_s(field, &oil, &p1[k], &p2[k])).unzip();
    let matrices = [
        field.pack_batch(&p1, Positions::triangle(v)),
        field.pack_batch(&s, Positions::rectangle(v, o)),
    ]
    .concat();

    let (model_w, model_x) = (field.unpack(&w, v), field.unpack(&x, o));
    let rows = s.iter().map(|s| field.apply(&model::transpose(s), &model_w)).collect();
    let constant: Vec<u8> = p1.iter().map(|p1| field.form(&model_w, p1, &model_w)).collect();
    let expected = (model::transpose(&rows), field.pack(&constant));
    let read =
        |found: Linearized<'_>| (field.unpack_rows(found.columns, m), found.constant.to_vec());
    let lifted =
        field.pack(&[model::add(&model_w, &field.apply(&oil, &model_x)), model_x].concat());

    on_every_backend(|| {
        let [mut found_p3, mut found_matrices, mut point] =
            [layer.oil().byte_len(), matrices.len(), lifted.len()].map(|len| vec![0xff; len]);
        let trapdoor =
            Trapdoor::new(layer, &oil_space, &mut generator(&stream), &mut found_p3).unwrap();
        assert!(found_p3 == field.pack_batch(&p3, Positions::triangle(o)));
        trapdoor.write_matrices(&mut found_matrices).unwrap();
        assert!(found_matrices == matrices);

        let mut stored = None;
        let mut keep = |found: Linearized<'_>| {
            stored = Some(read(found));
            Ok(())
        };
        trapdoor.linearize(&w, &mut keep).unwrap();
        let streamed = Differential::with(layer, |mut differential| {
            differential.compute(&w, &mut generator(&stream))?;
            differential.restrict(&oil_space).map(read)
        });
        assert_eq!([stored.as_ref(), streamed.as_ref().ok()], [Some(&expected); 2]);

        layer.lift(&oil_space, &w, &x, &mut point).unwrap();
        assert_eq!(point, lifted);
    });
}

/// Solves the system whose `n` columns and then target are `augmented`, and returns the outcome.
pub fn solver((packing, field): FieldPair, n: usize, augmented: &[u8]) -> Outcome {
    let (columns, target) = augmented.split_at(n * field.byte_len(n));
    let untouched = vec![0xff; target.len()];
    let expected = match field
        .solve(&model::transpose(&field.unpack_rows(columns, n)), &field.unpack(target, n))
    {
        Some(x) => (Outcome::Solved, field.pack(&x)),
        None => (Outcome::Singular, untouched.clone()),
    };
    on_every_backend(|| {
        let mut x = untouched.clone();
        let outcome = mq_solver::solve_packed(packing, n, columns, target, &mut x).unwrap();
        assert_eq!((outcome, x), expected);
    });
    expected.0
}
