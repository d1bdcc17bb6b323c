//! Opening state that another version or another resource type wrote.

use sutler_core::Value;
use sutler_core::descriptor::{Link, ResourceType};
use sutler_core::typed::Object;
use sutler_cty::{Codec, Document, Form, json_to_msgpack};

use super::Terraform;
use super::catalog::Sort;
use super::diagnostics::Report;
use super::messages::*;
use super::state::{self, Saved};
use crate::lifecycle::ResourceHandle;
use crate::{Error, Result, Stored};

fn stored_json(state: &Option<RawState>) -> Result<Vec<u8>> {
    match state {
        Some(state) if !state.json.is_empty() => Ok(json_to_msgpack(&state.json)?),
        _ => Err(Error::new(
            "this state is in the flat format of Terraform 0.11, which the provider cannot read",
        )),
    }
}

fn decode(codec: &mut Codec, form: &Form, msgpack: &[u8]) -> Result<Document> {
    Ok(codec.decode(form, msgpack)?.unwrap_or_default())
}

/// Reads foreign or older state through the author's `upgrade`, or else as the present shape.
fn convert(
    resource: ResourceHandle,
    form: &Form,
    codec: &mut Codec,
    msgpack: &[u8],
    type_name: &str,
    version: i64,
) -> Result<Document> {
    let nothing = Link::Code(<()>::descriptor);
    let read_as = |inputs| {
        decode(
            &mut Codec::default(),
            &Form::resource(&ResourceType { inputs, outputs: nothing, ..*resource.ty }),
            msgpack,
        )
    };
    let Document { id, timeouts, .. } = read_as(nothing).unwrap_or_default();
    let stored = Stored {
        type_name,
        version: version.unsigned_abs(),
        id: id.as_str().unwrap_or_default(),
        read: &|object| Ok(read_as(object)?.inputs),
    };
    match resource.upgrade(&stored)? {
        Some(record) => {
            let id = resource.masked_id(&record.id, &record.inputs).into();
            Ok(Document {
                inputs: record.inputs,
                outputs: record.outputs,
                id,
                timeouts,
                ..Document::default()
            })
        }
        None => decode(codec, form, msgpack),
    }
}

impl Terraform {
    pub(super) fn upgrade(&self, request: UpgradeRequest) -> UpgradeResponse {
        let mut report = Report::default();
        let upgraded = report.attempt(|report| {
            let (resource, form) = report.focus(self.resource(Sort::Resource, &request.type_name))?;
            let (mut codec, msgpack) = (Codec::default(), stored_json(&request.raw_state)?);
            let document = if resource.is_outdated(request.version.unsigned_abs())? {
                convert(resource, form, &mut codec, &msgpack, &request.type_name, request.version)?
            } else {
                decode(&mut codec, form, &msgpack)?
            };
            Ok(state::dynamic(codec.encode(form, Some(&document))))
        });
        UpgradeResponse { upgraded_state: upgraded.flatten(), diagnostics: report.finish() }
    }

    pub(super) fn upgrade_identity(&self, request: UpgradeIdentityRequest) -> UpgradeIdentityResponse {
        let mut report = Report::default();
        let id = report.attempt(|_| state::identity_id(&state::dynamic(stored_json(&request.raw_identity)?)));
        UpgradeIdentityResponse {
            upgraded_identity: id.as_deref().and_then(state::identity),
            diagnostics: report.finish(),
        }
    }

    pub(super) fn move_state(&self, request: MoveRequest) -> MoveResponse {
        let mut report = Report::default();
        let moved = report.attempt(|report| {
            let (resource, form) = report.focus(self.resource(Sort::Resource, &request.target_type_name))?;
            let (source, target) = (&request.source_type_name, &request.target_type_name);
            let sources = resource.ty.inputs.get().addition("movedFrom").texts();
            if source != target && !sources.contains(source) {
                let hint = if sources.is_empty() {
                    String::new()
                } else {
                    format!(", only from {}", sources.join(" or "))
                };
                return Err(Error::new(format!(
                    "{target} cannot be moved from {source}{hint}; import the resource instead"
                )));
            }
            let (mut codec, msgpack) = (Codec::default(), stored_json(&request.source_state)?);
            let document =
                convert(resource, form, &mut codec, &msgpack, source, request.source_schema_version)?;
            // A source of ours says what it owned; its id is the converted one's only if that has none.
            let meta = Some(state::meta(&request.source_private))
                .filter(|meta| !meta.get("format").is_null())
                .unwrap_or(Value::Null);
            let saved = Saved::new(
                resource,
                form,
                state::restore(resource, &document, &meta)?,
                None,
                document.timeouts,
            );
            let target_state = saved.state(&mut codec, form);
            Ok(MoveResponse {
                target_state,
                target_private: saved.private(),
                target_identity: saved.identity,
                diagnostics: Vec::new(),
            })
        });
        MoveResponse { diagnostics: report.finish(), ..moved.unwrap_or_default() }
    }
}
