//! Sending `tracing` events, scrubbed, to wherever the engine shows them.

use std::fmt::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::mpsc;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::Interest;
use tracing::{Event, Level, Metadata, Subscriber};

use crate::concealed::scrub;

/// Crates whose events are noise to a user, and would loop, since we send logs through them.
const TRANSPORT: [&str; 7] = ["h2", "hyper", "hyper_util", "reqwest", "rustls", "tonic", "tower"];

/// One event.
pub(crate) struct Line {
    pub level: Level,
    pub module: &'static str,
    pub text: String,
}

tokio::task_local! {
    static REQUEST: mpsc::UnboundedSender<Line>;
}

/// Installs the process's subscriber, unless the author has. `fallback` gets the events that no
/// [`capture`] is waiting for.
pub(crate) fn install(level: LevelFilter, fallback: impl Fn(Line) + Send + Sync + 'static) {
    let _ = tracing::subscriber::set_global_default(Forwarder {
        level,
        fallback: Box::new(fallback),
        spans: AtomicU64::new(1),
    });
}

/// Runs `work`, and `deliver` on each event that it logs. Finishes once all are delivered.
pub(crate) async fn capture<T, Delivery: Future<Output = ()>>(
    work: impl Future<Output = T>,
    deliver: impl Fn(Line) -> Delivery,
) -> T {
    let (sender, mut lines) = mpsc::unbounded_channel();
    let draining = async {
        while let Some(line) = lines.recv().await {
            deliver(line).await;
        }
    };
    // The block drops the scope, and with it the sender, as soon as the work is done.
    tokio::join!(async { REQUEST.scope(sender, work).await }, draining).0
}

/// Makes `work` log to the present [`capture`], if there is one, from whichever task runs it.
pub(crate) fn in_this_request<T>(work: impl Future<Output = T>) -> impl Future<Output = T> {
    let request = REQUEST.try_get();
    async move {
        match request {
            Ok(request) => REQUEST.scope(request, work).await,
            Err(_) => work.await,
        }
    }
}

struct Forwarder {
    level: LevelFilter,
    fallback: Box<dyn Fn(Line) + Send + Sync>,
    spans: AtomicU64,
}

impl Subscriber for Forwarder {
    fn register_callsite(&self, metadata: &'static Metadata<'static>) -> Interest {
        if self.enabled(metadata) { Interest::always() } else { Interest::never() }
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        let origin = metadata.target().split("::").next().unwrap_or_default();
        metadata.is_event() && *metadata.level() <= self.level && !TRANSPORT.contains(&origin)
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.level)
    }

    fn event(&self, event: &Event<'_>) {
        let mut text = Text::default();
        event.record(&mut text);
        let text = scrub(&(text.message + &text.fields));
        let mut line =
            Some(Line { level: *event.metadata().level(), module: event.metadata().target(), text });
        let _ = REQUEST.try_with(|request| line.take().map(|line| request.send(line)));
        line.into_iter().for_each(&self.fallback);
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(self.spans.fetch_add(1, Ordering::Relaxed))
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}

#[derive(Default)]
struct Text {
    message: String,
    fields: String,
}

impl Visit for Text {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        let _ = match field.name() {
            "message" => write!(self.message, "{value:?}"),
            name => write!(self.fields, " {name}={value:?}"),
        };
    }
}
