//! Checking a value against its type and validators.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use crate::canonical::Comparer;
use crate::descriptor::{Field, Limits, ListRule, ObjectType, Slot, Type};
use crate::path::Trail;
use crate::typed::{Archive, Asset, Reference, Typed};
use crate::{Failure, Value};

/// How the user's engine spells a field's name.
pub type Spelling = fn(&Field) -> &str;

/// Every way in which `value`, with its defaults applied, is wrong. What is unknown passes.
///
/// A reason quotes a value only to say which entry it means, and never a secret field's.
pub fn check(slot: Slot, value: &Value, spelling: Spelling) -> Vec<Failure> {
    let mut checker = Checker {
        comparer: Comparer::new(value),
        spelling,
        enclosing: Vec::new(),
        entry_names: HashMap::new(),
        failures: Vec::new(),
    };
    checker.value(slot, None, value, Trail::Root);
    checker.failures
}

struct Checker<'a> {
    comparer: Comparer<'a>,
    spelling: Spelling,
    enclosing: Vec<Enclosing<'a>>,
    /// By the address of a list and the field named; `None` while any of the names is unknown.
    entry_names: HashMap<(usize, &'static str), Option<HashSet<Value>>>,
    failures: Vec<Failure>,
}

struct Enclosing<'a> {
    object: &'static ObjectType,
    value: &'a Value,
    secret: bool,
}

fn is_set(field: &Field, value: &Value) -> bool {
    if matches!(field.ty, Type::List(_) | Type::Map(_)) { !value.is_empty() } else { !value.is_null() }
}

impl<'a> Checker<'a> {
    fn fail(&mut self, trail: Trail, reason: impl Into<String>) {
        self.failures.push(Failure::new(trail.path(), reason));
    }

