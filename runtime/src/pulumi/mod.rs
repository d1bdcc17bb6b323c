//! Pulumi's provider protocol.

mod check;
mod config;
mod construct;
mod engine;
mod functions;
pub mod messages;
mod resource;
mod state;
mod status;
mod transport;
pub mod wire;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bytes::Bytes;
use engine::Engine;
use futures_util::future::BoxFuture;
use messages::*;
use sutler_core::Value;
use sutler_core::descriptor::Field;
use sutler_core::ownership::Ownership;
pub(crate) use transport::{listen_for_attach, serve};

use crate::api::registry::{Registry, SharedRegistry};
use crate::concealed::conceal_marked;
use crate::grpc::client::Dialler;
use crate::grpc::{Adapter, Reply, Status, decode, encode};
use crate::lifecycle::{ResourceHandle, Service, unknown_type};
use crate::{Error, Result};

/// One instance of the provider, as Pulumi sees it.
pub(crate) struct Pulumi {
    service: Service,
    engine: Arc<Engine>,
    /// For the resource monitor, which components and methods call.
    monitor: Dialler,
    resources: OnceLock<BTreeMap<String, usize>>,
    functions: OnceLock<BTreeMap<String, usize>>,
    run: Mutex<Run>,
}

/// What one run of the engine has shown so far.
#[derive(Default)]
struct Run {
    /// The settings, with their secrets marked.
    config: Value,
    /// Each resource that was diffed, and so may be replaced next, by URN.
    diffed: HashMap<String, Diffed>,
    /// The URN of each resource that would get a new name if it were replaced. `Check` can tell;
    /// `Diff`, which sees only checked inputs, cannot.
    renamable: HashSet<String>,
}

struct Diffed {
    id: String,
    /// For previewing its replacement.
    ownership: Ownership,
    /// Whether a replacement came out with the same id, and so has taken its place.
    is_superseded: bool,
}

fn spelling(field: &Field) -> &str {
    &field.name
}

/// The package schema that the provider serves.
pub(crate) fn schema(registry: &Registry) -> Result<Value> {
    registry.package.checked_schema().map_err(Error)
}

/// Decodes a struct from the engine, and conceals what it marks secret.
fn received(raw: &Option<Raw>) -> Result<Value> {
    wire::decode(raw).inspect(conceal_marked)
}

/// As [`received`], for arguments, where an absent struct is an empty one.
fn received_arguments(raw: &Option<Raw>) -> Result<Value> {
    received(&Some(raw.clone().unwrap_or_default()))
}

/// The type and the name in `urn:pulumi:STACK::PROJECT::PARENT$TYPE::NAME`.
fn split_urn(urn: &str) -> (&str, &str) {
    // `split_once` would prepare a searcher on every call.
    fn split(text: &str) -> (&str, &str) {
        let at = text.as_bytes().windows(2).position(|pair| pair == b"::");
        at.map_or((text, ""), |at| (&text[..at], &text[at + 2..]))
    }
    let (types, name) = split(split(split(urn).1).1);
    (types.rsplit('$').next().unwrap_or(types), name)
}

impl Adapter for Pulumi {
    fn call(self: Arc<Self>, method: &str, request: Bytes) -> BoxFuture<'_, Result<Reply, Status>> {
        Box::pin(async move {
            match method.strip_prefix("/pulumirpc.ResourceProvider/") {
                Some("List") => Ok(Reply::each(&Box::pin(self.list(decode(request)?)).await?)),
                Some(name) => Ok(Reply::One(self.unary(name, request).await?)),
                None => Err(Status::unimplemented(method)),
            }
        })
    }
}

impl Pulumi {
    pub fn new(registry: SharedRegistry, engine_address: Option<String>) -> Self {
        Self {
            service: Service::new(registry),
            engine: Arc::new(Engine::at(engine_address)),
            monitor: Dialler::default(),
            resources: OnceLock::new(),
            functions: OnceLock::new(),
            run: Mutex::default(),
        }
    }

    async fn unary(&self, method: &str, request: Bytes) -> Result<Bytes, Status> {
        Ok(match method {
            "Handshake" => {
                self.engine.attach(decode::<HandshakeRequest>(request)?.engine_address).await;
                let all = HandshakeResponse {
                    accept_secrets: true,
                    accept_resources: true,
                    accept_outputs: true,
                    supports_autonaming_configuration: true,
                };
                encode(&all)
            }
            "Attach" => {
                self.engine.attach(decode::<PluginAttach>(request)?.address).await;
                Bytes::new()
            }
            "GetPluginInfo" => encode(&PluginInfo { version: self.service.package().version.clone() }),
            "GetSchema" => encode(&GetSchemaResponse { schema: schema(&self.service.registry)?.to_json() }),
            "GetMapping" | "GetMappings" => Bytes::new(),
            "Cancel" => {
                self.service.cancel();
                Bytes::new()
            }
            "CheckConfig" => encode(&self.check_config(decode(request)?)?),
            "DiffConfig" => encode(&self.diff_config(decode(request)?)?),
            "Configure" => encode(&self.configure(decode(request)?)?),
            "Check" => encode(&self.check(decode(request)?)?),
            "Diff" => encode(&self.diff(decode(request)?)?),
            "Create" => encode(&self.create(decode(request)?).await?),
            "Read" => encode(&Box::pin(self.read(decode(request)?)).await?),
            "Update" => encode(&Box::pin(self.update(decode(request)?)).await?),
            "Delete" => Box::pin(self.delete(decode(request)?)).await.map(|()| Bytes::new())?,
            "Invoke" => encode(&Box::pin(self.invoke(decode(request)?)).await?),
            "Call" => encode(&Box::pin(self.call_method(decode(request)?)).await?),
            "Construct" => encode(&Box::pin(self.construct(decode(request)?)).await?),
            _ => return Err(Status::unimplemented(method)),
        })
    }

    fn run(&self) -> MutexGuard<'_, Run> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The position of a resource or component. A program or state may still use an alias.
    fn member(&self, token: &str) -> Result<usize> {
        let package = self.service.package();
        let tokens = self.resources.get_or_init(|| {
            package.resources.iter().map(|ty| ty.name.token(&package.name)).zip(0..).collect()
        });
        let is_alias = |alias: &Value| alias.get("type").as_str().or(alias.as_str()) == Some(token);
        let aliased = || {
            package
                .resources
                .iter()
                .position(|ty| ty.inputs.get().standard("aliases").items().iter().any(is_alias))
        };
        tokens
            .get(token)
            .copied()
            .or_else(aliased)
            .ok_or_else(|| unknown_type("resource", token, tokens.keys()))
    }

    fn resource_of_type(&self, token: &str) -> Result<ResourceHandle<'_>> {
        self.service
            .resource(self.member(token)?)
            .ok_or_else(|| Error::new(format!("`{token}` is a component, not a resource")))
    }

    fn resource(&self, urn: &str) -> Result<ResourceHandle<'_>> {
        self.resource_of_type(split_urn(urn).0)
    }
}
