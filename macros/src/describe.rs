//! Writes the JSON text that describes a type, in the format of `sutler::descriptor`.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sutler_vocabulary::{Form, Home, Place};

use crate::keys::{Keys, Setting};
use crate::parse::{Item, Level};

/// A JSON object whose leaves are already text, so that numbers keep every digit.
#[derive(Default)]
struct Node {
    leaves: BTreeMap<&'static str, String>,
    children: BTreeMap<&'static str, Node>,
}

impl Node {
    fn set(&mut self, path: &[&'static str], json: String) {
        match path {
            [] => {}
            [name] => drop(self.leaves.insert(name, json)),
            [name, rest @ ..] => self.children.entry(name).or_default().set(rest, json),
        }
    }

    fn into_text(self) -> String {
        let children = self.children.into_iter().map(|(name, child)| (name, child.into_text()));
        let members: Vec<String> = self
            .leaves
            .into_iter()
            .chain(children)
            .map(|(name, json)| format!("\"{name}\":{json}"))
            .collect();
        format!("{{{}}}", members.join(","))
    }
}

pub fn item(item: &Item) -> String {
    let list = match item.place() {
        Place::Enum => "values",
        Place::Union => "variants",
        _ => "fields",
    };
    let parts: Vec<String> = item.parts.iter().map(|part| level(part).into_text()).collect();
    let mut node = level(&item.own);
    node.set(&[list], format!("[{}]", parts.join(",")));
    node.into_text()
}

fn level(level: &Level) -> Node {
    let keys = &level.keys;
    let mut node = Node::default();
    node.set(&["rust"], quoted(&level.rust));
    node.set(&["name"], quoted(&level.name));
    let description = keys.text("description").unwrap_or(&keys.docs);
    if !description.is_empty() && !matches!(keys.place, Place::Union | Place::UnionVariant) {
        node.set(&["schema", "description"], quoted(description));
    }
    for setting in keys.settings.iter().filter(|setting| setting.key.form != Form::Type) {
        let path = match (setting.key.attribute, setting.key.home) {
            ("rename" | "description", _) => continue,
            ("schema", _) => vec!["patch"],
            (_, Home::Standard(path)) => [&["schema"], path].concat(),
            (_, Home::Sutler(name)) => vec!["schema", "language", "sutler", name],
            (attribute, Home::Structure(_)) => vec![attribute],
        };
        node.set(&path, stored(setting, keys));
    }
    node
}

fn stored(setting: &Setting, keys: &Keys) -> String {
    let Setting { key, argument, .. } = setting;
    if key.attribute == "aliases" {
        let tokens = argument.json.as_array().into_iter().flatten();
        tokens.map(|token| json!({ "type": token })).collect::<Value>().to_string()
    } else if key.form == Form::Groups {
        let repeats = keys.settings.iter().filter(|other| other.key.attribute == key.attribute);
        let groups = repeats.filter_map(|repeat| repeat.argument.json.as_array()).flatten();
        groups.cloned().collect::<Value>().to_string()
    } else {
        argument.json_text()
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
