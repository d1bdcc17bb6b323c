//! The handlers against the emulator, in process and on a paused clock.

mod defects;
mod lifetime;
mod planning;
mod sharing;
mod writing;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use compute_emulator::{Compute, Config, LINK_BASE, PROJECT};
use gclb_compute::{Client, MapId, RetryPolicy, TransportError};
use gclb_generated::{UrlMap, UrlMapRoutes};
use serde_json::{Value as Json, json};
use sutler::descriptor::{Link, Slot, Type};
use sutler::ownership::Ownership;
use sutler::{Diff, Object, Result, Typed, Value};
use tokio::time::Instant;

use crate::Gclb;
use crate::address::Reach;
use crate::call::{Caller, Record};

/// An API with the map `front`, which belongs to nobody in the test.
fn api_with_map() -> Compute {
    let api = api();
    api.put_map("front", json!({"defaultService": link("web")}));
    api
}

fn api() -> Compute {
    Compute::new(Config::default())
}

/// A provider process.
fn process(api: &Compute) -> Gclb {
    // Putting the provider together installs the equivalences.
    drop(crate::provider());
    let api = api.clone();
    let transport = move |request| {
        let api = api.clone();
        async move { api.handle(request).await.map_err(|lost| TransportError::Interrupted(lost.to_string())) }
    };
    let settings = gclb_generated::Config {
        access_token: Some("made-up-token".into()),
        project: Some(PROJECT.into()),
        ..Default::default()
    };
    let retry = RetryPolicy { seed: Some(1), ..RetryPolicy::default() };
    Gclb::connect(settings, |_| None, |config| Client::with_transport(config, transport, retry)).unwrap()
}

fn link(backend: &str) -> String {
    format!("{LINK_BASE}projects/{PROJECT}/global/backendServices/{backend}")
}

