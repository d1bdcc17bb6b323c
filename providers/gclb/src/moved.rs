//! Takes over the state of the official provider's URL maps.

use sutler::descriptor::Type;
use sutler::{Object, Resource, Result, State, Stored, Value};

use crate::call::Record;
use crate::wire;

/// The official provider's computed attributes.
#[derive(Object)]
struct OfficialOutputs {
    self_link: Option<String>,
    map_id: Option<i64>,
    creation_timestamp: Option<String>,
    fingerprint: Option<String>,
}

/// Zeros that the official provider makes its users write, mostly.
const WRITTEN_ZEROS: [&str; 3] = ["priority", "weight", "replace"];

/// The official state has a zero for everything that the configuration leaves out, and Terraform
/// would plan to remove each.
pub fn upgrade<R: Resource>(stored: &Stored) -> Result<Option<State<R>>> {
    if !stored.type_name.starts_with("google_") {
        return Ok(None);
    }
    let mut inputs = stored.decode::<R>()?.into_value();
    wire::each_field(&mut inputs, &mut |field, value| {
        let is_scalar = !matches!(field.ty, Type::List(_) | Type::Object(_));
        let is_zero =
            if is_scalar { value.is_blank() } else { value.is_empty() && field.ty.as_object().is_none() };
        if is_zero && field.optional && !WRITTEN_ZEROS.contains(&field.name.as_str()) {
            *value = Value::Null;
        }
    });
    // The first read finds the map's number by its creation time. The official one may be rounded.
    let official: OfficialOutputs = stored.decode()?;
    let outputs = [
        ("selfLink", official.self_link.unwrap_or_default().into()),
        ("mapId", official.map_id.into()),
        ("numericId", "".into()),
        ("creationTimestamp", official.creation_timestamp.unwrap_or_default().into()),
        ("fingerprint", official.fingerprint.unwrap_or_default().into()),
    ];
    Record { id: stored.id.to_owned(), inputs, outputs: outputs.into_iter().collect() }.typed().map(Some)
}
