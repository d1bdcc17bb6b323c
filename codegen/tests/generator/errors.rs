//! What a faulty schema is told.

use crate::generate;

fn assert_reports(schema: &str, parts: &[&str]) {
    let error = generate(schema).unwrap_err().to_string();
    for part in parts {
        assert!(error.contains(part), "{part} is not in:\n{error}");
    }
}

#[test]
fn all_mistakes_come_at_once_with_place_excerpt_and_hint() {
    let schema = r##"{"name": "a", "types": {"a:index:Thing": {"properties": {
"one": {"type": "strng"},
"two": {"$ref": "#/types/a:index:Thnig"},
"three": {"type": "string", "language": {"sutler": {"patern": "a"}}},
"four": {"type": "integer", "default": "many"},
"five": {"type": "string", "language": {"sutler": {"requiredWith": ["fuor"]}}},
"six": {"type": "string", "language": {"sutlr": {}}}
}}}}"##;
    let hints =
        ["`string`?", "`a:index:Thing`?", "`pattern`?", "`four` to be a string", "`four`?", "`sutler`?"];
    assert_reports(schema, &hints);
    assert_reports(schema, &["test.json:2:17", r#"2 | "one": {"type": "strng"},"#, "^^^^^^^"]);
}

#[test]
fn a_misspelt_section_is_noticed() {
    let notices = generate(r#"{"name": "a", "resource": {}}"#).unwrap().notices.concat();
    assert!(notices.contains("did you mean `resources`?"), "{notices}");
}

#[test]
fn terraforms_word_for_a_secret_is_noticed() {
    let schema = r#"{"name": "a", "types": {"a:index:B": {"properties": {"c": {"type": "string", "sensitive": true}}}}}"#;
    let notices = generate(schema).unwrap().notices.concat();
    assert!(notices.contains("did you mean `secret`?"), "{notices}");
}

#[test]
fn a_default_outside_its_enum_is_noticed() {
    let notices = |default: &str| {
        let schema = serde_json::json!({"name": "a", "types": {
            "a:index:Tier": {"type": "string", "enum": [{"value": "small"}]},
            "a:index:Disk": {"properties": {"tier": {"$ref": "#/types/a:index:Tier", "default": default}}},
        }});
        generate(schema.to_string()).unwrap().notices.concat()
    };
    assert_eq!(notices("small"), "");
    assert!(notices("smal").contains("did you mean `small`?"));
}

#[test]
fn a_place_in_a_long_line_has_its_true_column() {
    assert_reports(&format!(r#"{{"description":"{}","name":1}}"#, "é".repeat(1000)), &["test.json:1:1026"]);
}

#[test]
fn malformed_and_deep_json_is_refused() {
    assert_reports("{\n\"name\": }", &["invalid JSON", "test.json:2:9"]);
    assert_reports("", &["invalid JSON"]);
    assert_reports(r#"{"name": "a", "name": "b"}"#, &["appears twice"]);
    assert_reports(&("[".repeat(10_000) + &"]".repeat(10_000)), &["nested more than"]);
    assert_reports(r#"{"name": "../a"}"#, &["cannot be the name"]);
}
