//! Holds the messages and methods that the runtime declares to the official descriptors.
//!
//! Each message's doc comment names the official ones that it stands for.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::LazyLock;

use engines::repository;
use heck::ToSnakeCase;
use serde_json::Value;

static OFFICIAL: LazyLock<Value> = LazyLock::new(|| {
    let folder = repository().join("tests/engines/go/descriptors");
    let output = Command::new("go").args(["run", "."]).current_dir(folder).output().expect("Go is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
});

struct Message {
    official: Vec<String>,
    fields: Vec<Field>,
}

struct Field {
    name: String,
    /// What stands inside `#[prost(...)]`.
    attribute: String,
    /// The innermost Rust type.
    ty: String,
}

/// The text between each `open` and the next `close`.
fn between<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(open).skip(1).filter_map(move |rest| rest.split(close).next())
}

fn declared(adapter: &str, package: &str) -> BTreeMap<String, Message> {
    let files = std::fs::read_dir(repository().join("runtime/src").join(adapter).join("messages")).unwrap();
    let source: String =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap() + "\n").collect();
    let qualify =
        |name: &str| if name.starts_with("google.") { name.to_owned() } else { format!("{package}.{name}") };
    let field = |text: &str| {
        let (attribute, declaration) = text.split_once(")]").unwrap();
        let (name, ty) = declaration.split_once("pub ").unwrap().1.split_once(": ").unwrap();
        let ty = ty.lines().next().unwrap().trim_end_matches([',', '>']).rsplit(['<', ' ']).next().unwrap();
        Field {
            name: name.trim_start_matches("r#").to_owned(),
            attribute: attribute.to_owned(),
            ty: ty.to_owned(),
        }
    };
    let message = |item: &str| {
        let (head, body) = item.split_once("pub struct ")?;
        let official = head.split('`').skip(1).step_by(2).map(qualify).collect();
        Some((
            body.split(' ').next()?.to_owned(),
            Message { official, fields: body.split("#[prost(").skip(1).map(field).collect() },
        ))
    };
    source.split("\n\n").filter_map(message).collect()
}

fn mismatches(ours: &Field, theirs: &Value, all: &BTreeMap<String, Message>) -> Vec<&'static str> {
    let (has, kind) = (|word| ours.attribute.contains(word), theirs["kind"].as_str().unwrap_or_default());
    let same_kind = match (kind, all.get(&ours.ty)) {
        ("message", Some(message)) => message.official.iter().any(|name| theirs["message"] == **name),
        ("message", None) => ours.ty == "Raw",
        ("enum", _) => has("int32"),
        (scalar, _) => has(scalar),
    };
    // A struct's entries are kept as a list, which is what a map is on the wire.
    let is_entry_list = ours.ty == "StructEntry" && theirs["map"] == true && has("repeated");
    let checks = [
        ("name", theirs["name"].as_str().unwrap_or_default().to_snake_case() == ours.name),
        ("type", same_kind || is_entry_list),
        (
            "repetition",
            (theirs["repeated"] == has("repeated") && theirs["map"] == has("map")) || is_entry_list,
        ),
        ("presence", theirs["presence"] == has("optional")),
    ];
    checks.into_iter().filter(|(_, holds)| !holds).map(|(what, _)| what).collect()
}

fn assert_messages(adapter: &str, package: &str) {
    let all = declared(adapter, package);
    assert!(all.len() > 40, "found only {} messages", all.len());
    let mut faults = Vec::new();
    for (name, message) in &all {
        assert!(!message.official.is_empty(), "{name} names no official message");
        for (official, field) in message
            .official
            .iter()
            .flat_map(|official| message.fields.iter().map(move |field| (official, field)))
        {
            let tag = between(&field.attribute, "tag = \"", "\"").next().unwrap();
            let wrong = mismatches(field, &OFFICIAL["messages"][official][tag], &all);
            faults.extend(
                wrong
                    .into_iter()
                    .map(|what| format!("{name}.{}: its {what} differs from {official}'s", field.name)),
            );
        }
    }
    assert_eq!(faults, [""; 0]);
}

/// Every capitalised word in quotes in an adapter's dispatch is a method of its service.
fn assert_methods(adapter: &str, service: &str) {
    let source =
        std::fs::read_to_string(repository().join("runtime/src").join(adapter).join("mod.rs")).unwrap();
    let is_method =
        |word: &&str| word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphabetic);
    let methods: Vec<String> = source
        .split('"')
        .skip(1)
        .step_by(2)
        .filter(is_method)
        .map(|name| format!("/{service}/{name}"))
        .collect();
    assert!(methods.len() > 15, "found only {methods:?}");
    let official = OFFICIAL["methods"].as_array().unwrap();
    let unknown: Vec<&String> =
        methods.iter().filter(|method| official.iter().all(|name| name != *method)).collect();
    assert_eq!(unknown, [""; 0]);
}

#[test]
fn terraforms_protocol_is_declared_as_published() {
    assert_messages("terraform", "tfplugin6");
    assert_methods("terraform", "tfplugin6.Provider");
}

#[test]
fn pulumis_protocol_is_declared_as_published() {
    assert_messages("pulumi", "pulumirpc");
    assert_methods("pulumi", "pulumirpc.ResourceProvider");
}
