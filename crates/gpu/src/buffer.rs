//! Memory on the device, which is cleared before it is used again or freed.

use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};

use wgpu::{BufferUsages, MapMode, SubmissionIndex};

use crate::{Error, Gpu};

/// The bytes in an element, and in every other word of a buffer.
pub(crate) const WORD: usize = 4;

/// Where kernels work.
const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);
/// Secrets travel in buffers of our own, since wgpu does not clear those that it stages a write in.
pub(crate) const OUTBOUND: BufferUsages = BufferUsages::MAP_WRITE.union(BufferUsages::COPY_SRC);
pub(crate) const INBOUND: BufferUsages = BufferUsages::MAP_READ.union(BufferUsages::COPY_DST);

/// Buffers of zeros that wait for their next use, oldest first. Allocating takes longer than most calls do.
#[derive(Default)]
pub(crate) struct Pool(Mutex<Vec<wgpu::Buffer>>);

impl Pool {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Vec<wgpu::Buffer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, size: u64, usage: BufferUsages) -> Option<wgpu::Buffer> {
        let mut spare = self.lock();
        let place = spare.iter().rposition(|raw| raw.size() == size && raw.usage() == usage)?;
        Some(spare.remove(place))
    }

    fn put(&self, raw: wgpu::Buffer, most_bytes: u64) {
        const MOST_BUFFERS: usize = 64;
        let mut spare = self.lock();
        spare.push(raw);
        while spare.len() > MOST_BUFFERS
            || spare.iter().map(wgpu::Buffer::size).sum::<u64>() > most_bytes
        {
            spare.remove(0);
        }
    }
}

/// It starts as zeros, and is cleared on drop. Commands that use it must be submitted before then.
pub(crate) struct Buffer {
    gpu: Gpu,
    /// Its size is rounded up to a power of two, and the excess is never used.
    pub(crate) raw: wgpu::Buffer,
    /// In bytes.
    pub(crate) len: u64,
}

impl Buffer {
    /// One for kernels.
    pub(crate) fn new(gpu: &Gpu, words: usize) -> Result<Self, Error> {
        Self::with_usage(gpu, words, STORAGE)
    }

    pub(crate) fn with_usage(gpu: &Gpu, words: usize, usage: BufferUsages) -> Result<Self, Error> {
        gpu.check()?;
        let len = words.max(1) * WORD;
        let size = len.next_power_of_two() as u64;
        let raw = match gpu.0.pool.take(size, usage) {
            Some(raw) => raw,
            None => {
                let scope = gpu.0.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
                let descriptor =
                    wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
                let raw = gpu.0.device.create_buffer(&descriptor);
                if pollster::block_on(scope.pop()).is_some() {
                    return Err(Error::OutOfMemory { bytes: size as usize });
                }
                raw
            }
        };
        Ok(Self { gpu: gpu.clone(), raw, len: len as u64 })
    }

    /// One for kernels, with `words` that are no secret.
    pub(crate) fn public(gpu: &Gpu, words: &[u32]) -> Result<Self, Error> {
        let buffer = Self::new(gpu, words.len())?;
        gpu.0.queue.write_buffer(&buffer.raw, 0, bytemuck::cast_slice(words));
        Ok(buffer)
    }

    pub(crate) fn binding(&self) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(self.len);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.raw, offset: 0, size })
    }

    /// Calls `work` while the host may use the buffer, which is after its `last_use` or else after all work.
    fn while_mapped(
        &self,
        mode: MapMode,
        last_use: Option<SubmissionIndex>,
        work: impl FnOnce() -> Result<(), wgpu::MapRangeError>,
    ) -> Result<(), Error> {
        let (sender, receiver) = mpsc::channel();
        self.gpu.check()?;
        self.raw.map_async(mode, ..self.len, move |result| _ = sender.send(result));
        self.gpu.wait(last_use)?;
        if !matches!(receiver.recv(), Ok(Ok(()))) {
            return Err(self.gpu.lose("a buffer could not be mapped"));
        }
        let result = work();
        self.raw.unmap();
        result.map_err(|error| self.gpu.lose(error))
    }

    /// Lends `write` the bytes of an [`OUTBOUND`] buffer.
    pub(crate) fn fill(&self, write: impl FnOnce(wgpu::WriteOnly<'_, [u8]>)) -> Result<(), Error> {
        self.while_mapped(MapMode::Write, None, || {
            self.raw.get_mapped_range_mut(..self.len).map(|mut view| write(view.slice(..)))
        })
    }

    /// Lends `read` the bytes that `submission` has left in an [`INBOUND`] buffer.
    pub(crate) fn view(
        &self,
        submission: Option<SubmissionIndex>,
        read: impl FnOnce(&[u8]),
    ) -> Result<(), Error> {
        self.while_mapped(MapMode::Read, submission, || {
            self.raw.get_mapped_range(..self.len).map(|view| read(&view))
        })
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let shared = &self.gpu.0;
        if self.raw.usage() == OUTBOUND {
            // Only a device that is lost refuses, and then the buffer is out of reach.
            _ = self.fill(|mut bytes| bytes.fill(0));
        } else {
            let mut encoder = shared.device.create_command_encoder(&Default::default());
            encoder.clear_buffer(&self.raw, 0, Some(self.len));
            shared.queue.submit([encoder.finish()]);
        }
        shared.pool.put(self.raw.clone(), 2 * self.gpu.max_buffer_len() as u64);
    }
}
