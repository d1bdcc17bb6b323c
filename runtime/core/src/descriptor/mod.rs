//! Descriptors: what the rules know about a type.
//!
//! A derive describes its type with one JSON text, read on first use. Each level of that text (the
//! type, a field, an enum value, a union variant) is an object with:
//!
//! - `rust`, the Rust name, and `name`, the name in the schema;
//! - `schema`, the keys whose home is the schema, exactly as a schema spells them, except that
//!   keys which refer to fields hold Rust names;
//! - `patch`, the value of the `schema` attribute;
//! - every other attribute that is neither a Rust type nor a function, under its own name.
//!
//! Types list their parts in `fields`, `values` or `variants`.

mod choice;
mod field;
mod load;
mod object;
mod package;
mod slot;

use std::fmt;
use std::sync::OnceLock;

pub use choice::{EnumType, UnionType, Variant};
pub use field::{Canonicalize, Equivalence, Field, Limits, ListRule};
pub use object::ObjectType;
pub use package::{FunctionKind, FunctionType, Name, Package, Receiver, ResourceType};
pub use slot::Slot;

/// The type of a value.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    /// A boolean.
    Bool,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A string.
    String,
    /// Anything, assets and references included.
    Any,
    /// Any JSON value.
    Json,
    /// A file.
    Asset,
    /// A set of files.
    Archive,
    /// Another resource.
    Reference,
    /// A list.
    List(Link<Type>),
    /// A map with string keys.
    Map(Link<Type>),
    /// An object with named fields.
    Object(Link<&'static ObjectType>),
    /// One of a few primitive values.
    Enum(Link<&'static EnumType>),
    /// One of several types.
    Union(Link<&'static UnionType>),
}

impl Type {
    /// The object, if this is one.
    pub fn as_object(self) -> Option<&'static ObjectType> {
        match self {
            Self::Object(link) => Some(link.get()),
            _ => None,
        }
    }

    /// What is left after unwrapping every list and map.
    pub fn innermost(self) -> Self {
        match self {
            Self::List(item) | Self::Map(item) => item.get().innermost(),
            other => other,
        }
    }

    /// Whether a field that passes `test` can occur at any depth in a value of this type.
    pub fn reaches(self, test: &dyn Fn(&Field) -> bool) -> bool {
        let mut seen = std::collections::HashSet::new();
        let mut pending = vec![self];
        while let Some(ty) = pending.pop() {
            match ty.innermost() {
                Self::Object(link) if seen.insert(std::ptr::from_ref(link.get()).addr()) => {
                    if link.get().fields.iter().any(test) {
                        return true;
                    }
                    pending.extend(link.get().fields.iter().map(|field| field.ty));
                }
                Self::Union(link) if seen.insert(std::ptr::from_ref(link.get()).addr()) => {
                    pending.extend(link.get().variants.iter().map(|variant| variant.ty));
                }
                _ => {}
            }
        }
        false
    }

    /// Whether such a field can occur at any depth. An object remembers the answer.
    pub fn holds(self, sort: FieldSort) -> bool {
        let search = || self.reaches(&|field| sort.includes(field));
        self.innermost()
            .as_object()
            .map_or_else(search, |object| *object.held[sort as usize].get_or_init(search))
    }
}

/// The sorts of field that every request looks for.
#[derive(Clone, Copy, Debug)]
pub enum FieldSort {
    /// Secret or write-only.
    Secret,
    /// With a default from the environment.
    Environment,
    /// Of assets or archives.
    Files,
    /// Write-only.
    WriteOnly,
    /// Filled in by the server.
    Computed,
    /// Filled in by the server or the provider.
    Filled,
    /// With a generated name.
    AutoName,
    /// A set in Terraform, whatever its entries hold.
    ForcedSet,
}

impl FieldSort {
    const COUNT: usize = 8;

    /// Whether the field is of this sort.
    pub fn includes(self, field: &Field) -> bool {
        match self {
            Self::Secret => field.secret,
            Self::Environment => !field.env.is_empty(),
            Self::Files => matches!(field.ty.innermost(), Type::Asset | Type::Archive),
            Self::WriteOnly => field.write_only,
            Self::Computed => field.computed,
            Self::Filled => field.is_filled(),
            Self::AutoName => field.auto_name,
            Self::ForcedSet => field.addition("terraformForm").as_str() == Some("set"),
        }
    }
}

/// A reference that is followed only when needed, so that types can be recursive and a large
/// package costs nothing until it is used.
#[derive(Clone, Copy)]
pub enum Link<T: 'static> {
    /// To a derived type.
    Code(fn() -> T),
    /// To a type read from a schema at run time.
    Loaded(&'static OnceLock<T>),
}

impl<T: Copy> Link<T> {
    /// Follows the link.
    pub fn get(self) -> T {
        match self {
            Self::Code(describe) => describe(),
            Self::Loaded(cell) => *cell.get().expect("loading a package fills every link"),
        }
    }
}

impl<T> fmt::Debug for Link<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// The `language.sutler` keys of one level of a description.
fn additions(description: &crate::Value) -> &crate::Value {
    description.get("schema").get("language").get("sutler")
}

fn text(value: &crate::Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
