//! The three-way merge, on a small URL map.

mod cases;
mod contents;
mod owners;

use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use sutler_core::descriptor::Package;
use sutler_core::ownership::Ownership;

static PACKAGE: LazyLock<Package> = LazyLock::new(|| {
    let string = json!({"type": "string"});
    let strings = json!({"type": "array", "items": string, "language": {"sutler": {"list": "set"}}});
    let shared = |item: &str, mut rules: Json| {
        rules["shared"] = true.into();
        json!({"type": "array", "items": {"$ref": format!("#/types/t:index:{item}")}, "language": {"sutler": rules}})
    };
    let properties = json!({
        "note": string,
        "service": string,
        "ttl": {"type": "integer", "default": 300},
        "redirect": string,
        "hostRules": shared("HostRule", json!({"members": "hosts"})),
        "matchers": shared("Matcher", json!({"key": ["name"]})),
        "keys": {"type": "array", "items": string, "secret": true, "language": {"sutler": {"list": "set", "shared": true}}},
        "labels": {"type": "object", "additionalProperties": string, "language": {"sutler": {"shared": true}}},
    });
    let object = |properties: Json| json!({"type": "object", "properties": properties});
    let schema = json!({
        "name": "t",
        "resources": {"t:index:Map": {
            "inputProperties": properties,
            "properties": properties,
            "language": {"sutler": {"atMostOneOf": [["service", "redirect"]]}},
        }},
        "types": {
            "t:index:HostRule": object(json!({"hosts": strings, "to": string})),
            "t:index:PathRule": object(json!({"paths": strings, "to": string})),
            "t:index:RouteRule": object(json!({
                "priority": {"type": "integer"},
                "to": string,
                "password": {"type": "string", "secret": true},
                "share": {"type": "number"},
                "methods": strings,
            })),
            "t:index:Matcher": object(json!({
                "name": string,
                "note": string,
                "to": string,
                "pathRules": shared("PathRule", json!({"members": "paths"})),
                "routeRules": shared("RouteRule", json!({"key": ["priority"]})),
            })),
        },
    });
    Package::load(&schema.into()).unwrap()
});

fn nobody() -> Ownership {
    Ownership::nothing(PACKAGE.resources[0].inputs)
}
