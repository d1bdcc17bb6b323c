//! Enums and unions.

use super::{ObjectType, Type, text};
use crate::Value;
use crate::typed::special::{self, KIND};

/// How many levels of a value decide which variant it is. A bound keeps recursive unions linear.
const LOOKAHEAD: usize = 4;

/// A type with a few primitive values.
#[derive(Debug)]
pub struct EnumType {
    /// The last part of its default token.
    pub name: String,
    /// The primitive type of its values.
    pub base: Type,
    /// Its values, in the order declared.
    pub values: Vec<Value>,
    /// All that was said of it, in the format of [`crate::descriptor`].
    pub description: Value,
}

impl EnumType {
    /// Reads an enum's description. A value without a `value` key is its own Rust name.
    pub fn new(description: Value) -> Self {
        let value_of = |entry: &Value| match entry.get("schema").get("value") {
            Value::Null => entry.get("rust").clone(),
            value => value.clone(),
        };
        let values: Vec<Value> = description.get("values").items().iter().map(value_of).collect();
        let base = match values.first() {
            Some(Value::Bool(_)) => Type::Bool,
            Some(Value::Number(_)) if values.iter().filter_map(Value::as_number).all(|n| n.is_integer()) => {
                Type::Integer
            }
            Some(Value::Number(_)) => Type::Number,
            _ => Type::String,
        };
        Self { name: text(description.get("name")), base, values, description }
    }

    /// What to tell a user who gave another value.
    pub fn expectation(&self) -> String {
        let values: Vec<String> = self.values.iter().map(Value::to_json).collect();
        format!("expected one of {}", values.join(", "))
    }
}

/// One member of a union.
#[derive(Debug)]
pub struct Variant {
    /// Its name, from which Terraform's attribute is named.
    pub name: String,
    /// The discriminator's values that select it.
    pub tags: Vec<String>,
    /// Its type.
    pub ty: Type,
}

/// A type whose values have one of several types.
#[derive(Debug)]
pub struct UnionType {
    /// The property that tells variants apart, if there is one.
    pub discriminator: Option<String>,
    /// The variants, in the order that they are tried.
    pub variants: Vec<Variant>,
}

impl UnionType {
    /// Reads a union's description, given the type of each variant.
    pub fn new(description: &Value, types: &[Type]) -> Self {
        let variants = description.get("variants").items().iter().zip(types);
        Self {
            discriminator: description.get("discriminator").as_str().map(str::to_owned),
            variants: variants
                .map(|(variant, ty)| Variant {
                    name: text(variant.get("name")),
                    tags: variant.get("tags").texts(),
                    ty: *ty,
                })
                .collect(),
        }
    }

    /// Writes the tag of the variant at `position` into `value`, unless it has one.
    pub fn tag(&self, position: usize, value: &mut Value) {
        if let (Some(property), Some(tag)) = (&self.discriminator, self.variants[position].tags.first())
            && value.get(property).is_null()
        {
            value.set(property, tag.as_str());
        }
    }

    /// What to tell a user whose value belongs to no variant.
    pub fn expectation(&self, found: &Value) -> String {
        let tags: Vec<String> =
            self.variants.iter().flat_map(|variant| &variant.tags).map(|tag| format!("{tag:?}")).collect();
        match &self.discriminator {
            Some(property) if !tags.is_empty() => {
                format!("expected an object whose `{property}` is one of {}", tags.join(", "))
            }
            _ => {
                let names: Vec<&str> = self.variants.iter().map(|variant| variant.name.as_str()).collect();
                format!("expected one of {}, found {} that fits none", names.join(", "), found.kind())
            }
        }
    }

    /// The position of the variant that `value` belongs to.
    pub fn select(&self, value: &Value) -> Option<usize> {
        let tag = self.discriminator.as_ref().and_then(|property| bare(bare(value).get(property)).as_str());
        let tagged =
            self.variants.iter().position(|variant| variant.tags.iter().any(|t| Some(t.as_str()) == tag));
        tagged.or_else(|| {
            let open = |variant: &Variant| tag.is_none() || variant.tags.is_empty();
            // An API's reply may carry properties that no variant models.
            [true, false].into_iter().find_map(|closed| {
                self.variants
                    .iter()
                    .position(|variant| open(variant) && fits(variant.ty, value, closed, LOOKAHEAD))
            })
        })
    }
}

/// A component's inputs keep their marks, which say nothing of a value's variant.
fn bare(value: &Value) -> &Value {
    match value {
        Value::Secret(inner) | Value::Derived(inner, _) => bare(inner),
        other => other,
    }
}

fn fits(ty: Type, value: &Value, closed: bool, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return true };
    let value = bare(value);
    match (ty, value) {
        (Type::Any | Type::Json, _) | (_, Value::Unknown) => true,
        (Type::Bool, Value::Bool(_)) | (Type::Number, Value::Number(_)) => true,
        (Type::String | Type::Reference, Value::String(_)) => true,
        (Type::Integer, Value::Number(number)) => number.is_integer(),
        // Pulumi carries a number as text when a double cannot hold it.
        (Type::Integer | Type::Number, Value::String(text)) if !closed => {
            crate::Number::parse(text).is_some_and(|number| number.rounded() != Some(number))
        }
        (Type::Enum(link), _) => link.get().values.contains(value),
        (Type::Asset, _) => value.get(KIND).as_str() == Some(special::ASSET),
        (Type::Archive, _) => value.get(KIND).as_str() == Some(special::ARCHIVE),
        (Type::Reference, _) => value.get(KIND).as_str() == Some(special::REFERENCE),
        (Type::Union(link), _) => {
            link.get().variants.iter().any(|variant| fits(variant.ty, value, closed, depth))
        }
        (Type::List(item), Value::List(items)) => {
            items.iter().all(|value| fits(item.get(), value, closed, depth))
        }
        (_, Value::Map(entries)) if entries.contains_key(KIND) => false,
        (Type::Map(item), Value::Map(entries)) => {
            entries.values().all(|value| fits(item.get(), value, closed, depth))
        }
        (Type::Object(link), Value::Map(_)) => fits_object(link.get(), value, closed, depth),
        _ => false,
    }
}

fn fits_object(object: &ObjectType, value: &Value, closed: bool, depth: usize) -> bool {
    let fields_fit = object.fields.iter().all(|field| match bare(value.get(&field.name)) {
        Value::Null => !field.is_required(),
        Value::Unknown => true,
        inner if field.constant => *inner == field.default,
        inner => fits(field.ty, inner, closed, depth),
    });
    fields_fit && (!closed || value.entries().all(|(key, _)| object.field(key).is_some()))
}
