//! The lifecycle of a resource.

use std::time::Duration;

use sutler_core::canonical::Comparer;
use sutler_core::check::{Spelling, check};
use sutler_core::descriptor::{FieldSort, ObjectType, ResourceType, Slot};
use sutler_core::diff::Diff;
use sutler_core::ownership::Ownership;
use sutler_core::reconcile::reconcile;
use sutler_core::{Failure, Value, fill, secrets};

use super::guard::Terms;
use super::{Outcome, STATE_FORMAT, Service, name_suffix, random_bytes};
use crate::api::context::Written;
use crate::api::erased::{Operation, ResourceCalls};
use crate::api::registry::Member;
use crate::api::state::Record;
use crate::concealed::conceal_fields;
use crate::{Error, Result, Stored, panics};

/// One resource type of a provider.
#[derive(Clone, Copy)]
pub(crate) struct ResourceHandle<'a> {
    service: &'a Service,
    calls: &'a ResourceCalls,
    pub ty: &'a ResourceType,
}

/// All that is stored of a resource.
#[derive(Clone)]
pub(crate) struct Kept {
    pub record: Record,
    pub ownership: Ownership,
}

/// How a write ended. After an error, `left` is what to store in place of the prior state.
pub(crate) struct Applied {
    pub outcome: Outcome<Kept>,
    pub left: Option<Kept>,
}

impl Service {
    /// The resource at this position in the package, unless it is a component.
    pub fn resource(&self, position: usize) -> Option<ResourceHandle<'_>> {
        match &self.registry.members[position] {
            Member::Resource(calls) => {
                Some(ResourceHandle { service: self, calls, ty: &self.package().resources[position] })
            }
            Member::Component(_) => None,
        }
    }
}

fn has_required(object: &ObjectType, value: &Value) -> bool {
    object
        .fields
        .iter()
        .all(|field| field.optional || !field.default.is_null() || !value.get(&field.name).is_null())
}

