//! Starts the server on localhost.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Parser;
use mq_signatures::key_file::KeyFile;
use mq_signatures::signature::Keypair;
use mq_signatures::{Generate, SigningKey, uov::UovIs};
use token_service::{Tokens, Uov, routes};
use zeroize::Zeroizing;

/// Issues and checks JWTs signed with uov-Is
#[derive(Parser)]
struct Arguments {
    /// A private key from `mqc keygen` [default: a new one]
    #[arg(long)]
    key: Option<PathBuf>,
    /// The port on localhost, or 0 for any that is free
    #[arg(long, default_value_t = 3000)]
    port: u16,
}

fn load(path: &Path) -> anyhow::Result<SigningKey<UovIs>> {
    Ok(KeyFile::decode(&Zeroizing::new(std::fs::read(path)?))?.into_private()?.try_into()?)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Arguments { key, port } = Arguments::parse();
    let secret = match &key {
        Some(path) => load(path).with_context(|| format!("{path:?}"))?,
        None => SigningKey::try_generate()?,
    };
    let public = secret.verifying_key();
    let tokens =
        Tokens { algorithm: Uov, key_id: public.fingerprint().to_string(), secret, public };

    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!("listening on http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, routes(tokens)).await?)
}
