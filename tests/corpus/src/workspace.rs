//! A folder of schemas as one Cargo workspace.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use codegen::{Generator, Runtime, Source};

use crate::stubs::stubs;

/// The variable that tells [`Corpus::provider`] which schema to serve, by the stem of its file.
pub const PACKAGE_VARIABLE: &str = "SUTLER_CORPUS_PACKAGE";

/// A crate for each schema, and one program that serves any of them.
///
/// It lives under `target/corpus`, so that a second run compiles only what has changed.
pub struct Corpus {
    folder: PathBuf,
    /// Each schema, with the stem of its file.
    pub schemas: Vec<(String, Source)>,
}

impl Corpus {
    /// Generates from every `.json` and `.json.gz` in the folder that `SUTLER_CORPUS` names.
    pub fn generate() -> Self {
        let schemas =
            std::env::var_os("SUTLER_CORPUS").expect("set SUTLER_CORPUS to a folder of package schemas");
        let entries =
            fs::read_dir(&schemas).unwrap_or_else(|cause| panic!("cannot read {schemas:?}: {cause}"));
        let mut schemas: Vec<_> = entries.filter_map(|entry| read(&entry.unwrap().path())).collect();
        schemas.sort_by(|a, b| a.0.cmp(&b.0));
        assert!(!schemas.is_empty(), "SUTLER_CORPUS holds no schema");
        let repository = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
        let corpus = Self { folder: repository.join("target/corpus/workspace"), schemas };
        corpus.write_crates();
        fs::copy(repository.join("Cargo.lock"), corpus.folder.join("Cargo.lock")).unwrap();
        corpus
    }

    fn write_crates(&self) {
        let runtime = Runtime::locate(None).unwrap();
        let package = |name: &str| {
            format!(
                "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\nsutler = {}\n",
                runtime.dependency()
            )
        };
        let (mut manifest, mut modules, mut arms) =
            (package("corpus-provider"), String::new(), String::new());
        for (stem, source) in &self.schemas {
            let is_named = |(other, _): &&(String, Source)| {
                source.text().contains(&format!("/{}/v", other.split('-').next().unwrap()))
            };
            let others = self.schemas.iter().filter(is_named).map(|(_, other)| other.clone());
            let generator = others.fold(Generator::new(source.clone()), Generator::with);
            let files = generator.standalone(&runtime).unwrap().files;
            // Many schemas name their package alike, so the crates are named after the files.
            let name =
                format!("schema_{}", stem.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
            for (path, text) in files.iter().filter(|(path, _)| *path != "Cargo.toml") {
                self.write(&format!("{name}/{path}"), text);
            }
            self.write(
                &format!("{name}/Cargo.toml"),
                &(package(&name) + "\n[lints.rust]\nmissing_docs = \"warn\"\n"),
            );
            manifest += &format!("{name}.path = \"{name}\"\n");
            modules += &format!(
                "mod {name} {{\n{}}}\n",
                stubs(&generator.module().unwrap().files, &format!("::{name}"))
            );
            arms += &format!("{stem:?} => {name}::provider().serve(),\n");
        }
        self.write(
            "Cargo.toml",
            &(manifest + "\n[workspace]\n\n[profile.dev]\ndebug = false\nincremental = false\n"),
        );
        let main = format!(
            "#![recursion_limit = \"2048\"]\n{modules}fn main() -> std::process::ExitCode {{\n\
             match std::env::var({PACKAGE_VARIABLE:?}).unwrap().as_str() {{\n{arms}other => panic!(\"no {{other}}\"),\n}}\n}}\n"
        );
        self.write("src/main.rs", &main);
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.folder.join(path);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
    }

    /// Runs Cargo in the workspace, with rustdoc's warnings denied, and panics if it fails.
    pub fn cargo(&self, arguments: &str) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(&self.folder);
        cargo.env("CARGO_TARGET_DIR", self.folder.join("..")).env("RUSTDOCFLAGS", "-D warnings");
        assert!(cargo.status().unwrap().success(), "`cargo {arguments}` failed in {}", self.folder.display());
    }

    /// Builds the provider, whose handlers all return an error. See [`PACKAGE_VARIABLE`].
    pub fn provider(&self) -> PathBuf {
        self.cargo("build --quiet --keep-going");
        self.folder.join("../debug/corpus-provider")
    }
}

fn read(path: &Path) -> Option<(String, Source)> {
    let name = path.file_name()?.to_str()?;
    let stem = name.trim_end_matches(".gz").strip_suffix(".json")?;
    let (mut file, mut bytes) = (fs::File::open(path).unwrap(), Vec::new());
    let is_packed = name.ends_with(".gz");
    if is_packed {
        flate2::read::GzDecoder::new(file).read_to_end(&mut bytes)
    } else {
        file.read_to_end(&mut bytes)
    }
    .unwrap();
    Some((stem.to_owned(), Source::new(name, &bytes).unwrap()))
}
