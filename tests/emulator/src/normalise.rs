//! What the API does to a resource between receiving and returning it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::SystemTime;

use base64::Engine;
use serde_json::{Map, Value, json};

use crate::LINK_BASE;
use crate::request::{Address, describe};

const REFERENCES: [&str; 5] = ["defaultService", "service", "backendService", "errorService", "urlMap"];
const INT64: [&str; 4] = ["seconds", "rangeStart", "rangeEnd", "units"];
const OUTPUT_ONLY: [&str; 7] =
    ["kind", "id", "creationTimestamp", "selfLink", "fingerprint", "region", "status"];

/// The content to store for a request's body, which must be an object.
pub(crate) fn content(path: &str, mut body: Value) -> Value {
    let address = Address::of(path);
    let fields = body.as_object_mut().expect("a resource is a JSON object");
    fields.retain(|name, _| !OUTPUT_ONLY.contains(&name.as_str()));
    fields.insert("name".into(), address.name.into());
    tidy_fields(fields, Some(address.project));
    body
}

/// Normalises an object. References are expanded only if there is a `project`.
fn tidy_fields(fields: &mut Map<String, Value>, project: Option<&str>) {
    fields.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    for (name, value) in fields {
        match (name.as_str(), &mut *value) {
            ("tests", Value::Array(tests)) => {
                for test in tests.iter_mut().filter_map(Value::as_object_mut) {
                    tidy_fields(test, None);
                    test.entry("description").or_insert("".into());
                }
            }
            ("perTryTimeout", Value::Object(timeout)) => {
                tidy_fields(timeout, project);
                timeout.entry("nanos").or_insert(0.into());
            }
            (name, Value::Number(number)) if INT64.contains(&name) => *value = number.to_string().into(),
            (name, Value::String(reference)) if REFERENCES.contains(&name) => {
                if let Some(link) = project.and_then(|project| expand(reference, project)) {
                    *reference = link;
                }
            }
            _ => tidy(value, project),
        }
    }
}

fn tidy(value: &mut Value, project: Option<&str>) {
    match value {
        Value::Object(fields) => tidy_fields(fields, project),
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, project)),
        _ => {}
    }
}

/// The self link that a reference means, or nothing if it is malformed.
fn expand(reference: &str, project: &str) -> Option<String> {
    // Given a custom endpoint, gcloud builds its links on that.
    const ORIGINS: [&str; 3] =
        ["https://www.googleapis.com/", "https://compute.googleapis.com/", "http://127.0.0.1:"];
    let mut path = reference;
    if ORIGINS.iter().any(|origin| reference.starts_with(origin)) {
        path = reference.splitn(4, '/').nth(3)?;
    }
    let mut versions = ["compute/v1/", "compute/beta/"].into_iter();
    let path = versions.find_map(|version| path.strip_prefix(version)).unwrap_or(path);
    match path.split_once('/')?.0 {
        "projects" => Some(format!("{LINK_BASE}{path}")),
        "global" | "regions" => Some(format!("{LINK_BASE}projects/{project}/{path}")),
        _ => None,
    }
}

/// Whether a stored resource refers to `link`.
pub(crate) fn refers_to(value: &Value, link: &str) -> bool {
    match value {
        Value::Object(fields) => fields.iter().any(|(name, value)| match value {
            Value::String(text) => text == link && REFERENCES.contains(&name.as_str()),
            _ => name != "tests" && refers_to(value, link),
        }),
        Value::Array(items) => items.iter().any(|item| refers_to(item, link)),
        _ => false,
    }
}

/// Adds the fields that the server owns to normalised content.
pub(crate) fn stamp(path: &str, mut resource: Value, id: Value, created: Value) -> Value {
    let address = Address::of(path);
    let mut hasher = DefaultHasher::new();
    resource.hash(&mut hasher);
    let digest = hasher.finish().to_be_bytes();
    resource["fingerprint"] = base64::engine::general_purpose::URL_SAFE.encode(digest).into();
    resource["kind"] = describe(address.collection).map(|(_, kind)| kind).into();
    resource["id"] = id;
    resource["creationTimestamp"] = created;
    resource["selfLink"] = format!("{LINK_BASE}{path}").into();
    if address.is_regional() {
        resource["region"] = format!("{LINK_BASE}{}", address.scope).into();
    }
    if address.is_map() {
        resource["status"] = json!({"quotaUsage": quota_usage(&resource)});
    }
    resource
}

/// A figure of the right shape that grows with the map. Google's formula is not emulated.
pub(crate) fn quota_usage(map: &Value) -> Value {
    let count = |list: &str| map[list].as_array().map_or(0, Vec::len);
    let units = 1 + count("hostRules") + count("pathMatchers");
    json!({"forwardingRules": 0, "units": units.to_string()})
}

pub(crate) fn timestamp() -> Value {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string().into()
}

/// Applies a JSON merge patch (RFC 7386).
pub(crate) fn merge_patch(target: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else {
        return target.clone_from(patch);
    };
    if !target.is_object() {
        *target = json!({});
    }
    // A null is left in place here: `content` removes it.
    for (name, change) in changes {
        merge_patch(&mut target[name], change);
    }
}
