//! The provider, and the offline commands `route` and `test`.

use std::process::ExitCode;

use clap::Parser;
use gclb_router::cli;

/// Google Cloud URL maps: a provider for Terraform, OpenTofu and Pulumi, and an offline router
#[derive(Parser)]
#[command(name = "gclb", version, after_help = PROVIDER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: cli::Command,
}

const PROVIDER_HELP: &str = "\
Engines start this program as terraform-provider-gclb or pulumi-resource-gclb.
`gclb schema` prints the package schema, and `gclb --debug` waits for engines to attach.";

fn main() -> ExitCode {
    let first = std::env::args_os().nth(1);
    match first.as_ref().and_then(|argument| argument.to_str()) {
        Some("route" | "test" | "help" | "--help" | "-h") => cli::run(&Arguments::parse().command),
        _ => gclb::provider().serve(),
    }
}
