//! QUAD's systems on the device, and what they do to the states there.

use std::fmt;
use std::sync::Arc;

use mq_field::Gf2e32;
use mq_quad::Instance;

use crate::buffer::{Buffer, WORD};
use crate::job::{Fetched, Job, Launch, workgroups};
use crate::shaders::Kernel;
use crate::system::{Evaluator, Rows, Workspace, even_share};
use crate::{Error, Gpu, System};

/// The most streams that run side by side. More would be no faster.
const MOST_STREAMS: usize = 1 << 13;

/// The most clocks in one round, so that the host can use a stream's output while the device makes more.
const MOST_CLOCKS: usize = 1024;

/// The four systems of one QUAD over GF(2³²), on a device. Clones share them.
///
/// It starts a [`Cipher`](crate::Cipher) or a [`Batch`](crate::Batch).
#[derive(Clone)]
pub struct Quad(Arc<Systems>);

struct Systems {
    gpu: Gpu,
    p: System,
    q: System,
    s: [System; 2],
    iv_len: usize,
    blank_clocks: usize,
}

impl Quad {
    /// Copies the systems of `instance`, such as `Quad2e32_64::instance()`, to the device.
    ///
    /// # Errors
    ///
    /// Those of [`System::new`].
    pub fn new(gpu: &Gpu, instance: &Instance<Gf2e32>) -> Result<Self, Error> {
        let [p, q, s0, s1] = instance.systems().map(|system| System::new(gpu, system));
        let (iv_len, blank_clocks) = (instance.iv_len(), instance.blank_clocks());
        Ok(Self(Arc::new(Systems {
            gpu: gpu.clone(),
            p: p?,
            q: q?,
            s: [s0?, s1?],
            iv_len,
            blank_clocks,
        })))
    }

    /// The bytes in a key.
    pub fn key_len(&self) -> usize {
        WORD * self.0.p.variables()
    }

    /// The bytes in an IV.
    pub fn iv_len(&self) -> usize {
        self.0.iv_len
    }

    /// The bytes of keystream that one clock gives.
    pub fn block_len(&self) -> usize {
        WORD * self.0.q.equations()
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.0.gpu
    }

    /// How many of `count` streams run side by side. Each needs room for one clock, and for a word
    /// for each bit of its IV.
    pub(crate) fn width(&self, count: usize) -> usize {
        let words = (2 * self.key_len() + self.block_len()) / WORD;
        let fitting = Workspace::most_words(self.gpu()) / words.max(8 * self.iv_len());
        even_share(count, fitting.min(MOST_STREAMS))
    }

    /// Returns the first states of the streams of `keys` and `ivs`, which each lie end to end.
    ///
    /// The IVs are public, so they may choose the system and the order in which the states are visited.
    pub(crate) fn set_up(&self, keys: &[u8], ivs: &[u8]) -> Result<Buffer, Error> {
        let Systems { gpu, p, s, iv_len, blank_clocks, .. } = &*self.0;
        let (n, count, layer) = (p.variables(), ivs.len() / iv_len, keys.len() / WORD);
        // For each bit, the streams in which it is 0 and then the others.
        let (mut order, mut zeros) = (Vec::new(), Vec::new());
        for bit in 0..8 * iv_len {
            let chooses = |choice| {
                let streams = (0..).zip(ivs.chunks(*iv_len));
                streams
                    .filter(move |(_, iv)| iv[bit / 8] >> (bit % 8) & 1 == choice)
                    .map(|(stream, _)| stream)
            };
            order.extend(chooses(0));
            zeros.push(order.len() - bit * count);
            order.extend(chooses(1));
        }

        let (states, mut job) = (Buffer::new(gpu, layer)?, Job::new(gpu));
        let workspace = Workspace::new(gpu, &[p], 2 * layer, count)?;
        let [p, s0, s1] = [p, &s[0], &s[1]].map(|system| workspace.evaluator(system));
        let selection = Selection::new(self, &states, &workspace, &order, count)?;
        job.write(keys, &states)?;
        for (bit, zeros) in zeros.into_iter().enumerate() {
            selection.gather(&mut job, bit, 0)?;
            s0.run(&mut job, Rows { count: zeros, points: 0, values: layer })?;
            s1.run(
                &mut job,
                Rows { count: count - zeros, points: zeros * n, values: layer + zeros * n },
            )?;
            selection.scatter(&mut job, bit, layer)?;
        }
        selection.gather(&mut job, 0, 0)?;
        for clock in 0..*blank_clocks {
            p.run(
                &mut job,
                Rows { count, points: clock % 2 * layer, values: (clock + 1) % 2 * layer },
            )?;
        }
        selection.scatter(&mut job, 0, blank_clocks % 2 * layer)?;
        job.finish().map(|()| states)
    }

