//! A resource as Terraform stores it: an object, private bytes and an identity.

use std::borrow::Cow;
use std::time::Duration;

use bytes::Bytes;
use sutler_core::descriptor::Slot;
use sutler_core::ownership::Ownership;
use sutler_core::{Value, repeats, secrets};
use sutler_cty::{Codec, Document, Form, Part, Shape, json_to_msgpack};

use super::messages::{DynamicValue, Identity};
use crate::api::state::Record;
use crate::lifecycle::{Kept, ResourceHandle, new_meta};
use crate::{Error, Result};

/// In private state: the id, where the resource has a field of its own under that name.
const ID: &str = "id";
/// In private state: the object is the stub of an import.
pub(super) const IMPORTING: &str = "importing";
/// In private state: the object was imported and has not been applied since.
pub(super) const IMPORTED: &str = "imported";
/// In private state: the entries of sets that Terraform has merged.
const REPEATS: &str = "repeats";
/// In a plan's private state: the same for the planned object.
pub(super) const PLANNED_REPEATS: &str = "plannedRepeats";

pub(super) fn msgpack(value: &Option<DynamicValue>) -> Result<Cow<'_, [u8]>> {
    match value {
        Some(value) if !value.json.is_empty() => Ok(json_to_msgpack(&value.json)?.into()),
        Some(value) => Ok(value.msgpack[..].into()),
        None => Ok(Cow::Borrowed(&[])),
    }
}

pub(super) fn dynamic(msgpack: Vec<u8>) -> Option<DynamicValue> {
    Some(DynamicValue { msgpack: msgpack.into(), json: Bytes::new() })
}

pub(super) fn document(
    codec: &mut Codec,
    form: &Form,
    value: &Option<DynamicValue>,
) -> Result<Option<Document>> {
    Ok(codec.decode(form, &msgpack(value)?)?)
}

/// A configuration, where null means that nothing is set.
pub(super) fn arguments(codec: &mut Codec, form: &Form, value: &Option<DynamicValue>) -> Result<Document> {
    Ok(document(codec, form, value)?
        .unwrap_or_else(|| Document { inputs: Value::empty_map(), ..Document::default() }))
}

/// Private bytes that are not our JSON come from another provider, and say nothing to us.
pub(super) fn meta(private: &[u8]) -> Value {
    str::from_utf8(private).ok().and_then(|text| Value::from_json(text).ok()).unwrap_or_default()
}

/// Private bytes that differ from `meta` only in what is owned.
pub(super) fn private_with(mut meta: Value, ownership: &Ownership) -> Bytes {
    if meta.get("format").is_null() {
        meta = new_meta(ownership);
    } else {
        ownership.store(&mut meta);
    }
    meta.to_json().into()
}

/// The private bytes of a plan for these inputs, whose sets Terraform merges on their way to apply.
pub(super) fn planned_private(
    resource: ResourceHandle,
    prior: &Bytes,
    meta: &Value,
    inputs: &Value,
) -> Bytes {
    let counts = repeats::count(resource.inputs(), inputs);
    if counts == *meta.get(PLANNED_REPEATS) {
        return prior.clone();
    }
    let mut meta = meta.clone();
    meta.set(PLANNED_REPEATS, counts);
    meta.to_json().into()
}

pub(super) fn identity(id: &str) -> Option<Identity> {
    let object = [(ID, Value::from(id))].into_iter().collect::<Value>().to_json();
    Some(Identity { identity_data: dynamic(json_to_msgpack(object.as_bytes()).ok()?) })
}

pub(super) fn identity_id(identity: &Option<DynamicValue>) -> Result<String> {
    let shape = Shape::Collection(sutler_cty::Nesting::Map, Box::new(Shape::String));
    let object = Codec::default().decode_value(&shape, &msgpack(identity)?)?;
    object.get(ID).as_str().map(str::to_owned).ok_or_else(|| Error::new("the identity has no `id`"))
}

pub(super) fn timeout(timeouts: &Value, operation: &str) -> Result<Option<Duration>> {
    let parse = |text| {
        let path = sutler_core::Path(vec!["timeouts".into(), operation.into()]);
        humantime::parse_duration(text).map_err(|error| {
            Error::at(path, format!("expected a duration such as `30s` or `1h30m`: {error}"))
        })
    };
    timeouts.get(operation).as_str().map(parse).transpose()
}

/// The id as Terraform holds it, perhaps masked.
pub(super) fn stored_id<'a>(document: &'a Document, meta: &'a Value) -> &'a str {
    let places = [&document.id, meta.get(ID), document.outputs.get(ID), document.inputs.get(ID)];
    places.into_iter().find_map(Value::as_str).unwrap_or_default()
}

/// What Terraform stored, in the lifecycle's terms.
pub(super) fn restore(resource: ResourceHandle, document: &Document, meta: &Value) -> Result<Kept> {
    let id = secrets::unmask_id(stored_id(document, meta), &document.inputs);
    let mut record = Record { id, inputs: document.inputs.clone(), outputs: document.outputs.clone() };
    repeats::restore(resource.inputs(), &mut record.inputs, meta.get(REPEATS));
    resource.conceal(&record);
    let ownership = if meta.get("format").is_null() && document.imported.is_true() {
        resource.owns_nothing().imported(&record.inputs)
    } else {
        resource.ownership(meta, &record.inputs)?
    };
    Ok(Kept { ownership, record })
}

/// What Terraform is to store.
pub(super) struct Saved {
    pub document: Document,
    pub meta: Value,
    pub identity: Option<Identity>,
    inputs: Slot,
}

impl Saved {
    /// `stored_id` is the id that Terraform already has, which must not change.
    pub fn new(
        resource: ResourceHandle,
        form: &Form,
        kept: Kept,
        stored_id: Option<&str>,
        timeouts: Value,
    ) -> Self {
        let Kept { record: Record { id, inputs, outputs }, ownership } = kept;
        let id = stored_id.map_or_else(|| resource.masked_id(&id, &inputs), str::to_owned);
        let mut meta = new_meta(&ownership);
        meta.set(ID, (!form.has(Part::Id)).then_some(id.as_str()));
        let imported = ownership.is_provisional().then_some(true).into();
        Self {
            identity: identity(&id),
            document: Document { inputs, outputs, id: id.into(), timeouts, imported },
            meta,
            inputs: resource.inputs(),
        }
    }

    pub fn private(&self) -> Bytes {
        let mut meta = self.meta.clone();
        meta.set(REPEATS, repeats::count(self.inputs, &self.document.inputs));
        meta.to_json().into()
    }

    pub fn state(&self, codec: &mut Codec, form: &Form) -> Option<DynamicValue> {
        dynamic(codec.encode(form, Some(&self.document)))
    }
}
