//! A provider, given as its crate, its binary or its schema.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use codegen::catalog::Catalog;
use codegen::{Error, Source};
use serde_json::Value;

/// A provider's executable, by a path that does not depend on the working folder.
pub struct Binary(pub PathBuf);

impl Binary {
    /// The binary at `path` or, if that is a folder, the one that its crate builds.
    pub fn find(path: &Path) -> Result<Self, Error> {
        if path.is_dir() { build(path) } else { Self::at(path) }
    }

    pub fn at(path: &Path) -> Result<Self, Error> {
        std::path::absolute(path).map(Self).map_err(|cause| Error::io("resolve", path, &cause))
    }

    /// Its package's name and version.
    pub fn identity(&self) -> Result<(String, String), Error> {
        let answer = self.ask("--version")?;
        match answer.text().split_whitespace().collect::<Vec<_>>()[..] {
            [name, version] if !name.contains(['/', '\\']) => Ok((name.to_owned(), version.to_owned())),
            [name] if !name.contains(['/', '\\']) => Ok((name.to_owned(), String::new())),
            _ => Err(self.stranger()),
        }
    }

    pub fn stranger(&self) -> Error {
        Error::new(format!("{} does not answer as a Sutler provider does", self.0.display()))
    }

    fn ask(&self, argument: &str) -> Result<Source, Error> {
        let output =
            Command::new(&self.0).arg(argument).stdin(Stdio::null()).stderr(Stdio::inherit()).output();
        match output.map_err(|cause| Error::io("run", &self.0, &cause))? {
            output if output.status.success() => Source::new(&self.0.display().to_string(), &output.stdout),
            _ => Err(self.stranger()),
        }
    }
}

/// The schema in a file, or the one that a binary or a crate serves.
pub fn catalog(path: &Path) -> Result<Catalog, Error> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let is_served = path.is_dir() || (!is_json && is_executable(path));
    Catalog::new(&if is_served { Binary::find(path)?.ask("schema") } else { Source::read(path) }?)
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"))
}

/// Builds the crate that encloses `folder`, with Cargo's own progress and errors on show.
fn build(folder: &Path) -> Result<Binary, Error> {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let output = Command::new(&cargo)
        .args(["build", "--bins", "--message-format=json-render-diagnostics"])
        .current_dir(folder)
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .map_err(|cause| Error::io("run", Path::new(&cargo), &cause))?;
    if !output.status.success() {
        return Err(Error::new("cannot build the provider"));
    }
    let messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map_while(Result::ok);
    let binaries: Vec<PathBuf> =
        messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).collect();
    match <[PathBuf; 1]>::try_from(binaries) {
        Ok([binary]) => Ok(Binary(binary)),
        Err(binaries) => Err(Error::new(format!("the crate builds {} binaries, not one", binaries.len()))
            .hint("give the path of the provider's own crate, or of its binary")),
    }
}
