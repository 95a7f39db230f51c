//! Signs on models of the five engines of Bogdanov, Eisenbarth, Rupp and Wolf (CHES 2008), and prints
//! their cycle counts beside the paper's.

use std::error::Error;

use mq_signatures::insecure::mq_eval::Monomial;
use mq_signatures::insecure::mq_field::{Field, Matrix};
use mq_signatures::insecure::trapdoor::Bijection;
use mq_signatures::insecure::{
    AmTts34_24, EnTts20_28, Gf256Tower as F, LayeredPaperScheme, Rainbow256_18_12_12, Uov30_10,
    Uov60_20, target,
};
use mq_signatures::signature::{Keypair, Verifier};
use mq_signatures::{Generate, Signature, SigningKey, SysRng};
use mq_solver::Gauss;
use mq_solver::hardware::{Datapath, Systolic};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MESSAGE: &[u8] = b"signed in silicon";

/// What the paper says of one engine.
struct Engine {
    multipliers: usize,
    /// Its cycles on the main clock, and on the solver's, which is half as fast.
    cycles: [usize; 2],
    /// The part of the first that is its estimate for a sparse central map. The models have only the
    /// datapath of the dense ones, so they still do that work, but their count would mean nothing.
    sparse_estimate: Option<usize>,
}

/// The cycles of one try.
#[derive(Default)]
struct Cycles {
    affine: usize,
    linearize: usize,
    solve: usize,
}

impl Engine {
    /// The x that `map` sends to `y`. The key of an engine holds the inverse matrix.
    fn undo(&self, map: &Bijection<F>, y: &[F], cycles: &mut Cycles) -> Result<Vec<F>> {
        let shifted: Vec<F> = y.iter().zip(map.offset()).map(|(&y, &offset)| y - offset).collect();
        if *map.matrix() == Matrix::identity(y.len())? {
            return Ok(shifted);
        }
        let inverse = Gauss::Vartime.invert(map.matrix())?.ok_or("the map is singular")?;
        let run = Datapath::new(self.multipliers, &shifted)?.apply(&inverse)?;
        cycles.affine += run.cycles;
        Ok(run.result)
    }

    /// One try, which fails if a system is singular.
    fn attempt<S: LayeredPaperScheme<Field = F>>(
        &self,
        key: &SigningKey<S>,
    ) -> Result<Option<(Vec<F>, Cycles)>> {
        let (trapdoor, n, mut cycles) =
            (S::trapdoor(key), S::DESIGN.variables(), Cycles::default());
        let (central, monomials) =
            (trapdoor.central_map().coefficients(), Vec::from_iter(Monomial::all(n)));
        let mut value = vec![F::ZERO; S::DESIGN.equations()];
        target::<S>(MESSAGE, &mut value)?;
        let y = self.undo(trapdoor.output_map(), &value, &mut cycles)?;

        let mut x = Matrix::<F>::random(1, S::DESIGN.vinegar(), &mut SysRng)?.elements().to_vec();
        for layer in S::DESIGN.layers() {
            let (known, new) = (layer.known, layer.new);
            let (mut a, mut b) = (Matrix::zero(new, new)?, Vec::new());
            let mut datapath = Datapath::new(self.multipliers, &x)?;
            for (row, equation) in (layer.first_equation..).take(new).enumerate() {
                let (mut lower, mut mixed) =
                    (Matrix::zero(known, known)?, Matrix::zero(new, known)?);
                // The paper's dense maps have no linear terms, so ours are added outside the count.
                let mut right = y[equation];
                for (place, &monomial) in monomials.iter().enumerate() {
                    let coefficient = central[(place, equation)];
                    match monomial {
                        _ if coefficient == F::ZERO => {}
                        Monomial::Quadratic(i, j) if j < known => lower[(j, i)] = coefficient,
                        Monomial::Quadratic(i, j) => mixed[(j - known, i)] = coefficient,
                        Monomial::Linear(i) if i < known => right -= coefficient * x[i],
                        Monomial::Linear(j) => a[(row, j - known)] = coefficient,
                        Monomial::Constant => right -= coefficient,
                    }
                }
                let run = datapath.linearize(&lower, &mixed, right)?;
                a.row_mut(row).iter_mut().zip(&run.result).for_each(|(sum, &term)| *sum += term);
                b.push(-run.result[new]);
                cycles.linearize += run.cycles;
            }
            let run = Systolic::Array.solve_vartime(&a, &b)?;
            let Some(solution) = run.result else { return Ok(None) };
            x.extend(solution);
            cycles.solve += run.cycles;
        }
        Ok(Some((self.undo(trapdoor.input_map(), &x, &mut cycles)?, cycles)))
    }

    fn report<S: LayeredPaperScheme<Field = F>>(&self) -> Result<()> {
        let key = SigningKey::<S>::try_generate()?;
        let found = (0..256).find_map(|_| self.attempt(&key).transpose());
        let (preimage, Cycles { affine, linearize, solve }) =
            found.ok_or("every try was singular")??;
        key.verifying_key().verify(MESSAGE, &Signature::from_preimage(&preimage)?)?;

        let (linearize, mark) =
            self.sparse_estimate.map_or((linearize, ' '), |estimate| (estimate, '*'));
        let (name, t, [paper_main, paper_solve]) = (S::NAME, self.multipliers, self.cycles);
        let main = affine + linearize;
        println!(
            "{name:22}{t:3}{affine:8}{linearize:10}{mark}{main:7}{mark}{paper_main:6}{solve:9}{paper_solve:7}"
        );
        Ok(())
    }
}

fn main() -> Result<()> {
    println!("{:22}  t  affine  linearize   main  paper   solver  paper", "cycles");
    let engine =
        |multipliers, cycles, sparse_estimate| Engine { multipliers, cycles, sparse_estimate };
    engine(20, [2180, 80], None).report::<Uov60_20>()?;
    engine(10, [590, 40], None).report::<Uov30_10>()?;
    engine(6, [3054, 96], None).report::<Rainbow256_18_12_12>()?;
    engine(10, [164, 80], Some(40)).report::<EnTts20_28>()?;
    engine(12, [190, 96], Some(40)).report::<AmTts34_24>()?;
    println!(
        "\n* An estimate: it has the paper's figure for the sparse map. All else is counted in the run."
    );
    println!("Each signature has been verified.");
    Ok(())
}
