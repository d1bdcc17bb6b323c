//! Reads Google's replies, and its two forms of error.

use bytes::Bytes;
use http::Response;
use serde_json::Value;

use crate::{Error, ErrorKind};

/// Reads the JSON object of a successful reply, or the error of any other.
/// The error's effect is that for a write.
pub(crate) fn read(response: &Response<Bytes>) -> Result<Value, Error> {
    let status = response.status();
    let body = serde_json::from_slice::<Value>(response.body());
    let error = match body {
        Ok(body) if status.is_success() && body.is_object() => return Ok(body),
        Ok(body) if body["error"].is_object() => {
            let error = &body["error"];
            let message =
                format!("{} (HTTP {})", error["message"].as_str().unwrap_or("no message"), status.as_u16());
            Error::new(classify(status.as_u16(), error), message)
        }
        Err(cause) if status.is_success() || (cause.is_eof() && !response.body().is_empty()) => {
            Error::new(ErrorKind::BadReply, format!("the reply (HTTP {status}) is not whole JSON: {cause}"))
        }
        _ if status.is_success() => Error::new(ErrorKind::BadReply, "the reply is not a JSON object"),
        // A proxy or a wrong endpoint sent this. Its 404 must not read as "the map is gone".
        _ => {
            let kind = match status.as_u16() {
                404 | 409 | 412 => ErrorKind::Other,
                status => classify(status, &Value::Null),
            };
            Error::new(
                kind,
                format!("HTTP {status}, from something other than the API; check the endpoint and any proxy"),
            )
        }
    };
    let was_refused = status.is_redirection() || (status.is_client_error() && status.as_u16() != 408);
    Err(Error { status: Some(status.as_u16()), ..error }.unknown_if(!was_refused))
}

/// The error of a finished operation, if it failed.
pub(crate) fn operation_error(operation: &Value) -> Option<Error> {
    let status = operation["httpErrorStatusCode"].as_u64().and_then(|status| u16::try_from(status).ok());
    let errors = list(&operation["error"]["errors"]);
    if errors.is_empty() && status.is_none_or(|status| status < 400) {
        return None;
    }
    let describe = |error: &Value| {
        let text = |key: &str| error[key].as_str().unwrap_or("?");
        format!("{} ({})", text("message"), text("code"))
    };
    let message = match errors {
        [] => operation["httpErrorMessage"].as_str().unwrap_or("no message").to_owned(),
        errors => errors.iter().map(describe).collect::<Vec<_>>().join("; "),
    };
    let kind = classify(status.unwrap_or(0), &operation["error"]);
    // Nothing promises that a server which failed midway undid its work.
    let may_be_applied = kind == ErrorKind::Unavailable || (kind == ErrorKind::Other && status.is_none());
    Some(Error { status, ..Error::new(kind, message) }.unknown_if(may_be_applied))
}

fn classify(status: u16, error: &Value) -> ErrorKind {
    let entries = || list(&error["errors"]).iter().chain(list(&error["details"]));
    let details = entries().flat_map(|entry| list(&entry["errorDetails"])).map(|detail| &detail["errorInfo"]);
    let mut reasons =
        entries().chain(details).filter_map(|entry| entry["reason"].as_str().or(entry["code"].as_str()));
    let message = error["message"].as_str().unwrap_or_default();
    reasons.find_map(kind_of_reason).unwrap_or(match status {
        400 => ErrorKind::Invalid,
        401 => ErrorKind::Unauthenticated,
        403 if message.contains("Quota exceeded") && message.contains("per minute") => ErrorKind::RateLimited,
        403 if entries()
            .any(|entry| entry["reason"] == "quotaExceeded" || entry["code"] == "QUOTA_EXCEEDED") =>
        {
            ErrorKind::Other
        }
        403 => ErrorKind::PermissionDenied,
        404 => ErrorKind::NotFound,
        408 => ErrorKind::Timeout,
        409 => ErrorKind::AlreadyExists,
        412 => ErrorKind::FingerprintConflict,
        429 => ErrorKind::RateLimited,
        500 | 502..=504 => ErrorKind::Unavailable,
        _ => ErrorKind::Other,
    })
}

/// Replies spell a reason in camel case, and operations in capitals.
fn kind_of_reason(reason: &str) -> Option<ErrorKind> {
    Some(match reason {
        "conditionNotMet" | "CONDITION_NOT_MET" => ErrorKind::FingerprintConflict,
        "notFound" | "RESOURCE_NOT_FOUND" => ErrorKind::NotFound,
        "alreadyExists" | "RESOURCE_ALREADY_EXISTS" => ErrorKind::AlreadyExists,
        "resourceInUseByAnotherResource" | "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE" => ErrorKind::InUse,
        "resourceNotReady" | "RESOURCE_NOT_READY" => ErrorKind::NotReady,
        "rateLimitExceeded" | "userRateLimitExceeded" | "RATE_LIMIT_EXCEEDED" => ErrorKind::RateLimited,
        "RESOURCE_OPERATION_RATE_EXCEEDED" | "CONCURRENT_OPERATIONS_QUOTA_EXCEEDED" => ErrorKind::RateLimited,
        "INTERNAL_ERROR" => ErrorKind::Unavailable,
        _ => return None,
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
