//! Reading messages, keys and signatures.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mq_signatures::key_file::KeyFile;
use mq_signatures::{AnySigningKey, MessageStream};
use zeroize::Zeroizing;

use crate::arguments::Passphrase;
use crate::terminal::name;

/// A file of this many bytes takes long enough for a progress bar.
const LONG: u64 = 64 << 20;

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `path`, and then `suffix`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(suffix);
    longer.into()
}

/// The file, and its length if that is known.
fn open(path: &Path) -> Result<(Box<dyn Read + Send>, Option<u64>)> {
    static STANDARD_INPUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);
    if is_standard(path) {
        // A second reader would take it for an empty file.
        ensure!(!STANDARD_INPUT_IS_TAKEN.swap(true, Ordering::Relaxed), "it can be read only once");
        return Ok((Box::new(io::stdin()), None));
    }
    let file = File::open(path)?;
    let len = Some(file.metadata()?).filter(|about| about.is_file()).map(|about| about.len());
    Ok((Box::new(file), len))
}

/// Reads a message of any length. The bar shows only if standard error is a terminal.
pub fn message(path: &Path) -> Result<MessageStream> {
    let read = || {
        let ((mut file, len), mut message) = (open(path)?, MessageStream::new());
        let (bar, template) = match len {
            Some(..LONG) => return Ok(io::copy(&mut file, &mut message).map(|_| message)?),
            Some(len) => (ProgressBar::new(len), "{wide_bar} {bytes} of {total_bytes}, {eta} left"),
            None => (ProgressBar::no_length(), "{bytes} read, {bytes_per_sec}"),
        };
        let bar = bar.with_style(ProgressStyle::with_template(template)?);
        read_ahead(bar.with_finish(ProgressFinish::AndClear).wrap_read(file), |piece| {
            message.update(piece)
        })?;
        anyhow::Ok(message)
    };
    read().with_context(|| name(path))
}

/// Reads on a second thread, since reading takes a tenth as long as hashing.
fn read_ahead(mut file: impl Read + Send, mut consume: impl FnMut(&[u8])) -> io::Result<()> {
    const PIECE: usize = 1 << 20;
    let (sender, pieces) = mpsc::sync_channel(2);
    thread::scope(|scope| {
        let reader = thread::Builder::new().spawn_scoped(scope, move || {
            loop {
                let mut piece = Vec::with_capacity(PIECE);
                let len = file.by_ref().take(PIECE as u64).read_to_end(&mut piece)?;
                if sender.send(piece).is_err() || len < PIECE {
                    return Ok(());
                }
            }
        })?;
        pieces.into_iter().for_each(|piece| consume(&piece));
        reader.join().expect("reading does not panic")
    })
}

/// Reads a file that may be secret, up to a byte more than any key has.
pub fn small_file(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    let read = || {
        let ((file, len), most) = (open(path)?, KeyFile::MAX_LEN as u64 + 1);
        // It must never grow, or it would leave a copy.
        let mut bytes =
            Zeroizing::new(Vec::with_capacity(len.map_or(most, |len| most.min(len + 1)) as usize));
        file.take(most).read_to_end(&mut bytes)?;
        anyhow::Ok(bytes)
    };
    read().with_context(|| name(path))
}

/// Text that starts with a byte-order mark, as PowerShell writes it, becomes plain UTF-8.
pub fn without_byte_order_mark(bytes: Zeroizing<Vec<u8>>) -> Zeroizing<Vec<u8>> {
    match encoding_rs::Encoding::for_bom(&bytes).filter(|_| bytes.len() <= KeyFile::MAX_LEN) {
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned().into_bytes().into(),
        None => bytes,
    }
}

pub fn key_file(path: &Path) -> Result<KeyFile> {
    KeyFile::decode(&without_byte_order_mark(small_file(path)?)).with_context(|| name(path))
}

pub fn private_key(path: &Path, passphrase: &Passphrase) -> Result<AnySigningKey> {
    let key = match key_file(path)? {
        KeyFile::Encrypted(key) => key.decrypt(passphrase.existing().with_context(|| name(path))?),
        other => other.into_private(),
    };
    key.with_context(|| name(path))
}
