//! The `sutler` command, as an author installs and uses it.

mod cargo;
mod import;
mod install;
mod release;

use std::path::{Path, PathBuf};
use std::process::Command;

/// The command, as this workspace builds it.
fn sutler() -> PathBuf {
    engines::workspace_binary("codegen").with_file_name("sutler")
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}\n{stdout}\n{}", String::from_utf8_lossy(&output.stderr));
    stdout
}

fn text(path: &Path) -> &str {
    path.to_str().expect("the tests' paths are UTF-8")
}
