//! Checks a change before it is applied, on top of the changes that were planned before it.
//!
//! A plan fails only for what would fail the apply. Where the rest of the run could still put
//! things right, it warns, and the apply checks again.

mod memory;

use std::collections::HashSet;
use std::time::Duration;

use gclb_compute::MapId;
use sutler::ownership::{Conflict, EntryName};
use sutler::{Result, Value};

use crate::address::{Reach, text};
use crate::call::{Call, Record};
use crate::change::{Change, UNTAINT, listed, refusal, with_advice};
use crate::check::{Verdict, fail_with, traffic_taken};
use crate::reads::locked;
use crate::{Gclb, maps, routes, wire};
use memory::Planned;
pub use memory::{Plans, note_compared};

/// How long a plan waits for the API before it goes on without.
const PATIENCE: Duration = Duration::from_secs(10);
/// The engine plans resources side by side, so an entry's present owner may be a moment behind.
const SETTLING: Duration = Duration::from_millis(500);

/// One resource's change, as it is planned.
struct Proposal<'a> {
    call: &'a Call,
    id: &'a MapId,
    inputs: &'a Value,
    change: Change,
    role: Role,
}

enum Role {
    Owner,
    /// A routes resource.
    Guest {
        is_create: bool,
    },
}

enum Objection {
    Conflicts(Vec<Conflict>),
    Broken(sutler::Error),
}

impl Gclb {
    pub(crate) async fn plan_map(
        &self,
        call: Call,
        reach: Reach,
        prior: Option<Record>,
        inputs: Value,
    ) -> Result<()> {
        let id = self.locate(reach, &inputs, "name")?;
        if let Some(prior) = prior.filter(|prior| prior.id == id.to_string()) {
            let Some(live) = self.peek(&call, &id).await else { return Ok(()) };
            if maps::is_ours(&id, call.ownership(), &prior, &live) {
                let change = Change::new(&id, call.ownership(), &inputs);
                let proposal = Proposal { call: &call, id: &id, inputs: &inputs, change, role: Role::Owner };
                return self.review(proposal, &live).await;
            }
        }
        let map = maps::new_map(&id, &inputs)?;
        let verdict = Verdict::of(&id, None, &map.clone().into());
        // The inputs may build on another's matcher, in a map that the state has lost track of.
        verdict.passed().map_err(|error| match missing_matcher(&map, &Value::Null) {
            Some(name) => {
                let advice =
                    format!("Does {id} exist already, with {name}? Import it to keep it. {UNTAINT}.");
                with_advice(&error, &advice)
            }
            None => error,
        })?;
        verdict.doubts.into_iter().for_each(|doubt| call.warn(doubt));
        locked(&self.plans.planned).insert(id, Planned { map, base: Value::Null, declared: HashSet::new() });
        Ok(())
    }

    pub(crate) async fn plan_routes(&self, call: Call, prior: Option<Record>, inputs: Value) -> Result<()> {
        let id = self.locate(Reach::Either, &inputs, "urlMap")?;
        let is_new = locked(&self.plans.planned).get(&id).is_some_and(|planned| planned.base.is_null());
        let live = if is_new { Some(Value::Null.into()) } else { self.peek(&call, &id).await };
        let Some(live) = live else { return Ok(()) };
        if live.is_null() && !is_new {
            let lack = format!("{id} does not exist yet");
            return put_off(&call, prior.is_none(), lack);
        }
        let is_create = prior.is_none();
        let is_same_map = prior.is_some_and(|prior| text(&prior.outputs, "numericId") == text(&live, "id"));
        let owner = if is_same_map { call.ownership().clone() } else { routes::newcomer() };
        let change = Change::new(&id, &owner, &inputs);
        let role = Role::Guest { is_create };
        self.review(Proposal { call: &call, id: &id, inputs: &inputs, change, role }, &live).await
    }

    /// The live map, which is null if there is none. If the API cannot say, warns instead.
    async fn peek(&self, call: &Call, id: &MapId) -> Option<std::sync::Arc<Value>> {
        let cause = match tokio::time::timeout(PATIENCE, self.reads.shared(id)).await {
            Ok(Ok(live)) => return Some(live.unwrap_or_default()),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the API does not answer".to_owned(),
        };
        call.warn(format!("cannot read {id}, so the change is checked when it is applied: {cause}"));
        None
    }

    async fn review(&self, proposal: Proposal<'_>, live: &Value) -> Result<()> {
        let Proposal { call, id, .. } = proposal;
        let mut result = self.plans.add(&proposal, live);
        if matches!(result, Err(Objection::Conflicts(_))) {
            tokio::time::sleep(SETTLING).await;
            result = self.plans.add(&proposal, live);
        }
        match result {
            Ok(inherited) if !inherited.is_empty() && self.is_refused(id, live).await => {
                fail_with(&inherited)
            }
            Ok(inherited) => {
                inherited.into_iter().for_each(|fault| call.warn(fault));
                Ok(())
            }
            Err(Objection::Broken(error)) => Err(error),
            Err(Objection::Conflicts(conflicts)) => {
                if !self.plans.may_make_room(id, live, &proposal.change, proposal.inputs) {
                    return Err(refusal(id, conflicts));
                }
                let entries: Vec<EntryName> = conflicts.into_iter().map(|conflict| conflict.entry).collect();
                call.warn(format!(
                    "in {id}, a resource of this run still owns {}. The apply succeeds if that is destroyed first.",
                    listed(&entries)
                ));
                Ok(())
            }
        }
    }

