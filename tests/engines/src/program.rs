//! A program written once for every engine.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// A resource type, as each engine names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceType {
    pub(crate) token: &'static str,
    pub(crate) terraform: &'static str,
}

impl ResourceType {
    /// Pairs a Pulumi token with a Terraform type.
    pub const fn new(token: &'static str, terraform: &'static str) -> Self {
        Self { token, terraform }
    }

    pub(crate) fn provider(self) -> &'static str {
        self.token.split(':').next().unwrap_or_default()
    }
}

/// One resource of a [`Program`].
#[derive(Clone, Debug)]
pub struct Resource {
    pub(crate) name: String,
    pub(crate) kind: ResourceType,
    pub(crate) inputs: Value,
    pub(crate) depends_on: Vec<String>,
}

impl Resource {
    /// A resource with inputs named in camel case.
    ///
    /// Strings are literal. [`reference()`], [`concat()`], [`secret`] and [`map`] make the values
    /// that JSON cannot.
    pub fn new(name: &str, kind: ResourceType, inputs: Value) -> Self {
        Self { name: name.to_owned(), kind, inputs, depends_on: Vec::new() }
    }

    /// Orders it after another resource.
    pub fn depends_on(mut self, resource: &str) -> Self {
        self.depends_on.push(resource.to_owned());
        self
    }
}

/// Provider settings, resources and outputs.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(crate) settings: BTreeMap<String, Value>,
    pub(crate) resources: BTreeMap<String, Resource>,
    pub(crate) outputs: BTreeMap<String, Value>,
}

impl Program {
    /// A program that declares nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Configures a provider's default instance with plain JSON, named in camel case.
    pub fn settings(mut self, provider: &str, settings: Value) -> Self {
        self.settings.insert(provider.to_owned(), settings);
        self
    }

    /// Adds a resource, or replaces the one with its name.
    pub fn resource(mut self, resource: Resource) -> Self {
        self.resources.insert(resource.name.clone(), resource);
        self
    }

    /// Removes a resource.
    pub fn without(mut self, resource: &str) -> Self {
        self.resources.remove(resource);
        self
    }

    /// Adds an output.
    pub fn output(mut self, name: &str, value: Value) -> Self {
        self.outputs.insert(name.to_owned(), value);
        self
    }
}

/// A property of another resource, such as `id` or `hostRules[0].pathMatcher`.
pub fn reference(resource: &str, property: &str) -> Value {
    json!({"$reference": [resource, property]})
}

/// Strings and references, joined into one string.
pub fn concat(parts: impl IntoIterator<Item = Value>) -> Value {
    json!({"$concat": Value::from_iter(parts)})
}

/// A value that the engine is told is secret.
pub fn secret(value: impl Into<Value>) -> Value {
    json!({"$secret": value.into()})
}

/// An object whose keys are data, and so keep their spelling under every engine.
pub fn map(entries: Value) -> Value {
    json!({"$map": entries})
}

/// A value, with the markers above told apart from plain JSON.
pub(crate) enum Expression<'a> {
    Reference { resource: &'a str, property: &'a str },
    Concat(&'a [Value]),
    Secret(&'a Value),
    Map(&'a serde_json::Map<String, Value>),
    Plain(&'a Value),
}

impl<'a> Expression<'a> {
    pub fn of(value: &'a Value) -> Self {
        let reference = &value["$reference"];
        if let (Some(resource), Some(property)) = (reference[0].as_str(), reference[1].as_str()) {
            Self::Reference { resource, property }
        } else if let Some(parts) = value["$concat"].as_array() {
            Self::Concat(parts)
        } else if let Some(inner) = value.get("$secret") {
            Self::Secret(inner)
        } else if let Some(entries) = value["$map"].as_object() {
            Self::Map(entries)
        } else {
            Self::Plain(value)
        }
    }
}
