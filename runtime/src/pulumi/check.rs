//! Checking and comparing a resource's inputs.

use std::collections::BTreeSet;

use sutler_core::canonical::Comparer;
use sutler_core::descriptor::FieldSort;
use sutler_core::diff::{ChangeKind, Diff};
use sutler_core::{Failure, Path, Value, fill, secrets};

use super::messages::*;
use super::state::{self, META, Prior};
use super::{Diffed, Pulumi, received, spelling, split_urn, status, wire};
use crate::Result;
use crate::lifecycle::{ResourceHandle, declare, name_suffix, random_bytes};

const NO_CHANGES: i32 = 1;
const SOME_CHANGES: i32 = 2;

const ENFORCE_NAME: i32 = 1;
const DISABLE_NAMING: i32 = 2;

/// A resource's new inputs, as the engine sends them after `Check`.
pub(super) struct Declared {
    pub marked: Value,
    pub plain: Value,
}

impl Declared {
    pub fn decode(resource: ResourceHandle, raw: &Option<Raw>) -> Result<Self> {
        // Keys such as `__defaults` are the bookkeeping of the engine or of another provider.
        let is_input = |key: &String| !key.starts_with("__") || resource.ty.inputs.get().field(key).is_some();
        let Value::Map(mut entries) = received(raw)? else {
            return Self::decode(resource, &Some(Raw::new()));
        };
        entries.retain(|key, _| is_input(key));
        let marked = Value::Map(entries);
        let mut plain = marked.clone().unmarked();
        declare(resource.inputs(), &mut plain);
        Ok(Self { marked, plain })
    }

    /// Compares with the prior state. The engine has applied `ignoreChanges` against the old
    /// inputs, and we compare with the outputs, so it is applied again.
    pub fn against(&mut self, resource: ResourceHandle, prior: &Prior, ignored: &[String]) -> Result<Diff> {
        for path in ignored {
            Path::from(path.as_str()).copy(&prior.kept.record.inputs, &mut self.plain);
        }
        resource.diff(&prior.kept.record, &mut self.plain)
    }
}

/// `compares_inputs` says whether the old value of a top-level property is among the old inputs.
pub(super) fn diff_response(diff: &Diff, compares_inputs: &dyn Fn(&str) -> bool) -> DiffResponse {
    let mut response = DiffResponse {
        has_detailed_diff: true,
        changes: if diff.is_empty() { NO_CHANGES } else { SOME_CHANGES },
        ..DiffResponse::default()
    };
    let (mut changed, mut replacing) = (BTreeSet::new(), BTreeSet::new());
    for change in diff.changes() {
        let root = change.path.root().unwrap_or_default();
        changed.insert(root.to_owned());
        replacing.extend(change.replace.then(|| root.to_owned()));
        // Each kind is followed by its replacing variant. An entry added where another was
        // deleted shows as an update.
        let code = |kind| match kind {
            ChangeKind::Add => 0,
            ChangeKind::Delete => 2,
            ChangeKind::Update => 4,
        };
        let replace = i32::from(change.replace);
        (response.detailed_diff.entry(change.path.to_string()))
            .and_modify(|entry| entry.kind = code(ChangeKind::Update) | (entry.kind & 1) | replace)
            .or_insert(PropertyDiff { kind: code(change.kind) | replace, input_diff: compares_inputs(root) });
    }
    DiffResponse {
        diffs: changed.into_iter().collect(),
        replaces: replacing.into_iter().collect(),
        ..response
    }
}

impl Pulumi {
    pub(super) fn check(&self, request: CheckRequest) -> Result<CheckResponse> {
        let resource = self.resource(&request.urn)?;
        let Declared { marked, plain: mut inputs } = Declared::decode(resource, &request.news)?;
        let (mut failures, mut finder) = (Vec::new(), self.finder(&[]));
        if resource.inputs().ty.holds(FieldSort::AutoName) {
            let olds = received(&request.olds)?;
            // A name that is kept stays secret if it was.
            let fields = resource.ty.inputs.get().fields.iter();
            let naming = fields.filter(|field| field.auto_name || field.ty.holds(FieldSort::AutoName));
            finder = self.finder(&naming.map(|field| olds.get(&field.name)).collect::<Vec<_>>());
            failures = name(resource, &request, &olds.unmarked(), &mut inputs);
            if is_renamable(resource, &request, &marked, &inputs) {
                self.run().renamable.insert(request.urn.clone());
            }
        }
        failures.extend(resource.check(inputs.clone(), spelling));
        state::mark(resource.inputs(), &mut inputs, &marked, &finder);
        Ok(CheckResponse { inputs: wire::encode(&inputs), failures: status::check_failures(failures) })
    }

