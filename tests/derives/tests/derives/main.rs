//! The derives, used as an author would.

mod compile_fail;
mod conversion;
mod descriptors;
mod hygiene;
mod model;

use sutler::Value;

fn json(text: &str) -> Value {
    Value::from_json(text).unwrap()
}

#[test]
fn the_reference_table_and_the_json_schema_are_up_to_date() {
    for (path, expected) in derive_tests::derived_files().unwrap() {
        let found = std::fs::read_to_string(&path).unwrap_or_default();
        assert!(
            found.lines().eq(expected.lines()),
            "{} is stale; run `cargo run -p derive-tests`",
            path.display()
        );
    }
}
