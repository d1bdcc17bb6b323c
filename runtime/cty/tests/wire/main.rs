//! Values through Terraform's wire format.

use fastrand::Rng;
use serde_json::json;
use sutler_core::descriptor::Package;
use sutler_core::{Number, Value};
use sutler_cty::{Codec, Document, Form, Nesting, Shape, json_to_msgpack};

fn form() -> Form {
    let (any, node) = (json!({"$ref": "pulumi.json#/Any"}), json!({"$ref": "#/types/t:index:Node"}));
    let properties = json!({
        "count": {"type": "number"},
        "anything": any,
        "nodes": {"type": "array", "items": node, "language": {"sutler": {"block": true}}},
    });
    let node = json!({"properties": {"size": {"type": "number"}, "text": {"type": "string"}, "extra": any, "next": node}});
    let schema = json!({"name": "t", "resources": {"t:index:T": {"inputProperties": properties}}, "types": {"t:index:Node": node}});
    Form::resource(&Package::load(&schema.into()).unwrap().resources[0])
}

fn number(rng: &mut Rng) -> Value {
    let text = match rng.u8(..4) {
        0 => rng.i64(..).to_string(),
        1 => rng.u128(..).to_string(),
        2 => format!("{}.{}", rng.i32(..), rng.u128(..)),
        _ => format!("{}e{}", rng.u32(..), rng.i32(-400..400)),
    };
    Value::Number(Number::parse(&text).unwrap())
}

fn anything(rng: &mut Rng, depth: usize, unknowns: bool) -> Value {
    match rng.u8(..if depth == 0 { 4 } else { 6 }) {
        0 if unknowns => Value::Unknown,
        0 | 1 => rng.bool().into(),
        2 => number(rng),
        3 => (*rng.choice(&["", "0.1", "null", "é\u{1f980}"]).unwrap()).into(),
        4 => (0..rng.usize(..4)).map(|_| anything(rng, depth - 1, unknowns)).collect(),
        _ => ["type", "value", "k"]
            .into_iter()
            .take(rng.usize(..4))
            .map(|key| (key, anything(rng, depth - 1, unknowns)))
            .collect(),
    }
}

fn document(rng: &mut Rng) -> Document {
    let node = |rng: &mut Rng| -> Value {
        let text = if rng.bool() { Value::Unknown } else { "12".into() };
        [("size", number(rng)), ("text", text), ("extra", anything(rng, 2, false))].into_iter().collect()
    };
    let nodes = (0..rng.usize(1..4)).map(|_| node(rng)).collect();
    let inputs = [("count", number(rng)), ("anything", anything(rng, 3, true)), ("nodes", nodes)]
        .into_iter()
        .collect();
    Document { inputs, outputs: Value::empty_map(), id: Value::Unknown, ..Document::default() }
}

#[test]
fn values_survive_with_their_unknowns_and_every_digit() {
    let (form, mut rng) = (form(), Rng::with_seed(1));
    for _ in 0..2_000 {
        let document = document(&mut rng);
        let msgpack = Codec::default().encode(&form, Some(&document));
        assert_eq!(Codec::default().decode(&form, &msgpack).unwrap(), Some(document));
    }
}

#[test]
fn corrupted_messages_are_refused_or_decode_to_something_that_encodes() {
    let (form, mut rng, mut refused) = (form(), Rng::with_seed(2), 0);
    for _ in 0..5_000 {
        let mut msgpack = Codec::default().encode(&form, Some(&document(&mut rng)));
        let at = rng.usize(..msgpack.len());
        msgpack[at] = rng.u8(..);
        let mut codec = Codec::default();
        match codec.decode(&form, &msgpack) {
            Ok(document) => assert!(!codec.encode(&form, document.as_ref()).is_empty()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 500);
}

#[test]
fn stored_json_keeps_its_digits_types_and_formatting() {
    let stored = r#"{"count_": 0.1234567890123456789012345, "gone": 1,
        "anything": {"type": ["list", "number"], "value": [1.5]}, "nodes": [{"extra": "{ \"a\" : 1 }"}]}"#;
    let (form, mut codec) = (form(), Codec::default());
    let document = codec.decode(&form, &json_to_msgpack(stored.as_bytes()).unwrap()).unwrap().unwrap();
    assert_eq!(
        document.inputs.to_json(),
        r#"{"anything":[1.5],"count":0.1234567890123456789012345,"nodes":[{"extra":{"a":1}}]}"#
    );
    let again = String::from_utf8_lossy(&codec.encode(&form, Some(&document))).into_owned();
    assert!(again.contains(r#"["list","number"]"#) && again.contains(r#"{ "a" : 1 }"#), "{again}");
}

#[test]
fn a_float_is_read_exactly() {
    let msgpack = [&[0xcb][..], &2_f64.powi(-30).to_be_bytes()].concat();
    let value = Codec::default().decode_value(&Shape::Number, &msgpack).unwrap();
    assert_eq!(value.to_json(), "0.000000000931322574615478515625");
}

#[test]
fn a_claimed_length_allocates_nothing() {
    let list = Shape::Collection(Nesting::List, Box::new(Shape::String));
    for marker in [0xdd, 0xdf, 0xdb, 0xc6] {
        assert!(Codec::default().decode_value(&list, &[marker, 0xff, 0xff, 0xff, 0xff]).is_err());
    }
}

#[test]
fn a_map_that_would_crash_the_engines_as_blocks_is_an_attribute() {
    let style = |leaf: serde_json::Value| {
        let block = json!({"sutler": {"block": true}});
        let named = |name: &str| json!({"$ref": format!("#/types/t:index:{name}")});
        let map = json!({"type": "object", "additionalProperties": named("Outer"), "language": block});
        let schema = json!({
            "name": "t",
            "resources": {"t:index:T": {"inputProperties": {"map": map}}},
            "types": {
                "t:index:Outer": {"properties": {"inner": {"type": "array", "items": named("Inner"), "language": block}}},
                "t:index:Inner": {"properties": {"leaf": leaf}},
                "t:index:Leaf": {"properties": {"text": {"type": "string"}}},
            },
        });
        Form::resource(&Package::load(&schema.into()).unwrap().resources[0]).attributes[0].style
    };
    assert_eq!(style(json!({"type": "string"})), sutler_cty::Style::Block);
    assert_eq!(style(json!({"$ref": "#/types/t:index:Leaf"})), sutler_cty::Style::Nested);
}

#[test]
fn a_zero_for_a_computed_field_of_a_plain_value_must_reach_the_state() {
    let entry = json!({"public": {"type": "boolean", "language": {"sutler": {"computed": true}}}});
    let plain = json!({"$ref": "#/types/t:index:Entry", "language": {"sutler": {"terraformForm": "value"}}});
    let schema = json!({
        "name": "t",
        "resources": {"t:index:T": {"inputProperties": {"entry": plain}}},
        "types": {"t:index:Entry": {"properties": entry}},
    });
    let form = Form::resource(&Package::load(&schema.into()).unwrap().resources[0]);
    let (unset, zero) = (json!({"entry": {}}).into(), json!({"entry": {"public": false}}).into());
    let stands = |config, prior| sutler_cty::plan::accepts_prior(&form, config, prior);
    assert_eq!([stands(&zero, &unset), stands(&zero, &zero), stands(&unset, &zero)], [false, true, true]);
}
