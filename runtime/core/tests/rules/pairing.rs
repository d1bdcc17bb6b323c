//! Lists whose entries come back from an API with fields added or missing.

use sutler_core::canonical::Comparer;
use sutler_core::check::check;
use sutler_core::descriptor::FieldSort;
use sutler_core::diff::Diff;
use sutler_core::fill;
use sutler_core::reconcile::reconcile;

use super::*;

fn slot() -> Slot {
    let filled = with(string(), json!({"computed": true}));
    inputs(
        json!({
            "ordered": list_of(rule()),
            "set": with(list_of(rule()), json!({"list": "set"})),
            "groups": with(list_of(rule()), json!({"members": "hosts"})),
            "labels": {"type": "object", "replaceOnChanges": true},
            "either": {"oneOf": [{"type": "boolean"}, {"type": "integer"}]},
        }),
        json!({"properties": {
            "hosts": list_of(string()),
            "disk": {"type": "string", "replaceOnChanges": true},
            "public": {"type": "boolean"},
            "password": {"type": "string", "secret": true},
            "zone": filled,
            "address": filled,
            "inner": rule(),
            "parts": with(list_of(rule()), json!({"list": "set", "computed": true})),
        }}),
    )
}

fn diff(old: Json, new: Json) -> Diff {
    Diff::between(slot(), &value(old), &value(new), true)
}

/// Whether a plan is empty after `declared` was applied and the API answered with `remote`.
fn settles(declared: Json, remote: Json) -> bool {
    let (comparer, mut declared) = (Comparer::new(&Value::Null), value(declared));
    let state = reconcile(comparer, slot(), &declared, value(remote));
    fill::inherit(comparer, slot(), &mut declared, &state, FieldSort::Computed);
    Diff::between(slot(), &state, &declared, true).is_empty()
}

#[test]
fn an_entry_whose_secret_is_withheld_is_not_taken_for_its_neighbour() {
    assert!(settles(json!({"ordered": [{"password": "p"}, {}]}), json!({"ordered": [{}, {}]})));
}

#[test]
fn entries_that_differ_only_in_computed_fields_find_their_own() {
    let declared = json!({"set": [{"zone": "a"}, {"address": "b"}]});
    assert!(settles(
        declared,
        json!({"set": [{"zone": "z", "address": "b"}, {"zone": "a", "address": "y"}]})
    ));
}

#[test]
fn an_entry_that_fits_two_leaves_the_one_that_another_needs() {
    let declared = json!({"set": [{"zone": "a"}, {"address": "b"}]});
    let (both, only_first) = (json!({"zone": "a", "address": "b"}), json!({"zone": "a", "address": "y"}));
    assert!(settles(declared.clone(), json!({"set": [both, only_first]})));
    assert!(settles(declared, json!({"set": [only_first, both]})));
}

#[test]
fn entries_that_differ_only_in_a_computed_set_find_their_own_in_any_order() {
    let declared = json!({"set": [{}, {"parts": [{}, {"zone": "a"}]}]});
    let (filled, ours) = (json!({"zone": "z"}), json!({"zone": "a"}));
    for parts in [json!([filled, ours]), json!([ours, filled])] {
        let (first, second) = (json!({"parts": [filled]}), json!({"parts": parts}));
        assert!(settles(declared.clone(), json!({"set": [first, second]})));
        assert!(settles(declared.clone(), json!({"set": [second, first]})));
    }
}

#[test]
fn a_computed_set_of_the_declared_length_is_the_likelier_one() {
    let declared = json!({"set": [{"parts": [{"parts": [{"public": false}]}, {}]}, {}]});
    let part = json!({"parts": [{}]});
    let (long, short) = (json!({"parts": [part, part]}), json!({"parts": [part]}));
    assert!(settles(declared.clone(), json!({"set": [long, short]})));
    assert!(settles(declared, json!({"set": [short, long]})));

    let state = value(json!({"set": [{"parts": [{"parts": [{"public": false}]}, part]}, short]}));
    let refreshed =
        reconcile(Comparer::new(&Value::Null), slot(), &state, value(json!({"set": [long, short]})));
    assert_eq!(refreshed.get("set").items()[1], value(short));
}

#[test]
fn a_blank_computed_field_is_told_from_one_that_is_left_to_the_api() {
    let (declared, filled) = (json!({"set": [{}, {"parts": []}]}), json!({"parts": [{"zone": "z"}]}));
    assert!(settles(declared.clone(), json!({"set": [filled, {}]})));
    assert!(settles(declared, json!({"set": [{}, filled]})));
}

#[test]
fn a_blank_computed_field_does_not_unpair_many_entries_that_look_alike() {
    let entries = (0..100).map(|zone| json!({"zone": zone.to_string()}));
    let old: Vec<_> = entries.chain([json!({"disk": "d", "parts": []})]).map(value).collect();
    let new: Vec<_> = old.iter().rev().cloned().collect();
    let set = Slot::of(slot().ty.as_object().unwrap().field("set").unwrap());
    assert!(Comparer::new(&Value::Null).pair(set, &old, &new).into_iter().flatten().eq((0..=100).rev()));
}

#[test]
fn groups_that_an_import_found_as_one_all_inherit_from_it() {
    let imported = value(json!({"groups": [{"hosts": ["a", "b"], "disk": "d", "zone": "z"}]}));
    let mut declared =
        value(json!({"groups": [{"hosts": ["a"], "disk": "d"}, {"hosts": ["b"], "disk": "d"}]}));
    fill::inherit(Comparer::new(&Value::Null), slot(), &mut declared, &imported, FieldSort::Computed);
    assert!(Diff::between(slot(), &imported, &declared, true).is_empty());
}

#[test]
fn entries_that_differ_only_in_secrets_and_zeros_find_their_own() {
    let declared = json!({"set": [{"password": "a", "public": false}, {"password": "b", "disk": ""}]});
    assert!(settles(declared, json!({"set": [{"password": "b"}, {"password": "a"}]})));
}

#[test]
fn an_empty_object_that_the_api_fills_is_still_the_same_entry() {
    assert!(settles(json!({"set": [{"inner": {}}]}), json!({"set": [{"inner": {"zone": "z"}}]})));
}

#[test]
fn a_group_without_members_is_no_change() {
    assert!(settles(json!({"groups": [{"hosts": [], "disk": "d"}]}), json!({"groups": []})));
}

#[test]
fn a_zero_inside_a_set_updates_and_never_replaces() {
    let found = diff(json!({"set": [{"disk": "d"}]}), json!({"set": [{"disk": "d", "public": false}]}));
    assert!(!found.is_empty() && !found.replaces());
}

#[test]
fn a_map_with_an_empty_value_is_not_absent() {
    assert!(diff(json!({}), json!({"labels": {"team": ""}})).replaces());
    assert!(!settles(json!({"labels": {"team": ""}}), json!({})));
}

#[test]
fn a_union_takes_as_text_only_a_number_that_a_double_cannot_hold() {
    let mut long = value(json!({"either": "9007199254740993"}));
    fill::defaults(slot(), &mut long, &|_| None);
    assert_eq!(long, value(json!({"either": 9_007_199_254_740_993_i64})));
    assert_eq!(check(slot(), &value(json!({"either": "7"})), |field| &field.name).len(), 1);
}
