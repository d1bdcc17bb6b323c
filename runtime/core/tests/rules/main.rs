//! The core's rules, on descriptors read from small schemas.

mod check;
mod diff;
mod pairing;
mod parsers;
mod reconcile;
mod secrets;

use serde_json::{Value as Json, json};
use sutler_core::Value;
use sutler_core::descriptor::{Package, Slot};

/// A property with additions under `language.sutler`.
fn with(mut property: Json, additions: Json) -> Json {
    property["language"] = json!({"sutler": additions});
    property
}

fn string() -> Json {
    json!({"type": "string"})
}

fn list_of(item: Json) -> Json {
    json!({"type": "array", "items": item})
}

fn rule() -> Json {
    json!({"$ref": "#/types/t:index:Rule"})
}

/// The inputs of a resource with these properties, where `rule()` has those of `rule`.
fn inputs(properties: Json, rule: Json) -> Slot {
    let schema = json!({
        "name": "t",
        "resources": {"t:index:Thing": {"inputProperties": properties, "properties": properties}},
        "types": {"t:index:Rule": rule},
    });
    Package::load(&schema.into()).unwrap().resources[0].inputs.into()
}

/// A value in which `"?"` is unknown and `{"secret": x}` is a secret.
fn value(json: Json) -> Value {
    let mut value = Value::from(json);
    value.rewrite(&mut |part| {
        if part.as_str() == Some("?") {
            *part = Value::Unknown;
        } else if !part.get("secret").is_null() {
            *part = part.remove("secret").secret();
        }
    });
    value
}
