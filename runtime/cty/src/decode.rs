//! From Terraform's msgpack to the core's values.

use std::collections::HashMap;

use rmpv::ValueRef;
use sutler_core::descriptor::UnionType;
use sutler_core::typed::special::KIND;
use sutler_core::value::MAX_DEPTH;
use sutler_core::{Failure, Number, Path, Value};

use crate::dynamic;
use crate::encode::Writer;
use crate::form::{Attribute, Document, Form, Nesting, Shape, Style};

/// Decodes and encodes the values of one request.
///
/// Decoding forgets things that Terraform wants back exactly: a dynamic value's type, the
/// formatting of JSON text. The codec remembers them, and encodes an equal value the same way.
/// Where two documents spell a value differently, the one decoded first wins.
#[derive(Default)]
pub struct Codec {
    echoes: HashMap<(usize, Value), Echo>,
    documents: usize,
}

/// The spellings of one value at one place in the schema, in the order met.
struct Echo {
    document: usize,
    spellings: Vec<Vec<u8>>,
    next: usize,
}

fn failure(reason: impl Into<String>) -> Failure {
    Failure::new(Path::default(), reason)
}

/// Re-encodes state that Terraform stored as JSON, keeping every digit.
pub fn json_to_msgpack(json: &[u8]) -> Result<Vec<u8>, Failure> {
    let text =
        str::from_utf8(json).map_err(|error| failure(format!("the stored state is not UTF-8: {error}")))?;
    let value =
        Value::from_json(text).map_err(|error| failure(format!("the stored state is not JSON: {error}")))?;
    let mut out = Writer::default();
    out.plain(&value);
    Ok(out.0)
}

/// The reader counts each level of nesting twice.
fn parse(mut msgpack: &[u8]) -> Result<ValueRef<'_>, Failure> {
    if msgpack.is_empty() {
        return Ok(ValueRef::Nil);
    }
    rmpv::decode::read_value_ref_with_max_depth(&mut msgpack, 2 * MAX_DEPTH).map_err(|error| match error {
        rmpv::decode::Error::DepthLimitExceeded => {
            failure(format!("the value is nested more than {MAX_DEPTH} levels deep"))
        }
        error => failure(format!("the value is not valid msgpack: {error}")),
    })
}

pub(crate) fn text<'a>(wire: &ValueRef<'a>) -> Option<&'a str> {
    if let ValueRef::String(text) = wire { text.into_str() } else { None }
}

pub(crate) fn pairs<'a, 'b>(wire: &'a ValueRef<'b>) -> impl Iterator<Item = (&'b str, &'a ValueRef<'b>)> {
    let entries = if let ValueRef::Map(entries) = wire { &entries[..] } else { &[] };
    entries.iter().filter_map(|(key, value)| Some((text(key)?, value)))
}

/// Terraform sends a float only when it is the exact value, so every digit of it counts.
pub(crate) fn number(wire: &ValueRef) -> Option<Number> {
    match wire {
        ValueRef::Integer(integer) => {
            integer.as_i64().map(Number::from).or(integer.as_u64().map(Number::from))
        }
        ValueRef::F32(float) => Number::parse(&format!("{float:.149}")),
        ValueRef::F64(float) => Number::parse(&format!("{float:.1074}")),
        other => Number::parse(text(other)?),
    }
}

impl Codec {
    /// Decodes a whole block; `None` if it is null. Attributes that the form lacks are dropped and
    /// those that are missing are null, so state of an earlier schema decodes too.
    pub fn decode(&mut self, form: &Form, msgpack: &[u8]) -> Result<Option<Document>, Failure> {
        self.documents += 1;
        let wire = parse(msgpack)?;
        let mut document =
            Document { inputs: Value::empty_map(), outputs: Value::empty_map(), ..Document::default() };
        match wire {
            ValueRef::Nil => return Ok(None),
            ValueRef::Ext(..) => document.inputs = Value::Unknown,
            ValueRef::Map(_) => self.attributes(&form.attributes, &wire, &mut |attribute, value| {
                document.set(attribute, value)
            })?,
            _ => return Err(failure("expected an object")),
        }
        Ok(Some(document))
    }

    /// Decodes one value, such as a function's argument.
    pub fn decode_value(&mut self, shape: &Shape, msgpack: &[u8]) -> Result<Value, Failure> {
        self.value(shape, &parse(msgpack)?)
    }

    fn attributes(
        &mut self,
        attributes: &[Attribute],
        wire: &ValueRef,
        keep: &mut dyn FnMut(&Attribute, Value),
    ) -> Result<(), Failure> {
        for (name, wire) in pairs(wire).filter(|(_, wire)| **wire != ValueRef::Nil) {
            let Some(attribute) = attributes.iter().find(|attribute| attribute.name == name) else {
                continue;
            };
            let value = self
                .value(&attribute.shape, wire)
                .map_err(|failure| failure.within(attribute.key.as_str()))?;
            let no_blocks = attribute.style == Style::Block
                && matches!(attribute.shape, Shape::Collection(..))
                && value.is_empty();
            if !no_blocks {
                keep(attribute, value);
            }
        }
        Ok(())
    }

    fn object(&mut self, attributes: &[Attribute], wire: &ValueRef) -> Result<Value, Failure> {
        let mut object = Value::empty_map();
        self.attributes(attributes, wire, &mut |attribute, value| object.set(&attribute.key, value))?;
        Ok(object)
    }

