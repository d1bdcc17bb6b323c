//! The rules that span several keys, fields or variants.

use std::collections::HashMap;

use proc_macro2::Ident;
use serde_json::Value;
use sutler_vocabulary::names::terraform_identifier;
use sutler_vocabulary::rules::identity;
use sutler_vocabulary::{Place, did_you_mean};

use crate::errors::Errors;
use crate::forms::rust_name;
use crate::parse::{Item, Level};

pub fn item(item: &Item, errors: &mut Errors) {
    for level in std::iter::once(&item.own).chain(&item.parts) {
        check_contradictions(level, errors);
    }
    match item.place() {
        Place::Enum => check_values(item, errors),
        Place::Union => {
            check_names(item, errors);
            check_tags(item, errors);
        }
        _ => {
            check_names(item, errors);
            check_terraform_names(item, errors);
            check_siblings(item, errors);
        }
    }
}

/// The key if the level has it, and otherwise the level's own name.
fn blamed<'a>(level: &'a Level, attribute: &str) -> &'a Ident {
    level.keys.get(attribute).map_or(level.ident, |setting| &setting.name)
}

fn check_contradictions(level: &Level, errors: &mut Errors) {
    if level.keys.settings.is_empty() {
        return;
    }
    for (key, message) in level.keys.for_rules().contradictions(&|key| level.keys.mentions(key)) {
        errors.at(blamed(level, key.attribute), message);
    }
}

fn check_names(item: &Item, errors: &mut Errors) {
    let mut taken = HashMap::new();
    for part in &item.parts {
        if let Some(first) = taken.insert(&part.name, &part.rust) {
            let message =
                format!("`{}` and `{first}` are both named `{}` in the schema", part.rust, part.name);
            errors.at(blamed(part, "rename"), message);
        }
    }
}

/// Default names that collide are told apart at run time, since real schemas have such pairs. A
/// name that the author chose must be the one served.
fn check_terraform_names(item: &Item, errors: &mut Errors) {
    let (chosen, defaulted): (Vec<_>, Vec<_>) =
        item.parts.iter().partition(|part| part.keys.get("terraform_name").is_some());
    if chosen.is_empty() {
        return;
    }
    let mut taken: HashMap<_, _> =
        defaulted.iter().map(|part| (terraform_identifier(&part.name), &part.rust)).collect();
    for part in chosen {
        let name = part.keys.text("terraform_name").unwrap_or_default();
        if let Some(other) = taken.insert(name.to_owned(), &part.rust) {
            let message = format!("`{}` and `{other}` are both named `{name}` in Terraform", part.rust);
            errors.at(blamed(part, "terraform_name"), message);
        }
    }
}

fn check_siblings(item: &Item, errors: &mut Errors) {
    for named in item.own.keys.settings.iter().flat_map(|setting| &setting.argument.fields) {
        check_sibling(item, named, errors);
    }
    for field in &item.parts {
        for named in field.keys.get("required_with").iter().flat_map(|setting| &setting.argument.fields) {
            if rust_name(named) == field.rust {
                errors.at(named, "`required_with` names the field itself");
            }
            check_sibling(item, named, errors);
        }
        // The list may belong to an object further out, unless there can be none.
        if let Some(setting) = field.keys.get("entry_of").filter(|_| item.place() != Place::Object) {
            check_sibling(item, &setting.argument.fields[0], errors);
        }
    }
}

fn check_sibling(item: &Item, named: &Ident, errors: &mut Errors) {
    let name = rust_name(named);
    if item.is_supported && item.part(&name).is_none() {
        let hint = did_you_mean(&name, item.parts.iter().map(|part| part.rust.as_str()));
        errors.at(named, format!("`{}` has no field `{name}`{hint}", item.own.rust));
    }
}

fn check_values(item: &Item, errors: &mut Errors) {
    let mut first = None;
    let mut taken = HashMap::new();
    for variant in &item.parts {
        let Some(value) = variant.value() else { continue };
        let (first_name, first_kind) = *first.get_or_insert((&variant.rust, kind(&value)));
        if kind(&value) != first_kind {
            let message = format!(
                "the value of `{}` is {}, but that of `{first_name}` is {first_kind}",
                variant.rust,
                kind(&value)
            );
            errors.at(blamed(variant, "value"), message);
        } else if let Some(other) = taken.insert(identity(&value), &variant.rust) {
            errors.at(
                blamed(variant, "value"),
                format!("`{}` and `{other}` both have the value {value}", variant.rust),
            );
        }
    }
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        _ => "a string",
    }
}

fn check_tags(item: &Item, errors: &mut Errors) {
    let mut taken = HashMap::new();
    for variant in &item.parts {
        let Some(tags) = variant.keys.get("tags") else { continue };
        if !item.own.keys.mentions("discriminator") {
            errors.at(&tags.name, "`tags` needs a `discriminator` on the union");
        }
        for tag in tags.argument.json.as_array().into_iter().flatten() {
            if let Some(other) = taken.insert(tag.as_str(), &variant.rust) {
                errors.at(&tags.name, format!("the tag {tag} already selects `{other}`"));
            }
        }
    }
}
