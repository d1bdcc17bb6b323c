//! What the derives' expansions call. Not for authors.
//!
//! An expansion is one description text and one short call a field, so that the work is compiled
//! once here and not again for every type.

pub mod shape;

use std::sync::OnceLock;

pub use self::shape::Shaped;
pub use super::{Component, Function, HasMethods, Object, Resource, Typed, kind};
use crate::descriptor::{Canonicalize, EnumType, Equivalence, Field, UnionType};
pub use crate::descriptor::{FunctionKind, Link, Name, ObjectType, Receiver, Type};
use crate::{Failure, Map, Path};

pub use crate::Value;

/// The standard names that expansions use, whatever the author's module means by them.
pub mod prelude {
    pub use Option::Some;
    pub use Result::{Err, Ok};
}

/// The result of a conversion.
pub type Converted<T> = Result<T, Failure>;

/// Holds the descriptor of a struct.
pub type ObjectCell = OnceLock<ObjectType>;
/// Holds the descriptor of an enum.
pub type EnumCell = OnceLock<EnumType>;
/// Holds the descriptor of a union.
pub type UnionCell = OnceLock<UnionType>;

fn parse(description: &str) -> Value {
    Value::from_json(description).expect("the derives write JSON")
}

/// Collects the Rust types of an object's fields or a union's variants, in order.
#[derive(Default)]
pub struct Parts(Vec<(Type, bool, Option<Canonicalize>)>);

impl Parts {
    /// Adds the next field or variant.
    pub fn add<T: Typed>(&mut self) {
        self.push(T::ty(), T::OPTIONAL);
    }

    fn push(&mut self, ty: Type, optional: bool) {
        self.0.push((ty, optional, None));
    }

    /// Gives the last field an author's equivalence.
    pub fn equivalence(&mut self, function: Canonicalize) {
        if let Some(last) = self.0.last_mut() {
            last.2 = Some(function);
        }
    }

    fn of(list: fn(&mut Self)) -> Self {
        let mut parts = Self::default();
        list(&mut parts);
        parts
    }
}

/// The descriptor of a struct.
pub fn object(
    cell: &'static OnceLock<ObjectType>,
    description: &str,
    list: fn(&mut Parts),
) -> &'static ObjectType {
    cell.get_or_init(|| {
        let mut description = parse(description);
        let mut described = description.remove("fields");
        let fields = described.items_mut().iter_mut().zip(Parts::of(list).0).map(
            |(field, (ty, optional, function))| {
                let mut field = Field::new(field.take(), ty, optional);
                field.equivalence = function.map_or(field.equivalence, Equivalence::Function);
                field
            },
        );
        ObjectType::new(description, fields.collect())
    })
}

/// The descriptor of an enum.
pub fn enumeration(cell: &'static OnceLock<EnumType>, description: &str) -> &'static EnumType {
    cell.get_or_init(|| EnumType::new(parse(description)))
}

/// The descriptor of a union.
pub fn union(
    cell: &'static OnceLock<UnionType>,
    description: &str,
    list: fn(&mut Parts),
) -> &'static UnionType {
    cell.get_or_init(|| {
        let types: Vec<Type> = Parts::of(list).0.into_iter().map(|(ty, ..)| ty).collect();
        UnionType::new(&parse(description), &types)
    })
}

/// Takes a struct's fields out of a value, in order.
///
/// It keeps the failure itself, so that an expansion handles one small `Option` a field and needs
/// no `?`, which would instantiate two more functions for each.
pub struct Reader {
    properties: Map,
    fields: std::slice::Iter<'static, Field>,
    current: &'static str,
    failure: Option<Failure>,
}

impl Reader {
    /// Starts on `value`. If that is no object, every read fails.
    pub fn new(object: &'static ObjectType, value: Value) -> Self {
        let (properties, failure) = match value.opened() {
            Value::Map(properties) => (properties, None),
            other => (Map::new(), Some(Failure::expected("an object", &other))),
        };
        Self { properties, fields: object.fields.iter(), current: "", failure }
    }

    /// Converts the next field; none if that fails.
    pub fn read<T: Typed>(&mut self) -> Option<T> {
        match T::from_value(self.advance()?) {
            Ok(converted) => Some(converted),
            Err(failure) => {
                self.fail(failure);
                None
            }
        }
    }

    /// Whether nothing has failed, for a struct without fields.
    pub fn is_sound(&self) -> bool {
        self.failure.is_none()
    }

    /// Why a read failed.
    pub fn failure(&mut self) -> Failure {
        self.failure.take().expect("the derives ask only after a failure")
    }

    fn fail(&mut self, failure: Failure) {
        self.failure = Some(failure.within(self.current));
    }

    fn advance(&mut self) -> Option<Value> {
        if self.failure.is_some() {
            return None;
        }
        let field = self.fields.next().expect("the derives read each field once");
        self.current = &field.name;
        match self.properties.remove(&field.name).unwrap_or_default() {
            Value::Null if field.optional => Some(Value::Null),
            Value::Null if field.default.is_null() => {
                self.fail(Failure::new(Path::default(), "a value is required"));
                None
            }
            Value::Null => Some(field.default.clone()),
            value => Some(value),
        }
    }
}

/// Puts a struct's fields into a value, in order.
pub struct Writer {
    object: Value,
    fields: std::slice::Iter<'static, Field>,
}

impl Writer {
    /// Starts an object.
    pub fn new(object: &'static ObjectType) -> Self {
        Self { object: Value::empty_map(), fields: object.fields.iter() }
    }

    /// Sets the next field.
    pub fn write<T: Typed>(&mut self, field: T) {
        self.set(field.into_value());
    }

    fn set(&mut self, value: Value) {
        let field = self.fields.next().expect("the derives write each field once");
        self.object.set(&field.name, value);
    }

    /// The object.
    pub fn finish(self) -> Value {
        self.object
    }
}

/// The position of the variant of an enum or union that `value` belongs to.
pub fn position(ty: Type, value: &Value) -> Converted<usize> {
    let position = match ty {
        Type::Enum(link) => {
            let value = value.clone().opened();
            link.get()
                .values
                .iter()
                .position(|allowed| *allowed == value)
                .ok_or_else(|| link.get().expectation())
        }
        Type::Union(link) => link.get().select(value).ok_or_else(|| link.get().expectation(value)),
        _ => unreachable!("only enums and unions have variants"),
    };
    position.map_err(|expectation| Failure::new(Path::default(), expectation))
}

/// The value of an enum's variant.
pub fn enum_value(ty: Type, position: usize) -> Value {
    let Type::Enum(link) = ty else { unreachable!("only `derive(Enum)` calls this") };
    link.get().values[position].clone()
}

/// The value of a union's variant, with its tag.
pub fn union_value(ty: Type, (position, mut value): (usize, Value)) -> Value {
    let Type::Union(link) = ty else { unreachable!("only `derive(Union)` calls this") };
    link.get().tag(position, &mut value);
    value
}

/// Holds an author's equivalence for generated code, which cannot name the author's crate.
#[derive(Default)]
pub struct EquivalenceHook(OnceLock<Canonicalize>);

impl EquivalenceHook {
    /// A hook with no function yet.
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// Sets the function, once.
    pub fn set(&self, function: Canonicalize) {
        self.0.get_or_init(|| function);
    }

    /// Calls the function. Until one is set, strings are compared exactly.
    pub fn call(&self, text: &str, inputs: &Value) -> String {
        self.0.get().map_or_else(|| text.to_owned(), |function| function(text, inputs))
    }
}
