//! The life of a global or regional map.

use std::time::Duration;

use gclb_compute::{Client, Effect, ErrorKind, MapId, Operation};
use gclb_generated::RegionUrlMap;
use sutler::ownership::{Ownership, Policy};
use sutler::tracing::info;
use sutler::{Error, Result, Value};
use tokio::time::Instant;

use crate::address::{Reach, text};
use crate::call::{Call, MARGIN, Record, until};
use crate::change::{Change, UNTAINT, listed, policy, refusal};
use crate::check::Verdict;
use crate::reads::fresh;
use crate::writes::{Outcome, Request};
use crate::{Gclb, wire};

/// The most times that an operation is started which fails for a passing reason.
const MAX_OPERATIONS: u32 = 5;

/// The map that a create of these inputs sends.
pub fn new_map(id: &MapId, inputs: &Value) -> Result<Value> {
    let change = Change::new(id, &Ownership::of::<RegionUrlMap>(&Value::empty_map()), inputs);
    change.apply(&Value::empty_map()).map_err(|conflicts| refusal(id, conflicts))
}

/// All of a map, as the inputs of an import.
pub fn whole(id: &MapId, live: &Value) -> Record {
    let everything = Ownership::of::<RegionUrlMap>(&Value::empty_map()).importing();
    let view = everything.view(live, &Value::Null, Policy::default());
    record(id, wire::inputs(view, &Value::Null), live)
}

fn record(id: &MapId, inputs: Value, live: &Value) -> Record {
    Record { id: id.to_string(), inputs: wire::located(id, inputs, true), outputs: wire::outputs(id, live) }
}

/// Whether `live` is the map that the state is about, and not another of its name.
pub fn is_ours(id: &MapId, owner: &Ownership, state: &Record, live: &Value) -> bool {
    match (text(&state.outputs, "numericId"), text(&state.outputs, "creationTimestamp")) {
        (Some(number), _) => text(live, "id") == Some(number),
        (None, Some(created)) => text(live, "creationTimestamp") == Some(created),
        // The insert was never answered. Only the very map that it sent can be its result.
        (None, None) => {
            let mut insert = Change::new(id, owner, &state.inputs);
            insert.policy = Policy { exclusive: true, ..Policy::default() };
            insert.is_in(live)
        }
    }
}

fn already_exists(id: &MapId) -> Error {
    Error::at(
        "name",
        format!("{id} already exists. Import it to manage it here, or add to it with a routes resource."),
    )
}

impl Gclb {
    pub(crate) async fn create_map(&self, call: Call, reach: Reach, inputs: Value) -> Result<Record> {
        let id = self.locate(reach, &inputs, "name")?;
        let client = until(&self.client, call.deadline());
        let map = new_map(&id, &inputs)?.into();
        Verdict::of(&id, None, &map).passed()?;
        // If the insert went unanswered, a map that was there all along might pass for ours.
        if client.get(&id).await?.is_some() {
            return Err(already_exists(&id));
        }

        info!("creating {id}");
        let unfinished = |live: &Value| call.checkpoint(record(&id, inputs.clone(), live));
        let insert = || async {
            unfinished(&Value::Null);
            let operation = client.insert(&id, &map).await?;
            unfinished(&[("id", operation.target_id().into())].into_iter().collect());
            Ok(operation)
        };
        let operation = self.operate(&client, &id, insert).await.map_err(|error| {
            // Retries carry the request's id, so our own insert is never what already exists.
            let exists = error.kind() == ErrorKind::AlreadyExists;
            if exists || error.effect() == Effect::NotApplied {
                call.wrote_nothing();
            }
            if exists {
                already_exists(&id)
            } else {
                Error::from(error).context(format!("cannot create {id}"))
            }
        })?;
        written(&client, &id, operation.target_id(), inputs).await
    }

    pub(crate) async fn read_map(
        &self,
        call: Call,
        reach: Reach,
        id: &str,
        prior: Option<Record>,
    ) -> Result<Option<Record>> {
        let id = self.parse_id(reach, id)?;
        let Some(live) = self.reads.shared(&id).await? else { return Ok(None) };
        let Some(prior) = prior else { return Ok(Some(whole(&id, &live))) };
        if !is_ours(&id, call.ownership(), &prior, &live) {
            let advice = "Import it to manage it here, after a refresh has dropped the old one from state";
            call.warn(format!("{id} is not the map that this resource made. {advice}."));
            return Ok(None);
        }
        let view = call.ownership().view(&live, &prior.inputs, policy(&prior.inputs));
        Ok(Some(record(&id, wire::inputs(view, &prior.inputs), &live)))
    }

    pub(crate) async fn update_map(
        &self,
        call: Call,
        reach: Reach,
        prior: Record,
        inputs: Value,
    ) -> Result<Record> {
        let id = self.parse_id(reach, &prior.id)?;
        let client = until(&self.client, call.deadline());
        let number = match text(&prior.outputs, "numericId") {
            Some(number) => Some(number.to_owned()),
            None => fresh(&client, &id)
                .await?
                .filter(|live| is_ours(&id, call.ownership(), &prior, live))
                .and_then(|live| text(&live, "id").map(str::to_owned)),
        };
        if number.is_some() {
            let change = Change::new(&id, call.ownership(), &inputs);
            let request = Request { call: call.clone(), change, numeric_id: number.clone(), creating: None };
            // A fingerprint also fits a map that was made again with the same content.
            if let Outcome::Made { .. } = self.write(&id, request).await? {
                return written(&client, &id, number.as_deref(), inputs).await;
            }
        }
        // Pulumi follows a create that did not finish with an update.
        if text(&prior.outputs, "fingerprint").is_none() {
            return self.create_map(call, reach, inputs).await;
        }
        Err(vanished(&id))
    }