    /// Prepares to clock `states`: up to `count` of them, up to `clocks` times.
    pub(crate) fn clockwork<'a>(
        &'a self,
        states: &'a Buffer,
        count: usize,
        clocks: usize,
    ) -> Result<Clockwork<'a>, Error> {
        let Systems { gpu, p, q, .. } = &*self.0;
        let (n, r) = (p.variables(), q.equations());
        let fitting = (Workspace::most_words(gpu) - count * n) / (n + r);
        let most_blocks = fitting.min(count * clocks.min(MOST_CLOCKS));
        let workspace =
            Workspace::new(gpu, &[p, q], count * n + most_blocks * (n + r), most_blocks)?;
        let [p, q] = [p, q].map(|system| workspace.evaluator(system));
        Ok(Clockwork { quad: self, states, job: Job::new(gpu), p, q, workspace, most_blocks })
    }
}

impl fmt::Debug for Quad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "QUAD(2^32, {}, {}) on {}",
            self.0.p.variables(),
            self.0.q.equations(),
            self.gpu().name()
        )
    }
}

/// All that the rounds of one call share.
pub(crate) struct Clockwork<'a> {
    quad: &'a Quad,
    states: &'a Buffer,
    job: Job<'a>,
    p: Evaluator,
    q: Evaluator,
    workspace: Workspace,
    most_blocks: usize,
}

impl Clockwork<'_> {
    /// The most clocks in a round of `count` streams.
    pub(crate) fn most_clocks(&self, count: usize) -> usize {
        MOST_CLOCKS.min(self.most_blocks / count)
    }

    /// Starts so many `clocks` of those `streams`. What is fetched is the output of each one's first clock,
    /// then of each one's second, and so on.
    ///
    /// Only P has to wait for its own result. Q then takes all the states as one batch.
    pub(crate) fn start_round(&mut self, streams: &[u32], clocks: usize) -> Result<Fetched, Error> {
        let Self { quad, states, job, p, q, workspace, .. } = self;
        let (count, layer) = (streams.len(), streams.len() * quad.key_len() / WORD);
        let (selection, output) =
            (Selection::new(quad, states, workspace, streams, count)?, (clocks + 1) * layer);
        selection.gather(job, 0, 0)?;
        for clock in 0..clocks {
            p.run(job, Rows { count, points: clock * layer, values: (clock + 1) * layer })?;
        }
        selection.scatter(job, 0, clocks * layer)?;
        q.run(job, Rows { count: clocks * count, points: 0, values: output })?;
        job.fetch(&workspace.rows, output, clocks * count * quad.block_len() / WORD)
    }
}

/// Lists of `count` streams each, whose states can be copied to the rows of a workspace and back.
struct Selection {
    variables: usize,
    count: usize,
    gather: Launch,
    scatter: Launch,
    _lists: Buffer,
}

impl Selection {
    fn new(
        quad: &Quad,
        states: &Buffer,
        workspace: &Workspace,
        lists: &[u32],
        count: usize,
    ) -> Result<Self, Error> {
        let lists = Buffer::public(quad.gpu(), lists)?;
        let [gather, scatter] = ["gather", "scatter"].map(|entry| {
            Launch::new(
                quad.gpu(),
                Kernel::new("select", entry),
                &[states, &workspace.rows, &lists],
            )
        });
        Ok(Self { variables: quad.key_len() / WORD, count, gather, scatter, _lists: lists })
    }

    /// The rows start at word `first`.
    fn gather(&self, job: &mut Job<'_>, list: usize, first: usize) -> Result<(), Error> {
        self.run(job, &self.gather, list, first)
    }

    fn scatter(&self, job: &mut Job<'_>, list: usize, first: usize) -> Result<(), Error> {
        self.run(job, &self.scatter, list, first)
    }

    fn run(
        &self,
        job: &mut Job<'_>,
        launch: &Launch,
        list: usize,
        first: usize,
    ) -> Result<(), Error> {
        let Self { variables, count, .. } = *self;
        job.run(launch, &[variables, count, list * count, first], workgroups(count * variables), 0)
    }
}
