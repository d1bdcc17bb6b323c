//! What an operation gives back.

use std::fmt;

use sutler_core::typed::Resource;
use sutler_core::{Failure, Value};

use crate::State;
use crate::api::state::Record;

/// What an engine does, or would do, to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Nothing.
    NoOp,
    /// Creates it.
    Create,
    /// Changes it in place. From a refresh: it had drifted.
    Update,
    /// Deletes it and creates another.
    Replace,
    /// Deletes it. From a refresh: it was gone.
    Delete,
    /// Takes it into state.
    Import,
}

/// An operation that succeeded.
#[derive(Clone, Debug)]
pub struct Report {
    /// What was done or planned.
    pub action: Action,
    /// The outputs by their names in the schema. In a plan, some may be [`Value::Unknown`].
    pub outputs: Value,
    /// The warnings that a user would see.
    pub warnings: Vec<String>,
}

/// An operation that the provider refused or could not finish. The resource's state is what the
/// engine would have kept.
#[derive(Clone, Debug)]
pub struct Failed {
    /// The errors that a user would see.
    pub errors: Vec<String>,
    /// The warnings that came with them.
    pub warnings: Vec<String>,
}

impl Failed {
    /// Whether any error contains `text`.
    pub fn mentions(&self, text: &str) -> bool {
        self.errors.iter().any(|error| error.contains(text))
    }
}

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.errors.join("\n"))
    }
}

impl std::error::Error for Failed {}

/// What an engine has stored of a resource, by the names in the schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// The id, as the engine shows it.
    pub id: String,
    /// The inputs. Under Pulumi, they carry their secret marks.
    pub inputs: Value,
    /// The outputs, marked likewise.
    pub outputs: Value,
    /// Whether a write failed halfway, so that the next apply replaces or updates it.
    pub unfinished: bool,
}

impl Snapshot {
    /// The same in the provider's own types. That of a failed create may lack required outputs.
    pub fn typed<R: Resource>(self) -> Result<State<R>, Failure> {
        let Self { id, inputs, outputs, .. } = self;
        State::from_record(Record { id, inputs: inputs.unmarked(), outputs: outputs.unmarked() })
    }
}

/// Why an operation went no further.
#[derive(Clone, Debug)]
pub(super) enum Stop {
    /// The provider reported errors.
    Refused(Vec<String>),
    /// It broke one of the engine's rules.
    Inconsistent(String),
    /// It let a secret out.
    Leaked(String),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Refused(vec![failure.to_string()])
    }
}

pub(super) type Step<T> = Result<T, Stop>;

/// What a driver did, and the outputs that came of it.
pub(super) type Done = (Action, Value);

pub(super) fn ensure(holds: bool, otherwise: &str) -> Step<()> {
    if holds { Ok(()) } else { Err(Stop::Inconsistent(otherwise.to_owned())) }
}

pub(super) fn refused<T>(error: impl Into<String>) -> Step<T> {
    Err(Stop::Refused(vec![error.into()]))
}
