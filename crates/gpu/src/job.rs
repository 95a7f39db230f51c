//! Recording work, and handing it to the driver in pieces that it will not take for a hang.

use std::mem;

use crate::buffer::{Buffer, INBOUND, OUTBOUND, WORD};
use crate::shaders::{Kernel, THREADS};
use crate::{Error, Gpu};

/// The instructions, over all threads, after which a submission ends. They take an H100 about 1 ms, and a
/// processor's built-in graphics about 50. Watchdogs allow 2 s or more.
pub(crate) const BUDGET: u64 = 1 << 34;

/// The least that a launch counts for, so that the device starts while later ones are being recorded.
const LAUNCH_COST: u64 = BUDGET / 128;

/// A kernel with its buffers.
pub(crate) struct Launch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
}

impl Launch {
    /// `buffers` are in the order of the kernel's bindings.
    pub(crate) fn new(gpu: &Gpu, kernel: Kernel, buffers: &[&Buffer]) -> Self {
        let pipeline = gpu.pipeline(kernel);
        let entries = (0..).zip(buffers);
        let entries = entries
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.binding() });
        let bindings = gpu.0.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        Self { pipeline, bindings }
    }
}

/// The workgroups that give so many `threads`.
pub(crate) fn workgroups(threads: usize) -> [usize; 2] {
    [threads.div_ceil(THREADS), 1]
}

/// Commands that run in order. Those that have not been submitted are forgotten on drop.
pub(crate) struct Job<'a> {
    gpu: &'a Gpu,
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    cost: u64,
    /// The last submissions that were cut for their cost, oldest first.
    queued: [Option<wgpu::SubmissionIndex>; 3],
}

impl<'a> Job<'a> {
    pub(crate) fn new(gpu: &'a Gpu) -> Self {
        let encoder = gpu.0.device.create_command_encoder(&Default::default());
        Self { gpu, pass: None, encoder, cost: 0, queued: Default::default() }
    }

    /// Runs a kernel in a `grid` of workgroups. `cost` is about how many instructions that takes.
    pub(crate) fn run(
        &mut self,
        launch: &Launch,
        arguments: &[usize],
        grid: [usize; 2],
        cost: u64,
    ) -> Result<(), Error> {
        let cost = cost.max(LAUNCH_COST);
        if self.cost > 0 && self.cost + cost > BUDGET {
            // A few are enough to keep the device busy, and more would take memory.
            let newest = self.submit();
            self.queued.rotate_left(1);
            if let Some(oldest) = mem::replace(&mut self.queued[2], newest) {
                self.gpu.wait(Some(oldest))?;
            }
        }
        self.cost += cost;
        let encoder = &mut self.encoder;
        let pass = self.pass.get_or_insert_with(|| {
            encoder.begin_compute_pass(&Default::default()).forget_lifetime()
        });
        pass.set_pipeline(&launch.pipeline);
        pass.set_bind_group(0, &launch.bindings, &[]);
        if !arguments.is_empty() {
            let words = Vec::from_iter(arguments.iter().map(|&argument| argument as u32));
            pass.set_immediates(0, bytemuck::cast_slice(&words));
        }
        pass.dispatch_workgroups(grid[0] as u32, grid[1] as u32, 1);
        Ok(())
    }

    /// Writes `bytes`, which may be secret, to the start of a buffer.
    pub(crate) fn write(&mut self, bytes: &[u8], to: &Buffer) -> Result<(), Error> {
        let staged = Buffer::with_usage(self.gpu, bytes.len() / WORD, OUTBOUND)?;
        staged.fill(|mut place| place.slice(..bytes.len()).copy_from_slice(bytes))?;
        self.copy(&staged, 0, to, bytes.len() / WORD);
        self.submit();
        Ok(())
    }

    /// Copies so many `words`, from number `first` of one buffer on, to the start of another.
    pub(crate) fn copy(&mut self, from: &Buffer, first: usize, to: &Buffer, words: usize) {
        self.pass = None;
        let [offset, len] = [first, words].map(|words| (words * WORD) as u64);
        self.encoder.copy_buffer_to_buffer(&from.raw, offset, &to.raw, 0, len);
    }

    /// Submits all commands, and then fetches so many `words` of a buffer, from number `first` on.
    pub(crate) fn fetch(
        &mut self,
        from: &Buffer,
        first: usize,
        words: usize,
    ) -> Result<Fetched, Error> {
        let staged = Buffer::with_usage(self.gpu, words, INBOUND)?;
        self.copy(from, first, &staged, words);
        Ok(Fetched { staged, submission: self.submit() })
    }

    /// Returns `None` if that fails, and then the next wait gives the cause.
    fn submit(&mut self) -> Option<wgpu::SubmissionIndex> {
        (self.pass, self.cost) = (None, 0);
        let next = self.gpu.0.device.create_command_encoder(&Default::default());
        self.gpu.0.queue.submit([mem::replace(&mut self.encoder, next).finish()])
    }

    /// Submits all commands, and waits for them.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.gpu.wait(self.submit())
    }
}

/// Words on their way to the host.
pub(crate) struct Fetched {
    staged: Buffer,
    submission: Option<wgpu::SubmissionIndex>,
}

impl Fetched {
    /// Waits for them, and lends them to `read`.
    pub(crate) fn read(self, read: impl FnOnce(&[u8])) -> Result<(), Error> {
        self.staged.view(self.submission, read)
    }
}
