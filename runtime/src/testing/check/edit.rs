//! Changing inputs as a user might, and choosing what a plan does not know.

use sutler_core::descriptor::{Equivalence, Slot, Type};
use sutler_core::{Path, Value};

use super::generate::{Draw, Site};

/// Makes one change somewhere in `value`. It may be one of spelling or order alone.
pub(super) fn change(draw: &mut Draw, site: &Site, value: &mut Value) {
    let (choice, (least, most)) = (draw.rng.u8(..10), site.bounds());
    let item = site.at(site.slot.item());
    match (site.slot.ty, &mut *value) {
        (Type::Union(_), inner @ (Value::Map(_) | Value::List(_))) if choice < 6 => {
            let narrowed = site.at(site.slot.narrow(inner));
            change(draw, &narrowed, value);
        }
        (Type::Object(link), Value::Map(_)) => {
            let Some(field) = draw.rng.choice(&link.get().fields) else { return };
            let site = site.field(field);
            value.edit(&field.name, |inner| match choice {
                _ if inner.is_null() || draw.generator.is_chosen(&site) => *inner = draw.field(&site, true),
                0..2 => *inner = draw.field(&site, false),
                _ => change(draw, &site, inner),
            });
        }
        (Type::List(_), Value::List(items)) if !items.is_empty() => {
            let index = draw.rng.usize(..items.len());
            match choice {
                0..3 => draw.rng.shuffle(items),
                3 if items.len() > least => drop(items.remove(index)),
                4 | 5 if items.len() < most => items.insert(index, draw.value(&item)),
                _ => change(draw, &item, &mut items[index]),
            }
        }
        (Type::Map(_), Value::Map(entries)) if choice < 7 && !entries.is_empty() => {
            let index = draw.rng.usize(..entries.len());
            entries.values_mut().nth(index).into_iter().for_each(|entry| change(draw, &item, entry));
        }
        (Type::String, Value::String(text)) if choice < 5 => match site.slot.equivalence {
            Equivalence::Case => *text = text.to_ascii_uppercase(),
            Equivalence::Json => text.push(' '),
            _ => *value = draw.value(site),
        },
        _ => *value = draw.value(site),
    }
}

/// In half the edits, one or two places that are not known until apply.
pub(super) fn unknowns(draw: &mut Draw, inputs: &Value) -> Vec<Path> {
    let mut places = Vec::new();
    collect(draw.generator.root().slot, inputs, Path::default(), &mut places);
    draw.rng.shuffle(&mut places);
    places.truncate(draw.rng.usize(..4).saturating_sub(1));
    places
}

fn collect(slot: Slot, value: &Value, path: Path, places: &mut Vec<Path>) {
    let slot = slot.narrow(value);
    match (slot.ty, value) {
        (Type::Asset | Type::Archive, _) => {}
        (Type::Object(link), _) => {
            let set = link.get().fields.iter().filter(|field| !value.get(&field.name).is_null());
            set.for_each(|field| {
                collect(Slot::of(field), value.get(&field.name), path.join(field.name.as_str()), places)
            });
        }
        (_, Value::List(items)) => {
            let item = slot.item();
            items
                .iter()
                .enumerate()
                .for_each(|(index, value)| collect(item, value, path.join(index), places));
        }
        _ => value
            .entries()
            .for_each(|(key, value)| collect(slot.item(), value, path.join(key.as_str()), places)),
    }
    if !path.0.is_empty() {
        places.push(path);
    }
}
