//! What the random owners do not reach.

use sutler_core::Value;
use sutler_core::ownership::Policy;

use super::*;

fn owner_of(declared: Json) -> Ownership {
    nobody().applied(&declared.into())
}

fn merged(owner: &Ownership, declared: Json, live: Json, policy: Policy) -> Json {
    owner.merge(&declared.into(), &live.into(), policy).unwrap().into()
}

fn labels(names: &[&str]) -> Json {
    json!({"labels": names.iter().map(|name| (*name, "x")).collect::<Json>()})
}

#[test]
fn each_policy_treats_undeclared_entries_in_its_way() {
    let (owner, live) = (owner_of(labels(&["kept", "dropped"])), labels(&["kept", "dropped", "theirs"]));
    let result = |policy| merged(&owner, labels(&["kept"]), live.clone(), policy);
    assert_eq!(result(Policy::default()), labels(&["kept", "theirs"]));
    assert_eq!(result(Policy { exclusive: true, ..Policy::default() }), labels(&["kept"]));
    assert_eq!(result(Policy { release: true, ..Policy::default() }), live);
}

#[test]
fn a_declared_alternative_displaces_its_rival_and_nothing_else() {
    let live = json!({"redirect": "elsewhere", "note": "theirs"});
    let result = merged(&nobody(), json!({"service": "web"}), live, Policy::default());
    assert_eq!(result, json!({"service": "web", "note": "theirs"}));
}

#[test]
fn a_member_leaves_a_group_that_it_shares() {
    let rule = |hosts: &[&str], to: &str| json!({"hosts": hosts, "to": to});
    let owner = owner_of(json!({"hostRules": [rule(&["ours"], "old")]}));
    let live = json!({"hostRules": [rule(&["ours", "theirs"], "old")]});
    let result = merged(&owner, json!({"hostRules": [rule(&["ours"], "new")]}), live, Policy::default());
    assert_eq!(result, json!({"hostRules": [rule(&["theirs"], "old"), rule(&["ours"], "new")]}));
}

#[test]
fn an_import_offers_entries_and_removes_none() {
    let live = labels(&["a", "b"]);
    let importer = nobody().imported(&live.clone().into());
    assert!(importer.is_provisional());
    assert_eq!(merged(&importer, labels(&["a"]), live.clone(), Policy::default()), live);
    assert_eq!(importer.foreign(&live.into(), &Value::Null).len(), 2);
}

#[test]
fn after_an_unknown_outcome_old_and_new_entries_are_both_owned() {
    let unsure = owner_of(labels(&["old"])).in_doubt(&labels(&["old"]).into(), &labels(&["new"]).into());
    let result = merged(&unsure, json!({}), labels(&["old", "new", "theirs"]), Policy::default());
    assert_eq!(result, labels(&["theirs"]));
}

#[test]
fn an_entry_in_doubt_that_has_another_content_is_someone_elses() {
    let matchers = |to: &str, names: [&str; 2]| {
        let matcher = |name| json!({"name": name, "to": to, "pathRules": [{"paths": ["/a"], "to": to}]});
        json!({"matchers": names.map(matcher)})
    };
    let (before, declared) = (matchers("us", ["old", "kept"]), matchers("us", ["new", "kept"]));
    let mut stored = Value::empty_map();
    owner_of(before.clone()).in_doubt(&before.into(), &declared.into()).store(&mut stored);
    let unsure = Ownership::restore(PACKAGE.resources[0].inputs, &stored);

    let theirs = matchers("them", ["old", "new"]);
    assert_eq!(merged(&unsure, json!({}), theirs.clone(), Policy::default()), theirs);
    assert_eq!(unsure.disputed(&theirs.into(), &Value::Null).len(), 4);
    assert_eq!(merged(&unsure, json!({}), matchers("us", ["old", "new"]), Policy::default()), json!({}));

    // Drift does not end a claim that the write left alone, or one that a read has confirmed.
    let sure = unsure.confirmed(&matchers("us", ["new", "kept"]).into());
    assert_eq!(sure.foreign(&matchers("drifted", ["new", "kept"]).into(), &Value::Null), []);
}

#[test]
fn a_zero_key_that_the_api_leaves_out_is_named_as_zero() {
    let live = json!({"matchers": [{"name": "m", "routeRules": [{"to": "a"}]}]});
    let foreign = nobody().foreign(&live.into(), &Value::Null);
    assert_eq!(foreign.last().unwrap().to_string(), r#"matchers["m"].routeRules[0]"#);
}

#[test]
fn a_default_is_sent_with_a_new_object_and_is_no_reason_to_rewrite_an_old_one() {
    let declared = json!({"note": "n", "ttl": 300});
    assert_eq!(merged(&nobody(), declared.clone(), json!({}), Policy::default()), declared);
    assert_eq!(merged(&nobody(), declared, json!({"note": "n"}), Policy::default()), json!({"note": "n"}));
}
