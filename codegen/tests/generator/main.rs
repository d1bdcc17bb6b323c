//! The generator, as a library. `tests/corpus` compiles what it writes.

mod errors;
mod files;
mod fuzz;

use codegen::{Error, Generated, Generator, Source, Workspace};

const EVERY: &str = include_str!("../../../tests/corpus/fixtures/every.json");

fn generator(schema: impl AsRef<[u8]>) -> Generator {
    Generator::new(Source::new("test.json", schema.as_ref()).unwrap())
}

fn generate(schema: impl AsRef<[u8]>) -> Result<Generated, Error> {
    generator(schema).module()
}

#[test]
fn the_checked_in_code_is_fresh() -> Result<(), Error> {
    Workspace::generate(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?.check()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let utf16: Vec<u8> = format!("\u{feff}{EVERY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, format!("\u{feff}{EVERY}").into(), EVERY.replace('\n', "\r\n").into()] {
        assert_eq!(generate(bytes).unwrap().files, generate(EVERY).unwrap().files);
    }
}

#[test]
fn a_selection_has_its_methods_and_types_and_nothing_else() {
    let files = generator(EVERY).only(["Site"]).module().unwrap().files;
    let has = |name: &str| files.iter().any(|(_, text)| text.contains(&format!("pub struct {name} ")));
    assert_eq!(["Site", "SitePurge", "Dog", "OnlyInState"].map(has), [true; 4]);
    assert_eq!(["Stack", "GetSite", "Unused"].map(has), [false; 3]);
    let error = generator(EVERY).only(["Stakc"]).module().unwrap_err().to_string();
    assert!(error.contains("did you mean `Stack`?"), "{error}");
}

#[test]
fn what_terraform_lacks_and_what_is_opaque_is_reported() {
    let notices = generate(EVERY).unwrap().notices.concat();
    for expected in
        ["is a component", "a method of the provider", "every_pets_v1_cat_2", "/absent/v2.0.0/schema.json"]
    {
        assert!(notices.contains(expected), "{expected} is not in {notices}");
    }
}

#[test]
fn enum_values_that_a_double_cannot_tell_apart_stay_two() {
    let values = [1_u64 << 53, (1 << 53) + 1].map(|value| serde_json::json!({ "value": value }));
    let schema =
        serde_json::json!({"name": "a", "types": {"a:index:Id": {"type": "integer", "enum": values}}});
    let files = generate(schema.to_string()).unwrap().files;
    assert!(files.iter().any(|(_, text)| text.contains("Value9007199254740993,")), "{files:?}");
}
