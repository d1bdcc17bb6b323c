//! Parts of URL maps, in the API's names.

use compute_emulator::{LINK_BASE, PROJECT};
use serde_json::{Value, json};

/// The full link of a global backend service.
pub fn link(backend: &str) -> String {
    format!("{LINK_BASE}projects/{PROJECT}/global/backendServices/{backend}")
}

/// For each name, the host `NAME.example.com` with a matcher and a backend of that name.
pub fn sites(names: &[&str]) -> Value {
    let rule = |name: &&str| json!({"hosts": [format!("{name}.example.com")], "pathMatcher": name});
    let matcher = |name: &&str| json!({"name": name, "defaultService": link(name)});
    json!({
        "hostRules": names.iter().map(rule).collect::<Value>(),
        "pathMatchers": names.iter().map(matcher).collect::<Value>(),
    })
}
