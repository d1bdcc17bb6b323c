//! The three-way merge of what was applied, what is declared and what is live.

use std::collections::{HashMap, HashSet};

use super::claims::At;
use super::entries::{Entry, Keyer, claims_itself, collect, container, key_fields};
use super::{Conflict, ConflictKind, EntryName, Ownership, Policy, contents, grouped, overlay, view};
use crate::descriptor::{Field, ObjectType, Slot};
use crate::{Path, Step, Value};

pub fn merge(
    ownership: &Ownership,
    declared: &Value,
    live: &Value,
    policy: Policy,
) -> Result<Value, Vec<Conflict>> {
    let mut merger = Merger { keyer: Keyer::new(declared), policy, conflicts: Vec::new() };
    let held = ownership.held_in(live, declared);
    let place = Place {
        held: At(held.as_ref().as_ref()),
        offered: At(ownership.offered.as_ref()),
        path: Path::default(),
        entry: EntryName::default(),
    };
    let merged = merger.object(ownership.object.get(), declared, live, &place, true);
    if merger.conflicts.is_empty() { Ok(merged) } else { Err(merger.conflicts) }
}

pub struct Merger<'a> {
    pub keyer: Keyer<'a>,
    policy: Policy,
    conflicts: Vec<Conflict>,
}

/// Where the merge stands: in the claims, in the inputs, and among the entries.
pub struct Place<'a> {
    held: At<'a>,
    offered: At<'a>,
    path: Path,
    entry: EntryName,
}

impl Place<'_> {
    fn descend(&self, key: &str, path: Path, entry: EntryName) -> Self {
        Self { held: self.held.get(key), offered: self.offered.get(key), path, entry }
    }
}

