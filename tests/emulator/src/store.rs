//! The resources that exist, and the conditions under which they may change.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;

use crate::error::{ApiError, to_bytes};
use crate::request::{Address, describe};
use crate::{LINK_BASE, normalise};

/// One change to a stored resource.
#[derive(Clone, Debug)]
pub struct Commit {
    /// The resource's path.
    pub path: String,
    /// The resource beforehand, if it existed.
    pub before: Option<Arc<Value>>,
    /// The resource afterwards, unless it was deleted.
    pub after: Option<Arc<Value>>,
    /// Whether a test handle or a fault made the change, rather than a request.
    pub outsider: bool,
}

/// What a write asks for. Content is already normalised and valid.
pub(crate) enum Change {
    Create { id: u64, content: Value },
    Replace { fingerprint: Value, content: Value },
    Delete,
    Invalidate(Value),
}

pub(crate) struct Stored {
    pub value: Arc<Value>,
    /// Serialised once, since reads outnumber writes.
    pub json: Bytes,
}

#[derive(Default)]
pub(crate) struct Store {
    resources: BTreeMap<String, Stored>,
    ids_issued: u64,
    pub record: bool,
    pub commits: Vec<Commit>,
    pub invalidations: Vec<(String, Value)>,
}

impl Store {
    /// A fresh id, too large for a double to hold, as Google's are.
    pub fn next_id(&mut self) -> u64 {
        self.ids_issued += 1;
        7_000_000_000_000_000_000 + self.ids_issued
    }

    pub fn get(&self, path: &str) -> Result<&Stored, ApiError> {
        self.resources.get(path).ok_or_else(|| ApiError::not_found(path))
    }

    /// The resources whose path starts with `prefix`, in order of path.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.resources
            .range(prefix.to_owned()..)
            .take_while(move |(path, _)| path.starts_with(prefix))
            .map(|(path, stored)| (path.as_str(), &*stored.value))
    }

    /// Whether `change` could be made now. Asked on acceptance, and again on completion.
    pub fn check(&self, path: &str, change: &Change) -> Result<(), ApiError> {
        match change {
            Change::Create { .. } if self.resources.contains_key(path) => Err(ApiError::already_exists(path)),
            Change::Create { content, .. } => self.check_proxied_map(content),
            Change::Replace { fingerprint, content } => {
                if self.get(path)?.value["fingerprint"] != *fingerprint {
                    return Err(ApiError::stale_fingerprint());
                }
                self.check_proxied_map(content)
            }
            Change::Delete => self.check_unused(path),
            Change::Invalidate(_) => self.get(path).map(drop),
        }
    }

    fn check_proxied_map(&self, content: &Value) -> Result<(), ApiError> {
        match content["urlMap"].as_str() {
            Some(link) => self.get(link.trim_start_matches(LINK_BASE)).map(drop),
            None => Ok(()),
        }
    }

    fn check_unused(&self, path: &str) -> Result<(), ApiError> {
        self.get(path)?;
        let address = Address::of(path);
        let link = format!("{LINK_BASE}{path}");
        // No map uses another, so deleting one need not search the rest.
        let mut candidates =
            self.under("").filter(|(user, _)| Address::of(user).collection != address.collection);
        match candidates.find(|(_, value)| normalise::refers_to(value, &link)) {
            Some((user, _)) => {
                let (noun, _) = describe(address.collection).unwrap_or_default();
                Err(ApiError::in_use(noun, path, user))
            }
            None => Ok(()),
        }
    }

    pub fn apply(&mut self, path: &str, change: Change) -> Result<(), ApiError> {
        self.check(path, &change)?;
        match change {
            Change::Create { id, content } => self.put(path, content, id, false),
            Change::Replace { content, .. } => self.put(path, content, 0, false),
            Change::Delete => self.set(path, None, false),
            Change::Invalidate(rule) => self.invalidations.push((path.to_owned(), rule)),
        }
        Ok(())
    }

    /// Stores `body` without asking whether the API would.
    pub fn put_as_outsider(&mut self, path: &str, body: Value) {
        let id = self.next_id();
        self.put(path, normalise::content(path, body), id, true);
    }

    pub fn restore(&mut self, path: &str, resource: Value) {
        self.set(path, Some(Arc::new(resource)), true);
    }

    pub fn delete_as_outsider(&mut self, path: &str) {
        self.set(path, None, true);
    }

    fn put(&mut self, path: &str, content: Value, id_if_new: u64, outsider: bool) {
        let (id, created) = match self.resources.get(path) {
            Some(old) => (old.value["id"].clone(), old.value["creationTimestamp"].clone()),
            None => (id_if_new.to_string().into(), normalise::timestamp()),
        };
        let resource = normalise::stamp(path, content, id, created);
        self.set(path, Some(Arc::new(resource)), outsider);
    }

    fn set(&mut self, path: &str, after: Option<Arc<Value>>, outsider: bool) {
        let old = match after.clone() {
            Some(value) => {
                let json = to_bytes(&value);
                self.resources.insert(path.to_owned(), Stored { value, json })
            }
            None => self.resources.remove(path),
        };
        if self.record {
            let before = old.map(|old| old.value);
            self.commits.push(Commit { path: path.to_owned(), before, after, outsider });
        }
    }
}
