//! An object type.

use std::sync::OnceLock;

use super::{Field, FieldSort, additions, text};
use crate::Value;

/// A struct, or the inputs of a resource, component or function.
#[derive(Debug)]
pub struct ObjectType {
    /// The last part of its default token.
    pub name: String,
    /// Its fields, in the order declared.
    pub fields: Vec<Field>,
    /// Groups of fields, by Rust name, of which exactly one is set.
    pub exactly_one_of: Vec<Vec<String>>,
    /// Groups of fields, by Rust name, of which at most one is set.
    pub at_most_one_of: Vec<Vec<String>>,
    /// All that was said of it but its fields, in the format of [`crate::descriptor`].
    pub description: Value,
    /// What [`super::Type::holds`] has found.
    pub(super) held: [OnceLock<bool>; FieldSort::COUNT],
}

impl ObjectType {
    /// Puts an object together from its description and its fields.
    pub fn new(description: Value, fields: Vec<Field>) -> Self {
        let groups = |key| additions(&description).get(key).items().iter().map(Value::texts).collect();
        Self {
            name: text(description.get("name")),
            fields,
            exactly_one_of: groups("exactlyOneOf"),
            at_most_one_of: groups("atMostOneOf"),
            description,
            held: Default::default(),
        }
    }

    /// The field with this name in the schema.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The field that another key refers to.
    pub fn referenced(&self, rust: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.rust == rust)
    }

    /// The fields that cannot be set together with `field`.
    pub fn rivals<'a>(&'a self, field: &'a Field) -> impl Iterator<Item = &'a Field> {
        let groups = self.exactly_one_of.iter().chain(&self.at_most_one_of);
        groups
            .filter(|group| group.contains(&field.rust))
            .flatten()
            .filter(|name| **name != field.rust)
            .filter_map(|name| self.referenced(name))
    }

    /// A standard schema key, such as `description`.
    pub fn standard(&self, key: &str) -> &Value {
        self.description.get("schema").get(key)
    }

    /// A key under `language.sutler`.
    pub fn addition(&self, key: &str) -> &Value {
        additions(&self.description).get(key)
    }
}