    /// Whether the API says that it would not store the map as it is.
    async fn is_refused(&self, id: &MapId, live: &Value) -> bool {
        let answer = self.client.within(PATIENCE).validate(id, &live.clone().into(), &[]).await;
        answer.is_ok_and(|result| result["loadSucceeded"] == false || result["testPassed"] == false)
    }
}

impl Plans {
    /// Checks a proposal and keeps its result for the next. Returns the faults that it inherits.
    fn add(&self, proposal: &Proposal, live: &Value) -> Result<Vec<String>, Objection> {
        let Proposal { call, id, change, .. } = proposal;
        let mut all = locked(&self.planned);
        let base = live.get("fingerprint");
        if all.get(id).is_none_or(|planned| planned.base != *base) {
            // The new map was written meanwhile, and the apply has the last word.
            if live.is_null() {
                return Ok(Vec::new());
            }
            all.insert(
                (*id).clone(),
                Planned { map: live.clone(), base: base.clone(), declared: HashSet::new() },
            );
        }
        let planned = all.get_mut(id).expect("it was just looked up or inserted");
        if planned.declared.contains(&change.declared) {
            return Ok(Vec::new());
        }
        let merged = change.apply(&planned.map).map_err(Objection::Conflicts)?;
        if let Role::Guest { is_create } = proposal.role
            && let Some(name) = missing_matcher(&change.declared, &planned.map)
        {
            let lack = format!("{id} has no path matcher {name} yet");
            return put_off(call, is_create, lack).map(|()| Vec::new()).map_err(Objection::Broken);
        }
        warn_of_others_entries(proposal, &planned.map, &merged);
        if merged == planned.map {
            return Ok(Vec::new());
        }

        let after = merged.clone().into();
        let verdict = Verdict::of(id, Some(&planned.map), &after);
        verdict.passed().map_err(Objection::Broken)?;
        let foreign = change.owner.perhaps_applied(&change.declared).foreign(&planned.map, &change.declared);
        let taken = traffic_taken(id, &planned.map, &after, &foreign);
        verdict.doubts.into_iter().chain(taken).for_each(|warning| call.warn(warning));
        planned.map = merged;
        planned.declared.insert(change.declared.clone());
        Ok(verdict.inherited)
    }
}

/// Leaves to the apply something that routes need and that another resource may yet make. A
/// replacement cannot wait for that, since it withdraws the old routes before it finds out.
fn put_off(call: &Call, is_create: bool, lack: String) -> Result<()> {
    if is_create && !call.ownership().is_empty() {
        return Err(sutler::Error::at(
            "urlMap",
            format!(
                "{lack}, and these routes would be withdrawn from where they are now. If the name is right, apply what makes it first."
            ),
        ));
    }
    call.warn(format!("{lack}. The apply fails unless another resource makes it first."));
    Ok(())
}

/// A matcher that the declaration relies on and that neither it nor the map defines. A resource
/// whose inputs are not known yet may be about to add it.
fn missing_matcher<'a>(declared: &'a Value, map: &Value) -> Option<&'a Value> {
    let matchers = declared.get("pathMatchers").items();
    let has_rules =
        |matcher: &Value| !matcher.get("pathRules").is_empty() || !matcher.get("routeRules").is_empty();
    let (borrowed, own): (Vec<&Value>, Vec<&Value>) =
        matchers.iter().partition(|matcher| has_rules(matcher) && !wire::has_body(matcher));
    let defined: HashSet<&Value> =
        own.into_iter().chain(map.get("pathMatchers").items()).map(|matcher| matcher.get("name")).collect();
    let of_hosts = declared.get("hostRules").items().iter().map(|rule| rule.get("pathMatcher"));
    of_hosts
        .chain(borrowed.into_iter().map(|matcher| matcher.get("name")))
        .find(|name| !defined.contains(name))
}

/// Says what the engine's own display of the plan leaves out, or gets wrong.
fn warn_of_others_entries(Proposal { call, id, change, .. }: &Proposal, before: &Value, after: &Value) {
    let Change { owner, declared, policy, .. } = change;
    let warn = |what: &str, entries: Vec<EntryName>| {
        if !entries.is_empty() {
            call.warn(format!("in {id}, {what}: {}", listed(&entries)));
        }
    };
    if policy.exclusive {
        warn("`exclusive` removes these entries", owner.perhaps_applied(declared).foreign(before, declared));
    } else if owner.is_provisional() {
        let what = "imported entries that are not declared stay in the map, whatever the plan shows";
        warn(what, owner.applied(declared).foreign(after, declared));
    }
}
