//! Finds our binaries, and installs or builds the peers.

use std::path::{Path, PathBuf};
use std::process::Command;

use engines::repository;

use crate::measure::run;

const TYPIFY_VERSION: &str = "0.8.0";

/// A binary of this workspace, which `tests/bench/run` has put beside this one.
pub fn built(name: &str) -> PathBuf {
    let path = std::env::current_exe().expect("this program has a path").with_file_name(name);
    assert!(path.exists(), "{} is missing: start the benchmarks with tests/bench/run", path.display());
    path
}

/// A path under `target/bench`.
pub fn kept(path: &str) -> PathBuf {
    repository().join("target/bench").join(path)
}

pub fn peer_source(name: &str) -> PathBuf {
    repository().join("tests/bench/peers").join(name)
}

/// Installs one of the real-engine suite's tools.
pub fn install(name: &str) -> PathBuf {
    run(Command::new(repository().join("tests/engines/install")).arg(name));
    engines::tool(name)
}

/// Builds a Go peer as providers are released.
pub fn go_peer(name: &str) -> PathBuf {
    let binary = kept("bin").join(name);
    run(Command::new("go")
        .current_dir(peer_source(name))
        .args(["build", "-ldflags=-s -w", "-o"])
        .arg(&binary));
    binary
}

pub fn typify() -> PathBuf {
    let mut install = cargo(repository());
    install.args(["install", "cargo-typify", "--locked", "--version", TYPIFY_VERSION, "--root"]);
    run(install.arg(kept("tools")));
    kept("tools/bin/cargo-typify")
}

pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(folder).env("CARGO_TERM_COLOR", "never");
    cargo
}

pub fn sutler() -> Command {
    Command::new(built("sutler"))
}

/// Reads a line that `meter` or `rule` wrote.
pub fn two_numbers(line: &str) -> (f64, f64) {
    let numbers = line.trim().split_once(' ').and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)));
    numbers.unwrap_or_else(|| panic!("expected two numbers, not {line:?}"))
}
