//! Pulumi's part: the calls of its step generator, and what it demands of the answers.

use std::cell::RefCell;

use prost::Message;
use sutler_core::descriptor::{FunctionType, ObjectType, ResourceType};
use sutler_core::{Path, Value};

use super::outcome::{Done, Step, Stop, ensure, refused};
use super::session::Session;
use super::{Action, Snapshot};
use crate::grpc::Status;
use crate::pulumi::messages::*;
use crate::pulumi::wire;

const WARNING: i32 = 2;
const SOME_CHANGES: i32 = 2;

tokio::task_local! {
    static WARNINGS: RefCell<Vec<String>>;
}

/// Takes a warning that is on its way to the engine's log, if a kit made the call.
pub(crate) fn overhear(line: &LogRequest) {
    if line.severity == WARNING {
        let _ = WARNINGS.try_with(|warnings| warnings.borrow_mut().push(line.message.clone()));
    }
}

impl From<Status> for Stop {
    fn from(status: Status) -> Self {
        Self::Refused(vec![status.message])
    }
}

async fn send<Reply: Message + Default>(
    session: &mut Session,
    method: &str,
    request: impl Message,
) -> Result<Reply, Status> {
    let call = async {
        let reply = session.call(format!("/pulumirpc.ResourceProvider/{method}"), &request).await;
        (reply, WARNINGS.with(RefCell::take))
    };
    let (reply, warnings) = WARNINGS.scope(RefCell::default(), call).await;
    session.warnings.extend(warnings);
    reply
}

/// A program's values. Its fractions are doubles.
fn written(value: &Value) -> Option<Raw> {
    let mut value = value.clone();
    value.rewrite(&mut |part| {
        if let Some(rounded) =
            part.as_number().filter(|number| !number.is_integer()).and_then(|n| n.rounded())
        {
            *part = Value::Number(rounded);
        }
    });
    wire::encode(&value)
}

fn read(raw: &Option<Raw>) -> Step<Value> {
    wire::decode(raw).map_err(|error| Stop::Inconsistent(format!("the reply cannot be read: {error}")))
}

fn accepted(failures: Vec<CheckFailure>) -> Step<()> {
    let describe = |failure: CheckFailure| format!("{}: {}", failure.property, failure.reason);
    if failures.is_empty() {
        Ok(())
    } else {
        Err(Stop::Refused(failures.into_iter().map(describe).collect()))
    }
}

/// Starts a run.
async fn configure(session: &mut Session) -> Step<()> {
    let request = CheckRequest { news: written(&session.kit.settings), ..CheckRequest::default() };
    let checked: CheckResponse = send(session, "CheckConfig", request).await?;
    accepted(checked.failures)?;
    send::<ConfigureResponse>(session, "Configure", ConfigureRequest { args: checked.inputs }).await?;
    Ok(())
}

