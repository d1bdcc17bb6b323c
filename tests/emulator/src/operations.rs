//! Long-running operations: every write is one.

use std::collections::{BTreeMap, HashMap};

use bytes::Bytes;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::error::{ApiError, to_bytes};
use crate::request::Address;
use crate::store::{Change, Store};
use crate::{Call, Config, Fault, LINK_BASE, Logged, TakesEffect, normalise};

pub(crate) struct Operation {
    body: Value,
    /// The path of the resource being written.
    pub target: String,
    /// When it ends, unless it never does.
    pub due: Option<Instant>,
    /// What remains to be done at the end.
    remaining: Result<Option<Change>, ApiError>,
}

#[derive(Default)]
pub(crate) struct Operations {
    by_path: HashMap<String, Operation>,
    /// The paths of those that have yet to end, in the order in which they will.
    running: BTreeMap<(Instant, u64), String>,
    /// Paths by the id of the request that started them.
    by_request_id: HashMap<String, String>,
}

impl Operations {
    pub fn get(&self, path: &str) -> Result<&Operation, ApiError> {
        self.by_path.get(path).ok_or_else(|| ApiError::not_found(path))
    }

    pub fn read(&self, path: &str) -> Result<Bytes, ApiError> {
        Ok(to_bytes(&self.get(path)?.body))
    }

    pub fn count(&self) -> usize {
        self.by_path.len()
    }

    /// The operation that an earlier request with the same `requestId` started.
    pub fn repeat_of(&self, request: &Logged) -> Result<Option<Bytes>, ApiError> {
        let Some(id) = request.query("requestId") else {
            return Ok(None);
        };
        if !is_nonzero_uuid(&id) {
            return Err(ApiError::invalid("requestId", &id, "Must be a non-zero UUID."));
        }
        self.by_request_id.get(&id).map(|path| self.read(path)).transpose()
    }

    /// Accepts a write, if its conditions hold, and returns its running operation.
    pub fn start(
        &mut self,
        store: &mut Store,
        config: &Config,
        request: &Logged,
        change: Change,
    ) -> Result<Bytes, ApiError> {
        let target = &request.target;
        store.check(target, &change)?;
        let at_once = config.takes_effect == TakesEffect::AtAcceptance;
        if at_once && self.running.values().any(|path| self.by_path[path].target == *target) {
            return Err(ApiError::not_ready(target));
        }

        let id = store.next_id();
        let path = format!("{}/operations/operation-{id}", Address::of(target).scope);
        let target_id = match &change {
            Change::Create { id, .. } => id.to_string().into(),
            _ => store.get(target)?.value["id"].clone(),
        };
        let body = running_body(&path, id, request, target_id);

        let (ends, at_once) = match request.fault {
            Some(Fault::EndlessOperation { takes_effect }) => (false, takes_effect),
            _ => (true, at_once),
        };
        let remaining = match request.fault {
            Some(Fault::FailedOperation(status)) => Err(ApiError::of_status(status, target)),
            _ if at_once => store.apply(target, change).map(|()| None),
            _ => Ok(Some(change)),
        };
        let due = ends.then(|| Instant::now() + config.operation_time);
        if let Some(due) = due {
            self.running.insert((due, id), path.clone());
        }
        if let Some(request_id) = request.query("requestId") {
            self.by_request_id.insert(request_id, path.clone());
        }
        let json = to_bytes(&body);
        self.by_path.insert(path, Operation { body, target: target.clone(), due, remaining });
        Ok(json)
    }

    /// Ends the operations that are due. Doing so on every access to the state needs no timer.
    pub fn settle(&mut self, store: &mut Store) {
        let now = Instant::now();
        while let Some(entry) = self.running.first_entry().filter(|entry| entry.key().0 <= now) {
            let operation = self.by_path.get_mut(&entry.remove()).expect("operations are never forgotten");
            operation.finish(store);
        }
    }
}

impl Operation {
    fn finish(&mut self, store: &mut Store) {
        let is_replaced = store.get(&self.target).is_ok_and(|now| now.value["id"] != self.body["targetId"]);
        let outcome = match std::mem::replace(&mut self.remaining, Ok(None)) {
            // An operation is about one resource, and not about a later one of its name.
            Ok(Some(Change::Replace { .. } | Change::Delete)) if is_replaced => {
                Err(ApiError::not_found(&self.target))
            }
            Ok(Some(change)) => store.apply(&self.target, change),
            decided => decided.map(drop),
        };
        self.body["status"] = "DONE".into();
        self.body["progress"] = 100.into();
        self.body["endTime"] = normalise::timestamp();
        if let Err(error) = outcome {
            error.fail(&mut self.body);
        }
    }
}

fn running_body(path: &str, id: u64, request: &Logged, target_id: Value) -> Value {
    let address = Address::of(path);
    let now = normalise::timestamp();
    let mut body = json!({
        "kind": "compute#operation",
        "id": id.to_string(),
        "name": address.name,
        "operationType": match request.call {
            Call::Insert => "insert",
            Call::Update => "update",
            Call::Patch => "patch",
            Call::Delete => "delete",
            _ => "invalidateCache",
        },
        "status": "RUNNING",
        "progress": 0,
        "targetId": target_id,
        "targetLink": format!("{LINK_BASE}{}", request.target),
        "selfLink": format!("{LINK_BASE}{path}"),
        "insertTime": now,
        "startTime": now,
        "user": crate::auth::ACCOUNT,
    });
    if address.is_regional() {
        body["region"] = format!("{LINK_BASE}{}", address.scope).into();
    }
    if let Some(request_id) = request.query("requestId") {
        body["clientOperationId"] = request_id.into();
    }
    body
}

fn is_nonzero_uuid(id: &str) -> bool {
    let digits = || id.chars().filter(|c| *c != '-');
    id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && digits().all(|c| c.is_ascii_hexdigit())
        && digits().any(|c| c != '0')
}
