//! Terraform's values and their msgpack, apart from the provider's own codec so as to test it.
//!
//! A type is in Terraform's JSON notation. A value is as in a state file, but may hold unknowns.

use bytes::Bytes;
use rmpv::Value as Wire;
use sutler_core::{Number, Value};

use crate::terraform::messages::DynamicValue;
use crate::testing::outcome::{Step, Stop};

pub(super) fn kind(ty: &Value) -> &str {
    ty.items().first().unwrap_or(ty).as_str().unwrap_or_default()
}

fn inner(ty: &Value) -> &Value {
    ty.items().get(1).unwrap_or(&Value::Null)
}

pub(super) fn item_type(ty: &Value, index: usize) -> &Value {
    if kind(ty) == "tuple" { inner(ty).items().get(index).unwrap_or(&Value::Null) } else { inner(ty) }
}

pub(super) fn entry_type<'a>(ty: &'a Value, key: &str) -> &'a Value {
    if kind(ty) == "object" { inner(ty).get(key) } else { inner(ty) }
}

/// Sorts each set and merges its equal entries. Entries with an unknown are never equal.
pub(super) fn normalize(ty: &Value, value: &mut Value) {
    match value {
        _ if kind(ty) == "dynamic" => {}
        Value::List(items) => {
            items.iter_mut().enumerate().for_each(|(index, item)| normalize(item_type(ty, index), item));
            if kind(ty) == "set" {
                items.sort();
                items.dedup_by(|a, b| a == b && a.is_known());
            }
        }
        Value::Map(entries) => {
            entries.iter_mut().for_each(|(key, entry)| normalize(entry_type(ty, key), entry))
        }
        _ => {}
    }
}

pub(super) fn encode(ty: &Value, value: &Value) -> Option<DynamicValue> {
    let mut msgpack = Vec::new();
    rmpv::encode::write_value(&mut msgpack, &write(ty, value)).expect("memory can be written to");
    Some(DynamicValue { msgpack: msgpack.into(), json: Bytes::new() })
}

fn exactly(float: f64) -> Option<Number> {
    // A double has as many decimal places as it has binary ones.
    let places = (0..1074).find(|places| (float * 2_f64.powi(*places as i32)).fract() == 0.0).unwrap_or(1074);
    Number::parse(&format!("{float:.places$}"))
}

fn write(ty: &Value, value: &Value) -> Wire {
    match value {
        Value::Null => Wire::Nil,
        Value::Unknown => Wire::Ext(0, vec![0]),
        _ if kind(ty) == "dynamic" => {
            let ty = value.get("type");
            Wire::Array(vec![Wire::Binary(ty.to_json().into()), write(ty, value.get("value"))])
        }
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => match number.as_i64() {
            Some(small) => small.into(),
            None if exactly(number.as_f64()).as_ref() == Some(number) => number.as_f64().into(),
            None => number.to_string().into(),
        },
        Value::String(text) => text.as_str().into(),
        Value::List(items) => {
            items.iter().enumerate().map(|(index, item)| write(item_type(ty, index), item)).collect()
        }
        Value::Map(entries) => Wire::Map(
            entries
                .iter()
                .map(|(key, entry)| (key.as_str().into(), write(entry_type(ty, key), entry)))
                .collect(),
        ),
        Value::Secret(inner) | Value::Derived(inner, _) => write(ty, inner),
    }
}

/// Reads a reply, which must be of exactly this type.
pub(super) fn decode(ty: &Value, reply: &Option<DynamicValue>) -> Step<Value> {
    let Some(reply) = reply else { return Ok(Value::Null) };
    let value = rmpv::decode::read_value(&mut &reply.msgpack[..]).ok().and_then(|wire| read(ty, &wire));
    let mut value =
        value.ok_or_else(|| Stop::Inconsistent("a reply does not have the schema's type".to_owned()))?;
    normalize(ty, &mut value);
    Ok(value)
}

fn read(ty: &Value, wire: &Wire) -> Option<Value> {
    match (kind(ty), wire) {
        (_, Wire::Nil) => Some(Value::Null),
        (_, Wire::Ext(..)) => Some(Value::Unknown),
        ("dynamic", Wire::Array(parts)) => {
            let [Wire::Binary(ty), wire] = &parts[..] else { return None };
            let ty = Value::from_json(str::from_utf8(ty).ok()?).ok()?;
            Some(match read(&ty, wire)? {
                bare @ (Value::Null | Value::Unknown) => bare,
                value => [("type", ty), ("value", value)].into_iter().collect(),
            })
        }
        ("bool", _) => wire.as_bool().map(Value::Bool),
        ("string", _) => wire.as_str().map(Value::from),
        ("number", Wire::Integer(integer)) => Number::parse(&integer.to_string()).map(Value::Number),
        ("number", Wire::String(text)) => Number::parse(text.as_str()?).map(Value::Number),
        ("number", _) => exactly(wire.as_f64()?).map(Value::Number),
        ("tuple", Wire::Array(items)) if items.len() != inner(ty).items().len() => None,
        ("list" | "set" | "tuple", Wire::Array(items)) => {
            items.iter().enumerate().map(|(index, item)| read(item_type(ty, index), item)).collect()
        }
        ("object", Wire::Map(entries)) if entries.len() != inner(ty).entries().count() => None,
        ("map" | "object", Wire::Map(entries)) => {
            let entry = |(key, wire): &(Wire, Wire)| {
                let ty = Some(entry_type(ty, key.as_str()?)).filter(|ty| !ty.is_null())?;
                Some((key.as_str()?.to_owned(), read(ty, wire)?))
            };
            entries.iter().map(entry).collect()
        }
        _ => None,
    }
}
