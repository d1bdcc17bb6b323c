//! A resource's life under Terraform.

use bytes::Bytes;
use sutler_core::descriptor::ResourceType;
use sutler_core::path::Trail;
use sutler_core::{Value, repeats};
use sutler_cty::Form;

use super::rules::{Planned, compatible, plan_valid};
use super::{Schema, broken, configure, heed, send, wire};
use crate::terraform::messages::*;
use crate::testing::outcome::{Done, Step, ensure, refused};
use crate::testing::session::Session;
use crate::testing::{Action, Snapshot};

/// A resource in the state file. A null value is none.
#[derive(Clone, Default)]
struct Object {
    value: Value,
    private: Bytes,
    tainted: bool,
}

/// A planned change.
struct Change {
    action: Action,
    config: Value,
    planned: Value,
    private: Bytes,
}

#[derive(Clone)]
pub(in crate::testing) struct Driver {
    pub session: Session,
    pub ty: ResourceType,
    position: usize,
    type_name: String,
    stored: Object,
}

/// What `path` leads to, if it leads anywhere.
fn follow<'a>(value: &'a Value, path: &AttributePath) -> Option<&'a Value> {
    path.steps.iter().try_fold(value, |value, step| {
        match step.attribute_name.as_ref().or(step.element_key_string.as_ref()) {
            Some(key) => value.as_map()?.get(key),
            None => value.items().get(usize::try_from(step.element_key_int?).ok()?),
        }
    })
}

impl Driver {
    pub fn new(session: Session, ty: ResourceType, position: usize) -> Self {
        let type_name = ty.terraform_name(&session.kit.package().name);
        Self { session, ty, position, type_name, stored: Object::default() }
    }

    fn schema(&self) -> &Schema {
        self.session.kit.schemas.resources[self.position]
            .get_or_init(|| Schema::new(Form::resource(&self.ty)))
    }

    pub fn snapshot(&self) -> Option<Snapshot> {
        let id = self.stored.value.as_map()?.get("id").and_then(Value::as_str).unwrap_or_default().to_owned();
        let mut document = self.schema().document(&self.stored.value);
        // An entry of a set may stand for several, which only private state says.
        let private = Value::from_json(&String::from_utf8_lossy(&self.stored.private)).unwrap_or_default();
        repeats::restore(self.ty.inputs.into(), &mut document.inputs, private.get("repeats"));
        Some(Snapshot {
            id,
            inputs: document.inputs,
            outputs: document.outputs,
            unfinished: self.stored.tainted,
        })
    }

    pub fn untaint(&mut self) {
        self.stored.tainted = false;
    }

    fn done(&self, action: Action, value: &Value) -> Step<Done> {
        Ok((action, self.schema().document(value).outputs))
    }

    /// Reads state that the provider returned.
    fn received(&mut self, state: &Option<DynamicValue>, private: Bytes) -> Step<Object> {
        if self.ty.outputs.get().fields.iter().any(|field| field.secret) {
            let outputs = self.schema().document(&wire::decode(&self.schema().ty, state)?).outputs;
            self.session.secrets.note(self.ty.outputs.into(), outputs);
        }
        let value = self.schema().decode(&self.session, state)?;
        ensure(value.is_known(), "the provider left an unknown value in state")?;
        self.session.secrets.absent("the private state", &String::from_utf8_lossy(&private))?;
        Ok(Object { value, private, tainted: false })
    }

    /// The stored object after its trip through the state file's JSON.
    async fn load(&mut self) -> Step<Object> {
        if self.stored.value.is_null() {
            return Ok(Object::default());
        }
        let request = UpgradeRequest {
            type_name: self.type_name.clone(),
            version: self.ty.state_version() as i64,
            raw_state: Some(RawState { json: self.stored.value.to_json().into() }),
        };
        let upgraded: UpgradeResponse = send(&self.session, "UpgradeResourceState", request).await?;
        heed(&mut self.session, upgraded.diagnostics)?;
        let value = wire::decode(&self.schema().ty, &upgraded.upgraded_state)?;
        compatible(&self.schema().ty, &self.stored.value, &value, Trail::Root)
            .map_err(broken("a different object from its own stored state"))?;
        Ok(self.stored.clone())
    }

    async fn read(&mut self, prior: Object) -> Step<Object> {
        if prior.value.is_null() {
            return Ok(prior);
        }
        let (type_name, current_state) = (self.type_name.clone(), self.schema().encode(&prior.value));
        let request = ReadRequest { type_name, current_state, private: prior.private };
        let read: ReadResponse = send(&self.session, "ReadResource", request).await?;
        heed(&mut self.session, read.diagnostics)?;
        let object = self.received(&read.new_state, read.private)?;
        Ok(if object.value.is_null() {
            Object::default()
        } else {
            Object { tainted: prior.tainted, ..object }
        })
    }

    /// Starts a run as a plan does.
    async fn refreshed(&mut self) -> Step<Object> {
        configure(&mut self.session).await?;
        let prior = self.load().await?;
        self.read(prior).await
    }

