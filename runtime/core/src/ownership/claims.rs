//! The stored record of what a resource applied.

use std::collections::BTreeMap;

use super::entries::{Keyer, claims_itself, container};
use crate::Value;
use crate::descriptor::{Field, ObjectType};

/// Under a container's key, this says that the container itself is claimed and not only children.
pub const ITSELF: &str = "*";

/// A tree whose levels alternate between field names and entry keys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claims(pub BTreeMap<String, Claims>);

impl Claims {
    pub fn of(keyer: Keyer, object: &'static ObjectType, declared: &Value) -> Self {
        Self::of_fields(keyer, object, declared, true)
    }

    fn of_fields(keyer: Keyer, object: &'static ObjectType, declared: &Value, with_body: bool) -> Self {
        let set = object
            .remote_fields()
            .filter(|field| (with_body || field.shared) && !declared.get(&field.name).is_null());
        Self(
            set.map(|field| (field.name.clone(), Self::of_field(keyer, field, declared.get(&field.name))))
                .collect(),
        )
    }

    fn of_field(keyer: Keyer, field: &'static Field, declared: &Value) -> Self {
        if !field.shared {
            return Self::default();
        }
        if let Some(object) = field.ty.as_object() {
            return Self::of(keyer, object, declared);
        }
        let claim = |value: &Value| {
            let Some(object) = container(field) else { return Self::default() };
            let itself = claims_itself(field, object, value);
            let mut claims = Self::of_fields(keyer, object, value, itself);
            claims.0.extend(itself.then(|| (ITSELF.to_owned(), Self::default())));
            claims
        };
        Self(
            keyer.entries(field, declared).into_iter().map(|entry| (entry.key, claim(entry.value))).collect(),
        )
    }

    pub fn union(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let (mut a, b) = match (a, b) {
            (Some(a), Some(b)) => (a, b),
            (a, b) => return a.or(b),
        };
        for (key, claims) in b.0 {
            let both = Self::union(a.0.remove(&key), Some(claims));
            a.0.insert(key, both.unwrap_or_default());
        }
        Some(a)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let common =
            |(key, ours): (&String, &Self)| Some((key.clone(), ours.intersection(other.0.get(key)?)));
        Self(self.0.iter().filter_map(common).collect())
    }

    /// Takes out the claims on entries whose keys `present` lacks, and returns them.
    pub fn split_off(&mut self, object: &'static ObjectType, present: At) -> Self {
        let mut absent = Self::default();
        for field in object.remote_fields().filter(|field| field.shared) {
            let (Some(claims), present) = (self.0.get_mut(&field.name), present.get(&field.name)) else {
                continue;
            };
            let part = match field.ty.as_object() {
                Some(inner) => claims.split_off(inner, present),
                None => claims.split_off_entries(field, present),
            };
            absent.0.extend(part.unless_empty().map(|part| (field.name.clone(), part)));
        }
        absent
    }

    fn split_off_entries(&mut self, field: &'static Field, present: At) -> Self {
        let mut absent = BTreeMap::new();
        self.0.retain(|key, claims| {
            let present = present.get(key);
            let part = match container(field) {
                _ if !present.exists() => Some(std::mem::take(claims)),
                Some(object) => claims.split_off(object, present).unless_empty(),
                None => None,
            };
            absent.extend(part.map(|part| (key.clone(), part)));
            present.exists()
        });
        Self(absent)
    }

    pub fn unless_empty(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }

    pub fn to_value(&self) -> Value {
        self.0.iter().map(|(key, claims)| (key, claims.to_value())).collect()
    }

    pub fn from_value(value: &Value) -> Self {
        Self(value.entries().map(|(key, value)| (key.clone(), Self::from_value(value))).collect())
    }
}

/// A place in a tree of claims, which may lie outside it.
#[derive(Clone, Copy)]
pub struct At<'a>(pub Option<&'a Claims>);

impl At<'_> {
    pub fn get(self, key: &str) -> Self {
        Self(self.0.and_then(|claims| claims.0.get(key)))
    }

    pub fn exists(self) -> bool {
        self.0.is_some()
    }

    /// At an entry of `field`: whether the entry itself is claimed.
    pub fn owns_entry(self, field: &'static Field) -> bool {
        if container(field).is_some() { self.get(ITSELF).exists() } else { self.exists() }
    }

    /// At an object: whether the field is claimed. To claim one of several alternatives is to
    /// claim the choice between them.
    pub fn owns_field(self, object: &ObjectType, field: &Field) -> bool {
        self.get(&field.name).exists()
            || object.rivals(field).any(|rival| !rival.shared && self.get(&rival.name).exists())
    }
}
