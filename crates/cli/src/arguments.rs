//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use mq_signatures::SchemeId;

/// Post-quantum signatures with UOV and MAYO.
///
/// Both are candidates for standards, and this program is unaudited. Any file may be - for standard input or
/// output. The exit status is 0 for success, 1 for an invalid signature and 2 for any other trouble.
#[derive(Parser)]
#[command(name = "mqc", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a key pair
    Keygen(Keygen),
    /// Sign files
    Sign(Sign),
    /// Verify files: exit 0 if all are valid, 1 if one is invalid, 2 if that cannot be told
    Verify(Verify),
    /// Write the public key of a private one
    Public(Public),
    /// Describe keys and signatures, and print no secret
    Inspect(Inspect),
    /// List every parameter set, with its sizes in bytes and its status
    Schemes {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Time parameter sets on this machine
    Speed(Speed),
    /// Print a completion script
    Completions {
        /// The shell that it is for
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Keygen {
    /// uov-is has the shortest signatures, and mayo-1 the shortest public keys
    #[arg(long, default_value_t, ignore_case = true, value_parser = current_schemes())]
    pub scheme: SchemeId,
    /// Write NAME.key and NAME.pub
    #[arg(long, value_name = "NAME")]
    pub out: PathBuf,
    /// Encrypt the private key. --passphrase-file implies this
    #[arg(long)]
    pub encrypt: bool,
    #[command(flatten)]
    pub passphrase: Passphrase,
    /// Overwrite an existing key
    #[arg(long)]
    pub force: bool,
}

fn current_schemes() -> impl TypedValueParser<Value = SchemeId> {
    PossibleValuesParser::new(SchemeId::ALL.iter().map(|id| id.name())).try_map(|name| name.parse())
}

#[derive(Args)]
pub struct Passphrase {
    /// Take the passphrase from the first line of this file, and not from MQC_PASSPHRASE or the terminal
    #[arg(long, value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Sign {
    /// The private key
    #[arg(long, value_name = "NAME.key")]
    pub key: PathBuf,
    /// The files to sign
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
    /// Where the raw signature of one file goes [default: FILE.sig, or standard output for standard input]
    #[arg(long, value_name = "FILE.sig")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub passphrase: Passphrase,
    /// Overwrite a file that is not a signature
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Verify {
    /// The public key
    #[arg(long, value_name = "NAME.pub")]
    pub key: PathBuf,
    /// The files to verify
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
    /// The signature of one file [default: FILE.sig]
    #[arg(long, value_name = "FILE.sig")]
    pub signature: Option<PathBuf>,
}

#[derive(Args)]
pub struct Public {
    /// The private key
    #[arg(long, value_name = "NAME.key")]
    pub key: PathBuf,
    /// Where the public key goes
    #[arg(long, value_name = "NAME.pub", default_value = "-")]
    pub out: PathBuf,
    #[command(flatten)]
    pub passphrase: Passphrase,
    /// Overwrite an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Inspect {
    /// Keys or signatures
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub passphrase: Passphrase,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Speed {
    /// Names from `mqc schemes` [default: all]
    #[arg(value_name = "SCHEME")]
    pub schemes: Vec<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}
