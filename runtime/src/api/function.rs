//! What an author implements for functions and methods.

use std::time::Duration;

use sutler_core::typed::{Function, Object};
use sutler_core::{Failure, Value};

use crate::{Context, Result};

/// A function that reads the API: a data source, or an `invoke`.
pub trait Lookup<F: Function>: Send + Sync + 'static {
    /// Looks it up. Return [`crate::Error::at`] to blame an argument.
    fn lookup(&self, cx: &Context, args: F) -> impl Future<Output = Result<F::Outputs>> + Send;
}

/// A function whose result depends on its arguments alone: a provider function, or an `invoke`.
pub trait Pure<F: Function>: Send + Sync + 'static {
    /// Computes the result. Runs unconfigured.
    fn evaluate(args: F) -> Result<F::Outputs>;
}

/// A method: an action, or a `call`. Unless it is marked `pure`, it does not run in a preview.
pub trait Method<F: Function>: Send + Sync + 'static {
    /// Calls it. Terraform shows progress but discards the result.
    fn call(&self, cx: &Context, target: Target, args: F) -> impl Future<Output = Result<F::Outputs>> + Send;
}

/// What a method is called on.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// The resource's id; empty for a component.
    pub id: String,
    pub(crate) state: Value,
}

impl Target {
    /// The outputs of the component that the method is called on.
    pub fn outputs<T: Object>(&self) -> Result<T, Failure> {
        T::from_value(self.state.clone())
    }
}

/// A short-lived secret: an ephemeral resource, or an `invoke` with a secret result.
pub trait Ephemeral<F: Function>: Send + Sync + 'static {
    /// Issues it.
    fn open(&self, cx: &Context, args: F) -> impl Future<Output = Result<Lease<F::Outputs>>> + Send;

    /// Extends the lease with this handle, and says when to do so again. Only Terraform calls it.
    fn renew(&self, cx: &Context, handle: &str) -> impl Future<Output = Result<Option<Duration>>> + Send {
        let _ = (cx, handle);
        async { Ok(None) }
    }

    /// Revokes the lease with this handle. Only Terraform calls it.
    fn close(&self, cx: &Context, handle: &str) -> impl Future<Output = Result<()>> + Send {
        let _ = (cx, handle);
        async { Ok(()) }
    }
}

/// A short-lived value.
pub struct Lease<T> {
    /// The value.
    pub value: T,
    /// What `renew` and `close` need to find it. It is never stored.
    pub handle: Option<String>,
    /// How soon to renew it.
    pub renew_in: Option<Duration>,
}

impl<T> Lease<T> {
    /// A value that needs neither renewing nor closing.
    pub fn new(value: T) -> Self {
        Self { value, handle: None, renew_in: None }
    }
}
