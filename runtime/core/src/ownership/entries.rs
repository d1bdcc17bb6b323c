//! The entries of a shared field, whatever kind of collection it is.

use sha2::{Digest as _, Sha256};

use super::contents::Digest;
use super::{EntryName, EntryStep};
use crate::canonical::{Comparer, Overlook};
use crate::descriptor::{Field, FieldSort, ListRule, ObjectType, Slot, Type};
use crate::{Step, Value, fill};

/// One entry. For a member of a grouped list, `value` is the whole group.
pub struct Entry<'v> {
    /// What it is claimed under.
    pub key: String,
    pub value: &'v Value,
    /// Where `value` stands in the collection.
    pub step: Step,
    pub member: Option<&'v Value>,
}

/// Gives entries the keys that claims are stored under.
#[derive(Clone, Copy)]
pub struct Keyer<'a> {
    pub comparer: Comparer<'a>,
}

impl<'a> Keyer<'a> {
    pub fn new(inputs: &'a Value) -> Self {
        Self { comparer: Comparer::new(inputs) }
    }

    pub fn entries<'v>(self, field: &'static Field, collection: &'v Value) -> Vec<Entry<'v>> {
        let list = Slot::of(field);
        let secret = has_secret_keys(field);
        let entry =
            |key: Value, value, step, member| Entry { key: stored(&key, secret), value, step, member };
        let items = collection.items().iter().enumerate();
        match (list.members(), &field.list) {
            _ if matches!(field.ty, Type::Map(_)) => collection
                .entries()
                .map(|(key, value)| entry(key.as_str().into(), value, key.as_str().into(), None))
                .collect(),
            (Some(members), _) => {
                let members_of = |(index, group): (usize, &'v Value)| {
                    let key = move |member| self.plain(Slot::of(members).item(), member);
                    group
                        .get(&members.name)
                        .items()
                        .iter()
                        .map(move |member| entry(key(member), group, index.into(), Some(member)))
                };
                items.flat_map(members_of).collect()
            }
            (None, ListRule::Keyed(_)) => {
                let key = |item: &Value| {
                    one_or_list(
                        key_fields(field).map(|key| self.plain_field(key, item.get(&key.name))).collect(),
                    )
                };
                items.map(|(index, item)| entry(key(item), item, index.into(), None)).collect()
            }
            _ => items
                .map(|(index, item)| entry(self.plain(list.item(), item), item, index.into(), None))
                .collect(),
        }
    }

    /// Stands for what an entry's [body](Entry::body) says, apart from its secrets and from what an
    /// API may lose: a repeat in a set, and digits past a double's.
    pub fn digest(self, field: &'static Field, body: Value) -> Digest {
        let slot = Slot::of(field).item();
        let mut body = if field.secret { Value::Null } else { body };
        fill::each_field(slot, &mut body, &mut |field, value| {
            if field.secret || field.write_only || field.input_only || field.local {
                *value = Value::Null;
            } else if let (ListRule::Set, Value::List(items)) = (&field.list, value) {
                items.sort_unstable();
                items.dedup();
            }
        });
        let lenient = Self { comparer: self.comparer.overlooking(Overlook::ALL) };
        Digest::parse(&stored(&lenient.plain(slot, &body), true)).expect("a hash is hexadecimal")
    }

    /// A canonical form that names fields. The comparer's own numbers them, which would tie
    /// stored keys to the order of a struct.
    fn plain(self, slot: Slot, value: &Value) -> Value {
        let slot = slot.narrow(value);
        match (slot.ty, value) {
            (Type::Object(link), Value::Map(_)) => {
                let identifying = link.get().fields.iter().filter(|field| !field.computed);
                let named =
                    identifying.map(|field| (&field.name, self.plain_field(field, value.get(&field.name))));
                named.filter(|(_, value)| !value.is_null()).collect()
            }
            (Type::List(_), Value::List(items)) => {
                let mut items: Vec<Value> = items.iter().map(|item| self.plain(slot.item(), item)).collect();
                if !matches!(slot.list, ListRule::Atomic) {
                    items.sort_unstable();
                }
                Value::List(items)
            }
            (Type::Map(_), Value::Map(entries)) => {
                entries.iter().map(|(key, entry)| (key, self.plain(slot.item(), entry))).collect()
            }
            _ => self.comparer.canonical(slot, value),
        }
    }

