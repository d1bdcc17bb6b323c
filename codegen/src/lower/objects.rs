//! Structs and their fields.

use std::collections::HashSet;

use heck::ToLowerCamelCase;
use serde_json::Value;
use sutler_vocabulary::Place;
use sutler_vocabulary::layout::{NOT_ECHOED, TYPE_USE};

use super::keys::{Level, Patch, note_patch};
use super::uses::Site;
use super::{DocumentId, Lowering};
use crate::json::{ABSENT, Node};
use crate::model::{Argument, ItemId, Notes, Part};
use crate::names;

/// The keys of an object that its fields say.
pub(super) const OBJECT: [&str; 3] = ["type", "properties", "required"];

/// A property that is to become a field.
pub(super) struct Property<'a> {
    pub name: &'a str,
    pub spec: &'a Node<'a>,
    pub is_required: bool,
    pub echo: Echo<'a>,
}

/// How a property comes back as an output.
pub(super) enum Echo<'a> {
    /// It is not a resource's input, so the question does not arise.
    Unasked,
    Never,
    As {
        spec: &'a Node<'a>,
        is_required: bool,
    },
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn object_type(&mut self, id: ItemId, document: DocumentId, spec: &'a Node<'a>) {
        if self.expect_text(spec.get("type")).is_some_and(|name| name != "object") {
            let problem = self.report.error(spec.get("type").raw, "a named type is an object or an enum");
            problem.hint("add `enum`, or write this type where it is used");
        }
        let (mut notes, patch) = self.keys(Level::of_item(Place::Object, spec, id), &OBJECT);
        note_patch(&mut notes, "schema", patch);
        let properties = self.properties(spec.get("properties"), spec.get("required"));
        self.define(id, Place::Object, notes);
        self.fields(id, document, properties, false);
    }

    pub(super) fn define(&mut self, id: ItemId, derive: Place, notes: Notes) {
        self.items[id].derive = Some(derive);
        self.items[id].notes = notes;
    }

    pub(super) fn properties(
        &mut self,
        properties: &'a Node<'a>,
        required: &'a Node<'a>,
    ) -> Vec<Property<'a>> {
        self.expect_object(properties);
        let mut listed = HashSet::new();
        for entry in self.expect_list(required) {
            match self.expect_text(entry) {
                Some(name) if !properties.has(name) => {
                    let problem = self
                        .report
                        .error(entry.raw, format!("`{name}` is required, but there is no such property"));
                    problem.suggest(name, properties.entries().map(|(name, _)| name));
                }
                name => listed.extend(name),
            }
        }
        let property =
            |(name, spec)| Property { name, spec, is_required: listed.contains(name), echo: Echo::Unasked };
        properties.entries().map(property).collect()
    }

    /// Gives a struct its fields. Those of a component are `deferred` unless they are plain.
    pub(super) fn fields(
        &mut self,
        id: ItemId,
        document: DocumentId,
        properties: Vec<Property<'a>>,
        deferred: bool,
    ) {
        let rust_names = names::fields(&properties.iter().map(|property| property.name).collect::<Vec<_>>());
        for (property, name) in properties.into_iter().zip(rust_names) {
            let mut field = self.field(id, document, &property, name);
            field.deferred = deferred && !field.notes.has("plain");
            self.items[id].parts.push(field);
        }
    }

    fn field(&mut self, owner: ItemId, document: DocumentId, property: &Property<'a>, name: String) -> Part {
        let &Property { spec, is_required, .. } = property;
        let mut site = Site { document, owner, property: property.name, is_exact: true };
        let ty = self.type_use(spec, &mut site);
        let echo = if let Echo::As { spec, .. } = property.echo { spec } else { &ABSENT };
        let level =
            Level { place: Place::Field, spec, echo, item: owner, part: Some(self.items[owner].parts.len()) };
        let (mut notes, mut patch) = self.keys(level, &TYPE_USE);
        if name.to_lower_camel_case() != property.name {
            notes.attributes.insert(0, ("rename", Argument::text(property.name)));
        }
        if notes.has("auto_name") {
            // It implies `computed`, which the derive takes only on an `Option`.
            notes.attributes.retain(|(attribute, _)| *attribute != "computed");
        }
        let is_always_filled = notes.default_value().is_some() || notes.has("auto_name");
        if is_required && (is_always_filled || notes.has("env")) {
            notes.add("required", Argument::Flag);
        }
        let optional = !is_required && !is_always_filled;
        self.note_echo(property, optional, &mut notes);
        if !site.is_exact {
            patch.extend(type_use_of(spec));
        }
        note_patch(&mut notes, "schema", patch);
        Part { name, property: property.name.to_owned(), ty: Some(ty), optional, deferred: false, notes }
    }

    fn note_echo(&mut self, input: &Property<'a>, optional: bool, notes: &mut Notes) {
        match input.echo {
            Echo::Unasked => {}
            Echo::Never if notes.has("write_only") => {}
            Echo::Never => notes.add_text("output", "never"),
            Echo::As { spec, is_required } => {
                if notes.has("write_only") {
                    self.report
                        .error(spec.key, "a write-only input cannot be an output")
                        .hint("remove it from `properties`");
                }
                if is_required == optional {
                    notes.add_text("output", if is_required { "always" } else { "optional" });
                }
                let mut echoed = self.said_of(input.spec);
                echoed.retain(|key, _| !NOT_ECHOED.contains(&key.as_str()));
                note_patch(notes, "output_schema", difference(&echoed, &self.said_of(spec)));
            }
        }
    }

    /// What is served of a property, apart from its type and our additions.
    fn said_of(&mut self, spec: &'a Node<'a>) -> Patch {
        let mut said = Patch::new();
        for (key, node) in spec.entries().filter(|(key, _)| !TYPE_USE.contains(key)) {
            let value = match (key, node.to_value()) {
                ("language", _) => self.other_languages(node),
                ("description", Value::String(text)) => {
                    Some(text.trim()).filter(|text| !text.is_empty()).map(Value::from)
                }
                ("default" | "const", value) => Some(value),
                (_, value) => Some(value).filter(|value| *value != false),
            };
            said.extend(value.map(|value| (key.to_owned(), value)));
        }
        said
    }
}

/// The keys of a property that give its type.
pub(super) fn type_use_of(spec: &Node) -> Patch {
    let entries = spec.entries().filter(|(key, _)| TYPE_USE.contains(key));
    entries.map(|(key, node)| (key.to_owned(), node.to_value())).collect()
}

/// The merge patch that turns `from` into `to`.
fn difference(from: &Patch, to: &Patch) -> Patch {
    let removed = from.keys().filter(|key| !to.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let changed = to.iter().filter(|(key, value)| from.get(*key) != Some(value)).map(|(key, value)| {
        match (from.get(key), value) {
            (Some(Value::Object(from)), Value::Object(to)) => (key.clone(), difference(from, to).into()),
            _ => (key.clone(), value.clone()),
        }
    });
    removed.chain(changed).collect()
}
