//! Reading, applying, importing and listing resources.

use std::sync::atomic::Ordering;

use bytes::Bytes;
use sutler_core::canonical::Comparer;
use sutler_core::check::check;
use sutler_core::descriptor::FieldSort;
use sutler_core::{Value, fill, repeats};
use sutler_cty::{Codec, Document, Form, plan as rules};

use super::catalog::Sort;
use super::diagnostics::Report;
use super::messages::*;
use super::state::{self, IMPORTED, IMPORTING, PLANNED_REPEATS, Saved};
use super::{Terraform, assets, plan, spelling};
use crate::api::state::Record;
use crate::lifecycle::{Kept, ResourceHandle, declare};
use crate::{Error, Result};

impl Terraform {
    pub(super) async fn read(&self, request: ReadRequest) -> ReadResponse {
        self.has_refreshed.store(true, Ordering::Relaxed);
        let mut report = Report::default();
        let read = self.try_read(&request, &mut report).await;
        let unchanged = || ReadResponse {
            new_state: request.current_state.clone(),
            private: request.private.clone(),
            ..ReadResponse::default()
        };
        let response = report.note(read).unwrap_or_else(unchanged);
        ReadResponse { diagnostics: report.finish(), ..response }
    }

    async fn try_read<'a>(&'a self, request: &ReadRequest, report: &mut Report<'a>) -> Result<ReadResponse> {
        let (resource, form) = report.focus(self.resource(Sort::Resource, &request.type_name))?;
        let (mut codec, meta) = (Codec::default(), state::meta(&request.private));
        let prior = state::arguments(&mut codec, form, &request.current_state)?;
        let (id, timeout) = (state::stored_id(&prior, &meta), state::timeout(&prior.timeouts, "read")?);
        let importing = meta.get(IMPORTING).is_true();
        let found = if importing {
            resource.import(id, timeout).await.warn_into(&mut report.warnings)?
        } else if self.service.is_configured() {
            resource
                .read(state::restore(resource, &prior, &meta)?, timeout)
                .await
                .warn_into(&mut report.warnings)?
        } else {
            Some(state::restore(resource, &prior, &meta)?)
        };
        let Some(kept) = found else {
            return Ok(ReadResponse {
                new_state: state::dynamic(codec.encode(form, None)),
                ..ReadResponse::default()
            });
        };
        let mut saved = Saved::new(resource, form, kept, (!importing).then_some(id), prior.timeouts.clone());
        saved.meta.set(IMPORTED, (importing || meta.get(IMPORTED).is_true()).then_some(true));
        if !importing {
            rules::confine(form, &prior.inputs, &mut saved.document.inputs);
        }
        let new_state = if saved.document == prior {
            request.current_state.clone()
        } else {
            saved.state(&mut codec, form)
        };
        Ok(ReadResponse {
            new_state,
            private: saved.private(),
            new_identity: saved.identity,
            diagnostics: Vec::new(),
        })
    }

    /// Answers with a stub, which Terraform then reads.
    pub(super) fn import(&self, request: ImportRequest) -> ImportResponse {
        let mut report = Report::default();
        let imported = report.attempt(|report| {
            let (resource, form) = report.focus(self.resource(Sort::Resource, &request.type_name))?;
            let id = match request.identity {
                Some(identity) if request.id.is_empty() => state::identity_id(&identity.identity_data)?,
                _ => request.id,
            };
            let stub =
                Kept { record: Record { id, ..Record::default() }, ownership: resource.owns_nothing() };
            let mut saved = Saved::new(resource, form, stub, None, Value::Null);
            saved.meta.set(IMPORTING, true);
            let state = saved.state(&mut Codec::default(), form);
            Ok(ImportedResource {
                type_name: request.type_name,
                state,
                private: saved.private(),
                identity: saved.identity,
            })
        });
        ImportResponse { imported_resources: imported.into_iter().collect(), diagnostics: report.finish() }
    }

    pub(super) async fn apply(&self, request: ApplyRequest) -> ApplyResponse {
        let mut report = Report::default();
        let applied = self.try_apply(&request, &mut report).await;
        let response =
            report.note(applied).unwrap_or_else(|| unchanged(&request, request.planned_private.clone()));
        ApplyResponse { diagnostics: report.finish(), ..response }
    }

    async fn try_apply<'a>(
        &'a self,
        request: &ApplyRequest,
        report: &mut Report<'a>,
    ) -> Result<ApplyResponse> {
        let (resource, form) = report.focus(self.resource(Sort::Resource, &request.type_name))?;
        let (mut codec, meta) = (Codec::default(), state::meta(&request.planned_private));
        let planned = state::document(&mut codec, form, &request.planned_state)?;
        let prior = state::document(&mut codec, form, &request.prior_state)?;
        let Some(mut planned) = planned else {
            if let Some(prior) = prior {
                let timeout = state::timeout(&prior.timeouts, "delete")?;
                let (outcome, left) =
                    resource.delete(state::restore(resource, &prior, &meta)?, timeout).await;
                if let Err(error) = outcome.warn_into(&mut report.warnings) {
                    let Some(ownership) = left else { return Err(error) };
                    report.errors.extend(error.0);
                    return Ok(unchanged(request, state::private_with(meta, &ownership)));
                }
            }
            return Ok(ApplyResponse {
                new_state: state::dynamic(codec.encode(form, None)),
                ..ApplyResponse::default()
            });
        };

        repeats::restore(resource.inputs(), &mut planned.inputs, meta.get(PLANNED_REPEATS));
        let mut inputs = inputs_to_apply(resource, form, &planned, request)?;
        let applied = match &prior {
            None => resource.create(inputs, state::timeout(&planned.timeouts, "create")?).await,
            Some(prior) => {
                let mut kept = state::restore(resource, prior, &meta)?;
                let stored = kept.clone();
                let is_known =
                    planned.id.is_known() && planned.inputs.is_known() && planned.outputs.is_known();
                let is_unchanged = plan::changes(resource, &mut kept.record, &mut inputs)?.is_empty();
                if !resource.can_update() || (is_unchanged && is_known) {
                    resource.restate(stored, inputs)
                } else {
                    resource.update(stored, inputs, state::timeout(&planned.timeouts, "update")?).await
                }
            }
        };

        let id = prior.as_ref().map(|prior| state::stored_id(prior, &meta));
        let saved = match (applied.outcome.warn_into(&mut report.warnings), applied.left) {
            (Ok(kept), _) => {
                let mut saved = Saved::new(resource, form, kept, id, planned.timeouts.clone());
                keep_to_plan(resource, planned, &mut saved.document);
                saved
            }
            (Err(error), Some(left)) => {
                report.errors.extend(error.0);
                Saved::new(resource, form, left, id, planned.timeouts)
            }
            (Err(error), None) => return Err(error),
        };
        Ok(ApplyResponse {
            new_state: saved.state(&mut codec, form),
            private: saved.private(),
            new_identity: saved.identity,
            diagnostics: Vec::new(),
        })
    }

    fn query<'a>(
        &'a self,
        name: &str,
        config: &Option<DynamicValue>,
        report: &mut Report<'a>,
    ) -> Result<Value> {
        let (resource, form) = report.focus(self.resource(Sort::List, name))?;
        let mut query = state::arguments(&mut Codec::default(), form, config)?.inputs;
        if let Some(object) = resource.ty.query {
            declare(object.into(), &mut query);
            Error::unless_empty(check(object.into(), &query, spelling))?;
        }
        Ok(query)
    }

    pub(super) fn validate_list(&self, request: ConfigRequest) -> Diagnostics {
        let mut report = Report::default();
        report.attempt(|report| self.query(&request.type_name, &request.config, report));
        Diagnostics { diagnostics: report.finish() }
    }

    pub(super) async fn list(&self, request: ListRequest) -> Vec<ListEvent> {
        let mut report = Report::default();
        let listed = self.try_list(&request, &mut report).await;
        let mut events = report.note(listed).unwrap_or_default();
        let diagnostic = report.finish();
        match events.first_mut() {
            Some(first) => first.diagnostic = diagnostic,
            None if diagnostic.is_empty() => {}
            None => events.push(ListEvent { diagnostic, ..ListEvent::default() }),
        }
        events
    }

    async fn try_list<'a>(
        &'a self,
        request: &ListRequest,
        report: &mut Report<'a>,
    ) -> Result<Vec<ListEvent>> {
        let query = self.query(&request.type_name, &request.config, report)?;
        let (resource, form) = self.resource(Sort::Resource, &request.type_name)?;
        let records = resource.list(query).await.warn_into(&mut report.warnings)?;
        let event = |record| {
            let saved = Saved::new(
                resource,
                form,
                Kept { record, ownership: resource.owns_nothing() },
                None,
                Value::Null,
            );
            ListEvent {
                display_name: saved.document.id.as_str().unwrap_or_default().to_owned(),
                resource_object: request
                    .include_resource_object
                    .then(|| saved.state(&mut Codec::default(), form))
                    .flatten(),
                identity: saved.identity,
                diagnostic: Vec::new(),
            }
        };
        let limit = usize::try_from(request.limit).ok().filter(|limit| *limit > 0).unwrap_or(usize::MAX);
        Ok(records.into_iter().take(limit).map(event).collect())
    }
}

