//! Splitting a live object into what is owned and what is not.

use super::EntryName;
use super::claims::{At, Claims};
use super::entries::{Keyer, collect, container, key_fields};
use crate::Value;
use crate::descriptor::{Field, ObjectType, Slot};

/// The part of `live` that `claims` cover; with no claims given, all of it.
pub fn owned(keyer: Keyer, object: &'static ObjectType, live: &Value, claims: Option<&Claims>) -> Value {
    let mut view = Value::empty_map();
    for field in object.remote_fields() {
        let value = live.get(&field.name);
        let part = match claims.map(|claims| At(Some(claims))) {
            None => value.clone(),
            Some(at) if field.shared => {
                at.get(&field.name).0.map_or(Value::Null, |claims| shared(keyer, field, value, claims))
            }
            Some(at) if field.computed || at.owns_field(object, field) => value.clone(),
            Some(_) => Value::Null,
        };
        view.set(&field.name, part);
    }
    view
}

fn shared(keyer: Keyer, field: &'static Field, live: &Value, claims: &Claims) -> Value {
    if live.is_null() {
        return Value::Null;
    }
    if let Some(object) = field.ty.as_object() {
        return owned(keyer, object, live, Some(claims));
    }
    let at = At(Some(claims));
    let ours = keyer.entries(field, live).into_iter().filter(|entry| at.get(&entry.key).exists());
    if let Some(members) = Slot::of(field).members() {
        let ours: Vec<_> = ours.collect();
        let groups = ours.chunk_by(|a, b| a.step == b.step).map(|entries| {
            let mut group = entries[0].value.clone();
            group.set(
                &members.name,
                entries.iter().filter_map(|entry| entry.member.cloned()).collect::<Value>(),
            );
            group
        });
        return groups.collect();
    }
    let parts = ours.map(|entry| {
        let Some(object) = container(field) else { return (entry.step, entry.value.clone()) };
        let mut part = owned(keyer, object, entry.value, at.get(&entry.key).0);
        key_fields(field).for_each(|key| part.set(&key.name, entry.value.get(&key.name).clone()));
        (entry.step, part)
    });
    collect(field, parts.collect())
}

/// Adds the names of the entries in `live` that `claims` do not cover.
pub fn foreign(
    keyer: Keyer,
    object: &'static ObjectType,
    live: &Value,
    claims: Option<&Claims>,
    parent: &EntryName,
    found: &mut Vec<EntryName>,
) {
    for field in object.fields.iter().filter(|field| field.shared) {
        let (value, at) = (live.get(&field.name), At(claims).get(&field.name));
        if let Some(inner) = field.ty.as_object() {
            foreign(keyer, inner, value, at.0, parent, found);
            continue;
        }
        for entry in keyer.entries(field, value) {
            let at = at.get(&entry.key);
            if !at.owns_entry(field) {
                found.push(entry.name(field, parent));
            }
            if let Some(inner) = container(field) {
                foreign(keyer, inner, entry.value, at.0, &entry.name(field, parent), found);
            }
        }
    }
}
