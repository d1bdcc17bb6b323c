//! Writing a declared value over a live one that the resource owns whole.

use crate::Value;
use crate::canonical::Comparer;
use crate::descriptor::{Field, ListRule, Slot, Type};

/// `declared`, but with `live`'s unmodelled properties and server-filled fields, and with `live`'s
/// own spelling wherever it means the same, so that an unchanged value is never rewritten.
pub fn overlay(comparer: Comparer, slot: Slot, declared: &Value, live: &Value) -> Value {
    if live.is_null() || declared == live || !slot.same_variant(declared, live) {
        return declared.clone();
    }
    let slot = slot.narrow(declared);
    match (slot.ty, declared, live) {
        (Type::Object(link), Value::Map(_), Value::Map(_)) => {
            let mut merged = live.clone();
            for field in link.get().remote_fields() {
                merged.edit(&field.name, |value| {
                    *value = of_field(comparer, field, declared.get(&field.name), value)
                });
            }
            merged
        }
        (Type::Map(_), Value::Map(entries), Value::Map(_)) => entries
            .iter()
            .map(|(key, entry)| (key, overlay(comparer, slot.item(), entry, live.get(key))))
            .collect(),
        (Type::List(_), Value::List(items), Value::List(before)) => {
            let pairs = comparer.pair_moved(slot, before, items);
            let mut merged: Vec<(usize, Value)> = (items.iter().zip(pairs))
                .map(|(item, pair)| match pair {
                    Some(position) => (position, overlay(comparer, slot.item(), item, &before[position])),
                    None => (usize::MAX, item.clone()),
                })
                .collect();
            if !matches!(slot.list, ListRule::Atomic) {
                merged.sort_by_key(|(position, _)| *position);
            }
            merged.into_iter().map(|(_, item)| item).collect()
        }
        _ if comparer.same(slot, declared, live) => live.clone(),
        _ => declared.clone(),
    }
}

/// [`overlay`] for a field, which either side may leave out.
pub fn of_field(comparer: Comparer, field: &'static Field, declared: &Value, live: &Value) -> Value {
    if declared.is_null() || live.is_null() {
        let unchanged = (declared.is_null() && field.computed)
            || comparer.field(field, declared) == comparer.field(field, live);
        return if unchanged { live.clone() } else { declared.clone() };
    }
    overlay(comparer, Slot::of(field), declared, live)
}
