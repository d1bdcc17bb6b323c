//! The smallest value of a type, for examples. It meets the validators that can be solved simply.

use sutler_core::Value;
use sutler_core::descriptor::{Field, ObjectType, Type};
use sutler_core::typed::special;

/// How many values one example may hold. Required fields can refer to each other without end.
const BUDGET: usize = 500;
/// The longest string that an example spells out.
const MAX_LENGTH: usize = 256;
/// What a pattern is tried on.
const TEXTS: [&str; 8] =
    ["example", "example.com", "/example", "https://example.com", "Example", "EXAMPLE", "1", "1s"];

/// A value with only the fields that must be set.
pub(crate) fn minimal(object: &'static ObjectType) -> Value {
    Sampler { budget: BUDGET }.object(object)
}

struct Sampler {
    budget: usize,
}

impl Sampler {
    fn object(&mut self, object: &'static ObjectType) -> Value {
        let leads_group =
            |field: &Field| object.exactly_one_of.iter().any(|group| group.first() == Some(&field.rust));
        let needed = object.fields.iter().filter(|field| field.is_required() || leads_group(field));
        let with_companions = needed.flat_map(|field| {
            let companions = field.limits.required_with.iter().filter_map(|name| object.referenced(name));
            companions.chain([field])
        });
        with_companions.map(|field| (&field.name, self.value(field.ty, field))).collect()
    }

    fn value(&mut self, ty: Type, field: &Field) -> Value {
        let Some(budget) = self.budget.checked_sub(1) else { return Value::Null };
        self.budget = budget;
        let count = field.limits.items.0.unwrap_or(1).clamp(1, BUDGET);
        match ty {
            Type::Bool => true.into(),
            Type::Integer | Type::Number => number(field),
            Type::String | Type::Any | Type::Json | Type::Reference => text(field),
            Type::Asset | Type::Archive => {
                let kind = if matches!(ty, Type::Asset) { special::ASSET } else { special::ARCHIVE };
                [(special::KIND, kind.into()), ("path", "example".into())].into_iter().collect()
            }
            Type::List(item) => (0..count).map(|_| self.value(item.get(), field)).collect(),
            Type::Map(item) => {
                (1..=count).map(|n| (format!("key{n}"), self.value(item.get(), field))).collect()
            }
            Type::Object(link) => self.object(link.get()),
            Type::Enum(link) => link.get().values.first().cloned().unwrap_or_default(),
            Type::Union(link) => {
                let Some(first) = link.get().variants.first() else { return Value::Null };
                let mut value = self.value(first.ty, field);
                if let (Some(property), Some(tag)) = (&link.get().discriminator, first.tags.first()) {
                    value.set(property, tag.as_str());
                }
                value
            }
        }
    }
}

fn number(field: &Field) -> Value {
    let (least, most) = &field.limits.range;
    least.as_ref().or(most.as_ref()).cloned().map_or(1.into(), Value::Number)
}

fn text(field: &Field) -> Value {
    let pattern = field.limits.regex().and_then(|compiled| compiled.as_ref().ok());
    let text = TEXTS
        .into_iter()
        .find(|text| pattern.is_none_or(|pattern| pattern.is_match(text)))
        .unwrap_or(TEXTS[0]);
    let (least, most) = field.limits.length;
    let length = text.len().max(least.unwrap_or(0)).min(most.unwrap_or(MAX_LENGTH)).min(MAX_LENGTH);
    text.chars().cycle().take(length).collect::<String>().into()
}
