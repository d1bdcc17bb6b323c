//! Filling in what the user left out: defaults, earlier values, names and unknowns.

use crate::canonical::Comparer;
use crate::descriptor::{Field, FieldSort, Slot, Type};
use crate::{Number, Value};

/// Looks up an environment variable.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Calls `edit` on each field of each object in `value`, set or not, outermost first.
pub fn each_field(slot: Slot, value: &mut Value, edit: &mut dyn FnMut(&'static Field, &mut Value)) {
    let slot = slot.narrow(value);
    match (slot.ty, &mut *value) {
        (Type::Object(link), Value::Map(_)) => {
            for field in &link.get().fields {
                value.edit(&field.name, |inner| {
                    edit(field, inner);
                    each_field(Slot::of(field), inner, edit);
                });
            }
        }
        (Type::List(_), Value::List(items)) => {
            items.iter_mut().for_each(|item| each_field(slot.item(), item, edit))
        }
        (Type::Map(_), Value::Map(entries)) => {
            entries.values_mut().for_each(|entry| each_field(slot.item(), entry, edit))
        }
        (_, Value::Secret(inner) | Value::Derived(inner, _)) => each_field(slot, inner, edit),
        _ => {}
    }
}

/// As [`each_field`], for the fields of one sort. A value whose type has none is not walked.
pub fn each_of(
    sort: FieldSort,
    slot: Slot,
    value: &mut Value,
    edit: &mut dyn FnMut(&'static Field, &mut Value),
) {
    if slot.ty.holds(sort) {
        each_field(slot, value, &mut |field, value| {
            if sort.includes(field) {
                edit(field, value);
            }
        });
    }
}

/// Applies environment and fixed defaults, and reads numbers that are spelled as strings.
pub fn defaults(slot: Slot, value: &mut Value, environment: Environment) {
    each_field(slot, value, &mut |field, value| {
        if value.is_null() {
            let variable =
                field.env.iter().filter_map(|name| environment(name)).find(|text| !text.is_empty());
            *value = variable.map_or_else(|| field.default.clone(), |text| from_text(field.ty, text));
        }
        numbers(field.ty, value);
    });
}

/// Reads a setting that arrived as text. What does not parse stays text, for the check to report.
pub fn from_text(ty: Type, text: String) -> Value {
    let parsed = Value::from_json(&text).ok();
    match ty {
        Type::String | Type::Reference => None,
        Type::Enum(link) => return from_text(link.get().base, text),
        Type::Bool => match text.to_lowercase().as_str() {
            "true" | "t" | "1" => Some(true.into()),
            "false" | "f" | "0" => Some(false.into()),
            _ => None,
        },
        Type::Union(link) => parsed.filter(|value| link.get().select(value).is_some()),
        _ => parsed,
    }
    .unwrap_or(Value::String(text))
}

fn numbers(ty: Type, value: &mut Value) {
    match (ty, &mut *value) {
        (Type::Integer | Type::Number, Value::String(text)) => {
            if let Some(number) = Number::parse(text) {
                *value = Value::Number(number);
            }
        }
        (Type::Union(_), inner) => numbers(Slot::from(ty).narrow(inner).ty, value),
        (Type::List(item), Value::List(items)) => {
            items.iter_mut().for_each(|value| numbers(item.get(), value))
        }
        (Type::Map(item), Value::Map(entries)) => {
            entries.values_mut().for_each(|value| numbers(item.get(), value))
        }
        _ => {}
    }
}

/// Makes every unset field that the server fills in unknown.
pub fn unknowns(slot: Slot, value: &mut Value) {
    each_of(FieldSort::Computed, slot, value, &mut |_, value| {
        if value.is_null() {
            *value = Value::Unknown;
        }
    });
}

/// Names every unset auto-named field `PREFIX-SUFFIX`, shortening the prefix to fit its limit.
pub fn names(slot: Slot, value: &mut Value, prefix: &str, suffix: &mut dyn FnMut() -> String) {
    each_of(FieldSort::AutoName, slot, value, &mut |field, value| {
        if value.is_null() {
            let (suffix, limit) = (suffix(), field.limits.length.1.unwrap_or(usize::MAX));
            let prefix: String = prefix.chars().take(limit.saturating_sub(suffix.len() + 1)).collect();
            *value = if prefix.is_empty() {
                suffix.chars().take(limit).collect()
            } else {
                format!("{prefix}-{suffix}")
            }
            .into();
        }
    });
}

/// Gives every unset field of this sort the value that it had in `prior`.
pub fn inherit(comparer: Comparer, slot: Slot, value: &mut Value, prior: &Value, sort: FieldSort) {
    if value != prior && !prior.is_empty() && slot.ty.holds(sort) {
        alongside(comparer, slot, value, prior, &mut |field, value, prior| {
            if sort.includes(field) && value.is_null() {
                *value = prior.clone();
            }
        });
    }
}

/// Whether `value` sets a computed field to a zero, and so keeps the server from filling it in.
pub fn blanks_computed(slot: Slot, value: &Value) -> bool {
    let mut found = false;
    if slot.ty.holds(FieldSort::Computed) {
        each_field(slot, &mut value.clone(), &mut |field, value| {
            found |= field.computed && !value.is_null() && field.is_zero(value);
        });
    }
    found
}

/// As [`each_field`], with the corresponding part of `other`, and only where there is one.
fn alongside(
    comparer: Comparer,
    slot: Slot,
    value: &mut Value,
    other: &Value,
    edit: &mut dyn FnMut(&Field, &mut Value, &Value),
) {
    if other.is_empty() || value == other || !slot.same_variant(value, other) {
        return;
    }
    let slot = slot.narrow(value);
    match (slot.ty, &mut *value) {
        (Type::Object(link), Value::Map(_)) => {
            for field in &link.get().fields {
                value.edit(&field.name, |inner| {
                    edit(field, inner, other.get(&field.name));
                    alongside(comparer, Slot::of(field), inner, other.get(&field.name), edit);
                });
            }
        }
        (Type::List(_), Value::List(items))
            if matches!(slot.ty.innermost(), Type::Object(_) | Type::Union(_)) =>
        {
            let pairs = comparer.sources(slot, other.items(), items);
            for (item, position) in items.iter_mut().zip(pairs).filter_map(|(item, pair)| Some((item, pair?)))
            {
                alongside(comparer, slot.item(), item, &other.items()[position], edit);
            }
        }
        (Type::Map(_), Value::Map(entries)) => {
            entries
                .iter_mut()
                .for_each(|(key, entry)| alongside(comparer, slot.item(), entry, other.get(key), edit));
        }
        _ => {}
    }
}

/// Replaces each unknown in `planned` with what `actual` holds there, or with null.
pub fn settle(comparer: Comparer, slot: Slot, planned: &mut Value, actual: &Value) {
    if planned.is_known() {
        return;
    }
    let slot = slot.narrow(planned);
    match (slot.ty, &mut *planned) {
        (_, Value::Unknown) => *planned = actual.clone(),
        (Type::Object(link), Value::Map(_)) => {
            for field in &link.get().fields {
                planned.edit(&field.name, |inner| {
                    settle(comparer, Slot::of(field), inner, actual.get(&field.name))
                });
            }
        }
        (_, Value::List(items)) => {
            // An entry whose key was unknown, or that the API altered, takes the next one left.
            let pairs = comparer.pair(slot, actual.items(), items);
            let mut spare = crate::canonical::unpaired(&pairs, actual.items().len());
            for (item, pair) in items.iter_mut().zip(pairs) {
                let counterpart = pair.or_else(|| spare.next()).map(|position| &actual.items()[position]);
                settle(comparer, slot.item(), item, counterpart.unwrap_or(&Value::Null));
            }
        }
        (_, Value::Map(entries)) => {
            entries.iter_mut().for_each(|(key, entry)| settle(comparer, slot.item(), entry, actual.get(key)))
        }
        _ => {}
    }
}
