//! Google's error shapes, for replies and for operations.

use bytes::Bytes;
use http::{Response, StatusCode, header};
use serde_json::{Value, json};

/// A refusal by the API.
#[derive(Clone, Debug)]
pub(crate) struct ApiError {
    status: StatusCode,
    reason: &'static str,
    pub message: String,
}

impl ApiError {
    pub fn new(status: StatusCode, reason: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { status, reason, message }
    }

    pub fn not_found(path: &str) -> Self {
        let message = format!("The resource '{path}' was not found");
        Self::new(StatusCode::NOT_FOUND, "notFound", message)
    }

    pub fn already_exists(path: &str) -> Self {
        let message = format!("The resource '{path}' already exists");
        Self::new(StatusCode::CONFLICT, "alreadyExists", message)
    }

    pub fn stale_fingerprint() -> Self {
        Self::new(StatusCode::PRECONDITION_FAILED, "conditionNotMet", "Invalid fingerprint.")
    }

    pub fn required(field: &str) -> Self {
        let message = format!("Required field '{field}' not specified");
        Self::new(StatusCode::BAD_REQUEST, "required", message)
    }

    pub fn invalid(field: &str, value: &str, detail: &str) -> Self {
        let message = format!("Invalid value for field '{field}': '{value}'. {detail}");
        Self::new(StatusCode::BAD_REQUEST, "invalid", message)
    }

    pub fn in_use(noun: &str, path: &str, user: &str) -> Self {
        let message = format!("The {noun} resource '{path}' is already being used by '{user}'");
        Self::new(StatusCode::BAD_REQUEST, "resourceInUseByAnotherResource", message)
    }

    pub fn not_ready(path: &str) -> Self {
        let message = format!("The resource '{path}' is not ready");
        Self::new(StatusCode::BAD_REQUEST, "resourceNotReady", message)
    }

    pub fn unauthenticated() -> Self {
        let message = "Request had invalid authentication credentials.";
        Self::new(StatusCode::UNAUTHORIZED, "authError", message)
    }

    pub fn not_served(what: impl std::fmt::Display) -> Self {
        let message = format!("The emulator does not serve {what}");
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    /// The error that Google usually gives with `status`.
    pub fn of_status(status: u16, path: &str) -> Self {
        let code = StatusCode::from_u16(status).expect("a fault's status is an HTTP status");
        match status {
            400 => Self::not_ready(path),
            401 => Self::unauthenticated(),
            403 | 429 => Self::new(code, "rateLimitExceeded", "Rate Limit Exceeded"),
            404 => Self::not_found(path),
            409 => Self::already_exists(path),
            412 => Self::stale_fingerprint(),
            _ => Self::new(code, "backendError", "Internal error. Please try again."),
        }
    }

    pub fn response(&self) -> Response<Bytes> {
        let error = json!({
            "code": self.status.as_u16(),
            "message": self.message,
            "errors": [{"domain": "global", "reason": self.reason, "message": self.message}],
        });
        reply(self.status, to_bytes(&json!({"error": error})))
    }

    /// Marks a finished operation as having failed this way.
    pub fn fail(&self, operation: &mut Value) {
        let code = match self.reason {
            "conditionNotMet" => "CONDITION_NOT_MET",
            "notFound" => "RESOURCE_NOT_FOUND",
            "alreadyExists" => "RESOURCE_ALREADY_EXISTS",
            "resourceNotReady" => "RESOURCE_NOT_READY",
            "resourceInUseByAnotherResource" => "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE",
            "rateLimitExceeded" => "RATE_LIMIT_EXCEEDED",
            _ => "INTERNAL_ERROR",
        };
        let phrase = self.status.canonical_reason().unwrap_or_default();
        operation["error"] = json!({"errors": [{"code": code, "message": self.message}]});
        operation["httpErrorStatusCode"] = self.status.as_u16().into();
        operation["httpErrorMessage"] = phrase.to_uppercase().into();
    }
}

pub(crate) fn to_bytes(value: &Value) -> Bytes {
    serde_json::to_vec(value).expect("JSON values serialise").into()
}

pub(crate) fn reply(status: StatusCode, json: Bytes) -> Response<Bytes> {
    let mut response = Response::new(json);
    *response.status_mut() = status;
    let media_type = header::HeaderValue::from_static("application/json; charset=UTF-8");
    response.headers_mut().insert(header::CONTENT_TYPE, media_type);
    response
}
