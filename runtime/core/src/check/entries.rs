//! The validators that look across a list's entries: that they differ, and that a value names one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Checker;
use crate::Value;
use crate::descriptor::{Field, FieldSort, ListRule, Slot, Type};
use crate::path::Trail;

impl Checker<'_> {
    /// An entry's fields as the user wrote them, for saying which entry is meant.
    fn describe(&self, list: &Field, fields: &[&Field], entry: &Value) -> String {
        let shown = |field: &&Field| match entry.get(&field.name) {
            _ if self.is_secret(list) || field.secret || field.ty.holds(FieldSort::Secret) => {
                Some((self.spelling)(field).to_owned())
            }
            value if value.is_empty() => None,
            value => Some(format!("{} {value}", (self.spelling)(field))),
        };
        fields.iter().filter_map(shown).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn unique(&mut self, field: &'static Field, items: &[Value], trail: Trail) {
        let list = Slot::of(field);
        let key = if let ListRule::Keyed(key) = &field.list { &key[..] } else { &[] };
        for names in [key, &field.limits.unique_by].into_iter().filter(|names| !names.is_empty()) {
            let keys =
                items.iter().enumerate().map(|(index, item)| (self.comparer.key(list, names, item), index));
            for (first, index) in repeats(keys) {
                let fields: Vec<&Field> = names.iter().filter_map(|name| list.item_field(name)).collect();
                let reason = format!(
                    "entries {first} and {index} have the same {}",
                    self.describe(field, &fields, &items[index])
                );
                self.fail(Trail::Index(&trail, index), reason);
            }
        }
        let (Some(members), Some(object)) = (list.members(), list.item().ty.as_object()) else { return };
        let keys = items.iter().enumerate().flat_map(|(index, group)| {
            self.comparer
                .member_keys(members, group)
                .into_iter()
                .enumerate()
                .map(move |(place, key)| (key, (index, place)))
        });
        for ((first, _), (index, place)) in repeats(keys) {
            let plain: Vec<&Field> =
                object.fields.iter().filter(|field| matches!(field.ty, Type::String)).collect();
            let member = &items[index].get(&members.name).items()[place];
            let member = if self.is_secret(field) || members.secret {
                "a value".to_owned()
            } else {
                member.to_string()
            };
            let (here, there) =
                (self.describe(field, &plain, &items[index]), self.describe(field, &plain, &items[first]));
            let reason =
                format!("{member} appears twice: in the entry with {there}, and in the entry with {here}");
            self.fail(Trail::Key(&Trail::Index(&trail, index), &members.name), reason);
        }
    }

    pub(super) fn entry_of(&mut self, field: &'static Field, value: &Value, trail: Trail) {
        let Some((list_name, key_name)) = &field.limits.entry_of else { return };
        let found = self
            .enclosing
            .iter()
            .rev()
            .find_map(|outer| Some((outer.object.referenced(list_name)?, outer.value)));
        let Some((list, holder)) = found else { return };
        let Some(key) = Slot::of(list).item_field(key_name) else { return };
        let (entries, comparer) = (holder.get(&list.name), self.comparer);
        let names =
            self.entry_names.entry((std::ptr::from_ref(entries).addr(), key_name)).or_insert_with(|| {
                let name = |entry: &Value| {
                    (*entry != Value::Unknown)
                        .then(|| comparer.field(key, entry.get(&key.name)))
                        .filter(Value::is_known)
                };
                if *entries == Value::Unknown { None } else { entries.items().iter().map(name).collect() }
            });
        if names.as_ref().is_some_and(|names| !names.contains(&comparer.field(key, value))) {
            let shown = if self.is_secret(field) { "of this value".to_owned() } else { value.to_string() };
            self.fail(
                trail,
                format!("no entry of `{}` has the {} {shown}", (self.spelling)(list), (self.spelling)(key)),
            );
        }
    }
}

/// For each known key that occurred before, where it first did and where it does again.
fn repeats<P: Copy>(keys: impl Iterator<Item = (Value, P)>) -> Vec<(P, P)> {
    let mut seen = HashMap::with_capacity(keys.size_hint().0);
    let repeat = |(key, place)| match seen.entry(key) {
        Entry::Occupied(first) => Some((*first.get(), place)),
        Entry::Vacant(vacant) => {
            vacant.insert(place);
            None
        }
    };
    keys.filter(|(key, _)| key.is_known()).filter_map(repeat).collect()
}
