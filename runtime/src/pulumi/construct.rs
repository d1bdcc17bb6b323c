//! Components.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures_util::future::BoxFuture;
use sutler_core::check::check;
use sutler_core::descriptor::{Slot, Type};
use sutler_core::secrets::{self, Finder};
use sutler_core::{Value, fill};

use super::messages::*;
use super::state::META;
use super::{Pulumi, received_arguments, spelling, status, wire};
use crate::api::component::{Registered, Registrar, Registration};
use crate::api::registry::Member;
use crate::concealed::{conceal_marked, scrub};
use crate::grpc::client::Client;
use crate::grpc::{Code, Status};
use crate::lifecycle::declare;
use crate::{Error, Result, Scope, panics, workers};

const REGISTER: &str = "/pulumirpc.ResourceMonitor/RegisterResource";

fn dependencies_by_property(object: &Value) -> BTreeMap<String, Urns> {
    object.entries().map(|(key, value)| (key.clone(), Urns { urns: value.dependencies() })).collect()
}

/// Errors that blame inputs are shown by the engine beside those inputs.
fn refusal(error: Error) -> Status {
    if error.0.iter().any(|failure| failure.path.root().is_none()) {
        return error.into();
    }
    let convert = |failure: &sutler_core::Failure| InputError {
        property_path: failure.path.to_string(),
        reason: scrub(&failure.reason),
    };
    let detail = InputErrors { errors: error.0.iter().map(convert).collect() };
    status::detailed(
        Code::InvalidArgument,
        &Error::new("the component's inputs are invalid"),
        "InputPropertiesError",
        &detail,
    )
}

/// The component's inputs with their defaults, marks and dependencies.
fn inputs(slot: Slot, request: &ConstructRequest) -> Result<Value> {
    let mut inputs = received_arguments(&request.inputs)?;
    declare(slot, &mut inputs);
    secrets::mark_fields(slot, &mut inputs);
    let mut plain = inputs.clone().unmarked();
    fill::defaults(slot, &mut plain, &|_| None);
    Error::unless_empty(check(slot, &plain, spelling))?;
    for (key, given) in &request.input_dependencies {
        inputs.edit(key, |value| {
            let inside = value.dependencies();
            if !value.is_null() && given.urns.iter().any(|urn| !inside.contains(urn)) {
                *value = Value::Derived(Box::new(value.take()), given.urns.clone());
            }
        });
    }
    Ok(inputs)
}

fn component_registration(request: &ConstructRequest, inputs: &Value) -> RegisterRequest {
    let request = request.clone();
    RegisterRequest {
        r#type: request.r#type,
        name: request.name,
        parent: request.parent,
        object: wire::encode(inputs),
        property_dependencies: dependencies_by_property(inputs),
        dependencies: request.dependencies,
        protect: request.protect,
        providers: request.providers,
        aliases: request.aliases,
        alias_specs: true,
        additional_secret_outputs: request.additional_secret_outputs,
        custom_timeouts: request.custom_timeouts,
        deleted_with: request.deleted_with,
        delete_before_replace: request.delete_before_replace.unwrap_or_default(),
        delete_before_replace_defined: request.delete_before_replace.is_some(),
        ignore_changes: request.ignore_changes,
        replace_on_changes: request.replace_on_changes,
        retain_on_delete: request.retain_on_delete,
        hooks: request.resource_hooks,
        replace_with: request.replace_with,
        replacement_trigger: request.replacement_trigger,
        accept_secrets: true,
        accept_resources: true,
        supports_partial_values: true,
        ..RegisterRequest::default()
    }
}

impl Pulumi {
    pub(super) async fn construct(&self, request: ConstructRequest) -> Result<ConstructResponse, Status> {
        let (package, position) = (self.service.package(), self.member(&request.r#type)?);
        let (ty, Member::Component(construct)) =
            (&package.resources[position], &self.service.registry.members[position])
        else {
            return Err(Error::new(format!("`{}` is a resource, not a component", request.r#type)).into());
        };
        let inputs = inputs(ty.inputs.into(), &request).map_err(refusal)?;
        let monitor = self.monitor.client(&request.monitor_endpoint).await?;
        let RegisterResponse { urn, .. } =
            monitor.call(REGISTER, &component_registration(&request, &inputs)).await?;

        let name = request.name.clone();
        let children = Arc::new(Children {
            monitor: monitor.clone(),
            parent: urn.clone(),
            package: (package.name.clone(), package.version.clone()),
            finder: self.finder(&[&inputs]),
            request,
        });
        let scope = Scope { name, config: self.service.config(), registrar: children.clone() };
        let work = Box::pin(panics::contain_future(construct(scope, inputs)));
        let built = self.engine.logging(&urn, workers::run(work)).await;
        let mut outputs = built.flatten().flatten().map_err(refusal)?;
        secrets::mark_fields(ty.outputs.into(), &mut outputs);
        children.finder.taint(ty.outputs.into(), &mut outputs);

        let state = wire::encode(&outputs);
        let finished = RegisterOutputsRequest { urn: urn.clone(), outputs: state.clone() };
        monitor.call::<()>("/pulumirpc.ResourceMonitor/RegisterResourceOutputs", &finished).await?;
        Ok(ConstructResponse { urn, state, state_dependencies: dependencies_by_property(&outputs) })
    }
}

struct Children {
    monitor: Client,
    parent: String,
    /// Our own name and version.
    package: (String, String),
    /// Finds secrets that reached a child through a plain field, which cannot carry a mark.
    finder: Finder,
    request: ConstructRequest,
}

impl Registrar for Children {
    fn register(&self, child: Registration) -> BoxFuture<'_, Result<Registered>> {
        Box::pin(async move {
            let Registration { ty, name, mut inputs, depends_on } = child;
            let (token, (our_name, our_version)) = (ty.name.token(&self.package.0), &self.package);
            let package = token.split(':').next().unwrap_or_default();
            self.finder.taint(Type::Object(ty.inputs).into(), &mut inputs);
            let dependencies: BTreeSet<String> =
                [inputs.dependencies(), depends_on, self.request.dependencies.clone()]
                    .into_iter()
                    .flatten()
                    .collect();
            let request = RegisterRequest {
                name,
                parent: self.parent.clone(),
                custom: !ty.component,
                remote: ty.component,
                providers: if ty.component { self.request.providers.clone() } else { BTreeMap::new() },
                object: wire::encode(&inputs),
                dependencies: dependencies.into_iter().collect(),
                property_dependencies: dependencies_by_property(&inputs),
                provider: self.request.providers.get(package).cloned().unwrap_or_default(),
                version: if package == our_name { our_version.clone() } else { String::new() },
                protect: self.request.protect,
                retain_on_delete: self.request.retain_on_delete,
                deleted_with: self.request.deleted_with.clone(),
                accept_secrets: true,
                accept_resources: true,
                supports_partial_values: true,
                r#type: token.clone(),
                ..RegisterRequest::default()
            };
            let RegisterResponse { urn, id, object } = self.monitor.call(REGISTER, &request).await?;
            let mut state = wire::decode(&object)?;
            state.remove(META);
            conceal_marked(&state);
            // A resource that is skipped, or whose provider cannot preview, reports nothing.
            if id.is_empty() && (self.request.dry_run || !ty.component) {
                let absent: Vec<_> =
                    ty.outputs.get().fields.iter().filter(|field| state.get(&field.name).is_null()).collect();
                absent.into_iter().for_each(|field| state.set(&field.name, Value::Unknown));
            }
            Ok(Registered { urn, id: if id.is_empty() { Value::Unknown } else { id.into() }, state })
        })
    }
}
