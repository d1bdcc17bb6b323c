//! Rewriting inputs as an API may, given what the schema says of them.

use std::collections::BTreeMap;

use sutler::Value;
use sutler::descriptor::{Equivalence, Field, ListRule, ResourceType, Slot, Type};
use sutler_core::fill;
use sutler_core::typed::special::{ASSET, KIND};

/// Which way the API of one resource leans, where it has a choice.
#[derive(Clone, Copy)]
pub struct Habits {
    drops_blanks: bool,
    withholds_secrets: bool,
    merges_groups: bool,
}

impl Habits {
    pub fn of(ty: &ResourceType) -> Self {
        let bits = ty.name.short.bytes().last().unwrap_or_default();
        Self { drops_blanks: bits & 1 == 0, withholds_secrets: bits & 2 == 0, merges_groups: bits & 4 == 0 }
    }

    pub fn normalize(self, slot: Slot, value: &mut Value) {
        let slot = slot.narrow(value);
        match (slot.ty, &mut *value) {
            (Type::Object(link), _) => {
                link.get()
                    .fields
                    .iter()
                    .for_each(|field| value.edit(&field.name, |inner| self.field(field, inner)));
            }
            (Type::Map(_), Value::Map(entries)) => {
                entries.values_mut().for_each(|entry| self.normalize(slot.item(), entry));
            }
            (Type::List(_), Value::List(items)) => {
                items.iter_mut().for_each(|item| self.normalize(slot.item(), item));
                if let Some(members) = slot.members() {
                    *items = self.regroup(&members.name, std::mem::take(items));
                }
                if !matches!(slot.list, ListRule::Atomic) {
                    items.sort_by(|a, b| b.cmp(a));
                }
            }
            (Type::String, Value::String(text)) => match slot.equivalence {
                Equivalence::Case => *text = text.to_lowercase(),
                Equivalence::Json => {
                    *text = Value::from_json(text).map_or(text.clone(), |json| json.to_json())
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn field(self, field: &'static Field, value: &mut Value) {
        if value.is_null() && field.computed {
            *value = filler(field.ty);
            fill::defaults(Slot::of(field), value, &|_| None);
        }
        self.normalize(Slot::of(field), value);
        let is_zero = if field.ty.as_object().is_some() {
            field.absent_is_zero && value.is_empty()
        } else {
            field.is_zero(value)
        };
        let is_dropped = is_zero && !field.is_filled() && (self.drops_blanks || field.absent_is_zero);
        if field.optional && (is_dropped || field.write_only || (field.secret && self.withholds_secrets)) {
            *value = Value::Null;
        }
    }

    /// Either one group for each body, or one for each member.
    fn regroup(self, members: &str, groups: Vec<Value>) -> Vec<Value> {
        let mut regrouped: BTreeMap<(Value, Option<Value>), Vec<Value>> = BTreeMap::new();
        for mut body in groups {
            for member in body.remove(members).items() {
                let apart = (!self.merges_groups).then(|| member.clone());
                regrouped.entry((body.clone(), apart)).or_default().push(member.clone());
            }
        }
        let assemble = |((mut body, _), found): ((Value, _), Vec<Value>)| {
            body.set(members, Value::List(found));
            body
        };
        regrouped.into_iter().map(assemble).collect()
    }
}

/// What the API puts in a computed field that was left out.
fn filler(ty: Type) -> Value {
    match ty {
        Type::Bool => true.into(),
        Type::Integer | Type::Number => 42.into(),
        Type::Enum(link) => link.get().values[0].clone(),
        Type::List(item) => Value::List(vec![filler(item.get())]),
        Type::Map(item) => [("new", filler(item.get()))].into_iter().collect(),
        Type::Object(link) => {
            let required = link.get().fields.iter().filter(|field| field.is_required());
            required.map(|field| (&field.name, filler(field.ty))).collect()
        }
        Type::Union(link) => {
            let mut value = filler(link.get().variants[0].ty);
            if let Some(property) = &link.get().discriminator {
                value.set(property, link.get().variants[0].tags[0].as_str());
            }
            value
        }
        Type::Asset => [(KIND, ASSET.into()), ("text", "new".into())].into_iter().collect(),
        _ => "new".into(),
    }
}
