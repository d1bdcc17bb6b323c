//! What differs between a resource's state and what is now declared.

use crate::canonical::{Comparer, Overlook, unpaired};
use crate::descriptor::{Field, ListRule, Slot, Type};
use crate::path::Trail;
use crate::{Path, Value};

/// What happens at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// It gains a value.
    Add,
    /// It loses its value.
    Delete,
    /// Its value changes, or is not known yet.
    Update,
}

/// One difference. A list position is that in the new list, or in the old one for a deletion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Where, in the schema's property names.
    pub path: Path,
    /// What happens there.
    pub kind: ChangeKind,
    /// Whether it replaces the resource.
    pub replace: bool,
}

/// The differences that matter: spelling and order are no difference where they mean nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    changes: Vec<Change>,
    delete_first: bool,
}

impl Diff {
    /// Compares inputs. Unless `can_update`, every change replaces the resource.
    pub fn between(slot: Slot, old: &Value, new: &Value, can_update: bool) -> Self {
        let mut differ = Differ { comparer: Comparer::new(new), can_update, diff: Self::default() };
        differ.value(slot, old, new, Trail::Root, Effect { replace: !can_update, delete_first: false });
        differ.diff
    }

    /// Every difference.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// Whether the resource is replaced.
    pub fn replaces(&self) -> bool {
        self.changes.iter().any(|change| change.replace)
    }

    /// Whether a changed field, or the author, asks that a replacement delete first.
    pub fn deletes_first(&self) -> bool {
        self.delete_first
    }

    /// Whether anything differs at or under `path`.
    pub fn changed(&self, path: impl Into<Path>) -> bool {
        let path = path.into();
        self.changes
            .iter()
            .any(|change| change.path.0.starts_with(&path.0) || path.0.starts_with(&change.path.0))
    }

    /// Updates the resource on account of `path`, even if nothing differs there.
    pub fn update(&mut self, path: impl Into<Path>) {
        let path = path.into();
        if !self.changes.iter().any(|change| change.path.0.starts_with(&path.0)) {
            self.changes.push(Change { path, kind: ChangeKind::Update, replace: false });
        }
    }

    /// Replaces the resource on account of `path`, even if nothing differs there.
    pub fn replace(&mut self, path: impl Into<Path>) {
        let path = path.into();
        self.update(path.clone());
        self.changes
            .iter_mut()
            .filter(|change| change.path.0.starts_with(&path.0))
            .for_each(|change| change.replace = true);
    }

    /// Has Pulumi delete the old resource first, if it is replaced.
    pub fn delete_before_replace(&mut self) {
        self.delete_first = true;
    }

    /// Drops the differences at and under `path`.
    pub fn ignore(&mut self, path: impl Into<Path>) {
        let path = path.into();
        self.changes.retain(|change| !change.path.0.starts_with(&path.0));
    }
}

#[derive(Clone, Copy, Default)]
struct Effect {
    replace: bool,
    delete_first: bool,
}

impl Effect {
    fn with(self, field: &Field) -> Self {
        Self { replace: self.replace || field.replace, delete_first: self.delete_first || field.delete_first }
    }

    /// Adds the effect of every field that is, or may be, set inside a value that comes or goes.
    fn with_contents(mut self, slot: Slot, value: &Value) -> Self {
        let tag = match slot.ty {
            Type::Union(link) => link.get().discriminator.as_ref().map(|property| value.get(property)),
            _ => None,
        };
        if [Some(value), tag].contains(&Some(&Value::Unknown)) {
            self.replace |= slot.ty.reaches(&|field| field.replace);
            self.delete_first |= slot.ty.reaches(&|field| field.delete_first);
            return self;
        }
        let slot = slot.narrow(value);
        match (slot.ty, value) {
            (Type::Object(link), Value::Map(_)) => {
                let set = link.get().fields.iter().filter(|field| !value.get(&field.name).is_null());
                set.fold(self, |effect, field| {
                    effect.with(field).with_contents(Slot::of(field), value.get(&field.name))
                })
            }
            (Type::List(_), Value::List(items)) => {
                items.iter().fold(self, |effect, item| effect.with_contents(slot.item(), item))
            }
            (Type::Map(_), Value::Map(entries)) => {
                entries.values().fold(self, |effect, entry| effect.with_contents(slot.item(), entry))
            }
            _ => self,
        }
    }
}

