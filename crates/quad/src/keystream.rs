//! Keystreams, made a round of clocks at a time. One stream is the smallest batch.

use alloc::{vec, vec::Vec};
use core::fmt;

use cipher::{InOutBuf, StreamCipher, StreamCipherError};
use mq_field::Field;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::instance::{Instance, with_scratch};
use crate::{Error, KEYSTREAM_LIMIT};

/// The points that fill one pass over a system. So many streams run side by side, and a stream that is
/// read in small pieces gets this far ahead.
pub(crate) const WIDTH: usize = 64;

/// About the most bytes of keystream in one round.
const ROUND_LEN: usize = 16 * 1024;

const SIZES_FIT: &str = "an instance has checked its sizes";

/// The keystream of one key and IV under any [`Instance`]. It is wiped on drop.
pub struct Keystream<'a, F: Field> {
    instance: &'a Instance<F>,
    /// That of the next clock.
    state: Zeroizing<Vec<u8>>,
    /// The output of the last round, of which `used` bytes have been handed out.
    buffer: Zeroizing<Vec<u8>>,
    used: usize,
    /// All the bytes that have been handed out.
    pub(crate) position: u64,
}

impl<'a, F: Field> Keystream<'a, F> {
    /// Sets up a stream for each key and IV, [`WIDTH`] at a time.
    pub(crate) fn start_all<K: AsRef<[u8]>, V: AsRef<[u8]>>(
        instance: &'a Instance<F>,
        keys_and_ivs: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Vec<Self>, Error> {
        let (mut streams, mut ivs, key_len, iv_len) =
            (Vec::new(), Vec::new(), instance.key_len(), instance.iv_len);
        for (key, iv) in keys_and_ivs {
            let (key, iv) = (key.as_ref(), iv.as_ref());
            Error::check_key_and_iv([key_len, iv_len], key, iv)?;
            ivs.extend_from_slice(iv);
            let (state, buffer) = (key.to_vec().into(), Zeroizing::default());
            streams.push(Self { instance, state, buffer, used: 0, position: 0 });
        }
        for (streams, ivs) in streams.chunks_mut(WIDTH).zip(ivs.chunks(WIDTH * iv_len)) {
            with_scratch([streams.len() * key_len], |[states]| {
                states
                    .chunks_mut(key_len)
                    .zip(&*streams)
                    .for_each(|(state, stream)| state.copy_from_slice(&stream.state));
                instance.set_up(states, ivs)?;
                states
                    .chunks(key_len)
                    .zip(streams)
                    .for_each(|(state, stream)| stream.state.copy_from_slice(state));
                Ok(())
            })?;
        }
        Ok(streams)
    }

    pub(crate) fn start(instance: &'a Instance<F>, key: &[u8], iv: &[u8]) -> Result<Self, Error> {
        Ok(Self::start_all(instance, [(key, iv)])?.swap_remove(0))
    }

    /// The bytes that are left of the [`KEYSTREAM_LIMIT`].
    pub fn remaining(&self) -> u64 {
        KEYSTREAM_LIMIT.saturating_sub(self.position)
    }

    /// Applies as much of the buffer as `data` takes, and returns the rest of that.
    fn spend<'i, 'o>(&mut self, data: InOutBuf<'i, 'o, u8>) -> InOutBuf<'i, 'o, u8> {
        let len = data.len().min(self.buffer.len() - self.used);
        let (mut served, rest) = data.split_at(len);
        served.xor_in2out(&self.buffer[self.used..][..len]);
        self.used += len;
        self.position += len as u64;
        rest
    }

    /// Applies each stream to its data, whatever the limit. All must have the same instance.
    ///
    /// A stream that is done gives its place to the next, so unequal lengths still fill the passes.
    pub(crate) fn apply_all<'s, 'i, 'o>(
        jobs: impl Iterator<Item = (&'s mut Self, InOutBuf<'i, 'o, u8>)>,
    ) where
        'a: 's,
    {
        let unfinished = |(stream, data): (&'s mut Self, _)| {
            let rest = stream.spend(data);
            (!rest.is_empty()).then_some((stream, rest))
        };
        let (mut waiting, mut running) = (jobs.filter_map(unfinished).fuse(), Vec::new());
        loop {
            running.extend(waiting.by_ref().take(WIDTH - running.len()));
            if running.is_empty() {
                return;
            }
            Self::refill(&mut running);
            running = running.into_iter().filter_map(unfinished).collect();
        }
    }

    /// Runs one round for streams whose buffers are spent.
    fn refill(jobs: &mut [(&mut Self, InOutBuf<'_, '_, u8>)]) {
        let (instance, count) = (jobs[0].0.instance, jobs.len());
        let (state_len, block_len) = (instance.key_len(), instance.block_len());
        // Reading ahead by as much as has been used wastes at most half of a short stream's work.
        let wanted = |(stream, data): &(&mut Self, InOutBuf<'_, '_, u8>)| {
            let ahead = (stream.position / block_len as u64).min((WIDTH / count) as u64);
            data.len().div_ceil(block_len).max(ahead as usize)
        };
        let most = (ROUND_LEN / state_len.max(block_len) / WIDTH).max(1) * WIDTH / count;
        let clocks = jobs.iter().map(wanted).fold(most, usize::min);

        let lens = [(clocks + 1) * count * state_len, clocks * count * block_len];
        let round = with_scratch(lens, |[layers, blocks]| {
            for (state, (stream, _)) in layers.chunks_mut(state_len).zip(&*jobs) {
                state.copy_from_slice(&stream.state);
            }
            instance.clock(count, layers, blocks)?;
            for (i, (stream, _)) in jobs.iter_mut().enumerate() {
                stream
                    .state
                    .copy_from_slice(&layers[(clocks * count + i) * state_len..][..state_len]);
                // Growing in place could leave keystream in freed memory.
                if stream.buffer.capacity() < clocks * block_len {
                    stream.buffer = vec![0; clocks * block_len].into();
                }
                stream.buffer.clear();
                blocks
                    .chunks(block_len)
                    .skip(i)
                    .step_by(count)
                    .for_each(|block| stream.buffer.extend_from_slice(block));
                stream.used = 0;
            }
            Ok(())
        });
        round.expect(SIZES_FIT);
    }
}

impl<F: Field> StreamCipher for Keystream<'_, F> {
    fn check_remaining(&self, data_len: usize) -> Result<(), StreamCipherError> {
        if data_len as u64 <= self.remaining() { Ok(()) } else { Err(StreamCipherError) }
    }

    fn unchecked_apply_keystream_inout(&mut self, buf: InOutBuf<'_, '_, u8>) {
        Self::apply_all([(self, buf)].into_iter());
    }

    fn unchecked_write_keystream(&mut self, buf: &mut [u8]) {
        buf.fill(0);
        self.unchecked_apply_keystream(buf);
    }
}

impl<F: Field> ZeroizeOnDrop for Keystream<'_, F> {}

impl<F: Field> fmt::Debug for Keystream<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keystream").field("instance", self.instance).finish_non_exhaustive()
    }
}
