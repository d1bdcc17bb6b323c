//! What one resource wants of a map.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use gclb_compute::MapId;
use sutler::ownership::{Conflict, ConflictKind, EntryName, Ownership, Policy};
use sutler::{Error, Failure, Path, Value};

use crate::wire;

/// The most entries that one message names.
const MAX_NAMED: usize = 20;

/// Terraform replaces a resource whose create failed, although others may have built on it since.
pub const UNTAINT: &str = "If it is being replaced only because it is tainted, `untaint` it instead";

/// A resource's declaration, and what it may change to get it.
#[derive(Clone)]
pub struct Change {
    pub owner: Ownership,
    pub declared: Value,
    pub policy: Policy,
    /// In a withdrawal, what other resources have adopted, which stays.
    adopted: Option<Ownership>,
}

pub fn policy(inputs: &Value) -> Policy {
    let flag = |name| inputs.get(name).is_true();
    Policy { adopt: flag("adopt"), exclusive: flag("exclusive"), release: flag("release") }
}

impl Change {
    pub fn new(id: &MapId, owner: &Ownership, inputs: &Value) -> Self {
        Self {
            owner: owner.clone(),
            declared: wire::declared(id, inputs),
            policy: policy(inputs),
            adopted: None,
        }
    }

    /// Takes back everything that `owner` holds, except what is `adopted`.
    pub fn withdrawal(owner: &Ownership, adopted: Option<Ownership>) -> Self {
        Self { owner: owner.clone(), declared: Value::empty_map(), policy: Policy::default(), adopted }
    }

    /// The map with the change made. It equals `live` if there is nothing to write.
    pub fn apply(&self, live: &Value) -> Result<Value, Vec<Conflict>> {
        let owner = self.owner_in(live);
        if let Some(adopted) = &self.adopted {
            let staying = adopted.view(live, &Value::Null, self.policy);
            return owner.union(adopted).merge(&staying, live, self.policy);
        }
        let mut merged = owner.merge(&self.declared, live, self.policy)?;
        if merged != *live {
            keep_one_default(&self.declared, &mut merged);
            wire::sort_route_rules(&mut merged);
        }
        Ok(merged)
    }

    /// The owner, without the hosts of matchers that have turned out to be someone else's. Such a
    /// host's rule says little more than the matcher's name, so its content cannot show whose it is.
    fn owner_in(&self, live: &Value) -> Cow<'_, Ownership> {
        let disputed = self.owner.disputed(live, &self.declared);
        let matchers = disputed.iter().filter_map(|entry| match &entry.0[..] {
            [step] if step.field == "pathMatchers" => Some(&step.key),
            _ => None,
        });
        let matchers: HashSet<&Value> = matchers.collect();
        if matchers.is_empty() {
            return Cow::Borrowed(&self.owner);
        }
        let rules = live.get("hostRules").items().iter();
        let mut rest = live.clone();
        rest.set(
            "hostRules",
            rules.filter(|rule| !matchers.contains(rule.get("pathMatcher"))).cloned().collect::<Value>(),
        );
        Cow::Owned(self.owner.within(&rest, &self.declared))
    }

    /// A warning of the entries that stay in `live` because nobody can tell whose they are.
    pub fn left_in_dispute(&self, id: &MapId, live: &Value) -> Option<String> {
        let disputed = self.owner.perhaps_applied(&self.declared).disputed(live, &self.declared);
        (!disputed.is_empty() && !self.policy.exclusive).then(|| {
            format!(
                "in {id}, these entries are not as this resource left them, so they stay: {}. \
                 If they are yours, declare them and set `adopt`.",
                listed(&disputed)
            )
        })
    }

    /// Whether `live` is as a write of this change would have left it.
    pub fn is_in(&self, live: &Value) -> bool {
        let written = Self { owner: self.owner.perhaps_applied(&self.declared), ..self.clone() };
        written.apply(live).is_ok_and(|merged| merged == *live)
    }
}

/// A default service and weighted default backends exclude each other, which the schema cannot say
/// of fields at different depths. In the map and in each matcher, the declared one wins.
fn keep_one_default(declared: &Value, merged: &mut Value) {
    const WEIGHTED: &str = "weightedBackendServices";
    let has_service = !declared.get("defaultService").is_null();
    let has_weights = !declared.get("defaultRouteAction").get(WEIGHTED).is_empty();
    if has_weights && !has_service {
        merged.remove("defaultService");
    } else if has_service && !has_weights {
        merged.edit("defaultRouteAction", |action| {
            if !action.remove(WEIGHTED).is_null() && action.is_empty() {
                *action = Value::Null;
            }
        });
    }
    let ours: HashMap<&Value, &Value> =
        declared.get("pathMatchers").items().iter().map(|matcher| (matcher.get("name"), matcher)).collect();
    merged.edit("pathMatchers", |matchers| {
        for matcher in matchers.items_mut() {
            if let Some(declared) = ours.get(matcher.get("name")) {
                keep_one_default(declared, matcher);
            }
        }
    });
}

/// Reports conflicts, each with the way out.
pub fn refusal(id: &MapId, conflicts: Vec<Conflict>) -> Error {
    let explain = |conflict: Conflict| {
        let advice = match conflict.kind {
            ConflictKind::Taken { .. } => "Set `adopt` to take it over".to_owned(),
            ConflictKind::Occupied(_) => {
                format!("Withdraw those first, or set `release` to leave it in the map. {UNTAINT}")
            }
            ConflictKind::Altered { .. } => {
                "In an update, set `adopt` to remove it all the same, or `release` to leave it".to_owned()
            }
        };
        let reason = format!("in {id}, {conflict}. {advice}.");
        Failure::new(conflict.path, reason)
    };
    Error::unless_empty(conflicts.into_iter().map(explain).collect())
        .expect_err("a merge fails with a conflict")
}

/// The error, followed by what to do about it.
pub fn with_advice(error: &Error, advice: &str) -> Error {
    let failures = error.failures().iter().cloned().chain([Failure::new(Path::default(), advice)]);
    Error::unless_empty(failures.collect()).expect_err("the advice is there")
}

/// Entries, for a message.
pub fn listed(entries: &[EntryName]) -> String {
    let mut names: Vec<String> = entries.iter().take(MAX_NAMED).map(EntryName::to_string).collect();
    if entries.len() > MAX_NAMED {
        names.push(format!("and {} more", entries.len() - MAX_NAMED));
    }
    names.join(", ")
}
