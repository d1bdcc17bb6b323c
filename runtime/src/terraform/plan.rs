//! Validating and planning a resource.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use sutler_core::canonical::Comparer;
use sutler_core::descriptor::FieldSort;
use sutler_core::diff::Diff;
use sutler_core::{Failure, Path, Value, fill};
use sutler_cty::plan::{self as rules, Sources};
use sutler_cty::{Codec, Document, Form};

use super::catalog::Sort;
use super::diagnostics::{Report, attribute_path};
use super::messages::*;
use super::{Terraform, assets, spelling, state};
use crate::api::state::Record;
use crate::lifecycle::{ResourceHandle, assume_environment, declare};
use crate::{Error, Result};

/// Compares `declared` with the prior state, in which write-only fields are null and so must not
/// count as changed.
pub(super) fn changes(resource: ResourceHandle, prior: &mut Record, declared: &mut Value) -> Result<Diff> {
    fill::inherit(
        Comparer::new(declared),
        resource.inputs(),
        &mut prior.inputs,
        declared,
        FieldSort::WriteOnly,
    );
    assets::hash(resource.inputs(), &mut prior.inputs);
    resource.diff(prior, declared)
}

impl Terraform {
    pub(super) fn validate_resource(&self, request: ValidateResourceRequest) -> Diagnostics {
        let mut report = Report::default();
        report.attempt(|report| {
            let (resource, form) = report.focus(self.resource(Sort::Resource, &request.type_name))?;
            let Document { mut inputs, timeouts, .. } =
                state::arguments(&mut Codec::default(), form, &request.config)?;
            declare(resource.inputs(), &mut inputs);
            assume_environment(resource.inputs(), &mut inputs);
            if !request.client_capabilities.is_some_and(|client| client.write_only_attributes_allowed) {
                report.errors.extend(write_only_refusals(resource, &mut inputs));
            }
            report.errors.extend(resource.check(inputs, spelling));
            for (operation, _) in timeouts.entries() {
                report.note(state::timeout(&timeouts, operation));
            }
            Ok(())
        });
        Diagnostics { diagnostics: report.finish() }
    }

    pub(super) async fn plan(&self, request: PlanRequest) -> PlanResponse {
        let mut report = Report::default();
        let planned = self.try_plan(&request, &mut report).await;
        let mut response = report.note(planned).unwrap_or_default();
        if response.planned_private.is_empty() {
            response.planned_private = request.prior_private;
        }
        PlanResponse { diagnostics: report.finish(), ..response }
    }

    async fn try_plan<'a>(&'a self, request: &PlanRequest, report: &mut Report<'a>) -> Result<PlanResponse> {
        let (resource, form) = report.focus(self.resource(Sort::Resource, &request.type_name))?;
        let mut codec = Codec::default();
        let Some(config) = state::document(&mut codec, form, &request.config)? else {
            return Ok(PlanResponse {
                planned_state: state::dynamic(codec.encode(form, None)),
                ..PlanResponse::default()
            });
        };
        let mut declared = config.inputs.clone();
        declare(resource.inputs(), &mut declared);
        // Terraform has just validated the rest, but validation assumes that variables are set.
        if resource.inputs().ty.holds(FieldSort::Environment) {
            Error::unless_empty(resource.check(declared.clone(), spelling))?;
        }
        assets::hash(resource.inputs(), &mut declared);
        let meta = state::meta(&request.prior_private);

        let Some(prior) = state::document(&mut codec, form, &request.prior_state)? else {
            // When this create is half of a replacement, the private state is the old object's.
            let ownership = resource.ownership(&meta, &Value::Null)?;
            resource.plan(None, &declared, &ownership).await.warn_into(&mut report.warnings)?;
            let inputs = rules::planned(
                form,
                Sources { config: &config.inputs, declared: &declared, prior: &Value::Null },
                true,
            );
            let planned =
                Document { inputs, outputs: resource.planned_outputs(None), id: Value::Unknown, ..config };
            return Ok(PlanResponse {
                planned_state: state::dynamic(codec.encode(form, Some(&planned))),
                ..PlanResponse::default()
            });
        };

