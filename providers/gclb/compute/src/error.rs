//! What went wrong, and whether a write happened all the same.

use std::fmt;

/// The cause of an [`Error`], by what a caller can do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// A setting is wrong.
    Settings,
    /// There are no usable credentials, or the API rejects them.
    Unauthenticated,
    /// The caller lacks a permission.
    PermissionDenied,
    /// The map, or a resource that it names, does not exist.
    NotFound,
    /// A map of this name exists.
    AlreadyExists,
    /// The map changed since it was read. Read, merge and write again.
    FingerprintConflict,
    /// Another resource uses the map; the message names it.
    InUse,
    /// The request breaks a rule of the API.
    Invalid,
    /// The map, or a resource that it names, is busy.
    NotReady,
    /// There are too many requests or operations at the moment.
    RateLimited,
    /// The server failed.
    Unavailable,
    /// The connection failed.
    Connection,
    /// The reply was cut short, or is not what the API sends.
    BadReply,
    /// Time ran out.
    Timeout,
    /// Anything else, such as an exhausted quota.
    Other,
}

/// Whether the write that an [`Error`] is about took place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// It did not and will not. A failed read has this effect too.
    NotApplied,
    /// It may have, or may yet. This goes with any kind: a retry can be refused because the first
    /// attempt, whose reply was lost, succeeded.
    Unknown,
}

/// A failed call. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) effect: Effect,
    pub(crate) status: Option<u16>,
    pub(crate) message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, effect: Effect::NotApplied, status: None, message: message.into() }
    }

    pub(crate) fn unknown_if(mut self, unknown: bool) -> Self {
        if unknown {
            self.effect = Effect::Unknown;
        }
        self
    }

    pub(crate) fn context(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether the write took place.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// The HTTP status of the reply or of the failed operation, if there was one.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    /// Whether the same call may succeed later. The client has already retried a request that fails
    /// this way; starting a failed operation again is up to the caller.
    pub fn is_transient(&self) -> bool {
        use ErrorKind::*;
        matches!(self.kind, NotReady | RateLimited | Unavailable | Connection | BadReply | Timeout)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match self.effect {
            Effect::NotApplied => Ok(()),
            Effect::Unknown => f.write_str(" (the change may have been made, or may still be)"),
        }
    }
}

impl std::error::Error for Error {}

/// An error with its causes, which is where libraries put the useful part.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
