use serde_json::{Value, json};
use sutler_core::descriptor::Package;
use sutler_cty::{Attribute, Form};

use crate::{Folder, assert_has};

fn dump() -> Value {
    let text = json!({"type": "string", "optional": true});
    let inner = json!({"attributes": {"x": {"type": "number", "optional": true, "computed": true}}});
    let nested = |mode| json!({"optional": true, "nested_type": {"nesting_mode": mode, "attributes": inner["attributes"]}});
    let block = |mode, most| json!({"nesting_mode": mode, "max_items": most, "block": inner});
    let thing = json!({
        "attributes": {
            "id": {"type": "number", "required": true},
            "ipv4_1": text, "ipv41": text, "pulumi": text, "urn": text,
            "any": {"type": "dynamic", "optional": true},
            "plain": {"type": ["set", ["object", {"tags": ["set", "string"]}]], "optional": true},
            "nested_set": nested("set"), "nested_map": nested("map"), "nested_one": nested("single"),
        },
        "block_types": {"one": block("single", 0), "one_list": block("list", 1), "one_set": block("set", 1), "keyed": block("map", 0)},
    });
    let lookup = json!({"attributes": {"region": {"type": "string", "optional": true, "computed": true}, "id": {"type": "string", "computed": true}}});
    let parameters = ["z", "a"].map(|name| json!({"name": name, "type": "string"}));
    let provider = json!({
        "provider": {"block": {"attributes": {"token": {"type": "string", "required": true, "sensitive": true}}}},
        "resource_schemas": {"acme_thing_2": {"block": thing}, "acme_other": {"block": {}}},
        "data_source_schemas": {"acme_thing_2": {"block": lookup}},
        "functions": {"join": {"return_type": "string", "parameters": parameters}},
    });
    json!({"provider_schemas": {"example.com/a/acme": provider, "example.com/a/other": {}}})
}

fn import(options: &[&str]) -> (Folder, Package) {
    let folder = Folder::new();
    folder.write("dump.json", dump().to_string());
    folder.run(&[&["import", "dump.json", "--provider", "acme", "--out", "acme.json"], options].concat(), 0);
    let package = Package::load(&sutler_core::Value::from_json(&folder.read("acme.json")).unwrap()).unwrap();
    (folder, package)
}

fn outline(form: &Form) -> Vec<String> {
    let line = |attribute: &Attribute| {
        format!("{} {:?} {}", attribute.name, attribute.style, attribute.shape.type_json().to_json())
    };
    let mut lines: Vec<String> =
        form.attributes.iter().filter(|attribute| attribute.name != "timeouts").map(line).collect();
    lines.sort();
    lines
}

#[test]
fn names_types_and_nesting_survive() {
    let (_, package) = import(&["--only", "acme_thing_2"]);
    let ([thing], [lookup]) = (&package.resources[..], &package.functions[..]) else { panic!("{package:?}") };
    assert_eq!(thing.terraform_name("acme"), "acme_thing_2");
    let expected = [
        r#"any Plain "dynamic""#,
        r#"id Plain "number""#,
        r#"ipv41 Plain "string""#,
        r#"ipv4_1 Plain "string""#,
        r#"keyed Block ["map",["object",{"x":"number"}]]"#,
        r#"nested_map Nested ["map",["object",{"x":"number"}]]"#,
        r#"nested_one Nested ["object",{"x":"number"}]"#,
        r#"nested_set Nested ["set",["object",{"x":"number"}]]"#,
        r#"one Block ["object",{"x":"number"}]"#,
        r#"one_list Block ["list",["object",{"x":"number"}]]"#,
        r#"one_set Block ["set",["object",{"x":"number"}]]"#,
        r#"plain Plain ["set",["object",{"tags":["set","string"]}]]"#,
        r#"pulumi Plain "string""#,
        r#"urn Plain "string""#,
    ];
    assert_eq!(outline(&Form::resource(thing)), expected);
    assert_eq!(outline(&Form::function(lookup)), [r#"id Plain "string""#, r#"region Plain "string""#]);
    assert!(
        Form::provider(package.config.get()).attributes.iter().all(|token| token.required && token.sensitive)
    );
}

#[test]
fn a_functions_parameters_keep_their_order() {
    let (folder, _) = import(&[]);
    folder.run(&["docs", "acme.json"], 0);
    assert_has(&folder.read("docs/functions/join.md"), &["join(z String, a String)"]);
}

#[test]
fn mistakes_are_named_and_nothing_is_overwritten() {
    let (folder, _) = import(&[]);
    let error = |arguments: &[&str]| folder.run(&[&["import"], arguments].concat(), 1).stderr;
    assert_has(&error(&["dump.json"]), &["several providers", "example.com/a/other"]);
    assert_has(
        &error(&["dump.json", "--provider=acme", "--only=acme_othre"]),
        &["did you mean `acme_other`?"],
    );
    assert_has(&error(&["acme.json"]), &["provider_schemas", "line"]);
    assert_has(&error(&["dump.json", "--provider=acme", "--out=dump.json"]), &["already exists"]);
    assert_eq!(folder.read("dump.json"), dump().to_string());
    assert_eq!(folder.list(""), ["acme.json", "dump.json"]);
}