impl ResourceHandle<'_> {
    pub fn inputs(self) -> Slot {
        self.ty.inputs.into()
    }

    pub fn outputs(self) -> Slot {
        self.ty.outputs.into()
    }

    pub fn can_update(self) -> bool {
        self.calls.can_update
    }

    pub fn can_plan(self) -> bool {
        self.calls.can_plan
    }

    pub fn owns_nothing(self) -> Ownership {
        Ownership::nothing(self.ty.inputs)
    }

    /// Reads the ownership in the runtime's part of stored state. State without that part was
    /// written by another provider, which owned all that it stored.
    pub fn ownership(self, meta: &Value, inputs: &Value) -> Result<Ownership> {
        match meta.get("format").as_number().and_then(|format| format.as_i64()) {
            None => Ok(self.owns_nothing().applied(inputs).with_contents(inputs)),
            Some(STATE_FORMAT) => Ok(Ownership::restore(self.ty.inputs, meta).with_contents(inputs)),
            Some(format) => Err(Error::new(format!(
                "this state has format {format}, from a newer version of the provider; upgrade the provider"
            ))),
        }
    }

    /// The id to show an engine, given inputs with any marks that the engine put on them.
    pub fn masked_id(self, id: &str, marked_inputs: &Value) -> String {
        let object = self.ty.inputs.get();
        if !self.inputs().ty.holds(FieldSort::Secret) {
            return secrets::mask_id(object, self.can_update(), id, marked_inputs);
        }
        let mut marked = marked_inputs.clone();
        secrets::mark_fields(self.inputs(), &mut marked);
        secrets::mask_id(object, self.can_update(), id, &marked)
    }

    pub fn conceal(self, record: &Record) {
        conceal_fields(self.inputs(), &record.inputs);
        conceal_fields(self.outputs(), &record.outputs);
    }

    /// Generates the names that are still missing. Terraform leaves that until apply, so checks
    /// that run earlier see a sample.
    pub fn generate_names(self, inputs: &mut Value) {
        let prefix = self.ty.name.short.to_lowercase();
        fill::names(self.inputs(), inputs, &prefix, &mut || name_suffix(&random_bytes()));
    }

    /// Checks declared inputs; the author's validator runs once they are known and well formed.
    pub fn check(self, mut declared: Value, spelling: Spelling) -> Vec<Failure> {
        let mut failures = check(self.inputs(), &declared, spelling);
        self.generate_names(&mut declared);
        if declared.is_known() && has_required(self.ty.inputs.get(), &declared) {
            let found = panics::contain(|| (self.calls.validate)(declared));
            match found {
                Ok(Ok(found)) => failures.extend(found),
                Ok(Err(mismatch)) if failures.is_empty() => failures.push(mismatch),
                Err(panic) if failures.is_empty() => failures.extend(panic.0),
                _ => {}
            }
        }
        failures
    }

    /// Gives `declared` what the server filled in earlier, and compares it with the prior state.
    pub fn diff(self, prior: &Record, declared: &mut Value) -> Result<Diff> {
        fill::inherit(
            Comparer::new(&prior.inputs),
            self.inputs(),
            declared,
            &prior.inputs,
            FieldSort::Computed,
        );
        let mut diff = Diff::between(self.inputs(), &prior.inputs, declared, self.can_update());
        if declared.is_known() {
            let changed = (*declared != prior.inputs).then(|| declared.clone());
            panics::contain(|| (self.calls.diff)(prior.clone(), changed, &mut diff))?;
        }
        if !self.can_update() {
            let paths: Vec<_> = diff
                .changes()
                .iter()
                .filter(|change| !change.replace)
                .map(|change| change.path.clone())
                .collect();
            paths.into_iter().for_each(|path| diff.replace(path));
        }
        Ok(diff)
    }

    /// The outputs that a plan can promise for a create, or for an update of `prior`.
    pub fn planned_outputs(self, prior: Option<&Value>) -> Value {
        let planned = |field: &'static sutler_core::descriptor::Field| match prior
            .map(|prior| prior.get(&field.name))
        {
            Some(kept) if field.stable && (field.optional || !kept.is_null()) => (&field.name, kept.clone()),
            _ => (&field.name, Value::Unknown),
        };
        self.ty.outputs.get().fields.iter().map(planned).filter(|(_, value)| !value.is_null()).collect()
    }

    async fn operate(
        self,
        operation: Operation,
        ownership: &Ownership,
        timeout: Option<Duration>,
    ) -> Outcome<Vec<Record>> {
        let creates = matches!(operation, Operation::Create(_));
        let terms = Terms {
            timeout: timeout.unwrap_or_else(|| self.ty.timeout()),
            ownership: ownership.clone(),
            creates,
        };
        let operate = self.calls.operate;
        self.service.run(terms, move |api, cx| operate(api, cx, operation)).await
    }

    fn is_whole(self, record: &Record) -> bool {
        has_required(self.ty.inputs.get(), &record.inputs)
            && has_required(self.ty.outputs.get(), &record.outputs)
    }

    /// Runs the author's plan-time check, if there is one and it can run yet.
    pub async fn plan(self, prior: Option<&Record>, declared: &Value, ownership: &Ownership) -> Outcome<()> {
        let can_run = self.can_plan() && self.service.is_configured() && declared.is_known();
        if !can_run || prior.is_some_and(|prior| !self.is_whole(prior)) {
            return Ok(()).into();
        }
        let mut inputs = declared.clone();
        self.generate_names(&mut inputs);
        if !has_required(self.ty.inputs.get(), &inputs) {
            return Ok(()).into();
        }
        self.operate(Operation::Plan(prior.cloned(), inputs), ownership, None).await.and_then(|_| Ok(()))
    }

    /// What a handler returned, with defaults, and spelled as `known` is wherever they agree.
    fn absorb(self, mut remote: Record, known: &Record) -> Record {
        fill::defaults(self.inputs(), &mut remote.inputs, &|_| None);
        self.conceal(&remote);
        if remote.inputs != known.inputs {
            let both = known.inputs.entries().chain(remote.inputs.entries());
            let scope: Value = both
                .filter(|(_, value)| !matches!(value, Value::List(_)))
                .map(|(key, value)| (key, value.clone()))
                .collect();
            remote.inputs = reconcile(Comparer::new(&scope), self.inputs(), &known.inputs, remote.inputs);
        }
        // Many APIs show a secret only once.
        fill::inherit(
            Comparer::new(&remote.inputs),
            self.outputs(),
            &mut remote.outputs,
            &known.outputs,
            FieldSort::Secret,
        );
        remote
    }

    pub async fn create(self, inputs: Value, timeout: Option<Duration>) -> Applied {
        let ownership = self.owns_nothing();
        let outcome = self.operate(Operation::Create(inputs.clone()), &ownership, timeout).await;
        self.conclude(
            outcome,
            None,
            Record { id: String::new(), inputs, outputs: Value::empty_map() },
            &ownership,
        )
    }

    pub async fn update(self, prior: Kept, inputs: Value, timeout: Option<Duration>) -> Applied {
        let prior = match self.complete(prior, timeout).await {
            Ok(Some(prior)) => prior,
            // The create that left this state never took effect.
            Ok(None) => return self.create(inputs, timeout).await,
            Err(error) => return Applied { outcome: Err(error).into(), left: None },
        };
        let outcome = self
            .operate(Operation::Update(prior.record.clone(), inputs.clone()), &prior.ownership, timeout)
            .await;
        let declared = Record { id: prior.record.id.clone(), inputs, outputs: prior.record.outputs.clone() };
        self.conclude(outcome, Some(prior.record), declared, &prior.ownership)
    }

    /// Records inputs that mean the same as the prior ones, without calling the handler.
    pub fn restate(self, prior: Kept, inputs: Value) -> Applied {
        let ownership = prior.ownership.applied(&inputs).with_contents(&inputs);
        Applied {
            outcome: Ok(Kept { record: Record { inputs, ..prior.record }, ownership }).into(),
            left: None,
        }
    }

    fn conclude(
        self,
        mut outcome: Outcome<Vec<Record>>,
        prior: Option<Record>,
        declared: Record,
        ownership: &Ownership,
    ) -> Applied {
        let with_id = |mut record: Record| {
            if !declared.id.is_empty() {
                record.id.clone_from(&declared.id);
            }
            record
        };
        let left = outcome.written.take().filter(|_| outcome.result.is_err()).map(|written| {
            let record = match written {
                Written::Partly(record) => with_id(self.absorb(record, &declared)),
                Written::Perhaps { id } => prior.unwrap_or_else(|| Record { id, ..declared.clone() }),
            };
            Kept { ownership: ownership.in_doubt(&record.inputs, &declared.inputs), record }
        });
        let outcome = outcome.and_then(|records| {
            let record = records.into_iter().map(with_id).find(|record| !record.id.is_empty());
            let record = record.ok_or_else(|| {
                Error::new(
                    "the provider created the resource but returned an empty id, so it cannot be tracked",
                )
            })?;
            let record = self.absorb(record, &declared);
            Ok(Kept { ownership: ownership.applied(&declared.inputs).with_contents(&record.inputs), record })
        });
        Applied { outcome, left }
    }

    /// State that a failed create left lacks outputs, which handlers rely on. They are read first.
    async fn complete(self, kept: Kept, timeout: Option<Duration>) -> Result<Option<Kept>> {
        if self.is_whole(&kept.record) { Ok(Some(kept)) } else { self.read(kept, timeout).await.result }
    }

    /// Also gives what is owned after a write of unknown outcome, for an engine that can store it.
    pub async fn delete(self, prior: Kept, timeout: Option<Duration>) -> (Outcome<()>, Option<Ownership>) {
        let Kept { record, ownership } = match self.complete(prior, timeout).await {
            Ok(Some(prior)) => prior,
            gone_or_failed => return (gone_or_failed.map(drop).into(), None),
        };
        let before = self.ty.inputs.get().is_shared().then(|| record.inputs.clone());
        let outcome = self.operate(Operation::Delete(record), &ownership, timeout).await;
        let left = before
            .filter(|_| outcome.result.is_err() && outcome.written.is_some())
            .map(|before| ownership.in_doubt(&before, &Value::empty_map()));
        (outcome.and_then(|_| Ok(())), left)
    }

    /// Refreshes a resource; `None` if it has vanished. Its id stays, and it gains only what it wrote.
    pub async fn read(
        self,
        Kept { record, ownership }: Kept,
        timeout: Option<Duration>,
    ) -> Outcome<Option<Kept>> {
        let operation = Operation::Read(record.id.clone(), self.is_whole(&record).then(|| record.clone()));
        self.operate(operation, &ownership, timeout).await.and_then(|mut found| {
            let refreshed =
                found.pop().map(|remote| Record { id: record.id.clone(), ..self.absorb(remote, &record) });
            Ok(refreshed.map(|record| Kept { ownership: ownership.confirmed(&record.inputs), record }))
        })
    }

    /// Reads a resource that is not in state; `None` if there is none.
    pub async fn import(self, id: &str, timeout: Option<Duration>) -> Outcome<Option<Kept>> {
        let operation = Operation::Read(id.to_owned(), None);
        self.operate(operation, &self.owns_nothing().importing(), timeout).await.and_then(|mut found| {
            let imported = found.pop().map(|remote| self.absorb(remote, &Record::default()));
            Ok(imported
                .map(|record| Kept { ownership: self.owns_nothing().imported(&record.inputs), record }))
        })
    }

    pub async fn list(self, query: Value) -> Outcome<Vec<Record>> {
        let Some(list) = self.calls.list else {
            return Err(Error::new("this type of resource cannot be listed")).into();
        };
        let terms =
            Terms { timeout: self.ty.timeout(), ownership: self.owns_nothing().importing(), creates: false };
        let found = self.service.run(terms, move |api, cx| list(api, cx, query)).await;
        found.and_then(|found| {
            Ok(found.into_iter().map(|remote| self.absorb(remote, &Record::default())).collect())
        })
    }

    /// Whether state of this version needs upgrading. Newer state is an error.
    pub fn is_outdated(self, version: u64) -> Result<bool> {
        match self.ty.state_version() {
            ours if version > ours => Err(Error::new(format!(
                "this state has version {version}, and the provider knows only up to {ours}; upgrade the provider"
            ))),
            ours => Ok(version < ours),
        }
    }

    /// Has the author convert older or foreign state; `None` if it is to be read as it is.
    pub fn upgrade(self, stored: &Stored) -> Result<Option<Record>> {
        let upgraded = panics::contain(|| (self.calls.upgrade)(stored)).flatten();
        let upgraded = upgraded
            .map_err(|error| error.context(format!("upgrading state of version {}", stored.version)))?;
        Ok(upgraded.map(|record| self.absorb(record, &Record::default())))
    }
}
