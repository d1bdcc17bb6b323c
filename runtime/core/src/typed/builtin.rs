//! Conversions for the standard library's types.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use super::{Object, Typed};
use crate::descriptor::{Link, ObjectType, Type};
use crate::{Failure, Number, Path, Value};

/// Any JSON value. [`Value`] itself is the schema's `Any`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Json(pub Value);

impl Typed for String {
    fn ty() -> Type {
        Type::String
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        match value.opened() {
            Value::String(text) => Ok(text),
            other => Err(Failure::expected("a string", &other)),
        }
    }

    fn into_value(self) -> Value {
        Value::String(self)
    }
}

impl Typed for bool {
    fn ty() -> Type {
        Type::Bool
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        match value.opened() {
            Value::Bool(value) => Ok(value),
            other => Err(Failure::expected("a boolean", &other)),
        }
    }

    fn into_value(self) -> Value {
        Value::Bool(self)
    }
}

/// Numbers may be spelled as strings, as JSON APIs and Pulumi's wire do for those that a double
/// cannot hold.
impl Typed for Number {
    fn ty() -> Type {
        Type::Number
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        match value.opened() {
            Value::Number(number) => Ok(number),
            other => {
                other.as_str().and_then(Number::parse).ok_or_else(|| Failure::expected("a number", &other))
            }
        }
    }

    fn into_value(self) -> Value {
        Value::Number(self)
    }
}

/// Infinity and NaN become null.
impl Typed for f64 {
    fn ty() -> Type {
        Type::Number
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        let number = Number::from_value(value)?.as_f64();
        if number.is_finite() {
            Ok(number)
        } else {
            Err(Failure::new(Path::default(), "the number is too large"))
        }
    }

    fn into_value(self) -> Value {
        Number::from_f64(self).map_or(Value::Null, Value::Number)
    }
}

macro_rules! integers {
    ($($integer:ty as $wide:ty),*) => {$(
        impl Typed for $integer {
            fn ty() -> Type {
                Type::Integer
            }

            fn from_value(value: Value) -> Result<Self, Failure> {
                Number::from_value(value)?.to_string().parse().map_err(|_| {
                    Failure::new(Path::default(), format!("expected a whole number from {} to {}", Self::MIN, Self::MAX))
                })
            }

            fn into_value(self) -> Value {
                Value::Number(<$wide>::from(self).into())
            }
        }
    )*};
}

integers!(i8 as i64, i16 as i64, i32 as i64, i64 as i64, u8 as u64, u16 as u64, u32 as u64, u64 as u64);

impl Typed for Value {
    fn ty() -> Type {
        Type::Any
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        Ok(value)
    }

    fn into_value(self) -> Value {
        self
    }
}

impl Typed for Json {
    fn ty() -> Type {
        Type::Json
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        Ok(Self(value))
    }

    fn into_value(self) -> Value {
        self.0
    }
}

impl<T: Typed> Typed for Option<T> {
    const OPTIONAL: bool = true;

    fn ty() -> Type {
        T::ty()
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        if value.is_null() { Ok(None) } else { Ok(Some(T::from_value(value)?)) }
    }

    fn into_value(self) -> Value {
        match self {
            Some(value) => value.into_value(),
            None => Value::Null,
        }
    }
}

impl<T: Typed> Typed for Box<T> {
    const OPTIONAL: bool = T::OPTIONAL;

    fn ty() -> Type {
        T::ty()
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        Ok(Box::new(T::from_value(value)?))
    }

    fn into_value(self) -> Value {
        (*self).into_value()
    }
}

// The loops over collections are not generic, since a package instantiates these conversions once
// for each of its types.

type Take<'a, K> = &'a mut dyn FnMut(K, Value) -> Result<(), Failure>;

fn each_item(value: Value, take: Take<()>) -> Result<(), Failure> {
    let value = value.opened();
    let Value::List(items) = value else { return Err(Failure::expected("a list", &value)) };
    items
        .into_iter()
        .enumerate()
        .try_for_each(|(index, item)| take((), item).map_err(|failure| failure.within(index)))
}

fn each_entry(value: Value, take: Take<String>) -> Result<(), Failure> {
    let value = value.opened();
    let Value::Map(entries) = value else { return Err(Failure::expected("a map", &value)) };
    entries
        .into_iter()
        .try_for_each(|(key, entry)| take(key.clone(), entry).map_err(|failure| failure.within(key.as_str())))
}

impl<T: Typed> Typed for Vec<T> {
    fn ty() -> Type {
        Type::List(Link::Code(T::ty))
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        let mut items = Vec::with_capacity(value.items().len());
        each_item(value, &mut |(), item| {
            items.push(T::from_value(item)?);
            Ok(())
        })?;
        Ok(items)
    }

    fn into_value(self) -> Value {
        let mut items = Vec::with_capacity(self.len());
        for item in self {
            items.push(item.into_value());
        }
        Value::List(items)
    }
}

macro_rules! maps {
    ($($map:ident),*) => {$(
        impl<T: Typed> Typed for $map<String, T> {
            fn ty() -> Type {
                Type::Map(Link::Code(T::ty))
            }

            fn from_value(value: Value) -> Result<Self, Failure> {
                let mut entries = Self::new();
                each_entry(value, &mut |key, entry| {
                    entries.insert(key, T::from_value(entry)?);
                    Ok(())
                })?;
                Ok(entries)
            }

            fn into_value(self) -> Value {
                let mut entries = BTreeMap::new();
                for (key, entry) in self {
                    entries.insert(key, entry.into_value());
                }
                Value::Map(entries)
            }
        }
    )*};
}

maps!(BTreeMap, HashMap);

impl Typed for () {
    fn ty() -> Type {
        Type::Object(Link::Code(Self::descriptor))
    }

    fn from_value(_: Value) -> Result<Self, Failure> {
        Ok(())
    }

    fn into_value(self) -> Value {
        Value::empty_map()
    }
}

impl Object for () {
    fn descriptor() -> &'static ObjectType {
        static NOTHING: OnceLock<ObjectType> = OnceLock::new();
        NOTHING.get_or_init(|| ObjectType::new(Value::Null, Vec::new()))
    }
}
