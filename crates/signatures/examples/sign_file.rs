//! Signs a file with a new uov-Is key, verifies the signature, and prints how long each step took.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use mq_signatures::signature::{Keypair, Signer, Verifier};
use mq_signatures::uov::UovIs;
use mq_signatures::{Backend, Generate, Scheme, SigningKey, VerifyingKey};

/// Signs a file with a new uov-Is key and verifies the signature. Nothing is written.
#[derive(Parser)]
struct Arguments {
    /// The file to sign
    file: PathBuf,
}

/// Repeats `step` for a tenth of a second, prints its median time, and returns its last result.
fn timed<T, E>(name: &str, mut step: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    let (began, mut times) = (Instant::now(), Vec::new());
    loop {
        let start = Instant::now();
        let result = step()?;
        times.push(start.elapsed());
        if began.elapsed() > Duration::from_millis(100) {
            times.sort();
            println!("{name:12}{:.1?} (median of {})", times[times.len() / 2], times.len());
            return Ok(result);
        }
    }
}

fn run(Arguments { file }: Arguments) -> Result<(), Box<dyn Error>> {
    let backend = Backend::from_environment()?;
    let message = std::fs::read(&file).map_err(|error| format!("cannot read {file:?}: {error}"))?;
    println!("file        {file:?}, {} bytes", message.len());
    println!("scheme      {}", UovIs::NAME);
    println!("back end    {backend}");

    let key = timed("keygen", SigningKey::<UovIs>::try_generate)?;
    let signature = timed("sign", || key.try_sign(&message))?;
    let public = VerifyingKey::<UovIs>::try_from(key.verifying_key().as_ref())?;
    timed("verify", || public.verify(&message, &signature))?;
    println!("signature   {}", hex::encode(signature));
    println!("The signature is valid.");
    Ok(())
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
