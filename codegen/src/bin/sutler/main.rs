//! The `sutler` command. Each subcommand has a module with its `Arguments` and a `run`.

mod compare;
mod dev;
mod docs;
mod generate;
mod import;
mod new;
mod package;
mod provider;
mod shell;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use codegen::{Error, Runtime};

/// The exit code when a check has run and found something. A usage error is 2, and any other is 1.
const CHECK_FAILED: u8 = 3;

/// Write an infrastructure provider once, for Pulumi, Terraform and OpenTofu.
#[derive(Parser)]
#[command(name = "sutler", version, styles = shell::HELP)]
#[command(after_help = shell::examples(&["sutler new acme", "cd acme/examples/opentofu", "sutler dev -- tofu apply"]))]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Create a provider's crate
    New(new::Arguments),
    /// Build a provider, and run an engine with it wired in
    Dev(dev::Arguments),
    /// Turn a package schema into a Rust crate
    #[command(after_help = shell::examples(&["sutler generate schema.json --out generated"]))]
    Generate(generate::Arguments),
    /// Write the Terraform Registry's documentation
    Docs(docs::Arguments),
    /// List the schema changes that break users or stored state, and fail if there are any
    Compare(compare::Arguments),
    /// Write both ecosystems' release files from built binaries
    Package(package::Arguments),
    /// Write a package schema for an existing Terraform provider
    Import(import::Arguments),
    /// Print a shell's completion script
    #[command(after_help = shell::examples(&["source <(sutler completions bash)"]))]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        shell::report(error);
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<ExitCode, Error> {
    match command {
        Command::Dev(arguments) => return dev::run(&arguments),
        Command::Docs(arguments) => return docs::run(&arguments),
        Command::Compare(arguments) => return compare::run(&arguments),
        Command::New(arguments) => new::run(&arguments)?,
        Command::Generate(arguments) => generate::run(&arguments)?,
        Command::Package(arguments) => package::run(&arguments)?,
        Command::Import(arguments) => import::run(&arguments)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "sutler", &mut script);
            shell::print(script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// What `--runtime` means.
fn runtime(given: Option<&str>) -> Result<Runtime, Error> {
    let runtime = Runtime::locate(given)?;
    if runtime == Runtime::Version {
        shell::warn("this command has no repository at hand, so the crate asks a registry for `sutler`");
        shell::report("note: `--runtime` takes the path or the Git URL of Sutler's repository");
    }
    Ok(runtime)
}