/// The answer to a failed apply that leaves the object as it was.
fn unchanged(request: &ApplyRequest, private: Bytes) -> ApplyResponse {
    ApplyResponse {
        new_state: request.prior_state.clone(),
        private,
        new_identity: request.planned_identity.clone(),
        diagnostics: Vec::new(),
    }
}

/// The plan, with what it cannot hold: write-only values, defaults inside plain values, and names.
fn inputs_to_apply(
    resource: ResourceHandle,
    form: &Form,
    planned: &Document,
    request: &ApplyRequest,
) -> Result<Value> {
    let (slot, mut inputs) = (resource.inputs(), planned.inputs.clone());
    fill::settle(Comparer::new(&Value::Null), slot, &mut inputs, &Value::Null);
    if slot.ty.holds(FieldSort::WriteOnly) {
        let mut config = state::arguments(&mut Codec::default(), form, &request.config)?.inputs;
        declare(slot, &mut config);
        fill::inherit(Comparer::new(&config), slot, &mut inputs, &config, FieldSort::WriteOnly);
    }
    declare(slot, &mut inputs);
    assets::hash_readable(slot, &mut inputs);
    resource.generate_names(&mut inputs);
    Ok(inputs)
}

/// Terraform rejects a result that differs from the plan, so only unknowns take the handler's
/// values. If the API stored something else, the next refresh shows it.
fn keep_to_plan(resource: ResourceHandle, mut planned: Document, result: &mut Document) {
    let comparer = Comparer::new(&result.inputs);
    fill::settle(comparer, resource.inputs(), &mut planned.inputs, &result.inputs);
    fill::settle(comparer, resource.outputs(), &mut planned.outputs, &result.outputs);
    (result.inputs, result.outputs) = (planned.inputs, planned.outputs);
}
