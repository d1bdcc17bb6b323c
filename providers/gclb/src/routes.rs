//! The life of the entries that a routes resource keeps in someone else's map.

use std::collections::HashMap;
use std::sync::Mutex;

use gclb_compute::MapId;
use gclb_generated::UrlMapRoutes;
use sutler::ownership::{Ownership, Policy};
use sutler::{Error, Result, Value};

use crate::address::{Reach, text};
use crate::call::{Call, Record};
use crate::change::Change;
use crate::reads::locked;
use crate::writes::{Outcome, Request};
use crate::{Gclb, wire};

/// What a routes resource owns of a map that it has never written to.
pub fn newcomer() -> Ownership {
    Ownership::of::<UrlMapRoutes>(&Value::empty_map())
}

fn record(id: &MapId, inputs: Value, number: &str) -> Record {
    let mut outputs = wire::outputs(id, &Value::Null);
    outputs.set("numericId", number);
    Record { id: id.to_string(), inputs: wire::located(id, inputs, false), outputs }
}

fn numeric_id(state: &Record) -> Option<String> {
    text(&state.outputs, "numericId").map(str::to_owned)
}

/// What new routes resources have adopted in this run, by map.
///
/// An engine that renames or replaces a resource may create the new one and then destroy the old,
/// which must not take the adopted entries with it.
#[derive(Default)]
pub struct Adoptions(Mutex<HashMap<MapId, Ownership>>);

impl Adoptions {
    fn note(&self, id: &MapId, inputs: &Value) {
        let mut all = locked(&self.0);
        let adopted = all.entry(id.clone()).or_insert_with(newcomer);
        *adopted = adopted.perhaps_applied(inputs);
    }

    fn of(&self, id: &MapId) -> Option<Ownership> {
        locked(&self.0).get(id).cloned()
    }
}

impl Gclb {
    pub(crate) async fn create_routes(&self, call: Call, inputs: Value) -> Result<Record> {
        let id = self.locate(Reach::Either, &inputs, "urlMap")?;
        let change = Change::new(&id, &newcomer(), &inputs);
        if change.policy.adopt {
            self.adoptions.note(&id, &inputs);
        }
        let creating = Some(record(&id, inputs.clone(), ""));
        match self.write(&id, Request { call, change, numeric_id: None, creating }).await? {
            Outcome::Made { numeric_id } => Ok(record(&id, inputs, &numeric_id)),
            Outcome::Gone => Err(Error::at("urlMap", format!("{id} does not exist"))),
        }
    }

    pub(crate) async fn read_routes(
        &self,
        call: Call,
        id: &str,
        prior: Option<Record>,
    ) -> Result<Option<Record>> {
        let id = self.parse_id(Reach::Either, id)?;
        let Some(live) = self.reads.shared(&id).await? else { return Ok(None) };
        let number = text(&live, "id").unwrap_or_default();
        let inputs = match prior {
            // The entries went with the earlier map. Any that look like them are someone else's.
            Some(prior) if numeric_id(&prior).is_some_and(|ours| ours != number) => return Ok(None),
            Some(prior) => prior.inputs,
            None => [("urlMap", id.to_string().into())].into_iter().collect(),
        };
        self.plans.note_refreshed(&id, call.ownership());
        let view = call.ownership().view(&live, &inputs, Policy::default());
        Ok(Some(record(&id, wire::inputs(view, &inputs), number)))
    }

    pub(crate) async fn update_routes(&self, call: Call, prior: Record, inputs: Value) -> Result<Record> {
        let id = self.parse_id(Reach::Either, &prior.id)?;
        let change = Change::new(&id, call.ownership(), &inputs);
        let request = Request { call: call.clone(), change, numeric_id: numeric_id(&prior), creating: None };
        if let Outcome::Made { numeric_id } = self.write(&id, request).await? {
            return Ok(record(&id, inputs, &numeric_id));
        }
        // No checkpoint: it would carry the claims on the earlier map over to this one.
        let change = Change::new(&id, &newcomer(), &inputs);
        match self.write(&id, Request { call, change, numeric_id: None, creating: None }).await? {
            Outcome::Made { numeric_id } => Ok(record(&id, inputs, &numeric_id)),
            Outcome::Gone => Err(Error::at("urlMap", format!("{id} no longer exists"))),
        }
    }

    pub(crate) async fn delete_routes(&self, call: Call, state: Record) -> Result<()> {
        let id = self.parse_id(Reach::Either, &state.id)?;
        if state.inputs.get("release").is_true() {
            return Ok(());
        }
        if call.ownership().is_provisional() {
            call.warn(format!("entries that were imported and never applied stay in {id}"));
        }
        let change = Change::withdrawal(call.ownership(), self.adoptions.of(&id));
        self.write(&id, Request { call, change, numeric_id: numeric_id(&state), creating: None }).await?;
        Ok(())
    }
}
