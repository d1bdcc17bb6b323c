//! What an author implements for a resource.

use std::marker::PhantomData;
use std::pin::Pin;
use std::task::Poll;

use sutler_core::Failure;
use sutler_core::diff::Diff;
use sutler_core::typed::Resource;

use crate::{Context, Error, Result, State, Stored};

/// The API calls behind resource `R`. Implement the methods as `async fn`.
///
/// Handlers see only known, checked values with their defaults filled in, and no write runs in a
/// preview. Return what the API holds: the runtime restores the user's spelling and order wherever
/// they mean the same.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no handler for `{R}`",
    note = "implement `sutler::Handler<{R}>` for it, or the resource's generated handler trait"
)]
pub trait Handler<R: Resource>: Send + Sync + 'static {
    /// Creates the resource. Call [`Context::may_have_written`] as soon as it may exist.
    fn create(&self, cx: &Context, inputs: R) -> impl Future<Output = Result<State<R>>> + Send;

    /// Reads the resource; `None` if it is gone. `prior` is absent in an import.
    fn read(
        &self,
        cx: &Context,
        id: &str,
        prior: Option<State<R>>,
    ) -> impl Future<Output = Result<Option<State<R>>>> + Send;

    /// Changes the resource in place. Without this method, any change replaces it.
    fn update(
        &self,
        cx: &Context,
        prior: State<R>,
        inputs: R,
    ) -> impl Future<Output = Result<State<R>>> + Send {
        let _ = (cx, prior, inputs);
        absent()
    }

    /// Deletes the resource. One that is already gone is a success.
    fn delete(&self, cx: &Context, state: State<R>) -> impl Future<Output = Result<()>> + Send;

    /// Checks what the schema's validators cannot. Runs unconfigured, once every input is known.
    ///
    /// Terraform generates names at apply, so here and in `plan` such a name may be only a sample.
    fn validate(inputs: &R) -> Vec<Failure> {
        let _ = inputs;
        Vec::new()
    }

    /// Adjusts the changes that the runtime found. Runs unconfigured, once every input is known.
    fn diff(prior: &State<R>, inputs: &R, diff: &mut Diff) {
        let _ = (prior, inputs, diff);
    }

    /// Checks a planned create or update, once every input is known. It may read the API, fail,
    /// or call [`Context::warn`], and must change nothing.
    fn plan(
        &self,
        cx: &Context,
        prior: Option<State<R>>,
        inputs: R,
    ) -> impl Future<Output = Result<()>> + Send {
        let _ = (cx, prior, inputs);
        absent()
    }

    /// Lists the resources that exist, for import.
    fn list(&self, cx: &Context, query: R::Query) -> impl Future<Output = Result<Vec<State<R>>>> + Send {
        let _ = (cx, query);
        absent()
    }

    /// Converts state of an older `state_version` or of another type. `None` reads it as the
    /// present shape, dropping fields that no longer exist.
    fn upgrade(stored: &Stored) -> Result<Option<State<R>>> {
        let _ = stored;
        Ok(None)
    }
}

/// The body of an optional handler method that the author left out.
///
/// It has no size, whereas the future of every `async fn` has some. That is how registration
/// tells, before any call, whether a method was written.
pub fn absent<T>() -> Absent<T> {
    Absent(PhantomData)
}

/// See [`absent`].
pub struct Absent<T>(PhantomData<fn() -> T>);

impl<T> Future for Absent<T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, _: &mut std::task::Context<'_>) -> Poll<Result<T>> {
        Poll::Ready(Err(Error::new("the provider does not implement this operation")))
    }
}
