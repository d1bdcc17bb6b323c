//! Finds the installed tools and builds the workspace's binaries.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use crate::run::json_lines;

/// The root of the repository.
pub fn repository() -> &'static Path {
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
    this_crate.ancestors().nth(2).expect("this crate is in tests/engines")
}

pub(crate) fn installed() -> PathBuf {
    repository().join("target/engines")
}

/// The path of a tool that `tests/engines/install` provides. Panics if it is not installed.
pub fn tool(name: &str) -> PathBuf {
    let path = installed().join("bin").join(name);
    assert!(path.exists(), "{name} is not installed: run `tests/engines/install {name}`");
    path
}

/// Builds a workspace package, once per process, and returns its binary: the one named after the
/// package, or else its first.
pub fn workspace_binary(package: &str) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, Result<PathBuf, String>>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    match built.entry(package.to_owned()).or_insert_with(|| build(package)) {
        Ok(path) => path.clone(),
        Err(log) => panic!("cannot build a binary of {package}:\n{log}"),
    }
}

fn build(package: &str) -> Result<PathBuf, String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository());
    cargo.args(["build", "--bins", "--message-format=json-render-diagnostics", "--package", package]);
    // Cargo sets these for a test, and build scripts that watch them would run again.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    let output = cargo.output().map_err(|error| error.to_string())?;
    let messages: Vec<Value> = json_lines(&String::from_utf8_lossy(&output.stdout)).collect();
    let binaries = messages.iter().filter_map(|message| message["executable"].as_str());
    let binary = binaries.map(PathBuf::from).min_by_key(|path| !path.ends_with(package));
    binary
        .filter(|_| output.status.success())
        .ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())
}