    fn value(&mut self, shape: &Shape, wire: &ValueRef) -> Result<Value, Failure> {
        let value = match (shape, wire) {
            (_, ValueRef::Nil) => Value::Null,
            (Shape::Dynamic, _) => dynamic::read(wire)?,
            (_, ValueRef::Ext(..)) => Value::Unknown,
            (Shape::Bool, ValueRef::Boolean(value)) => (*value).into(),
            (Shape::Number, _) => {
                Value::Number(number(wire).ok_or_else(|| failure("expected a finite number"))?)
            }
            (Shape::String, ValueRef::String(_)) => text(wire).into(),
            (Shape::String, ValueRef::Integer(_) | ValueRef::Boolean(_)) => wire.to_string().into(),
            (Shape::JsonText { bare_strings }, ValueRef::String(_)) => {
                json_text(text(wire).unwrap_or_default(), *bare_strings)?
            }
            (Shape::JsonText { .. }, _) => dynamic::read(wire)?,
            (Shape::Collection(Nesting::Map, item), ValueRef::Map(_)) => {
                let entry =
                    |(key, wire)| Ok((key, self.value(item, wire).map_err(|failure| failure.within(key))?));
                pairs(wire).map(entry).collect::<Result<_, Failure>>()?
            }
            (Shape::Collection(Nesting::List | Nesting::Set, item), ValueRef::Array(items)) => {
                let entry = |(index, wire): (usize, _)| {
                    self.value(item, wire).map_err(|failure| failure.within(index))
                };
                items.iter().enumerate().map(entry).collect::<Result<_, _>>()?
            }
            (Shape::Wrapped(_, item), ValueRef::Map(_)) => return self.value(item, wire),
            (Shape::Wrapped(_, item), ValueRef::Array(items)) => self.only(item, items)?,
            (Shape::Object(_), ValueRef::Array(items)) => self.only(shape, items)?,
            (Shape::Object(attributes), ValueRef::Map(_)) => self.object(attributes, wire)?,
            (Shape::Special(kind, attributes), ValueRef::Map(_)) => {
                let mut special = self.object(attributes, wire)?;
                special.set(KIND, *kind);
                special
            }
            (Shape::Variants(union, attributes), ValueRef::Map(_)) => {
                self.variant(union, attributes, wire)?
            }
            _ => {
                return Err(failure(format!(
                    "expected a value of type {}",
                    shape.type_json().items().first().unwrap_or(&shape.type_json())
                )));
            }
        };
        self.remember(shape, &value, wire);
        Ok(value)
    }

    /// The one object in a list.
    fn only(&mut self, item: &Shape, items: &[ValueRef]) -> Result<Value, Failure> {
        match items {
            [] => Ok(Value::Null),
            [one] => self.value(item, one),
            _ => Err(failure(format!("takes at most one entry, and has {}", items.len()))),
        }
    }

    fn variant(
        &mut self,
        union: &UnionType,
        attributes: &[Attribute],
        wire: &ValueRef,
    ) -> Result<Value, Failure> {
        let mut set = self.object(attributes, wire)?;
        if set.entries().any(|(_, value)| *value == Value::Unknown) {
            return Ok(Value::Unknown);
        }
        let chosen: Vec<usize> =
            (0..attributes.len()).filter(|position| !set.get(&attributes[*position].key).is_null()).collect();
        let [position] = chosen[..] else {
            let names: Vec<String> =
                attributes.iter().map(|attribute| format!("`{}`", attribute.name)).collect();
            return Err(failure(format!("exactly one of {} must be set", names.join(", "))));
        };
        let mut value = set.remove(&attributes[position].key);
        union.tag(position, &mut value);
        match union.select(&value) {
            Some(selected) if selected != position => {
                Err(failure(format!("its tag is not one of `{}`", attributes[position].name)))
            }
            _ => Ok(value),
        }
    }

    fn remember(&mut self, shape: &Shape, value: &Value, wire: &ValueRef) {
        let verbatim = || {
            let mut out = Writer::default();
            out.copy(wire);
            out.0
        };
        let spelling = match (shape, value, wire) {
            (Shape::Dynamic, ..) => dynamic::respell(wire),
            (Shape::JsonText { .. }, _, ValueRef::String(_)) => Some(verbatim()),
            (Shape::Wrapped(..) | Shape::Variants(..), Value::Unknown, _) => Some(verbatim()),
            _ => None,
        };
        let Some(spelling) = spelling else { return };
        let document = self.documents;
        let echo = self.echoes.entry((address(shape), value.clone())).or_insert(Echo {
            document,
            spellings: Vec::new(),
            next: 0,
        });
        if echo.document == document {
            echo.spellings.push(spelling);
        }
    }

    /// How this value was spelled when it was decoded at this place.
    pub(crate) fn echo(&mut self, shape: &Shape, value: &Value) -> Option<&[u8]> {
        let is_remembered =
            matches!((shape, value), (Shape::Dynamic | Shape::JsonText { .. }, _) | (_, Value::Unknown));
        if !is_remembered || self.echoes.is_empty() {
            return None;
        }
        let echo = self.echoes.get_mut(&(address(shape), value.clone()))?;
        echo.next += 1;
        Some(&echo.spellings[(echo.next - 1) % echo.spellings.len()])
    }
}

fn address(shape: &Shape) -> usize {
    std::ptr::from_ref(shape).addr()
}

fn json_text(text: &str, bare_strings: bool) -> Result<Value, Failure> {
    match Value::from_json(text) {
        Ok(Value::Null) | Err(_) if bare_strings => Ok(text.into()),
        Ok(Value::Null) => Err(failure("is the JSON text `null`; leave it out instead")),
        Ok(value) => Ok(value),
        Err(error) => Err(failure(format!("expected JSON text, as `jsonencode` gives: {error}"))),
    }
}