    /// One `PlanResourceChange`.
    async fn propose(&mut self, prior: &Object, config: &Value) -> Step<Change> {
        let request = PlanRequest {
            type_name: self.type_name.clone(),
            prior_state: self.schema().encode(&prior.value),
            config: self.schema().encode(config),
            prior_private: prior.private.clone(),
            prior_identity: None,
        };
        let reply: PlanResponse = send(&self.session, "PlanResourceChange", request).await?;
        heed(&mut self.session, reply.diagnostics)?;
        let planned = self.schema().decode(&self.session, &reply.planned_state)?;
        let values = Planned { prior: &prior.value, config, planned: &planned };
        plan_valid(&self.schema().form.attributes, values, Trail::Root).map_err(broken("an invalid plan"))?;
        let mut replaces = false;
        for path in reply.requires_replace.iter().filter(|_| !prior.value.is_null()) {
            let (before, after) = (follow(&prior.value, path), follow(&planned, path));
            ensure(
                before.or(after).is_some(),
                "the plan replaces the resource for a path that does not exist",
            )?;
            replaces |= before != after;
        }
        let action = match () {
            () if prior.value.is_null() => Action::Create,
            () if replaces => Action::Replace,
            () if planned == prior.value => Action::NoOp,
            () => Action::Update,
        };
        Ok(Change { action, config: config.clone(), planned, private: reply.planned_private })
    }

    /// Validates and plans. A replacement is planned a second time, as a create.
    async fn change(&mut self, prior: &Object, inputs: &Value) -> Step<Change> {
        let config = self.schema().config(inputs)?;
        let request = ValidateResourceRequest {
            type_name: self.type_name.clone(),
            config: self.schema().encode(&config),
            client_capabilities: Some(ClientCapabilities { write_only_attributes_allowed: true }),
        };
        let validated: Diagnostics = send(&self.session, "ValidateResourceConfig", request).await?;
        heed(&mut self.session, validated.diagnostics)?;
        let mut nothing = Object::default();
        if !prior.tainted {
            let change = self.propose(prior, &config).await?;
            if change.action != Action::Replace {
                return Ok(change);
            }
            nothing.private = change.private;
        }
        Ok(Change { action: Action::Replace, ..self.propose(&nothing, &config).await? })
    }

    /// One `ApplyResourceChange`. After an error, what the provider returns is still stored.
    async fn carry_out(&mut self, change: Change) -> Step<()> {
        let request = ApplyRequest {
            type_name: self.type_name.clone(),
            prior_state: self.schema().encode(&self.stored.value),
            planned_state: self.schema().encode(&change.planned),
            config: self.schema().encode(&change.config),
            planned_private: change.private,
            planned_identity: None,
        };
        let reply: ApplyResponse = send(&self.session, "ApplyResourceChange", request).await?;
        let succeeded = heed(&mut self.session, reply.diagnostics);
        let value = wire::decode(&self.schema().ty, &reply.new_state)?;
        if succeeded.is_ok() || !value.is_null() {
            let tainted = succeeded.is_err() && (self.stored.tainted || change.action == Action::Create);
            self.stored = Object { value, private: reply.private.clone(), tainted };
        }
        self.received(&reply.new_state, reply.private)?;
        succeeded?;
        compatible(&self.schema().ty, &change.planned, &self.stored.value, Trail::Root)
            .map_err(broken("an inconsistent result after apply"))
    }

    async fn delete(&mut self) -> Step<()> {
        let private = self.stored.private.clone();
        self.carry_out(Change { action: Action::Delete, config: Value::Null, planned: Value::Null, private })
            .await?;
        self.stored = Object::default();
        Ok(())
    }

    pub async fn plan(&mut self, inputs: &Value) -> Step<Done> {
        let prior = self.refreshed().await?;
        let change = self.change(&prior, inputs).await?;
        self.done(change.action, &change.planned)
    }

    pub async fn apply(&mut self, planned: &Value, inputs: &Value) -> Step<Done> {
        let prior = self.refreshed().await?;
        let saved = self.change(&prior, planned).await?;
        self.stored = prior;
        if saved.action != Action::NoOp {
            configure(&mut self.session).await?;
            if saved.action == Action::Replace {
                self.delete().await?;
            }
            let prior = self.load().await?;
            let change = self.change(&prior, inputs).await?;
            ensure(
                change.action != Action::Replace,
                "the provider planned an update, and at apply a replacement",
            )?;
            compatible(&self.schema().ty, &saved.planned, &change.planned, Trail::Root)
                .map_err(broken("an inconsistent final plan"))?;
            if change.action == Action::NoOp {
                return self.done(Action::NoOp, &self.stored.value);
            }
            self.carry_out(change).await?;
        }
        self.done(saved.action, &self.stored.value)
    }

    pub async fn refresh(&mut self) -> Step<Done> {
        let refreshed = self.refreshed().await?;
        let action = match &refreshed.value {
            value if *value == self.stored.value => Action::NoOp,
            Value::Null => Action::Delete,
            _ => Action::Update,
        };
        self.stored = refreshed;
        self.done(action, &self.stored.value)
    }

    pub async fn import(&mut self, id: &str) -> Step<Done> {
        configure(&mut self.session).await?;
        let request = ImportRequest { type_name: self.type_name.clone(), id: id.to_owned(), identity: None };
        let mut reply: ImportResponse = send(&self.session, "ImportResourceState", request).await?;
        heed(&mut self.session, reply.diagnostics)?;
        ensure(reply.imported_resources.len() == 1, "an import must give exactly one object")?;
        let stub = reply.imported_resources.remove(0);
        let stub = self.received(&stub.state, stub.private)?;
        let found = self.read(stub).await?;
        if found.value.is_null() {
            return refused(format!("the resource `{id}` does not exist"));
        }
        self.stored = found;
        self.done(Action::Import, &self.stored.value)
    }

    pub async fn destroy(&mut self) -> Step<Done> {
        configure(&mut self.session).await?;
        if self.load().await?.value.is_null() {
            return Ok((Action::NoOp, Value::Null));
        }
        self.delete().await?;
        Ok((Action::Delete, Value::Null))
    }
}
