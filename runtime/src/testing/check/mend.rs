//! Making generated inputs keep the rules that span fields.

use std::collections::HashSet;

use sutler_core::Value;
use sutler_core::canonical::Comparer;
use sutler_core::descriptor::{Field, ListRule, ObjectType, Slot, Type};

use super::generate::{Draw, Site};

/// The objects around a value, outermost first.
type Enclosing = Vec<(&'static ObjectType, Value)>;

/// Mends `value`, dropping the parts that cannot be mended. False if it cannot be itself.
pub(super) fn mend(draw: &mut Draw, site: &Site, value: &mut Value, enclosing: &mut Enclosing) -> bool {
    let slot = site.slot.narrow(value);
    let (item, (least, _)) = (site.at(slot.item()), site.bounds());
    match (slot.ty, &mut *value) {
        (Type::Object(link), Value::Map(_)) => object(draw, site, link.get(), value, enclosing),
        (Type::List(_), Value::List(items)) => {
            items.retain_mut(|value| mend(draw, &item, value, enclosing));
            drop_repeats(slot, site.field, items);
            items.len() >= least
        }
        (Type::Map(_), Value::Map(entries)) => {
            entries.retain(|_, value| mend(draw, &item, value, enclosing));
            entries.len() >= least
        }
        _ => site.field.is_none_or(|field| name_an_entry(draw, field, value, enclosing)),
    }
}

fn object(
    draw: &mut Draw,
    site: &Site,
    object: &'static ObjectType,
    value: &mut Value,
    enclosing: &mut Enclosing,
) -> bool {
    for group in object.at_most_one_of.iter().chain(&object.exactly_one_of) {
        let mut fields: Vec<&Field> = group.iter().filter_map(|name| object.referenced(name)).collect();
        draw.rng.shuffle(&mut fields);
        fields.sort_by_key(|field| {
            (value.get(&field.name).is_empty(), !draw.generator.is_chosen(&site.field(field)))
        });
        fields.iter().skip(1).for_each(|field| value.set(&field.name, Value::Null));
        if let Some(field) = fields.first().filter(|_| object.exactly_one_of.contains(group)) {
            give(draw, site, field, value);
        }
    }
    for field in &object.fields {
        if !value.get(&field.name).is_empty() {
            let siblings = field.limits.required_with.iter().filter_map(|name| object.referenced(name));
            siblings.for_each(|sibling| give(draw, site, sibling, value));
        }
    }
    enclosing.push((object, value.clone()));
    let mut is_whole = true;
    for field in &object.fields {
        let site = site.field(field);
        value.edit(&field.name, |inner| {
            if !inner.is_null() && !draw.generator.is_chosen(&site) && !mend(draw, &site, inner, enclosing) {
                *inner = Value::Null;
            }
            is_whole &= !inner.is_null() || !field.is_required();
        });
    }
    enclosing.pop();
    is_whole
}

fn give(draw: &mut Draw, site: &Site, field: &'static Field, object: &mut Value) {
    if object.get(&field.name).is_empty() {
        object.set(&field.name, draw.field(&site.field(field), true));
    }
}

/// Points a field that refers to a list at one of its entries.
fn name_an_entry(draw: &mut Draw, field: &Field, value: &mut Value, enclosing: &Enclosing) -> bool {
    let Some((list, key)) = &field.limits.entry_of else { return true };
    let found = enclosing.iter().rev().find_map(|(object, holder)| Some((object.referenced(list)?, holder)));
    let Some((list, holder)) = found else { return true };
    let Some(key) = Slot::of(list).item_field(key) else { return true };
    let names: Vec<&Value> =
        holder.get(&list.name).items().iter().map(|entry| entry.get(&key.name)).collect();
    if !names.contains(&&*value) {
        *value = draw.rng.choice(names).cloned().unwrap_or_default();
    }
    !value.is_null()
}

/// Keeps the first of the entries, or of the members of groups, that must differ and do not.
fn drop_repeats(list: Slot, field: Option<&'static Field>, items: &mut Vec<Value>) {
    let comparer = Comparer::new(&Value::Null);
    let mut keep_distinct = |key: &dyn Fn(&Value) -> Value| {
        let mut seen = HashSet::new();
        items.retain(|item| seen.insert(key(item)));
    };
    if let Some(names) = field.map(|field| &field.limits.unique_by).filter(|names| !names.is_empty()) {
        keep_distinct(&|item| comparer.key(list, names, item));
    }
    match list.list {
        ListRule::Keyed(names) => keep_distinct(&|item| comparer.key(list, names, item)),
        ListRule::Set => keep_distinct(&|item| comparer.canonical(list.item(), item)),
        ListRule::Atomic | ListRule::Grouped(_) => {}
    }
    let Some(members) = list.members() else { return };
    let mut seen = HashSet::new();
    items.retain_mut(|group| {
        let keys = comparer.member_keys(members, group);
        let kept =
            group.get(&members.name).items().iter().zip(keys).filter(|(_, key)| seen.insert(key.clone()));
        let kept: Value = kept.map(|(member, _)| member.clone()).collect();
        let has_members = !kept.is_empty();
        group.set(&members.name, kept);
        has_members
    });
}
