//! Errors as gRPC statuses, with the details that the engine looks for.

use prost::Message;
use sutler_core::Failure;

use super::messages::{Any, CheckFailure, RpcStatus};
use crate::Error;
use crate::concealed::scrub;
use crate::grpc::{Code, Status, encode};

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        Self::new(Code::Unknown, scrub(&error.to_string()))
    }
}

/// A status that carries `detail`, a message of the `pulumirpc` package with this name.
pub(super) fn detailed(code: Code, error: &Error, name: &str, detail: &impl Message) -> Status {
    let message = scrub(&error.to_string());
    let details =
        vec![Any { type_url: format!("type.googleapis.com/pulumirpc.{name}"), value: encode(detail) }];
    Status {
        code,
        message: message.clone(),
        details: encode(&RpcStatus { code: code as i32, message, details }),
    }
}

/// The engine prints the value of a top-level property that a failure names, unless the value is
/// marked secret, so `Check` marks its inputs even when it fails.
pub(super) fn check_failures(failures: Vec<Failure>) -> Vec<CheckFailure> {
    let convert = |failure: Failure| CheckFailure {
        property: scrub(&failure.path.to_string()),
        reason: scrub(&failure.reason),
    };
    failures.into_iter().map(convert).collect()
}
