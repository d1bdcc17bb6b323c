//! JSON that remembers the order of its keys and the text that each part came from.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::report::Report;
use crate::{MAX_DEPTH, Source};

/// A JSON value. An object leaves out what is null, as Pulumi does.
pub(crate) struct Node<'a> {
    /// Its text, as a slice of the source.
    pub raw: &'a str,
    /// The text of its key, or its own if it has none.
    pub key: &'a str,
    pub kind: Kind<'a>,
}

pub(crate) enum Kind<'a> {
    Null,
    Bool(bool),
    Number,
    String(String),
    List(Vec<Node<'a>>),
    Object(IndexMap<String, Node<'a>>),
}

/// What a missing entry reads as.
pub(crate) static ABSENT: Node = Node { raw: "", key: "", kind: Kind::Null };

impl<'a> Node<'a> {
    /// Reads a whole source; null if it is not JSON.
    pub fn parse(source: &'a Source, report: &mut Report<'a>) -> Self {
        match serde_json::from_str::<&RawValue>(&source.text) {
            Ok(raw) => Self::read(raw.get(), raw.get(), 0, report),
            Err(cause) => {
                report_syntax(&source.text, &cause, report);
                Self { raw: "", key: "", kind: Kind::Null }
            }
        }
    }

    fn read(key: &'a str, raw: &'a str, depth: usize, report: &mut Report<'a>) -> Self {
        let kind = Self::kind_of(raw, depth, report).unwrap_or_else(|cause| {
            report_syntax(raw, &cause, report);
            Kind::Null
        });
        Self { raw, key, kind }
    }

    fn kind_of(raw: &'a str, depth: usize, report: &mut Report<'a>) -> serde_json::Result<Kind<'a>> {
        Ok(match raw.as_bytes().first() {
            Some(b'{' | b'[') if depth >= MAX_DEPTH => {
                report.error(raw, format!("this is nested more than {MAX_DEPTH} levels deep"));
                Kind::Null
            }
            Some(b'{') => {
                let pairs = serde_json::Deserializer::from_str(raw).deserialize_map(Pairs)?;
                let mut entries = IndexMap::with_capacity(pairs.len());
                for (key, value) in pairs {
                    let node = Self::read(key, value, depth + 1, report);
                    match serde_json::from_str(key) {
                        Ok(_) if node.is_absent() => {}
                        Ok(name) => {
                            if entries.insert(name, node).is_some() {
                                report.error(key, format!("the key {key} appears twice")).hint("remove one");
                            }
                        }
                        Err(cause) => report_syntax(key, &cause, report),
                    }
                }
                Kind::Object(entries)
            }
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(raw)?;
                Kind::List(
                    items.iter().map(|item| Self::read(item.get(), item.get(), depth + 1, report)).collect(),
                )
            }
            Some(b'"') => Kind::String(serde_json::from_str(raw)?),
            Some(b't' | b'f') => Kind::Bool(raw == "true"),
            Some(b'n') => Kind::Null,
            _ => serde_json::from_str::<f64>(raw).map(|_| Kind::Number)?,
        })
    }

    /// An object's entry, which may be absent.
    pub fn get(&self, key: &str) -> &Self {
        match &self.kind {
            Kind::Object(entries) => entries.get(key).unwrap_or(&ABSENT),
            _ => &ABSENT,
        }
    }

    pub fn has(&self, key: &str) -> bool {
        !self.get(key).is_absent()
    }

    /// What is under `language.sutler`.
    pub fn additions(&self) -> &Self {
        self.get("language").get("sutler")
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self.kind, Kind::Bool(true))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::String(text) => Some(text),
            _ => None,
        }
    }

    /// The entries of an object; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = match &self.kind {
            Kind::Object(entries) => Some(entries),
            _ => None,
        };
        entries.into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            Kind::List(items) => items,
            _ => &[],
        }
    }

    pub fn to_value(&self) -> serde_json::Value {
        match &self.kind {
            Kind::String(text) => text.as_str().into(),
            Kind::List(items) => items.iter().map(Self::to_value).collect(),
            Kind::Object(_) => self.entries().map(|(key, value)| (key, value.to_value())).collect(),
            Kind::Null | Kind::Bool(_) | Kind::Number => self.raw.parse().unwrap_or_default(),
        }
    }

    /// What kind of value this is, for messages.
    pub fn described(&self) -> &'static str {
        match self.kind {
            Kind::Null => "null",
            Kind::Bool(_) => "a boolean",
            Kind::Number => "a number",
            Kind::String(_) => "a string",
            Kind::List(_) => "a list",
            Kind::Object(_) => "an object",
        }
    }
}

fn report_syntax<'a>(text: &'a str, cause: &serde_json::Error, report: &mut Report<'a>) {
    let line: usize = text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
    let start = text.floor_char_boundary(line + cause.column().saturating_sub(1));
    let message = cause.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
    report.error(&text[start..text.ceil_char_boundary(start + 1)], format!("invalid JSON: {message}"));
}

/// Collects the text of an object's keys and values, in order.
struct Pairs;

impl<'a> Visitor<'a> for Pairs {
    type Value = Vec<(&'a str, &'a str)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut pairs = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            pairs.push((key.get(), value.get()));
        }
        Ok(pairs)
    }
}
