use serde_json::json;

use crate::{Folder, assert_has, site};

#[test]
fn nothing_is_overwritten_or_left_half_made() {
    let folder = Folder::new();
    folder.write("acme/mine.txt", "mine");
    assert_has(&folder.run(&["new", "acme"], 1).stderr, &["acme already exists"]);
    assert_eq!(folder.list("acme"), ["mine.txt"]);
    for name in ["Acme", "a\"b", "a--b", "sutler", "deps", "."] {
        folder.run(&["new", name], 1);
    }
    folder.write("broken.json", "{\"name\": \"web\",");
    assert_has(&folder.run(&["new", "web", "--schema", "broken.json"], 1).stderr, &["broken.json:1:"]);
    assert_eq!(folder.list(""), ["acme", "broken.json"]);
}

#[test]
fn a_folder_may_have_the_name_that_the_registry_wants() {
    let folder = Folder::new();
    folder.run(&["new", "terraform-provider-my_cloud", "--runtime", "https://example.com/sutler"], 0);
    let read = |name| folder.read(&format!("terraform-provider-my_cloud/{name}"));
    let testing = r#"sutler = { git = "https://example.com/sutler", features = ["testing"] }"#;
    assert_has(&read("Cargo.toml"), &["name = \"my_cloud\"", testing]);
    assert_has(&read("examples/opentofu/main.tf"), &["resource \"my-cloud_note\""]);
}

#[test]
fn a_schemas_text_stays_text() {
    let folder = Folder::new();
    let mut schema = site(json!({"mode": {"$ref": "#/types/web:index:Mode"}}), &["mode"]);
    schema["types"] =
        json!({"web:index:Mode": {"type": "string", "enum": [{"value": "\"#${a}%{b}\n«hcl»"}]}});
    folder.write("web.json", schema.to_string());
    folder.run(&["new", "web", "--schema", "web.json"], 0);
    assert_has(&folder.read("web/examples/terraform/main.tf"), &[r##"mode = "\"#$${a}%%{b}\n«hcl»""##]);
    assert_has(&folder.read("web/examples/pulumi/Pulumi.yaml"), &[r##""mode": "\"#$${a}%{b}\n«hcl»""##]);
    syn::parse_file(&folder.read("web/src/tests.rs")).map(drop).unwrap();
}
