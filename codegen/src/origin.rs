//! Which runtime matches this build of the generator, however it was installed.

use std::path::Path;

use crate::Runtime;

const INSTALLED_FROM_GIT: &str =
    concat!("\"", env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (git+");

/// The revision that `cargo install --git` recorded beside the folder that it put this command in.
/// The checkout that it built from is only a cache, on this machine alone.
pub(crate) fn installed_revision() -> Option<Runtime> {
    let command = std::env::current_exe().ok()?;
    let records = std::fs::read_to_string(command.parent()?.parent()?.join(".crates.toml")).ok()?;
    revision(&records, Path::new(env!("CARGO_MANIFEST_DIR")))
}

/// Cargo names a checkout after the start of its revision, which tells this build's record from another's.
fn revision(records: &str, built_in: &Path) -> Option<Runtime> {
    let checkout = built_in.parent()?.file_name()?.to_str()?;
    records.lines().find_map(|line| {
        let (source, _) = line.strip_prefix(INSTALLED_FROM_GIT)?.split_once(")\" = ")?;
        let (url, rev) = source.rsplit_once('#').filter(|(_, rev)| rev.starts_with(checkout))?;
        Some(Runtime::Revision { url: url.split('?').next()?.to_owned(), rev: rev.to_owned() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_record_of_this_build_counts() {
        let records = format!(
            "[v1]\n{INSTALLED_FROM_GIT}https://example.com/s?branch=b#0123456789)\" = [\"sutler\"]\n"
        );
        let expected = Runtime::Revision { url: "https://example.com/s".into(), rev: "0123456789".into() };
        assert_eq!(revision(&records, Path::new("checkouts/s/0123456/codegen")), Some(expected));
        assert_eq!(revision(&records, Path::new("src/sutler/codegen")), None);
    }
}
