//! Keystreams: which streams to clock, and where their output goes.

use std::fmt;

use mq_quad::{Error as QuadError, KEYSTREAM_LIMIT};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::buffer::Buffer;
use crate::job::Fetched;
use crate::{Error, Quad};

/// The blocks by which the streams of a group get ahead together, if they are read in small pieces.
const AHEAD: usize = 256;

/// Independent streams whose states stay on a device. Each gives the same bytes as a [`mq_quad::Cipher`], and
/// is wiped on drop. Thousands are needed to fill a large card.
pub struct Batch {
    quad: Quad,
    /// Those of each group of `width` streams.
    states: Vec<Buffer>,
    width: usize,
    streams: Vec<Stream>,
    /// After a call that failed half-way, the states are ahead of the positions.
    failure: Option<Error>,
}

/// The host's part of a stream.
#[derive(Default)]
struct Stream {
    /// Keystream that came early, of which `used` bytes have been handed out.
    spare: Zeroizing<Vec<u8>>,
    used: usize,
    /// All the bytes that have been handed out.
    position: u64,
}

impl Batch {
    /// Sets up a stream for each key and IV. There may be any number.
    ///
    /// # Errors
    ///
    /// If a key or an IV has the wrong length, or the device fails or has too little memory.
    pub fn new<K: AsRef<[u8]>, V: AsRef<[u8]>>(
        quad: &Quad,
        keys_and_ivs: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, Error> {
        let (key_len, iv_len, mut keys, mut ivs) =
            (quad.key_len(), quad.iv_len(), Vec::new(), Vec::new());
        for (key, iv) in keys_and_ivs {
            QuadError::check_key_and_iv([key_len, iv_len], key.as_ref(), iv.as_ref())?;
            // One vector of all keys would leave copies behind as it grew.
            keys.push(Zeroizing::new(key.as_ref().to_vec()));
            ivs.extend_from_slice(iv.as_ref());
        }
        let width = quad.width(keys.len());
        let set_up = |(keys, ivs): (&[Zeroizing<Vec<u8>>], &[u8])| {
            let mut joined = Zeroizing::new(Vec::with_capacity(keys.len() * key_len));
            keys.iter().for_each(|key| joined.extend_from_slice(key));
            quad.set_up(&joined, ivs)
        };
        let states = keys
            .chunks(width)
            .zip(ivs.chunks(width * iv_len))
            .map(set_up)
            .collect::<Result<_, _>>()?;
        let streams = keys.iter().map(|_| Stream::default()).collect();
        Ok(Self { quad: quad.clone(), states, width, streams, failure: None })
    }

    /// XORs each stream into its buffer. Their lengths may differ, and may be 0.
    ///
    /// # Errors
    ///
    /// [`Error::Quad`] unless there is a buffer for each stream, within the [`KEYSTREAM_LIMIT`]. Then nothing
    /// has changed.
    ///
    /// If the device fails or has too little memory, this call and all later ones fail. The start of each
    /// buffer may have been changed, and [`positions`](Self::positions) tells how far.
    pub fn try_apply_keystreams(&mut self, buffers: &mut [impl AsMut<[u8]>]) -> Result<(), Error> {
        let mut buffers = Vec::from_iter(buffers.iter_mut().map(AsMut::as_mut));
        QuadError::check_buffers(self.positions(), buffers.iter().map(|buffer| buffer.len()))?;
        self.failure.clone().map_or(Ok(()), Err)?;
        let groups = self.streams.chunks_mut(self.width).zip(buffers.chunks_mut(self.width));
        groups
            .zip(&self.states)
            .try_for_each(|((streams, buffers), states)| {
                Group { streams, buffers }.apply(&self.quad, states)
            })
            .inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// The bytes that each stream has given.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = u64> {
        self.streams.iter().map(|stream| stream.position)
    }

    /// The number of streams.
    pub fn len(&self) -> usize {
        self.streams.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.streams.is_empty()
    }
}

impl Stream {
    /// XORs as much of `keystream` as fits into the start of `data`, and cuts that off. Returns how much.
    fn spend(position: &mut u64, keystream: &[u8], data: &mut &mut [u8]) -> usize {
        let served = data.split_off_mut(..keystream.len().min(data.len())).unwrap_or_default();
        served.iter_mut().zip(keystream).for_each(|(byte, key)| *byte ^= key);
        *position += served.len() as u64;
        served.len()
    }

