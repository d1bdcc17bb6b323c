//! The `sutler` command. Each subcommand has a module with its `Arguments` and a `run`.

mod generate;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Write an infrastructure provider once, for Pulumi, Terraform and OpenTofu.
#[derive(Parser)]
#[command(name = "sutler", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Turn a package schema into a Rust crate
    Generate(generate::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Generate(arguments) => generate::run(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
