//! `cargo run -p codegen`: regenerates this repository's `generated` folder.

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use codegen::{Error, Workspace};

/// Turns every package in `schema` into Rust under `generated`.
#[derive(Parser)]
struct Arguments {
    /// Write nothing, and fail if anything would change
    #[arg(long)]
    check: bool,
}

fn main() -> ExitCode {
    run(&Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::FAILURE
    })
}

fn run(arguments: &Arguments) -> Result<ExitCode, Error> {
    // Cargo sets the variable anew for each run, so it is right even if the checkout has moved.
    let own = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    let workspace = Workspace::generate(Path::new(&own).parent().unwrap_or(Path::new(".")))?;
    if arguments.check {
        workspace.check()?;
    } else {
        let changes = workspace.write()?;
        if !changes.is_empty() {
            workspace.notices.iter().for_each(|notice| eprintln!("{notice}\n"));
        }
        eprintln!("generated: {changes}");
    }
    Ok(ExitCode::SUCCESS)
}
