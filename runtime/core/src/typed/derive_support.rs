//! What the derives' expansions call. Not for authors.
//!
//! An expansion is one description text and one short call a field, so that the work is compiled
//! once here and not again for every type.

use std::sync::OnceLock;

use super::Typed;
use crate::descriptor::{Canonicalize, EnumType, Equivalence, Field, ObjectType, Type, UnionType};
use crate::{Failure, Map, Path, Value};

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
pub fn object(cell: &'static OnceLock<ObjectType>, description: &str, list: fn(&mut Parts)) -> &'static ObjectType {
    cell.get_or_init(|| {
        let mut description = parse(description);
        let mut described = description.remove("fields");
        let fields = described.items_mut().iter_mut().zip(Parts::of(list).0).map(|(field, (ty, optional, function))| {
            let mut field = Field::new(field.take(), ty, optional);
            field.equivalence = function.map_or(field.equivalence, Equivalence::Function);
            field
        });
        ObjectType::new(description, fields.collect())
    })
}

/// The descriptor of an enum.
pub fn enumeration(cell: &'static OnceLock<EnumType>, description: &str) -> &'static EnumType {
    cell.get_or_init(|| EnumType::new(parse(description)))
}

/// The descriptor of a union.
pub fn union(cell: &'static OnceLock<UnionType>, description: &str, list: fn(&mut Parts)) -> &'static UnionType {
    cell.get_or_init(|| {
        let types: Vec<Type> = Parts::of(list).0.into_iter().map(|(ty, ..)| ty).collect();
        UnionType::new(&parse(description), &types)
    })
}

/// Takes a struct's fields out of a value, in order.
pub struct Reader {
    properties: Map,
    fields: std::slice::Iter<'static, Field>,
    current: &'static str,
}

impl Reader {
    /// Starts on `value`, which must be an object.
    pub fn new(object: &'static ObjectType, value: Value) -> Result<Self, Failure> {
        match value {
            Value::Map(properties) => Ok(Self { properties, fields: object.fields.iter(), current: "" }),
            other => Err(Failure::expected("an object", &other)),
        }
    }

    /// Converts the next field.
    pub fn read<T: Typed>(&mut self) -> Result<T, Failure> {
        match T::from_value(self.advance()?) {
            Ok(converted) => Ok(converted),
            Err(failure) => Err(failure.within(self.current)),
        }
    }

    fn advance(&mut self) -> Result<Value, Failure> {
        let field = self.fields.next().expect("the derives read each field once");
        self.current = &field.name;
        match self.properties.remove(&field.name).unwrap_or_default() {
            Value::Null if field.optional => Ok(Value::Null),
            Value::Null if field.default.is_null() => Err(Failure::new(Path::default(), "a value is required").within(self.current)),
            Value::Null => Ok(field.default.clone()),
            value => Ok(value),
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
    pub fn write(&mut self, value: Value) {
        let field = self.fields.next().expect("the derives write each field once");
        self.object.set(&field.name, value);
    }

    /// The object.
    pub fn finish(self) -> Value {
        self.object
    }
}

/// The position of `value` among an enum's values.
pub fn enum_position(ty: &EnumType, value: &Value) -> Result<usize, Failure> {
    ty.values.iter().position(|allowed| allowed == value).ok_or_else(|| Failure::new(Path::default(), ty.expectation()))
}

/// The value of an enum's variant.
pub fn enum_value(ty: &EnumType, position: usize) -> Value {
    ty.values[position].clone()
}

/// The position of the variant that `value` belongs to.
pub fn union_position(ty: &UnionType, value: &Value) -> Result<usize, Failure> {
    ty.select(value).ok_or_else(|| Failure::new(Path::default(), ty.expectation(value)))
}

/// A variant's value, with its tag.
pub fn union_value(ty: &UnionType, position: usize, mut value: Value) -> Value {
    ty.tag(position, &mut value);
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
