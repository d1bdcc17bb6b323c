//! Turns a Pulumi package schema into the Rust that a provider's author builds on.
//!
//! The output is what a person could have written: structs and enums with Sutler's derives, a
//! handler trait for each member, and the functions that put a provider together.
//!
//! In a build script, one call does it:
//!
//! ```no_run
//! fn main() -> Result<(), codegen::Error> {
//!     codegen::build("schema.json")
//! }
//! ```
//!
//! The crate then has `pub mod schema { include!(concat!(env!("OUT_DIR"), "/schema/lib.rs")); }`.

mod emit;
mod files;
mod graph;
mod json;
mod lower;
mod manifest;
mod model;
mod names;
mod origin;
mod prose;
mod report;
mod source;
mod workspace;

#[cfg(feature = "cli")]
pub mod catalog;
#[cfg(feature = "cli")]
pub mod compare;
#[cfg(feature = "cli")]
pub mod docs;
#[cfg(feature = "cli")]
mod fresh;
#[cfg(feature = "cli")]
pub mod import;
#[cfg(feature = "cli")]
pub mod release;
#[cfg(feature = "cli")]
pub mod scaffold;

use std::path::Path;

pub use files::{Changes, Files};
#[cfg(feature = "cli")]
pub use fresh::create_file;
pub use manifest::Runtime;
pub use report::Error;
pub use source::Source;
pub use workspace::Workspace;

use emit::Mount;
use json::Node;
use report::Report;

/// The largest schema that is read. The largest public ones are under half of this.
pub const MAX_SCHEMA_BYTES: usize = 512 << 20;

/// The deepest nesting of JSON in a schema.
pub const MAX_DEPTH: usize = 48;

/// Generates from a build script; see [`Generator::build`].
pub fn build(schema: impl AsRef<Path>) -> Result<(), Error> {
    Generator::new(Source::read(schema)?).build()
}

/// A schema, and what to generate from it.
#[derive(Clone, Debug)]
pub struct Generator {
    /// The schema, and then those that it may refer to.
    sources: Vec<Source>,
    only: Vec<String>,
}

/// Generated code, in memory.
#[derive(Debug)]
pub struct Generated {
    /// The name of the package.
    pub package: String,
    /// The files.
    pub files: Files,
    /// What is worth knowing, ready to print: what Terraform lacks, and what became opaque.
    pub notices: Vec<String>,
}

impl Generator {
    /// Generates all of a schema.
    pub fn new(schema: Source) -> Self {
        Self { sources: vec![schema], only: Vec::new() }
    }

    /// Supplies the schema of another package, so that references into it are typed.
    #[must_use]
    pub fn with(mut self, other: Source) -> Self {
        self.sources.push(other);
        self
    }

    /// Generates only these resources and functions, with their methods and the types that they
    /// reach. Each is a token or its last part.
    #[must_use]
    pub fn only(mut self, members: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.only.extend(members.into_iter().map(Into::into));
        self
    }

    /// A whole crate, named `PACKAGE-generated`.
    pub fn standalone(&self, runtime: &Runtime) -> Result<Generated, Error> {
        let mut generated = self.sources(Mount::Crate)?;
        let sources = std::mem::take(&mut generated.files);
        generated.files.nest("src", sources);
        generated.files.add("Cargo.toml".to_owned(), &manifest::standalone(&generated.package, runtime));
        Ok(generated)
    }

    /// Source files whose `lib.rs` can be the argument of `include!` in any module.
    pub fn module(&self) -> Result<Generated, Error> {
        self.sources(Mount::Included)
    }

    /// For a build script: writes [`Self::module`] to `OUT_DIR/STEM`, where `STEM` is the name of
    /// the schema's file without its extension, and has Cargo run it again when a schema changes.
    pub fn build(&self) -> Result<(), Error> {
        let out = std::env::var_os("OUT_DIR")
            .ok_or_else(|| Error::new("OUT_DIR is not set").hint("call this from a build script"))?;
        for source in &self.sources {
            println!("cargo::rerun-if-changed={}", source.name);
        }
        let generated = self.module()?;
        // Cargo would repeat a warning in every build, so notices go where `cargo build -vv` shows them.
        generated.notices.iter().for_each(|notice| eprintln!("{notice}"));
        let stem = Path::new(&self.sources[0].name).file_stem().unwrap_or_default();
        generated.files.write(&Path::new(&out).join(stem)).map(drop)
    }

    fn sources(&self, mount: Mount) -> Result<Generated, Error> {
        let mut report = Report::default();
        let roots: Vec<Node> = self.sources.iter().map(|source| Node::parse(source, &mut report)).collect();
        let package = lower::lower(&roots, &self.only, &mut report);
        let notices = report.finish(&self.sources)?;
        Ok(Generated { files: emit::emit(&package, mount), package: package.name, notices })
    }
}
