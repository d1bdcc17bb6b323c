use codegen::catalog::Catalog;
use codegen::{Source, compare};
use serde_json::{Value, json};

use crate::{Folder, assert_has, site};

fn breaks(old: &Value, new: &Value) -> String {
    let load = |schema: &Value| {
        Catalog::new(&Source::new("test.json", schema.to_string().as_bytes()).unwrap()).unwrap()
    };
    compare::breaks(&load(old), &load(new)).iter().map(|change| format!("{change}\n")).collect()
}

fn with_field(field: &Value) -> Value {
    let mut schema = site(json!({"a": field}), &[]);
    let node = json!({"next": {"$ref": "#/types/web:index:Node"}, "b": {"type": "string"}});
    schema["types"] = json!({"web:index:Node": {"type": "object", "properties": node}});
    schema
}

fn ours(mut field: Value, keys: Value) -> Value {
    field["language"] = json!({"sutler": keys});
    field
}

#[test]
fn tightening_breaks_and_loosening_does_not() {
    let (text, list) = (json!({"type": "string"}), json!({"type": "array", "items": {"type": "string"}}));
    let cases = [
        (text.clone(), json!({"type": "string", "replaceOnChanges": true}), "now replaces"),
        (text.clone(), ours(text.clone(), json!({"pattern": "a"})), "`pattern` may refuse"),
        (
            ours(list.clone(), json!({"maxItems": 3})),
            ours(list.clone(), json!({"maxItems": 2})),
            "`maxItems`",
        ),
        (ours(text.clone(), json!({"computed": true})), text.clone(), "no longer filled in"),
        (ours(text.clone(), json!({"equivalence": "case"})), text.clone(), "spellings"),
    ];
    for (loose, tight, expected) in cases {
        let [loose, tight] = [loose, tight].map(|field| with_field(&field));
        assert_has(&breaks(&loose, &tight), &[expected]);
        assert_eq!(breaks(&tight, &loose), "");
    }
    let [optional, required] = [&[][..], &["a"]].map(|required| site(json!({"a": text}), required));
    assert_eq!(breaks(&optional, &required), "all        web:index:Site.a: now required\n");
    assert_eq!(breaks(&required, &optional), "");
    assert_eq!(breaks(&site(json!({}), &[]), &optional), "");
    assert_has(&breaks(&site(json!({}), &[]), &required), &["added, and required"]);
}

#[test]
fn each_engine_is_told_only_of_what_it_sees() {
    let (text, node) = (json!({"type": "string"}), json!({"$ref": "#/types/web:index:Node"}));
    let changed = |old: &Value, new: &Value| breaks(&with_field(old), &with_field(new));
    let renamed = ours(text.clone(), json!({"terraformName": "b"}));
    assert_eq!(changed(&text, &renamed), "terraform  resource web_site.a: removed\n");
    assert_eq!(
        breaks(&site(json!({"b": text}), &[]), &with_field(&renamed)),
        "pulumi     web:index:Site.b: removed\n"
    );
    assert_has(&changed(&node, &ours(node.clone(), json!({"block": true}))), &["is now a block"]);
    assert_has(
        &changed(&text, &json!({"type": "boolean"})),
        &["string to bool\nterraform", "string to bool\n"],
    );
    assert_has(&changed(&json!({"type": "string", "secret": true}), &text), &["no longer secret"]);
    assert_has(
        &changed(&json!({"type": "integer", "default": 1}), &json!({"type": "integer", "default": 2})),
        &["from 1 to 2"],
    );
}

#[test]
fn an_authors_equivalence_may_be_renamed_but_not_removed() {
    let text = json!({"type": "string"});
    let named = |name: &str| with_field(&ours(text.clone(), json!({"equivalence": {"function": name}})));
    assert_eq!(breaks(&named("one"), &named("two")), "");
    assert_has(&breaks(&named("one"), &with_field(&text)), &["spellings"]);
}

#[test]
fn recursive_types_and_stored_state_are_compared() {
    let mut old = with_field(&json!({"$ref": "#/types/web:index:Node"}));
    let mut new = old.clone();
    assert_eq!(breaks(&old, &new), "");
    old["resources"]["web:index:Site"]["language"] = json!({"sutler": {"stateVersion": 2}});
    new["types"]["web:index:Node"]["required"] = json!(["b"]);
    assert_has(&breaks(&old, &new), &["web:index:Node.b: now required", "state version fell from 2 to 0"]);
}

#[test]
fn the_exit_code_tells_a_break_from_an_error() {
    let folder = Folder::new();
    folder.write("old.json", site(json!({}), &[]).to_string());
    folder.write("new.json", r#"{"name": "web"}"#);
    let listed: Value = folder.run(&["compare", "old.json", "new.json", "--json"], 3).stdout.parse().unwrap();
    assert_eq!(
        listed[1],
        json!({"audience": "terraform", "place": "resource web_site", "change": "removed"})
    );
    assert_eq!(folder.run(&["compare", "new.json", "old.json"], 0).stdout, "");
    folder.run(&["compare", "old.json", "absent.json"], 1);
}
