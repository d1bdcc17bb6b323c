//! Bearer tokens, the endpoints that issue them, and the refusal of everything else.

use std::time::{Duration, SystemTime};

use bytes::Bytes;
use http::{HeaderValue, Response, StatusCode, header};
use serde_json::json;

use crate::error::{ApiError, reply, to_bytes};
use crate::{Config, Logged, PROJECT, TOKEN};

/// Who the API takes every caller to be.
pub(crate) const ACCOUNT: &str = "emulator@example.com";

const TOKEN_LIFETIME: Duration = Duration::from_secs(3600);

pub(crate) fn authenticate(request: &Logged, config: &Config) -> Result<(), ApiError> {
    let authorization = request.headers.get(header::AUTHORIZATION);
    let token = authorization.and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    match (token, &config.only_token) {
        (Some(token), None) if !token.is_empty() => Ok(()),
        (Some(token), Some(only)) if token == only => Ok(()),
        _ => Err(ApiError::unauthenticated()),
    }
}

/// Answers a request outside the Compute API. Nothing is ever forwarded.
pub(crate) fn answer(request: &Logged, config: &Config) -> Response<Bytes> {
    const METADATA: &str = "/computeMetadata/v1/";
    let token = config.only_token.as_deref().unwrap_or(TOKEN);
    let oauth_reply = || {
        let lifetime = TOKEN_LIFETIME.as_secs();
        to_bytes(&json!({"access_token": token, "token_type": "Bearer", "expires_in": lifetime}))
    };
    let path = request.uri.path();
    let metadata = path.strip_prefix(METADATA).filter(|_| config.metadata_credentials);
    let body = match (request.method.as_str(), metadata) {
        ("GET", Some("instance/service-accounts/default/token")) => oauth_reply(),
        ("GET", Some("instance/service-accounts/default/email")) => ACCOUNT.into(),
        ("GET", Some("project/project-id")) => PROJECT.into(),
        ("POST", None) if path == "/token" => oauth_reply(),
        ("POST", None) if path.ends_with(":generateAccessToken") => {
            let expiry = humantime::format_rfc3339_seconds(SystemTime::now() + TOKEN_LIFETIME);
            to_bytes(&json!({"accessToken": token, "expireTime": expiry.to_string()}))
        }
        // Google's clients read 404, and only that, as "the metadata server has no such value".
        _ if path.starts_with(METADATA) => return ApiError::not_found(path).response(),
        _ => return ApiError::not_served(format!("{} {}", request.method, request.uri)).response(),
    };
    let mut response = reply(StatusCode::OK, body);
    if metadata.is_some() {
        response.headers_mut().insert("metadata-flavor", HeaderValue::from_static("Google"));
    }
    response
}
