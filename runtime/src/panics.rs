//! Turning a handler's panic into the failure of one request.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use futures_util::FutureExt;

use crate::concealed::scrub;
use crate::{Error, Result};

thread_local! {
    /// Where the last panic on this thread happened. Its payload does not say.
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

/// Replaces the standard hook, which would print the message with any secret in it.
pub(crate) fn install_hook() {
    panic::set_hook(Box::new(|panic| {
        let location = panic.location().map(ToString::to_string).unwrap_or_default();
        let backtrace = std::backtrace::Backtrace::capture();
        tracing::debug!("panicked at {location}: {}\n{backtrace}", message(panic.payload()));
        LOCATION.set(Some(location));
    }));
}

fn message(payload: &dyn Any) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

fn to_error(payload: Box<dyn Any + Send>) -> Error {
    let location = LOCATION.take().map(|location| format!(" at {location}")).unwrap_or_default();
    Error::new(scrub(&format!(
        "the provider panicked{location}: {}. This is a bug in the provider.",
        message(&*payload)
    )))
}

pub(crate) fn contain<T>(call: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(to_error)
}

pub(crate) async fn contain_future<T>(future: impl Future<Output = T>) -> Result<T> {
    AssertUnwindSafe(future).catch_unwind().await.map_err(to_error)
}
