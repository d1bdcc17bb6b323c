//! Made-up schemas of any size.

use serde_json::{Map, Value, json};

fn described(mut schema: Value, what: &str) -> Value {
    schema["description"] =
        format!("The {what}, as the service reports it. Changes can take minutes to show.").into();
    schema
}

fn scalars() -> Value {
    json!({
        "name": described(json!({"type": "string"}), "name"),
        "displayName": described(json!({"type": "string"}), "name that people see"),
        "replicaCount": described(json!({"type": "integer"}), "number of replicas"),
        "enabled": described(json!({"type": "boolean"}), "switch"),
        "zones": described(json!({"type": "array", "items": {"type": "string"}}), "list of zones"),
        "labels": described(json!({"type": "object", "additionalProperties": {"type": "string"}}), "labels"),
    })
}

/// One type in ten is an enum, which `enumeration` spells. The rest are objects that refer to
/// earlier types, by references that start with `prefix`.
fn types(
    count: usize,
    prefix: &str,
    enumeration: fn(&str) -> Value,
) -> impl Iterator<Item = (String, Value)> {
    let reference = move |number: usize| json!({"$ref": format!("{prefix}Shape{number}")});
    (0..count).map(move |number| {
        let schema = if number % 10 == 0 {
            let values = ["PENDING", "ACTIVE", "DRAINING", "DELETED"].map(enumeration);
            json!({"type": "string", "enum": values})
        } else {
            let mut properties = scalars();
            properties["weight"] = described(json!({"type": "number"}), "weight");
            properties["phase"] = reference(number / 10 * 10);
            properties["parts"] =
                described(json!({"type": "array", "items": reference(number / 3)}), "parts");
            json!({"type": "object", "properties": properties, "required": ["name"]})
        };
        (format!("Shape{number}"), described(schema, &format!("shape number {number}")))
    })
}

/// `count` types in JSON Schema.
pub fn json_schema(count: usize) -> Value {
    let definitions: Value = types(count, "#/definitions/", |value| value.into()).collect();
    json!({"$schema": "http://json-schema.org/draft-07/schema#", "definitions": definitions})
}

/// A package with the same types, and resources named `Thing0` and so on.
pub fn package(name: &str, type_count: usize, resource_count: usize) -> Value {
    let token = |member: String| format!("{name}:index:{member}");
    let prefix = format!("#/types/{}", token(String::new()));
    let types = types(type_count, &prefix, |value| json!({"value": value}));
    let resource = |number| {
        let mut outputs = scalars();
        outputs["link"] = described(json!({"type": "string"}), "link");
        let resource = json!({
            "inputProperties": scalars(), "requiredInputs": ["name"], "properties": outputs, "required": ["name", "link"],
        });
        (token(format!("Thing{number}")), described(resource, "thing"))
    };
    json!({
        "name": name,
        "version": "0.1.0",
        "types": types.map(|(name, schema)| (token(name), schema)).collect::<Map<_, _>>(),
        "resources": (0..resource_count).map(resource).collect::<Map<_, _>>(),
    })
}
