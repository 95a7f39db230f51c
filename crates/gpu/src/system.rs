//! Quadratic systems that stay on the device.

pub(crate) mod few;
pub(crate) mod many;

use std::fmt;

use mq_eval::{Monomial, QuadraticSystem};
use mq_field::Gf2e32;

use crate::buffer::{Buffer, WORD};
use crate::job::Job;
use crate::{Error, Gpu};
use few::Strips;
use many::{Forms, Scratch};

/// The most bytes of points and values that are on the device at once.
const ROWS_LEN: usize = 32 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) variables: usize,
    pub(crate) equations: usize,
}

impl Shape {
    /// With the linear ones and the constant.
    fn monomials(self) -> usize {
        Monomial::position(self.variables, self.variables, self.variables) + 1
    }
}

/// A [`QuadraticSystem`] over GF(2³²) on a device.
///
/// The points may be secret: they choose no branch and no address, and every buffer that held them is
/// cleared. The coefficients are taken to be public.
///
/// ```no_run
/// use mq_gpu::mq_eval::QuadraticSystem;
/// use mq_gpu::mq_field::Gf2e32;
/// use mq_gpu::{Gpu, System};
///
/// let system = QuadraticSystem::<Gf2e32>::from_seed(20, 7, b"seed")?;
/// let points = Vec::from_iter((0..1000 * 20).map(Gf2e32::new));
/// let mut values = vec![Gf2e32::new(0); 1000 * 7];
/// System::new(&Gpu::new()?, &system)?.evaluate_batch(&points, &mut values)?;
/// assert_eq!(values[..7], system.evaluate(&points[..20])?);
/// # Ok::<(), mq_gpu::Error>(())
/// ```
pub struct System {
    gpu: Gpu,
    pub(crate) shape: Shape,
    strips: Strips,
    forms: Forms,
}

impl System {
    /// Copies `system` to the device, where it takes about 22 bytes a coefficient.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] unless it fits [`Gpu::max_buffer_len`]: the default allows 351 variables and
    /// about 15 million coefficients. And if the device fails or has too little memory.
    pub fn new(gpu: &Gpu, system: &QuadraticSystem<Gf2e32>) -> Result<Self, Error> {
        let shape = Shape { variables: system.variables(), equations: system.equations() };
        let (needed, limit) = (WORD * Forms::largest_buffer(shape), gpu.max_buffer_len());
        if needed > limit {
            return Err(Error::TooLarge { needed, limit });
        }
        let coefficients = system.coefficients();
        let (strips, forms) =
            (Strips::new(gpu, shape, &coefficients)?, Forms::new(gpu, shape, &coefficients)?);
        Job::new(gpu).finish()?;
        Ok(Self { gpu: gpu.clone(), shape, strips, forms })
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.shape.variables
    }

    /// The number of equations.
    pub fn equations(&self) -> usize {
        self.shape.equations
    }

    /// Evaluates at each of `points`, which lie end to end, as do their `values`. There may be any number,
    /// and thousands are needed to fill a large card.
    ///
    /// # Errors
    ///
    /// Unless there are as many whole points as values; and if the device fails or has too little memory.
    pub fn evaluate_batch(&self, points: &[Gf2e32], values: &mut [Gf2e32]) -> Result<(), Error> {
        let (Shape { variables: n, equations: m }, check) =
            (self.shape, mq_field::Error::check_dimension);
        let count = values.len().div_ceil(m);
        check("the elements in the values", count * m, values.len())?;
        check("the elements in the points", count.saturating_mul(n), points.len())?;

        let at_once = even_share(count, Workspace::most_words(&self.gpu) / (n + m));
        let workspace = Workspace::new(&self.gpu, &[self], at_once * (n + m), at_once)?;
        let (evaluator, mut job) = (workspace.evaluator(self), Job::new(&self.gpu));
        for (round, values) in values.chunks_mut(at_once * m).enumerate() {
            let count = values.len() / m;
            job.write(
                bytemuck::cast_slice(&points[round * at_once * n..][..count * n]),
                &workspace.rows,
            )?;
            evaluator.run(&mut job, Rows { count, points: 0, values: count * n })?;
            let fetched = job.fetch(&workspace.rows, count * n, count * m)?;
            fetched.read(|bytes| bytemuck::cast_slice_mut(values).copy_from_slice(bytes))?;
        }
        Ok(())
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("System")
            .field("variables", &self.variables())
            .field("equations", &self.equations())
            .finish_non_exhaustive()
    }
}

/// The size of the fewest equal parts that hold `count`, if none may pass `most`. It is at least 1.
pub(crate) fn even_share(count: usize, most: usize) -> usize {
    count.div_ceil(count.div_ceil(most).max(1)).max(1)
}

/// So many points, and the words of a [`Workspace`]'s rows at which they and their values start.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub(crate) count: usize,
    pub(crate) points: usize,
    pub(crate) values: usize,
}

/// The working memory of one call.
pub(crate) struct Workspace {
    pub(crate) rows: Buffer,
    /// A few points need none.
    scratch: Option<Scratch>,
}

impl Workspace {
    pub(crate) fn most_words(gpu: &Gpu) -> usize {
        ROWS_LEN.min(gpu.max_buffer_len()) / WORD
    }

    /// Has so many `words` of rows, and serves any of `systems` at up to `count` points.
    pub(crate) fn new(
        gpu: &Gpu,
        systems: &[&System],
        words: usize,
        count: usize,
    ) -> Result<Self, Error> {
        let forms = Vec::from_iter(systems.iter().map(|system| &system.forms));
        let scratch =
            (count > few::MOST_POINTS).then(|| Scratch::new(gpu, &forms, count)).transpose()?;
        Ok(Self { rows: Buffer::new(gpu, words)?, scratch })
    }

    pub(crate) fn evaluator(&self, System { gpu, strips, forms, .. }: &System) -> Evaluator {
        let many = self.scratch.as_ref().map(|scratch| forms.bind(gpu, &self.rows, scratch));
        Evaluator { few: strips.bind(gpu, &self.rows), many }
    }
}

/// The kernels of one system, in one workspace.
pub(crate) struct Evaluator {
    few: few::Bound,
    many: Option<many::Bound>,
}

impl Evaluator {
    pub(crate) fn run(&self, job: &mut Job<'_>, rows: Rows) -> Result<(), Error> {
        match &self.many {
            _ if rows.count == 0 => Ok(()),
            Some(many) if rows.count > few::MOST_POINTS => many.run(job, rows),
            _ => self.few.run(job, rows),
        }
    }
}
