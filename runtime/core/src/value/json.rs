//! Values to and from JSON.

use std::fmt;

use hifijson::num::LexWrite;
use hifijson::str::LexAlloc;
use hifijson::token::Lex;
use hifijson::{Expect, SliceLexer};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{MAX_DEPTH, Map, Number, Value};

/// Why a text is not JSON.
pub type JsonError = serde_json::Error;

impl Value {
    /// Reads JSON text, keeping every digit of its numbers.
    pub fn from_json(text: &str) -> Result<Self, JsonError> {
        let mut lexer = SliceLexer::new(text.as_bytes());
        lexer.exactly_one(Lex::ws_peek, |next, lexer| read(next, lexer, 0)).map_err(|refusal| {
            let cause = match refusal {
                Refusal::Syntax(error) => error.to_string(),
                Refusal::Depth => format!("nested more than {MAX_DEPTH} levels deep"),
                Refusal::Range => "a number is out of range".to_owned(),
            };
            let before = &text[..text.floor_char_boundary(text.len() - lexer.as_slice().len())];
            let (line, last) = (1..).zip(before.split('\n')).last().unwrap_or((1, ""));
            JsonError::custom(format!("{cause} at line {line} column {}", last.chars().count() + 1))
        })
    }

    /// Compact JSON text. Marks are dropped, and what is unknown becomes null.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a value's keys are strings and its numbers are JSON")
    }
}

/// Why reading stopped.
enum Refusal {
    Syntax(hifijson::Error),
    Depth,
    Range,
}

impl<E: Into<hifijson::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Syntax(error.into())
    }
}

/// Reads the value that starts with `next`. serde would hand over only a rounded double.
fn read(next: u8, lexer: &mut SliceLexer, depth: usize) -> Result<Value, Refusal> {
    if depth > MAX_DEPTH {
        return Err(Refusal::Depth);
    }
    Ok(match next {
        b'{' => {
            let mut entries = Map::new();
            lexer.discarded().seq(b'}', Lex::ws_peek, |_, lexer| -> Result<(), Refusal> {
                lexer.expect(Lex::ws_peek, b'"').ok_or(Expect::String)?;
                let key = lexer.str_string()?.into_owned();
                lexer.expect(Lex::ws_peek, b':').ok_or(Expect::Colon)?;
                entries.insert(key, read(lexer.ws_peek().ok_or(Expect::Value)?, lexer, depth + 1)?);
                Ok(())
            })?;
            Value::Map(entries)
        }
        b'[' => {
            let mut items = Vec::new();
            let item = |next, lexer: &mut _| read(next, lexer, depth + 1).map(|item| items.push(item));
            lexer.discarded().seq(b']', Lex::ws_peek, item)?;
            Value::List(items)
        }
        b'"' => lexer.discarded().str_string()?.into_owned().into(),
        b'0'..=b'9' | b'-' => {
            Value::Number(Number::parse(lexer.num_string().validated()?.0).ok_or(Refusal::Range)?)
        }
        _ => lexer.null_or_bool().ok_or(Expect::Value)?.into(),
    })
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
