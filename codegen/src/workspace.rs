//! The schemas of this repository: `schema/NAME.json` becomes `generated/NAME`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::emit::Mount;
use crate::{Changes, Error, Files, Generator, Source, manifest};

/// The command that brings `generated` up to date.
const COMMAND: &str = "cargo run -p codegen";

/// What the schemas of a workspace generate.
pub struct Workspace {
    root: PathBuf,
    files: Files,
    /// The manifests that new schemas still lack, and their texts.
    missing_shells: Vec<(PathBuf, String)>,
    /// What is worth knowing about the schemas.
    pub notices: Vec<String>,
}

impl Workspace {
    /// Generates, in memory, from every package schema in `root/schema`. They may refer to each other.
    pub fn generate(root: &Path) -> Result<Self, Error> {
        let folder = root.join("schema");
        let mut paths = fs::read_dir(&folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>())
            .map_err(|cause| Error::io("read", &folder, &cause))?;
        paths.retain(|path| {
            path.extension().is_some_and(|ending| ending == "json") && !path.ends_with("sutler.schema.json")
        });
        paths.sort();
        let sources = paths.iter().map(Source::read).collect::<Result<Vec<_>, _>>()?;
        let mut workspace = Self {
            root: root.to_owned(),
            files: Files::default(),
            missing_shells: Vec::new(),
            notices: Vec::new(),
        };
        let mut errors = Vec::new();
        for (position, path) in paths.iter().enumerate() {
            let mut others = sources.clone();
            let generator = others.remove(position);
            let generator = others.into_iter().fold(Generator::new(generator), Generator::with);
            match generator.sources(Mount::Crate) {
                Ok(generated) => {
                    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                    let shell = folder.join(&*stem).join("Cargo.toml");
                    if !shell.exists() {
                        workspace.missing_shells.push((shell, manifest::shell(&generated.package, &stem)));
                    }
                    workspace.files.nest(&stem, generated.files);
                    workspace.notices.extend(generated.notices);
                }
                Err(error) if errors.contains(&error) => {}
                Err(error) => errors.push(error),
            }
        }
        Error::all(errors).map(|()| workspace)
    }

    /// Brings `generated` up to date, and gives each new schema its manifest.
    pub fn write(&self) -> Result<Changes, Error> {
        let changes = self.files.write(&self.root.join("generated"))?;
        for (path, text) in &self.missing_shells {
            fs::create_dir_all(path.parent().unwrap_or(&self.root))
                .and_then(|()| fs::write(path, text))
                .map_err(|cause| Error::io("write", path, &cause))?;
        }
        Ok(changes)
    }

    /// Fails, naming the files and the command to run, unless [`Self::write`] would do nothing.
    pub fn check(&self) -> Result<(), Error> {
        let out = self.root.join("generated");
        let Changes { written, removed } = self.files.changes(&out)?;
        let generated = written.iter().chain(&removed).map(|path| out.join(path));
        let stale = generated.chain(self.missing_shells.iter().map(|(path, _)| path.clone()));
        let stale: String = stale.map(|path| format!("\n    {}", path.display())).collect();
        if stale.is_empty() {
            Ok(())
        } else {
            Err(Error::new(format!("generated code is stale:{stale}")).hint(format!("run `{COMMAND}`")))
        }
    }
}
