//! Putting a provider together.

use std::marker::PhantomData;
use std::process::ExitCode;
use std::sync::Arc;

use sutler_core::Value;
use sutler_core::descriptor::{FunctionType, Link, Package, ResourceType};
use sutler_core::typed::{Component, Function, Object, Resource, Typed, kind};

use super::erased::{self, Api, ConstructCall, FunctionCalls, Pending, ResourceCalls};
use crate::{Construct, Ephemeral, Handler, Lookup, Method, Pure, Result};

/// A provider whose handlers are all implemented on `H`.
#[must_use = "call `serve` to run the provider"]
pub struct Provider<H> {
    registry: Registry,
    handler: PhantomData<fn() -> H>,
}

/// A provider without its types. `members` and `functions` run parallel to the package's lists.
pub(crate) struct Registry {
    pub package: Package,
    pub connect: Box<dyn Fn(Value) -> Pending<Api> + Send + Sync>,
    pub members: Vec<Member>,
    pub functions: Vec<FunctionCalls>,
}

pub(crate) enum Member {
    Resource(ResourceCalls),
    Component(ConstructCall),
}

impl Registry {
    fn add_member(&mut self, ty: ResourceType, member: Member) {
        self.package.resources.push(ty);
        self.members.push(member);
    }

    fn add_resource(&mut self, mut ty: ResourceType, calls: ResourceCalls) {
        ty.query = ty.query.filter(|_| calls.list.is_some());
        self.add_member(ty, Member::Resource(calls));
    }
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
        let registry =
            Registry { package, connect: Box::new(connect), members: Vec::new(), functions: Vec::new() };
        Self { registry, handler: PhantomData }
    }

    /// Adds a resource.
    pub fn resource<R: Resource>(mut self) -> Self
    where
        H: Handler<R>,
    {
        self.registry.add_resource(const { resource_type::<R>() }, const { ResourceCalls::of::<H, R>() });
        self
    }

    /// Adds a component. Terraform has no such thing, and does not see it.
    pub fn component<C: Component>(mut self) -> Self
    where
        H: Construct<C>,
    {
        self.registry.add_member(component_type::<C>(), Member::Component(erased::construct::<H, C>));
        self
    }

    /// Adds a function that reads the API.
    pub fn lookup<F: Function<Kind = kind::Lookup>>(self) -> Self
    where
        H: Lookup<F>,
    {
        self.function::<F>(FunctionCalls::lookup::<H, F>())
    }

    /// Adds a function marked `pure`.
    pub fn pure<F: Function<Kind = kind::Pure>>(self) -> Self
    where
        H: Pure<F>,
    {
        self.function::<F>(FunctionCalls::pure::<H, F>())
    }

    /// Adds a method.
    pub fn method<F: Function<Kind = kind::Method>>(self) -> Self
    where
        H: Method<F>,
    {
        self.function::<F>(FunctionCalls::method::<H, F>())
    }

    /// Adds a function marked `ephemeral`.
    pub fn ephemeral<F: Function<Kind = kind::Ephemeral>>(self) -> Self
    where
        H: Ephemeral<F>,
    {
        self.function::<F>(FunctionCalls::ephemeral::<H, F>())
    }

    fn function<F: Function>(mut self, calls: FunctionCalls) -> Self {
        let ty = FunctionType {
            name: F::NAME,
            inputs: Link::Code(F::descriptor),
            outputs: F::Outputs::ty(),
            kind: F::KIND,
        };
        self.registry.package.functions.push(ty);
        self.registry.functions.push(calls);
        self
    }

    /// Serves a type in the Pulumi schema although no member uses it.
    pub fn include<T: Typed>(mut self) -> Self {
        self.registry.package.types.push(T::ty());
        self
    }

    /// Sets a JSON merge patch on the served schema, for keys such as `description`, `license`
    /// and `language`.
    pub fn schema_patch(mut self, json: &'static str) -> Self {
        self.registry.package.patch = json;
        self
    }

    /// Sets the version that the engines are told.
    pub fn version(mut self, version: &str) -> Self {
        version.clone_into(&mut self.registry.package.version);
        self
    }

    /// All that the provider offers. [`Package::schema`] gives its package schema.
    pub fn package(&self) -> &Package {
        &self.registry.package
    }

    /// Serves whichever engine started the process, until that engine is done. Return the result
    /// from `main`.
    ///
    /// Run by hand, the program takes `schema`, which prints the package schema, `--debug`, which
    /// waits for engines to attach, and `--version`.
    pub fn serve(self) -> ExitCode {
        crate::launch::run(self.registry)
    }

    #[cfg(feature = "testing")]
    pub(crate) fn into_registry(self) -> Registry {
        self.registry
    }
}

pub(crate) fn component_type<C: Component>() -> ResourceType {
    ResourceType {
        name: C::NAME,
        inputs: Link::Code(C::descriptor),
        outputs: Link::Code(C::Outputs::descriptor),
        query: None,
        component: true,
    }
}

pub(crate) const fn resource_type<R: Resource>() -> ResourceType {
    ResourceType {
        name: R::NAME,
        inputs: Link::Code(R::descriptor),
        outputs: Link::Code(R::Outputs::descriptor),
        query: Some(Link::Code(R::Query::descriptor)),
        component: false,
    }
}
