//! Claims that a write of unknown outcome leaves behind.
//!
//! The write may never have added a key, or may have removed it, and another owner is then free to
//! take it. So such a claim carries a digest of the entry, and holds only for an entry that has it.

use super::claims::{At, Claims, ITSELF};
use super::entries::{Keyer, container, key_fields};
use crate::Value;
use crate::descriptor::{Field, ObjectType};

/// Under an entry's key, this holds the digests of the contents that the entry may have.
const CONTENTS: &str = "=";

/// Those of `claims` that `declared` speaks of, each entry with its content.
pub fn of(keyer: Keyer, object: &'static ObjectType, declared: &Value, claims: &Claims) -> Claims {
    let mut claims = Claims::of(keyer, object, declared).intersection(claims);
    add_digests(keyer, object, declared, &mut claims);
    claims
}

fn add_digests(keyer: Keyer, object: &'static ObjectType, declared: &Value, claims: &mut Claims) {
    for field in object.remote_fields().filter(|field| field.shared) {
        let (Some(claims), value) = (claims.0.get_mut(&field.name), declared.get(&field.name)) else {
            continue;
        };
        if let Some(inner) = field.ty.as_object() {
            add_digests(keyer, inner, value, claims);
            continue;
        }
        for entry in keyer.entries(field, value) {
            let Some(claim) = claims.0.get_mut(&entry.key) else { continue };
            // A bare key is also how state shows another's container that holds our children.
            let is_key = |name: &String| key_fields(field).any(|key| key.name == *name);
            let is_bare =
                container(field).is_some() && entry.body(field).entries().all(|(name, _)| is_key(name));
            if At(Some(claim)).owns_entry(field) && !is_bare {
                let digest = keyer.digest(field, &entry);
                claim.0.entry(CONTENTS.to_owned()).or_default().0.insert(digest, Claims::default());
            }
            if let Some(inner) = container(field) {
                add_digests(keyer, inner, entry.value, claim);
            }
        }
    }
}

/// The `doubtful` claims that `live` bears out, as plain claims.
pub fn confirmed(keyer: Keyer, object: &'static ObjectType, doubtful: &Claims, live: &Value) -> Claims {
    in_fields(keyer, object, doubtful, live, true)
}

fn in_fields(
    keyer: Keyer,
    object: &'static ObjectType,
    doubtful: &Claims,
    live: &Value,
    with_body: bool,
) -> Claims {
    let confirm = |field: &'static Field| {
        let (doubtful, live) = (doubtful.0.get(&field.name)?, live.get(&field.name));
        let claims = match field.ty.as_object() {
            _ if !field.shared => with_body.then(Claims::default),
            Some(inner) => confirmed(keyer, inner, doubtful, live).unless_empty(),
            None => in_entries(keyer, field, doubtful, live).unless_empty(),
        };
        Some((field.name.clone(), claims?))
    };
    Claims(object.remote_fields().filter_map(confirm).collect())
}

fn in_entries(keyer: Keyer, field: &'static Field, doubtful: &Claims, live: &Value) -> Claims {
    let confirmed = keyer.entries(field, live).into_iter().filter_map(|entry| {
        let doubtful = doubtful.0.get(&entry.key)?;
        let at = At(Some(doubtful));
        let is_ours = at.owns_entry(field) && at.get(CONTENTS).get(&keyer.digest(field, &entry)).exists();
        let Some(object) = container(field) else { return is_ours.then(|| (entry.key, Claims::default())) };
        let mut claims = in_fields(keyer, object, doubtful, entry.value, is_ours);
        claims.0.extend(is_ours.then(|| (ITSELF.to_owned(), Claims::default())));
        Some((entry.key, claims.unless_empty()?))
    });
    Claims(confirmed.collect())
}
