//! Terraform's part: the calls of its graph walk, and what it demands of the answers.

mod config;
mod resource;
mod rules;
mod wire;

use std::sync::OnceLock;

pub use config::configuration;
use prost::Message;
pub(super) use resource::Driver;
use sutler_core::descriptor::{FunctionKind, FunctionType, Package};
use sutler_core::{Failure, Value};
use sutler_cty::{Codec, Document, Form, Part};

use super::outcome::{Step, Stop, ensure, refused};
use super::session::Session;
use crate::terraform::messages::*;

const ERROR: i32 = 1;

/// A top-level block, with the type of its values.
struct Schema {
    form: Form,
    ty: Value,
}

impl Schema {
    fn new(form: Form) -> Self {
        let types = form.attributes.iter().map(|attribute| (&attribute.name, attribute.shape.type_json()));
        Self { ty: Value::List(vec!["object".into(), types.collect()]), form }
    }

    fn config(&self, inputs: &Value) -> Step<Value> {
        let mut config = config::body(&self.form, inputs)?;
        wire::normalize(&self.ty, &mut config);
        Ok(config)
    }

    fn encode(&self, value: &Value) -> Option<DynamicValue> {
        wire::encode(&self.ty, value)
    }

    /// Reads a reply, in which nothing write-only may be set and no secret may show.
    fn decode(&self, session: &Session, reply: &Option<DynamicValue>) -> Step<Value> {
        let value = wire::decode(&self.ty, reply)?;
        rules::each_leaf(&self.form.attributes, &value, false, &mut |attribute, value, is_hidden| {
            ensure(!attribute.write_only, "a write-only attribute has a value in a reply")?;
            let place = format!("`{}`, which is not sensitive", attribute.name);
            if is_hidden { Ok(()) } else { session.secrets.absent_from(&place, value) }
        })?;
        Ok(value)
    }

    /// A value under the names in the package's schema.
    fn document(&self, value: &Value) -> Document {
        let msgpack = self.encode(value).unwrap_or_default().msgpack;
        Codec::default().decode(&self.form, &msgpack).ok().flatten().unwrap_or_default()
    }
}

/// The schemas of a provider's settings and resources, each made when it is first needed.
pub(super) struct Schemas {
    provider: OnceLock<Schema>,
    resources: Vec<OnceLock<Schema>>,
}

impl Schemas {
    pub fn new(package: &Package) -> Self {
        Self {
            provider: OnceLock::new(),
            resources: package.resources.iter().map(|_| OnceLock::new()).collect(),
        }
    }
}

fn broken(rule: &str) -> impl Fn(Failure) -> Stop {
    move |failure| Stop::Inconsistent(format!("the provider produced {rule}: {failure}"))
}

async fn send<Reply: Message + Default>(
    session: &Session,
    method: &str,
    request: impl Message,
) -> Step<Reply> {
    let reply = session.call(format!("/tfplugin6.Provider/{method}"), &request).await;
    reply.map_err(|status| {
        Stop::Inconsistent(format!("{method} failed with no diagnostics: {}", status.message))
    })
}

/// Notes the warnings, and stops at the errors.
fn heed(session: &mut Session, diagnostics: Vec<Diagnostic>) -> Step<()> {
    let mut errors = Vec::new();
    for Diagnostic { severity, summary, detail, .. } in diagnostics {
        let text = if detail.is_empty() { summary } else { format!("{summary}: {detail}") };
        if severity == ERROR { &mut errors } else { &mut session.warnings }.push(text);
    }
    if errors.is_empty() { Ok(()) } else { Err(Stop::Refused(errors)) }
}

/// Starts a walk of the graph.
async fn configure(session: &mut Session) -> Step<()> {
    let kit = &session.kit;
    let schema = kit.schemas.provider.get_or_init(|| Schema::new(Form::provider(kit.package().config.get())));
    let config = schema.encode(&schema.config(&kit.settings)?);
    let request = ValidateProviderRequest { config: config.clone() };
    let validated: ValidateProviderResponse = send(session, "ValidateProviderConfig", request).await?;
    heed(session, validated.diagnostics)?;
    let configured: Diagnostics = send(session, "ConfigureProvider", ConfigureRequest { config }).await?;
    heed(session, configured.diagnostics)
}

/// Reads a data source, opens and closes an ephemeral resource, or calls a provider function.
pub(super) async fn call(session: &mut Session, ty: &FunctionType, args: &Value) -> Step<Value> {
    let schema = Schema::new(Form::function(ty));
    let type_name = ty.terraform_name(&session.kit.package().name).unwrap_or_default();
    let config = schema.config(args)?;
    if ty.kind == FunctionKind::Pure {
        return call_function(session, type_name, &schema.form, &config).await;
    }
    configure(session).await?;
    let request = ConfigRequest { type_name: type_name.clone(), config: schema.encode(&config) };
    let is_lookup = ty.kind == FunctionKind::Lookup;
    let validate = if is_lookup { "ValidateDataResourceConfig" } else { "ValidateEphemeralResourceConfig" };
    let validated: Diagnostics = send(session, validate, request.clone()).await?;
    heed(session, validated.diagnostics)?;
    let result = if is_lookup {
        let read: DataResponse = send(session, "ReadDataSource", request).await?;
        heed(session, read.diagnostics)?;
        read.state
    } else {
        let opened: OpenResponse = send(session, "OpenEphemeralResource", request).await?;
        heed(session, opened.diagnostics)?;
        let lease = LeaseRequest { type_name, private: opened.private };
        let closed: Diagnostics = send(session, "CloseEphemeralResource", lease).await?;
        heed(session, closed.diagnostics)?;
        opened.result
    };
    let result = schema.decode(session, &result)?;
    ensure(!result.is_null() && result.is_known(), "the result is null or not known")?;
    let mut document = schema.document(&result);
    for attribute in schema.form.attributes.iter().filter(|attribute| attribute.part == Part::Both) {
        document.outputs.set(&attribute.key, document.inputs.remove(&attribute.key));
    }
    Ok(document.outputs)
}

async fn call_function(session: &Session, name: String, form: &Form, config: &Value) -> Step<Value> {
    let (result, parameters) = form.attributes.split_last().expect("a function has a result");
    let arguments = parameters
        .iter()
        .filter_map(|parameter| wire::encode(&parameter.shape.type_json(), config.get(&parameter.name)));
    let reply: CallResponse =
        send(session, "CallFunction", CallRequest { name, arguments: arguments.collect() }).await?;
    if let Some(error) = reply.error {
        return refused(error.text);
    }
    ensure(wire::decode(&result.shape.type_json(), &reply.result)?.is_known(), "the result is not known")?;
    Ok(Codec::default().decode_value(&result.shape, &reply.result.unwrap_or_default().msgpack)?)
}