    pub(super) fn diff(&self, request: DiffRequest) -> Result<DiffResponse> {
        let resource = self.resource(&request.urn)?;
        let prior = self.open(resource, &request.id, &request.olds, &request.old_inputs)?;
        let mut news = Declared::decode(resource, &request.news)?;
        let mut diff = news.against(resource, &prior, &request.ignore_changes)?;
        if prior.unfinished && !resource.can_update() {
            diff.replace(META);
            diff.delete_before_replace();
        }
        // The engine stores nothing for an unchanged resource. That would leave upgraded outputs in
        // their old shape, and the echo of an input that has become secret in clear.
        if diff.is_empty() && (prior.converted || gains_marks(resource, &prior, &news.marked)) {
            diff.update(META);
        }
        let (id, ownership) = (prior.kept.record.id.clone(), prior.kept.ownership.clone());
        self.run().diffed.insert(request.urn.clone(), Diffed { id, ownership, is_superseded: false });

        let old_inputs = if diff.is_empty() { Value::Null } else { wire::decode(&request.old_inputs)? };
        let mut response = diff_response(&diff, &|root| {
            root != META && old_inputs.get(root) == prior.marked.inputs.get(root)
        });
        let stable = resource.ty.outputs.get().fields.iter().filter(|field| field.stable);
        let fixed = resource.ty.inputs.get().fields.iter().filter(|field| field.replace);
        response.stables =
            stable.chain(fixed).filter(|_| !diff.replaces()).map(|field| field.name.clone()).collect();
        let is_renamable = self.run().renamable.contains(&request.urn);
        response.delete_before_replace = deletes_first(resource, &diff, is_renamable);
        Ok(response)
    }
}

fn gains_marks(resource: ResourceHandle, prior: &Prior, news: &Value) -> bool {
    if !news.has_secret() {
        return false;
    }
    let mut marked = prior.marked.inputs.clone();
    secrets::copy_marks(Comparer::new(&prior.kept.record.inputs), resource.inputs(), &mut marked, news);
    marked != prior.marked.inputs
}

/// The engine creates first by default. That cannot work when the new resource has the old one's
/// name: when a name that could have been generated stays the same, or when no identifying field
/// changed and the replacement is only for want of an update handler.
fn deletes_first(resource: ResourceHandle, diff: &Diff, is_renamable: bool) -> bool {
    let object = resource.ty.inputs.get();
    if diff.deletes_first() || object.addition("deleteBeforeReplace").is_true() {
        return true;
    }
    let names: Vec<&str> =
        object.fields.iter().filter(|field| field.auto_name).map(|field| field.name.as_str()).collect();
    let is_changed = |name: &str| diff.changed(Path(vec![name.into()]));
    let changes_identity = || object.fields.iter().any(|field| field.replace && is_changed(&field.name));
    diff.replaces()
        && if names.is_empty() {
            !resource.can_update() && !changes_identity()
        } else {
            !is_renamable && !names.into_iter().any(is_changed)
        }
}

/// Whether a name was left to us, and the stack's pattern would not give the same one again.
fn is_renamable(resource: ResourceHandle, request: &CheckRequest, given: &Value, named: &Value) -> bool {
    let proposed = request.autonaming.as_ref().map(|naming| naming.proposed_name.as_str());
    resource.ty.inputs.get().fields.iter().any(|field| {
        field.auto_name && given.get(&field.name).is_null() && named.get(&field.name).as_str() != proposed
    })
}

/// Names what the user left unnamed: as it was named before, or else as the stack's autonaming
/// setting says.
fn name(resource: ResourceHandle, request: &CheckRequest, olds: &Value, inputs: &mut Value) -> Vec<Failure> {
    let slot = resource.inputs();
    let (mode, proposed) = request
        .autonaming
        .as_ref()
        .map(|naming| (naming.mode, naming.proposed_name.as_str()))
        .unwrap_or_default();
    fill::inherit(Comparer::new(olds), slot, inputs, olds, FieldSort::AutoName);
    let mut failures = Vec::new();
    for field in resource.ty.inputs.get().fields.iter().filter(|field| field.auto_name) {
        let fits = field.limits.length.1.is_none_or(|most| proposed.chars().count() <= most);
        if !inputs.get(&field.name).is_null() {
        } else if mode == DISABLE_NAMING {
            failures.push(Failure::new(
                Path(vec![field.name.as_str().into()]),
                "autonaming is disabled, so a value is required",
            ));
        } else if !proposed.is_empty() && (fits || mode == ENFORCE_NAME) {
            inputs.set(&field.name, proposed);
        }
    }
    let mut seeds = request.random_seed.chunks_exact(4);
    fill::names(slot, inputs, split_urn(&request.urn).1, &mut || {
        name_suffix(seeds.next().unwrap_or(&random_bytes()))
    });
    failures
}
