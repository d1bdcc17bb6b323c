use serde_json::json;

use crate::{Folder, assert_has, site};

fn with_schema() -> Folder {
    let folder = Folder::new();
    let rules = json!({"type": "array", "items": {"$ref": "#/types/web:index:Rule"}, "language": {"sutler": {"block": true, "terraformName": "rule"}}});
    let domain = json!({"type": "string", "replaceOnChanges": true, "description": "One.\n\n<script>"});
    let token = json!({"type": "string", "secret": true, "default": "hunter2"});
    let mut schema =
        site(json!({"domainName": domain, "rules": rules, "token": token}), &["domainName", "rules"]);
    schema["resources"]["web:index:Site"]["description"] = json!("A \"site\":\nlayout: x");
    schema["types"] = json!({"web:index:Rule": {"type": "object", "properties": {"port": {"type": "integer", "default": 80}}}});
    let text = json!({"type": "string"});
    let inputs = json!({"properties": {"a": text, "z": text}, "required": ["z", "a"]});
    schema["functions"] = json!({
        "web:index:getSite": {"outputs": {"properties": {"url": text}}},
        "web:index:join": {"inputs": inputs, "outputs": text, "language": {"sutler": {"pure": true}}},
    });
    folder.write("web.json", schema.to_string());
    folder
}

#[test]
fn pages_say_what_terraform_sees() {
    let folder = with_schema();
    folder.run(&["docs", "web.json"], 0);
    assert_eq!(folder.list("docs"), [".sutler-files", "data-sources", "functions", "index.md", "resources"]);
    let page = folder.read("docs/resources/site.md");
    assert!(page.starts_with("---\n") && !page.contains("hunter2"));
    let expected = [
        "description: \"A \\\"site\\\": layout: x\"\n---\n",
        "resource \"web_site\" \"example\" {\n  domain_name = \"example\"\n  rule {}\n}",
        "- `domain_name` (String) One. \\<script> Changing it replaces the resource.\n",
        "- `token` (String, Sensitive)\n",
        "### Nested Schema for `rule`\n\nOptional:\n\n- `port` (Number) Defaults to `80`.",
        "terraform import web_site.example ID",
    ];
    assert_has(&page, &expected);
    assert_has(&folder.read("docs/functions/join.md"), &["join(z String, a String) String"]);
}

#[test]
fn parameters_keep_their_stated_order() {
    let (folder, text) = (Folder::new(), json!({"type": "string"}));
    let inputs = json!({"properties": {"a": text, "b": text, "c": text}, "required": ["b"]});
    let ours = json!({"pure": true, "parameterOrder": ["c", "b", "a"]});
    let join = json!({"inputs": inputs, "outputs": text, "language": {"sutler": ours}});
    folder.write("web.json", json!({"name": "web", "functions": {"web:index:join": join}}).to_string());
    folder.run(&["docs", "web.json"], 0);
    assert_has(&folder.read("docs/functions/join.md"), &["join(b String, c String, a String) String"]);
}

#[test]
fn a_schema_is_read_as_its_generated_provider_would_serve_it() {
    let folder = Folder::new();
    let variants = ["Cat", "Dog"].map(|name| json!({"$ref": format!("#/types/web:index:{name}")}));
    let bare = json!({"propertyName": "kind", "mapping": {"cat": "web:index:Cat", "dog": "web:index:Dog"}});
    let pet = json!({"oneOf": variants, "discriminator": bare});
    let pets = json!({"type": "array", "items": pet, "language": {"sutler": {"block": true}}});
    let arn = json!({"type": "string", "$ref": "#/types/web:index:Undefined"});
    let mut schema = site(json!({"pets": pets, "arn": arn}), &[]);
    let animal = json!({"properties": {"age": {"type": "integer"}}});
    schema["types"] = json!({"web:index:Cat": animal, "web:index:Dog": animal});
    folder.write("web.json", schema.to_string());
    folder.run(&["docs", "web.json"], 0);
    assert_has(
        &folder.read("docs/resources/site.md"),
        &["`arn` (String)", "`pets` (Block List)", "`pets.dog`"],
    );
}

#[test]
fn a_group_of_which_one_is_required_is_named() {
    let folder = Folder::new();
    let mut schema = site(json!({"a": {"type": "string"}, "b": {"type": "string"}}), &[]);
    schema["resources"]["web:index:Site"]["language"] = json!({"sutler": {"exactlyOneOf": [["a", "b"]]}});
    folder.write("web.json", schema.to_string());
    folder.run(&["docs", "web.json"], 0);
    assert_has(&folder.read("docs/resources/site.md"), &["Set exactly one of `a`, `b`."]);
}

#[test]
fn the_authors_examples_are_used_in_any_encoding() {
    let folder = with_schema();
    let utf16: Vec<u8> = "\u{feff}# ```\r\n# é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("examples/resources/web_site/resource.tf", utf16);
    folder.run(&["docs", "web.json"], 0);
    assert_has(&folder.read("docs/resources/site.md"), &["````terraform\n# ```\n# é\n````"]);
}

#[test]
fn only_our_own_pages_are_replaced_or_removed() {
    let folder = with_schema();
    folder.write("docs/index.md", "---\npage_title: mine\n---\n");
    assert_has(&folder.run(&["docs", "web.json"], 1).stderr, &["index.md exists"]);
    std::fs::rename(folder.path("docs/index.md"), folder.path("docs/guide.md")).unwrap();
    folder.run(&["docs", "web.json", "--check"], 3);
    folder.run(&["docs", "web.json"], 0);
    folder.run(&["docs", "web.json", "--check"], 0);
    folder.write("web.json", r#"{"name": "web"}"#);
    folder.run(&["docs", "web.json"], 0);
    assert_eq!(folder.list("docs"), [".sutler-files", "guide.md", "index.md"]);
}
