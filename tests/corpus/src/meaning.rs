//! Compares two schemas by what an engine or an SDK generator reads in them.

use serde_json::{Map, Value, json};
use sutler_vocabulary::layout::{RECEIVER, split_reference};

/// Each place where `served` means something other than `original`.
pub fn differences(original: &Value, served: &Value) -> Vec<String> {
    let mut found = Vec::new();
    compare("", &package(original), &package(served), &mut found);
    found
}

fn compare(path: &str, original: &Value, served: &Value, found: &mut Vec<String>) {
    match (original, served) {
        (Value::Object(left), Value::Object(right)) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                compare(&format!("{path}/{key}"), &original[key], &served[key], found);
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            left.iter()
                .zip(right)
                .for_each(|(left, right)| compare(&format!("{path}/*"), left, right, found));
        }
        (Value::Number(left), Value::Number(right)) if left.as_f64() == right.as_f64() => {}
        // The generator names members whose Terraform names collide.
        (Value::Null, _)
            if served.as_object().is_some_and(|added| added.len() == 1) && names_only(served) => {}
        // Served properties are sorted, so the order in which they were written is spelt out.
        (Value::Null, _) if path.ends_with("/language/sutler/parameterOrder") => {}
        _ if original == served => {}
        _ => found.push(format!("{path}: {:.200} became {:.200}", original.to_string(), served.to_string())),
    }
}

fn names_only(added: &Value) -> bool {
    let additions = added.get("sutler").unwrap_or(added).as_object();
    additions.is_some_and(|additions| additions.keys().eq(["terraformName"]))
}

fn each(section: &mut Value, edit: fn(&mut Value)) {
    section.as_object_mut().into_iter().flat_map(Map::values_mut).for_each(edit);
}

/// Drops the entries that say what their absence says.
fn prune(spec: &mut Value) {
    let Some(entries) = spec.as_object_mut() else { return };
    if let Some(Value::String(text)) = entries.get_mut("description") {
        *text = text.trim().to_owned();
    }
    entries.retain(|key, value| match value {
        Value::Null => false,
        _ if matches!(key.as_str(), "default" | "const" | "value" | "inputs" | "outputs") => true,
        Value::Array(items) => !items.is_empty(),
        Value::Object(inner) => !inner.is_empty(),
        other => *other != false && *other != "",
    });
}

fn package(schema: &Value) -> Value {
    let mut schema = schema.clone();
    each(&mut schema["types"], object);
    each(&mut schema["resources"], resource);
    each(&mut schema["functions"], function);
    resource(&mut schema["provider"]);
    schema["version"] = schema["version"].as_str().map(|version| version.trim_start_matches('v')).into();
    schema["$schema"].take();
    schema["//"].take();
    prune(&mut schema);
    schema
}

fn sort_names(names: &mut Value) {
    if let Value::Array(names) = names {
        names.retain(|name| name != RECEIVER);
        names.sort_by_key(Value::to_string);
        names.dedup();
    }
}

fn object(spec: &mut Value) {
    if spec.is_null() {
        return;
    }
    each(&mut spec["properties"], property);
    sort_names(&mut spec["required"]);
    spec["enum"].as_array_mut().into_iter().flatten().for_each(prune);
    if spec["type"] == "object" {
        spec["type"].take();
    }
    prune(spec);
}

fn resource(spec: &mut Value) {
    each(&mut spec["inputProperties"], property);
    sort_names(&mut spec["requiredInputs"]);
    for alias in spec["aliases"].as_array_mut().into_iter().flatten().filter(|alias| alias.is_string()) {
        *alias = json!({ "type": alias });
    }
    object(spec);
}

fn function(spec: &mut Value) {
    // Pulumi does not read the `type` of a function's inputs, and bridged schemas put a token there.
    spec["inputs"].as_object_mut().and_then(|inputs| inputs.remove("type"));
    object(&mut spec["inputs"]);
    match &mut spec["outputs"] {
        Value::Null => {}
        outputs if outputs.get("properties").is_some() => {
            object(outputs);
            outputs["type"] = "an object in place".into();
        }
        outputs => property(outputs),
    }
    prune(spec);
}

fn decode(reference: &mut Value) {
    if let Some((document, path)) = reference.as_str().and_then(split_reference) {
        let path = if path.starts_with("resources/pulumi:providers:") && document.is_empty() {
            "provider"
        } else {
            &path
        };
        *reference = format!("{document}#/{path}").into();
    }
}

fn property(spec: &mut Value) {
    if spec.is_null() {
        return;
    }
    if spec["$ref"].is_string() {
        decode(&mut spec["$ref"]);
        spec["type"].take();
    } else if spec["type"] == "object" && spec["additionalProperties"].is_null() && spec["oneOf"].is_null() {
        spec["additionalProperties"] = json!({ "type": "string" });
    }
    property(&mut spec["items"]);
    property(&mut spec["additionalProperties"]);
    spec["oneOf"].as_array_mut().into_iter().flatten().for_each(property);
    spec.pointer_mut("/discriminator/mapping").into_iter().for_each(|mapping| each(mapping, decode));
    prune(&mut spec["defaultInfo"]);
    prune(spec);
}
