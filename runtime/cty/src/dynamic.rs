//! Values of Terraform's `dynamic` type, which carry their own type.

use rmpv::ValueRef;
use sutler_core::{Failure, Path, Value};

use crate::decode::{number, pairs, text};
use crate::encode::Writer;

/// The type and the value of a wrapped dynamic value: `[type, value]` in msgpack, and
/// `{"type", "value"}` in state that came from JSON.
fn unwrap<'a, 'b>(wire: &'a ValueRef<'b>) -> Option<(Value, &'a ValueRef<'b>)> {
    if let ValueRef::Array(parts) = wire
        && let [ValueRef::Binary(ty), value] = &parts[..]
    {
        return Some((Value::from_json(str::from_utf8(ty).ok()?).ok()?, value));
    }
    let entry = |name| pairs(wire).find(|(key, _)| *key == name).map(|(_, value)| value);
    Some((read_as(&Value::Null, entry("type")?).ok()?, entry("value")?))
}

/// Reads a dynamic value. One that is not wrapped was stored when the attribute had a fixed type.
pub fn read(wire: &ValueRef) -> Result<Value, Failure> {
    let (ty, value) = unwrap(wire).unwrap_or((Value::Null, wire));
    read_as(&ty, value)
}

/// The type matters only to tell numbers from strings.
pub fn read_as(ty: &Value, wire: &ValueRef) -> Result<Value, Failure> {
    let (kind, inner) = match ty.items() {
        [kind, inner, ..] => (kind.as_str(), inner),
        _ => (ty.as_str(), &Value::Null),
    };
    match wire {
        ValueRef::Nil => Ok(Value::Null),
        ValueRef::Ext(..) => Ok(Value::Unknown),
        _ if kind == Some("dynamic") => read(wire),
        ValueRef::Boolean(value) => Ok((*value).into()),
        ValueRef::String(_) if kind != Some("number") => Ok(text(wire).into()),
        ValueRef::Array(items) => {
            let ty = |index| {
                if kind == Some("tuple") { inner.items().get(index).unwrap_or(&Value::Null) } else { inner }
            };
            items.iter().enumerate().map(|(index, item)| read_as(ty(index), item)).collect()
        }
        ValueRef::Map(_) => {
            let ty = |key| if kind == Some("object") { inner.get(key) } else { inner };
            pairs(wire).map(|(key, entry)| Ok((key, read_as(ty(key), entry)?))).collect()
        }
        _ => number(wire)
            .map(Value::Number)
            .ok_or_else(|| Failure::new(Path::default(), "expected a finite number")),
    }
}

/// The msgpack of a dynamic value as it came, with its type.
pub fn respell(wire: &ValueRef) -> Option<Vec<u8>> {
    let mut out = Writer::default();
    match (unwrap(wire), wire) {
        (Some((ty, value)), _) => {
            out.dynamic_header(&ty);
            out.copy(value);
        }
        (None, ValueRef::Ext(..)) => out.unknown(),
        _ => return None,
    }
    Some(out.0)
}

/// Writes a value with the type that the same literal would have in HCL.
pub fn write(out: &mut Writer, value: &Value) {
    if !matches!(value, Value::Null | Value::Unknown) {
        out.dynamic_header(&type_of(value));
    }
    out.plain(value);
}

fn type_of(value: &Value) -> Value {
    match value {
        Value::Null | Value::Unknown => "dynamic".into(),
        Value::Bool(_) => "bool".into(),
        Value::Number(_) => "number".into(),
        Value::String(_) => "string".into(),
        Value::List(items) => Value::List(vec!["tuple".into(), items.iter().map(type_of).collect()]),
        Value::Map(entries) => Value::List(vec![
            "object".into(),
            entries.iter().map(|(key, entry)| (key, type_of(entry))).collect(),
        ]),
        Value::Secret(inner) | Value::Derived(inner, _) => type_of(inner),
    }
}
