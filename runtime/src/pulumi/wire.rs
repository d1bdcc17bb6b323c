//! Values to and from `google.protobuf.Struct`.

use bytes::Bytes;
use prost::Message;
use sutler_core::typed::special::{KIND, REFERENCE};
use sutler_core::value::MAX_DEPTH;
use sutler_core::{Map, Number, Value};

use super::messages::{ListValue, Raw, Struct, StructEntry, StructValue};
use crate::{Error, Result};

const SECRET: &str = "1b47061264138c4ac30d75fd1eb44270";
const OUTPUT: &str = "d0e6a833031e9bbcd3f4e8bde6ca49a4";

/// One for each type. The first, a string's, serves for any.
const UNKNOWN: [&str; 7] = [
    "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
    "030794c1-ac77-496b-92df-f27374a8bd58",
    "e48ece36-62e2-4504-bad9-02848725956a",
];

/// Decodes a struct, with its marks. An absent one is null.
pub fn decode(raw: &Option<Raw>) -> Result<Value> {
    if raw.is_none() {
        return Ok(Value::Null);
    }
    read(StructValue { struct_value: raw.clone(), ..StructValue::default() }, 0)
}

/// Turns a sentinel or a signed object, whose parts have had this done, into what it stands for.
pub(super) fn interpret(value: &mut Value) {
    match (value.as_str(), value.get(KIND).as_str()) {
        (Some(text), _) if UNKNOWN.contains(&text) => *value = Value::Unknown,
        (_, Some(SECRET)) => *value = value.remove("value").secret(),
        (_, Some(REFERENCE)) if value.get("id").as_str() == Some("") => value.set("id", Value::Unknown),
        (_, Some(OUTPUT)) => {
            let is_known = value.as_map().is_some_and(|output| output.contains_key("value"));
            let inner = if is_known { value.remove("value") } else { Value::Unknown };
            let inner = if value.get("secret").is_true() { inner.secret() } else { inner };
            let urns = value.get("dependencies").texts();
            *value = if urns.is_empty() { inner } else { Value::Derived(Box::new(inner), urns) };
        }
        _ => {}
    }
}

fn read_struct(raw: Bytes, depth: usize) -> Result<Value> {
    let mut entries = Map::new();
    for StructEntry { key, value } in Struct::decode(raw)?.fields {
        entries.insert(key, read(value.unwrap_or_default(), depth + 1)?);
    }
    Ok(Value::Map(entries))
}

fn read(wire: StructValue, depth: usize) -> Result<Value> {
    if depth > MAX_DEPTH {
        return Err(Error::new(format!("a value is nested more than {MAX_DEPTH} levels deep")));
    }
    let mut value = match wire {
        StructValue { string_value: Some(text), .. } => Ok(text.into()),
        StructValue { bool_value: Some(value), .. } => Ok(value.into()),
        StructValue { number_value: Some(number), .. } => Number::from_f64(number)
            .map(Value::Number)
            .ok_or_else(|| Error::new("a number is infinite or not a number")),
        StructValue { struct_value: Some(raw), .. } => read_struct(raw, depth),
        StructValue { list_value: Some(raw), .. } => {
            ListValue::decode(raw)?.values.into_iter().map(|item| read(item, depth + 1)).collect()
        }
        _ => Ok(Value::Null),
    }?;
    interpret(&mut value);
    Ok(value)
}

/// Encodes a map as a struct. Dependencies are dropped, since each message lists them apart.
///
/// A number that a double cannot hold goes as a string, which a numeric field reads back exactly.
pub fn encode(value: &Value) -> Option<Raw> {
    Some(write_struct(value.as_map().unwrap_or(&Map::new())))
}

fn write_struct(entries: &Map) -> Raw {
    let is_reference = entries.get(KIND).and_then(Value::as_str) == Some(REFERENCE);
    let entry = |(key, value): (&String, &Value)| {
        let value = if is_reference && *value == Value::Unknown { write(&"".into()) } else { write(value) };
        StructEntry { key: key.clone(), value: Some(value) }
    };
    Struct { fields: entries.iter().map(entry).collect() }.encode_to_vec().into()
}

fn write(value: &Value) -> StructValue {
    let mut wire = StructValue::default();
    match value {
        Value::Null => wire.null_value = Some(0),
        Value::Unknown => wire.string_value = Some(UNKNOWN[0].to_owned()),
        Value::Bool(value) => wire.bool_value = Some(*value),
        Value::Number(number) if number.rounded().as_ref() == Some(number) => {
            wire.number_value = Some(number.as_f64())
        }
        Value::Number(number) => wire.string_value = Some(number.to_string()),
        Value::String(text) => wire.string_value = Some(text.clone()),
        Value::List(items) => {
            wire.list_value =
                Some(ListValue { values: items.iter().map(write).collect() }.encode_to_vec().into())
        }
        Value::Map(entries) => wire.struct_value = Some(write_struct(entries)),
        Value::Secret(inner) => {
            let signed = [(KIND, write(&SECRET.into())), ("value", write(inner))];
            let fields =
                signed.map(|(key, value)| StructEntry { key: key.to_owned(), value: Some(value) }).into();
            wire.struct_value = Some(Struct { fields }.encode_to_vec().into());
        }
        Value::Derived(inner, _) => return write(inner),
    }
    wire
}