impl Merger<'_> {
    /// Merges field by field. Without `with_body`, only children of the object are declared.
    fn object(
        &mut self,
        object: &'static ObjectType,
        declared: &Value,
        live: &Value,
        place: &Place,
        with_body: bool,
    ) -> Value {
        let is_declared = |field: &Field| with_body && !declared.get(&field.name).is_null();
        let unmodelled = live.entries().filter(|(key, _)| object.field(key).is_none_or(|field| field.local));
        let mut merged: Value = unmodelled.map(|(key, value)| (key, value.clone())).collect();
        for field in object.remote_fields() {
            let (wanted, value) = (declared.get(&field.name), live.get(&field.name));
            let displaced = || object.rivals(field).any(|rival| !rival.shared && is_declared(rival));
            let withdrawn =
                !self.policy.release && (self.policy.exclusive || place.held.get(&field.name).exists());
            let result = if field.shared {
                let inner =
                    place.descend(&field.name, place.path.join(field.name.as_str()), place.entry.clone());
                self.shared(field, wanted, value, &inner)
            } else if is_declared(field) && live.is_empty() {
                // An object that is only now made is sent its defaults too.
                wanted.clone()
            } else if is_declared(field) {
                overlay::of_field(self.keyer.comparer, field, wanted, value)
            } else if withdrawn || displaced() {
                overlay::of_field(self.keyer.comparer, field, &Value::Null, value)
            } else {
                value.clone()
            };
            merged.set(&field.name, result);
        }
        merged
    }

    fn shared(&mut self, field: &'static Field, declared: &Value, live: &Value, place: &Place) -> Value {
        let merged = match (field.ty.as_object(), Slot::of(field).members()) {
            _ if declared.is_empty() && !place.held.exists() && !self.policy.exclusive => {
                return live.clone();
            }
            (Some(object), _) => self.object(object, declared, live, place, true),
            (_, Some(members)) => grouped::merge(self, field, members, declared, live, place),
            _ => self.entries(field, declared, live, place),
        };
        match (merged.is_empty(), live.is_empty()) {
            (true, true) => live.clone(),
            (true, false) => Value::Null,
            (false, _) => merged,
        }
    }

    fn entries(&mut self, field: &'static Field, declared: &Value, live: &Value, place: &Place) -> Value {
        let (wanted, present) = (self.keyer.entries(field, declared), self.keyer.entries(field, live));
        let by_key: HashMap<&str, &Entry> = wanted.iter().map(|entry| (entry.key.as_str(), entry)).collect();
        let mut merged: Vec<(Step, Value)> = Vec::with_capacity(present.len().max(wanted.len()));
        for entry in &present {
            let result = match by_key.get(entry.key.as_str()) {
                Some(wanted) => Some(self.update(field, wanted, entry, place)),
                None => self.withdraw(field, entry, place),
            };
            merged.extend(result.map(|value| (entry.step.clone(), value)));
        }
        let mut known: HashSet<&str> = present.iter().map(|entry| entry.key.as_str()).collect();
        let added = wanted.iter().filter(|entry| known.insert(&entry.key));
        merged.extend(added.map(|entry| (entry.step.clone(), entry.value.clone())));
        collect(field, merged)
    }

    /// Reports a conflict unless the resource may write over `live`.
    pub fn take(&mut self, field: &'static Field, declared: &Entry, live: &Entry, place: &Place) {
        let is_ours = [place.held, place.offered].iter().any(|at| at.get(&live.key).owns_entry(field));
        if !(is_ours || self.policy.adopt || self.policy.exclusive) {
            self.conflicts.push(Conflict {
                entry: declared.name(field, &place.entry),
                path: place.path.join(declared.step.clone()),
                kind: ConflictKind::Taken { declared: declared.shown(field), live: live.shown(field) },
            });
        }
    }

    /// Whether an entry that is no longer declared goes.
    pub fn removes(&mut self, field: &'static Field, live: &Entry, place: &Place) -> bool {
        self.give_up(field, live, place);
        !self.policy.release && (self.policy.exclusive || place.held.get(&live.key).owns_entry(field))
    }

    /// Reports a conflict if `live` is about to go, and is not as the resource wrote it.
    fn give_up(&mut self, field: &'static Field, live: &Entry, place: &Place) {
        let is_settled = self.policy.adopt || self.policy.exclusive || self.policy.release;
        if !is_settled && contents::is_altered(self.keyer, field, live, place.held.get(&live.key)) {
            self.conflicts.push(Conflict {
                entry: live.name(field, &place.entry),
                path: place.path.clone(),
                kind: ConflictKind::Altered { live: live.shown(field) },
            });
        }
    }

    fn update(&mut self, field: &'static Field, declared: &Entry, live: &Entry, place: &Place) -> Value {
        let Some(object) = container(field) else {
            self.take(field, declared, live, place);
            return overlay::overlay(self.keyer.comparer, Slot::of(field).item(), declared.value, live.value);
        };
        let itself = claims_itself(field, object, declared.value);
        if itself {
            self.take(field, declared, live, place);
        } else {
            self.give_up(field, live, place);
        }
        let inner =
            place.descend(&live.key, place.path.join(declared.step.clone()), live.name(field, &place.entry));
        let merged = self.object(object, declared.value, live.value, &inner, itself);
        with_key(field, merged, live.value)
    }

    fn withdraw(&mut self, field: &'static Field, live: &Entry, place: &Place) -> Option<Value> {
        let removes = self.removes(field, live, place);
        let held = place.held.get(&live.key);
        let Some(object) =
            container(field).filter(|_| held.exists() && !self.policy.exclusive && !self.policy.release)
        else {
            return (!removes).then(|| live.value.clone());
        };
        let inner = place.descend(&live.key, place.path.clone(), live.name(field, &place.entry));
        if removes {
            // Its children go with it, so each is checked as if it went alone.
            self.object(object, &Value::Null, live.value, &inner, false);
            let mut others = Vec::new();
            view::foreign(self.keyer, object, live.value, held.0, &inner.entry, &mut others);
            if !others.is_empty() {
                self.conflicts.push(Conflict {
                    entry: inner.entry,
                    path: inner.path,
                    kind: ConflictKind::Occupied(others),
                });
            }
            return None;
        }
        // A container that is nothing but a key once our children are gone was made for them.
        let rest = self.object(object, &Value::Null, live.value, &inner, false);
        let is_bare = rest.entries().all(|(name, _)| key_fields(field).any(|key| key.name == *name));
        (!is_bare).then(|| with_key(field, rest, live.value))
    }
}

fn with_key(field: &'static Field, mut entry: Value, live: &Value) -> Value {
    key_fields(field).for_each(|key| entry.set(&key.name, live.get(&key.name).clone()));
    entry
}
