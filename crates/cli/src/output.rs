//! Writing files, so that each appears whole or not at all.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use crate::{input, terminal};

#[derive(Clone, Copy)]
pub enum Readers {
    Owner = 0o600,
    /// As far as the umask allows.
    Anyone = 0o666,
}

/// Requires that nothing is at `path`, unless `force` allows that.
pub fn check_vacant(path: &Path, force: bool) -> Result<()> {
    if !force && path.symlink_metadata().is_ok() {
        bail!("{}: it exists already; use --force to overwrite it", path.display());
    }
    Ok(())
}

/// A file that is on the disk, under a temporary name. If it is dropped, that is removed.
pub struct Staged {
    file: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, bytes: &[u8], _readers: Readers) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(_readers as u32));
        let write = || {
            // The library's error would name the temporary file, and not the cause alone.
            let folder =
                path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
            folder.metadata()?;
            let mut file = builder.tempfile_in(folder)?;
            file.write_all(bytes)?;
            file.as_file().sync_all().map(|()| file)
        };
        Ok(Self { file: write().with_context(|| path.display().to_string())?, path: path.into() })
    }

    /// Gives it its name.
    pub fn publish(self, may_replace: bool) -> Result<()> {
        let Self { file, path } = self;
        match if may_replace { file.persist(&path) } else { file.persist_noclobber(&path) } {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
                check_vacant(&path, false).and(Err(failure.error.into()))
            }
            other => other
                .map(drop)
                .map_err(|failure| failure.error)
                .with_context(|| path.display().to_string()),
        }
    }
}

/// Writes what is no secret. A device or a pipe is written to, and not replaced.
pub fn write_public(path: &Path, bytes: &[u8], may_replace: bool) -> Result<()> {
    if input::is_standard(path) {
        terminal::write(bytes)
    } else if path.metadata().is_ok_and(|about| !about.is_file()) {
        std::fs::write(path, bytes).with_context(|| path.display().to_string())
    } else {
        // Through a symbolic link, as /dev/stdout is one.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        Staged::new(&target, bytes, Readers::Anyone)?.publish(may_replace)
    }
}
