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
    pub fn write(&self, path: &str, content: &str) -> PathBuf {
        let path = self.folder.join(path);
        if !fs::read_to_string(&path).is_ok_and(|old| old == content) {
            fs::create_dir_all(path.parent().expect("a file is in a folder"))
                .expect("the folder is writable");
            fs::write(&path, content).expect("the folder is writable");
        }
        path
    }

    /// Makes it the root of a workspace, with the versions that ours has locked.
    pub fn write_manifest(&self, dependencies: &str) {
        let package = format!("[package]\nname = \"{}\"\nedition = \"2024\"\n", self.name);
        self.write("Cargo.toml", &format!("{package}\n[workspace]\n\n[dependencies]\n{dependencies}\n"));
        lock_versions(&self.folder);
    }

    /// Generates from `schema.json` into `generated`, as the crate `big-generated`.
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

    /// A provider with `count` resources, and a module of handlers for each.
    pub fn provider(count: usize) -> Self {
        let provider = Self::named(&format!("provider-{count}"));
        provider.write("schema.json", &synthetic::package(0, count).to_string());
        provider.generate();
        let runtime = repository().join("runtime");
        provider.write_manifest(&format!(
            "big-generated = {{ path = \"generated\" }}\nsutler = {{ path = {runtime:?} }}"
        ));
        let modules: String = (0..count).map(|number| format!("mod thing{number};\n")).collect();
        provider.write("src/main.rs", &(modules + MAIN));
        (0..count).for_each(|number| provider.write_handler(number, "v1"));
        provider
    }

    /// Writes the handlers of one resource, whose links start with `prefix`.
    pub fn write_handler(&self, number: usize, prefix: &str) {
        let source = HANDLER.replace("Thing", &format!("Thing{number}")).replace("PREFIX", prefix);
        self.write(&format!("src/thing{number}.rs"), &source);
    }
}

/// Starts a crate on the versions that our workspace has locked.
pub fn lock_versions(folder: &Path) {
    fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock")).expect("the folder is writable");
}

const MAIN: &str = "
struct Api;

fn main() -> std::process::ExitCode {
    big_generated::provider(|_| async { Ok(Api) }).serve()
}
";

const HANDLER: &str = r#"use big_generated::{Thing, ThingHandler, ThingOutputs};
use sutler::{Context, Result, State};

impl ThingHandler for crate::Api {
    async fn create(&self, _: &Context, thing: Thing) -> Result<State<Thing>> {
        let link = format!("PREFIX/{}", thing.name);
        Ok(State::new(thing.name.clone(), thing, ThingOutputs { link }))
    }

    async fn read(&self, _: &Context, _: &str, prior: Option<State<Thing>>) -> Result<Option<State<Thing>>> {
        Ok(prior)
    }

    async fn delete(&self, _: &Context, _: State<Thing>) -> Result<()> {
        Ok(())
    }
}
"#;
