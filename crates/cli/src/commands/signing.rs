//! `sign` and `verify`. Trouble with one file does not stop the others.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use mq_signatures::{AnySignature, Error, Item, SchemeId};

use crate::arguments::{Sign, Verify};
use crate::terminal::{self, name};
use crate::{Status, input, output};

fn for_each(files: &[PathBuf], mut work: impl FnMut(&Path) -> Result<Status>) -> Status {
    files.iter().map(|file| Status::of(work(file))).max().unwrap_or(Status::Success)
}

pub fn sign(Sign { key, files, out, passphrase, force }: &Sign) -> Result<Status> {
    ensure!(out.is_none() || files.len() == 1, "--out takes the signature of only one file");
    let key = input::private_key(key, passphrase)?;
    Ok(for_each(files, |file| {
        let beside = || {
            if input::is_standard(file) { file.into() } else { input::with_suffix(file, ".sig") }
        };
        let out = out.clone().unwrap_or_else(beside);
        let may_replace = !input::is_standard(&out) && check_destination(&out, file, *force)?;
        let is_on_screen = input::is_standard(&out) && stdout().is_terminal();
        ensure!(!is_on_screen, "a signature is not text: use --out, or redirect standard output");
        let signature = key.sign_stream(&input::message(file)?)?;
        output::write_public(&out, signature.as_ref(), may_replace).map(|()| Status::Success)
    }))
}

/// Requires `out` to be nothing of value, and returns whether it exists. No key is as short as a signature.
fn check_destination(out: &Path, file: &Path, force: bool) -> Result<bool> {
    let Some(about) = out.metadata().ok().filter(|about| about.is_file()) else { return Ok(force) };
    let is_the_message = out.canonicalize().ok() == file.canonicalize().ok();
    ensure!(!is_the_message, "{}: the signature would overwrite the file itself", name(out));
    let is_signature = SchemeId::ALL.iter().any(|id| id.signature_len() as u64 == about.len());
    output::check_vacant(out, force || is_signature || about.len() == 0).map(|()| true)
}

pub fn verify(Verify { key: key_path, files, signature }: &Verify) -> Result<Status> {
    ensure!(signature.is_none() || files.len() == 1, "--signature is that of only one file");
    let key = input::key_file(key_path)?.into_public().with_context(|| name(key_path))?;
    Ok(for_each(files, |file| {
        ensure!(
            signature.is_some() || !input::is_standard(file),
            "standard input needs --signature"
        );
        // A mistyped name is reported as itself, and not as a missing signature.
        if !input::is_standard(file) {
            file.metadata().with_context(|| name(file))?;
        }
        let path = signature.clone().unwrap_or_else(|| input::with_suffix(file, ".sig"));
        let signature =
            decode(&input::small_file(&path)?, key.scheme()).with_context(|| name(&path))?;
        let (status, verdict) = match key.verify_stream(&input::message(file)?, &signature) {
            Ok(()) => (Status::Success, "valid"),
            Err(_) => (Status::Invalid, "INVALID"),
        };
        terminal::line(&format!("{}: {verdict}", name(file))).map(|()| status)
    }))
}

fn decode(bytes: &[u8], scheme: SchemeId) -> Result<AnySignature> {
    let (expected, found) = (scheme.signature_len(), bytes.len());
    match AnySignature::try_from(bytes) {
        Ok(signature) if signature.scheme() == scheme => Ok(signature),
        _ if found > 1 << 20 => Err(anyhow!("the file is larger than any signature")),
        _ => {
            Err(Error::Length { scheme: scheme.name(), item: Item::Signature, expected, found }
                .into())
        }
    }
}
