//! Refreshes the reference table and the JSON Schema for editors.

fn main() -> std::io::Result<()> {
    derive_tests::derived_files()?.into_iter().try_for_each(|(path, text)| std::fs::write(path, text))
}
