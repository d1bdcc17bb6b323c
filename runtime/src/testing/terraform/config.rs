//! Writing inputs as a Terraform user would.

use sutler_core::descriptor::ResourceType;
use sutler_core::typed::special::KIND;
use sutler_core::{Failure, Path, Value};
use sutler_cty::{Attribute, Form, Nesting, Part, Shape, Style};

/// A resource's inputs as the body of its Terraform block: under Terraform's names, with every
/// attribute present, and each `dynamic` value as `{"type", "value"}`.
pub fn configuration(ty: &ResourceType, inputs: &Value) -> Result<Value, Failure> {
    body(&Form::resource(ty), inputs)
}

pub(super) fn body(form: &Form, inputs: &Value) -> Result<Value, Failure> {
    object(&form.attributes, &inputs.clone().unmarked(), None)
}

fn is_written(attribute: &Attribute) -> bool {
    matches!(attribute.part, Part::Input | Part::Both) && (attribute.optional || attribute.required)
}

/// `implied` is a property that the form has no need to spell out.
fn object(attributes: &[Attribute], given: &Value, implied: Option<&str>) -> Result<Value, Failure> {
    let is_known = |key: &str| {
        Some(key) == implied
            || attributes.iter().any(|attribute| attribute.key == key && is_written(attribute))
    };
    if let Some((key, _)) = given.entries().find(|(key, value)| !value.is_null() && !is_known(key)) {
        return Err(Failure::new(Path(vec![key.as_str().into()]), "there is no such property"));
    }
    let entry = |attribute: &Attribute| {
        let given = if is_written(attribute) { given.get(&attribute.key) } else { &Value::Null };
        let written = match (attribute.style, attribute.shape.nested(), given) {
            (Style::Block, Some((Some(Nesting::Map), _)), Value::Null) => Value::empty_map(),
            (Style::Block, Some((Some(_), _)), Value::Null) => Value::List(Vec::new()),
            // Only a `dynamic` block can be unknown, and it makes all blocks of its type so.
            (Style::Block, Some((Some(_), _)), _) if has_unknown_entry(&attribute.shape, given) => {
                Value::Unknown
            }
            _ => value(&attribute.shape, given).map_err(|failure| failure.within(attribute.key.as_str()))?,
        };
        Ok((attribute.name.clone(), written))
    };
    attributes.iter().map(entry).collect()
}

fn has_unknown_entry(shape: &Shape, given: &Value) -> bool {
    let mut entries = given.items().iter().chain(given.entries().map(|(_, entry)| entry));
    matches!(shape, Shape::Collection(..)) && entries.any(|entry| *entry == Value::Unknown)
}

pub(super) fn value(shape: &Shape, given: &Value) -> Result<Value, Failure> {
    Ok(match (shape, given) {
        (_, Value::Null | Value::Unknown) => given.clone(),
        (Shape::Dynamic, _) => {
            [("type", literal_type(given)), ("value", given.clone())].into_iter().collect()
        }
        (Shape::JsonText { .. }, _) if !given.is_known() => Value::Unknown,
        (Shape::JsonText { bare_strings: true }, Value::String(text)) if Value::from_json(text).is_err() => {
            given.clone()
        }
        (Shape::JsonText { .. }, _) => given.to_json().into(),
        (Shape::Bool, Value::Bool(_)) | (Shape::Number, Value::Number(_)) => given.clone(),
        (Shape::String, Value::String(_)) => given.clone(),
        (Shape::String, Value::Map(entries)) if entries.contains_key(KIND) => given.get("id").clone(),
        (Shape::Collection(Nesting::Map, item), Value::Map(entries)) => {
            let entry = |(key, given): (&String, _)| {
                Ok((key.clone(), value(item, given).map_err(|failure| failure.within(key.as_str()))?))
            };
            entries.iter().map(entry).collect::<Result<_, Failure>>()?
        }
        (Shape::Collection(Nesting::List | Nesting::Set, item), Value::List(items)) => {
            let entry =
                |(index, given): (usize, _)| value(item, given).map_err(|failure| failure.within(index));
            items.iter().enumerate().map(entry).collect::<Result<_, _>>()?
        }
        (Shape::Wrapped(_, item), _) => Value::List(vec![value(item, given)?]),
        (Shape::Object(attributes), Value::Map(_)) => object(attributes, given, None)?,
        (Shape::Special(_, attributes), Value::Map(_)) => object(attributes, given, Some(KIND))?,
        (Shape::Variants(union, _), _)
            if union.discriminator.iter().any(|tag| !given.get(tag).is_known()) =>
        {
            Value::Unknown
        }
        (Shape::Variants(union, attributes), _) if let Some(chosen) = union.select(given) => {
            let inner = attributes[chosen].shape.attributes().unwrap_or_default();
            let mut variants: sutler_core::Map =
                attributes.iter().map(|attribute| (attribute.name.clone(), Value::Null)).collect();
            variants.insert(
                attributes[chosen].name.clone(),
                object(inner, given, union.discriminator.as_deref())?,
            );
            Value::Map(variants)
        }
        _ => {
            let ty = shape.type_json();
            return Err(Failure::expected(&format!("the type {}", ty.items().first().unwrap_or(&ty)), given));
        }
    })
}

/// The type of a literal in HCL.
fn literal_type(value: &Value) -> Value {
    match value {
        Value::Bool(_) => "bool".into(),
        Value::Number(_) => "number".into(),
        Value::String(_) => "string".into(),
        Value::List(items) => Value::List(vec!["tuple".into(), items.iter().map(literal_type).collect()]),
        Value::Map(entries) => {
            let types = entries.iter().map(|(key, entry)| (key, literal_type(entry)));
            Value::List(vec!["object".into(), types.collect()])
        }
        _ => "dynamic".into(),
    }
}
