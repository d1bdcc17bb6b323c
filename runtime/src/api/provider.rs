//! Putting a provider together.

use std::marker::PhantomData;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use sutler_core::Value;
use sutler_core::descriptor::{FunctionType, Link, Package, ResourceType};
use sutler_core::typed::{Component, Function, Object, Resource, Typed, kind};

use super::erased::{self, Api, FunctionCalls, Pending};
use super::registry::{Draft, Member, Registry, member_type};
use crate::{Construct, Ephemeral, Handler, Lookup, Method, Pure, Result};

/// A provider whose handlers are all implemented on `H`.
#[must_use = "call `serve` to run the provider"]
pub struct Provider<H> {
    /// Boxed, since each method moves it.
    parts: Box<Parts>,
    handler: PhantomData<fn() -> H>,
}

struct Parts {
    draft: Draft,
    /// What [`Provider::package`] gave, until the next change.
    package: OnceLock<Package>,
}

impl<H: Send + Sync + 'static> Provider<H> {
    /// Starts a provider. `connect` turns its settings, or `()` if it has none, into the handler;
    /// it runs when a handler is first needed, which in many runs is never.
    pub fn new<C, F>(name: &str, version: &str, connect: impl Fn(C) -> F + Send + Sync + 'static) -> Self
    where
        C: Object,
        F: Future<Output = Result<H>> + Send + 'static,
    {
        let connect = move |config: Value| -> Pending<Api> {
            let connecting = C::from_value(config).map(&connect);
            Box::pin(async move { Ok(Arc::new(connecting?.await?) as Api) })
        };
        let package = Package {
            name: name.to_owned(),
            version: version.to_owned(),
            patch: "{}",
            config: Link::Code(C::descriptor),
            resources: Vec::new(),
            functions: Vec::new(),
            types: Vec::new(),
        };
        let draft = Draft { package, connect: Arc::new(connect), additions: Vec::new() };
        Self { parts: Box::new(Parts { draft, package: OnceLock::new() }), handler: PhantomData }
    }

    /// Adds a resource.
    pub fn resource<R: Resource>(self) -> Self
    where
        H: Handler<R>,
    {
        self.add(erased::add_resource::<H, R>)
    }

    /// Adds a component. Terraform has no such thing, and does not see it.
    pub fn component<C: Component>(self) -> Self
    where
        H: Construct<C>,
    {
        self.add(|registry| {
            registry.add_member(component_type::<C>(), Member::Component(erased::construct::<H, C>))
        })
    }

    /// Adds a function that reads the API.
    pub fn lookup<F: Function<Kind = kind::Lookup>>(self) -> Self
    where
        H: Lookup<F>,
    {
        self.add(|registry| registry.add_function(function_type::<F>(), FunctionCalls::lookup::<H, F>()))
    }

    /// Adds a function marked `pure`.
    pub fn pure<F: Function<Kind = kind::Pure>>(self) -> Self
    where
        H: Pure<F>,
    {
        self.add(|registry| registry.add_function(function_type::<F>(), FunctionCalls::pure::<H, F>()))
    }

    /// Adds a method.
    pub fn method<F: Function<Kind = kind::Method>>(self) -> Self
    where
        H: Method<F>,
    {
        self.add(|registry| registry.add_function(function_type::<F>(), FunctionCalls::method::<H, F>()))
    }

    /// Adds a function marked `ephemeral`.
    pub fn ephemeral<F: Function<Kind = kind::Ephemeral>>(self) -> Self
    where
        H: Ephemeral<F>,
    {
        self.add(|registry| registry.add_function(function_type::<F>(), FunctionCalls::ephemeral::<H, F>()))
    }

    fn add(mut self, addition: fn(&mut Registry)) -> Self {
        self.edit().additions.push(addition);
        self
    }

    fn edit(&mut self) -> &mut Draft {
        self.parts.package.take();
        &mut self.parts.draft
    }

    /// Serves a type in the Pulumi schema although no member uses it.
    pub fn include<T: Typed>(mut self) -> Self {
        self.edit().package.types.push(T::ty());
        self
    }

    /// Sets a JSON merge patch on the served schema, for keys such as `description`, `license`
    /// and `language`.
    pub fn schema_patch(mut self, json: &'static str) -> Self {
        self.edit().package.patch = json;
        self
    }

    /// Sets the version that the engines are told.
    pub fn version(mut self, version: &str) -> Self {
        version.clone_into(&mut self.edit().package.version);
        self
    }

    /// All that the provider offers. [`Package::schema`] gives its package schema.
    pub fn package(&self) -> &Package {
        self.parts.package.get_or_init(|| self.parts.draft.clone().fill().package)
    }

    /// Serves whichever engine started the process, until that engine is done. Return the result
    /// from `main`.
    ///
    /// Run by hand, the program takes `schema`, which prints the package schema, `--debug`, which
    /// waits for engines to attach, and `--version`.
    pub fn serve(self) -> ExitCode {
        crate::launch::run(self.into_draft())
    }

    pub(crate) fn into_draft(self) -> Draft {
        self.parts.draft
    }
}

pub(crate) fn component_type<C: Component>() -> ResourceType {
    ResourceType { component: true, ..member_type(C::NAME, C::descriptor, C::Outputs::descriptor) }
}

fn function_type<F: Function>() -> FunctionType {
    FunctionType {
        name: F::NAME,
        inputs: Link::Code(F::descriptor),
        outputs: F::Outputs::ty(),
        kind: F::KIND,
    }
}
