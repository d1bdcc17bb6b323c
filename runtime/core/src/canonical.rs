//! When two values mean the same.

use std::collections::HashMap;

use crate::descriptor::{Equivalence, Field, ListRule, ObjectType, Slot, Type};
pub use crate::pairing::{Pairs, unpaired};
use crate::typed::special::KIND;
use crate::{Number, Value};

/// Compares values that belong to one resource.
///
/// Everything rests on a canonical form that equivalent values share, so that sets and keyed lists
/// are matched by hashing and not entry against entry.
#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    inputs: &'a Value,
    overlook: Overlook,
}

/// The differences that a comparison looks past.
#[derive(Clone, Copy, Default)]
pub(crate) struct Overlook {
    /// Fields that the server fills in.
    computed: bool,
    /// That between a zero and no value.
    zeros: bool,
    /// Fields that an API may withhold, hashes, empty objects, and digits past a double's.
    losses: bool,
}

impl Overlook {
    pub const COMPUTED: Self = Self { computed: true, zeros: false, losses: false };
    pub const ZEROS: Self = Self { computed: false, zeros: true, losses: false };
    pub const ALL: Self = Self { computed: true, zeros: true, losses: true };

    fn skips(self, field: &Field) -> bool {
        (self.computed && field.computed) || (self.losses && field.may_be_withheld())
    }

    fn takes_as_absent(self, field: &Field, value: &Value, canonical: &Value) -> bool {
        let is_nothing = match field.ty {
            Type::Object(_) => self.losses && canonical.is_empty(),
            _ => self.zeros && field.is_zero(value),
        };
        is_nothing && field.default.is_null()
    }
}

impl<'a> Comparer<'a> {
    /// A comparer that shows `inputs` to the author's equivalence functions.
    pub fn new(inputs: &'a Value) -> Self {
        Self { inputs, overlook: Overlook::default() }
    }

    pub(crate) fn overlooking(self, overlook: Overlook) -> Self {
        Self { overlook, ..self }
    }

    /// Whether `a` and `b` are known and mean the same.
    pub fn same(self, slot: Slot, a: &Value, b: &Value) -> bool {
        a.is_known() && (a == b || self.canonical(slot, a) == self.canonical(slot, b))
    }

    /// The form that all values which mean the same share. Unmodelled properties are dropped.
    pub fn canonical(self, slot: Slot, value: &Value) -> Value {
        match (slot.ty, value) {
            (_, Value::Null | Value::Unknown) => value.clone(),
            (Type::Union(link), _) => {
                let position = link.get().select(value).map(|position| position as i64);
                Value::List(vec![position.into(), self.canonical(slot.narrow(value), value)])
            }
            (Type::Integer | Type::Number, Value::String(text)) => {
                Number::parse(text).map_or_else(|| value.clone(), Value::Number)
            }
            (Type::Number, Value::Number(number)) if self.overlook.losses => {
                number.rounded().map_or_else(|| value.clone(), Value::Number)
            }
            (Type::Object(link), Value::Map(_)) => self.object(link.get(), value),
            (Type::List(_), Value::List(items)) => self.list(slot, items),
            (Type::Map(_), Value::Map(entries)) => {
                entries.iter().map(|(key, entry)| (key, self.canonical(slot.item(), entry))).collect()
            }
            (_, Value::String(text)) => self.text(slot.equivalence, text),
            _ => {
                let mut value = value.clone();
                value.rewrite(&mut |part| {
                    if !part.get(KIND).is_null() && !part.get("hash").is_null() {
                        // Terraform has nowhere to store a hash inside a plain value.
                        let hash = part.remove("hash");
                        if !self.overlook.losses || part.entries().count() == 1 {
                            *part = [(KIND, hash)].into_iter().collect();
                        }
                    }
                });
                value
            }
        }
    }

    /// The canonical form of a field's value, which is null for every way of leaving it out.
    pub fn field(self, field: &'static Field, value: &Value) -> Value {
        let value = if value.is_null() { &field.default } else { value };
        let canonical = self.canonical(Slot::of(field), value);
        if canonical.is_null() || self.overlook.takes_as_absent(field, value, &canonical) {
            return Value::Null;
        }
        let is_collection = matches!(field.ty, Type::List(_) | Type::Map(_));
        if (is_collection && canonical.is_empty()) || (field.absent_is_zero && field.is_zero(&canonical)) {
            Value::Null
        } else {
            canonical
        }
    }

    fn text(self, equivalence: Equivalence, text: &str) -> Value {
        match equivalence {
            Equivalence::Exact => text.into(),
            Equivalence::Case => text.to_lowercase().into(),
            Equivalence::Json => {
                Value::from_json(text).map_or_else(|_| text.into(), |json| json.to_json().into())
            }
            Equivalence::Function(canonicalize) => canonicalize(text, self.inputs).into(),
        }
    }

    /// A list in field order, which is cheaper to build and hash than a map.
    fn object(self, object: &'static ObjectType, value: &Value) -> Value {
        let mut present = Vec::new();
        for (position, field) in
            object.fields.iter().enumerate().filter(|(_, field)| !self.overlook.skips(field))
        {
            let canonical = self.field(field, value.get(&field.name));
            if !canonical.is_null() {
                present.extend([Value::from(position as i64), canonical]);
            }
        }
        Value::List(present)
    }

    fn list(self, slot: Slot, items: &[Value]) -> Value {
        let mut entries: Vec<Value> = match slot.members() {
            Some(members) => {
                // Sorting members under each distinct body avoids a copy of the body for each.
                let mut by_body: HashMap<Value, Vec<Value>> = HashMap::new();
                for group in items.iter().filter(|group| !is_vacant(members, group)) {
                    by_body
                        .entry(self.body(slot, group))
                        .or_default()
                        .extend(self.member_keys(members, group));
                }
                let flatten = |(body, mut keys): (Value, Vec<Value>)| {
                    keys.sort_unstable();
                    Value::List(vec![body, Value::List(keys)])
                };
                by_body.into_iter().map(flatten).collect()
            }
            None => items.iter().map(|item| self.canonical(slot.item(), item)).collect(),
        };
        if !matches!(slot.list, ListRule::Atomic) {
            entries.sort_unstable();
            entries.dedup();
        }
        Value::List(entries)
    }

    /// The canonical form of a group without its members.
    pub fn body(self, list: Slot, group: &Value) -> Value {
        let (Some(object), Some(members), Value::Map(_)) =
            (list.item().ty.as_object(), list.members(), group)
        else {
            return group.clone();
        };
        let others =
            object.fields.iter().filter(|field| field.name != members.name && !self.overlook.skips(field));
        others.map(|field| self.field(field, group.get(&field.name))).collect()
    }

    /// The canonical form of each member of a group.
    pub fn member_keys(self, members: &'static Field, group: &Value) -> Vec<Value> {
        group
            .get(&members.name)
            .items()
            .iter()
            .map(|member| self.canonical(Slot::of(members).item(), member))
            .collect()
    }

    /// The canonical values of these fields of a list's entry.
    pub fn key(self, list: Slot, fields: &[String], entry: &Value) -> Value {
        if matches!(entry, Value::Unknown) {
            return Value::Unknown;
        }
        fields
            .iter()
            .filter_map(|name| list.item_field(name))
            .map(|field| self.field(field, entry.get(&field.name)))
            .collect()
    }
}

/// Whether a group has no members, and so says nothing.
fn is_vacant(members: &Field, group: &Value) -> bool {
    matches!(group, Value::Map(_)) && group.get(&members.name).is_empty()
}
