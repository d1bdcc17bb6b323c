//! A position in a value's type, with the rules that apply there.

use super::{Equivalence, Field, Link, ListRule, ObjectType, Type};
use crate::Value;

/// A type together with what its field says about it. A field's list rule covers its outermost
/// list, and its equivalence covers every string in its collections.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The type here.
    pub ty: Type,
    /// How a list here tells its entries apart.
    pub list: &'static ListRule,
    /// When two strings here mean the same.
    pub equivalence: Equivalence,
}

impl Slot {
    /// The slot of a field.
    pub fn of(field: &'static Field) -> Self {
        Self { ty: field.ty, list: &field.list, equivalence: field.equivalence }
    }

    /// The slot of a list's items or a map's entries.
    pub fn item(self) -> Self {
        let ty = match self.ty {
            Type::List(item) | Type::Map(item) => item.get(),
            _ => Type::Any,
        };
        Self { ty, list: &ListRule::Atomic, ..self }
    }

    /// Narrows a union to the variant that `value` belongs to, or to `Any` if it has none.
    pub fn narrow(self, value: &Value) -> Self {
        let Type::Union(link) = self.ty else { return self };
        let union = link.get();
        let ty = union.select(value).map_or(Type::Any, |position| union.variants[position].ty);
        Self { ty, ..self }.narrow(value)
    }

    /// False only if this is a union and the two values belong to different variants.
    pub fn same_variant(self, a: &Value, b: &Value) -> bool {
        !matches!(self.ty, Type::Union(link) if link.get().select(a) != link.get().select(b))
    }

    /// The field of this list's entries that a key refers to.
    pub fn item_field(self, rust: &str) -> Option<&'static Field> {
        self.item().ty.as_object()?.referenced(rust)
    }

    /// The inner list of a grouped list.
    pub fn members(self) -> Option<&'static Field> {
        match self.list {
            ListRule::Grouped(members) => self.item_field(members),
            _ => None,
        }
    }
}

impl From<Type> for Slot {
    fn from(ty: Type) -> Self {
        Self { ty, list: &ListRule::Atomic, equivalence: Equivalence::Exact }
    }
}

impl From<Link<&'static ObjectType>> for Slot {
    fn from(object: Link<&'static ObjectType>) -> Self {
        Type::Object(object).into()
    }
}
