//! Small cases of faults that random lifecycles found.

use serde_json::{Value as Json, json};
use sutler::testing::{Case, Edit};
use sutler_core::typed::special::{ASSET, KIND};

/// Runs edits of a list of entries, under both engines. Each edit names what is unknown in it.
fn holds(list_rules: Json, entry: Json, edits: &[(Json, &[&str])]) {
    let list = json!({"type": "array", "items": {"$ref": "#/types/rnd:index:Entry"}, "language": {"sutler": list_rules}});
    let mut schema = random_provider::schema(0, false);
    let mut properties = json!({"list": list});
    schema["resources"]["rnd:index:Tb"] = json!({"inputProperties": properties});
    properties["revision"] = json!({"type": "integer"});
    schema["resources"]["rnd:index:Tb"]["properties"] = properties;
    schema["types"]["rnd:index:Entry"] = json!({"properties": entry});
    let edit = |(list, unknown): &(Json, &[&str])| Edit {
        inputs: json!({"list": list}).into(),
        unknown: unknown.iter().map(|&path| path.into()).collect(),
    };
    let (case, folder) =
        (Case { seed: 0, edits: edits.iter().map(edit).collect() }, tempfile::tempdir().unwrap());
    random_provider::checks(&schema, folder.path())[1].replay(&case).unwrap();
}

fn string(rules: Json) -> Json {
    json!({"type": "string", "language": {"sutler": rules}})
}

#[test]
fn an_unknown_entry_may_have_a_write_only_field() {
    let entry = json!({"name": string(json!({})), "key": string(json!({"writeOnly": true}))});
    holds(json!({}), entry, &[(json!([{"name": "a", "key": "k"}]), &["list[0]"])]);
}

#[test]
fn a_write_only_field_in_a_set_is_no_change() {
    let entry = json!({"key": string(json!({"writeOnly": true}))});
    holds(json!({"list": "set"}), entry, &[(json!([{"key": "k"}]), &[])]);
}

#[test]
fn an_unknown_may_turn_an_entry_into_its_neighbour() {
    let entry = json!({"name": string(json!({})), "zone": string(json!({"computed": true}))});
    let before = json!([{"name": "a", "zone": "east"}, {"name": "b", "zone": "west"}]);
    holds(json!({}), entry, &[(before, &[]), (json!([{"name": "b"}]), &["list[0].name"])]);
}

#[test]
fn an_asset_in_a_plain_value_needs_no_stored_hash() {
    let entry = json!({
        "file": {"$ref": "pulumi.json#/Asset"},
        "size": {"type": "integer"},
        "mode": {"type": "string", "default": "r"},
    });
    let list = json!([{"file": {KIND: ASSET, "text": "x"}, "size": 0}]);
    holds(json!({"list": "set", "terraformForm": "value"}), entry, &[(list, &[])]);
}

/// A Terraform set, as nested attributes and as blocks.
fn forced_sets() -> [Json; 2] {
    [false, true].map(|block| json!({"list": "set", "terraformForm": "set", "block": block}))
}

#[test]
fn entries_of_a_set_may_come_out_equal() {
    let entry = json!({"name": string(json!({})), "zone": string(json!({"computed": true}))});
    // The API fills in "new".
    let twins = json!([{"name": "a"}, {"name": "a", "zone": "new"}]);
    let more = json!([{"name": "a"}, {"name": "a", "zone": "new"}, {"name": "b"}]);
    let edits: [(Json, &[&str]); 4] =
        [(twins.clone(), &[]), (more, &[]), (twins.clone(), &["list[0].name"]), (twins, &["list"])];
    forced_sets().into_iter().for_each(|rules| holds(rules, entry.clone(), &edits));
}

#[test]
fn a_default_may_make_entries_of_a_set_equal() {
    let entry = json!({"name": string(json!({})), "mode": {"type": "string", "default": "r"}});
    let twins = json!([{"name": "a"}, {"name": "a", "mode": "r"}]);
    let more = json!([{"name": "a"}, {"name": "a", "mode": "r"}, {"name": "b"}]);
    let edits: [(Json, &[&str]); 2] = [(twins, &[]), (more, &[])];
    forced_sets().into_iter().for_each(|rules| holds(rules, entry.clone(), &edits));
}

#[test]
fn an_asset_that_the_api_fills_in_gains_no_hash_in_a_plan() {
    let entry = json!({"file": {"$ref": "pulumi.json#/Asset", "language": {"sutler": {"computed": true}}}});
    holds(json!({}), entry, &[(json!([{}]), &[])]);
}