pub(super) async fn call(session: &mut Session, ty: &FunctionType, args: &Value) -> Step<Value> {
    configure(session).await?;
    let request = InvokeRequest { tok: ty.token(&session.kit.package().name), args: written(args) };
    let reply: InvokeResponse = send(session, "Invoke", request).await?;
    accepted(reply.failures)?;
    let mut result = read(&reply.r#return)?;
    ensure(result.is_known(), "the function's result is not known")?;
    session.secrets.absent_from("the result", &result)?;
    Ok(if ty.outputs.as_object().is_some() { result } else { result.remove("result") })
}

/// A resource in the stack's checkpoint.
#[derive(Clone, Default, PartialEq)]
struct Stored {
    id: String,
    inputs: Value,
    outputs: Value,
    has_init_errors: bool,
}

/// The step that the engine has chosen.
struct Decision {
    action: Action,
    inputs: Value,
    deletes_first: bool,
}

#[derive(Clone)]
pub(super) struct Driver {
    pub session: Session,
    pub ty: ResourceType,
    urn: String,
    stored: Option<Stored>,
    /// Replaced resources that are still to be deleted.
    condemned: Vec<Stored>,
}

fn fields_of(object: &ObjectType, get: impl Fn(&str) -> Value) -> Value {
    let values = object.fields.iter().map(|field| (&field.name, get(&field.name)));
    values.filter(|(_, value)| !value.is_null()).collect()
}

/// The state that an error carries when a write got halfway.
fn left_behind(status: &Status) -> Option<InitFailed> {
    let details = RpcStatus::decode(status.details.clone()).ok()?.details;
    let detail =
        details.into_iter().find(|any| any.type_url.ends_with("/pulumirpc.ErrorResourceInitFailed"))?;
    InitFailed::decode(detail.value).ok()
}

impl Driver {
    pub fn new(session: Session, ty: ResourceType) -> Self {
        let urn =
            format!("urn:pulumi:test::kit::{}::{}", ty.name.token(&session.kit.package().name), session.name);
        Self { session, ty, urn, stored: None, condemned: Vec::new() }
    }

    pub fn snapshot(&self) -> Option<Snapshot> {
        let Stored { id, inputs, outputs, has_init_errors } = self.stored.as_ref()?;
        let input = |name: &str| match outputs.get(name) {
            echo if !echo.is_null() && self.ty.outputs.get().field(name).is_none() => echo.clone(),
            _ => inputs.get(name).clone(),
        };
        let inputs = fields_of(self.ty.inputs.get(), input);
        Some(Snapshot { id: id.clone(), inputs, outputs: self.own(outputs), unfinished: *has_init_errors })
    }

    /// The outputs that are no echo of an input.
    fn own(&self, outputs: &Value) -> Value {
        fields_of(self.ty.outputs.get(), |name| outputs.get(name).clone())
    }

    fn done(&self, action: Action) -> Step<Done> {
        Ok((action, self.stored.as_ref().map(|stored| self.own(&stored.outputs)).unwrap_or_default()))
    }

    fn keeps_secrets(&mut self, properties: &Value) -> Step<()> {
        self.session.secrets.note(self.ty.outputs.into(), self.own(properties).unmarked());
        let secrets = &self.session.secrets;
        properties.entries().try_for_each(|(name, value)| secrets.absent_from(&format!("`{name}`"), value))
    }

    /// Keeps the state even if it breaks a rule, so that the resource can still be deleted.
    fn store(&mut self, stored: Stored) -> Step<()> {
        self.stored = Some(stored.clone());
        ensure(!stored.id.is_empty(), "the resource has an empty id")?;
        ensure(stored.outputs.is_known(), "an output is not known outside a preview")?;
        self.keeps_secrets(&stored.outputs)?;
        self.session.secrets.absent_from("the stored inputs", &stored.inputs)?;
        self.session.secrets.absent("the id", &stored.id)
    }

    async fn check(&mut self, olds: &Value, news: &Value) -> Step<Value> {
        let request = CheckRequest {
            urn: self.urn.clone(),
            olds: wire::encode(olds),
            news: written(news),
            random_seed: std::iter::repeat_with(|| fastrand::u8(..)).take(32).collect(),
            autonaming: None,
        };
        let checked: CheckResponse = send(&mut self.session, "Check", request).await?;
        accepted(checked.failures)?;
        let inputs = read(&checked.inputs)?;
        self.session.secrets.absent_from("the checked inputs", &inputs)?;
        Ok(inputs)
    }

    async fn decide(&mut self, news: &Value) -> Step<Decision> {
        configure(&mut self.session).await?;
        let Some(old) = self.stored.clone() else {
            let inputs = self.check(&Value::Null, news).await?;
            return Ok(Decision { action: Action::Create, inputs, deletes_first: false });
        };
        let mut inputs = self.check(&old.inputs, news).await?;
        let request = DiffRequest {
            id: old.id,
            urn: self.urn.clone(),
            olds: wire::encode(&old.outputs),
            news: wire::encode(&inputs),
            old_inputs: wire::encode(&old.inputs),
            ignore_changes: Vec::new(),
        };
        let diff: DiffResponse = send(&mut self.session, "Diff", request).await?;
        let is_changed = diff.changes == SOME_CHANGES;
        ensure(is_changed != diff.detailed_diff.is_empty(), "the diff and its details disagree")?;
        ensure(
            diff.detailed_diff.keys().all(|path| Path::parse(path).is_some()),
            "a changed path is malformed",
        )?;
        let replaces =
            !diff.replaces.is_empty() || diff.detailed_diff.values().any(|entry| entry.kind % 2 == 1);
        let action = if replaces {
            inputs = self.check(&Value::Null, news).await?;
            Action::Replace
        } else if is_changed || old.has_init_errors {
            Action::Update
        } else {
            Action::NoOp
        };
        Ok(Decision { action, inputs, deletes_first: diff.delete_before_replace })
    }

    /// Creates or updates, giving the id and the outputs.
    async fn write(&mut self, decision: &Decision, preview: bool) -> Result<(String, Option<Raw>), Status> {
        let (urn, news) = (self.urn.clone(), wire::encode(&decision.inputs));
        let Some(old) = self.stored.clone().filter(|_| decision.action == Action::Update) else {
            let request = CreateRequest { urn, properties: news, preview, timeout: 0.0 };
            let created: CreateResponse = send(&mut self.session, "Create", request).await?;
            return Ok((created.id, created.properties));
        };
        let (olds, old_inputs) = (wire::encode(&old.outputs), wire::encode(&old.inputs));
        let request = UpdateRequest {
            id: old.id.clone(),
            urn,
            olds,
            news,
            old_inputs,
            preview,
            ..UpdateRequest::default()
        };
        let updated: UpdateResponse = send(&mut self.session, "Update", request).await?;
        Ok((old.id, updated.properties))
    }

    pub async fn plan(&mut self, inputs: &Value) -> Step<Done> {
        let decision = self.decide(inputs).await?;
        if decision.action == Action::NoOp {
            return self.done(Action::NoOp);
        }
        let outputs = read(&self.write(&decision, true).await?.1)?;
        self.keeps_secrets(&outputs)?;
        Ok((decision.action, self.own(&outputs)))
    }

    pub async fn apply(&mut self, planned: &Value, inputs: &Value) -> Step<Done> {
        let (previewed, promised) = self.plan(planned).await?;
        let decision = self.decide(inputs).await?;
        let action = decision.action;
        let is_foreseen = action == previewed || action == Action::NoOp || previewed == Action::Replace;
        ensure(is_foreseen, &format!("the preview showed {previewed:?}, but the update needs {action:?}"))?;
        match &mut self.stored {
            Some(stored) if action == Action::NoOp => stored.inputs = decision.inputs,
            _ => self.carry_out(decision).await?,
        }
        self.delete_condemned().await?;
        let done = self.done(action)?;
        for (name, promised) in promised.entries().filter(|(_, promised)| promised.is_known()) {
            let is_kept = promised.clone().unmarked() == done.1.get(name).clone().unmarked();
            ensure(is_kept, &format!("the output `{name}` is not what the preview showed"))?;
        }
        Ok(done)
    }

    async fn carry_out(&mut self, decision: Decision) -> Step<()> {
        if decision.action == Action::Replace && decision.deletes_first {
            self.delete_stored().await?;
        }
        let (id, outputs, error) = match self.write(&decision, false).await {
            Ok((id, outputs)) => (id, outputs, None),
            Err(status) => match left_behind(&status) {
                Some(left) => (left.id, left.properties, Some(status)),
                None => return Err(status.into()),
            },
        };
        if decision.action == Action::Replace {
            self.condemned.extend(self.stored.take());
        }
        self.store(Stored {
            id,
            inputs: decision.inputs,
            outputs: read(&outputs)?,
            has_init_errors: error.is_some(),
        })?;
        error.map_or(Ok(()), |status| Err(status.into()))
    }

    async fn delete(&mut self, stored: Stored) -> Step<()> {
        let (properties, old_inputs) = (wire::encode(&stored.outputs), wire::encode(&stored.inputs));
        let request =
            DeleteRequest { id: stored.id, urn: self.urn.clone(), properties, old_inputs, timeout: 0.0 };
        Ok(send(&mut self.session, "Delete", request).await?)
    }

    async fn delete_stored(&mut self) -> Step<()> {
        if let Some(stored) = self.stored.clone() {
            self.delete(stored).await?;
        }
        self.stored = None;
        Ok(())
    }

    async fn delete_condemned(&mut self) -> Step<()> {
        while let Some(stored) = self.condemned.last().cloned() {
            self.delete(stored).await?;
            self.condemned.pop();
        }
        Ok(())
    }

    pub async fn destroy(&mut self) -> Step<Done> {
        configure(&mut self.session).await?;
        let action = if self.stored.is_some() { Action::Delete } else { Action::NoOp };
        self.delete_condemned().await?;
        self.delete_stored().await?;
        self.done(action)
    }

    pub async fn refresh(&mut self) -> Step<Done> {
        let Some(old) = self.stored.clone() else { return self.done(Action::NoOp) };
        configure(&mut self.session).await?;
        let (properties, inputs) = (wire::encode(&old.outputs), wire::encode(&old.inputs));
        let request =
            ReadRequest { id: old.id.clone(), urn: self.urn.clone(), properties, inputs, timeout: 0.0 };
        let found: ReadResponse = send(&mut self.session, "Read", request).await?;
        if found.id.is_empty() {
            self.stored = None;
            return self.done(Action::Delete);
        }
        ensure(found.id == old.id, "a refresh changed the id")?;
        let inputs = if found.inputs.is_some() { read(&found.inputs)? } else { old.inputs };
        let outputs = read(&found.properties)?;
        let action = if outputs == old.outputs { Action::NoOp } else { Action::Update };
        self.store(Stored { inputs, outputs, ..old })?;
        self.done(action)
    }

    pub async fn import(&mut self, id: &str) -> Step<Done> {
        configure(&mut self.session).await?;
        let request = ReadRequest { id: id.to_owned(), urn: self.urn.clone(), ..ReadRequest::default() };
        let found: ReadResponse = send(&mut self.session, "Read", request).await?;
        if found.properties.is_none() {
            return refused(format!("the resource `{id}` does not exist"));
        }
        ensure(found.inputs.is_some(), "an import gave no inputs")?;
        let (inputs, outputs) = (read(&found.inputs)?, read(&found.properties)?);
        self.store(Stored { id: found.id, inputs, outputs, has_init_errors: false })?;
        self.done(Action::Import)
    }
}
