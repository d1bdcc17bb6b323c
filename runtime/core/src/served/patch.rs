//! Editing a schema as JSON.

use std::collections::HashSet;

use sutler_vocabulary::layout::{ANY, TYPE_USE, split_reference};

use crate::Value;

/// An object of the entries that are not null.
pub(super) fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    entries.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

/// Sets a value deep in an object, making the objects on the way.
pub(super) fn put(target: &mut Value, path: &[&str], value: Value) {
    let Some((first, rest)) = path.split_first() else { return *target = value };
    let mut inner = target.remove(first);
    put(&mut inner, rest, value);
    target.set(first, inner);
}

/// Applies an RFC 7396 merge patch, if there is one.
pub(super) fn merge(target: &mut Value, patch: &Value) {
    match patch {
        Value::Null => {}
        Value::Map(entries) => {
            if target.as_map().is_none() {
                *target = Value::empty_map();
            }
            for (key, patch) in entries {
                let mut inner = target.remove(key);
                if !patch.is_null() {
                    merge(&mut inner, patch);
                    target.set(key, inner);
                }
            }
        }
        other => *target = other.clone(),
    }
}

/// A patch that gives a property a type replaces the old one whole.
pub(super) fn patch_property(property: &mut Value, patch: &Value) {
    if ["type", "$ref", "oneOf"].iter().any(|key| !patch.get(key).is_null()) {
        TYPE_USE.iter().for_each(|key| drop(property.remove(key)));
    }
    merge(property, patch);
}

pub(super) fn patch_package(schema: &mut Value, patch: &Value) {
    for key in ["config", "provider"].into_iter().filter(|key| !patch.get(key).is_null()) {
        schema.remove(key);
    }
    merge(schema, patch);
}

/// A provider may serve part of a package. Pulumi refuses a schema that refers to the rest, so
/// such references become `Any`.
pub(super) fn loosen_dangling_references(schema: &mut Value) {
    let paths = |section: &'static str| {
        schema.get(section).entries().map(move |(token, _)| format!("{section}/{token}"))
    };
    let defined: HashSet<String> = paths("types").chain(paths("resources")).collect();
    schema.rewrite(&mut |value| {
        let Some(("", path)) = value.get("$ref").as_str().and_then(split_reference) else { return };
        let is_member = path.starts_with("types/") || path.starts_with("resources/");
        // An undefined token beside a primitive `type` is another name for that type.
        let is_alias =
            matches!(value.get("type").as_str(), Some("boolean" | "integer" | "number" | "string"));
        if is_member
            && !is_alias
            && !defined.contains(&path)
            && !path.starts_with("resources/pulumi:providers:")
        {
            value.set("$ref", ANY);
        }
    });
}
