//! Merging a list whose entries are grouped, such as hosts in host rules.

use std::collections::{HashMap, HashSet};

use super::entries::Entry;
use super::merge::{Merger, Place};
use super::overlay::overlay;
use crate::descriptor::{Field, Slot};
use crate::{Step, Value};

/// A group's fields other than its members, and its members.
struct Group {
    body: Value,
    members: Vec<Value>,
    /// Whether the merge took a member out of it, and so may drop it once it is empty.
    shrunk: bool,
}

/// Where the members of one declared group were found.
#[derive(Default)]
struct Found {
    /// A live group that already says what the declared one does.
    matching: Option<usize>,
    /// A live group that a member had to leave.
    left: Option<usize>,
}

fn index(entry: &Entry) -> usize {
    if let Step::Index(index) = entry.step { index } else { 0 }
}

/// A group's other fields are changed only when nobody else's member is left in it. Otherwise our
/// members move to a group of their own.
pub fn merge(
    merger: &mut Merger,
    field: &'static Field,
    members: &'static Field,
    declared: &Value,
    live: &Value,
    place: &Place,
) -> Value {
    let (keyer, slot) = (merger.keyer, Slot::of(field).item());
    let body_of = |group: &Value| group.without(&members.name);
    let bodies: Vec<Value> = declared.items().iter().map(body_of).collect();
    let mut groups: Vec<Group> = live
        .items()
        .iter()
        .map(|group| Group { body: body_of(group), members: Vec::new(), shrunk: false })
        .collect();
    let mut found: Vec<Found> = bodies.iter().map(|_| Found::default()).collect();

    let wanted = keyer.entries(field, declared);
    let by_key: HashMap<&str, &Entry> = wanted.iter().map(|entry| (entry.key.as_str(), entry)).collect();
    let mut placed: HashSet<&str> = HashSet::new();
    let mut agrees: HashMap<(usize, usize), bool> = HashMap::new();
    for entry in keyer.entries(field, live) {
        let at = index(&entry);
        let stays = match by_key.get(entry.key.as_str()) {
            None => !merger.removes(field, &entry, place),
            Some(wanted) => {
                merger.take(field, wanted, &entry, place);
                let (from, body) = (index(wanted), &groups[at].body);
                let stays = *agrees
                    .entry((from, at))
                    .or_insert_with(|| overlay(keyer.comparer, slot, &bodies[from], body) == *body);
                if stays {
                    placed.insert(&wanted.key);
                    found[from].matching.get_or_insert(at);
                } else {
                    found[from].left.get_or_insert(at);
                }
                stays
            }
        };
        groups[at].shrunk |= !stays;
        groups[at].members.extend(entry.member.filter(|_| stays).cloned());
    }

    for entry in wanted.iter().filter(|entry| placed.insert(&entry.key)) {
        let (from, left) = (index(entry), found[index(entry)].left);
        let target = *found[from].matching.get_or_insert_with(|| {
            let body = overlay(
                keyer.comparer,
                slot,
                &bodies[from],
                left.map_or(&Value::Null, |at| &groups[at].body),
            );
            let group = Group { body, members: Vec::new(), shrunk: false };
            let at = left.filter(|at| groups[*at].members.is_empty()).unwrap_or(groups.len());
            if at == groups.len() {
                groups.push(group)
            } else {
                groups[at] = group
            }
            at
        });
        groups[target].members.extend(entry.member.cloned());
    }

    let assemble = |Group { mut body, members: items, .. }| {
        body.set(&members.name, (!Vec::is_empty(&items)).then_some(Value::List(items)));
        body
    };
    groups.into_iter().filter(|group| !(group.shrunk && group.members.is_empty())).map(assemble).collect()
}
