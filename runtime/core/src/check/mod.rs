//! Checking a value against its type and validators.

mod entries;

use std::collections::{HashMap, HashSet};

use sutler_vocabulary::did_you_mean;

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
            let hint = did_you_mean(key, object.fields.iter().map(|field| field.name.as_str()));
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