    /// Null for a blank or default value, which an API may or may not return.
    fn plain_field(self, field: &'static Field, value: &Value) -> Value {
        let plain = self.plain(Slot::of(field), value);
        let left_out = if field.default.is_null() {
            plain.is_blank()
        } else {
            plain == self.plain(Slot::of(field), &field.default)
        };
        if left_out { Value::Null } else { plain }
    }
}

/// A key field as users know it, where an API leaves out a default or a zero.
fn spelled(key: &Field, value: &Value) -> Value {
    match value {
        Value::Null if !key.default.is_null() => key.default.clone(),
        Value::Null if matches!(key.ty, Type::Integer) => 0.into(),
        _ => value.clone(),
    }
}

fn one_or_list(mut values: Vec<Value>) -> Value {
    if values.len() == 1 { values.remove(0) } else { Value::List(values) }
}

fn stored(key: &Value, secret: bool) -> String {
    let text = key.as_str().map_or_else(|| key.to_json(), str::to_owned);
    if secret { hex::encode(Sha256::digest(text)) } else { text }
}

pub fn key_fields(field: &'static Field) -> impl Iterator<Item = &'static Field> {
    let names = if let ListRule::Keyed(names) = &field.list { &names[..] } else { &[] };
    names.iter().filter_map(move |name| Slot::of(field).item_field(name))
}

fn has_secret_keys(field: &'static Field) -> bool {
    let holds_secret = |field: &Field| field.secret || field.ty.holds(FieldSort::Secret);
    match field.list {
        ListRule::Set => holds_secret(field),
        _ => field.secret || key_fields(field).chain(Slot::of(field).members()).any(holds_secret),
    }
}

/// The type of the field's entries, if they hold shared collections themselves.
pub fn container(field: &'static Field) -> Option<&'static ObjectType> {
    let has_keys = matches!(field.list, ListRule::Keyed(_)) || matches!(field.ty, Type::Map(_));
    Slot::of(field).item().ty.as_object().filter(|object| has_keys && object.is_shared())
}

/// Whether a container's declaration says anything beyond its key and its children.
pub fn claims_itself(field: &'static Field, object: &'static ObjectType, declared: &Value) -> bool {
    let said =
        |inner: &&Field| !declared.get(&inner.name).is_empty() && *declared.get(&inner.name) != inner.default;
    let (children, body): (Vec<&Field>, Vec<&Field>) =
        object.remote_fields().filter(said).partition(|inner| inner.shared);
    children.is_empty() || body.iter().any(|inner| key_fields(field).all(|key| key.name != inner.name))
}

impl Entry<'_> {
    pub fn name(&self, field: &'static Field, parent: &EntryName) -> EntryName {
        let key = match (self.member, &self.step, &field.list) {
            _ if has_secret_keys(field) => Value::Null.secret(),
            (Some(member), ..) => member.clone(),
            (_, Step::Key(key), _) => key.as_str().into(),
            (.., ListRule::Keyed(_)) => {
                one_or_list(key_fields(field).map(|key| spelled(key, self.value.get(&key.name))).collect())
            }
            _ => self.value.clone(),
        };
        EntryName(parent.0.iter().cloned().chain([EntryStep { field: &field.name, key }]).collect())
    }

    /// The entry without its group's members and its children.
    pub fn body(&self, field: &'static Field) -> Value {
        let (list, mut value) = (Slot::of(field), self.value.clone());
        let children =
            container(field).into_iter().flat_map(|object| &object.fields).filter(|inner| inner.shared);
        children.chain(list.members()).for_each(|inner| drop(value.remove(&inner.name)));
        value
    }

    /// Its body for a message, with secrets marked.
    pub fn shown(&self, field: &'static Field) -> Value {
        let mut value = self.body(field);
        crate::secrets::mark_fields(Slot::of(field).item(), &mut value);
        if field.secret { value.secret() } else { value }
    }
}

/// Puts entries back together as the field's kind of collection.
pub fn collect(field: &Field, entries: Vec<(Step, Value)>) -> Value {
    if !matches!(field.ty, Type::Map(_)) {
        return entries.into_iter().map(|(_, value)| value).collect();
    }
    let keyed = |(step, value)| if let Step::Key(key) = step { Some((key, value)) } else { None };
    entries.into_iter().filter_map(keyed).collect()
}
