use sutler_core::check::check;
use sutler_core::fill;

use super::*;

fn failures(slot: Slot, json: Json) -> Vec<String> {
    let mut value = value(json);
    fill::defaults(slot, &mut value, &|name| (name == "PORT").then(|| "8080".to_owned()));
    check(slot, &value, |field| &field.name).iter().map(ToString::to_string).collect()
}

fn validated() -> Slot {
    inputs(
        json!({
            "name": with(string(), json!({"pattern": "^[a-z]+$", "maxLength": 3})),
            "port": with(json!({"type": "integer", "defaultInfo": {"environment": ["PORT"]}}), json!({"maximum": 9000})),
            "cert": with(string(), json!({"requiredWith": ["key"]})),
            "key": string(),
            "first": with(string(), json!({"entryOf": "rules.name"})),
            "rules": with(list_of(rule()), json!({"key": ["name"], "maxItems": 2})),
        }),
        with(
            json!({"properties": {"name": with(string(), json!({"equivalence": "case"})), "to": string(), "redirect": string()}, "required": ["name"]}),
            json!({"exactlyOneOf": [["to", "redirect"]]}),
        ),
    )
}

#[test]
fn every_failure_is_reported_at_once_with_its_path() {
    let rules = json!([{"name": "a"}, {"name": "A", "to": "x", "redirect": "y"}, {"to": 1}]);
    assert_eq!(
        failures(
            validated(),
            json!({"name": "Long", "port": 9001, "cert": "c", "first": "b", "rules": rules})
        ),
        [
            "cert: `key` must be set too",
            "first: no entry of `rules` has the name \"b\"",
            "name: must match the pattern ^[a-z]+$",
            "name: its length must be at most 3",
            "port: must be at most 9000",
            "rules[0]: one of `to`, `redirect` must be set",
            "rules[1].redirect: `to` and `redirect` cannot be set together",
            "rules[2].name: a value is required",
            "rules[2].to: expected a string, found a number",
            "rules: takes at most 2 entries, and has 3",
            "rules[1]: entries 0 and 1 have the same name \"A\"",
        ]
    );
}

#[test]
fn what_is_unknown_passes() {
    let rules = json!([{"name": "?", "to": "?", "redirect": "y"}, {"name": "?", "to": "?"}, "?"]);
    assert_eq!(
        failures(validated(), json!({"name": "?", "cert": "c", "key": "?", "first": "b", "rules": rules})),
        [""; 0]
    );
}

#[test]
fn a_variable_is_read_as_its_fields_type() {
    let mut filled = value(json!({}));
    fill::defaults(validated(), &mut filled, &|_| Some("8080".to_owned()));
    assert_eq!(filled, value(json!({"port": 8080})));
}

#[test]
fn a_repeated_member_names_both_entries_unless_it_is_secret() {
    let hosts = |secret| {
        let hosts = json!({"type": "array", "items": string(), "secret": secret});
        inputs(
            json!({"rules": with(list_of(rule()), json!({"members": "hosts"}))}),
            json!({"properties": {"hosts": hosts, "to": string()}}),
        )
    };
    let twice = json!({"rules": [{"hosts": ["a"], "to": "x"}, {"hosts": ["b", "a"], "to": "y"}]});
    assert_eq!(
        failures(hosts(false), twice.clone()),
        [r#"rules[1].hosts: "a" appears twice: in the entry with to "x", and in the entry with to "y""#]
    );
    assert!(!failures(hosts(true), twice)[0].contains("\"a\""));
}
