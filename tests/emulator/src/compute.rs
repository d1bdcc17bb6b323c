//! The way of one request through gates, faults and the API.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response, StatusCode};
use serde_json::Value;
use tokio::time::Instant;

use crate::error::{ApiError, reply};
use crate::faults::Faults;
use crate::gate::Hold;
use crate::operations::Operations;
use crate::request::Address;
use crate::store::Store;
use crate::{Call, Config, Fault, Logged, Phase, auth};

/// How long `wait` blocks before it returns an unfinished operation.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// The connection was reset instead of a reply being sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dropped;

impl std::fmt::Display for Dropped {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("connection reset by the emulator")
    }
}

impl std::error::Error for Dropped {}

/// The Compute API as a state machine. Clones share their state.
#[derive(Clone, Default)]
pub struct Compute {
    state: Arc<Mutex<State>>,
}

/// An outsider's change to a map.
pub(crate) type Edit = Box<dyn FnOnce(&mut Value) + Send>;

#[derive(Default)]
pub(crate) struct State {
    pub config: Config,
    pub store: Store,
    pub operations: Operations,
    pub faults: Faults,
    pub holds: Vec<Hold>,
    pub edits: VecDeque<(String, Edit)>,
    pub log: Vec<Logged>,
    pub writes: usize,
}

impl Compute {
    /// An API with no resources.
    pub fn new(config: Config) -> Self {
        let compute = Self::default();
        compute.state().config = config;
        compute
    }

    /// Answers one request. Only the path and query of its URI matter.
    pub async fn handle(&self, request: Request<Bytes>) -> Result<Response<Bytes>, Dropped> {
        let mut request = Logged::parse(request);
        if let Some(response) = self.state().receive(&mut request) {
            return Ok(response);
        }
        self.pass_gate(&request, Phase::Before).await?;
        let response = self.perform(&request).await;
        self.pass_gate(&request, Phase::After).await?;
        response
    }

    async fn perform(&self, request: &Logged) -> Result<Response<Bytes>, Dropped> {
        let refuse = |status| Ok(ApiError::of_status(status, &request.target).response());
        match request.fault {
            Some(Fault::Reset) => return Err(Dropped),
            Some(Fault::ExpiredToken) => return refuse(401),
            Some(Fault::Status(status)) => return refuse(status),
            _ => {}
        }
        if request.call == Call::Wait {
            self.wait_for(&request.target).await;
        }
        let answer = {
            let mut state = self.state();
            state.act_as_outsider(request);
            state.answer(request)
        };
        let response = match answer {
            Ok(json) => reply(StatusCode::OK, json),
            Err(error) => error.response(),
        };
        match request.fault {
            Some(Fault::LostReply) => Err(Dropped),
            Some(Fault::StatusAfterEffect(status)) => refuse(status),
            Some(Fault::TruncatedJson) => Ok(response.map(|json| json.slice(..json.len() / 2))),
            _ => Ok(response),
        }
    }

    async fn wait_for(&self, operation: &str) {
        let Ok(due) = self.state().operations.get(operation).map(|operation| operation.due) else {
            return;
        };
        let now = Instant::now();
        let limit = now + LONGEST_WAIT;
        let until = due.map_or(limit, |due| due.min(limit));
        // Even a sleep that is already over would be rounded up to the timer's next millisecond.
        if until > now {
            tokio::time::sleep_until(until).await;
        }
    }

    async fn pass_gate(&self, request: &Logged, phase: Phase) -> Result<(), Dropped> {
        let hold = {
            let holds = &mut self.state().holds;
            let index = holds.iter_mut().position(|hold| hold.catches(request, phase));
            index.map(|index| holds.remove(index))
        };
        match hold {
            Some(hold) => hold.keep(request).await,
            None => Ok(()),
        }
    }

    /// The state as of now.
    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        // A test's edit may panic under the lock; that test reports it.
        let mut guard = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let state = &mut *guard;
        state.store.record = state.config.record;
        state.operations.settle(&mut state.store);
        guard
    }
}

impl State {
    /// Logs a request and chooses its fault. One that never reaches the API is answered here.
    fn receive(&mut self, request: &mut Logged) -> Option<Response<Bytes>> {
        let early_reply = match request.call {
            Call::Other => Some(auth::answer(request, &self.config)),
            _ => auth::authenticate(request, &self.config).err().map(|error| error.response()),
        };
        if early_reply.is_none() {
            request.fault = self.faults.choose(request);
        }
        self.writes += usize::from(request.call.is_write());
        if self.config.record {
            self.log.push(request.clone());
        }
        early_reply
    }

    /// Makes the changes that someone else gets in just ahead of a request.
    fn act_as_outsider(&mut self, request: &Logged) {
        if request.call.is_write()
            && let Some(index) = self.edits.iter().position(|(path, _)| *path == request.target)
            && let Ok(stored) = self.store.get(&request.target)
            && let Some((path, edit)) = self.edits.remove(index)
        {
            let mut map = Value::clone(&stored.value);
            edit(&mut map);
            self.store.put_as_outsider(&path, map);
        }
        if let Some(fault @ (Fault::MapDeleted | Fault::MapRecreated)) = request.fault {
            let operation = self.operations.get(&request.target);
            let path = operation.map_or(&request.target, |operation| &operation.target);
            let (Ok(stored), true) = (self.store.get(path), Address::of(path).is_map()) else {
                return;
            };
            let old = stored.value.clone();
            self.store.delete_as_outsider(path);
            if fault == Fault::MapRecreated {
                let fields = old.as_object().into_iter().flatten();
                let defaults = fields.filter(|(name, _)| name.starts_with("default"));
                let map = defaults.map(|(name, value)| (name, value.clone())).collect();
                self.store.put_as_outsider(path, map);
            }
        }
    }
}
