//! Opening a device, and noticing when it fails.

use std::collections::HashMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wgpu::DeviceType;

use crate::Error;
use crate::buffer::Pool;
use crate::shaders::Kernel;

/// Larger buffers would be no faster.
const MAX_BUFFER_LEN: usize = 256 << 20;

/// How to open a [`Gpu`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Options {
    /// Open a software adapter, such as Mesa's, and not a graphics card. That is for tests: it is slower than
    /// `mq-quad`. The default is `false`.
    pub software: bool,
    /// The most bytes in one buffer, from 256 KiB up to the default of 256 MiB. Work is cut to fit, so less
    /// saves memory, and [allows only smaller systems](crate::System::new).
    pub max_buffer_len: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { software: false, max_buffer_len: MAX_BUFFER_LEN }
    }
}

/// An open device. Clones share it, and so may threads.
#[derive(Clone)]
pub struct Gpu(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) pool: Pool,
    name: String,
    max_buffer_len: usize,
    pipelines: Mutex<HashMap<Kernel, wgpu::ComputePipeline>>,
    faults: Arc<Faults>,
}

/// The first failure of each kind from which there is no return.
#[derive(Default)]
struct Faults {
    loss: OnceLock<Error>,
    refusal: OnceLock<Error>,
}

impl Gpu {
    /// Opens a graphics card: a discrete one if there is one, and never a software adapter.
    ///
    /// # Errors
    ///
    /// [`Error::NoAdapter`] and [`Error::Driver`].
    pub fn new() -> Result<Self, Error> {
        Self::open(Options::default())
    }

    /// Opens the adapter that `options` ask for.
    ///
    /// # Errors
    ///
    /// The same, and [`Error::Size`] if the length of a buffer is out of range.
    pub fn open(Options { software, max_buffer_len }: Options) -> Result<Self, Error> {
        mq_field::Error::check_range(
            "the bytes in a buffer",
            256 << 10,
            MAX_BUFFER_LEN,
            max_buffer_len,
        )?;
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY))
            .into_iter()
            .filter(|adapter| (adapter.get_info().device_type == DeviceType::Cpu) == software)
            .min_by_key(|adapter| adapter.get_info().device_type != DeviceType::DiscreteGpu)
            .ok_or(Error::NoAdapter { software })?;

        let limits = adapter.limits();
        let most = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wgpu::Features::IMMEDIATES,
            required_limits: limits,
            ..Default::default()
        }))
        .map_err(|error| Error::Driver(error.to_string()))?;

        let faults = Arc::<Faults>::default();
        let (on_loss, on_error) = (faults.clone(), faults.clone());
        device.set_device_lost_callback(move |reason, message| {
            _ = on_loss.loss.set(Error::Lost(format!("{reason:?} {message}").trim().into()));
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            _ = on_error.refusal.set(Error::Driver(error.to_string()));
        }));
        Ok(Self(Arc::new(Shared {
            device,
            queue,
            pool: Pool::default(),
            name: adapter.get_info().name,
            max_buffer_len: 1 << most.min(max_buffer_len as u64).ilog2(),
            pipelines: Mutex::default(),
            faults,
        })))
    }

    /// What the driver calls the adapter.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The most bytes in one buffer: the largest power of two that the [`Options`] and the adapter allow.
    pub fn max_buffer_len(&self) -> usize {
        self.0.max_buffer_len
    }

    /// Fails if the device ever has.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Faults { loss, refusal } = &*self.0.faults;
        if refusal.get().is_some() {
            // A loss may be the cause, and only polling reports that.
            self.poll(None);
        }
        loss.get().or(refusal.get()).cloned().map_or(Ok(()), Err)
    }

    /// Keeps `message` as the reason why the device is lost, unless there is an earlier one.
    pub(crate) fn lose(&self, message: impl ToString) -> Error {
        self.0.faults.loss.get_or_init(|| Error::Lost(message.to_string())).clone()
    }

    /// Waits for one submission, or for all.
    pub(crate) fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<(), Error> {
        self.poll(submission);
        self.check()
    }

    fn poll(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        // If the driver reports the loss during this call, wgpu panics.
        match catch_unwind(AssertUnwindSafe(|| self.0.device.poll(wait))) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => _ = self.lose(error),
            Err(_) => _ = self.lose("it failed while it was working"),
        }
    }

    /// Compiles `kernel` on its first use.
    pub(crate) fn pipeline(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        let mut pipelines = self.0.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        pipelines.entry(kernel).or_insert_with(|| kernel.compile(&self.0.device)).clone()
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.name()).finish()
    }
}
