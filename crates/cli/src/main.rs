//! The `mqc` command.

#![forbid(unsafe_code)]

mod arguments;
mod catalog;
mod commands;
mod input;
mod output;
mod passphrase;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};

/// The exit status. Of several files, the highest counts.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Status {
    Success = 0,
    Invalid = 1,
    Trouble = 2,
}

impl Status {
    /// Tells the user of an error.
    fn of(result: anyhow::Result<Self>) -> Self {
        result.unwrap_or_else(|error| {
            terminal::report(&error);
            Self::Trouble
        })
    }
}

fn run(command: Command) -> anyhow::Result<Status> {
    mq_signatures::Backend::from_environment()?;
    match command {
        Command::Keygen(arguments) => commands::keygen(&arguments)?,
        Command::Public(arguments) => commands::public(&arguments)?,
        Command::Sign(arguments) => return commands::sign(&arguments),
        Command::Verify(arguments) => return commands::verify(&arguments),
        Command::Inspect(arguments) => return commands::inspect(&arguments),
        Command::Schemes { json } => commands::schemes(json)?,
        Command::Speed(arguments) => commands::speed(&arguments)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mqc", &mut script);
            terminal::write(&script)?;
        }
    }
    Ok(Status::Success)
}

fn main() -> ExitCode {
    ExitCode::from(Status::of(run(Arguments::parse().command)) as u8)
}
