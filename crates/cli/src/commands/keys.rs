//! `keygen` and `public`.

use anyhow::{Result, ensure};
use mq_signatures::AnySigningKey;
use mq_signatures::pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding};
use mq_signatures::signature::Keypair;

use crate::arguments::{Keygen, Public};
use crate::output::{self, Readers, Staged};
use crate::{input, terminal};

pub fn keygen(Keygen { scheme, out, encrypt, passphrase, force }: &Keygen) -> Result<()> {
    let ends_in_a_name =
        out.file_name().is_some() && !out.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(
        ends_in_a_name && !input::is_standard(out),
        "--out must name the two files, as in --out alice"
    );
    let [private_path, public_path] =
        [".key", ".pub"].map(|suffix| input::with_suffix(out, suffix));
    output::check_vacant(&private_path, *force)?;
    output::check_vacant(&public_path, *force)?;
    ensure!(!public_path.is_dir(), "{}: it is a directory", public_path.display());

    let key = AnySigningKey::generate(*scheme)?;
    let private = match *encrypt || passphrase.passphrase_file.is_some() {
        true => key.to_pkcs8_encrypted_pem(passphrase.new_one()?, LineEnding::LF)?,
        false => key.to_pkcs8_pem(LineEnding::LF)?,
    };
    let public = key.verifying_key().to_public_key_pem(LineEnding::LF)?;
    // Neither replaces anything until both are on the disk.
    let private = Staged::new(&private_path, private.as_bytes(), Readers::Owner)?;
    let public = Staged::new(&public_path, public.as_bytes(), Readers::Anyone)?;
    private.publish(*force)?;
    public.publish(*force)?;
    let (private, public) = (private_path.display(), public_path.display());
    terminal::line(&format!(
        "wrote {private} and {public}: {scheme} {}",
        key.verifying_key().fingerprint()
    ))
}

pub fn public(Public { key, out, passphrase, force }: &Public) -> Result<()> {
    let text =
        input::private_key(key, passphrase)?.verifying_key().to_public_key_pem(LineEnding::LF)?;
    output::write_public(out, text.as_bytes(), *force)
}
