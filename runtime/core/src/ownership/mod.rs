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
mod conflict;
mod contents;
mod doubt;
mod entries;
mod grouped;
mod merge;
mod overlay;
mod view;

use std::borrow::Cow;
use std::collections::HashSet;

use claims::{At, Claims};
pub use conflict::{Conflict, ConflictKind, EntryName, EntryStep};
use entries::Keyer;

use crate::Value;
use crate::descriptor::{Link, ObjectType};
use crate::typed::Object;

/// How a merge treats entries that the resource does not own, or no longer declares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// Take over a declared entry that exists and belongs to someone else, and remove an owned one
    /// even if it has been altered.
    pub adopt: bool,
    /// Own everything: remove whatever is not declared.
    pub exclusive: bool,
    /// Leave what is no longer declared in place, for another owner.
    pub release: bool,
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
    /// Each is the entries that one such write was to remove, or that one read found missing. They
    /// are held only while none of them has another content.
    gone: Vec<Claims>,
    importing: bool,
}

impl Ownership {
    /// Owns nothing of a resource with these inputs.
    pub fn nothing(object: Link<&'static ObjectType>) -> Self {
        Self { object, held: None, offered: None, doubtful: None, gone: Vec::new(), importing: false }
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

    /// The same with the content that the entries have in `written`, unless it has their content
    /// already. From then on, an entry that has another is not removed.
    pub fn with_contents(mut self, written: &Value) -> Self {
        if let Some(held) = self.held.as_mut().filter(|held| !contents::is_recorded(held)) {
            contents::record(Keyer::new(written), self.object.get(), written, held);
        }
        self
    }

    /// The ownership after a write of `declared` over `before` whose outcome is unknown.
    ///
    /// An entry that the write adds or removes may be absent, and so free for others to take. It
    /// counts as owned only while it has the content that this resource gave it. `before` is shown
    /// to the author's equivalence functions.
    pub fn in_doubt(&self, before: &Value, declared: &Value) -> Self {
        let (object, keyer) = (self.object.get(), Keyer::new(before));
        let Some(claims) = self.claims(declared) else { return self.clone() };
        let mut old = self.clone().with_contents(before).held;
        let removed = old.as_mut().map(|old| old.split_off(object, At(Some(&claims))));
        let both = Claims::union(old, Some(doubt::of(keyer, object, declared, &claims)));
        Self {
            held: self.held.as_ref().map(|held| doubt::of(keyer, object, declared, held)),
            doubtful: Claims::union(self.doubtful.clone(), both),
            gone: self.gone_with(removed),
            ..self.clone()
        }
    }

    /// The ownership after a read has found `seen`. What was in doubt and is there is owned outright.
    /// What is missing is free for others to take, and so counts only if it returns as it was.
    pub fn confirmed(&self, seen: &Value) -> Self {
        let (mut held, present) = (self.held_in(seen, seen).into_owned(), self.claims(seen));
        let missing = held.as_mut().map(|held| held.split_off(self.object.get(), At(present.as_ref())));
        let (offered, doubtful) = (self.offered.clone(), self.doubtful.clone());
        Self { held, offered, doubtful, gone: self.gone_with(missing), ..*self }
    }

    /// What is owned of `part` of a live object, and no claim on any other entry, even in doubt.
    pub fn within(&self, part: &Value, inputs: &Value) -> Self {
        let (mut held, object) = (self.held_in(part, inputs).into_owned(), self.object.get());
        if let Some(held) = &mut held {
            held.split_off(object, At(Some(&Claims::of(Keyer::new(inputs), object, part))));
        }
        Self { held, doubtful: None, gone: Vec::new(), ..self.clone() }
    }

    fn gone_with(&self, more: Option<Claims>) -> Vec<Claims> {
        let more = more.and_then(Claims::unless_empty).filter(|more| !self.gone.contains(more));
        self.gone.iter().cloned().chain(more).collect()
    }

    fn is_certain(&self) -> bool {
        self.doubtful.is_none() && self.gone.is_empty()
    }

    fn held_in(&self, live: &Value, inputs: &Value) -> Cow<'_, Option<Claims>> {
        if self.is_certain() {
            return Cow::Borrowed(&self.held);
        }
        let (object, keyer) = (self.object.get(), Keyer::new(inputs));
        let singly = self.doubtful.iter().map(|doubtful| doubt::confirmed(keyer, object, doubtful, live));
        let together = self.gone.iter().map(|gone| doubt::confirmed_together(keyer, object, gone, live));
        Cow::Owned(singly.chain(together).map(Some).fold(self.held.clone(), Claims::union))
    }

    /// The owned entries in `live` that are not as the resource wrote them, and so may be someone
    /// else's by now. Like [foreign](Self::foreign) ones, they are a reason not to delete the object.
    pub fn altered(&self, live: &Value, inputs: &Value) -> Vec<EntryName> {
        let held = self.held_in(live, inputs);
        let claims = At(held.as_ref().as_ref());
        contents::altered(Keyer::new(inputs), self.object.get(), live, claims, &EntryName::default())
    }

    /// The entries in `live` that a write of unknown outcome was about, or that went missing, and
    /// that now have another content. They count as someone else's.
    pub fn disputed(&self, live: &Value, inputs: &Value) -> Vec<EntryName> {
        if self.is_certain() {
            return Vec::new();
        }
        let in_doubt = self.doubtful.iter().chain(&self.gone).cloned().map(Some);
        let at_most = Self { held: in_doubt.fold(self.held.clone(), Claims::union), ..self.clone() };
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
        Self { held, offered, doubtful, gone: [&self.gone[..], &other.gone].concat(), ..self.clone() }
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
        let gone: Value = self.gone.iter().map(Claims::to_value).collect();
        record.set("gone", (!gone.is_empty()).then_some(gone));
    }

    /// Reads what [`Self::store`] wrote.
    pub fn restore(object: Link<&'static ObjectType>, record: &Value) -> Self {
        let read = |key| record.get(key).as_map().map(|_| Claims::from_value(record.get(key)));
        Self {
            object,
            held: read("owned"),
            offered: read("offered"),
            doubtful: read("doubtful"),
            gone: record.get("gone").items().iter().map(Claims::from_value).collect(),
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
