//! A JSON Schema of a package schema that constrains only our additions, for editors.

use serde_json::{Map, Value, json};
use sutler_vocabulary::{Form, Home, Place, keys_at};

pub fn document() -> Value {
    let fields = each("field");
    let shape = json!({ "properties": { "properties": fields } });
    let mut document = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Sutler's additions to a Pulumi package schema",
        "$comment": "Written by `cargo run -p derive-tests`. Do not edit.",
        "type": "object",
        "properties": {
            "config": { "properties": { "variables": fields } },
            "provider": { "allOf": [reference("object"), { "properties": { "inputProperties": fields } }] },
            "types": each("object"),
            "resources": each("member"),
            "functions": each("function"),
        },
        "definitions": {
            "field": additions(Place::Field),
            "object": { "allOf": [additions(Place::Object), shape] },
            "member": {
                "properties": {
                    "inputProperties": fields,
                    "properties": fields,
                    "stateInputs": shape,
                    "listInputs": reference("object"),
                },
                "if": { "properties": { "isComponent": { "const": true } }, "required": ["isComponent"] },
                "then": additions(Place::Component),
                "else": additions(Place::Resource),
            },
            "function": {
                "allOf": [additions(Place::Function), { "properties": { "inputs": shape, "outputs": shape } }],
            },
        },
    });
    // Another crate in the same build may have `serde_json` keep keys in the order written.
    document.sort_all_objects();
    document
}

fn reference(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn each(definition: &str) -> Value {
    json!({ "additionalProperties": reference(definition) })
}

fn additions(place: Place) -> Value {
    let mut keys = Map::new();
    for key in keys_at(place) {
        if let Home::Sutler(name) = key.home {
            let mut schema = form(key.form);
            schema["description"] = key.doc.into();
            keys.insert(name.to_owned(), schema);
        }
    }
    let sutler = json!({ "type": "object", "properties": keys, "additionalProperties": false });
    json!({ "properties": { "language": { "properties": { "sutler": sutler } } } })
}

fn form(form: Form) -> Value {
    let names = |least| json!({ "type": "array", "items": { "type": "string" }, "minItems": least, "uniqueItems": true });
    match form {
        Form::Flag => json!({ "type": "boolean" }),
        Form::Text | Form::Field | Form::Type => json!({ "type": "string" }),
        Form::Texts | Form::Fields => names(1),
        Form::Count => json!({ "type": "integer", "minimum": 0 }),
        Form::Number => json!({ "type": "number" }),
        Form::Literal => json!({ "type": ["string", "number", "boolean"] }),
        Form::Choice(choices) => json!({ "enum": choices }),
        Form::Duration => {
            json!({ "type": "string", "minLength": 2, "pattern": "^([0-9]+h)?([0-9]+m)?([0-9]+s)?$" })
        }
        Form::Groups => json!({ "type": "array", "items": names(2), "minItems": 1 }),
        Form::FieldPath => json!({ "type": "string", "pattern": "^[^.]+\\.[^.]+$" }),
        Form::Equivalence => json!({ "oneOf": [
            { "enum": ["case", "json"] },
            {
                "type": "object",
                "properties": { "function": { "type": "string", "minLength": 1 } },
                "required": ["function"],
                "additionalProperties": false,
            },
        ] }),
        Form::Json => json!({ "type": "object" }),
    }
}
