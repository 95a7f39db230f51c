//! Where a passphrase comes from: a file, the environment or the terminal, and never the command line.

use anyhow::{Context, Result, ensure};
use zeroize::Zeroizing;

use crate::arguments::Passphrase;
use crate::input;

type Secret = Zeroizing<Vec<u8>>;

impl Passphrase {
    /// The one that was given without asking, if any.
    pub fn given(&self) -> Result<Option<Secret>> {
        let Some(path) = &self.passphrase_file else {
            return Ok(
                std::env::var_os("MQC_PASSPHRASE").map(|text| text.into_encoded_bytes().into())
            );
        };
        let mut line = input::without_byte_order_mark(input::small_file(path)?);
        let end = line.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(line.len());
        line.truncate(end);
        Ok(Some(line))
    }

    /// That of a key that is to be read.
    pub fn existing(&self) -> Result<Secret> {
        self.given()?.map_or_else(|| ask("Passphrase: "), Ok)
    }

    /// That of a key that is to be written.
    pub fn new_one(&self) -> Result<Secret> {
        let passphrase = match self.given()? {
            Some(given) => given,
            None => {
                let first = ask("New passphrase: ")?;
                ensure!(ask("Again: ")? == first, "the passphrases differ");
                first
            }
        };
        ensure!(!passphrase.is_empty(), "the passphrase is empty");
        Ok(passphrase)
    }
}

fn ask(prompt: &str) -> Result<Secret> {
    let typed = rpassword::prompt_password(prompt)
        .context("a passphrase is needed: use a terminal, --passphrase-file or MQC_PASSPHRASE")?;
    Ok(typed.into_bytes().into())
}
