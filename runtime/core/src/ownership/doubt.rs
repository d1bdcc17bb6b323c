//! Claims that a write of unknown outcome leaves behind.
//!
//! The write may never have added a key, or may have removed it, and another owner is then free to
//! take it. So such a claim carries a digest of the entry, and holds only for an entry that has it.

use super::EntryName;
use super::claims::{At, Claims, ITSELF};
use super::contents;
use super::entries::{Keyer, container};
use crate::Value;
use crate::descriptor::{Field, ObjectType};

/// Those of `claims` that `declared` speaks of, each entry with its content.
pub fn of(keyer: Keyer, object: &'static ObjectType, declared: &Value, claims: &Claims) -> Claims {
    let mut claims = Claims::of(keyer, object, declared).intersection(claims);
    contents::record(keyer, object, declared, &mut claims);
    claims
}

/// As [`confirmed`], for entries that went, or were to go, in one write.
///
/// If one of them now has another content, that write took effect. The rest are then someone
/// else's too, however much they look like ours: whoever takes over a host often words its rule alike.
pub fn confirmed_together(keyer: Keyer, object: &'static ObjectType, gone: &Claims, live: &Value) -> Claims {
    let is_intact = contents::altered(keyer, object, live, At(Some(gone)), &EntryName::default()).is_empty();
    if is_intact { confirmed(keyer, object, gone, live) } else { Claims::default() }
}

/// The `doubtful` claims that `live` bears out, each entry with the content that it has there.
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
        let (doubtful, live) = (doubtful.below.get(&field.name)?, live.get(&field.name));
        let claims = match field.ty.as_object() {
            _ if !field.shared => with_body.then(Claims::default),
            Some(inner) => confirmed(keyer, inner, doubtful, live).unless_empty(),
            None => in_entries(keyer, field, doubtful, live).unless_empty(),
        };
        Some((field.name.clone(), claims?))
    };
    object.remote_fields().filter_map(confirm).collect()
}

fn in_entries(keyer: Keyer, field: &'static Field, doubtful: &Claims, live: &Value) -> Claims {
    let confirmed = keyer.entries(field, live).into_iter().filter_map(|entry| {
        let doubtful = doubtful.below.get(&entry.key)?;
        let at = At(Some(doubtful));
        let digest = keyer.digest(field, entry.body(field));
        let is_ours = at.owns_entry(field) && doubtful.contents.contains(&digest);
        let mut claims = Claims::default();
        if let Some(object) = container(field) {
            claims = in_fields(keyer, object, doubtful, entry.value, is_ours);
            claims.below.extend(is_ours.then(|| (ITSELF.to_owned(), Claims::default())));
        }
        claims.contents.extend(is_ours.then_some(digest));
        Some((entry.key, claims.unless_empty()?))
    });
    confirmed.collect()
}
