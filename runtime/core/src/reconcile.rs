//! Restoring the user's spelling in what an API returned.

use std::collections::HashMap;

use crate::Value;
use crate::canonical::Comparer;
use crate::descriptor::{Field, ListRule, Slot, Type};

/// What `remote` means, written as `prior` writes it wherever they agree: its spelling, its
/// order, its grouping, and its choice between absent and blank.
pub fn reconcile(comparer: Comparer, slot: Slot, prior: &Value, mut remote: Value) -> Value {
    if prior.is_null() || *prior == remote || !slot.same_variant(prior, &remote) {
        return remote;
    }
    let slot = slot.narrow(&remote);
    match (slot.ty, prior, &mut remote) {
        (Type::Object(link), Value::Map(_), Value::Map(_)) => {
            for field in &link.get().fields {
                remote.edit(&field.name, |inner| {
                    *inner = of_field(comparer, field, prior.get(&field.name), inner.take())
                });
            }
            remote
        }
        (Type::Map(_), Value::Map(_), Value::Map(entries)) => {
            entries.iter_mut().for_each(|(key, entry)| {
                *entry = reconcile(comparer, slot.item(), prior.get(key), entry.take())
            });
            remote
        }
        (Type::List(_), Value::List(before), Value::List(items)) => {
            let list = match slot.members() {
                Some(members) => grouped(comparer, slot, members, before, items),
                None => list(comparer, slot, before, items),
            };
            // The user may repeat an entry of a set.
            if list.items().len() < before.len() && comparer.same(slot, prior, &list) {
                prior.clone()
            } else {
                list
            }
        }
        (Type::Number, Value::Number(exact), Value::Number(rounded))
            if exact.rounded().as_ref() == Some(rounded) =>
        {
            prior.clone()
        }
        (.., other) => {
            if comparer.same(slot, prior, other) {
                prior.clone()
            } else {
                remote
            }
        }
    }
}

fn of_field(comparer: Comparer, field: &'static Field, prior: &Value, remote: Value) -> Value {
    if remote.is_null() && (field.may_be_withheld() || field.is_zero(prior)) {
        prior.clone()
    } else if prior.is_null() && field.is_zero(&remote) && field.optional && !field.is_filled() {
        Value::Null
    } else if remote.is_null() && field.ty.as_object().is_some() && is_only_defaults(field, prior) {
        prior.clone()
    } else {
        reconcile(comparer, Slot::of(field), prior, remote)
    }
}

/// An API may drop an object that says nothing beyond its defaults.
fn is_only_defaults(field: &Field, value: &Value) -> bool {
    let says_nothing = |inner: &Field| match value.get(&inner.name) {
        Value::Null => true,
        set if inner.default.is_null() => set.is_blank(),
        set => *set == inner.default,
    };
    field.ty.as_object().is_some_and(|object| object.fields.iter().all(says_nothing))
}

fn list(comparer: Comparer, slot: Slot, prior: &[Value], remote: &mut [Value]) -> Value {
    let pairs = comparer.pair_moved(slot, prior, remote);
    let mut entries: Vec<(usize, Value)> = (remote.iter_mut().zip(pairs))
        .map(|(item, pair)| match pair {
            Some(position) => (position, reconcile(comparer, slot.item(), &prior[position], item.take())),
            None => (usize::MAX, item.take()),
        })
        .collect();
    if !matches!(slot.list, ListRule::Atomic) {
        entries.sort_by_key(|(position, _)| *position);
    }
    entries.into_iter().map(|(_, entry)| entry).collect()
}

struct Group {
    /// The position of the prior group that it stands in for.
    origin: usize,
    body: Value,
    /// Each with its place in that group.
    members: Vec<(usize, Value)>,
}

/// Members go back to the group that the user put them in, if that group's other fields still
/// hold for them. The rest stay as the API groups them.
fn grouped(
    comparer: Comparer,
    slot: Slot,
    members: &'static Field,
    prior: &[Value],
    remote: &mut [Value],
) -> Value {
    let mut origins = HashMap::new();
    for (group, entry) in prior.iter().enumerate() {
        origins.extend(
            comparer
                .member_keys(members, entry)
                .into_iter()
                .enumerate()
                .map(|(place, key)| (key, (group, place))),
        );
    }
    let without_members = |group: &Value| group.without(&members.name);
    let mut groups: Vec<Group> = Vec::new();
    let mut by_origin_and_body: HashMap<(usize, Value), usize> = HashMap::new();
    for entry in remote {
        let keys = comparer.member_keys(members, entry);
        let mut spelled = entry.remove(&members.name);
        let home = keys.iter().find_map(|key| origins.get(key)).map_or(usize::MAX, |(group, _)| *group);
        let mut targets: HashMap<usize, usize> = HashMap::new();
        for (key, member) in keys.iter().zip(spelled.items_mut()) {
            let (origin, place, member) = match origins.get(key) {
                Some(&(group, place)) => {
                    (group, place, prior[group].get(&members.name).items()[place].clone())
                }
                None => (home, usize::MAX, member.take()),
            };
            let target = *targets.entry(origin).or_insert_with(|| {
                let before = prior.get(origin).map(without_members).unwrap_or_default();
                let body = reconcile(comparer, slot.item(), &before, entry.clone());
                let mut open = |body| {
                    groups.push(Group { origin, body, members: Vec::new() });
                    groups.len() - 1
                };
                if before.is_null() {
                    open(body)
                } else {
                    *by_origin_and_body.entry((origin, body.clone())).or_insert_with(|| open(body))
                }
            });
            groups[target].members.push((place, member));
        }
    }
    groups.sort_by_key(|group| group.origin);
    let assemble = |Group { mut body, members: mut found, .. }| {
        found.sort_by_key(|(place, _)| *place);
        body.set(&members.name, found.into_iter().map(|(_, member)| member).collect::<Value>());
        body
    };
    groups.into_iter().map(assemble).collect()
}
