//! A central map of one's own, with the modifiers of the papers.
//!
//! The map is X ↦ X² in GF(31¹⁵), of Clough and others' scheme Square. Billet and Macario-Rat broke that.

use std::sync::Arc;

use mq_field::{Field, Gf31, Gf31Power, Matrix, SquareRoots};
use mq_trapdoor::big_field::*;
use mq_trapdoor::{Error, Generator, Role};

type Big = Gf31Power<15>;

struct Square {
    coefficients: Matrix<Gf31>,
    roots: SquareRoots<Big>,
}

impl Square {
    fn new() -> Result<Self, Error> {
        let term = Term { equation: 0, coefficient: Big::ONE, factors: [Factor::Power(0, 0); 2] };
        Ok(Self { coefficients: expand(1, 1, [term])?, roots: SquareRoots::new() })
    }
}

impl CentralMap for Square {
    type Field = Gf31;

    fn variables(&self) -> usize {
        Big::DIMENSION
    }

    fn coefficients(&self) -> &Matrix<Gf31> {
        &self.coefficients
    }

    fn for_each_preimage(&self, y: &[Gf31], visit: Visitor<'_, Gf31>) -> Result<(), Error> {
        let Some(root) = self.roots.of(Big::from_vector(y)) else { return Ok(()) };
        visit(&root.coefficients())?;
        if root == Big::ZERO { Ok(()) } else { visit(&(-root).coefficients()) }
    }
}

fn main() -> Result<(), Error> {
    // A real key would have a random seed.
    let (square, seed) = (Arc::new(Square::new()?), [42; 32]);
    let random = &mut Generator::new(&seed, Role::Central, 0);

    // To sign, drop equations, so that every target has preimages.
    let minus = Modifiers { minus: 4, prefix: 1, ..Modifiers::NONE };
    let signer = Trapdoor::new(Arc::clone(&square), minus, &seed)?;
    let (target, mut signature) =
        (vec![Gf31::new(7); signer.equations()], vec![Gf31::ZERO; signer.variables()]);
    signer.private_map(&target, &[1; 32], &mut signature)?;
    assert_eq!(signer.public_map().evaluate(&signature)?, target);
    println!("Square, minus 4, prefix 1: {signature:?} is sent to {target:?}");

    // To encrypt, add equations, so that a ciphertext has one plaintext.
    let central = Perturbed::new(Plus::new(square, 5, random)?, 1, random)?;
    let receiver = Trapdoor::new(central, Modifiers { prefix: 2, ..Modifiers::NONE }, &seed)?;
    let plaintext: Vec<_> = (0..receiver.variables() as u8).map(Gf31::new).collect();
    let ciphertext = receiver.public_map().evaluate(&plaintext)?;
    let decrypted = receiver.preimages(&ciphertext, &[])?;
    assert_eq!(decrypted.elements(), plaintext);
    println!("Square, plus 5, perturbed, prefix 2: {ciphertext:?} decrypts to {decrypted:?}");
    Ok(())
}
