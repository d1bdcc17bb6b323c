//! From the core's values to Terraform's msgpack.

use rmp::encode;
use rmpv::ValueRef;
use sutler_core::Value;

use crate::form::{Attribute, Document, Form, Nesting, Shape, Style};
use crate::{Codec, dynamic};

/// Writes msgpack into memory, which cannot fail.
#[derive(Default)]
pub(crate) struct Writer(pub Vec<u8>);

impl Writer {
    fn nil(&mut self) {
        self.0.push(0xc0);
    }

    pub fn unknown(&mut self) {
        self.0.extend([0xd4, 0, 0]);
    }

    fn text(&mut self, text: &str) {
        let _ = encode::write_str(&mut self.0, text);
    }

    fn array(&mut self, len: usize) {
        let _ = encode::write_array_len(&mut self.0, len as u32);
    }

    fn map(&mut self, len: usize) {
        let _ = encode::write_map_len(&mut self.0, len as u32);
    }

    pub fn dynamic_header(&mut self, ty: &Value) {
        self.array(2);
        let _ = encode::write_bin(&mut self.0, ty.to_json().as_bytes());
    }

    pub fn copy(&mut self, wire: &ValueRef) {
        let _ = rmpv::encode::write_value_ref(&mut self.0, wire);
    }

    /// Writes a value as it is, with no shape. Other numbers than small integers go as text.
    pub fn plain(&mut self, value: &Value) {
        match value {
            Value::Null => self.nil(),
            Value::Unknown => self.unknown(),
            Value::Bool(value) => drop(encode::write_bool(&mut self.0, *value)),
            Value::Number(number) => match number.as_i64() {
                Some(small) => drop(encode::write_sint(&mut self.0, small)),
                None => self.text(&number.to_string()),
            },
            Value::String(text) => self.text(text),
            Value::List(items) => {
                self.array(items.len());
                items.iter().for_each(|item| self.plain(item));
            }
            Value::Map(entries) => {
                self.map(entries.len());
                for (key, entry) in entries {
                    self.text(key);
                    self.plain(entry);
                }
            }
            Value::Secret(inner) | Value::Derived(inner, _) => self.plain(inner),
        }
    }
}

impl Codec {
    /// Encodes a whole block, or null. Write-only attributes are always null.
    pub fn encode(&mut self, form: &Form, document: Option<&Document>) -> Vec<u8> {
        let mut out = Writer::default();
        match document {
            Some(document) => {
                self.write_object(&mut out, &form.attributes, &|_, attribute| document.get(attribute))
            }
            None => out.nil(),
        }
        out.0
    }

    /// Encodes one value, such as a function's result.
    pub fn encode_value(&mut self, shape: &Shape, value: &Value) -> Vec<u8> {
        let mut out = Writer::default();
        self.write(&mut out, shape, value);
        out.0
    }

    fn write_object<'v>(
        &mut self,
        out: &mut Writer,
        attributes: &[Attribute],
        get: &dyn Fn(usize, &Attribute) -> &'v Value,
    ) {
        out.map(attributes.len());
        for (position, attribute) in attributes.iter().enumerate() {
            out.text(&attribute.name);
            match (get(position, attribute), attribute.style, &attribute.shape) {
                _ if attribute.write_only => out.nil(),
                (Value::Null, Style::Block, Shape::Collection(Nesting::Map, _)) => out.map(0),
                (Value::Null, Style::Block, Shape::Collection(..) | Shape::Wrapped(..)) => out.array(0),
                (value, _, shape) => self.write(out, shape, value),
            }
        }
    }

    /// Terraform takes the write-only attributes of an unknown entry as set, and refuses the plan.
    /// Such an entry is therefore written as an object of unknowns.
    fn write_entry(&mut self, out: &mut Writer, item: &Shape, entry: &Value) {
        match item.attributes() {
            Some(attributes)
                if *entry == Value::Unknown && attributes.iter().any(|inner| inner.write_only) =>
            {
                self.write_object(out, attributes, &|_, _| &Value::Unknown);
            }
            _ => self.write(out, item, entry),
        }
    }

    fn write(&mut self, out: &mut Writer, shape: &Shape, value: &Value) {
        if let Some(spelling) = self.echo(shape, value) {
            return out.0.extend(spelling);
        }
        match (shape, value) {
            (_, Value::Secret(inner) | Value::Derived(inner, _)) => self.write(out, shape, inner),
            (Shape::Dynamic, _) => dynamic::write(out, value),
            (_, Value::Null | Value::Unknown) => out.plain(value),
            (Shape::JsonText { .. }, _) if !value.is_known() => out.unknown(),
            (Shape::JsonText { bare_strings: true }, Value::String(text))
                if Value::from_json(text).is_err() =>
            {
                out.text(text)
            }
            (Shape::JsonText { .. }, _) => out.text(&value.to_json()),
            (Shape::String, Value::Map(_)) => out.plain(value.get("id")),
            (Shape::Collection(_, item), Value::List(items)) => {
                out.array(items.len());
                items.iter().for_each(|entry| self.write_entry(out, item, entry));
            }
            (Shape::Collection(_, item), Value::Map(entries)) => {
                out.map(entries.len());
                for (key, entry) in entries {
                    out.text(key);
                    self.write_entry(out, item, entry);
                }
            }
            (Shape::Wrapped(_, item), _) => {
                out.array(1);
                self.write(out, item, value);
            }
            (Shape::Object(attributes) | Shape::Special(_, attributes), _) => {
                self.write_object(out, attributes, &|_, attribute| value.get(&attribute.key));
            }
            (Shape::Variants(union, attributes), _) => {
                let selected = union.select(value);
                self.write_object(out, attributes, &|position, _| {
                    if selected == Some(position) { value } else { &Value::Null }
                });
            }
            _ => out.plain(value),
        }
    }
}
