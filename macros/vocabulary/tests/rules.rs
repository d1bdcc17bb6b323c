//! The rules, as the generator meets them. The derives' compile-fail cases cover each message.

use serde_json::{Value, json};
use sutler_vocabulary::Place;
use sutler_vocabulary::rules::{Need, Settings, check_schema};

fn with(additions: Value) -> Value {
    json!({ "language": { "sutler": additions } })
}

fn messages(place: Place, spec: &Value) -> Vec<String> {
    check_schema(place, spec).into_iter().map(|violation| violation.message).collect()
}

#[test]
fn a_schema_without_additions_is_never_refused() {
    let spec = json!({ "default": [1], "const": "a", "secret": 3, "language": { "go": {} } });
    assert_eq!(check_schema(Place::Field, &spec), []);
    assert_eq!(check_schema(Place::Field, &json!({ "language": 1 })), []);
}

#[test]
fn a_misspelt_key_has_a_path_and_a_hint() {
    let [violation] = &check_schema(Place::Field, &with(json!({ "min_length": 1 })))[..] else {
        panic!("one")
    };
    assert_eq!(violation.path, ["language", "sutler", "min_length"]);
    assert_eq!(violation.hint.as_deref(), Some("did you mean `minLength`?"));
}

#[test]
fn keys_are_named_as_a_schema_spells_them() {
    let mut spec = with(json!({ "autoName": true }));
    spec["const"] = json!("a");
    for (spec, expected) in [
        (spec, "`autoName` cannot go with `const`: no name would ever be generated"),
        (with(json!({ "minItems": 2, "maxItems": 1 })), "`minItems` is 2, above the `maxItems` of 1"),
        (
            with(json!({ "stateVersion": 1 })),
            "`stateVersion` does not apply to a field; it goes on a resource",
        ),
        (with(json!({ "secret": true })), "`secret` is Pulumi's own key; it goes beside `language`"),
        (with(json!({ "key": "name", "list": "keyed" })), "`key` takes a list of one or more field names"),
        (with(json!([])), "`language.sutler` must be an object"),
    ] {
        assert_eq!(messages(Place::Field, &spec), [expected]);
    }
}

#[test]
fn a_flag_that_is_off_contradicts_nothing() {
    assert_eq!(check_schema(Place::Function, &with(json!({ "pure": false, "ephemeral": true }))), []);
}

#[test]
fn large_bounds_compare_exactly() {
    let spec = with(json!({ "minimum": u64::MAX, "maximum": u64::MAX - 1 }));
    assert_eq!(messages(Place::Field, &spec).len(), 1);
}

#[test]
fn durations_are_whole_ordered_units() {
    let is_valid = |text: &str| messages(Place::Resource, &with(json!({ "timeout": text }))).is_empty();
    for text in ["1s", "90m", "1h0m5s"] {
        assert!(is_valid(text), "{text}");
    }
    for text in ["", "5", "0s", "m", "1m1h", "1.5h", "+1h", "1h 5m", "1d", "1ms", "99999999999h"] {
        assert!(!is_valid(text), "{text}");
    }
}

#[test]
fn shared_needs_a_map_or_object_unless_the_list_has_identities() {
    let needs = |additions| -> Vec<Need> {
        Settings::of_schema(Place::Field, &with(additions))
            .needs()
            .into_iter()
            .map(|(_, need)| need)
            .collect()
    };
    assert_eq!(needs(json!({ "shared": true })), [Need::Shareable]);
    assert_eq!(needs(json!({ "shared": true, "key": ["name"] })), [Need::Entries]);
}

#[test]
fn terraforms_words_lead_to_ours() {
    let violations = check_schema(Place::Field, &with(json!({ "forceNew": true })));
    assert_eq!(violations[0].hint.as_deref(), Some("did you mean `replaceOnChanges`?"));
}