    /// Spends the spare keystream. Returns the clocks that are wanted next, and makes room for their excess.
    fn plan(&mut self, data: &mut &mut [u8], block_len: usize, most_ahead: usize) -> usize {
        self.used += Self::spend(&mut self.position, &self.spare[self.used..], data);
        if data.is_empty() {
            return 0;
        }
        // Reading ahead by as much as has been used wastes at most half of a short stream's work.
        let ahead = (self.position / block_len as u64).min(most_ahead as u64) as usize;
        let clocks = data.len().div_ceil(block_len).max(ahead);
        // Growing later could leave keystream in freed memory.
        (self.spare, self.used) = (Vec::with_capacity(clocks * block_len - data.len()).into(), 0);
        clocks
    }

    fn receive(&mut self, block: &[u8], data: &mut &mut [u8]) {
        let spent = Self::spend(&mut self.position, block, data);
        self.spare.extend_from_slice(&block[spent..]);
    }
}

/// Streams that run side by side, and what is left of the buffer of each.
struct Group<'a, 'b> {
    streams: &'a mut [Stream],
    buffers: &'a mut [&'b mut [u8]],
}

impl Group<'_, '_> {
    fn apply(mut self, quad: &Quad, states: &Buffer) -> Result<(), Error> {
        let (block_len, most_ahead) = (quad.block_len(), AHEAD / self.streams.len());
        let pairs = self.streams.iter_mut().zip(&mut *self.buffers);
        let wanted =
            Vec::from_iter(pairs.map(|(stream, data)| stream.plan(data, block_len, most_ahead)));
        let mut running =
            Vec::from_iter((0..wanted.len() as u32).filter(|&i| wanted[i as usize] > 0));
        if running.is_empty() {
            return Ok(());
        }

        let mut clockwork =
            quad.clockwork(states, running.len(), wanted.iter().copied().fold(0, usize::max))?;
        let (mut done, mut last_round) = (0, None);
        while !running.is_empty() {
            let left = running.iter().map(|&i| wanted[i as usize] - done);
            let clocks = left.fold(clockwork.most_clocks(running.len()), usize::min);
            // The device works on this round while the host takes in the one before.
            let round = (clockwork.start_round(&running, clocks)?, running.clone());
            self.take_in(last_round.replace(round), block_len)?;
            done += clocks;
            running.retain(|&i| wanted[i as usize] > done);
        }
        self.take_in(last_round, block_len)
    }

    fn take_in(
        &mut self,
        round: Option<(Fetched, Vec<u32>)>,
        block_len: usize,
    ) -> Result<(), Error> {
        let Some((fetched, streams)) = round else { return Ok(()) };
        fetched.read(|blocks| {
            for (block, &i) in blocks.chunks(block_len).zip(streams.iter().cycle()) {
                self.streams[i as usize].receive(block, &mut self.buffers[i as usize]);
            }
        })
    }
}

/// One stream whose state stays on a device. It gives the same bytes as a [`mq_quad::Cipher`], and is wiped
/// on drop.
#[derive(Debug)]
pub struct Cipher(Batch);

impl Cipher {
    /// Sets up the stream of `key` and `iv`.
    ///
    /// # Errors
    ///
    /// Those of [`Batch::new`].
    pub fn new(quad: &Quad, key: &[u8], iv: &[u8]) -> Result<Self, Error> {
        Batch::new(quad, [(key, iv)]).map(Self)
    }

    /// XORs the next bytes of the stream into `buffer`.
    ///
    /// # Errors
    ///
    /// Those of [`Batch::try_apply_keystreams`].
    pub fn try_apply_keystream(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        self.0.try_apply_keystreams(&mut [buffer])
    }

    /// The bytes that are left of the [`KEYSTREAM_LIMIT`].
    pub fn remaining(&self) -> u64 {
        KEYSTREAM_LIMIT - self.0.streams[0].position
    }
}

impl ZeroizeOnDrop for Batch {}
impl ZeroizeOnDrop for Cipher {}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("quad", &self.quad)
            .field("streams", &self.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
impl Batch {
    pub(crate) fn skip_to(&mut self, stream: usize, position: u64) {
        self.streams[stream].position = position;
    }
}
