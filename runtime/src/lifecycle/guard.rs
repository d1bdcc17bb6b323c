//! Running a handler under a timeout and cancellation, with its panics contained.

use std::time::Duration;

use sutler_core::Failure;
use sutler_core::ownership::Ownership;
use tokio::time::{Instant, sleep};

use super::Service;
use crate::api::context::{Notes, Written};
use crate::api::erased::{Api, Pending};
use crate::{Context, Error, Result, panics, workers};

/// How long an interrupted handler may go on when dropping it loses nothing.
const GRACE: Duration = Duration::from_secs(1);
/// How long an interrupted create may go on while it has not said what it made.
const GRACE_UNRECORDED: Duration = Duration::from_secs(30);
/// A longer timeout is taken as this, which a deadline can still represent.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// A result with the warnings that came with it.
pub(crate) struct Outcome<T> {
    pub result: Result<T>,
    pub warnings: Vec<Failure>,
    pub(super) written: Option<Written>,
}

impl<T> Outcome<T> {
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Result<U>) -> Outcome<U> {
        Outcome { result: self.result.and_then(next), warnings: self.warnings, written: self.written }
    }

    /// The result, after moving the warnings into `warnings`.
    pub fn warn_into(mut self, warnings: &mut Vec<Failure>) -> Result<T> {
        warnings.append(&mut self.warnings);
        self.result
    }
}

impl<T> From<Result<T>> for Outcome<T> {
    fn from(result: Result<T>) -> Self {
        Self { result, warnings: Vec::new(), written: None }
    }
}

/// The terms of one call.
pub(super) struct Terms {
    pub timeout: Duration,
    pub ownership: Ownership,
    pub creates: bool,
}

impl Service {
    pub(super) async fn run<T: Send + 'static>(
        &self,
        terms: Terms,
        handler: impl FnOnce(Api, Context) -> Pending<T> + Send + 'static,
    ) -> Outcome<T> {
        let (session, registry) = (self.session(), self.registry.clone());
        if !session.config.is_known() {
            return Err(Error::new(
                "the provider's settings depend on values that are not known yet; apply those first",
            ))
            .into();
        }
        if *session.cancel.borrow() {
            return Err(Error::new("the operation was interrupted before it began")).into();
        }
        let Terms { timeout, ownership, creates } = terms;
        let cx = Context::new(Instant::now() + timeout.min(LONGEST), session.cancel.subscribe(), ownership);
        let handlers_cx = cx.clone();
        let work = Box::pin(async move {
            let connect = || async {
                (registry.connect)(session.config.clone())
                    .await
                    .map_err(|error| error.context("configuring the provider"))
            };
            handler(session.api.get_or_try_init(connect).await?.clone(), handlers_cx).await
        });
        // The notes are complete only once the handler has been dropped, so it is watched on its own thread.
        let result = workers::run(Box::pin(watch(work, cx.clone(), timeout, creates))).await.flatten();
        let Notes { warnings, written } = std::mem::take(&mut *cx.notes());
        Outcome { result, warnings, written }
    }
}

/// Runs `work` until it ends, panics, times out or has been interrupted for long enough.
async fn watch<T>(work: Pending<T>, cx: Context, timeout: Duration, creates: bool) -> Result<T> {
    let is_unrecorded = || creates && cx.notes().written.is_none();
    let abandoned = |what: String| {
        let advice = "; the resource may have been created, so look for it and import it if it was";
        Error::new(what + if is_unrecorded() { advice } else { "" })
    };
    let interrupted = async {
        cx.cancelled().await;
        let began = Instant::now();
        sleep(GRACE).await;
        while is_unrecorded() && began.elapsed() < GRACE_UNRECORDED {
            sleep(GRACE).await;
        }
    };
    tokio::select! {
        biased;
        result = panics::contain_future(work) => result.flatten(),
        () = tokio::time::sleep_until(cx.deadline()) => {
            Err(abandoned(format!("the operation timed out after {}", humantime::format_duration(timeout))))
        }
        () = interrupted => Err(abandoned("the operation was interrupted".to_owned())),
    }
}
