//! An API and the provider instances that talk to it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use compute_emulator::{Compute, Config, PROJECT};
use gclb_compute::{RetryPolicy, TransportError};
use gclb_generated::{UrlMap, UrlMapRoutes};
use serde_json::{Value as Json, json};
use sutler::testing::{Engine, Failed, Instance, Kit, Report};

use crate::entries::{Declaration, Entries, entries, inputs, link};

pub const STACKS: usize = 3;
/// The owner whose resource is the map itself.
pub const LANDLORD: usize = 0;

/// A write that a stack sent.
pub struct Sent {
    pub stack: usize,
    /// Null for a delete.
    pub body: Json,
    /// What the map held at that moment.
    pub live: Entries,
}

#[derive(Default)]
pub struct Scene {
    pub api: Compute,
    pub map: String,
    pub sent: Vec<Sent>,
}

/// Kits take long to build, so they outlive a scene.
pub struct World {
    scene: Arc<Mutex<Scene>>,
    /// By stack, one for each engine.
    kits: Vec<[Kit; 2]>,
}

impl World {
    pub fn new() -> Self {
        let scene = Arc::<Mutex<Scene>>::default();
        let kits = |stack: usize| {
            let scene = scene.clone();
            let transport = move |request: http::Request<_>| {
                let api = locked(&scene).note(stack, request.method(), AsRef::<[u8]>::as_ref(request.body()));
                async move {
                    api.handle(request).await.map_err(|lost| TransportError::Interrupted(lost.to_string()))
                }
            };
            // With so few attempts, faults often get through to the handlers.
            let seed = Some(stack as u64);
            let retry = RetryPolicy { attempts: 2, patient_attempts: 4, seed, ..RetryPolicy::default() };
            Kit::each(|| gclb::provider_with(transport.clone(), retry.clone()))
                .map(|kit| kit.settings(json!({"accessToken": "made-up-token", "project": PROJECT})))
        };
        Self { kits: (0..STACKS).map(kits).collect(), scene }
    }

    /// Begins with an empty API. Plans remember maps by name for as long as the process lives, so
    /// each scene needs a name of its own.
    pub fn begin(&self, map: &str, config: Config) -> Compute {
        let api = Compute::new(config);
        *self.scene() = Scene { api: api.clone(), map: map.to_owned(), sent: Vec::new() };
        self.restart();
        api
    }

    pub fn scene(&self) -> MutexGuard<'_, Scene> {
        locked(&self.scene)
    }

    /// Gives every stack a new provider process.
    pub fn restart(&self) {
        self.kits.iter().flatten().for_each(Kit::restart);
    }

    pub fn owner(&self, number: usize, stack: usize, engine: Engine) -> Owner {
        let kit = self.kits[stack].iter().find(|kit| kit.engine() == engine).unwrap();
        let (name, map) = (format!("owner{number}"), self.scene().map.clone());
        let (resource, base) = match number {
            LANDLORD => (kit.instance::<UrlMap>(&name), json!({"name": map, "defaultService": link("web")})),
            _ => (kit.instance::<UrlMapRoutes>(&name), json!({"urlMap": map})),
        };
        Owner { number, engine, resource, base }
    }
}

/// A history that panics must not fail those after it.
fn locked(scene: &Mutex<Scene>) -> MutexGuard<'_, Scene> {
    scene.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scene {
    /// Null if there is none.
    pub fn live(&self) -> Json {
        self.api.map(&self.map).unwrap_or_default()
    }

    fn note(&mut self, stack: usize, method: &http::Method, body: &[u8]) -> Compute {
        if method == "PUT" || method == "DELETE" {
            let body = serde_json::from_slice(body).unwrap_or_default();
            self.sent.push(Sent { stack, body, live: entries(&self.live()) });
        }
        self.api.clone()
    }
}

/// One resource in one stack's state.
pub struct Owner {
    pub number: usize,
    pub engine: Engine,
    pub resource: Instance,
    /// Its inputs other than entries.
    pub base: Json,
}

impl Owner {
    pub fn inputs(&self, declaration: &Declaration) -> Json {
        let mut inputs = inputs(declaration);
        inputs.as_object_mut().unwrap().extend(self.base.as_object().unwrap().clone());
        inputs
    }

    pub async fn apply(&mut self, declaration: &Declaration) -> Result<Report, Failed> {
        let inputs = self.inputs(declaration);
        self.resource.apply(inputs).await
    }

    pub fn is_tainted(&self) -> bool {
        self.engine == Engine::Terraform && self.resource.snapshot().is_some_and(|state| state.unfinished)
    }

    /// Whether its state is about this very map. One whose insert was never answered has no number.
    pub fn tracks(&self, map: &Json) -> bool {
        let is_about = |number: &str| number.is_empty() || map["id"] == number;
        self.resource
            .snapshot()
            .is_some_and(|state| state.outputs.get("numericId").as_str().is_some_and(is_about))
    }
}
