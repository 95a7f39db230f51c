//! `inspect`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use mq_signatures::AnySignature;
use mq_signatures::key_file::{KeyFile, KeyFileError};
use mq_signatures::signature::Keypair;
use serde_json::{Value, json};

use crate::arguments::{Inspect, Passphrase};
use crate::terminal::{self, name};
use crate::{Status, input};

pub fn inspect(Inspect { files, passphrase, json }: &Inspect) -> Result<Status> {
    let (mut records, mut status) = (Vec::new(), Status::Success);
    for file in files {
        let described = describe(file, passphrase).map(|record| records.push(record));
        status = status.max(Status::of(described.map(|()| Status::Success)));
    }
    terminal::records(&records, *json).map(|()| status)
}

/// An encrypted key is opened only if a passphrase was given.
fn describe(path: &Path, passphrase: &Passphrase) -> Result<Value> {
    let (file, bytes) = (name(path), input::small_file(path)?);
    // Text may have the length of a signature, but a signature is never text.
    let signature = (!bytes.is_ascii()).then(|| AnySignature::try_from(&bytes[..]));
    let (kind, key) = match (KeyFile::decode(&input::without_byte_order_mark(bytes)), signature) {
        (Ok(KeyFile::Public(key)), _) if key.is_classic() => ("classic public key", key),
        (Ok(KeyFile::Public(key)), _) => ("public key", key),
        (Ok(KeyFile::Private(key)), _) => ("private key", key.verifying_key()),
        (Ok(KeyFile::Encrypted(key)), _) => match passphrase.given()? {
            Some(given) => {
                ("encrypted private key", key.decrypt(given).context(name(path))?.verifying_key())
            }
            None => return Ok(json!({ "file": file, "kind": "encrypted private key" })),
        },
        (Err(_), Some(Ok(signature))) => {
            return Ok(
                json!({ "file": file, "kind": "signature", "scheme": signature.scheme().name() }),
            );
        }
        (Err(KeyFileError::NotAKey), Some(Err(error))) => {
            bail!("{file}: it is not a key, and {error}")
        }
        (Err(error), _) => return Err(error).context(file),
    };
    let (scheme, fingerprint) = (key.scheme().name(), key.fingerprint().to_string());
    Ok(json!({ "file": file, "kind": kind, "scheme": scheme, "fingerprint": fingerprint }))
}
