//! What a claimed entry said when it was written.
//!
//! An engine stores nothing if the provider is killed, and Pulumi nothing if a delete fails. A claim
//! can thus outlive the removal of its entry, and another owner may have taken the key since. So a
//! claim carries a digest of the entry, and an entry with another content is not removed.

use std::fmt;

use super::EntryName;
use super::claims::{At, Claims};
use super::entries::{Entry, Keyer, container, key_fields};
use crate::Value;
use crate::descriptor::{Field, ObjectType};

/// Stands for a content: the first half of a SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(u128);

impl Digest {
    const DIGITS: usize = 32;

    /// Reads the start of a hash in hexadecimal.
    pub fn parse(hash: &str) -> Option<Self> {
        u128::from_str_radix(hash.get(..Self::DIGITS)?, 16).ok().map(Self)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:01$x}", self.0, Self::DIGITS)
    }
}

/// Lets each claimed entry have the content that it has in `declared`.
pub fn record(keyer: Keyer, object: &'static ObjectType, declared: &Value, claims: &mut Claims) {
    for field in object.remote_fields().filter(|field| field.shared) {
        let (Some(claims), value) = (claims.below.get_mut(&field.name), declared.get(&field.name)) else {
            continue;
        };
        if let Some(inner) = field.ty.as_object() {
            record(keyer, inner, value, claims);
            continue;
        }
        for entry in keyer.entries(field, value) {
            let Some(claim) = claims.below.get_mut(&entry.key) else { continue };
            let body = entry.body(field);
            // A bare key is also how state shows another's container that holds our children.
            let is_key = |name: &String| key_fields(field).any(|key| key.name == *name);
            let is_bare = container(field).is_some() && body.entries().all(|(name, _)| is_key(name));
            if At(Some(claim)).owns_entry(field) && !is_bare {
                claim.allow(keyer.digest(field, body));
            }
            if let Some(inner) = container(field) {
                record(keyer, inner, entry.value, claim);
            }
        }
    }
}

/// Whether any entry has a digest. The first version of the runtime stored none for what is held.
pub fn is_recorded(claims: &Claims) -> bool {
    !claims.contents.is_empty() || claims.below.values().any(is_recorded)
}

/// Whether `live` is claimed with a content, and has another.
pub fn is_altered(keyer: Keyer, field: &'static Field, live: &Entry, claim: At) -> bool {
    let contents = claim.0.map_or(&[][..], |claim| &claim.contents);
    let matches = |body| contents.contains(&keyer.digest(field, body));
    if !claim.owns_entry(field) || contents.is_empty() || matches(live.body(field)) {
        return false;
    }
    // A container is owned field by field, so what others have set in it alters nothing of ours.
    let Some(object) = container(field) else { return true };
    let body = live.body(field);
    let is_ours = |name: &str| object.field(name).is_some_and(|inner| claim.owns_field(object, inner));
    !matches(
        body.entries().filter(|(name, _)| is_ours(name)).map(|(name, part)| (name, part.clone())).collect(),
    )
}

/// The names of the entries in `live` that are claimed with another content.
pub fn altered(
    keyer: Keyer,
    object: &'static ObjectType,
    live: &Value,
    claims: At,
    parent: &EntryName,
) -> Vec<EntryName> {
    let mut found = Vec::new();
    for field in object.remote_fields().filter(|field| field.shared && claims.get(&field.name).exists()) {
        let (value, claims) = (live.get(&field.name), claims.get(&field.name));
        if let Some(inner) = field.ty.as_object() {
            found.extend(altered(keyer, inner, value, claims, parent));
            continue;
        }
        for entry in keyer.entries(field, value) {
            let claim = claims.get(&entry.key);
            if is_altered(keyer, field, &entry, claim) {
                found.push(entry.name(field, parent));
            }
            if let Some(inner) = container(field).filter(|_| claim.exists()) {
                found.extend(altered(keyer, inner, entry.value, claim, &entry.name(field, parent)));
            }
        }
    }
    found
}