    pub(crate) async fn delete_map(&self, call: Call, reach: Reach, state: Record) -> Result<()> {
        let id = self.parse_id(reach, &state.id)?;
        match text(&state.inputs, "deletionPolicy") {
            Some("ABANDON") => return Ok(()),
            Some("PREVENT") => {
                return Err(Error::new(format!(
                    "{id} is not deleted, because its deletion policy is PREVENT"
                )));
            }
            _ => {}
        }
        let client = until(&self.client, call.deadline());
        let mut backoff = client.backoff();
        // Others may add entries while a failure is waited out, so each attempt looks again.
        while is_to_be_deleted(&call, &client, &id, &state).await? {
            info!("deleting {id}");
            let deleted = async { client.wait(&client.delete(&id).await?).await }.await;
            self.reads.forget(&id);
            self.plans.forget(&id);
            let Some(error) = deleted.err().filter(|error| error.kind() != ErrorKind::NotFound) else {
                break;
            };
            let fits = |delay: &Duration| Instant::now() + *delay + MARGIN < call.deadline();
            match backoff.next_delay(error.kind()).filter(fits) {
                Some(delay) if error.is_transient() => tokio::time::sleep(delay).await,
                _ => return Err(Error::from(error).context(format!("cannot delete {id}"))),
            }
        }
        Ok(())
    }

    pub(crate) async fn list_maps(&self, reach: Reach, query: Value) -> Result<Vec<Record>> {
        let scope = self.scope(reach, text(&query, "project"), text(&query, "region"))?;
        let maps = self.client.list(&scope, text(&query, "filter")).await?.into_iter().map(Value::from);
        maps.map(|live| Ok(whole(&scope.map(text(&live, "name").unwrap_or_default())?, &live))).collect()
    }

    /// Makes a change to a map that exists.
    pub(crate) async fn write(&self, id: &MapId, request: Request) -> Result<Outcome> {
        let outcome = self.writes.submit(id, request).await;
        self.plans.forget(id);
        outcome
    }

    /// Starts an operation and waits for it, again if it fails for a passing reason.
    pub(crate) async fn operate<F>(
        &self,
        client: &Client,
        id: &MapId,
        start: impl Fn() -> F,
    ) -> Result<Operation, gclb_compute::Error>
    where
        F: Future<Output = Result<Operation, gclb_compute::Error>>,
    {
        let mut backoff = client.backoff();
        let result = loop {
            let operation = match start().await {
                Ok(operation) => operation,
                Err(error) => break Err(error),
            };
            let Err(error) = client.wait(&operation).await else { break Ok(operation) };
            let can_repeat = error.is_transient() && error.effect() == Effect::NotApplied;
            match backoff.next_delay(error.kind()) {
                Some(delay) if can_repeat && backoff.failures() < MAX_OPERATIONS => {
                    tokio::time::sleep(delay).await
                }
                _ => break Err(error),
            }
        };
        self.reads.forget(id);
        self.plans.forget(id);
        result
    }
}

/// Whether the map of this state is still there. Fails if it may hold entries of others.
async fn is_to_be_deleted(call: &Call, client: &Client, id: &MapId, state: &Record) -> Result<bool> {
    let Some(live) = fresh(client, id).await? else { return Ok(false) };
    if !is_ours(id, call.ownership(), state, &live) {
        call.warn(format!(
            "{id} is not the map that this resource made, so it stays. Import it to manage it here."
        ));
        return Ok(false);
    }
    if state.inputs.get("forceDestroy").is_true() {
        return Ok(true);
    }
    let foreign = call.ownership().foreign(&live, &state.inputs);
    if !foreign.is_empty() {
        return Err(Error::new(format!(
            "{id} is not deleted, because it holds entries that this resource has not applied: {}. \
             Have their owners withdraw them, or apply `force_destroy = true` (Pulumi: `forceDestroy`) first. \
             {UNTAINT}.",
            listed(&foreign)
        )));
    }
    let altered = call.ownership().altered(&live, &state.inputs);
    if !altered.is_empty() {
        return Err(Error::new(format!(
            "{id} is not deleted, because these entries have changed since this resource wrote them, and may \
             be another owner's by now: {}. If they are not, apply `force_destroy = true` (Pulumi: \
             `forceDestroy`) first. {UNTAINT}.",
            listed(&altered)
        )));
    }
    Ok(true)
}

/// The state after a write to the map with this number.
async fn written(client: &Client, id: &MapId, number: Option<&str>, inputs: Value) -> Result<Record> {
    let live = fresh(client, id).await?.filter(|live| number.is_none() || text(live, "id") == number);
    Ok(record(id, inputs, &live.ok_or_else(|| vanished(id))?))
}

fn vanished(id: &MapId) -> Error {
    Error::new(format!(
        "{id} has been deleted, or replaced by another map of its name. Refresh and apply again, and import it if it exists."
    ))
}