        // The diff makes copies of its own. Most plans end with it, and the rest decode these again.
        let can_stand = self.can_stand(form, &config, &prior, &meta);
        drop(config);
        let mut kept = state::restore(resource, &prior, &meta)?;
        drop(prior);
        let diff = changes(resource, &mut kept.record, &mut declared)?;
        let response =
            PlanResponse { planned_identity: request.prior_identity.clone(), ..PlanResponse::default() };
        let private =
            |inputs: &Value| state::planned_private(resource, &request.prior_private, &meta, inputs);
        if diff.is_empty() && can_stand {
            let (planned_state, planned_private) = (request.prior_state.clone(), private(&declared));
            return Ok(PlanResponse { planned_state, planned_private, ..response });
        }
        if !diff.is_empty() && !diff.replaces() {
            resource
                .plan(Some(&kept.record), &declared, &kept.ownership)
                .await
                .warn_into(&mut report.warnings)?;
        }
        let config = state::arguments(&mut codec, form, &request.config)?;
        let prior = state::arguments(&mut codec, form, &request.prior_state)?;
        let sources = Sources { config: &config.inputs, declared: &declared, prior: &prior.inputs };
        let mut planned = Document {
            inputs: rules::planned(form, sources, !diff.is_empty()),
            outputs: if diff.is_empty() {
                prior.outputs.clone()
            } else {
                resource.planned_outputs(Some(&prior.outputs))
            },
            id: prior.id.clone(),
            imported: prior.imported.clone(),
            timeouts: config.timeouts.clone(),
        };
        let mut requires_replace = replaced_attributes(form, &diff);
        // Terraform acts only on values that differ, and the author's diff may have no such value.
        if diff.replaces() || (!diff.is_empty() && planned == prior) {
            planned.id = Value::Unknown;
        }
        if prior.imported.is_true() && planned != prior {
            planned.imported = Value::Unknown;
        }
        if diff.replaces()
            && diff
                .changes()
                .iter()
                .filter(|change| change.replace)
                .all(|change| is_same(&change.path, &planned, &prior))
        {
            requires_replace.push(attribute_path(form, &"id".into()));
        }
        Ok(PlanResponse {
            planned_state: state::dynamic(codec.encode(form, Some(&planned))),
            planned_private: private(&planned.inputs),
            requires_replace,
            ..response
        })
    }

    /// Whether an unchanged resource can be planned as its prior state, in its prior order.
    ///
    /// The plan made again during apply cannot: the first may have had an unknown, and so fixed
    /// the configured order. Nor can the first plan after an import, which Terraform may turn into
    /// an update on account of sensitive marks.
    fn can_stand(&self, form: &Form, config: &Document, prior: &Document, meta: &Value) -> bool {
        self.has_refreshed.load(Ordering::Relaxed)
            && !meta.get(state::IMPORTED).is_true()
            && config.timeouts == prior.timeouts
            && rules::accepts_prior(form, &config.inputs, &prior.inputs)
    }
}

fn is_same(path: &Path, planned: &Document, prior: &Document) -> bool {
    path.root().is_none_or(|root| planned.inputs.get(root) == prior.inputs.get(root))
}

/// Whole top-level attributes, since a path into a list means another entry once entries move.
fn replaced_attributes(form: &Form, diff: &Diff) -> Vec<AttributePath> {
    let roots: BTreeSet<&str> = diff
        .changes()
        .iter()
        .filter(|change| change.replace)
        .filter_map(|change| change.path.root())
        .collect();
    let paths = roots.into_iter().map(|root| attribute_path(form, &Path(vec![root.into()])));
    paths.filter(|path| !path.steps.is_empty()).collect()
}

fn write_only_refusals(resource: ResourceHandle, inputs: &mut Value) -> Vec<Failure> {
    let mut refusals = Vec::new();
    fill::each_of(FieldSort::WriteOnly, resource.inputs(), inputs, &mut |field, value| {
        if !value.is_null() {
            let reason = format!(
                "`{}` is write-only, which needs Terraform or OpenTofu 1.11 or later",
                field.terraform_name
            );
            refusals.push(Failure::new(Path::default(), reason));
        }
    });
    refusals
}
