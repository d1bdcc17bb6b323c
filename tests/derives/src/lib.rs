//! Writes the two files that come from the vocabulary's table of keys, and compiles the examples of
//! the reference page and the README. `cargo run -p derive-tests` refreshes both files.

mod json_schema;
mod table;

use std::path::{Path, PathBuf};
use std::{fs, io};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reference.md")]
struct ReferenceExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct ReadmeExample;

/// Each file that is made from the table, with the text that it should have.
pub fn derived_files() -> io::Result<[(PathBuf, String); 2]> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let page = root.join("docs/reference.md");
    let refreshed = table::refresh(&fs::read_to_string(&page)?)?;
    Ok([
        (page, refreshed),
        (root.join("schema/sutler.schema.json"), format!("{:#}\n", json_schema::document())),
    ])
}
