//! What happens on disk.

use std::fs;

use codegen::Workspace;

use crate::{EVERY, generate};

#[test]
fn only_its_own_files_are_rewritten_or_removed() {
    let out = tempfile::tempdir().unwrap();
    let (out, files) = (out.path(), generate(EVERY).unwrap().files);
    assert!(files.iter().all(|(path, _)| !path.contains("..") && !path.starts_with('/')));
    files.write(out).unwrap();
    assert!(files.write(out).unwrap().is_empty());

    fs::write(out.join("pets/notes.rs"), "mine").unwrap();
    generate(r#"{"name": "every"}"#).unwrap().files.write(out).unwrap();
    assert!(!out.join("site.rs").exists() && !out.join("pets/v1").exists());
    assert_eq!(fs::read_to_string(out.join("pets/notes.rs")).unwrap(), "mine");
}

#[test]
fn a_strangers_file_in_the_way_stops_everything() {
    let out = tempfile::tempdir().unwrap();
    fs::write(out.path().join("site.rs"), "mine").unwrap();
    let error = generate(EVERY).unwrap().files.write(out.path()).unwrap_err();
    assert!(error.to_string().contains("did not write it"), "{error}");
    assert_eq!(fs::read_dir(out.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(out.path().join("site.rs")).unwrap(), "mine");
}

#[test]
fn broken_or_missing_code_is_stale_until_it_is_written_again() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    fs::create_dir(root.join("schema")).unwrap();
    fs::write(root.join("schema/every.json"), EVERY).unwrap();
    let workspace = || Workspace::generate(root).unwrap();
    for _ in ["missing", "broken"] {
        assert!(workspace().check().unwrap_err().to_string().contains("run `cargo run -p codegen`"));
        workspace().write().unwrap();
        workspace().check().unwrap();
        fs::write(root.join("generated/every/lib.rs"), "<<<<<<<").unwrap();
    }
}
