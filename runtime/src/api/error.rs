//! The error that handlers return.

use std::any::Any;
use std::fmt;

use sutler_core::ownership::Conflict;
use sutler_core::{Failure, Path};

/// The result of a handler.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One or more things that went wrong, each perhaps at a property. `?` converts any standard
/// error, with its causes.
///
/// To keep a half-made resource when one is returned, see [`crate::Context::may_have_written`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) Vec<Failure>);

impl Error {
    /// An error with a message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self::at(Path::default(), message)
    }

    /// An error that blames an input, named as in the schema: `"rules[0].hostName"`.
    pub fn at(path: impl Into<Path>, message: impl fmt::Display) -> Self {
        Self(vec![Failure::new(path, message.to_string())])
    }

    /// Reports what a merge of shared fields found, each at the input that it concerns.
    pub fn conflicts(conflicts: Vec<Conflict>) -> Self {
        Self(conflicts.into_iter().map(Failure::from).collect())
    }

    /// Succeeds if there are no failures, and otherwise reports them all.
    pub fn unless_empty(failures: Vec<Failure>) -> Result<()> {
        if failures.is_empty() { Ok(()) } else { Err(Self(failures)) }
    }

    /// Says what was being done, before each message.
    pub fn context(mut self, doing: impl fmt::Display) -> Self {
        for failure in &mut self.0 {
            failure.reason = format!("{doing}: {}", failure.reason);
        }
        self
    }

    /// What went wrong.
    pub fn failures(&self) -> &[Failure] {
        &self.0
    }
}

impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        if let Some(failure) = (&error as &dyn Any).downcast_ref::<Failure>() {
            return Self(vec![failure.clone()]);
        }
        Self::new(with_causes(&error))
    }
}

fn with_causes(error: &dyn std::error::Error) -> String {
    let mut message = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.0.iter().map(Failure::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}
