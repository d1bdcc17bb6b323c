use sutler_core::diff::Diff;

use super::*;

fn slot() -> Slot {
    inputs(
        json!({
            "zone": {"type": "string", "replaceOnChanges": true},
            "note": string(),
            "policy": with(string(), json!({"equivalence": "json"})),
            "order": list_of(string()),
            "tags": with(list_of(string()), json!({"list": "set", "equivalence": "case"})),
            "rules": with(list_of(rule()), json!({"key": ["name"]})),
        }),
        json!({"properties": {"name": string(), "to": string(), "disk": with(string(), json!({"deleteBeforeReplace": true}))}}),
    )
}

fn changes(old: Json, new: Json, can_update: bool) -> Vec<String> {
    let diff = Diff::between(slot(), &value(old), &value(new), can_update);
    diff.changes()
        .iter()
        .map(|change| format!("{:?} {}{}", change.kind, change.path, if change.replace { "!" } else { "" }))
        .collect()
}

#[test]
fn spelling_and_order_are_no_change_where_they_mean_nothing() {
    let old = json!({"policy": r#"{"a": 1.0, "b": 2}"#, "tags": ["a", "B"], "rules": [{"name": "x"}, {"name": "y"}]});
    let new = json!({"policy": r#"{"b":2,"a":1}"#, "tags": ["b", "A", "a"], "rules": [{"name": "y"}, {"name": "x"}]});
    assert_eq!(changes(old, new, true), [""; 0]);
    assert_eq!(
        changes(json!({"order": ["a", "b"]}), json!({"order": ["b", "a"]}), true),
        ["Update order[0]", "Update order[1]"]
    );
}

#[test]
fn a_keyed_list_shows_only_the_entries_that_differ() {
    let old = json!({"rules": [{"name": "a"}, {"name": "b", "to": "1"}, {"name": "c"}]});
    let new = json!({"rules": [{"name": "new"}, {"name": "a"}, {"name": "b", "to": "2"}]});
    assert_eq!(changes(old, new, true), ["Add rules[0]", "Update rules[2].to", "Delete rules[2]"]);
}

#[test]
fn a_replacing_field_replaces_wherever_it_comes_goes_or_may() {
    assert_eq!(changes(json!({"zone": "a"}), json!({"zone": "?"}), true), ["Update zone!"]);
    assert_eq!(changes(json!({"rules": [{"name": "a"}]}), json!({"rules": "?"}), true), ["Update rules!"]);
    let diff = Diff::between(
        slot(),
        &value(json!({})),
        &value(json!({"rules": [{"name": "a", "disk": "d"}]})),
        true,
    );
    assert!(diff.replaces() && diff.deletes_first());
}

#[test]
fn without_an_update_handler_any_change_replaces() {
    assert_eq!(changes(json!({"note": "a"}), json!({"note": "b"}), false), ["Update note!"]);
}

#[test]
fn absent_against_blank_updates_but_never_replaces() {
    assert_eq!(
        changes(json!({}), json!({"note": "", "zone": "", "order": []}), true),
        ["Add note", "Add order"]
    );
    assert_eq!(changes(json!({}), json!({"note": ""}), false), [""; 0]);
}

#[test]
fn an_entry_whose_tag_is_unknown_may_be_the_variant_that_replaces() {
    let variant = |name: &str| json!({"$ref": format!("#/types/t:index:{name}")});
    let properties = |replaces: bool| json!({"properties": {"kind": string(), "disk": {"type": "string", "replaceOnChanges": replaces}}});
    let mapping = json!({"hot": variant("Hot")["$ref"], "cold": variant("Cold")["$ref"]});
    let either = json!({
        "oneOf": [variant("Hot"), variant("Cold")],
        "discriminator": {"propertyName": "kind", "mapping": mapping},
    });
    let schema = json!({
        "name": "t",
        "resources": {"t:index:T": {"inputProperties": {"store": either}}},
        "types": {"t:index:Hot": properties(false), "t:index:Cold": properties(true)},
    });
    let package = sutler_core::descriptor::Package::load(&schema.into()).unwrap();
    let replaces = |kind: Value| {
        let store: Value = [("kind", kind), ("disk", "d".into())].into_iter().collect();
        let inputs = [("store", store)].into_iter().collect();
        Diff::between(package.resources[0].inputs.into(), &Value::empty_map(), &inputs, true).replaces()
    };
    assert_eq!(["hot".into(), "cold".into(), Value::Unknown].map(replaces), [false, true, true]);
}
