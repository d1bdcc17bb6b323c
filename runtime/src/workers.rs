//! The threads that handlers run on.
//!
//! One thread serves the engine and runs the rules, since handing a short call to another costs
//! more than answering it. A handler may block, so it runs on a pool. Many runs call no handler,
//! and never start that.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::BoxFuture;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinSet;

use crate::{Error, Result, logging};

/// Engines keep ten or so calls in flight, and these mostly wait on an API.
const MAX_THREADS: usize = 4;
/// Room for the rules to recurse through the deepest value allowed, in a debug build too.
pub(crate) const STACK_SIZE: usize = 16 << 20;

/// Under the test kit this stays false, and handlers run on the test's own runtime and clock.
static IS_SERVING: AtomicBool = AtomicBool::new(false);

/// Sends every later handler to the pool.
pub(crate) fn enable() {
    IS_SERVING.store(true, Ordering::Relaxed);
}

fn pool() -> Result<&'static Runtime> {
    static POOL: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    let start = || {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).clamp(2, MAX_THREADS);
        Builder::new_multi_thread().worker_threads(threads).thread_stack_size(STACK_SIZE).enable_all().build()
    };
    let pool = POOL.get_or_init(start).as_ref();
    pool.map_err(|error| Error::new(format!("cannot start the provider's threads: {error}")))
}

/// Runs `work`, which logs to the present request. Dropping the future drops the work.
pub(crate) async fn run<T: Send + 'static>(work: BoxFuture<'static, T>) -> Result<T> {
    if !IS_SERVING.load(Ordering::Relaxed) {
        return Ok(work.await);
    }
    let mut task = JoinSet::new();
    task.spawn_on(logging::in_this_request(work), pool()?.handle());
    Ok(task.join_next().await.expect("one task was spawned")?)
}

#[cfg(test)]
mod tests {
    use std::sync::{Mutex, mpsc};

    use tokio::sync::oneshot;
    use tracing::level_filters::LevelFilter;

    use super::*;

    #[tokio::test]
    async fn a_handler_that_blocks_holds_up_neither_other_calls_nor_its_log() {
        enable();
        logging::install(LevelFilter::INFO, |_| {});
        let ((release, released), lines) = (mpsc::channel(), Mutex::new(Vec::new()));
        let handler = Box::pin(async move {
            tracing::info!("waiting");
            released.recv_timeout(std::time::Duration::from_secs(60))
        });
        let deliver = async |line: logging::Line| {
            lines.lock().unwrap().push(line.text);
            release.send(run(Box::pin(async { 7 })).await.unwrap()).unwrap();
        };
        assert_eq!(logging::capture(run(handler), &deliver).await.unwrap(), Ok(7));
        assert_eq!(*lines.lock().unwrap(), ["waiting"]);
    }

    #[tokio::test]
    async fn a_call_that_is_given_up_drops_its_handler() {
        enable();
        let ((began, has_begun), (held, dropped)) = (oneshot::channel(), oneshot::channel::<()>());
        let handler = Box::pin(async move {
            let _held = held;
            began.send(()).unwrap();
            std::future::pending::<()>().await;
        });
        tokio::select! {
            _ = run(handler) => unreachable!("the handler never ends"),
            _ = has_begun => {}
        }
        assert!(dropped.await.is_err());
    }
}
