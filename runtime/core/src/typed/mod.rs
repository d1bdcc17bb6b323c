//! The traits that derives implement, and conversion between Rust types and values.

mod builtin;
pub mod derive_support;
mod output;
pub mod special;

pub use builtin::Json;
pub use output::Output;
pub use special::{Archive, Asset, Reference};

use crate::descriptor::{FunctionKind, Name, ObjectType, Receiver, Type};
use crate::{Failure, Value};

/// A Rust type that can be a field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a resource",
    note = "use a string, boolean, number, `Vec`, `BTreeMap<String, _>` or `Option`, or derive `Object`, `Enum` or `Union` for it"
)]
pub trait Typed: Sized + Send + 'static {
    /// Whether a field of this type may be left out.
    const OPTIONAL: bool = false;

    /// Its type in the schema.
    fn ty() -> Type;

    /// Converts a value. Properties that the type lacks are ignored.
    fn from_value(value: Value) -> Result<Self, Failure>;

    /// Converts to a value.
    fn into_value(self) -> Value;
}

/// A struct with named fields, or `()` for none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an object",
    note = "add `#[derive(sutler::Object)]` to it"
)]
pub trait Object: Typed {
    /// Its descriptor, built on first use.
    fn descriptor() -> &'static ObjectType;
}

/// The inputs of a resource.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "add `#[derive(sutler::Resource)]` to it"
)]
pub trait Resource: Object {
    /// What it is called.
    const NAME: Name;
    /// What the API adds to the inputs.
    type Outputs: Object;
    /// The arguments of a listing.
    type Query: Object;
}

/// The inputs of a component.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    note = "add `#[derive(sutler::Component)]` to it"
)]
pub trait Component: Object {
    /// What it is called.
    const NAME: Name;
    /// What it exports.
    type Outputs: Object;
}

/// A resource or component: something that can have methods.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot have methods",
    note = "`method_of` names a resource or a component"
)]
pub trait HasMethods {
    /// How its methods refer to it.
    const RECEIVER: Receiver;
}

/// The arguments of a function or method.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function",
    note = "add `#[derive(sutler::Function)]` to it"
)]
pub trait Function: Object {
    /// What it is called.
    const NAME: Name;
    /// What sort it is.
    const KIND: FunctionKind;
    /// The same as a type from [`kind`], so that registering it as another sort does not compile.
    type Kind;
    /// Its result.
    type Outputs: Typed;
}

/// The sorts of function, as types.
pub mod kind {
    /// A function with no attribute that says otherwise.
    pub enum Lookup {}
    /// A function marked `pure`.
    pub enum Pure {}
    /// A function marked `ephemeral`.
    pub enum Ephemeral {}
    /// A function marked `method_of` or `provider_method`.
    pub enum Method {}
}
