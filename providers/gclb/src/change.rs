//! What one resource wants of a map.

use gclb_compute::MapId;
use sutler::ownership::{Conflict, ConflictKind, EntryName, Ownership, Policy};
use sutler::{Error, Failure, Value};

use crate::wire;

/// The most entries that one message names.
const MAX_NAMED: usize = 20;

/// A resource's declaration, and what it may change to get it.
#[derive(Clone)]
pub struct Change {
    pub owner: Ownership,
    pub declared: Value,
    pub policy: Policy,
}

pub fn policy(inputs: &Value) -> Policy {
    let flag = |name| inputs.get(name).is_true();
    Policy { adopt: flag("adopt"), exclusive: flag("exclusive"), release: flag("release") }
}

impl Change {
    pub fn new(id: &MapId, owner: &Ownership, inputs: &Value) -> Self {
        Self { owner: owner.clone(), declared: wire::declared(id, inputs), policy: policy(inputs) }
    }

    /// Takes back everything that `owner` holds.
    pub fn withdrawal(owner: &Ownership) -> Self {
        Self { owner: owner.clone(), declared: Value::empty_map(), policy: Policy::default() }
    }

    /// The map with the change made. It equals `live` if there is nothing to write.
    pub fn apply(&self, live: &Value) -> Result<Value, Vec<Conflict>> {
        let mut merged = self.owner.merge(&self.declared, live, self.policy)?;
        if merged != *live {
            wire::sort_route_rules(&mut merged);
        }
        Ok(merged)
    }

    /// Whether `live` is as a write of this change would have left it.
    pub fn is_in(&self, live: &Value) -> bool {
        let written = Self { owner: self.owner.perhaps_applied(&self.declared), ..self.clone() };
        written.apply(live).is_ok_and(|merged| merged == *live)
    }
}

/// Reports conflicts, each with the way out.
pub fn refusal(id: &MapId, conflicts: Vec<Conflict>) -> Error {
    let explain = |conflict: Conflict| {
        let advice = match conflict.kind {
            ConflictKind::Taken { .. } => "Set `adopt` to take it over",
            ConflictKind::Occupied(_) => "Withdraw those first, or set `release` to leave it in the map",
        };
        let reason = format!("in {id}, {conflict}. {advice}.");
        Failure::new(conflict.path, reason)
    };
    Error::unless_empty(conflicts.into_iter().map(explain).collect())
        .expect_err("a merge fails with a conflict")
}

/// Entries, for a message.
pub fn listed(entries: &[EntryName]) -> String {
    let mut names: Vec<String> = entries.iter().take(MAX_NAMED).map(EntryName::to_string).collect();
    if entries.len() > MAX_NAMED {
        names.push(format!("and {} more", entries.len() - MAX_NAMED));
    }
    names.join(", ")
}
