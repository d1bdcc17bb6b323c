//! Values to and from JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{MAX_DEPTH, Number, Value};

/// Why a text is not JSON.
pub type JsonError = serde_json::Error;

impl Value {
    /// Reads JSON text, keeping every digit of its numbers.
    pub fn from_json(text: &str) -> Result<Self, JsonError> {
        read(serde_json::from_str(text)?, 0)
    }

    /// Compact JSON text. Marks are dropped, and what is unknown becomes null.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a value's keys are strings and its numbers are JSON")
    }
}

/// Goes through raw slices because serde hands a visitor only a rounded double.
fn read(raw: &RawValue, depth: usize) -> Result<Value, JsonError> {
    if depth > MAX_DEPTH {
        return Err(JsonError::custom(format!("nested more than {MAX_DEPTH} levels deep")));
    }
    let text = raw.get();
    match text.as_bytes().first() {
        Some(b'{') => serde_json::from_str::<BTreeMap<String, &RawValue>>(text)?
            .into_iter()
            .map(|(key, raw)| Ok((key, read(raw, depth + 1)?)))
            .collect(),
        Some(b'[') => serde_json::from_str::<Vec<&RawValue>>(text)?
            .into_iter()
            .map(|raw| read(raw, depth + 1))
            .collect(),
        Some(b'"') => serde_json::from_str(text).map(Value::String),
        Some(b't') => Ok(Value::Bool(true)),
        Some(b'f') => Ok(Value::Bool(false)),
        Some(b'n') => Ok(Value::Null),
        _ => Number::parse(text)
            .map(Value::Number)
            .ok_or_else(|| JsonError::custom("a number is out of range")),
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null | Self::Unknown => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => match number.as_i64() {
                Some(small) => serializer.serialize_i64(small),
                None => {
                    RawValue::from_string(number.to_string()).map_err(S::Error::custom)?.serialize(serializer)
                }
            },
            Self::String(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) => serializer.collect_map(entries),
            Self::Secret(inner) | Self::Derived(inner, _) => inner.serialize(serializer),
        }
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(value) => Self::Bool(value),
            Json::Number(number) => Number::parse(&number.to_string()).map_or(Self::Null, Self::Number),
            Json::String(text) => Self::String(text),
            Json::Array(items) => items.into_iter().map(Self::from).collect(),
            Json::Object(entries) => {
                entries.into_iter().map(|(key, value)| (key, Self::from(value))).collect()
            }
        }
    }
}

/// Numbers are rounded to what `serde_json` can hold.
impl From<Value> for serde_json::Value {
    fn from(value: Value) -> Self {
        match value {
            Value::Null | Value::Unknown => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Number(number) => number.to_string().parse().map_or(Self::Null, Self::Number),
            Value::String(text) => Self::String(text),
            Value::List(items) => items.into_iter().map(Self::from).collect(),
            Value::Map(entries) => entries.into_iter().map(|(key, value)| (key, Self::from(value))).collect(),
            Value::Secret(inner) | Value::Derived(inner, _) => Self::from(*inner),
        }
    }
}

/// JSON text, or `[secret]` if any of it is marked secret.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_secret() { f.write_str("[secret]") } else { f.write_str(&self.to_json()) }
    }
}
