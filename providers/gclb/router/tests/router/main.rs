//! Tests of the router, through its public API.

mod cli;
mod fuzz;
mod loading;
mod map_tests;
mod references;
mod routing;
mod takeovers;
mod validation;

use serde_json::{Value, json};

fn service(name: &str) -> String {
    format!("projects/acme/global/backendServices/{name}")
}

/// A map whose default is `fallback`, and whose host `shop.test` has a matcher `main` with the
/// default `site` and these fields.
fn map_with(mut matcher: Value) -> Value {
    matcher["name"] = "main".into();
    if matcher.get("defaultUrlRedirect").is_none() {
        matcher["defaultService"] = service("site").into();
    }
    json!({
        "name": "front",
        "defaultService": service("fallback"),
        "hostRules": [{"hosts": ["shop.test"], "pathMatcher": "main"}],
        "pathMatchers": [matcher],
    })
}

/// A route rule with one match rule.
fn route(priority: i64, condition: Value, backend: &str) -> Value {
    json!({"priority": priority, "matchRules": [condition], "service": service(backend)})
}

/// A map that sends what meets `condition` to `hit`.
fn map_matching(condition: Value) -> Value {
    map_with(json!({"routeRules": [route(1, condition, "hit")]}))
}

/// A map with one matcher for each host, whose name and backend are `m0`, `m1` and so on.
fn map_of_hosts(hosts: &[&str]) -> Value {
    let names = || (0..hosts.len()).map(|index| format!("m{index}"));
    json!({
        "defaultService": service("fallback"),
        "hostRules": names().zip(hosts).map(|(name, host)| json!({"hosts": [host], "pathMatcher": name})).collect::<Value>(),
        "pathMatchers": names().map(|name| json!({"name": name, "defaultService": service(&name)})).collect::<Value>(),
    })
}
