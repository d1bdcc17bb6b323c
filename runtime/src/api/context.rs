//! What a handler can ask of, and tell, the runtime during one call.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sutler_core::ownership::Ownership;
use sutler_core::typed::Resource;
use sutler_core::{Failure, Path};
use tokio::sync::watch;
use tokio::time::Instant;

use super::state::{Record, State};

/// One call of a handler.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    deadline: Instant,
    cancel: watch::Receiver<bool>,
    ownership: Ownership,
    notes: Mutex<Notes>,
}

/// What the handler has said so far.
#[derive(Default)]
pub(crate) struct Notes {
    pub warnings: Vec<Failure>,
    pub written: Option<Written>,
}

/// How far a write got.
pub(crate) enum Written {
    Perhaps { id: String },
    Partly(Record),
}

impl Context {
    pub(crate) fn new(deadline: Instant, cancel: watch::Receiver<bool>, ownership: Ownership) -> Self {
        Self(Arc::new(Shared { deadline, cancel, ownership, notes: Mutex::default() }))
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.0.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Shows the user a warning.
    pub fn warn(&self, message: impl Display) {
        self.warn_at(Path::default(), message);
    }

    /// Shows the user a warning about an input, named as in the schema.
    pub fn warn_at(&self, path: impl Into<Path>, message: impl Display) {
        self.notes().warnings.push(Failure::new(path, message.to_string()));
    }

    /// Says that a write to the resource with this id may have taken effect.
    ///
    /// If the handler then fails, panics, times out or is interrupted, a new resource is still
    /// recorded in state, and in shared lists both the old and the new entries stay owned, as
    /// [`Ownership::in_doubt`] says.
    pub fn may_have_written(&self, id: impl Into<String>) {
        self.notes().written = Some(Written::Perhaps { id: id.into() });
    }

    /// As [`Self::may_have_written`], with the state to record if the handler gets no further.
    pub fn checkpoint<R: Resource>(&self, state: State<R>) {
        self.notes().written = Some(Written::Partly(state.into_record()));
    }

    /// Takes that back: the API refused the write, so nothing changed.
    pub fn wrote_nothing(&self) {
        self.notes().written = None;
    }

    /// What this resource owns of its `shared` fields: what it last applied.
    pub fn ownership(&self) -> &Ownership {
        &self.0.ownership
    }

    /// When the operation times out and its future is dropped.
    pub fn deadline(&self) -> Instant {
        self.0.deadline
    }

    /// Finishes when the user interrupts the run. A handler need not watch this: the runtime drops
    /// its future after a grace period.
    pub async fn cancelled(&self) {
        if self.0.cancel.clone().wait_for(|cancelled| *cancelled).await.is_err() {
            std::future::pending().await
        }
    }
}
