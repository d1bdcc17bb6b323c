//! Enum types.

use std::collections::HashSet;

use sutler_vocabulary::{Place, rules};

use super::Lowering;
use super::keys::{Level, note_patch};
use super::uses::primitive;
use crate::json::{Kind, Node};
use crate::model::{ItemId, Part, Ty};
use crate::names::{self, Namespace};

impl<'a> Lowering<'a, '_> {
    pub(super) fn enumeration(&mut self, id: ItemId, spec: &'a Node<'a>) {
        let (mut notes, mut patch) = self.keys(Level::of_item(Place::Enum, spec, id), &["type", "enum"]);
        let Some(base) = spec.get("type").as_str().and_then(primitive) else {
            let at = if spec.has("type") { spec.get("type").raw } else { spec.key };
            self.report.error(at, "an enum's `type` is boolean, integer, number or string");
            return;
        };
        let entries = self.expect_list(spec.get("enum"));
        if entries.is_empty() {
            self.report.error(spec.get("enum").key, "an enum needs at least one value");
        }
        let (mut seen, mut namespace) = (HashSet::new(), Namespace::default());
        namespace.reserve("Self");
        for entry in entries {
            match self.identity(entry, &base) {
                Some(identity) if seen.insert(identity.clone()) => self.variant(id, entry, &mut namespace),
                // Some schemas give one value several names. Rust has the first.
                _ => drop(patch.entry("enum").or_insert_with(|| spec.get("enum").to_value())),
            }
        }
        if base == Ty::Number && entries.iter().all(|entry| is_whole(entry.get("value"))) {
            patch.insert("type".to_owned(), "number".into());
        }
        note_patch(&mut notes, "schema", patch);
        self.items[id].notes = notes;
    }

    /// A text that two entries share only if their values are equal; none if it is malformed.
    fn identity(&mut self, entry: &'a Node<'a>, base: &Ty) -> Option<String> {
        let value = entry.get("value");
        let (expected, is_met) = match (base, &value.kind) {
            (_, Kind::Null) => {
                self.report
                    .error(entry.raw, "this has no `value`")
                    .hint(r#"write an enum's entry as `{"value": ...}`"#);
                return None;
            }
            (Ty::Bool, kind) => ("a boolean", matches!(kind, Kind::Bool(_))),
            (Ty::Integer, _) => ("a whole number", is_whole(value)),
            (Ty::Number, kind) => ("a number", matches!(kind, Kind::Number)),
            (_, kind) => ("a string", matches!(kind, Kind::String(_))),
        };
        self.expect(value, expected, is_met).then(|| rules::identity(&value.to_value()))
    }

    fn variant(&mut self, id: ItemId, entry: &'a Node<'a>, namespace: &mut Namespace) {
        let value = entry.get("value");
        let spelt = match &value.kind {
            Kind::String(text) if text.is_empty() => "empty".to_owned(),
            Kind::String(text) => text.replace('*', " asterisk "),
            _ => value.raw.replace('-', "minus ").replace('.', " point "),
        };
        let wanted = entry.get("name").as_str().filter(|name| !name.is_empty()).unwrap_or(&spelt);
        let name = namespace.qualified(&names::camel(wanted, "Value"), "");
        let structure: &[&str] = if value.as_str() == Some(&name) { &["value"] } else { &[] };
        let level =
            Level { part: Some(self.items[id].parts.len()), ..Level::of_item(Place::EnumValue, entry, id) };
        let (mut notes, patch) = self.keys(level, structure);
        note_patch(&mut notes, "schema", patch);
        self.items[id].parts.push(Part {
            name,
            property: String::new(),
            ty: None,
            optional: false,
            deferred: false,
            notes,
        });
    }
}

fn is_whole(value: &Node) -> bool {
    value.to_value().as_f64().is_some_and(|number| number.fract() == 0.0)
}
