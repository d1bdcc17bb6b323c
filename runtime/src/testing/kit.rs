//! A provider under one engine.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use sutler_core::Value;
use sutler_core::descriptor::{FunctionKind, Package};
use sutler_core::typed::{Function, Object, Resource, Typed};
use tokio::runtime::Runtime;
use tokio::sync::OnceCell;

use super::session::Session;
use super::terraform::Schemas;
use super::{Failed, Instance, Managed, pulumi, terraform};
use crate::Provider;
use crate::api::erased::Api;
use crate::api::registry::{Draft, SharedRegistry};

/// An engine whose part a [`Kit`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Terraform and OpenTofu, which share a protocol and its rules.
    Terraform,
    /// Pulumi.
    Pulumi,
}

impl Engine {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Terraform, Self::Pulumi];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Inputs for a `T`: a `T` itself, or JSON or a [`Value`] with the names in the schema.
///
/// `How` only keeps the implementations apart, and is inferred.
pub trait Given<T, How> {
    /// The inputs as a value.
    fn given(self) -> Value;
}

impl<T: Object> Given<T, ()> for T {
    fn given(self) -> Value {
        self.into_value()
    }
}

impl<T> Given<T, Value> for Value {
    fn given(self) -> Value {
        self
    }
}

impl<T> Given<T, Value> for serde_json::Value {
    fn given(self) -> Value {
        self.into()
    }
}

/// A provider under one engine. All its resources, and its clones, share one connected handler.
#[derive(Clone)]
pub struct Kit {
    engine: Engine,
    pub(super) settings: Value,
    pub(super) registry: SharedRegistry,
    pub(super) schemas: Arc<Schemas>,
    handlers: Arc<Handlers>,
    /// Started by the first blocking call, so that async tests can use their own.
    runtime: Arc<OnceLock<Runtime>>,
}

impl Kit {
    /// Plays `engine` against a provider that has no settings, or has them from the environment.
    pub fn new<H: Send + Sync + 'static>(engine: Engine, provider: Provider<H>) -> Self {
        let handlers = Arc::<Handlers>::default();
        let registry = connecting_once(provider.into_draft(), handlers.clone()).share();
        let schemas = Arc::new(Schemas::new(&registry.package));
        Self { engine, settings: Value::empty_map(), registry, schemas, handlers, runtime: Arc::default() }
    }

    /// A kit for each engine, each with a provider of its own.
    pub fn each<H: Send + Sync + 'static>(provider: impl Fn() -> Provider<H>) -> [Self; 2] {
        Engine::ALL.map(|engine| Self::new(engine, provider()))
    }

    /// Gives the provider these settings, by their names in the schema.
    #[must_use]
    pub fn settings(self, settings: impl Into<Value>) -> Self {
        Self { settings: settings.into(), ..self }
    }

    /// The engine whose part it plays.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Drops the handler, as the end of a provider's process does. The next call connects again.
    pub fn restart(&self) {
        self.handlers.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// A resource that is not in state yet, to drive from a plain `#[test]`.
    #[track_caller]
    pub fn resource<R: Resource>(&self, name: &str) -> Managed<R> {
        Managed::new(self.instance::<R>(name))
    }

    /// The same, to drive from async code on the caller's runtime.
    #[track_caller]
    pub fn instance<R: Resource>(&self, name: &str) -> Instance {
        Instance::new(self.clone(), self.position::<R>(), name)
    }

    /// Calls a lookup, a pure function or an ephemeral one. Panics if it fails.
    #[track_caller]
    pub fn call<F: Function, How>(&self, args: impl Given<F, How>) -> F::Outputs {
        match self.try_call(args) {
            Ok(result) => result,
            Err(failed) => panic!("under {}, calling {} failed: {failed}", self.engine, F::NAME.short),
        }
    }

    /// As [`Self::call`], giving the errors.
    pub fn try_call<F: Function, How>(&self, args: impl Given<F, How>) -> Result<F::Outputs, Failed> {
        self.block_on(self.call_async(args))
    }

    /// As [`Self::try_call`], on the caller's runtime.
    pub async fn call_async<F: Function, How>(&self, args: impl Given<F, How>) -> Result<F::Outputs, Failed> {
        let found = self.package().functions.iter().find(|ty| ty.name == F::NAME && ty.kind == F::KIND);
        let ty = found.unwrap_or_else(|| panic!("the provider has no function {}", F::NAME.short));
        assert!(!matches!(ty.kind, FunctionKind::Method(_)), "the kit does not call methods");
        let (mut session, args) = (Session::new(self.clone(), F::NAME.short), args.given());
        session.watch(ty.inputs.into(), &args);
        let result = match self.engine {
            Engine::Terraform => terraform::call(&mut session, ty, &args).await,
            Engine::Pulumi => pulumi::call(&mut session, ty, &args).await,
        };
        let (result, _) = session.conclude(result)?;
        Ok(F::Outputs::from_value(result.unmarked()).expect("a handler's result has its declared type"))
    }

    pub(super) fn package(&self) -> &Package {
        &self.registry.package
    }

    #[track_caller]
    pub(super) fn position<R: Resource>(&self) -> usize {
        let found = self.package().resources.iter().position(|ty| ty.name == R::NAME && !ty.component);
        found.unwrap_or_else(|| panic!("the provider has no resource {}", R::NAME.short))
    }

    pub(super) fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        let start = || tokio::runtime::Builder::new_current_thread().enable_all().build();
        self.runtime.get_or_init(|| start().expect("a runtime can be started")).block_on(work)
    }
}

/// The connected handlers, by their settings.
type Handlers = Mutex<HashMap<Value, Arc<OnceCell<Api>>>>;

/// Each phase of a run configures the provider anew. Keeping the handler across them makes tests
/// cheap, and lets it hold a fake API in memory.
fn connecting_once(mut draft: Draft, handlers: Arc<Handlers>) -> Draft {
    let connect = draft.connect;
    draft.connect = Arc::new(move |settings| {
        let mut handlers = handlers.lock().unwrap_or_else(PoisonError::into_inner);
        let (handler, connect) = (handlers.entry(settings.clone()).or_default().clone(), connect.clone());
        Box::pin(async move { handler.get_or_try_init(|| connect(settings)).await.cloned() })
    });
    draft
}
