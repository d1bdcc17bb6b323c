//! Compiles what the generator writes, and compares the schemas that it serves.

mod meaning;
mod stubs;
mod workspace;

pub use meaning::differences;
pub use workspace::{Corpus, PACKAGE_VARIABLE};
