//! Shared ownership: a resource changes only what it declared.
//!
//! What a resource owns is what it last applied, kept apart from its refreshed state. A handler
//! reads the live object as raw JSON and then calls [`Ownership::view`] in `read`, or
//! [`Ownership::merge`] before a write.
//!
//! The unit of ownership in a `shared` collection is the entry: one item of a set, one key of a
//! keyed list or map, one member of a grouped list. The resource's own object, and any entry that
//! holds a shared collection itself, is owned field by field.

mod claims;
mod doubt;
mod entries;
mod grouped;
mod merge;
mod overlay;
mod view;

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use claims::Claims;
use entries::Keyer;

use crate::descriptor::{Link, ObjectType};
use crate::typed::Object;
use crate::{Failure, Path, Value};

/// How a merge treats entries that the resource does not own, or no longer declares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// Take over a declared entry that exists and belongs to someone else.
    pub adopt: bool,
    /// Own everything: remove whatever is not declared.
    pub exclusive: bool,
    /// Leave what is no longer declared in place, for another owner.
    pub release: bool,
}

/// One step in the name of an entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntryStep {
    /// The shared field, by its name in the schema.
    pub field: &'static str,
    /// The entry's key as it is spelled: a member, a map key, a key field's value, or a list of
    /// several key fields' values.
    pub key: Value,
}

/// An entry of a shared collection, with the entries that hold it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct EntryName(pub Vec<EntryStep>);

impl fmt::Display for EntryName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps: Vec<String> = self.0.iter().map(|step| format!("{}[{}]", step.field, step.key)).collect();
        f.write_str(&steps.join("."))
    }
}

/// Why a merge cannot go ahead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The entry.
    pub entry: EntryName,
    /// Where the inputs declare it, or the collection that no longer does.
    pub path: Path,
    /// What is wrong.
    pub kind: ConflictKind,
}

/// The two ways in which owners collide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConflictKind {
    /// The entry is declared, but exists and is someone else's.
    Taken {
        /// What the inputs say.
        declared: Value,
        /// What the live object says.
        live: Value,
    },
    /// The entry is no longer declared, but holds these entries of other owners.
    Occupied(Vec<EntryName>),
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ConflictKind::Taken { declared, live } => {
                write!(
                    f,
                    "{} already exists and is not owned by this resource: it is {live}, and is declared as {declared}",
                    self.entry
                )
            }
            ConflictKind::Occupied(others) => {
                let others: Vec<String> = others.iter().map(EntryName::to_string).collect();
                write!(
                    f,
                    "{} cannot be removed while it holds entries of other owners: {}",
                    self.entry,
                    others.join(", ")
                )
            }
        }
    }
}

impl From<Conflict> for Failure {
    fn from(conflict: Conflict) -> Self {
        let reason = conflict.to_string();
        Self::new(conflict.path, reason)
    }
}

/// What one resource owns. It holds names, keys and digests, never values.
#[derive(Clone, Debug)]
pub struct Ownership {
    object: Link<&'static ObjectType>,
    held: Option<Claims>,
    /// Seen in an import: declaring it takes it, and leaving it out releases it.
    offered: Option<Claims>,
    /// Left by writes of unknown outcome: held only where the live entry has the recorded content.
    doubtful: Option<Claims>,
    importing: bool,
}

impl Ownership {
    /// Owns nothing of a resource with these inputs.
    pub fn nothing(object: Link<&'static ObjectType>) -> Self {
        Self { object, held: None, offered: None, doubtful: None, importing: false }
    }

    /// What a resource of type `R` owns once it has applied `declared`.
    pub fn of<R: Object>(declared: &Value) -> Self {
        Self::nothing(Link::Code(R::descriptor)).applied(declared)
    }

    /// The same during an import, when [`Self::view`] shows everything.
    pub fn importing(self) -> Self {
        Self { importing: true, ..self }
    }

    fn claims(&self, declared: &Value) -> Option<Claims> {
        let object = self.object.get();
        object.is_shared().then(|| Claims::of(Keyer::new(declared), object, declared))
    }

    /// The ownership after `declared` has been applied.
    pub fn applied(&self, declared: &Value) -> Self {
        Self { held: self.claims(declared), ..Self::nothing(self.object) }
    }

    /// The ownership after a write of `declared` over `before` whose outcome is unknown.
    ///
    /// An entry that the write adds or removes may be absent, and so free for others to take. It
    /// counts as owned only while it has the content that this resource gave it. `before` is shown
    /// to the author's equivalence functions.
    pub fn in_doubt(&self, before: &Value, declared: &Value) -> Self {
        let (object, keyer) = (self.object.get(), Keyer::new(before));
        let Some(claims) = self.claims(declared) else { return self.clone() };
        let old = self
            .held
            .as_ref()
            .map(|held| doubt::of(keyer, object, &view::owned(keyer, object, before, Some(held)), held));
        let both = Claims::union(old, Some(doubt::of(keyer, object, declared, &claims)));
        Self {
            held: self.held.as_ref().map(|held| held.intersection(&claims)),
            doubtful: Claims::union(self.doubtful.clone(), both),
            ..self.clone()
        }
    }

