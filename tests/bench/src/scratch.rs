//! Crates outside the workspace, kept under `target/bench/scratch` so that their builds are reused.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use engines::repository;

use crate::measure::{Cost, run};
use crate::{synthetic, tools};

pub struct Crate {
    pub folder: PathBuf,
    name: String,
}

impl Crate {
    pub fn named(name: &str) -> Self {
        Self { folder: tools::kept("scratch").join(name), name: name.to_owned() }
    }

    /// Writes a file unless it already has this content, which would cause a rebuild.
    pub fn write(&self, path: impl AsRef<Path>, content: &str) {
        let path = self.folder.join(path);
        if !fs::read_to_string(&path).is_ok_and(|old| old == content) {
            fs::create_dir_all(path.parent().expect("a file is in a folder"))
                .expect("the folder is writable");
            fs::write(&path, content).expect("the folder is writable");
        }
    }

    /// Makes it the root of a workspace, with the versions that ours has locked.
    pub fn write_manifest(&self, dependencies: &str) {
        let package = format!("[package]\nname = \"{}\"\nedition = \"2024\"\n", self.name);
        self.write("Cargo.toml", &format!("{package}\n[workspace]\n\n[dependencies]\n{dependencies}\n"));
        lock_versions(&self.folder);
    }

    /// Generates from `schema.json` into `generated`.
    pub fn generate(&self) -> Cost {
        let mut generate = tools::sutler();
        generate.current_dir(&self.folder).args([
            "generate",
            "schema.json",
            "--out",
            "generated",
            "--runtime",
        ]);
        run(generate.arg(repository())).1
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = tools::cargo(&self.folder);
        cargo.args(arguments).env("CARGO_TARGET_DIR", tools::kept("scratch/target"));
        cargo
    }

    pub fn binary(&self, profile: &str) -> PathBuf {
        tools::kept("scratch/target").join(profile).join(&self.name)
    }

    /// What `sutler new` makes of a schema with `count` resources.
    pub fn provider(count: usize) -> Self {
        // In one target folder, Cargo would take two generated crates of one name for the same.
        let provider = Self::named(&format!("things{count}"));
        let fresh = tempfile::tempdir().expect("a temporary directory");
        let schema = synthetic::package(&provider.name, 0, count).to_string();
        fs::write(fresh.path().join("schema.json"), schema).expect("the folder is writable");
        let mut new = tools::sutler();
        new.current_dir(&fresh).args(["new", &provider.name, "--schema", "schema.json", "--runtime"]);
        run(new.arg(repository()));
        provider.copy(&fresh.path().join(&provider.name), Path::new(""));
        lock_versions(&provider.folder);
        provider
    }

    fn copy(&self, root: &Path, folder: &Path) {
        for entry in fs::read_dir(root.join(folder)).expect("the folder is readable") {
            let path = folder.join(entry.expect("the folder is readable").file_name());
            if root.join(&path).is_dir() {
                self.copy(root, &path);
            } else {
                self.write(&path, &fs::read_to_string(root.join(&path)).expect("the file is text"));
            }
        }
    }
}

/// Starts a crate on the versions that our workspace has locked.
pub fn lock_versions(folder: &Path) {
    fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock")).expect("the folder is writable");
}
