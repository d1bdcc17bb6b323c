//! Marking secrets in results, and finding their text in messages and ids.
//!
//! Rules work on unmarked values. Marks go back on last, after defaults and merges have moved
//! things about.

mod ids;
mod text;

use std::collections::BTreeSet;

pub use ids::{is_masked, mask_id, unmask_id};
pub use text::{Finder, Scrubber};

use crate::Value;
use crate::canonical::Comparer;
use crate::descriptor::{FieldSort, ListRule, Slot, Type};
use crate::fill::each_of;

/// Marks every field that the schema calls secret.
pub fn mark_fields(slot: Slot, value: &mut Value) {
    each_of(FieldSort::Secret, slot, value, &mut |_, value| {
        if !value.is_null() {
            *value = value.take().secret();
        }
    });
}

/// Marks in `value` what is marked in `source`, an earlier form of it. List entries are matched
/// by the list's rule; where a marked entry has no sure counterpart, the whole list is marked.
pub fn copy_marks(comparer: Comparer, slot: Slot, value: &mut Value, source: &Value) {
    if value.is_null() || matches!(value, Value::Secret(_)) || !source.has_secret() {
        return;
    }
    let slot = slot.narrow(value);
    let placed = match (&mut *value, source) {
        (_, Value::Derived(inner, _)) => return copy_marks(comparer, slot, value, inner),
        (Value::Map(entries), Value::Map(_))
            if !matches!(slot.ty, Type::Asset | Type::Archive | Type::Reference) =>
        {
            for (key, entry) in entries {
                let field = slot.ty.as_object().and_then(|object| object.field(key));
                copy_marks(comparer, field.map_or_else(|| slot.item(), Slot::of), entry, source.get(key));
            }
            true
        }
        (Value::List(items), Value::List(marked)) => mark_items(comparer, slot, items, marked),
        _ => false,
    };
    if !placed {
        *value = value.take().secret();
    }
}

fn mark_items(comparer: Comparer, list: Slot, items: &mut [Value], marked: &[Value]) -> bool {
    let plain = |entries: &[Value]| -> Vec<Value> { entries.iter().cloned().map(Value::unmarked).collect() };
    let (before, after) = (plain(marked), plain(items));
    let pairs = match list.list {
        _ if before == after => (0..items.len()).map(Some).collect(),
        ListRule::Keyed(_) => comparer.pair(list, &after, &before),
        // Members may have been regrouped.
        ListRule::Grouped(_) => return false,
        _ => comparer.pair(Slot { list: &ListRule::Set, ..list }, &after, &before),
    };
    if marked.iter().zip(&pairs).any(|(source, pair)| pair.is_none() && source.has_secret()) {
        return false;
    }
    for (source, position) in marked.iter().zip(pairs).filter_map(|(source, pair)| Some((source, pair?))) {
        copy_marks(comparer, list.item(), &mut items[position], source);
    }
    true
}

/// The strings and numbers under the secret marks in `value`, as text.
pub fn marked_texts(value: &Value) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    value.walk(&mut |part| {
        if let Value::Secret(inner) = part {
            inner.walk(&mut |leaf| match leaf {
                Value::String(text) if !text.is_empty() => drop(texts.insert(text.clone())),
                Value::Number(number) => drop(texts.insert(number.to_string())),
                _ => {}
            });
        }
    });
    texts
}