struct Differ<'a> {
    comparer: Comparer<'a>,
    can_update: bool,
    diff: Diff,
}

impl Differ<'_> {
    fn record(&mut self, slot: Slot, old: &Value, new: &Value, trail: Trail, effect: Effect) {
        let effect = effect.with_contents(slot, old).with_contents(slot, new);
        let kind = match (old, new) {
            (Value::Null, _) => ChangeKind::Add,
            (_, Value::Null) => ChangeKind::Delete,
            _ => ChangeKind::Update,
        };
        self.diff.delete_first |= effect.delete_first;
        self.diff.changes.push(Change { path: trail.path(), kind, replace: effect.replace });
    }

    fn value(&mut self, slot: Slot, old: &Value, new: &Value, trail: Trail, effect: Effect) {
        if old == new && new.is_known() {
            return;
        }
        let narrowed = if slot.same_variant(old, new) { slot.narrow(new) } else { slot };
        match (narrowed.ty, old, new) {
            (Type::Object(link), Value::Map(_), Value::Map(_)) => {
                for field in &link.get().fields {
                    let trail = Trail::Key(&trail, &field.name);
                    self.field(field, old.get(&field.name), new.get(&field.name), trail, effect.with(field));
                }
            }
            (Type::Map(_), Value::Map(before), Value::Map(after)) => {
                for key in after.keys().chain(before.keys().filter(|key| !after.contains_key(*key))) {
                    self.value(narrowed.item(), old.get(key), new.get(key), Trail::Key(&trail, key), effect);
                }
            }
            (Type::List(_), Value::List(before), Value::List(after)) => {
                // Regrouping and repeating entries change no meaning, which pairing cannot see.
                let pairing_decides = matches!(narrowed.list, ListRule::Atomic | ListRule::Keyed(_));
                if pairing_decides {
                    self.list(narrowed, before, after, trail, effect);
                } else if !self.comparer.same(narrowed, new, old) {
                    self.unordered(narrowed, old, new, trail, effect);
                }
            }
            _ if self.comparer.same(slot, new, old) => {}
            _ => self.record(slot, old, new, trail, effect),
        }
    }

    fn field(&mut self, field: &'static Field, old: &Value, new: &Value, trail: Trail, effect: Effect) {
        let old = if old.is_null() { &field.default } else { old };
        let is_zero = |value: &Value| {
            field.is_zero(value)
                && (field.absent_is_zero || value.is_null() || field.ty.as_object().is_none())
        };
        if old.is_null() != new.is_null() && is_zero(old) && is_zero(new) {
            // Between absent and blank, an API may see a difference, but a refresh cannot. That
            // is worth an update, and never a replacement.
            if self.can_update && !effect.replace && !field.absent_is_zero && !field.shared {
                self.record(Type::Any.into(), old, new, trail, Effect::default());
            }
        } else {
            self.value(Slot::of(field), old, new, trail, effect);
        }
    }

    /// Entries that are known by their content cannot be paired once a zero in them comes or
    /// goes, and that must replace nothing, as it does not in a field.
    fn unordered(&mut self, list: Slot, old: &Value, new: &Value, trail: Trail, effect: Effect) {
        if !self.comparer.overlooking(Overlook::ZEROS).same(list, new, old) {
            self.list(list, old.items(), new.items(), trail, effect);
        } else if self.can_update && !effect.replace {
            self.record(Type::Any.into(), old, new, trail, Effect::default());
        }
    }

    fn list(&mut self, list: Slot, old: &[Value], new: &[Value], trail: Trail, effect: Effect) {
        let pairs = self.comparer.pair(list, old, new);
        for (index, (item, pair)) in new.iter().zip(&pairs).enumerate() {
            let before = pair.map_or(&Value::Null, |position| &old[position]);
            self.value(list.item(), before, item, Trail::Index(&trail, index), effect);
        }
        for position in unpaired(&pairs, old.len()) {
            self.record(list.item(), &old[position], &Value::Null, Trail::Index(&trail, position), effect);
        }
    }
}