    fn value(&mut self, slot: Slot, field: Option<&'static Field>, value: &'a Value, trail: Trail) {
        let mismatch = |what| Some(Failure::expected(what, value).reason);
        let reason = match (slot.ty, value) {
            (_, Value::Unknown) | (Type::Any | Type::Json, _) | (Type::Bool, Value::Bool(_)) => None,
            (Type::Union(link), _) => match link.get().select(value) {
                Some(_) => return self.value(slot.narrow(value), field, value, trail),
                None if !value.is_known() => None,
                None => Some(link.get().expectation(value)),
            },
            (Type::Enum(link), _) => (!link.get().values.contains(value)).then(|| link.get().expectation()),
            (Type::String, Value::String(_)) | (Type::Number, Value::Number(_)) => None,
            (Type::Integer, Value::Number(number)) => {
                (!number.is_integer()).then(|| "expected a whole number".to_owned())
            }
            (Type::List(_), Value::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(slot.item(), field, item, Trail::Index(&trail, index));
                }
                None
            }
            (Type::Map(_), Value::Map(entries)) => {
                entries
                    .iter()
                    .for_each(|(key, entry)| self.value(slot.item(), field, entry, Trail::Key(&trail, key)));
                None
            }
            (Type::Object(link), Value::Map(_)) => return self.object(link.get(), field, value, trail),
            (Type::Asset | Type::Archive | Type::Reference, _) => special(slot.ty, value),
            (Type::Bool, _) => mismatch("a boolean"),
            (Type::Integer | Type::Number, _) => mismatch("a number"),
            (Type::String, _) => mismatch("a string"),
            (Type::List(_), _) => mismatch("a list"),
            (Type::Map(_), _) => mismatch("a map"),
            (Type::Object(_), _) => mismatch("an object"),
        };
        match (reason, field) {
            (Some(reason), _) => self.fail(trail, reason),
            (None, Some(field)) if matches!(value, Value::String(_) | Value::Number(_)) => {
                scalar_reasons(&field.limits, value).into_iter().for_each(|reason| self.fail(trail, reason));
                self.entry_of(field, value, trail);
            }
            _ => {}
        }
    }

    fn object(
        &mut self,
        object: &'static ObjectType,
        holder: Option<&'static Field>,
        value: &'a Value,
        trail: Trail,
    ) {
        let secret = holder.is_some_and(|holder| self.is_secret(holder));
        self.enclosing.push(Enclosing { object, value, secret });
        let tag = holder.and_then(|holder| match holder.ty.innermost() {
            Type::Union(link) => link.get().discriminator.as_ref(),
            _ => None,
        });
        for (key, _) in value
            .entries()
            .filter(|(key, inner)| !inner.is_null() && object.field(key).is_none() && Some(*key) != tag)
        {
            let suggestion =
                sutler_vocabulary::suggest(key, object.fields.iter().map(|field| field.name.as_str()));
            let hint = suggestion.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            self.fail(Trail::Key(&trail, key), format!("there is no such property{hint}"));
        }
        for field in &object.fields {
            self.field(object, field, value, Trail::Key(&trail, &field.name));
        }
        object.exactly_one_of.iter().for_each(|group| self.group(object, group, true, value, trail));
        object.at_most_one_of.iter().for_each(|group| self.group(object, group, false, value, trail));
        self.enclosing.pop();
    }

    fn field(&mut self, object: &'static ObjectType, field: &'static Field, parent: &'a Value, trail: Trail) {
        let value = parent.get(&field.name);
        if value.is_null() {
            if !field.optional && !field.computed {
                let hint = if field.env.is_empty() {
                    String::new()
                } else {
                    format!("; set it, or {}", field.env.join(" or "))
                };
                self.fail(trail, format!("a value is required{hint}"));
            }
            return;
        }
        if field.constant && value.is_known() && *value != field.default {
            return self.fail(trail, format!("expected {}", field.default));
        }
        self.value(Slot::of(field), Some(field), value, trail);
        self.count(field, value, trail);
        self.unique(field, value.items(), trail);
        if is_set(field, value) && *value != Value::Unknown {
            for sibling in field.limits.required_with.iter().filter_map(|name| object.referenced(name)) {
                if !is_set(sibling, parent.get(&sibling.name)) {
                    self.fail(trail, format!("`{}` must be set too", (self.spelling)(sibling)));
                }
            }
        }
    }

    fn count(&mut self, field: &Field, value: &Value, trail: Trail) {
        let (count, unknown) = match value {
            Value::List(items) if matches!(field.list, ListRule::Set) => {
                (items.len(), items.iter().filter(|item| !item.is_known()).count())
            }
            Value::List(items) => (items.len(), items.iter().filter(|item| **item == Value::Unknown).count()),
            Value::Map(entries) if matches!(field.ty, Type::Map(_)) => (entries.len(), 0),
            _ => return,
        };
        match field.limits.items {
            (Some(least), _) if count < least && unknown == 0 => {
                self.fail(trail, format!("needs at least {least} entries, and has {count}"))
            }
            (_, Some(most)) if count - unknown > most => {
                self.fail(trail, format!("takes at most {most} entries, and has {count}"))
            }
            _ => {}
        }
    }

    fn group(
        &mut self,
        object: &'static ObjectType,
        group: &[String],
        needs_one: bool,
        value: &Value,
        trail: Trail,
    ) {
        let fields: Vec<&Field> = group.iter().filter_map(|name| object.referenced(name)).collect();
        let set: Vec<&Field> =
            fields.iter().copied().filter(|field| is_set(field, value.get(&field.name))).collect();
        let certain: Vec<&Field> =
            set.iter().copied().filter(|field| *value.get(&field.name) != Value::Unknown).collect();
        let spelling = self.spelling;
        let quoted = |fields: &[&Field], joint| {
            fields.iter().map(|field| format!("`{}`", spelling(field))).collect::<Vec<_>>().join(joint)
        };
        if let [_, second, ..] = certain[..] {
            self.fail(
                Trail::Key(&trail, &second.name),
                format!("{} cannot be set together", quoted(&certain, " and ")),
            );
        } else if needs_one && set.is_empty() {
            self.fail(trail, format!("one of {} must be set", quoted(&fields, ", ")));
        }
    }

    fn is_secret(&self, field: &Field) -> bool {
        field.secret || self.enclosing.last().is_some_and(|enclosing| enclosing.secret)
    }

    /// An entry's fields as the user wrote them, for saying which entry is meant.
    fn describe(&self, list: &Field, fields: &[&Field], entry: &Value) -> String {
        let shown = |field: &&Field| match entry.get(&field.name) {
            _ if self.is_secret(list) || field.secret || field.ty.reaches(&|inner| inner.secret) => {
                Some((self.spelling)(field).to_owned())
            }
            value if value.is_empty() => None,
            value => Some(format!("{} {value}", (self.spelling)(field))),
        };
        fields.iter().filter_map(shown).collect::<Vec<_>>().join(", ")
    }

    fn unique(&mut self, field: &'static Field, items: &[Value], trail: Trail) {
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

    fn entry_of(&mut self, field: &'static Field, value: &Value, trail: Trail) {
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

fn scalar_reasons(limits: &Limits, value: &Value) -> Vec<String> {
    let mut reasons = Vec::new();
    if let Value::String(text) = value {
        match limits.regex() {
            Some(Ok(regex)) if !regex.is_match(text) => {
                reasons.push(format!("must match the pattern {regex}"))
            }
            Some(Err(error)) => {
                reasons.push(format!("the provider's pattern for this field is invalid: {error}"))
            }
            _ => {}
        }
        match limits.length {
            (Some(least), _) if text.chars().count() < least => {
                reasons.push(format!("its length must be at least {least}"))
            }
            (_, Some(most)) if text.chars().count() > most => {
                reasons.push(format!("its length must be at most {most}"))
            }
            _ => {}
        }
    }
    match (value.as_number(), &limits.range) {
        (Some(number), (Some(least), _)) if number < least => {
            reasons.push(format!("must be at least {least}"))
        }
        (Some(number), (_, Some(most))) if number > most => reasons.push(format!("must be at most {most}")),
        _ => {}
    }
    reasons
}

fn special(ty: Type, value: &Value) -> Option<String> {
    if !value.is_known() {
        return None;
    }
    let converted = match ty {
        Type::Asset => Asset::from_value(value.clone()).err(),
        Type::Archive => Archive::from_value(value.clone()).err(),
        _ => return Reference::from_value(value.clone()).err().map(|failure| failure.to_string()),
    };
    let sources = ["text", "assets", "path", "uri"].iter().filter(|key| !value.get(key).is_null()).count();
    converted
        .map(|failure| failure.to_string())
        .or_else(|| (sources > 1).then(|| "give its content in only one way".to_owned()))
}
