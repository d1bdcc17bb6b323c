//! No schema makes the generator panic.

use codegen::Source;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{EVERY, generate};

const ODD: &[&str] = &[
    "",
    "_",
    "self",
    "Self",
    "r#a",
    "a:b:c",
    "a::_",
    "\"##",
    "\r\n\t",
    "é名\u{202e}",
    "`[",
    "#/",
    "1.",
    "a.b",
];

fn pointers(value: &Value, path: &str, all: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, inner)| (key.replace('/', "~1"), inner));
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(index, inner)| (index.to_string(), inner));
    for (step, inner) in fields.chain(items) {
        all.push(format!("{path}/{step}"));
        pointers(inner, &format!("{path}/{step}"), all);
    }
}

/// 250 seeded edits of a text.
fn edits(original: Value) -> impl Iterator<Item = String> {
    let mut places = Vec::new();
    pointers(&original, "", &mut places);
    (0..250).map(move |seed| {
        let (mut rng, mut schema) = (Rng::with_seed(seed), original.clone());
        for _ in 0..rng.usize(1..4) {
            let odd = *rng.choice(ODD).unwrap();
            let donor = original.pointer(rng.choice(&places).unwrap()).unwrap().clone();
            match (schema.pointer_mut(rng.choice(&places).unwrap()), rng.u8(..4)) {
                (Some(Value::Object(entries)), 0 | 1) => {
                    let twin = entries.values().next().cloned().unwrap_or(donor);
                    entries.insert(odd.to_owned(), twin);
                }
                (Some(place), 0) => *place = Value::Null,
                (Some(place), 1 | 2) => *place = odd.into(),
                (Some(place), _) => *place = donor,
                (None, _) => {}
            }
        }
        let mut text = if rng.bool() { format!("{schema:#}") } else { schema.to_string() };
        if rng.u8(..8) == 0 {
            text.insert_str(text.floor_char_boundary(rng.usize(..text.len())), rng.choice(ODD).unwrap());
        }
        text
    })
}

#[test]
fn edited_schemas_give_code_or_errors() {
    let accepted = edits(EVERY.parse().unwrap()).filter(|text| generate(text).is_ok()).count();
    assert!((10..240).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn edited_dumps_give_schemas_or_errors() {
    let plain = json!({"type": ["set", ["object", {"tags": ["map", "string"]}]], "optional": true});
    let nested =
        json!({"optional": true, "nested_type": {"nesting_mode": "map", "attributes": {"x": plain}}});
    let inner = json!({"nesting_mode": "list", "max_items": 1, "block": {"attributes": {"y": nested}}});
    let schema =
        json!({"version": 1, "block": {"attributes": {"z": plain}, "block_types": {"inner": inner}}});
    let provider = json!({
        "provider": schema,
        "resource_schemas": {"acme_thing": schema},
        "data_source_schemas": {"acme_thing": schema},
        "functions": {"join": {"return_type": "string", "parameters": [{"name": "a", "type": "dynamic"}]}},
    });
    let import = |text: &String| {
        let imported = codegen::import::import(&Source::new("dump.json", text.as_bytes())?, None, &[])?;
        generate(imported.schema.to_string())
    };
    let dumps = edits(json!({"provider_schemas": {"example.com/a/acme": provider}}));
    let accepted = dumps.filter(|text| import(text).is_ok()).count();
    assert!((10..240).contains(&accepted), "{accepted} were accepted");
}
