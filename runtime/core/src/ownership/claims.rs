//! The stored record of what a resource applied.

use std::collections::BTreeMap;

use super::contents::Digest;
use super::entries::{Keyer, claims_itself, container};
use crate::Value;
use crate::descriptor::{Field, ObjectType};

/// Under a container's key, this says that the container itself is claimed and not only children.
pub const ITSELF: &str = "*";

/// Under an entry's key in stored state, this holds the digests of the contents that it may have.
const CONTENTS: &str = "=";

/// A tree whose levels alternate between field names and entry keys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claims {
    pub below: BTreeMap<String, Claims>,
    /// At an entry: the contents that it may have, sorted.
    pub contents: Vec<Digest>,
}

impl FromIterator<(String, Self)> for Claims {
    fn from_iter<I: IntoIterator<Item = (String, Self)>>(below: I) -> Self {
        Self { below: below.into_iter().collect(), contents: Vec::new() }
    }
}

impl Claims {
    pub fn of(keyer: Keyer, object: &'static ObjectType, declared: &Value) -> Self {
        Self::of_fields(keyer, object, declared, true)
    }

    fn of_fields(keyer: Keyer, object: &'static ObjectType, declared: &Value, with_body: bool) -> Self {
        let set = object
            .remote_fields()
            .filter(|field| (with_body || field.shared) && !declared.get(&field.name).is_null());
        set.map(|field| (field.name.clone(), Self::of_field(keyer, field, declared.get(&field.name))))
            .collect()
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
            claims.below.extend(itself.then(|| (ITSELF.to_owned(), Self::default())));
            claims
        };
        keyer.entries(field, declared).into_iter().map(|entry| (entry.key, claim(entry.value))).collect()
    }

    /// Lets this entry have another content.
    pub fn allow(&mut self, content: Digest) {
        if let Err(position) = self.contents.binary_search(&content) {
            self.contents.reserve_exact(1);
            self.contents.insert(position, content);
        }
    }

    pub fn union(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let (mut a, b) = match (a, b) {
            (Some(a), Some(b)) => (a, b),
            (a, b) => return a.or(b),
        };
        b.contents.into_iter().for_each(|content| a.allow(content));
        for (key, claims) in b.below {
            let both = Self::union(a.below.remove(&key), Some(claims));
            a.below.insert(key, both.unwrap_or_default());
        }
        Some(a)
    }

    /// The fields and keys that both claim, without contents.
    pub fn intersection(&self, other: &Self) -> Self {
        let common =
            |(key, ours): (&String, &Self)| Some((key.clone(), ours.intersection(other.below.get(key)?)));
        self.below.iter().filter_map(common).collect()
    }

    /// Takes out the claims on entries whose keys `present` lacks, and returns them.
    pub fn split_off(&mut self, object: &'static ObjectType, present: At) -> Self {
        let mut absent = Self::default();
        for field in object.remote_fields().filter(|field| field.shared) {
            let (Some(claims), present) = (self.below.get_mut(&field.name), present.get(&field.name)) else {
                continue;
            };
            let part = match field.ty.as_object() {
                Some(inner) => claims.split_off(inner, present),
                None => claims.split_off_entries(field, present),
            };
            absent.below.extend(part.unless_empty().map(|part| (field.name.clone(), part)));
        }
        absent
    }

    fn split_off_entries(&mut self, field: &'static Field, present: At) -> Self {
        let mut absent = BTreeMap::new();
        self.below.retain(|key, claims| {
            let present = present.get(key);
            let part = match container(field) {
                _ if !present.exists() => Some(std::mem::take(claims)),
                Some(object) => claims.split_off(object, present).unless_empty(),
                None => None,
            };
            absent.extend(part.map(|part| (key.clone(), part)));
            present.exists()
        });
        Self { below: absent, contents: Vec::new() }
    }

    pub fn unless_empty(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }

    /// Most entries have one content and nothing below them, and are stored as just its digest.
    pub fn to_value(&self) -> Value {
        if let ([only], true) = (&self.contents[..], self.below.is_empty()) {
            return only.to_string().into();
        }
        let mut value: Value = self.below.iter().map(|(key, claims)| (key, claims.to_value())).collect();
        if !self.contents.is_empty() {
            let digests = self.contents.iter().map(|digest| (digest.to_string(), Value::empty_map()));
            value.set(CONTENTS, digests.collect::<Value>());
        }
        value
    }

    pub fn from_value(value: &Value) -> Self {
        let mut claims = Self {
            contents: value.as_str().and_then(Digest::parse).into_iter().collect(),
            ..Self::default()
        };
        for (key, value) in value.entries() {
            // An entry's own key can be the same sign, but no digest is a key below that.
            let digests =
                value.entries().map_while(|(text, _)| Digest::parse(text).filter(|_| key == CONTENTS));
            let digests: Vec<Digest> = digests.collect();
            if digests.is_empty() {
                claims.below.insert(key.clone(), Self::from_value(value));
            }
            digests.into_iter().for_each(|digest| claims.allow(digest));
        }
        claims
    }
}

/// A place in a tree of claims, which may lie outside it.
#[derive(Clone, Copy)]
pub struct At<'a>(pub Option<&'a Claims>);

impl At<'_> {
    pub fn get(self, key: &str) -> Self {
        Self(self.0.and_then(|claims| claims.below.get(key)))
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
