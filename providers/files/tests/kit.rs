//! The `files` provider under the test kit.

use std::fs;
use std::path::Path;

use files::{File, provider};
use sutler::Value;
use sutler::testing::{Action, Check, Kit};

fn file(path: &Path, content: &str) -> File {
    File { path: path.display().to_string(), content: content.to_owned() }
}

#[test]
fn generated_lifecycles_hold() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().display().to_string();
    Check::new::<File, _>(provider)
        .generate("path", move |rng| format!("{root}/{}", rng.u8(..4)))
        .awkward()
        .run();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_file_is_created_updated_moved_and_deleted() {
    for kit in Kit::each(provider) {
        let folder = tempfile::tempdir().unwrap();
        let (first, second) = (folder.path().join("a/first"), folder.path().join("second"));
        let mut note = kit.resource::<File>("note");

        assert_eq!(*note.plan(file(&first, "hello")).outputs.get("size"), Value::Unknown);
        assert!(!first.exists());
        assert_eq!(note.apply(file(&first, "hello")).action, Action::Create);
        assert_eq!(note.state().outputs.size, 5);

        assert_eq!(note.apply(file(&first, "goodbye")).action, Action::Update);
        assert_eq!(note.apply(file(&second, "goodbye")).action, Action::Replace);
        assert!(!first.exists());
        assert_eq!(fs::read_to_string(&second).unwrap(), "goodbye");

        note.destroy();
        assert!(!second.exists());
    }
}

#[test]
fn drift_is_seen_and_undone() {
    for kit in Kit::each(provider) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("note");
        let mut note = kit.resource::<File>("note");
        note.apply(file(&path, "ours"));

        fs::write(&path, "edited by hand").unwrap();
        assert_eq!(note.refresh().action, Action::Update);
        assert_eq!(note.apply(file(&path, "ours")).action, Action::Update);
        assert_eq!(fs::read_to_string(&path).unwrap(), "ours");

        fs::remove_file(&path).unwrap();
        assert_eq!(note.refresh().action, Action::Delete);
        assert_eq!(note.apply(file(&path, "ours")).action, Action::Create);
    }
}

#[test]
fn an_existing_file_is_imported_and_never_overwritten() {
    for kit in Kit::each(provider) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("theirs");
        fs::write(&path, "precious").unwrap();
        let mut note = kit.resource::<File>("note");

        assert!(note.try_apply(file(&path, "ours")).unwrap_err().mentions("already exists"));
        assert_eq!(note.snapshot(), None);

        note.import(&path.display().to_string());
        assert_eq!(note.plan(file(&path, "precious")).action, Action::NoOp);
    }
}
