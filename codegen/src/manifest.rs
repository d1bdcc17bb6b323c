//! The `Cargo.toml` of a generated crate.

use std::path::{Path, PathBuf};

use crate::Error;

/// Where a generated crate gets the `sutler` crate from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// The folder that holds its `Cargo.toml`.
    Path(PathBuf),
    /// The URL of a Git repository that has it.
    Git(String),
    /// One commit of such a repository.
    Revision {
        /// The repository.
        url: String,
        /// The commit.
        rev: String,
    },
    /// A registry, at this generator's version.
    Version,
}

impl Runtime {
    /// Reads a Git URL, or the path of a checkout of Sutler or of its `runtime` folder. Without
    /// either, it is the runtime that matches this generator: the commit that it was installed
    /// from, or else the checkout that it was built in, or else its version.
    pub fn locate(given: Option<&str>) -> Result<Self, Error> {
        let built_in = || Self::checkout(Path::new(env!("CARGO_MANIFEST_DIR")).parent()?).ok();
        match given {
            Some(url) if url.contains("://") => Ok(Self::Git(url.to_owned())),
            Some(path) => Self::checkout(Path::new(path)),
            None => Ok(crate::origin::installed_revision().or_else(built_in).unwrap_or(Self::Version)),
        }
    }

    fn checkout(root: &Path) -> Result<Self, Error> {
        let is_runtime = |folder: &PathBuf| {
            let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
            manifest.lines().any(|line| line == r#"name = "sutler""#)
        };
        let folder =
            [root.to_owned(), root.join("runtime")].into_iter().find(is_runtime).ok_or_else(|| {
                Error::new(format!("{} does not hold the `sutler` crate", root.display()))
                    .hint("pass `--runtime` the path or the Git URL of Sutler's repository")
            })?;
        std::path::absolute(&folder).map(Self::Path).map_err(|cause| Error::io("resolve", &folder, &cause))
    }

    /// What follows `sutler = ` in a manifest.
    pub fn dependency(&self) -> String {
        // JSON's strings are also TOML's.
        let key = |key: &str, value: &str| format!("{key} = {}", serde_json::Value::from(value));
        let keys = match self {
            Self::Path(path) => key("path", &path.to_string_lossy()),
            Self::Git(url) => key("git", url),
            Self::Revision { url, rev } => format!("{}, {}", key("git", url), key("rev", rev)),
            Self::Version => key("version", env!("CARGO_PKG_VERSION")),
        };
        format!("{{ {keys} }}")
    }
}

/// The manifest of a crate that stands alone.
pub(crate) fn standalone(package: &str, runtime: &Runtime) -> String {
    format!(
        r#"[package]
name = "{name}"
description = "Types and handler traits for the package {package}"
version = "0.1.0"
edition = "2024"

[dependencies]
sutler = {dependency}
"#,
        name = crate_name(package),
        dependency = runtime.dependency(),
    )
}

/// The manifest of a crate of this workspace, which lives in `schema/STEM`.
pub(crate) fn shell(package: &str, stem: &str) -> String {
    format!(
        r#"# Cargo cannot load a workspace that lacks a manifest, so this one is kept out of generated/.
[package]
name = "{name}"
description = "Types and handler traits for the package {package}"
version.workspace = true
edition.workspace = true
rust-version.workspace = true
license.workspace = true

[lib]
path = {path}
doctest = false
test = false

[lints]
workspace = true

[dependencies]
sutler.workspace = true
"#,
        name = crate_name(package),
        path = serde_json::Value::from(format!("../../generated/{stem}/lib.rs")),
    )
}

pub(crate) fn crate_name(package: &str) -> String {
    format!("{}-generated", package.to_lowercase())
}
