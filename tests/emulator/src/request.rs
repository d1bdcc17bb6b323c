//! Works out which API method a request calls, and on what.

use bytes::Bytes;
use http::{HeaderMap, Method, Request, StatusCode, Uri};
use serde_json::Value;

use crate::Fault;
use crate::error::ApiError;

/// The collections that can be written, with the noun that errors use and each item's `kind`.
const COLLECTIONS: [(&str, &str, &str); 5] = [
    ("urlMaps", "url_map", "compute#urlMap"),
    ("backendServices", "backend_service", "compute#backendService"),
    ("backendBuckets", "backend_bucket", "compute#backendBucket"),
    ("targetHttpProxies", "target_http_proxy", "compute#targetHttpProxy"),
    ("targetHttpsProxies", "target_https_proxy", "compute#targetHttpsProxy"),
];

/// An API method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Call {
    /// Creates a resource.
    Insert,
    /// Reads a resource.
    Get,
    /// Lists a collection in one scope.
    List,
    /// Lists a project's URL maps in every scope.
    AggregatedList,
    /// Replaces a resource.
    Update,
    /// Merges into a resource.
    Patch,
    /// Deletes a resource.
    Delete,
    /// Checks a map without storing it.
    Validate,
    /// Invalidates cached content.
    InvalidateCache,
    /// Reads an operation.
    Poll,
    /// Waits for an operation.
    Wait,
    /// Anything outside the Compute API: tokens, metadata, proxying and unknown paths.
    Other,
}

impl Call {
    /// Whether the method starts an operation.
    pub fn is_write(self) -> bool {
        use Call::*;
        matches!(self, Insert | Update | Patch | Delete | InvalidateCache)
    }
}

/// A request as the emulator received it.
#[derive(Clone, Debug)]
pub struct Logged {
    /// The API method.
    pub call: Call,
    /// The path of the resource, operation or collection; for an insert, of the new resource.
    pub target: String,
    /// The HTTP method.
    pub method: Method,
    /// The request target, with its query.
    pub uri: Uri,
    /// The request's headers.
    pub headers: HeaderMap,
    /// The request's body, or null if it is not JSON.
    pub body: Value,
    /// The fault that struck it.
    pub fault: Option<Fault>,
}

impl Logged {
    pub(crate) fn parse(request: Request<Bytes>) -> Self {
        let (parts, body) = request.into_parts();
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        let routed = route(&parts.method, parts.uri.path());
        let (call, mut target) = routed.unwrap_or((Call::Other, String::new()));
        if call == Call::Insert {
            target = format!("{target}/{}", body["name"].as_str().unwrap_or_default());
        }
        Self { call, target, method: parts.method, uri: parts.uri, headers: parts.headers, body, fault: None }
    }

    /// The decoded value of a query parameter.
    pub fn query(&self, name: &str) -> Option<String> {
        form_urlencoded::parse(self.uri.query()?.as_bytes())
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.into_owned())
    }

    /// The body, which must be a JSON object.
    pub(crate) fn object(&self) -> Result<&Value, ApiError> {
        if self.body.is_object() {
            return Ok(&self.body);
        }
        Err(ApiError::new(StatusCode::BAD_REQUEST, "parseError", "Invalid JSON payload received."))
    }
}

fn route(method: &Method, path: &str) -> Option<(Call, String)> {
    let path = path.strip_prefix("/compute/v1/")?;
    let segments: Vec<&str> = path.split('/').collect();
    let (global, rest) = match segments.as_slice() {
        ["projects", _, "aggregated", "urlMaps"] if method == Method::GET => {
            return Some((Call::AggregatedList, path.to_owned()));
        }
        ["projects", _, "global", rest @ ..] => (true, rest),
        ["projects", _, "regions", _, rest @ ..] => (false, rest),
        _ => return None,
    };
    let call = match (method.as_str(), rest) {
        ("GET", ["operations", _]) => Call::Poll,
        ("POST", ["operations", _, "wait"]) => Call::Wait,
        ("POST", ["urlMaps", _, "validate"]) => Call::Validate,
        ("POST", ["urlMaps", _, "invalidateCache"]) if global => Call::InvalidateCache,
        (_, [collection, ..]) if describe(collection).is_none() => return None,
        ("POST", [_]) => Call::Insert,
        ("GET", [_]) => Call::List,
        ("GET", [_, _]) => Call::Get,
        ("PUT", [_, _]) => Call::Update,
        ("PATCH", [_, _]) => Call::Patch,
        ("DELETE", [_, _]) => Call::Delete,
        _ => return None,
    };
    let target = if rest.len() == 3 { path.rsplit_once('/')?.0 } else { path };
    Some((call, target.to_owned()))
}

/// The noun and the `kind` of a collection's items.
pub(crate) fn describe(collection: &str) -> Option<(&'static str, &'static str)> {
    let found = COLLECTIONS.iter().find(|(name, ..)| *name == collection);
    found.map(|(_, noun, kind)| (*noun, *kind))
}

/// The parts of a resource's path.
pub(crate) struct Address<'a> {
    pub project: &'a str,
    /// `projects/P/global` or `projects/P/regions/R`.
    pub scope: &'a str,
    pub collection: &'a str,
    pub name: &'a str,
}

impl<'a> Address<'a> {
    pub fn of(path: &'a str) -> Self {
        let (parent, name) = path.rsplit_once('/').unwrap_or_default();
        let (scope, collection) = parent.rsplit_once('/').unwrap_or_default();
        let project = path.split('/').nth(1).unwrap_or_default();
        Self { project, scope, collection, name }
    }

    pub fn is_regional(&self) -> bool {
        self.scope.split('/').nth(2) == Some("regions")
    }

    pub fn is_map(&self) -> bool {
        self.collection == "urlMaps"
    }
}