    /// The ownership after a read has found `seen`. What was in doubt and is there is owned outright.
    pub fn confirmed(&self, seen: &Value) -> Self {
        Self { held: self.held_in(seen, seen).into_owned(), ..self.clone() }
    }

    fn held_in(&self, live: &Value, inputs: &Value) -> Cow<'_, Option<Claims>> {
        let Some(doubtful) = &self.doubtful else { return Cow::Borrowed(&self.held) };
        let confirmed = doubt::confirmed(Keyer::new(inputs), self.object.get(), doubtful, live);
        Cow::Owned(Claims::union(self.held.clone(), Some(confirmed)))
    }

    /// The entries in `live` that a write of unknown outcome was about, and that now have another
    /// content. They count as someone else's.
    pub fn disputed(&self, live: &Value, inputs: &Value) -> Vec<EntryName> {
        if self.doubtful.is_none() {
            return Vec::new();
        }
        let at_most = Self { held: Claims::union(self.held.clone(), self.doubtful.clone()), ..self.clone() };
        let never_ours: HashSet<EntryName> = at_most.foreign(live, inputs).into_iter().collect();
        self.foreign(live, inputs).into_iter().filter(|entry| !never_ours.contains(entry)).collect()
    }

    /// What is owned now together with all that `declared` names, whatever its content.
    pub fn perhaps_applied(&self, declared: &Value) -> Self {
        Self { held: Claims::union(self.held.clone(), self.claims(declared)), ..self.clone() }
    }

    /// The ownership after an import that found `inputs`.
    pub fn imported(&self, inputs: &Value) -> Self {
        Self { offered: self.claims(inputs), ..Self::nothing(self.object) }
    }

    /// Whether the resource has applied nothing. A planned create that owns something is the second
    /// half of a replacement.
    pub fn is_empty(&self) -> bool {
        self.held.as_ref().is_none_or(|held| *held == Claims::default())
    }

    /// Whether the resource was imported and has not been applied since.
    pub fn is_provisional(&self) -> bool {
        self.offered.is_some()
    }

    /// What either of two resources owns.
    pub fn union(&self, other: &Self) -> Self {
        let (held, offered) = (
            Claims::union(self.held.clone(), other.held.clone()),
            Claims::union(self.offered.clone(), other.offered.clone()),
        );
        let doubtful = Claims::union(self.doubtful.clone(), other.doubtful.clone());
        Self { held, offered, doubtful, ..self.clone() }
    }

    /// The owned part of `live`, without local fields. `inputs` is shown
    /// to the author's equivalence functions.
    pub fn view(&self, live: &Value, inputs: &Value, policy: Policy) -> Value {
        let held = self.held_in(live, inputs);
        let visible = match (&*held, &self.offered) {
            (Some(held), None) => Cow::Borrowed(held),
            (held, offered) => Cow::Owned(Claims::union(held.clone(), offered.clone()).unwrap_or_default()),
        };
        let claims = (!self.importing && !policy.exclusive).then_some(&*visible);
        view::owned(Keyer::new(inputs), self.object.get(), live, claims)
    }

    /// The entries in `live` that the resource has not applied.
    pub fn foreign(&self, live: &Value, inputs: &Value) -> Vec<EntryName> {
        let mut found = Vec::new();
        view::foreign(
            Keyer::new(inputs),
            self.object.get(),
            live,
            self.held_in(live, inputs).as_ref().as_ref(),
            &EntryName::default(),
            &mut found,
        );
        found
    }

    /// `live` with `declared` in it, and without what was owned and is no longer declared.
    ///
    /// Everything else stays as it is, in its order and with its unmodelled properties; new entries
    /// are appended. The result equals `live` if there is nothing to write. To withdraw, declare an
    /// empty object.
    pub fn merge(&self, declared: &Value, live: &Value, policy: Policy) -> Result<Value, Vec<Conflict>> {
        merge::merge(self, declared, live, policy)
    }

    /// Adds what is owned to a stored record.
    pub fn store(&self, record: &mut Value) {
        record.set("owned", self.held.as_ref().map(Claims::to_value));
        record.set("offered", self.offered.as_ref().map(Claims::to_value));
        record.set("doubtful", self.doubtful.as_ref().map(Claims::to_value));
    }

    /// Reads what [`Self::store`] wrote.
    pub fn restore(object: Link<&'static ObjectType>, record: &Value) -> Self {
        let read = |key| record.get(key).as_map().map(|_| Claims::from_value(record.get(key)));
        Self {
            object,
            held: read("owned"),
            offered: read("offered"),
            doubtful: read("doubtful"),
            importing: false,
        }
    }
}

impl ObjectType {
    /// Whether others may add to any of its fields.
    pub fn is_shared(&self) -> bool {
        self.fields.iter().any(|field| field.shared)
    }

    /// The fields that the remote object has.
    fn remote_fields(&self) -> impl Iterator<Item = &crate::descriptor::Field> {
        self.fields.iter().filter(|field| !field.local)
    }
}
