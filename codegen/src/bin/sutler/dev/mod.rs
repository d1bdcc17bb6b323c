//! `sutler dev`. Everything is wired through the command's environment, so none of the user's files
//! is changed or set aside.

mod reattach;
mod supervise;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use codegen::Error;
use sutler_vocabulary::names::terraform_provider;

use crate::provider::Binary;
use crate::shell;
use reattach::Server;

#[derive(clap::Args)]
#[command(after_help = shell::examples(&[
    "sutler dev -- tofu plan",
    "sutler dev -- pulumi up",
    "sutler dev --provider ../acme -- terraform apply",
]))]
pub struct Arguments {
    /// The provider's crate or binary
    #[arg(long, value_name = "PATH", default_value = ".")]
    provider: PathBuf,
    /// A Terraform source address to serve, besides those that the configuration gives this provider
    #[arg(long, value_name = "ADDRESS")]
    source: Vec<String>,
    /// Show the provider's log under Terraform and OpenTofu
    #[arg(short, long)]
    verbose: bool,
    /// The command to run
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Error> {
    let binary = Binary::find(&arguments.provider)?;
    let (name, _) = binary.identity()?;
    let signals = supervise::Signals::catch()?;
    let scratch = tempfile::TempDir::with_prefix("sutler-")
        .map_err(|cause| Error::io("write to", &std::env::temp_dir(), &cause))?;
    let changed = arguments.command.iter().find_map(|word| word.to_str()?.strip_prefix("-chdir="));
    let root = Path::new(changed.unwrap_or("."));
    let mut sources = reattach::sources(root, &terraform_provider(&name))?;
    sources.extend(arguments.source.iter().cloned());
    let server = Server::start(&binary, root, scratch.path(), arguments.verbose)?;

    let mut command = Command::new(&arguments.command[0]);
    command.args(&arguments.command[1..]);
    command
        .env(reattach::VARIABLE, server.variable(sources)?)
        .env("PATH", path_for_pulumi(&binary, &name, scratch.path())?);
    shell::status("Running", format!("`{}` with {name}", arguments.command.join(" ".as_ref()).display()));
    signals.run(&mut command)
}

/// Pulumi prefers a plugin on `PATH` to any that is installed.
fn path_for_pulumi(binary: &Binary, name: &str, folder: &Path) -> Result<OsString, Error> {
    let plugin = folder.join(format!("pulumi-resource-{name}{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(&binary.0, &plugin);
    #[cfg(not(unix))]
    let linked = std::fs::copy(&binary.0, &plugin);
    linked.map_err(|cause| Error::io("write", &plugin, &cause))?;
    let inherited = std::env::var_os("PATH");
    let folders = [folder.to_owned()].into_iter().chain(inherited.iter().flat_map(std::env::split_paths));
    std::env::join_paths(folders)
        .map_err(|cause| Error::new(format!("cannot add {} to PATH: {cause}", folder.display())))
}