/// `base` with the fields of `more`.
fn with(mut base: Json, more: Json) -> Json {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// The inputs of the map `front`.
fn front(more: Json) -> Json {
    with(json!({"name": "front", "defaultService": "web"}), more)
}

/// For each name, the host `NAME.example.com` with a matcher and a backend of that name.
fn sites(names: &[&str]) -> Json {
    let rule = |name: &&str| json!({"hosts": [format!("{name}.example.com")], "pathMatcher": name});
    let matcher = |name: &&str| json!({"name": name, "defaultService": link(name)});
    json!({
        "hostRules": names.iter().map(rule).collect::<Json>(),
        "pathMatchers": names.iter().map(matcher).collect::<Json>(),
    })
}

/// One path in the matcher `a`, which stays its owner's.
fn path_in_a(path: &str, backend: &str) -> Json {
    json!({"pathMatchers": [{"name": "a", "pathRules": [{"paths": [path], "service": link(backend)}]}]})
}

/// Appends entries to `front` as an outsider.
fn add(api: &Compute, entries: Json) {
    api.edit_map("front", |map| {
        for (list, added) in entries.as_object().unwrap() {
            let all = [&map[list], added].into_iter().filter_map(Json::as_array).flatten();
            map[list] = all.cloned().collect();
        }
    });
}

fn stored(api: &Compute) -> Json {
    api.map("front").expect("the map exists")
}

/// The first label of each host in `front`, in order.
fn hosts(api: &Compute) -> Vec<String> {
    let map = Value::from(stored(api));
    let hosts = map.get("hostRules").items().iter().flat_map(|rule| rule.get("hosts").texts());
    hosts.map(|host| host.trim_end_matches(".example.com").to_owned()).collect()
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, parts: &[&str]) {
    assert_mentions(&result.unwrap_err().to_string(), parts);
}

/// Stands in for the runtime's context.
struct Notes {
    ownership: Ownership,
    deadline: Instant,
    warnings: Mutex<Vec<String>>,
    /// Set while a write may have happened, with its checkpoint if it has one.
    written: Mutex<Option<Option<Record>>>,
}

impl Caller for Notes {
    fn ownership(&self) -> &Ownership {
        &self.ownership
    }

    fn deadline(&self) -> Instant {
        self.deadline
    }

    fn warn(&self, message: String) {
        self.warnings.lock().unwrap().push(message);
    }

    fn may_have_written(&self, _: &MapId) {
        *self.written.lock().unwrap() = Some(None);
    }

    fn checkpoint(&self, record: Record) {
        *self.written.lock().unwrap() = Some(Some(record));
    }

    fn wrote_nothing(&self) {
        *self.written.lock().unwrap() = None;
    }
}

/// A resource in someone's state, kept as the runtime keeps it.
#[derive(Clone)]
struct Managed {
    is_map: bool,
    state: Option<Record>,
    owner: Ownership,
}

impl Managed {
    fn map() -> Self {
        Self { is_map: true, state: None, owner: Ownership::of::<UrlMap>(&Value::Null) }
    }

    fn routes() -> Self {
        Self { is_map: false, state: None, owner: Ownership::of::<UrlMapRoutes>(&Value::Null) }
    }

    fn slot(&self) -> Slot {
        Type::Object(Link::Code(if self.is_map { UrlMap::descriptor } else { UrlMapRoutes::descriptor }))
            .into()
    }

    fn typed(&self, inputs: Value) -> Value {
        if self.is_map {
            UrlMap::from_value(inputs).unwrap().into_value()
        } else {
            UrlMapRoutes::from_value(inputs).unwrap().into_value()
        }
    }

    fn inputs(&self, inputs: Json) -> Value {
        self.typed(with(json!({"urlMap": "front", "project": PROJECT}), inputs).into())
    }

    fn call(&self) -> Arc<Notes> {
        let deadline = Instant::now() + Duration::from_secs(20 * 60);
        Arc::new(Notes {
            ownership: self.owner.clone(),
            deadline,
            warnings: Mutex::default(),
            written: Mutex::default(),
        })
    }

    /// The warnings, one to a line.
    async fn plan(&self, gclb: &Gclb, inputs: Json) -> Result<String> {
        let (call, prior, inputs) = (self.call(), self.state.clone(), self.inputs(inputs));
        if self.is_map {
            gclb.plan_map(call.clone(), Reach::Global, prior, inputs).await?;
        } else {
            gclb.plan_routes(call.clone(), prior, inputs).await?;
        }
        Ok(call.warnings.lock().unwrap().join("\n"))
    }

    async fn apply(&mut self, gclb: &Gclb, inputs: Json) -> Result<()> {
        let (call, inputs) = (self.call(), self.inputs(inputs));
        let result = match (self.is_map, self.state.clone()) {
            (true, None) => gclb.create_map(call.clone(), Reach::Global, inputs.clone()).await,
            (true, Some(prior)) => gclb.update_map(call.clone(), Reach::Global, prior, inputs.clone()).await,
            (false, None) => gclb.create_routes(call.clone(), inputs.clone()).await,
            (false, Some(prior)) => gclb.update_routes(call.clone(), prior, inputs.clone()).await,
        };
        match (&result, call.written.lock().unwrap().take()) {
            (Ok(state), _) => (self.state, self.owner) = (Some(state.clone()), self.owner.applied(&inputs)),
            (Err(_), Some(checkpoint)) => {
                self.state = checkpoint.or(self.state.take());
                self.owner = self.owner.perhaps_applied(&inputs);
            }
            (Err(_), None) => {}
        }
        result.map(drop)
    }

    async fn read(&self, gclb: &Gclb, id: &str) -> Option<Record> {
        let found = match self.is_map {
            true => gclb.read_map(self.call(), Reach::Global, id, self.state.clone()).await,
            false => gclb.read_routes(self.call(), id, self.state.clone()).await,
        };
        found.unwrap().map(|state| Record { inputs: self.typed(state.inputs), ..state })
    }

    async fn refresh(&mut self, gclb: &Gclb) {
        self.state = self.read(gclb, &self.state.as_ref().unwrap().id).await;
    }

    async fn import(&mut self, gclb: &Gclb, id: &str) {
        self.owner = self.owner.clone().importing();
        self.state = self.read(gclb, id).await;
        self.owner = self.owner.imported(&self.state.as_ref().unwrap().inputs);
    }

    /// Whether a refresh and a plan of these inputs would show a change.
    async fn differs(&mut self, api: &Compute, inputs: Json) -> bool {
        self.refresh(&process(api)).await;
        !Diff::between(self.slot(), &self.state.as_ref().unwrap().inputs, &self.inputs(inputs), true)
            .is_empty()
    }

    async fn destroy(&self, gclb: &Gclb) -> Result<()> {
        let state = self.state.clone().unwrap();
        match self.is_map {
            true => gclb.delete_map(self.call(), Reach::Global, state).await,
            false => gclb.delete_routes(self.call(), state).await,
        }
    }

    /// This resource after a successful apply in a process of its own.
    async fn applied(mut self, api: &Compute, inputs: Json) -> Self {
        self.apply(&process(api), inputs).await.unwrap();
        self
    }
}

/// An API, and the resource that made `front` in it with these inputs.
async fn made(more: Json) -> (Compute, Managed) {
    let api = api();
    let map = Managed::map().applied(&api, front(more)).await;
    api.clear_log();
    (api, map)
}
