//! What an author implements for a Pulumi component.

use std::marker::PhantomData;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use sutler_core::descriptor::{ObjectType, ResourceType};
use sutler_core::typed::{Component, Object, Output, Resource, Typed};
use sutler_core::{Failure, Value};

use super::provider::component_type;
use super::registry::member_type;
use crate::Result;

/// Builds component `C` from child resources. It runs in every preview and update.
pub trait Construct<C: Component>: Send + Sync + 'static {
    /// Registers the children and returns the component's outputs.
    fn construct(scope: &Scope, inputs: C) -> impl Future<Output = Result<C::Outputs>> + Send;
}

/// Where a component's children are registered.
pub(crate) trait Registrar: Send + Sync {
    fn register(&self, child: Registration) -> BoxFuture<'_, Result<Registered>>;
}

pub(crate) struct Registration {
    pub ty: ResourceType,
    pub name: String,
    pub inputs: Value,
    pub depends_on: Vec<String>,
}

pub(crate) struct Registered {
    pub urn: String,
    pub id: Value,
    pub state: Value,
}

/// The component under construction.
#[derive(Clone)]
pub struct Scope {
    pub(crate) name: String,
    pub(crate) config: Value,
    pub(crate) registrar: Arc<dyn Registrar>,
}

impl Scope {
    /// The name that the program gave the component. Start children's names with it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The provider's settings.
    pub fn config<T: Object>(&self) -> Result<T, Failure> {
        T::from_value(self.config.clone())
    }

    /// Registers a child and waits for the engine to plan or apply it. Join several calls to run
    /// them side by side.
    pub async fn create<R: Resource>(&self, name: &str, inputs: Inputs<R>) -> Result<Child<R>> {
        let child = Registration {
            ty: member_type(R::NAME, R::descriptor, R::Outputs::descriptor),
            name: name.to_owned(),
            inputs: inputs.value,
            depends_on: inputs.depends_on,
        };
        let Registered { urn, id, state } = self.registrar.register(child).await?;
        let derived = |value| Value::Derived(Box::new(value), vec![urn.clone()]);
        Ok(Child {
            id: Output::from_marked(derived(id)),
            inputs: Output::from_marked(derived(state.clone())),
            outputs: Output::from_marked(derived(state)),
            urn,
        })
    }

    /// Registers another component as a child, and waits for its outputs.
    pub async fn construct<C: Component>(&self, name: &str, inputs: C) -> Result<C::Outputs> {
        let child = Registration {
            ty: component_type::<C>(),
            name: name.to_owned(),
            inputs: inputs.into_value(),
            depends_on: Vec::new(),
        };
        let Registered { urn, mut state, .. } = self.registrar.register(child).await?;
        for field in &C::Outputs::descriptor().fields {
            state.edit(&field.name, |output| {
                if !output.is_null() {
                    *output = Value::Derived(Box::new(output.take()), vec![urn.clone()]);
                }
            });
        }
        Ok(Typed::from_value(state)?)
    }
}

/// A registered child. Read one of its fields with [`field!`](crate::field).
pub struct Child<R: Resource> {
    /// Its URN.
    pub urn: String,
    /// Its id.
    pub id: Output<String>,
    /// Its inputs, with what the provider filled in.
    pub inputs: Output<R>,
    /// Its outputs.
    pub outputs: Output<R::Outputs>,
}

/// The inputs of a child, any of which may be an [`Output`]. Write them with
/// [`inputs!`](crate::inputs).
pub struct Inputs<R> {
    value: Value,
    depends_on: Vec<String>,
    of: PhantomData<fn() -> R>,
}

impl<R: Resource> Inputs<R> {
    /// Makes the child wait for another whose outputs it does not use.
    pub fn after<S: Resource>(mut self, other: &Child<S>) -> Self {
        self.depends_on.push(other.urn.clone());
        self
    }

    #[doc(hidden)]
    pub fn set<T: Typed>(mut self, rust: &str, _: fn(&R) -> &T, value: impl Into<Output<T>>) -> Self {
        self.value.set(schema_name(R::descriptor(), rust), value.into().into_value());
        self
    }
}

impl<R> Default for Inputs<R> {
    fn default() -> Self {
        Self { value: Value::empty_map(), depends_on: Vec::new(), of: PhantomData }
    }
}

impl<R: Resource> From<R> for Inputs<R> {
    fn from(known: R) -> Self {
        Self { value: known.into_value(), ..Self::default() }
    }
}

#[doc(hidden)]
pub fn project<O: Object, T: Typed>(object: &Output<O>, rust: &str, _: fn(&O) -> &T) -> Output<T> {
    object.property(schema_name(O::descriptor(), rust))
}

fn schema_name(object: &'static ObjectType, rust: &str) -> &'static str {
    &object.referenced(rust.trim_start_matches("r#")).expect("the compiler checked the field").name
}

/// The inputs of a child resource, written like a struct. Each value is the field's type or an
/// [`Output`] of it, and optional fields may be left out.
#[macro_export]
macro_rules! inputs {
    ($resource:path { $($field:ident: $value:expr),* $(,)? }) => {
        $crate::Inputs::<$resource>::default()$(.set(stringify!($field), |inputs| &inputs.$field, $value))*
    };
}

/// One field of an [`Output`] of an object, as in `field!(child.outputs, url)`.
#[macro_export]
macro_rules! field {
    ($object:expr, $field:ident) => {
        $crate::__private::project(&$object, stringify!($field), |object| &object.$field)
    };
}
